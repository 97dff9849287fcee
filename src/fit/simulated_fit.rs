//! Fitting `spread` by simulation, where the likelihood cannot be computed.
//!
//! This is approximate Bayesian computation with a regression adjustment. Values are drawn evenly from
//! a box, and those whose mats are most like the data are kept. Each is then moved by what a linear
//! regression says its mat's remaining difference is worth. The next round's box is drawn widely
//! around those, so that nearly all the work goes where it tells.
//!
//! For data unlike any of the model's mats, a regression would only extrapolate into nonsense. The
//! values of the closest mats then stand as they are, and closeness is above all in cover.

use rayon::prelude::*;

use super::estimate::{Held, Solution};
use super::simulation::Simulator;
use super::space::Space;
use super::{Data, Statistic};
use sim::error::Result;
use sim::grid::Stream;
use sim::progress::Progress;
use sim::stats::regression::{
    Matrix, Regression, covariances, difference, dot, means, solve_lower, square_root,
};

/// The simulations of each round, and the fewest mats that they must give. A balance is dear, but has few parameters.
const ROUNDS_OF_BALANCE: &[Round] = &[(150, 300), (110, 300), (110, 400), (200, 800)];
const ROUNDS_OF_SERIES: &[Round] = &[(600, 800), (300, 800), (300, 800), (300, 800), (700, 2100)];
/// Where a series leaves much open, what it allows is curved, and the middle of that is not in it.
/// Narrow boxes find one set of values that is. Their intervals would be too narrow, and are not used.
const POLISH_OF_SERIES: &[Round] = &[(200, 600), (200, 600)];
const REACH_OF_POLISH: f64 = 1.5;
/// A box reaches this many standard deviations of the last round's values each way.
const REACH: f64 = 4.5;
/// The same, around the one in so many of the mats that came closest without reaching the data.
const REACH_OF_CLOSEST: f64 = 2.5;
const ONE_IN: usize = 12;

/// A parallelepiped of scaled values: its centre, plus `sides` times numbers from -1 to 1.
struct Region {
    centre: Vec<f64>,
    sides: Matrix,
}

impl Region {
    fn whole(space: &Space) -> Self {
        let bounds = Vec::from_iter(space.bounds());
        let side = |(row, [low, high]): (usize, &[f64; 2])| {
            Vec::from_iter((0..bounds.len()).map(|col| if col == row { (high - low) / 2.0 } else { 0.0 }))
        };
        Self {
            centre: bounds.iter().map(|[low, high]| low.midpoint(*high)).collect(),
            sides: bounds.iter().enumerate().map(side).collect(),
        }
    }

    fn around(draws: &[Vec<f64>], reach: f64, space: &Space) -> Self {
        let mut spread = covariances(draws, draws);
        spread.iter_mut().enumerate().for_each(|(place, row)| row[place] += 1e-8);
        let sides =
            square_root(&spread).iter().map(|row| row.iter().map(|side| reach * side).collect()).collect();
        Self { centre: space.clamped(&means(draws)), sides }
    }

    fn draw(&self, space: &Space, stream: &mut Stream) -> Vec<f64> {
        let any = |_| {
            let steps = Vec::from_iter(self.centre.iter().map(|_| 2.0 * stream.uniform() - 1.0));
            let reaches = self.sides.iter().map(|sides| dot(sides, &steps));
            Vec::from_iter(self.centre.iter().zip(reaches).map(|(centre, reach)| centre + reach))
        };
        (0..10_000).map(any).find(|point| space.holds(point)).unwrap_or_else(|| self.centre.clone())
    }
}

/// A simulated mat: its scaled values, and how its traits differ from the data's.
#[derive(Clone)]
struct Trial {
    point: Vec<f64>,
    gap: Vec<f64>,
}

type Round = (usize, usize);

fn plan(data: &Data, held: Held) -> (Space, &'static [Round], &'static [Round]) {
    match data.quadrats.len() {
        1 => (Space::of_balance(held), ROUNDS_OF_BALANCE, &[]),
        _ => (Space::of_series(held), ROUNDS_OF_SERIES, POLISH_OF_SERIES),
    }
}

fn runs_of(&(runs, mats): &Round, copies: usize) -> usize {
    runs.max(mats.div_ceil(copies))
}

/// How many simulations a fit takes, if each gives so many mats.
pub fn runs(data: &Data, held: Held, copies: usize) -> usize {
    let (space, rounds, polish) = plan(data, held);
    space.bounds().next().map_or(0, |_| rounds.iter().chain(polish).map(|round| runs_of(round, copies)).sum())
}

pub fn solve(data: &Data, held: Held, stream: &mut Stream, progress: &dyn Progress) -> Result<Solution> {
    let (ref space, rounds, polish) = plan(data, held);
    if space.bounds().count() == 0 {
        return Ok(space.solution(&[Vec::new()], &[Vec::new()]));
    }
    let traits = Statistic::for_fitting(data);
    let simulator = Simulator::new(data, &traits)?;
    let ratios = simulator.observed()?;
    let observed = simulator.steadied(&ratios);
    let emphasis = Vec::from_iter(traits.iter().zip(ratios).map(|(own, ratio)| own.emphasis(ratio)));
    progress.begin("fitting", runs(data, held, simulator.copies()) as u64);

    // Gives its draws, and how widely to look around them next.
    let mut round = |region: &Region, size| -> Result<(Vec<Vec<f64>>, f64)> {
        let plans = Vec::from_iter(
            (0..runs_of(size, simulator.copies())).map(|_| (region.draw(space, stream), stream.next_seed())),
        );
        let trials = plans.par_iter().map(|(point, seed)| {
            let replicas = simulator.run(space.spread_at(point), *seed, progress)?;
            let gaps =
                replicas.iter().map(|replica| difference(&simulator.steadied(&replica.ratios), &observed));
            Ok(Vec::from_iter(gaps.map(|gap| Trial { point: point.clone(), gap })))
        });
        let trials = trials.collect::<Result<Vec<_>>>()?.concat();
        Ok(adjusted(trials.clone(), region)
            .map_or_else(|| (closest(trials, &emphasis), REACH_OF_CLOSEST), |draws| (draws, REACH)))
    };
    let (mut draws, mut reach) = round(&Region::whole(space), &rounds[0])?;
    for size in &rounds[1..] {
        (draws, reach) = round(&Region::around(&draws, reach, space), size)?;
    }
    let mut core = draws.clone();
    for size in polish {
        core = round(&Region::around(&core, REACH_OF_POLISH, space), size)?.0;
    }
    stream.shuffle(&mut draws);
    Ok(space.solution(&draws, &core))
}

/// The quarter of the trials that are most like the data, each moved to where it would have matched them.
/// Gives nothing if the data lie far outside those.
fn adjusted(mut trials: Vec<Trial>, region: &Region) -> Option<Vec<Vec<f64>>> {
    let gaps_of = |trials: &[Trial]| Vec::from_iter(trials.iter().map(|trial| trial.gap.clone()));
    let regression = |trials: &[Trial]| {
        Regression::of(&Vec::from_iter(trials.iter().map(|trial| trial.point.clone())), &gaps_of(trials))
    };
    let gaps = gaps_of(&trials);
    let variances =
        Vec::from_iter(covariances(&gaps, &gaps).iter().enumerate().map(|(place, row)| row[place] + 1e-12));
    keep_nearer_half(&mut trials, |trial| {
        trial.gap.iter().zip(&variances).map(|(gap, variance)| gap * gap / variance).sum()
    });
    // Many traits are mostly noise, so the second cut goes by what they say of the parameters.
    let rough = regression(&trials);
    keep_nearer_half(&mut trials, |trial| {
        let steps = solve_lower(&region.sides, &rough.effect(&trial.gap));
        dot(&steps, &steps)
    });

    let gaps = gaps_of(&trials);
    let offset = solve_lower(&square_root(&covariances(&gaps, &gaps)), &means(&gaps));
    // For one of the model's own mats this is about chi-squared, whose mean is the number of traits.
    if dot(&offset, &offset) > 25.0 + 3.0 * offset.len() as f64 {
        return None;
    }

    let fine = regression(&trials);
    let moved = Vec::from_iter(trials.iter().map(|trial| difference(&trial.point, &fine.effect(&trial.gap))));
    // A regression fits its own sample better than it predicts.
    let (centre, stretch) = (means(&moved), moved.len() as f64 / (moved.len() - variances.len() - 1) as f64);
    let stretched = |point: &Vec<f64>| {
        point.iter().zip(&centre).map(|(own, centre)| centre + stretch * (own - centre)).collect()
    };
    Some(moved.iter().map(stretched).collect())
}

fn closest(mut trials: Vec<Trial>, emphasis: &[f64]) -> Vec<Vec<f64>> {
    let wanted = trials.len() / ONE_IN;
    keep_nearer_half(&mut trials, |trial| {
        trial.gap.iter().zip(emphasis).map(|(gap, weight)| weight * gap * gap).sum()
    });
    trials.into_iter().take(wanted).map(|trial| trial.point).collect()
}

fn keep_nearer_half(trials: &mut Vec<Trial>, distance: impl Fn(&Trial) -> f64) {
    // The bits of numbers that are not negative sort as the numbers do.
    trials.sort_by_cached_key(|trial| distance(trial).to_bits());
    trials.truncate(trials.len() / 2);
}
