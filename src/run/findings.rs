//! Carries out one run. Its frames stream past whoever wants them, and its findings come back as data.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use serde::Serialize;

use super::evidence::Evidence;
use super::simulation::{Plan, Recording, Simulation};
use super::verdicts::Verdicts;
use sim::error::{Error, Result};
use sim::grid::Grid;
use sim::progress::{Progress, Uncounted};
use sim::run::recovery::{Recovery, cleared_nothing};
use sim::run::trajectory::Stopped;
use sim::run::{Schedule, Settled};
use sim::stats::{Changes, Stats};
use sim::table::Table;

const MOST_KEPT_WORDS: usize = 1 << 20;
/// These take no more memory than the last board does as an array.
const FEWEST_KEPT_FRAMES: u64 = 8;

/// A row of `stats.csv`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Row {
    pub iteration: u64,
    #[serde(flatten)]
    pub stats: Stats,
}

impl Row {
    pub fn table() -> Table<'static, Self> {
        Table::<Self>::default()
            .column("iteration", |row| row.iteration)
            .columns(Stats::table(), |row| &row.stats)
    }
}

/// Nothing here grows with the number of iterations.
#[derive(Serialize)]
pub struct Results {
    pub last: Row,
    /// Known if the run or a side experiment followed this very board until it settled.
    pub settled: Option<Settled>,
    /// Why an open-ended run ended without settling.
    pub stopped: Option<Stopped>,
    #[serde(flatten)]
    pub recovery: Option<Recovery>,
    /// A few evenly spaced rows, the first and last among them.
    pub iterations: Vec<Row>,
    /// Enough rows for a chart, if the run was to be explained.
    #[serde(skip)]
    pub history: Vec<Row>,
    #[serde(skip)]
    pub board: Grid,
}

#[derive(Serialize)]
pub struct Findings {
    pub results: Results,
    pub evidence: Option<Evidence>,
    pub verdicts: Option<Verdicts>,
}

impl Simulation {
    /// Computes every iteration. Each frame that is `wanted`, and some others, goes to `work` on any
    /// thread, and what that makes goes to `keep` in order.
    pub fn run<T: Send>(
        &self,
        plan: &Plan,
        wanted: &[Schedule],
        progress: &dyn Progress,
        work: impl Fn(&Row, &Grid) -> Result<T> + Sync,
        mut keep: impl FnMut(&Row, T) -> Result<()>,
    ) -> Result<Findings> {
        let (tabulated, charted) = (plan.tabulated(), self.explain.then(|| plan.charted()));
        let schedules = [&[tabulated], charted.as_slice(), wanted].concat();
        let (mut iterations, mut history) = (Vec::new(), Vec::new());
        let visit = |iteration: u64, board: &Grid, changes: Option<Changes>| {
            progress.check()?;
            let stats = Stats::of(board, self.experiment.domain(board), self.connectivity, changes)?;
            let row = Row { iteration, stats };
            work(&row, board).map(|made| (row, made))
        };
        progress.begin("running", plan.measured.last);
        let keep = |row: Row, made| {
            iterations.extend(tabulated.contains(row.iteration).then_some(row));
            history.extend(charted.filter(|charted| charted.contains(row.iteration)).map(|_| row));
            keep(&row, made)
        };
        let board = match &self.recording {
            Some(recording) => recording.replay(progress, &work, keep)?,
            None if self.is_plain(plan) => self.evolve_matrix(&schedules, progress, visit, keep)?,
            None => self.evolve_packed(&schedules, progress, visit, keep)?,
        };
        let last = *iterations.last().ok_or_else(|| Error::report("the run has no last iteration"))?;
        progress.begin("following the damage", 0);
        let recovery = Recovery::of(&self.experiment, last.iteration, &Uncounted(progress))?;
        if recovery.as_ref().is_some_and(|found| found.cleared == 0) {
            progress.warn(cleared_nothing());
        }
        let mut results = Results {
            last,
            settled: plan.settled,
            stopped: plan.stopped,
            recovery,
            iterations,
            history,
            board,
        };
        progress.begin("finishing", 0);
        let evidence = self.explain.then(|| Evidence::gather(self, &results, progress)).transpose()?;
        let followed = evidence.as_ref().filter(|evidence| evidence.settling.size == self.experiment.size());
        if !self.until_settled {
            results.settled = followed.and_then(|evidence| evidence.settling.settled);
        }
        let verdicts =
            evidence.as_ref().map(|evidence| Verdicts::of(self, &results, evidence)).transpose()?;
        Ok(Findings { results, evidence, verdicts })
    }

    /// Runs it and returns every row of `stats.csv`. If the frames are few or small it keeps them, to be drawn later.
    pub fn record(&mut self, progress: &dyn Progress) -> Result<(Findings, Vec<Row>)> {
        let plan = self.plan(progress)?;
        let (words, mut rows, mut frames) = (AtomicUsize::new(0), Vec::new(), Vec::new());
        let copy = |_: &Row, board: &Grid| {
            let has_room = words.fetch_add(board.words().len(), Relaxed) < MOST_KEPT_WORDS;
            (has_room || plan.measured.count() <= FEWEST_KEPT_FRAMES).then(|| board.try_clone()).transpose()
        };
        let findings = self.run(&plan, &[plan.measured], progress, copy, |&row, board| {
            rows.push(row);
            frames.extend(board.map(|board| (row, board)));
            Ok(())
        })?;
        if frames.len() == rows.len() {
            self.recording = Some(Arc::new(Recording { plan, frames }));
        }
        Ok((findings, rows))
    }
}

impl Recording {
    /// Returns the last board.
    fn replay<T: Send>(
        &self,
        progress: &dyn Progress,
        work: impl Fn(&Row, &Grid) -> Result<T> + Sync,
        mut keep: impl FnMut(Row, T) -> Result<()>,
    ) -> Result<Grid> {
        let made = self
            .frames
            .par_iter()
            .map(|(row, board)| progress.check().and_then(|()| Ok((*row, work(row, board)?))));
        made.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(|(row, made)| keep(row, made))?;
        self.frames[self.frames.len() - 1].1.try_clone()
    }
}

#[cfg(test)]
mod tests {
    use super::super::options::RunOptions;
    use super::super::verdicts::{Ending, Outcome};
    use crate::options::{Given, Options};

    #[test]
    fn a_run_needs_no_folder_and_is_the_same_from_its_recording() {
        let mut options = RunOptions::default();
        options.set("seed", &Given::Text("42".into())).unwrap();
        let mut simulation = options.simulation(&()).unwrap();
        let (findings, rows) = simulation.record(&()).unwrap();
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row.stats.population)), [201, 165, 146, 137]);
        let verdicts = findings.verdicts.as_ref().unwrap();
        assert_eq!((verdicts.outcome, verdicts.ending), (Outcome::Patches, Ending::Stops));

        assert!(simulation.recording.is_some());
        let (again, _) = simulation.record(&()).unwrap();
        assert_eq!(serde_json::to_value(again).unwrap(), serde_json::to_value(findings).unwrap());
    }
}
