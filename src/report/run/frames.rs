//! Draws the frames of a run as they stream past, and keeps the few that the memo and the GIF show.

use super::emit::{self, Emit};
use crate::error::Result;
use crate::grid::{Grid, Rect};
use crate::report::figure::{Backdrop, Figure, Spy};
use crate::study::Schedule;
use crate::study::findings::Row;
use crate::study::single::{Plan, Single};
use crate::words::count;

const MOST_ANIMATED: u64 = 100;
const MOST_IN_MEMO: u64 = 4;
/// Two plots fit side by side on a page.
const PLOT_INCHES: f64 = 2.9;

/// The frames that are drawn, by what they are for.
pub struct Wants {
    plots: Option<Schedule>,
    memo: Option<Schedule>,
    slides: Option<Schedule>,
    gif: Option<Schedule>,
    emit: Emit,
}

impl Wants {
    pub fn new(&Plan { plotted, .. }: &Plan, emit: Emit) -> Self {
        let few = |emitted: bool, most| emitted.then(|| plotted.thinned(most));
        Self {
            plots: emit.plots.then_some(plotted),
            memo: few(emit.explains(), MOST_IN_MEMO),
            slides: few(emit.memo, MOST_ANIMATED),
            gif: few(emit.gif, MOST_ANIMATED),
            emit,
        }
    }

    pub fn schedules(&self) -> Vec<Schedule> {
        [self.plots, self.memo, self.slides, self.gif].into_iter().flatten().collect()
    }
}

/// Pictures of a run: of one frame, or of all so far. None of it grows with the number of iterations.
#[derive(Default)]
pub struct Album {
    /// The part of the plane that they show.
    pub window: Option<Rect>,
    pub gif: Vec<gif::Frame<'static>>,
    /// Iterations and their PNGs, for the page's slider and for the memo's text.
    pub slides: Vec<(u64, Vec<u8>)>,
    pub in_memo: Vec<(u64, Figure)>,
}

impl Album {
    pub fn append(&mut self, later: Self) {
        self.window = self.window.or(later.window);
        self.gif.extend(later.gif);
        self.slides.extend(later.slides);
        self.in_memo.extend(later.in_memo);
    }
}

pub struct Plotter<'a> {
    single: &'a Single,
    wants: Wants,
    spy: Spy,
}

impl<'a> Plotter<'a> {
    pub fn new(single: &'a Single, wants: Wants, window: Rect) -> Self {
        let (edges, backdrop) = (single.experiment.model.edges(), Backdrop(single.experiment.site.clone()));
        Self { single, wants, spy: Spy::of_site(window, edges, backdrop, single.survey.scale) }
    }

    /// Hands the plot to `file` if it is to be one, and returns what else is kept of it.
    pub fn draw(&self, row: &Row, board: &Grid, file: impl Fn(&Figure) -> Result<()>) -> Result<Album> {
        let (Wants { plots, memo, slides, gif, emit }, iteration) = (&self.wants, row.iteration);
        let Some(last) = self.wants.schedules().iter().find(|on| on.contains(iteration)).map(|on| on.last)
        else {
            return Ok(Album::default());
        };
        let on = |schedule: &Option<Schedule>| schedule.is_some_and(|schedule| schedule.contains(iteration));
        let canvas = self.spy.draw(board, &format!("Biomat Iteration# {iteration}"), &self.subtitle(row));
        let raster = canvas.raster();
        let plot = (emit::plot_name(iteration, last), raster.png_of_width(PLOT_INCHES)?);
        if on(plots) || emit.memo && on(memo) {
            file(&plot)?;
        }
        canvas.files(&plot.0, false, emit.svg && iteration == last)?.iter().try_for_each(file)?;
        Ok(Album {
            window: Some(self.spy.window()),
            gif: Vec::from_iter(on(gif).then(|| raster.gif_frame())),
            slides: Vec::from_iter(on(slides).then(|| (iteration, plot.1.clone()))),
            in_memo: Vec::from_iter(on(memo).then_some((iteration, plot))),
        })
    }

    fn subtitle(&self, row: &Row) -> String {
        let Single { experiment, survey, .. } = self.single;
        let rule =
            match (experiment.model.preset_name(), experiment.model.chances().and_then(|own| own.spread)) {
                (Some("yellowstone"), _) => "Yellowstone rule".into(),
                (Some(_), _) => "Classic rule".into(),
                (_, Some(spread)) => format!("Growth {}, death {}", spread.growth, spread.death),
                _ => experiment.model.to_string(),
            };
        let parts = [
            Some(rule),
            experiment.used_seed().map(|seed| format!("seed {seed}")),
            survey.time_unit.as_ref().map(|unit| format!("{unit} {}", row.iteration)),
            Some(count(row.stats.population, "live cell")),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join("  ·  ")
    }
}
