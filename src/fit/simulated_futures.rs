//! Forecasting by running `spread`, or an exact rule, on from the last observation.

use rayon::prelude::*;

use super::data::study_area;
use super::forecast::{EXAMPLES, Futures, Point, schedule};
use super::simulated_area::{SimulatedArea, tiling};
use super::{Data, ExactRule, Fit, NAMES};
use sim::engine::Cost;
use sim::error::Result;
use sim::grid::{Grid, Size, Stream, reserve};
use sim::model::{Site, Spread};
use sim::progress::Progress;
use sim::run::{Experiment, Schedule};
use sim::stats::quadrat::Quadrat;
use sim::stats::{Moments, quantile};

const MOST_MATS: u64 = 1000;
const FEWEST_MATS: u64 = 100;
/// A mean cover needs fewer runs than a band does.
pub const RUNS_OF_A_SEASON: usize = 12;
/// In the units of [`Cost`].
const BUDGET: u64 = 6_000_000_000;
const WIDEST_MARGIN: u64 = 64;
/// So many last boards are held at a time.
const BATCH: usize = 16;

/// One simulated future: its cover through time, and its last observation.
type Future = (Vec<f64>, Quadrat);

fn margin(iterations: u64) -> usize {
    iterations.min(WIDEST_MARGIN) as usize
}

/// The board on which a plot's futures are run, and how many runs there are.
pub fn plan(plot: Size, iterations: u64) -> Result<(Size, usize)> {
    let (tile, copies) = tiling(plot, margin(iterations));
    let size = Size::new(tile.rows, tile.cols * copies);
    // Each run has one draw of the estimates, so there must be enough runs however many copies each holds.
    let runs = (BUDGET / Cost::of_run(Spread::USUAL.model()?, size, iterations))
        .min(MOST_MATS.div_ceil(copies as u64));
    Ok((size, runs.max(FEWEST_MATS) as usize))
}

/// With `swings`, the band allows for seasons that multiply the births and deaths by e to so much.
pub fn of_spread(
    data: &Data,
    (fit, swings): (&Fit, Option<[f64; 2]>),
    what_if: Option<&Site>,
    iterations: u64,
    stream: &mut Stream,
    progress: &dyn Progress,
) -> Result<Futures> {
    let (area, runs) =
        (SimulatedArea::new(data, margin(iterations), what_if)?, plan(data.size, iterations)?.1);
    let (start, schedule) = (area.start_from(data.last())?, schedule(iterations));
    let all_runs = runs + swings.map_or(0, |_| 2 * RUNS_OF_A_SEASON);
    progress.begin("forecasting", (all_runs as u64).saturating_mul(iterations));
    let mut simulate = |draws: &[Spread], runs| -> Result<Futures> {
        let plans =
            Vec::from_iter(draws.iter().cycle().take(runs).map(|&spread| (spread, stream.next_seed())));
        let mut tally = Tally::new(data)?;
        for batch in plans.chunks(BATCH) {
            let futures = batch.par_iter().map(|&(spread, seed)| {
                let experiment = area.experiment(spread.model()?, start.clone(), seed);
                follow(&experiment, schedule, |board| area.quadrats(board), progress)
            });
            futures.collect::<Result<Vec<_>>>()?.into_iter().for_each(|futures| tally.add(futures));
        }
        Ok(tally.finish(schedule))
    };
    let mut futures = simulate(&fit.draws, runs)?;
    let Some([birth, death]) = swings else { return Ok(futures) };
    let [bad, good] = [-1.0, 1.0].map(|way| {
        let shifts = [birth, -death, 0.0, birth];
        let shifted = |place: usize| match fit.held.get(NAMES[place]) {
            Some(&held) => held,
            None => (fit.best.to_array()[place] * (way * shifts[place]).exp()).min(1.0),
        };
        simulate(&[Spread::from_array(std::array::from_fn(shifted))], RUNS_OF_A_SEASON)
    });
    for ((point, bad), good) in futures.curve.iter_mut().zip(bad?.curve).zip(good?.curve) {
        *point = point.allowing_for([bad.mean, good.mean]);
    }
    Ok(futures)
}

/// A rule that explains every change knows nothing of habitat, so only damage can change its future.
pub fn of_exact_rule(
    data: &Data,
    &ExactRule { model, explains_rim, .. }: &ExactRule,
    what_if: Option<&Site>,
    iterations: u64,
    progress: &dyn Progress,
) -> Result<Futures> {
    let site = study_area(data.last())?.damaged(what_if.and_then(|site| site.damage.clone()));
    let (mut tally, schedule) = (Tally::new(data)?, schedule(iterations));
    progress.begin("forecasting", iterations);
    tally.add(if explains_rim {
        let experiment =
            Experiment::with_given_start(model, data.last().cells().try_clone()?, 0).on(Some(site))?;
        let whole = |board: &Grid| Ok(vec![data.last().with_cells(board.try_clone()?)?]);
        follow(&experiment, schedule, whole, progress)?
    } else {
        let area = SimulatedArea::new(data, margin(iterations), Some(&site))?;
        let experiment = area.experiment(model, area.start_from(data.last())?, 0);
        follow(
            &experiment,
            schedule,
            |board| Ok(area.quadrats(board)?.into_iter().take(1).collect()),
            progress,
        )?
    });
    Ok(tally.finish(schedule))
}

fn follow(
    experiment: &Experiment,
    schedule: Schedule,
    quadrats_on: impl Fn(&Grid) -> Result<Vec<Quadrat>>,
    progress: &dyn Progress,
) -> Result<Vec<Future>> {
    let mut run = experiment.run()?;
    let mut futures =
        Vec::from_iter(quadrats_on(run.grid())?.into_iter().map(|quadrat| (Vec::new(), quadrat)));
    for iteration in schedule.iter() {
        run.skip_to(iteration, progress)?;
        for (future, quadrat) in futures.iter_mut().zip(quadrats_on(run.grid())?) {
            future.0.push(quadrat.cover().unwrap_or_default());
            future.1 = quadrat;
        }
    }
    Ok(futures)
}

struct Tally {
    /// In how many futures each cell ends alive.
    alive: Vec<f64>,
    covers: Vec<Vec<f64>>,
    examples: Vec<Quadrat>,
}

impl Tally {
    fn new(data: &Data) -> Result<Self> {
        let mut alive = reserve(data.size.cells(), data.size)?;
        alive.resize(data.size.cells() as usize, 0.0);
        Ok(Self { alive, covers: Vec::new(), examples: Vec::new() })
    }

    fn add(&mut self, futures: Vec<Future>) {
        for (covers, quadrat) in futures {
            // A `for` loop over this iterator takes several times as long.
            let cols = quadrat.size().cols;
            quadrat.cells().live_cells().for_each(|(row, col)| self.alive[row * cols + col] += 1.0);
            self.covers.push(covers);
            if self.examples.len() < EXAMPLES {
                self.examples.push(quadrat);
            }
        }
    }

    fn finish(mut self, schedule: Schedule) -> Futures {
        let point = |(place, iteration): (usize, u64)| {
            let mut sorted = Vec::from_iter(self.covers.iter().map(|covers| covers[place]));
            sorted.sort_by(f64::total_cmp);
            let [low, high] = [0.025, 0.975].map(|share| quantile(&sorted, share).unwrap_or_default());
            Point { iteration, mean: Moments::from_iter(sorted).mean().unwrap_or_default(), low, high }
        };
        let (curve, mats) = (schedule.iter().enumerate().map(point).collect(), self.covers.len());
        let died_out =
            self.covers.iter().filter(|covers| covers.last() == Some(&0.0)).count() as f64 / mats as f64;
        self.alive.iter_mut().for_each(|count| *count /= mats as f64);
        Futures {
            mats: Some(mats),
            curve,
            died_out: Some(died_out),
            chances: self.alive,
            examples: self.examples,
        }
    }
}
