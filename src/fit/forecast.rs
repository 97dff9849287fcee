//! What comes next, and whether the model would have foreseen the last observation.

use rayon::prelude::*;
use serde::Serialize;

use super::data::study_area;
use super::simulated_area::SimulatedArea;
use super::{Data, ExactRule, Fit, Held};
use sim::engine::Cost;
use sim::error::Result;
use sim::grid::{Grid, Stream, reserve};
use sim::model::Site;
use sim::progress::Progress;
use sim::run::{Experiment, Schedule};
use sim::stats::quadrat::Quadrat;
use sim::stats::{Moments, quantile};

const MOST_MATS: u64 = 1000;
const FEWEST_MATS: u64 = 100;
/// In the units of [`Cost`].
const BUDGET: u64 = 6_000_000_000;
const WIDEST_MARGIN: u64 = 64;
const MOST_POINTS: u64 = 49;
/// So many last boards are held at a time.
const BATCH: usize = 16;

#[derive(Serialize)]
pub struct Forecast {
    pub iterations: u64,
    /// How many futures were simulated.
    pub mats: u64,
    pub curve: Vec<Point>,
    /// The same without the warming and the damage, if there is either.
    pub untouched: Option<Vec<Point>>,
    /// The share of the futures that end with no live cell.
    pub died_out: f64,
    /// The mat on any damaged ground at the end, as a share of what is there if it is left alone.
    pub regrown: Option<f64>,
    /// Of being alive at the end, row by row.
    #[serde(skip)]
    pub chances: Vec<f64>,
}

/// The futures' mean cover, and their middle 95%.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Point {
    pub iteration: u64,
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

/// The last observation, forecast from the others alone.
#[derive(Serialize)]
pub struct HoldOut {
    pub iterations: u64,
    /// Brier's score: the mean squared difference between a cell's chance and what became of it.
    pub error: f64,
    /// The same if nothing changes, which is the share of cells that did.
    pub unchanged_error: f64,
    /// The share of cells whose likelier fate was not what became of them.
    pub missed: f64,
    pub cover: Point,
}

/// One simulated future: its cover through time, and its last observation.
type Future = (Vec<f64>, Quadrat);

impl Forecast {
    pub fn of(
        data: &Data,
        fit: &Fit,
        what_if: Option<&Site>,
        iterations: u64,
        stream: &mut Stream,
        progress: &dyn Progress,
    ) -> Result<Self> {
        // Both share their luck, so that their difference is the what-if's alone.
        let plain = Self::on(data, fit, None, iterations, &mut stream.clone(), progress)?;
        let Some(site) = what_if else { return Ok(plain) };
        let changed = Self::on(data, fit, Some(site), iterations, stream, progress)?;
        let regrown = site.damage.as_ref().map(|damage| {
            let there = |forecast: &Self| {
                let cells = damage.cells.live_cells();
                cells.map(|(row, col)| forecast.chances[row * data.size.cols + col]).sum::<f64>()
            };
            there(&changed) / there(&plain)
        });
        let regrown = regrown.filter(|share| share.is_finite());
        Ok(Self { untouched: Some(plain.curve), regrown, ..changed })
    }

    pub fn end(&self) -> Point {
        self.curve[self.curve.len() - 1]
    }

    fn on(
        data: &Data,
        fit: &Fit,
        what_if: Option<&Site>,
        iterations: u64,
        stream: &mut Stream,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let schedule = Schedule { every: 1, last: iterations }.thinned(MOST_POINTS);
        let mut tally = Tally::new(data)?;
        if let Some(exact) = &fit.exact_rule {
            tally.add(exact_future(data, exact, what_if, schedule, progress)?);
            return Ok(tally.finish(schedule));
        }
        let area = SimulatedArea::new(data, iterations.min(WIDEST_MARGIN) as usize, what_if)?;
        let start = area.start_from(data.last())?;
        let price = Cost::of_run(fit.best.model()?, area.size(), iterations);
        let mats = (BUDGET / price * area.copies as u64).clamp(FEWEST_MATS, MOST_MATS);
        // Each run has one draw of the estimates, so there must be enough runs however many copies each holds.
        let runs = mats.div_ceil(area.copies as u64).max(FEWEST_MATS) as usize;
        let draws = fit.draws.iter().cycle().take(runs);
        let plans = Vec::from_iter(draws.map(|&spread| (spread, stream.next_seed())));
        progress.begin("forecasting", (runs as u64).saturating_mul(iterations));
        for batch in plans.chunks(BATCH) {
            let futures = batch.par_iter().map(|&(spread, seed)| {
                let experiment = area.experiment(spread.model()?, start.clone(), seed);
                follow(&experiment, schedule, |board| area.quadrats(board), progress)
            });
            futures.collect::<Result<Vec<_>>>()?.into_iter().for_each(|futures| tally.add(futures));
        }
        Ok(tally.finish(schedule))
    }
}

/// A rule that explains every change knows nothing of habitat, so only damage can change its future.
fn exact_future(
    data: &Data,
    &ExactRule { model, explains_rim, .. }: &ExactRule,
    what_if: Option<&Site>,
    schedule: Schedule,
    progress: &dyn Progress,
) -> Result<Vec<Future>> {
    let site = study_area(data.last())?.damaged(what_if.and_then(|site| site.damage.clone()));
    progress.begin("forecasting", schedule.last);
    if explains_rim {
        let experiment =
            Experiment::with_given_start(model, data.last().cells().try_clone()?, 0).on(Some(site))?;
        let whole = |board: &Grid| Ok(vec![data.last().with_cells(board.try_clone()?)?]);
        return follow(&experiment, schedule, whole, progress);
    }
    let area = SimulatedArea::new(data, schedule.last.min(WIDEST_MARGIN) as usize, Some(&site))?;
    let experiment = area.experiment(model, area.start_from(data.last())?, 0);
    follow(&experiment, schedule, |board| Ok(area.quadrats(board)?.into_iter().take(1).collect()), progress)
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
}

impl Tally {
    fn new(data: &Data) -> Result<Self> {
        let mut alive = reserve(data.size.cells(), data.size)?;
        alive.resize(data.size.cells() as usize, 0.0);
        Ok(Self { alive, covers: Vec::new() })
    }

    fn add(&mut self, futures: Vec<Future>) {
        for (covers, quadrat) in futures {
            // A `for` loop over this iterator takes several times as long.
            let cols = quadrat.size().cols;
            quadrat.cells().live_cells().for_each(|(row, col)| self.alive[row * cols + col] += 1.0);
            self.covers.push(covers);
        }
    }

    fn finish(mut self, schedule: Schedule) -> Forecast {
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
        Forecast {
            iterations: schedule.last,
            mats: mats as u64,
            curve,
            untouched: None,
            died_out,
            regrown: None,
            chances: self.alive,
        }
    }
}

impl HoldOut {
    /// Gives nothing for fewer than three observations, or if the others have nothing to teach.
    pub fn of(data: &Data, held: Held, stream: &mut Stream, progress: &dyn Progress) -> Result<Option<Self>> {
        let last = data.quadrats.len() - 1;
        if last < 2 {
            return Ok(None);
        }
        let earlier = data.without_last();
        if earlier.lack()?.is_some() {
            return Ok(None);
        }
        let iterations = data.iterations[last] - data.iterations[last - 1];
        let fit = Fit::of(&earlier, held, stream, progress)?;
        let forecast = Forecast::of(&earlier, &fit, None, iterations, stream, progress)?;
        let (before, after) = (earlier.last().cells(), data.last().cells());
        // Cells outside are empty and are given no chance, so they add nothing.
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            let cells = data.size.places().zip(&forecast.chances);
            cells.map(|((row, col), &chance)| of(chance, f64::from(after.get(row, col)))).sum::<f64>()
                / data.last().domain().count() as f64
        };
        let changed = before.population() + after.population() - 2 * before.overlap(after);
        Ok(Some(Self {
            iterations,
            error: mean(&|chance, alive| (chance - alive).powi(2)),
            unchanged_error: changed as f64 / data.last().domain().count() as f64,
            missed: mean(&|chance, alive| f64::from(f64::from(chance > 0.5) != alive)),
            cover: forecast.end(),
        }))
    }
}
