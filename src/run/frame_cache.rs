//! A run's frames, kept so that Python can draw them later without running it again.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::findings::{Findings, Row};
use super::simulation::{Plan, Simulation};
use sim::error::Result;
use sim::grid::Grid;
use sim::progress::Progress;

const MOST_KEPT_WORDS: usize = 1 << 20;
/// These take no more memory than the last board does as an array.
const FEWEST_KEPT_FRAMES: u64 = 8;

pub struct FrameCache {
    pub plan: Plan,
    /// Every frame that is measured.
    frames: Vec<(Row, Grid)>,
}

impl Simulation {
    /// Runs it and returns every row of `stats.csv`. If the frames are few or small it keeps them, to be drawn later.
    pub fn run_and_cache(&mut self, progress: &dyn Progress) -> Result<(Findings, Vec<Row>)> {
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
            self.cache = Some(Arc::new(FrameCache { plan, frames }));
        }
        Ok((findings, rows))
    }
}

impl FrameCache {
    /// Returns the last board.
    pub(super) fn replay<T: Send>(
        &self,
        progress: &dyn Progress,
        draw: impl Fn(&Row, &Grid) -> Result<T> + Sync,
        mut keep: impl FnMut(Row, T) -> Result<()>,
    ) -> Result<Grid> {
        let drawn =
            self.frames.par_iter().map(|(row, board)| progress.check().and_then(|()| draw(row, board)));
        for ((row, _), pictures) in self.frames.iter().zip(drawn.collect::<Result<Vec<_>>>()?) {
            keep(*row, pictures)?;
        }
        self.frames[self.frames.len() - 1].1.try_clone()
    }
}

#[cfg(test)]
mod tests {
    use super::super::options::RunOptions;
    use super::super::verdicts::{Ending, Outcome};
    use crate::options::{OptionValue, Options};

    #[test]
    fn a_run_needs_no_folder_and_is_the_same_from_its_cache() {
        let mut options = RunOptions::default();
        options.set("seed", &OptionValue::Text("42".into())).unwrap();
        let mut simulation = options.simulation(&()).unwrap();
        let (findings, rows) = simulation.run_and_cache(&()).unwrap();
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row.stats.population)), [201, 165, 146, 137]);
        let verdicts = findings.verdicts.as_ref().unwrap();
        assert_eq!((verdicts.outcome, verdicts.ending), (Outcome::Patches, Ending::Stops));

        assert!(simulation.cache.is_some());
        let (again, _) = simulation.run_and_cache(&()).unwrap();
        assert_eq!(serde_json::to_value(again).unwrap(), serde_json::to_value(findings).unwrap());
    }
}
