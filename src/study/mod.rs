//! What is done with runs: one run, a memo's evidence, sweeps, and checking a user's matrix.

pub mod check;
pub mod course;
pub mod evidence;
mod experiment;
pub mod findings;
pub mod fit;
pub mod measure;
pub mod recovery;
mod run;
mod schedule;
mod settle;
pub mod setup;
pub mod single;
pub mod survey;
pub mod sweep;
pub mod verdicts;
pub mod views;

pub use experiment::{Experiment, Start};
pub use run::Run;
pub use schedule::Schedule;
pub use settle::Settled;

#[cfg(test)]
mod tests {
    use super::single::Single;
    use super::verdicts::{Ending, Outcome};
    use super::*;
    use crate::analysis::{Connectivity, Measure};
    use crate::grid::Size;
    use crate::model::Model;

    #[test]
    fn a_run_and_a_sweep_need_no_folder() {
        let (experiment, connectivity) =
            (Experiment::random(Model::YELLOWSTONE, Size::DEFAULT, None, 42), Connectivity::Four);
        let single = Single {
            experiment,
            source: None,
            survey: Default::default(),
            iters: 3,
            until_settled: false,
            iters_given: true,
            every: None,
            connectivity,
            explain: true,
        };
        let findings =
            single.run(&single.plan(&()).unwrap(), &[], &(), |_, _| Ok(()), |_, ()| Ok(())).unwrap();
        let verdicts = findings.verdicts.unwrap();
        assert_eq!(findings.results.board.population(), 137);
        assert_eq!((verdicts.outcome, verdicts.ending), (Outcome::Patches, Ending::Stops));

        let design =
            sweep::Design::new(sweep::Settings { iters: 3, replicates: 2000, ..Default::default() }).unwrap();
        let (runs, results) = sweep::run(&design, &()).unwrap();
        let cover = results.iter().next().and_then(|(_, tally)| tally.measure(Measure::Cover).mean());
        assert_eq!((runs[42].stats.population, format!("{cover:.3?}").as_str()), (137, "Some(0.317)"));
    }
}
