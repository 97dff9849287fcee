//! What does warming do? The same run on today's ground, and on warmer ground.
//!
//! The mat's size says little, since a ring that moves outward finds more room. So this also asks how
//! much of today's mat is lost, and how far the mat moves.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::budget;
use crate::run::findings::Results;
use sim::engine::Cost;
use sim::error::Result;
use sim::grid::{Grid, Size};
use sim::model::Site;
use sim::model::site::Suitability;
use sim::progress::Progress;
use sim::run::Experiment;
use sim::stats::{Moments, quantile};

const USUAL_WARMING: f64 = 5.0;
/// A mat with chances needs this long to find its place, and so many times as long as its slower change takes.
const FEWEST_ITERATIONS: u64 = 150;
const TURNOVERS: f64 = 15.0;
/// A difference is beyond luck at so many standard errors, which is about 95% for the fewest seeds.
const SURE: f64 = 3.0;
const SEEDS: [u64; 2] = [4, 10];
/// The share of the study area that counts as its hottest ground.
const HOTTEST_SHARE: f64 = 0.01;
const FEWEST_SORTED: u64 = 20;
const MOST_SORTED: u64 = 1 << 22;
const BUDGET_EACH: u64 = 200_000_000;
const BUDGET: u64 = 800_000_000;

#[derive(Serialize)]
pub struct Warmed {
    /// The run's own warming, if it has any.
    pub degrees: f64,
    /// The board of this experiment, which is a miniature if the run's is large.
    pub size: Size,
    pub iterations: u64,
    /// The run's own seed and the next ones. Counts are means over them, and the boards are the first's.
    pub seeds: u32,
    /// Whether the runs were as long as the rates demand.
    pub is_long_enough: bool,
    /// Whether the change in the mat's size or place is beyond luck.
    pub is_sure: bool,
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
    pub today: f64,
    pub warmed: f64,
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
    let needed = experiment.model.chances().map_or(0, |chances| {
        let slower = chances.fastest().into_iter().filter(|&chance| chance > 0.0).fold(1.0, f64::min);
        FEWEST_ITERATIONS.max((TURNOVERS / slower).round() as u64)
    });
    let wanted = super::at_least_some(last).max(needed);
    let iterations = budget::affordable(experiment.costed(), site.size(), wanted, BUDGET_EACH);
    let seeds = (BUDGET / Cost::of_run(experiment.costed(), site.size(), iterations))
        .clamp(SEEDS[0], SEEDS[1]) as u32;
    let temperature = |(row, col)| own.field.at(site.size(), row, col);
    let hottest = hottest(site, temperature);
    let magnified = (size.cells() as f64 / site.size().cells() as f64).sqrt();
    let mats = |warming| {
        let changed = experiment.on(Some(site.regrounded(Some(Suitability { warming, ..own.clone() }))?))?;
        let mat = |index| {
            let board = changed
                .with_seed(changed.seed.wrapping_add(index))
                .run_to(iterations, progress)?
                .into_board()?;
            let distances = board.live_cells().map(|cell| magnified * distance_to(&hottest, cell));
            Ok(Mat { population: board.population(), distance: Moments::from_iter(distances).mean(), board })
        };
        (0..seeds).into_par_iter().map(mat).collect::<Result<Vec<_>>>()
    };
    let (today, warmed) = (mats(0.0)?, mats(degrees)?);

    let mut bands = BTreeMap::<i64, Band>::new();
    for (row, col) in site.size().places().filter(|&(row, col)| site.is_inside(row, col)) {
        let share = |mats: &[Mat]| {
            mats.iter().filter(|mat| mat.board.get(row, col)).count() as f64 / f64::from(seeds)
        };
        let band = bands.entry(temperature((row, col)).floor() as i64).or_default();
        (band.today, band.warmed) = (band.today + share(&today), band.warmed + share(&warmed));
    }
    let is_sure = |of: fn(&Mat) -> Option<f64>| {
        let changes = Moments::from_iter(
            today.iter().zip(&warmed).filter_map(|(then, now)| Some(of(now)? - of(then)?)),
        );
        changes
            .mean()
            .zip(changes.sd())
            .is_some_and(|(mean, sd)| mean.abs() * (changes.count() as f64).sqrt() > SURE * sd)
    };
    let is_sure = is_sure(|mat| Some(mat.population as f64)) || is_sure(|mat| mat.distance);
    let (today, warmed) = (Mat::mean(today), Mat::mean(warmed));
    let sum = |way: f64| {
        bands.values().map(|band| (way * (band.warmed - band.today)).max(0.0)).sum::<f64>().round() as u64
    };
    Ok(Some(Warmed {
        degrees,
        size: site.size(),
        iterations,
        seeds,
        is_long_enough: iterations >= needed,
        is_sure,
        lost: sum(-1.0),
        gained: sum(1.0),
        shift: today.distance.zip(warmed.distance).map(|(today, warmed)| warmed - today),
        occupied: run.ground().and_then(|ground| occupied(ground, &results.board)),
        today,
        warmed,
        bands,
    }))
}

impl Mat {
    fn mean(mut mats: Vec<Self>) -> Self {
        let population = mats.iter().map(|mat| mat.population).sum::<u64>() as f64 / mats.len() as f64;
        let distance = Moments::from_iter(mats.iter().filter_map(|mat| mat.distance)).mean();
        Self { population: population.round() as u64, distance, board: mats.swap_remove(0).board }
    }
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
