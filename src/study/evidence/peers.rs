//! Is this run typical? Its place among runs from other seeds.

use rayon::prelude::*;
use serde::Serialize;

use super::budget;
use crate::analysis::{Connectivity, Moments, Stats, interior_cover, quantile};
use crate::error::Result;
use crate::grid::Size;
use crate::model::{Edges, Model};
use crate::progress::Progress;
use crate::study::{Experiment, Run};

const WANTED_SEEDS: u64 = 1000;
/// With fewer, the middle 95% of them would mean little.
const FEWEST_SEEDS: u64 = 40;
const SMALLER_SIDE: usize = 256;
const BUDGET: u64 = 600_000_000;

/// One measure of the board beside the same measure of the other runs.
#[derive(Debug, Serialize)]
pub struct Comparison {
    pub measure: &'static str,
    pub own: f64,
    /// The other runs for which the measure is defined.
    pub runs: u64,
    pub mean: f64,
    pub sd: f64,
    /// The middle 95% of the others lie from `low` to `high`.
    pub low: f64,
    pub high: f64,
    pub others_below: usize,
    pub others_above: usize,
    #[serde(skip)]
    pub sorted: Vec<f64>,
}

#[derive(Debug, Serialize)]
pub struct Peers {
    pub seeds: u64,
    pub first_seed: u32,
    pub size: Size,
    pub density: Option<f64>,
    pub iterations: u64,
    pub comparisons: Vec<Comparison>,
}

impl Peers {
    /// Plans as many runs as the budget allows, shrinking the board and then the run if it must.
    fn planned(model: Model, size: Size, density: Option<f64>, iterations: u64, seed: u32) -> Self {
        let each = BUDGET / FEWEST_SEEDS;
        let size = if budget::work(model, size, iterations) <= each {
            size
        } else {
            budget::shrunk(size, SMALLER_SIDE)
        };
        let iterations = budget::affordable(model, size, iterations, each);
        let seeds =
            (BUDGET / budget::work(model, size, iterations) / 10 * 10).clamp(FEWEST_SEEDS, WANTED_SEEDS);
        let first_seed = if u32::MAX - seed < seeds as u32 { seed - seeds as u32 } else { seed + 1 };
        Self { seeds, first_seed, size, density, iterations, comparisons: Vec::new() }
    }

    fn measure<T: Send>(
        &self,
        model: Model,
        progress: &dyn Progress,
        measure: impl Fn(&Run) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let run = |index| {
            Experiment::random(model, self.size, self.density, self.first_seed + index)
                .run_to(self.iterations, progress)
        };
        (0..self.seeds as u32).into_par_iter().map(|index| measure(&run(index)?)).collect()
    }

    fn compare(
        &mut self,
        measure: &'static str,
        own: Option<f64>,
        others: impl Iterator<Item = Option<f64>>,
    ) -> Option<()> {
        let (own, mut sorted) = (own?, others.flatten().collect::<Vec<f64>>());
        sorted.sort_by(f64::total_cmp);
        let moments: Moments = sorted.iter().copied().collect();
        self.comparisons.push(Comparison {
            measure,
            own,
            runs: moments.count(),
            mean: moments.mean()?,
            sd: moments.sd()?,
            low: quantile(&sorted, 0.025)?,
            high: quantile(&sorted, 0.975)?,
            others_below: sorted.iter().filter(|&&other| other < own).count(),
            others_above: sorted.iter().filter(|&&other| other > own).count(),
            sorted,
        });
        Some(())
    }
}

/// A random run's last board among other seeds'.
pub fn of_random_run(
    experiment: &Experiment,
    last: u64,
    own: &Stats,
    progress: &dyn Progress,
) -> Result<Peers> {
    let model = experiment.model;
    let mut peers = Peers::planned(model, experiment.size(), experiment.density(), last, experiment.seed);
    // A smaller board has more than its share of rim, so then only the updated cells compare.
    let by_interior = peers.size != experiment.size() && own.interior_cover.is_some();
    let edges = if by_interior { model.edges() } else { Edges::Dead };
    let covers =
        peers.measure(model, progress, |run| run.with_board(|board| Ok(interior_cover(board, edges))))?;
    let (measure, own) =
        if by_interior { ("interior_cover", own.interior_cover) } else { ("cover", Some(own.cover)) };
    peers.compare(measure, own, covers.into_iter());
    Ok(peers)
}

/// A given start, as it is, among mats simulated from random starts of the same cover.
pub fn of_given_start(
    experiment: &Experiment,
    last: u64,
    own: &Stats,
    connectivity: Connectivity,
    progress: &dyn Progress,
) -> Result<Peers> {
    let (model, size) = super::bounded(experiment);
    let density = own.population as f64 / size.cells() as f64;
    let density = format!("{density:.2e}").parse().unwrap_or(density);
    let mut peers = Peers::planned(model, size, Some(density), last, 0);
    let others = peers.measure(model, progress, |run| run.stats(connectivity))?;
    let mut measures = vec!["morans_i", "cover", "edge_density"];
    if peers.size == size {
        measures.extend(["patches", "largest_patch"]);
    }
    for measure in measures {
        peers.compare(measure, own.value(measure), others.iter().map(|stats| stats.value(measure)));
    }
    Ok(peers)
}
