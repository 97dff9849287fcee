//! One run: its settings, and what must be known before its first frame.

use std::sync::Arc;

use super::frame_cache::FrameCache;
use crate::matrix;
use crate::setup::StartFile;
use crate::setup::site::SitePlan;
use sim::error::Result;
use sim::grid::{Grid, Rect, Size};
use sim::model::Edges;
use sim::progress::Progress;
use sim::run::trajectory::{Stopped, Trajectory};
use sim::run::{Experiment, Run, Schedule, Settled};
use sim::stats::{Connectivity, Domain};

/// An open-ended run is thinned to this many plots.
const PLOTS_UNTIL_SETTLED: u64 = 100;
/// The work after which a pattern that keeps spreading is given up: a few seconds in all.
pub const OPEN_ENDED_BUDGET: u64 = 3_000_000_000;
/// A longer run is left to the packed engine, however small its board.
const MOST_PLAIN_ITERATIONS: u64 = 1000;

#[derive(Clone)]
pub struct Simulation {
    pub experiment: Experiment,
    pub source: Option<StartFile>,
    pub site_plan: SitePlan,
    /// The number of iterations, or their cap if `until_settled`.
    pub iters: u64,
    pub until_settled: bool,
    /// Whether the user chose `iters`. If not, the search for a repeat may end once it is hopeless.
    pub iters_given: bool,
    pub every: Option<u64>,
    pub connectivity: Connectivity,
    /// Whether to do the side experiments, and reach the verdicts, that a memo needs.
    pub explain: bool,
    /// Its frames, if it has been run before and they were kept.
    pub cache: Option<Arc<FrameCache>>,
}

/// What must be known before the first frame.
#[derive(Clone, Copy)]
pub struct Plan {
    pub measured: Schedule,
    pub plotted: Schedule,
    /// Found only if the run was to stop there.
    pub settled: Option<Settled>,
    pub stopped: Option<Stopped>,
}

impl Simulation {
    pub fn plan(&self, progress: &dyn Progress) -> Result<Plan> {
        if let Some(cache) = &self.cache {
            return Ok(cache.plan);
        }
        self.site_plan.check_damage_time(self.iters)?;
        let mut trajectory = self.is_open_ended().then(|| Trajectory::new(OPEN_ENDED_BUDGET));
        let mut settled = None;
        if self.until_settled {
            // An open-ended search is bounded by its work, and not by the cap.
            let cap = if trajectory.is_some() { 0 } else { self.iters };
            let phase = if cap > 0 { "looking for a repeat, up to the cap" } else { "looking for a repeat" };
            progress.begin(phase, cap);
            settled = self.start()?.follow(self.iters, trajectory.as_mut(), progress)?.0;
        }
        let stopped = trajectory.and_then(|trajectory| trajectory.stopped);
        let end = stopped.map_or(self.iters, |stopped| stopped.iteration);
        let last = settled.map_or(end, Settled::evident_at);
        let measured = Schedule { every: self.every.unwrap_or(1), last };
        let is_thinned = self.until_settled && self.every.is_none();
        let plotted = if is_thinned { measured.thinned(PLOTS_UNTIL_SETTLED) } else { measured };
        Ok(Plan { measured, plotted, settled, stopped })
    }

    /// Where a file's data lie on the start, if there is padding around them. A Life pattern is no data.
    pub fn padded_data(&self) -> Option<Rect> {
        let (source, start) = self.source.as_ref().zip(self.experiment.given_start())?;
        let is_data = source.origin.stamped || !source.origin.format.is_life();
        (is_data && self.experiment.model.edges() != Edges::Infinite && source.extent != start.frame())
            .then_some(source.extent)
    }

    /// Whether the plain loop evolves it, and not the packed engine.
    pub fn is_plain(&self, plan: &Plan) -> bool {
        let experiment = &self.experiment;
        experiment.size().cells() <= matrix::MOST_CELLS
            && plan.measured.last <= MOST_PLAIN_ITERATIONS
            && experiment.model.edges() != Edges::Infinite
            && !experiment.is_stochastic()
            && experiment.site.is_none()
    }

    pub fn is_open_ended(&self) -> bool {
        self.until_settled && !self.iters_given && self.experiment.model.edges() == Edges::Infinite
    }

    /// A given start as the first row of the table measures it, but before any damage, with the file's own cells as the data.
    pub fn given_board(&self) -> Result<Option<(Grid, Domain<'_>)>> {
        let Some(source) = &self.source else { return Ok(None) };
        let board = self.experiment.undamaged().board_at(0)?;
        let domain =
            Domain { cells: source.extent.intersection(board.frame()), ..self.experiment.domain(&board) };
        Ok(Some((board, domain)))
    }

    /// The share of the file's own cells, within the study area, that is alive.
    pub fn given_cover(&self) -> Result<Option<f64>> {
        let (Some(source), Some((board, domain))) = (&self.source, self.given_board()?) else {
            return Ok(None);
        };
        // An infinite board is cropped to its live cells, but the file's margins count too.
        let cells = if domain.inside.is_some() { domain.count() } else { source.extent.size.cells() };
        Ok(Some(board.population() as f64 / cells.max(1) as f64))
    }

    /// The part of the plane that all of these frames share.
    pub fn window(&self, schedules: &[Schedule], progress: &dyn Progress) -> Result<Rect> {
        if self.experiment.model.edges() != Edges::Infinite || schedules.is_empty() {
            return Ok(self.experiment.size().at(0, 0));
        }
        progress.begin("finding how far it spreads", schedules[0].last);
        let mut run = self.start()?;
        let mut reach = run.grid().frame();
        while let Some(iteration) = Schedule::next_on_any(schedules, run.iteration()) {
            run.skip_to(iteration, progress)?;
            reach = run.grid().bounds().map_or(reach, |bounds| bounds.union(reach));
        }
        Ok(reach.centred(reach.grown(2).size.at_least(Size::new(10, 10))))
    }

    pub(super) fn start(&self) -> Result<Run> {
        let mut run = self.experiment.run()?;
        run.set_threads(rayon::current_num_threads());
        Ok(run)
    }
}
