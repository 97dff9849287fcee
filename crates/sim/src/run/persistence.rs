//! Does a mat with chances last? Several seeds are followed for as long as its rates demand, and for as long
//! as its cover is still falling.

use serde::Serialize;

use super::{Experiment, Run};
use crate::engine::Cost;
use crate::error::Result;
use crate::grid::Size;
use crate::model::named::named;
use crate::model::{Edges, Model};
use crate::progress::Progress;
use crate::stats::Moments;

pub const SEEDS: u32 = 10;
const SHORTEST: u64 = 1000;
/// The likeliest change must have had time to happen so often to each cell.
const TURNOVERS: f64 = 100.0;
const BUDGET_EACH: u64 = 120_000_000;
/// Cover is averaged over so many looks in each half of a trial.
const LOOKS: u64 = 8;
/// It is falling if it loses this share of itself as the time doubles, and so many standard errors.
const FALLING: (f64, f64) = (0.02, 2.5);
/// It is steady if it changes by no more than this share.
const MOST_DRIFT: f64 = 0.1;

named! {
    /// All the mats lasted, some died, all died or must, or the trials were too short to tell.
    Outlook { Persists, Precarious, DiesOut, Unknown }
}

#[derive(Serialize)]
pub struct Trials {
    pub size: Size,
    /// If all died out, when the last did.
    pub iterations: u64,
    /// The experiment's own seed and the next ones.
    pub seeds: u32,
    /// The runs that ended with a live cell that is updated, or had one lately and can get more.
    pub survivors: u32,
    /// The mean cover of the updated cells at the end.
    pub cover: f64,
    /// Whether every cell can die and none can be born.
    pub is_doomed: bool,
    pub is_falling: bool,
    pub is_steady: bool,
    pub outlook: Outlook,
}

/// The cover of the updated cells at `iteration`. A bare board that is sure to stay so is not run on.
pub fn cover_at(run: &mut Run, iteration: u64, progress: &dyn Progress) -> Result<f64> {
    if run.live_until(iteration, progress)?.is_some() && run.can_change()? {
        run.skip_to(iteration, progress)?;
    }
    Ok(run.experiment().domain(run.grid()).cover(run.grid()).unwrap_or_default())
}

/// A fixed rim never dies, and would keep seeding any mat. So trials have bare ground beyond the board instead.
pub fn without_rim(model: Model) -> Result<Model> {
    if matches!(model.edges(), Edges::Skip | Edges::SkipLast) {
        model.with_edges(Edges::Dead)
    } else {
        Ok(model)
    }
}

impl Trials {
    /// Gives nothing for a rule without chances.
    pub fn of(experiment: &Experiment, progress: &dyn Progress) -> Result<Option<Self>> {
        let Some(chances) = experiment.model.chances() else { return Ok(None) };
        let [birth, death] = chances.fastest();
        let is_barren = birth == 0.0 || experiment.site.as_ref().is_some_and(|site| site.is_barren());
        let is_doomed = is_barren && chances.by_count(true).iter().all(|&survival| survival < 1.0);
        let fastest = if is_barren { death } else { birth.max(death) };
        let needed = if fastest > 0.0 { TURNOVERS / fastest } else { 0.0 };
        let most = BUDGET_EACH / Cost::of(experiment.costed(), experiment.size(), 0).iteration;

        let start = |index| experiment.with_seed(experiment.seed.wrapping_add(index)).run();
        let mut runs = (0..SEEDS).map(start).collect::<Result<Vec<_>>>()?;
        // For each run, its mean cover over the second half of the way to `end`, and its cover there.
        let follow = |runs: &mut [Run], end: u64| {
            let covers = |run: &mut Run| {
                let looks =
                    (1..=LOOKS).map(|look| cover_at(run, end / 2 + look * end.div_ceil(2) / LOOKS, progress));
                let looks = looks.collect::<Result<Vec<_>>>()?;
                let mean = looks.iter().sum::<f64>() / LOOKS as f64;
                Ok((mean, looks[looks.len() - 1], mean > 0.0 && run.can_change()?))
            };
            runs.iter_mut().map(covers).collect::<Result<Vec<_>>>()
        };
        let (mut iterations, mut earlier) = (SHORTEST, follow(&mut runs, SHORTEST / 2)?);
        loop {
            let later = follow(&mut runs, iterations)?;
            let mean = |values: Vec<f64>| values.iter().sum::<f64>() / f64::from(SEEDS);
            let losses = Moments::from_iter(earlier.iter().zip(&later).map(|(then, now)| then.0 - now.0));
            let (level, loss) =
                (mean(later.iter().map(|own| own.0).collect()), losses.mean().unwrap_or_default());
            let error = losses.sd().unwrap_or_default() / f64::from(SEEDS).sqrt();
            let is_falling = loss > FALLING.0 * level && loss > FALLING.1 * error;
            let survivors =
                later.iter().filter(|&&(_, cover, may_return)| cover > 0.0 || may_return).count() as u32;
            let is_over = iterations as f64 >= needed && !is_falling;
            if survivors == 0 || is_over && survivors == SEEDS || 2 * iterations > most {
                let outlook = Outlook::of(survivors, is_doomed, is_over);
                return Ok(Some(Self {
                    size: experiment.size(),
                    iterations: runs.iter().map(Run::iteration).max().unwrap_or(iterations),
                    seeds: SEEDS,
                    survivors,
                    cover: mean(later.iter().map(|own| own.1).collect()),
                    is_doomed,
                    is_falling,
                    is_steady: outlook == Outlook::Persists && loss.abs() <= MOST_DRIFT * level,
                    outlook,
                }));
            }
            (iterations, earlier) = (2 * iterations, later);
        }
    }
}

impl Outlook {
    fn of(survivors: u32, is_doomed: bool, is_over: bool) -> Self {
        match survivors {
            _ if survivors == 0 || is_doomed => Self::DiesOut,
            SEEDS if is_over => Self::Persists,
            SEEDS => Self::Unknown,
            _ => Self::Precarious,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Spread;

    /// With slow rates this is the contact process, which lasts only if growth is over 1.649 times death.
    #[test]
    fn slow_mats_are_followed_for_as_long_as_they_need_or_not_judged() {
        use Outlook::*;
        for (growth, death, expected) in [
            (0.4, 0.1, Persists),
            (0.02, 0.01, Persists),
            (0.015, 0.01, DiesOut),
            (0.01, 0.01, DiesOut),
            (0.0, 1e-6, DiesOut),
            (1e-4, 1e-4, Unknown),
            (0.0, 0.0, Persists),
        ] {
            let model = Spread { growth, death, ..Spread::USUAL }.model().unwrap();
            let trials = Trials::of(&Experiment::with_random_start(model, Size::new(32, 32), None, 1), &());
            assert_eq!(trials.unwrap().unwrap().outlook, expected, "{growth} {death}");
        }
        assert_eq!([1, 9].map(|survivors| Outlook::of(survivors, false, true)), [Precarious; 2]);
    }
}
