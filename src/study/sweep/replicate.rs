//! The runs of one chunk, as rows of `runs.csv`.

use super::design::{Chunk, Design, Settings};
use crate::analysis::{Measure, Moments};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::study::{Experiment, Run, Settled};

/// What `summary.csv` summarises.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    SettledAt,
    Period,
    Last(Measure),
}

impl Quantity {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::SettledAt, Self::Period].into_iter().chain(Measure::ALL.iter().copied().map(Self::Last))
    }

    pub fn column(self) -> &'static str {
        match self {
            Self::SettledAt => "settled_at",
            Self::Period => "period",
            Self::Last(measure) => measure.column(),
        }
    }
}

/// The moments of each [`Quantity`], in order.
pub type Measures = Vec<Moments>;

/// The rows, without their condition's columns, and their moments.
pub fn compute(design: &Design, chunk: Chunk, progress: &dyn Progress) -> Result<(Vec<u8>, Measures)> {
    let (settings, condition) = (&design.settings, &design.conditions[chunk.condition as usize]);
    let mut rows = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    let mut measures = vec![Moments::default(); Quantity::all().count()];
    for replicate in chunk.first..chunk.first + chunk.count {
        let seed = settings.seed + replicate;
        let experiment = condition.experiment(seed);
        let (settled, last, run) = finish(&experiment, settings, progress)?;
        let stats = run.stats(settings.connectivity)?;
        let (settled_at, period) =
            settled.and_then(|settled| Some((settled.iteration, settled.period?))).unzip();
        rows.serialize((replicate, seed, settled_at, period, last, stats)).map_err(Error::report)?;
        for (moments, quantity) in measures.iter_mut().zip(Quantity::all()) {
            let value = match quantity {
                Quantity::SettledAt => settled_at.map(|iteration| iteration as f64),
                Quantity::Period => period.map(|period| period as f64),
                Quantity::Last(measure) => measure.of(&stats),
            };
            value.into_iter().for_each(|value| moments.add(value));
        }
    }
    Ok((rows.into_inner().map_err(Error::report)?, measures))
}

/// Where the run settled, its last iteration, and a run that has that iteration's board and changes.
fn finish(
    experiment: &Experiment,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<(Option<Settled>, u64, Run)> {
    let (settled, mut run) = if experiment.model.is_random() && !settings.until_settled {
        (None, experiment.run()?)
    } else {
        experiment.settle(settings.iters, progress)?
    };
    let last = settled.filter(|_| settings.until_settled).map_or(settings.iters, Settled::evident_at);
    let now = run.iteration();
    match settled.and_then(|settled| settled.period) {
        Some(period) => run.advance_to(twin_of(last, period, now), progress)?,
        None => {
            if now > last {
                run = experiment.run()?;
            }
            run.advance_to(last, progress)?;
        }
    }
    Ok((settled, last, run))
}

/// The first iteration after `now` that is at the same point of the cycle as `last`.
fn twin_of(last: u64, period: u64, now: u64) -> u64 {
    let next = now + 1;
    next + (last % period + period - next % period) % period
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Size;
    use crate::model::Model;

    #[test]
    fn skipping_ahead_gives_what_stepping_gives() {
        let mut long_periods = 0;
        for (seed, iters) in (0..400).zip([0, 1, 7, 8, 61, 122, 203].into_iter().cycle()) {
            let model = if seed % 2 == 0 { Model::YELLOWSTONE } else { Model::CLASSIC };
            let experiment = Experiment::random(model, Size::new(8, 9), None, seed);
            let settings = Settings { iters, ..Settings::default() };
            let (settled, _, skipped) = finish(&experiment, &settings, &()).unwrap();
            let mut stepped = experiment.run().unwrap();
            stepped.advance(iters).unwrap();
            assert_eq!(
                (skipped.grid(), skipped.changes()),
                (stepped.grid(), stepped.changes()),
                "seed {seed}"
            );
            long_periods += u32::from(settled.is_some_and(|settled| settled.period > Some(1)));
        }
        assert!(long_periods > 10);
    }
}
