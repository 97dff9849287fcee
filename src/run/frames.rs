//! Draws the frames of a run as they stream past, and keeps the few that the memo and the GIF show.

use super::emit::{Emit, plot_name};
use super::findings::{Findings, Row};
use super::pictures;
use super::simulation::{Plan, Simulation};
use crate::chart::{Backdrop, Body, Draw, Figure, Panel, Sheet, Zoom};
use crate::spy::Spy;
use sim::error::Result;
use sim::grid::Grid;
use sim::progress::Progress;
use sim::run::Schedule;
use sim::wording::{capitalised, count, thousands};

const MOST_ANIMATED: u64 = 100;
const MOST_IN_MEMO: u64 = 4;

/// The frames that are drawn, by what they are for.
pub struct FrameSchedules {
    plots: Option<Schedule>,
    memo: Option<Schedule>,
    slides: Option<Schedule>,
    gif: Option<Schedule>,
}

impl FrameSchedules {
    pub fn all(&self) -> Vec<Schedule> {
        [self.plots, self.memo, self.slides, self.gif].into_iter().flatten().collect()
    }
}

/// Pictures of a run: of one frame, or of all so far. None of it grows with the number of iterations.
#[derive(Default)]
pub struct Thumbnails {
    pub gif: Vec<gif::Frame<'static>>,
    /// Iterations and their PNGs, for the page's slider.
    pub slides: Vec<(u64, Vec<u8>)>,
    /// What the memo shows: a few boards on the way, by their iterations, and the last plot.
    pub earlier: Vec<(u64, Panel)>,
    pub last: Option<Figure>,
}

impl Thumbnails {
    pub fn append(&mut self, later: Self) {
        self.gif.extend(later.gif);
        self.slides.extend(later.slides);
        self.earlier.extend(later.earlier);
        self.last = later.last.or(self.last.take());
    }
}

pub struct Plotter<'a> {
    pub simulation: &'a Simulation,
    pub plan: Plan,
    pub emit: Emit,
    pub schedules: FrameSchedules,
    pub spy: Spy,
    small: Zoom,
    backdrop: Backdrop,
}

impl<'a> Plotter<'a> {
    pub fn new(simulation: &'a Simulation, plan: Plan, emit: Emit, progress: &dyn Progress) -> Result<Self> {
        let schedules = FrameSchedules {
            plots: emit.plots.then_some(plan.plotted),
            memo: emit.explains().then(|| plan.plotted.thinned(MOST_IN_MEMO)),
            slides: emit.memo.then(|| plan.plotted.thinned(MOST_ANIMATED)),
            gif: emit.gif.then(|| plan.plotted.thinned(MOST_ANIMATED)),
        };
        let (experiment, window) = (&simulation.experiment, simulation.window(&schedules.all(), progress)?);
        let backdrop = Backdrop(experiment.site.clone());
        let spy = Spy::new(window, experiment.model.edges(), backdrop.clone(), simulation.site_plan.scale);
        let earlier = schedules.memo.map_or(0, |memo| memo.count() as u32 - 1);
        let small = pictures::zoom_of_earlier(window, earlier);
        Ok(Self { simulation, plan, emit, schedules, spy, small, backdrop })
    }

    /// Carries out the run, and keeps only what a memo shows of it.
    pub fn run_unwritten(&self, progress: &dyn Progress) -> Result<(Findings, Thumbnails)> {
        let mut thumbnails = Thumbnails::default();
        let draw = |row: &Row, board: &Grid| self.draw(row, board, |_| Ok(()));
        let keep = |_: &Row, pictures| {
            thumbnails.append(pictures);
            Ok(())
        };
        let findings = self.simulation.run(&self.plan, &self.schedules.all(), progress, draw, keep)?;
        Ok((findings, thumbnails))
    }

    /// Hands the plot to `write_file` if it is to be one, and returns what else is kept of it.
    pub fn draw(
        &self,
        row: &Row,
        board: &Grid,
        write_file: impl Fn(&Figure) -> Result<()>,
    ) -> Result<Thumbnails> {
        let FrameSchedules { plots, memo, slides, gif } = self.schedules;
        let (iteration, last) = (row.iteration, self.plan.plotted.last);
        let on = |schedule: Option<Schedule>| schedule.is_some_and(|schedule| schedule.contains(iteration));
        let mut thumbnails = Thumbnails::default();
        if ![plots, memo, slides, gif].into_iter().any(on) {
            return Ok(thumbnails);
        }
        if on(memo) && iteration < last {
            let title = format!("{} {}", capitalised(self.simulation.site_plan.step()), thousands(iteration));
            let alive = format!("{} alive", thousands(row.stats.population));
            let map = self.small.map(board, self.simulation.experiment.model.edges(), &self.backdrop);
            thumbnails.earlier.push((iteration, Panel::titled(title, alive, Body::Map(map))));
        }
        let plot = self.spy.plot(board, format!("Biomat Iteration# {iteration}"), self.subtitle(row));
        let (name, bitmap) = (plot_name(iteration, last), plot.bitmap()?);
        if self.emit.svg && iteration == last {
            plot.files(&name, false, true)?.iter().try_for_each(&write_file)?;
        }
        let png = (name, bitmap.png()?);
        if on(plots) || self.emit.memo && iteration == last {
            write_file(&png)?;
        }
        thumbnails.gif.extend(on(gif).then(|| bitmap.gif_frame()));
        thumbnails.slides.extend(on(slides).then(|| (iteration, png.1.clone())));
        thumbnails.last = (on(memo) && iteration == last).then_some(png);
        Ok(thumbnails)
    }

    /// The memo's figure of the boards before the last.
    pub fn earlier(&self, panels: Vec<Panel>) -> Sheet {
        let has_rim = self.small.shows_rim(self.simulation.experiment.model.edges());
        Sheet::row(panels, pictures::key_of(self.small, has_rim, &self.backdrop))
    }

    fn subtitle(&self, row: &Row) -> String {
        let Simulation { experiment, site_plan, .. } = self.simulation;
        let model = experiment.model;
        let rule = match (model.preset_name(), model.chances().and_then(|own| own.spread)) {
            (Some("yellowstone"), _) => "Yellowstone rule".into(),
            (Some(_), _) => "Classic rule".into(),
            (_, Some(spread)) => format!("Growth {}, death {}", spread.growth, spread.death),
            _ => model.to_string(),
        };
        let parts = [
            Some(rule),
            experiment.used_seed().map(|seed| format!("seed {seed}")),
            site_plan.time_unit.as_ref().map(|unit| format!("{unit} {}", row.iteration)),
            Some(count(row.stats.population, "live cell")),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join("  ·  ")
    }
}
