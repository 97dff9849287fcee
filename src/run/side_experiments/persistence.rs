//! Does a mat with chances persist, how far is it from collapse, and how fast does it recover?

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::budget;
use sim::error::Result;
use sim::grid::Size;
use sim::model::Site;
use sim::model::site::{self, Damage};
use sim::progress::Progress;
use sim::run::recovery::Recovery;
use sim::run::{Experiment, Run};
use sim::stats::Moments;

const LARGEST_SIDE: usize = 128;
/// A miniature changes a site more than a smaller board changes even ground.
const LARGEST_SITE_SIDE: usize = 256;
const LONGEST_RUN: u64 = 1000;
const BUDGET_EACH: u64 = 15_000_000;
const SEEDS: u32 = 10;
/// Deaths are made up to this many times as likely, or as unlikely, in this many steps each way.
const WIDEST_FACTOR: f64 = 32.0;
const STEPS: i32 = 10;
const REFINEMENTS: usize = 4;

#[derive(Serialize)]
pub struct Persistence {
    /// The board of these experiments, which is smaller than the run's if that is large.
    pub size: Size,
    pub iterations: u64,
    /// The run's own seed and the next ones.
    pub seeds: u32,
    /// The runs that ended with a live cell that is updated.
    pub survivors: u32,
    /// The mean cover of the updated cells half-way, and at the end.
    pub half_way: f64,
    pub cover: f64,
    pub harsher: Vec<RaisedDeath>,
    /// The closest pair of factors found under which the mat lasted and died out.
    pub collapse: Option<[f64; 2]>,
    pub footprint: Option<Footprint>,
}

/// The cover that the run's own seed ends with, when every death is `factor` times as likely.
#[derive(Serialize)]
pub struct RaisedDeath {
    pub factor: f64,
    pub cover: f64,
}

/// A disc that was cleared half-way, around a live cell: of those on the best ground, the nearest to the middle.
#[derive(Serialize)]
pub struct Footprint {
    pub row: usize,
    pub col: usize,
    pub radius: usize,
    pub iteration: u64,
    #[serde(flatten)]
    pub recovery: Recovery,
}

/// Goes on to `iteration`, or until a bare board is sure to stay so.
fn cover_at(run: &mut Run, iteration: u64, progress: &dyn Progress) -> Result<f64> {
    if run.live_until(iteration, progress)?.is_some() && run.can_change()? {
        run.skip_to(iteration, progress)?;
    }
    Ok(super::cover_of(run).unwrap_or_default())
}

pub fn study(experiment: &Experiment, progress: &dyn Progress) -> Result<Option<Persistence>> {
    let Some(chances) = experiment.model.chances() else { return Ok(None) };
    let side = if experiment.site.is_some() { LARGEST_SITE_SIDE } else { LARGEST_SIDE };
    let experiment = &budget::at_most(&experiment.undamaged(), side)?;
    let (model, size) = (experiment.model, experiment.size());
    let iterations = budget::affordable(model, size, LONGEST_RUN, BUDGET_EACH).max(2);

    let life_of = |index| {
        let mut run = experiment.with_seed(experiment.seed.wrapping_add(index)).run()?;
        Ok([cover_at(&mut run, iterations / 2, progress)?, cover_at(&mut run, iterations, progress)?])
    };
    let lives = (0..SEEDS).into_par_iter().map(life_of).collect::<Result<Vec<_>>>()?;
    let [half_way, cover] =
        [0, 1].map(|when| Moments::from_iter(lives.iter().map(|life| life[when])).mean().unwrap_or_default());

    let under = |factor: f64| {
        // Three digits, so that the factor that is reported is the one that was run.
        let factor = format!("{factor:.2e}").parse().unwrap_or(factor);
        let harsher = if factor == 1.0 { model } else { model.with_chances(chances.deadlier(factor))? };
        let cover = cover_at(&mut experiment.with_model(harsher).run()?, iterations, progress)?;
        Ok(RaisedDeath { factor, cover })
    };
    let factors =
        (-STEPS..=STEPS).into_par_iter().map(|step| WIDEST_FACTOR.powf(f64::from(step) / f64::from(STEPS)));
    let mut harsher = factors.map(under).collect::<Result<Vec<_>>>()?;
    for _ in 0..REFINEMENTS {
        let Some(place) = brink(&harsher) else { break };
        harsher.insert(place + 1, under((harsher[place].factor * harsher[place + 1].factor).sqrt())?);
    }
    let collapse = brink(&harsher).map(|place| [harsher[place].factor, harsher[place + 1].factor]);

    let (seeds, survivors) = (SEEDS, lives.iter().filter(|[_, cover]| *cover > 0.0).count() as u32);
    let footprint = footprint(experiment, iterations / 2, iterations, progress)?;
    Ok(Some(Persistence {
        size,
        iterations,
        seeds,
        survivors,
        half_way,
        cover,
        harsher,
        collapse,
        footprint,
    }))
}

/// The place, nearest to the mat's own death rate, of a factor under which it lasts and after which it dies.
fn brink(harsher: &[RaisedDeath]) -> Option<usize> {
    let brinks =
        (0..harsher.len() - 1).filter(|&place| harsher[place].cover > 0.0 && harsher[place + 1].cover == 0.0);
    let distance = |&place: &usize| (harsher[place].factor * harsher[place + 1].factor).ln().abs();
    brinks.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

fn footprint(
    experiment: &Experiment,
    iteration: u64,
    patience: u64,
    progress: &dyn Progress,
) -> Result<Option<Footprint>> {
    let (board, size) = (experiment.run_to(iteration, progress)?.into_board()?, experiment.size());
    let site = experiment.site.as_deref().cloned().map_or_else(|| Site::of(size, None, None), Ok)?;
    let (rows, cols) = board.frame().indices_of(experiment.domain(&board).cells);
    let rank = |&(row, col): &(usize, usize)| {
        let level = site.ground().map(|ground| ground.level(ground.value(size, row, col)));
        (Reverse(level), (2 * row + 1).abs_diff(size.rows).pow(2) + (2 * col + 1).abs_diff(size.cols).pow(2))
    };
    let updated = board.live_cells().filter(|(row, col)| rows.contains(row) && cols.contains(col));
    let Some((row, col)) = updated.min_by_key(rank) else { return Ok(None) };

    let radius = (size.rows.min(size.cols) / 10).max(2);
    let cells = Arc::new(site::disc(size, [row as f64, col as f64], radius as f64)?);
    let trodden = experiment.on(Some(site.damaged(Some(Damage { cells, at: iteration }))))?;
    let recovery = Recovery::of(&trodden, iteration + patience, progress)?;
    Ok(recovery.map(|recovery| Footprint { row, col, radius, iteration, recovery }))
}
