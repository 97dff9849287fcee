//! Carries out one run. Its frames stream past whoever wants them, and its findings come back as data.

use rayon::prelude::*;
use serde::Serialize;

use super::course::Stopped;
use super::evidence::Evidence;
use super::recovery::{CLEARED_NOTHING, Recovery};
use super::single::{Plan, Single};
use super::verdicts::Verdicts;
use super::{Schedule, Settled};
use crate::analysis::{Changes, Stats};
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::progress::{Progress, Uncounted};

/// Frames are copied, to be measured and drawn side by side, in batches of about this size.
const BATCH_WORDS: usize = 1 << 21;
const BATCH_FRAMES: usize = 256;

/// A row of `stats.csv`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Row {
    pub iteration: u64,
    #[serde(flatten)]
    pub stats: Stats,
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

impl Single {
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
        let board = self.replay(&schedules, progress, work, |row, made| {
            iterations.extend(tabulated.contains(row.iteration).then_some(row));
            history.extend(charted.filter(|charted| charted.contains(row.iteration)).map(|_| row));
            keep(&row, made)
        })?;
        let last = *iterations.last().ok_or_else(|| Error::report("the run has no last iteration"))?;
        progress.begin("following the damage", 0);
        let recovery = Recovery::of(&self.experiment, last.iteration, &Uncounted(progress))?;
        recovery.iter().filter(|found| found.cleared == 0).for_each(|_| progress.warn(CLEARED_NOTHING));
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

    /// Returns the last board.
    fn replay<T: Send>(
        &self,
        schedules: &[Schedule],
        progress: &dyn Progress,
        work: impl Fn(&Row, &Grid) -> Result<T> + Sync,
        mut keep: impl FnMut(Row, T) -> Result<()>,
    ) -> Result<Grid> {
        let visit = |iteration: u64, board: &Grid, changes: Option<Changes>| {
            progress.check()?;
            let stats = Stats::of(board, self.experiment.domain(board), self.connectivity, changes)?;
            let row = Row { iteration, stats };
            work(&row, board).map(|made| (row, made))
        };
        let threads = rayon::current_num_threads();
        progress.begin("running", schedules[0].last);
        let (mut run, mut batch) = (self.start()?, Vec::new());
        loop {
            let (next, words) = (Schedule::next_on_any(schedules, run.iteration()), run.grid().words().len());
            let is_copied = threads > 1 && words <= 2 * BATCH_WORDS;
            if is_copied {
                batch.push((run.iteration(), run.copy_of_board()?, run.changes()));
            }
            if !is_copied
                || next.is_none()
                || batch.len() >= (BATCH_WORDS / words).min(BATCH_FRAMES).max(threads)
            {
                let visits =
                    batch.par_drain(..).map(|(iteration, board, changes)| visit(iteration, &board, changes));
                let mut visited = visits.collect::<Result<Vec<_>>>()?;
                if !is_copied {
                    visited.push(run.with_board(|board| visit(run.iteration(), board, run.changes()))?);
                }
                visited.into_iter().try_for_each(|(row, made)| keep(row, made))?;
            }
            match next {
                Some(iteration) => run.advance_to(iteration, progress)?,
                None => return run.into_board(),
            }
        }
    }
}
