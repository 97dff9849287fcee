//! Is it finished? And does the start matter to where it ends?

use rayon::prelude::*;
use serde::Serialize;

use super::budget;
use crate::run::findings::Results;
use crate::run::simulation::Simulation;
use sim::engine::Cost;
use sim::error::Result;
use sim::grid::{Grid, Size};
use sim::progress::Progress;
use sim::run::{Experiment, Settled};
use sim::stats::Moments;

/// Watching for a repeat, and proving it, about triples a run's work.
const SEARCH_BUDGET: u64 = 400_000_000 / 3;
const DENSITY_BUDGET: u64 = 300_000_000 / 2;
const DENSITY_STEPS: u32 = 20;

#[derive(Serialize)]
pub struct Settling {
    /// The board that was followed, which is smaller than the run's if that is very large.
    pub size: Size,
    pub cap: u64,
    pub settled: Option<Settled>,
    pub population: u64,
    /// The first settled board, or the one at the cap.
    #[serde(skip)]
    pub board: Grid,
}

impl Settling {
    pub fn new(size: Size, cap: u64, settled: Option<Settled>, board: Grid) -> Self {
        Self { size, cap, settled, population: board.population(), board }
    }

    /// What the run found, or else a search on `experiment`, which is the run or a smaller one like it.
    pub fn of(
        simulation: &Simulation,
        results: &Results,
        experiment: &Experiment,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let cap = budget::affordable(experiment.costed(), experiment.size(), 100_000, SEARCH_BUDGET);
        let (size, reached) = (simulation.experiment.size(), results.last.iteration);
        if simulation.until_settled
            && (results.settled.is_some() || reached >= cap || size != experiment.size())
        {
            let cap = if results.stopped.is_some() { reached } else { simulation.iters };
            return Ok(Self::new(size, cap, results.settled, results.board.try_clone()?));
        }
        let (settled, run) = experiment.run()?.settle(cap, progress)?;
        Ok(Self::new(experiment.size(), cap, settled, run.into_board()?))
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct DensityPoint {
    pub density: f64,
    /// Of the cover among the updated cells, once settled or at the cap.
    pub mean: f64,
    pub sd: f64,
    pub settled_runs: u32,
}

#[derive(Serialize)]
pub struct DensityCurve {
    pub size: Size,
    pub cap: u64,
    /// Each density is run from seeds 0 up to this.
    pub replicates: u32,
    pub points: Vec<DensityPoint>,
    /// The extremes among the starts that are neither empty nor solid, and the start of half cover.
    pub lowest: DensityPoint,
    pub highest: DensityPoint,
    pub from_half: DensityPoint,
}

/// Gives nothing if the board has no cell that is updated.
pub fn density_curve(experiment: &Experiment, progress: &dyn Progress) -> Result<Option<DensityCurve>> {
    let (model, size) = super::bounded(experiment);
    let size = budget::shrunk(size, if Cost::of(model, size, 0).is_serial { 32 } else { 128 });
    let replicates = (8000 / size.cells()).clamp(3, 20) as u32;
    let cap =
        budget::affordable(model, size, 1000, DENSITY_BUDGET / u64::from(replicates * (DENSITY_STEPS + 1)));
    let point = |step: u32| {
        let density = f64::from(step) / f64::from(DENSITY_STEPS);
        let (mut covers, mut settled_runs) = (Moments::default(), 0);
        for seed in 0..replicates {
            let start = Experiment::with_random_start(model, size, Some(density), seed);
            let (settled, run) = start.run()?.settle(cap, progress)?;
            if let Some(cover) = super::cover_of(&run) {
                covers.add(cover);
            }
            settled_runs += u32::from(settled.is_some());
        }
        Ok(covers.mean().zip(covers.sd()).map(|(mean, sd)| DensityPoint { density, mean, sd, settled_runs }))
    };
    let points = (0..=DENSITY_STEPS).into_par_iter().map(point).collect::<Result<Vec<_>>>()?;
    let Some(points) = points.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
    let (mut lowest, mut highest, from_half) = (points[1], points[1], points[points.len() / 2]);
    for &point in &points[1..points.len() - 1] {
        if point.mean < lowest.mean {
            lowest = point;
        } else if point.mean > highest.mean {
            highest = point;
        }
    }
    Ok(Some(DensityCurve { size, cap, replicates, points, lowest, highest, from_half }))
}
