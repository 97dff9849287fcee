//! Does a mat with chances persist, how far is it from collapse, and how fast does it recover?

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::budget;
use super::healing::Healings;
use sim::error::Result;
use sim::model::Site;
use sim::model::site::{self, Damage};
use sim::progress::Progress;
use sim::run::Experiment;
use sim::run::persistence::{Outlook, Trials, cover_at, without_rim};
use sim::run::recovery::Recovery;

const LARGEST_SIDE: usize = 128;
/// A miniature changes a site more than a smaller board changes even ground.
const LARGEST_SITE_SIDE: usize = 256;
/// Deaths are multiplied by these powers of the square root of 2, under so many seeds each.
const POWERS: std::ops::RangeInclusive<i32> = -2..=10;
const SEEDS_EACH: u32 = 5;
/// What becomes of a smaller mat is luck.
const FEWEST_CELLS: f64 = 25.0;
const REFINEMENTS: usize = 6;

#[derive(Serialize)]
pub struct Persistence {
    /// On a smaller board than the run's, if that is large.
    #[serde(flatten)]
    pub trials: Trials,
    /// Only a mat that persists is tried with more deaths.
    pub harsher: Vec<RaisedDeath>,
    /// The least factor found under which it has under half of its own cover.
    pub halved: Option<f64>,
    /// Only a steady mat is tried with one.
    pub footprint: Option<Footprint>,
}

/// The mean cover at the end of the trials, when every death is `factor` times as likely.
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
    /// Under the run's own seed.
    #[serde(flatten)]
    pub recovery: Recovery,
    pub healings: Option<Healings>,
}

pub fn study(experiment: &Experiment, progress: &dyn Progress) -> Result<Option<Persistence>> {
    let Some(chances) = experiment.model.chances() else { return Ok(None) };
    let side = if experiment.site.is_some() { LARGEST_SITE_SIDE } else { LARGEST_SIDE };
    let experiment =
        &budget::at_most(&experiment.undamaged().with_model(without_rim(experiment.model)?), side)?;
    let Some(trials) = Trials::of(experiment, progress)? else { return Ok(None) };
    if trials.outlook != Outlook::Persists
        || trials.iterations == 0
        || trials.cover * (trials.size.cells() as f64) < FEWEST_CELLS
    {
        return Ok(Some(Persistence { trials, harsher: Vec::new(), halved: None, footprint: None }));
    }
    // More deaths befall the grown mat, which may bear more than it could have grown under.
    let grown = |index| {
        experiment
            .with_seed(experiment.seed.wrapping_add(index))
            .run_to(trials.iterations, progress)?
            .into_board()
    };
    let grown = (0..SEEDS_EACH).into_par_iter().map(grown).collect::<Result<Vec<_>>>()?;
    let under = |factor: f64| {
        // Three digits, so that the factor that is recorded is the one that was run.
        let factor = format!("{factor:.2e}").parse().unwrap_or(factor);
        let model = experiment.model.with_chances(chances.deadlier(factor))?;
        let cover = |index: u32| {
            let harsher = Experiment::with_given_start(
                model,
                grown[index as usize].try_clone()?,
                experiment.seed.wrapping_add(index),
            );
            cover_at(
                &mut harsher.on(experiment.site.as_deref().cloned())?.run()?,
                trials.iterations,
                progress,
            )
        };
        let covers = (0..SEEDS_EACH).into_par_iter().map(cover).collect::<Result<Vec<_>>>()?;
        Result::Ok(RaisedDeath { factor, cover: covers.iter().sum::<f64>() / f64::from(SEEDS_EACH) })
    };
    let mut harsher = Vec::<RaisedDeath>::new();
    for power in POWERS {
        if power <= 1 || harsher.last().is_some_and(|last| last.cover > 0.0) {
            harsher.push(under(2f64.powf(f64::from(power) / 2.0))?);
        }
    }
    let is_halved = |own: &RaisedDeath| own.factor > 1.0 && own.cover < trials.cover / 2.0;
    for _ in 0..REFINEMENTS {
        let Some(place) = harsher.iter().position(is_halved) else { break };
        harsher.insert(place, under((harsher[place - 1].factor * harsher[place].factor).sqrt())?);
    }
    let halved = harsher.iter().find(|own| is_halved(own)).map(|own| own.factor);

    let tread = |own: &Experiment| footprint(own, trials.iterations / 2, trials.iterations, progress);
    let mut footprint = if trials.is_steady { tread(experiment)? } else { None };
    if let Some(own) = &mut footprint {
        own.healings = Healings::of(experiment, |own| Ok(tread(own)?.map(|found| found.recovery)))?;
    }
    Ok(Some(Persistence { trials, harsher, halved, footprint }))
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
    Ok(recovery.map(|recovery| Footprint { row, col, radius, iteration, recovery, healings: None }))
}
