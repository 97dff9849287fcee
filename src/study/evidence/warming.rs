//! What does warming do? The same run on today's ground, and on warmer ground.
//!
//! The mat's size says little, since a ring that moves outward finds more room. So this also asks how
//! much of today's mat is lost, and how far the mat moves.

use std::collections::BTreeMap;

use serde::Serialize;

use super::budget;
use crate::analysis::{Moments, quantile};
use crate::error::Result;
use crate::grid::{Grid, Size};
use crate::model::Site;
use crate::model::site::Ground;
use crate::progress::Progress;
use crate::study::Experiment;
use crate::study::findings::Results;

const USUAL_WARMING: f64 = 5.0;
/// A mat with chances needs about this long to find its place.
const FEWEST_ITERATIONS: u64 = 150;
const FEWEST_SORTED: usize = 20;
const MOST_SORTED: u64 = 1 << 22;
const BUDGET_EACH: u64 = 200_000_000;

#[derive(Debug, Serialize)]
pub struct Warmed {
    /// The run's own warming, if it has any.
    pub degrees: f64,
    /// The board of this experiment, which is a miniature if the run's is large.
    pub size: Size,
    pub iterations: u64,
    pub today: Mat,
    pub warmed: Mat,
    /// Over the bands, the live cells that warming takes away, and those that it adds.
    pub lost: u64,
    pub gained: u64,
    /// Towards cooler ground, in the run's own cells: the fall in the mat's mean temperature, over the
    /// mean slope of the temperature under it.
    pub shift: Option<f64>,
    /// The run itself ends with the middle nine tenths of its live cells between these temperatures.
    pub occupied: Option<[f64; 2]>,
    #[serde(skip)]
    pub bands: BTreeMap<i64, Band>,
}

#[derive(Debug, Serialize)]
pub struct Mat {
    pub population: u64,
    /// The mean of today's temperatures, in the cells where it lives.
    pub temperature: Option<f64>,
    #[serde(skip)]
    pub board: Grid,
}

/// The ground within one whole degree of today's temperature.
#[derive(Clone, Copy, Debug, Default)]
pub struct Band {
    pub today: u64,
    pub warmed: u64,
}

/// `experiment` is the run, or a miniature of it.
pub fn study(
    run: &Experiment,
    experiment: &Experiment,
    results: &Results,
    progress: &dyn Progress,
) -> Result<Option<Warmed>> {
    let (experiment, size, last) = (experiment.undamaged(), run.size(), results.last.iteration);
    let (Some(site), Some(own @ Ground { tolerance: Some(_), .. })) = (&experiment.site, experiment.ground())
    else {
        return Ok(None);
    };
    let degrees = if own.warming == 0.0 { USUAL_WARMING } else { own.warming };
    let wanted = if experiment.model.chances().is_some() {
        last.max(FEWEST_ITERATIONS)
    } else {
        super::at_least_some(last)
    };
    let iterations = budget::affordable(experiment.costed(), site.size(), wanted, BUDGET_EACH);
    let temperature = |(row, col)| own.field.at(site.size(), row, col);
    let mat = |warming| {
        let changed = experiment
            .on(Some(site.regrounded(Some(Ground { warming, ..own.clone() }))?))?
            .run_to(iterations, progress)?;
        let board = changed.into_board()?;
        let temperature = Moments::from_iter(board.live_cells().map(temperature)).mean();
        Result::Ok(Mat { population: board.population(), temperature, board })
    };
    let (today, warmed) = (mat(0.0)?, mat(degrees)?);

    let mut bands = BTreeMap::<i64, Band>::new();
    for (row, col) in site.size().places().filter(|&(row, col)| site.is_inside(row, col)) {
        let band = bands.entry(temperature((row, col)).floor() as i64).or_default();
        band.today += u64::from(today.board.get(row, col));
        band.warmed += u64::from(warmed.board.get(row, col));
    }
    let slopes =
        today.board.live_cells().chain(warmed.board.live_cells()).map(|cell| slope(site, cell, temperature));
    let slope = Moments::from_iter(slopes).mean().filter(|&slope| slope > 0.0);
    let magnified = (size.cells() as f64 / site.size().cells() as f64).sqrt();
    let fall = today.temperature.zip(warmed.temperature).map(|(today, warmed)| today - warmed);
    Ok(Some(Warmed {
        degrees,
        size: site.size(),
        iterations,
        lost: bands.values().map(|band| band.today.saturating_sub(band.warmed)).sum(),
        gained: bands.values().map(|band| band.warmed.saturating_sub(band.today)).sum(),
        shift: fall
            .zip(slope)
            .map(|(fall, slope)| magnified * fall / slope)
            .filter(|shift| shift.is_finite()),
        occupied: run.ground().and_then(|ground| occupied(ground, &results.board)),
        today,
        warmed,
        bands,
    }))
}

fn occupied(ground: &Ground, board: &Grid) -> Option<[f64; 2]> {
    let cells = (MOST_SORTED >= board.population()).then(|| board.live_cells())?;
    let mut degrees = Vec::from_iter(cells.map(|(row, col)| ground.value(board.size(), row, col)));
    degrees.sort_by(f64::total_cmp);
    Some([quantile(&degrees, 0.05)?, quantile(&degrees, 0.95)?]).filter(|_| degrees.len() >= FEWEST_SORTED)
}

/// In degrees a cell, from the neighbours on both sides where there are two, as `numpy.gradient` takes it.
fn slope(site: &Site, cell: (usize, usize), temperature: impl Fn((usize, usize)) -> f64) -> f64 {
    let Size { rows, cols } = site.size();
    let along = |down: isize, right: isize| {
        let beside = |sign: isize| {
            let (row, col) =
                (cell.0.checked_add_signed(sign * down)?, cell.1.checked_add_signed(sign * right)?);
            (row < rows && col < cols && site.is_inside(row, col)).then_some((row, col))
        };
        let ends = [beside(-1), beside(1)];
        let [before, after] = ends.map(|end| temperature(end.unwrap_or(cell)));
        (after - before) / ends.iter().flatten().count().max(1) as f64
    };
    (along(1, 0).powi(2) + along(0, 1).powi(2)).sqrt()
}
