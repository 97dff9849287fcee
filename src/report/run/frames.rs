//! The pass over a run that writes its plots and `stats.csv`, and keeps what the memo needs.

use std::io::Write;

use super::Row;
use super::emit::{self, Emit};
use crate::analysis::{Measure, Stats};
use crate::error::{Error, IoContext, Result};
use crate::grid::Grid;
use crate::progress::Progress;
use crate::report::figure::Spy;
use crate::store::Folder;
use crate::study::Schedule;
use crate::study::single::{Frame, Plan, Single};
use crate::words::count;

const MOST_ANIMATED: u64 = 100;
const MOST_CHARTED: u64 = 500;
const MOST_TABULATED: u64 = 11;
const MOST_IN_MEMO: u64 = 4;
/// Two plots fit side by side on a page.
const PLOT_INCHES: f64 = 2.9;

/// What a frame may be wanted for.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Table,
    Csv,
    Chart,
    Plot,
    Memo,
    Slide,
    Gif,
}

const PICTURES: [Use; 4] = [Use::Plot, Use::Memo, Use::Slide, Use::Gif];

/// The frames that each use wants.
struct Wants(Vec<(Use, Schedule)>);

impl Wants {
    fn new(Plan { measured, plotted, .. }: &Plan, emit: Emit) -> Self {
        let all = [
            (true, Use::Table, measured.thinned(MOST_TABULATED)),
            (emit.stats, Use::Csv, *measured),
            (emit.memo, Use::Chart, measured.thinned(MOST_CHARTED)),
            (emit.plots, Use::Plot, *plotted),
            (emit.memo, Use::Memo, plotted.thinned(MOST_IN_MEMO)),
            (emit.memo, Use::Slide, plotted.thinned(MOST_ANIMATED)),
            (emit.gif, Use::Gif, plotted.thinned(MOST_ANIMATED)),
        ];
        Self(
            all.into_iter()
                .filter_map(|(emitted, purpose, schedule)| emitted.then_some((purpose, schedule)))
                .collect(),
        )
    }

    fn any(&self, uses: &[Use], iteration: u64) -> bool {
        self.0.iter().any(|(purpose, schedule)| uses.contains(purpose) && schedule.contains(iteration))
    }

    fn schedules(&self, chosen: impl Fn(&Use) -> bool) -> Vec<Schedule> {
        self.0.iter().filter(|(purpose, _)| chosen(purpose)).map(|&(_, schedule)| schedule).collect()
    }
}

/// What is kept of a run. None of it grows with the number of iterations.
#[derive(Default)]
pub struct Kept {
    /// A few evenly spaced rows, the first and last among them.
    pub table: Vec<Row>,
    pub chart: Vec<Row>,
    pub gif: Vec<gif::Frame<'static>>,
    /// Iterations and their PNGs, for the page's slider and for the memo's text.
    pub slides: Vec<(u64, Vec<u8>)>,
    pub in_memo: Vec<(u64, Vec<u8>)>,
}

struct Drawn {
    row: Row,
    png: Option<Vec<u8>>,
    gif: Option<gif::Frame<'static>>,
}

impl Kept {
    fn keep(&mut self, Drawn { row, png, gif }: Drawn, wants: &Wants) {
        let wanted = |purpose| wants.any(&[purpose], row.iteration);
        self.table.extend(wanted(Use::Table).then_some(row));
        self.chart.extend(wanted(Use::Chart).then_some(row));
        self.gif.extend(gif);
        if let Some(png) = png {
            self.in_memo.extend(wanted(Use::Memo).then(|| (row.iteration, png.clone())));
            self.slides.extend(wanted(Use::Slide).then_some((row.iteration, png)));
        }
    }
}

struct Pass<'a> {
    single: &'a Single,
    plan: &'a Plan,
    wants: Wants,
    spy: Option<Spy>,
    folder: Option<&'a Folder<'a>>,
}

/// Returns what was kept, and the last board.
pub fn write(
    single: &Single,
    plan: &Plan,
    emit: Emit,
    folder: Option<&Folder>,
    progress: &dyn Progress,
) -> Result<(Kept, Grid)> {
    let wants = Wants::new(plan, emit);
    let drawn = wants.schedules(|purpose| PICTURES.contains(purpose));
    let window = (!drawn.is_empty()).then(|| single.window(&drawn, progress)).transpose()?;
    let spy = window.map(|window| Spy::new(window, single.experiment.model.edges()));
    let pass = Pass { single, plan, wants, spy, folder };
    match folder.filter(|_| emit.stats) {
        Some(folder) => folder.stage(emit::STATS, |stats| pass.run(stats, progress)),
        None => pass.run(&mut std::io::sink(), progress),
    }
}

impl Pass<'_> {
    fn run(&self, stats: &mut dyn Write, progress: &dyn Progress) -> Result<(Kept, Grid)> {
        let path = self.folder.map(|folder| folder.path().join(emit::STATS)).unwrap_or_default();
        let failed = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(source) => Error::Io { action: "write", path: path.clone(), source },
            other => Error::report(format!("{other:?}")),
        };
        let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(stats);
        csv.write_record(
            ["iteration"].into_iter().chain(Measure::ALL.iter().map(|measure| measure.column())),
        )
        .map_err(failed)?;

        let mut kept = Kept::default();
        let keep = |drawn: Drawn| {
            if self.wants.any(&[Use::Csv], drawn.row.iteration) {
                csv.serialize((drawn.row.iteration, drawn.row.stats)).map_err(failed)?;
            }
            kept.keep(drawn, &self.wants);
            Ok(())
        };
        let last_board =
            self.single.replay(&self.wants.schedules(|_| true), progress, |frame| self.draw(frame), keep)?;
        csv.flush().trying_to("write", &path)?;
        Ok((kept, last_board))
    }

    fn draw(&self, Frame { iteration, grid, stats }: Frame) -> Result<Drawn> {
        let (row, wanted) = (Row { iteration, stats }, |uses: &[Use]| self.wants.any(uses, iteration));
        let (Some(spy), Some(folder), true) = (&self.spy, self.folder, wanted(&PICTURES)) else {
            return Ok(Drawn { row, png: None, gif: None });
        };
        let canvas = spy.draw(grid, &format!("Biomat Iteration# {iteration}"), &self.subtitle(&stats));
        let png = canvas.png_of_width(PLOT_INCHES)?;
        if wanted(&[Use::Plot, Use::Memo]) {
            folder.stage_bytes(&emit::plot_name(iteration, self.plan.measured.last), &png)?;
        }
        Ok(Drawn {
            row,
            png: wanted(&[Use::Memo, Use::Slide]).then_some(png),
            gif: wanted(&[Use::Gif]).then(|| canvas.gif_frame()),
        })
    }

    fn subtitle(&self, stats: &Stats) -> String {
        let experiment = &self.single.experiment;
        let rule = match experiment.model.preset_name() {
            Some("yellowstone") => "Yellowstone rule".into(),
            Some(_) => "Classic rule".into(),
            None => experiment.model.to_string(),
        };
        let seed = experiment.used_seed().map(|seed| format!("  ·  seed {seed}")).unwrap_or_default();
        format!("{rule}{seed}  ·  {}", count(stats.population, "live cell"))
    }
}
