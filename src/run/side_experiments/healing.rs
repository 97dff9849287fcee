//! How long damage takes to heal under several seeds, since one seed's time is partly luck.

use rayon::prelude::*;
use serde::Serialize;

use sim::engine::Cost;
use sim::error::Result;
use sim::progress::Progress;
use sim::run::Experiment;
use sim::run::persistence::SEEDS;
use sim::run::recovery::Recovery;

const BUDGET_EACH: u64 = 200_000_000;

#[derive(Serialize)]
pub struct Healings {
    /// Of the run's own seed and the next ones, those under which the damage killed something.
    pub trials: usize,
    pub healed: usize,
    /// The time by which over half had healed, if so many did.
    pub usual: Option<u64>,
    /// The least and the most time, of those that healed.
    pub range: Option<[u64; 2]>,
}

impl Healings {
    /// Gives nothing if the damage never killed anything.
    pub fn of(
        experiment: &Experiment,
        follow: impl Fn(&Experiment) -> Result<Option<Recovery>> + Sync,
    ) -> Result<Option<Self>> {
        let found = (0..SEEDS)
            .into_par_iter()
            .map(|index| follow(&experiment.with_seed(experiment.seed.wrapping_add(index))));
        let found = found.collect::<Result<Vec<_>>>()?;
        let hit = found.iter().flatten().filter(|own| own.cleared > 0);
        let (trials, mut times) =
            (hit.clone().count(), Vec::from_iter(hit.filter_map(|own| own.recovered_after)));
        times.sort();
        let range = times.first().zip(times.last()).map(|(&least, &most)| [least, most]);
        Ok((trials > 0).then_some(Self {
            trials,
            healed: times.len(),
            usual: times.get(trials / 2).copied(),
            range,
        }))
    }

    /// Of the run's own damage, unless luck plays no part or the run is too large to repeat.
    pub fn of_run(experiment: &Experiment, last: u64, progress: &dyn Progress) -> Result<Option<Self>> {
        let has_luck = experiment.is_stochastic() || experiment.given_start().is_none();
        if experiment.damage().is_none()
            || !has_luck
            || Cost::of_run(experiment.costed(), experiment.size(), last) > BUDGET_EACH
        {
            return Ok(None);
        }
        Self::of(experiment, |own| Recovery::of(own, last, progress))
    }
}
