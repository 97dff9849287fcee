//! What does warming do? The same run on today's ground, and on warmer ground.
//!
//! The mat's size says little, since a ring that moves outward finds more room. So this also asks how
//! much of today's mat is lost, and how far the mat moves.

use std::collections::BTreeMap;

use serde::Serialize;

use super::budget;
use crate::run::findings::Results;
use sim::error::Result;
use sim::grid::{Grid, Size};
use sim::model::Site;
use sim::model::site::Suitability;
use sim::progress::Progress;
use sim::run::Experiment;
use sim::stats::{Moments, quantile};

const USUAL_WARMING: f64 = 5.0;
/// A mat with chances needs about this long to find its place.
const FEWEST_ITERATIONS: u64 = 150;
/// The share of the study area that counts as its hottest ground.
const HOTTEST_SHARE: f64 = 0.01;
const FEWEST_SORTED: u64 = 20;
const MOST_SORTED: u64 = 1 << 22;
const BUDGET_EACH: u64 = 200_000_000;

#[derive(Serialize)]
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
    /// How much further from the hottest ground its cells lie on average, in the run's own cells.
    pub shift: Option<f64>,
    /// The run itself ends with the middle nine tenths of its live cells between these temperatures.
    pub occupied: Option<[f64; 2]>,
    #[serde(skip)]
    pub bands: BTreeMap<i64, Band>,
}

#[derive(Serialize)]
pub struct Mat {
    pub population: u64,
    /// Of its cells from the hottest ground, on average, in the run's own cells.
    pub distance: Option<f64>,
    #[serde(skip)]
    pub board: Grid,
}

/// The ground within one whole degree of today's temperature.
#[derive(Default)]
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
    let own = experiment.ground().filter(|ground| ground.tolerance.is_some());
    let (Some(site), Some(own)) = (&experiment.site, own) else { return Ok(None) };
    let degrees = if own.warming == 0.0 { USUAL_WARMING } else { own.warming };
    let has_chances = experiment.model.chances().is_some();
    let wanted = if has_chances { last.max(FEWEST_ITERATIONS) } else { super::at_least_some(last) };
    let iterations = budget::affordable(experiment.costed(), site.size(), wanted, BUDGET_EACH);
    let temperature = |(row, col)| own.field.at(site.size(), row, col);
    let hottest = hottest(site, temperature);
    let magnified = (size.cells() as f64 / site.size().cells() as f64).sqrt();
    let mat = |warming| {
        let changed = experiment.on(Some(site.regrounded(Some(Suitability { warming, ..own.clone() }))?))?;
        let board = changed.run_to(iterations, progress)?.into_board()?;
        let distance =
            Moments::from_iter(board.live_cells().map(|cell| magnified * distance_to(&hottest, cell))).mean();
        Result::Ok(Mat { population: board.population(), distance, board })
    };
    let (today, warmed) = (mat(0.0)?, mat(degrees)?);

    let mut bands = BTreeMap::<i64, Band>::new();
    for (row, col) in site.size().places().filter(|&(row, col)| site.is_inside(row, col)) {
        let band = bands.entry(temperature((row, col)).floor() as i64).or_default();
        band.today += u64::from(today.board.get(row, col));
        band.warmed += u64::from(warmed.board.get(row, col));
    }
    Ok(Some(Warmed {
        degrees,
        size: site.size(),
        iterations,
        lost: bands.values().map(|band| band.today.saturating_sub(band.warmed)).sum(),
        gained: bands.values().map(|band| band.warmed.saturating_sub(band.today)).sum(),
        shift: today.distance.zip(warmed.distance).map(|(today, warmed)| warmed - today),
        occupied: run.ground().and_then(|ground| occupied(ground, &results.board)),
        today,
        warmed,
        bands,
    }))
}

fn occupied(ground: &Suitability, board: &Grid) -> Option<[f64; 2]> {
    if !(FEWEST_SORTED..=MOST_SORTED).contains(&board.population()) {
        return None;
    }
    let mut degrees =
        Vec::from_iter(board.live_cells().map(|(row, col)| ground.value(board.size(), row, col)));
    degrees.sort_by(f64::total_cmp);
    Some([quantile(&degrees, 0.05)?, quantile(&degrees, 0.95)?])
}

/// For each row, the columns of the study area's hottest cells.
fn hottest(site: &Site, temperature: impl Fn((usize, usize)) -> f64) -> Vec<Vec<usize>> {
    let inside = || site.size().places().filter(|&(row, col)| site.is_inside(row, col));
    let mut degrees = Vec::from_iter(inside().map(&temperature));
    degrees.sort_by(f64::total_cmp);
    let (least, mut rows) = (quantile(&degrees, 1.0 - HOTTEST_SHARE), vec![Vec::new(); site.size().rows]);
    inside().filter(|&cell| Some(temperature(cell)) >= least).for_each(|(row, col)| rows[row].push(col));
    rows
}

fn distance_to(columns: &[Vec<usize>], (row, col): (usize, usize)) -> f64 {
    let mut squared = usize::MAX;
    for away in 0..columns.len() {
        if away * away >= squared {
            break;
        }
        for others in [row.wrapping_sub(away), row + away].iter().filter_map(|&row| columns.get(row)) {
            let nearest =
                others.iter().skip(others.partition_point(|&other| other < col).saturating_sub(1)).take(2);
            squared =
                nearest.fold(squared, |least, other| least.min(away * away + other.abs_diff(col).pow(2)));
        }
    }
    (squared as f64).sqrt()
}
