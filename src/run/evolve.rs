//! The two ways to evolve a run: the plain loop over the matrix, and the packed engine.
//!
//! Both hand each frame on the `schedules` to `visit` on any thread, and what that makes to `keep` in order.

use rayon::prelude::*;

use super::findings::Row;
use super::simulation::Simulation;
use crate::{matrix, rule};
use sim::error::Result;
use sim::grid::{Grid, Stream};
use sim::progress::Progress;
use sim::run::{Schedule, Start};
use sim::stats::Changes;

/// Frames are copied, to be measured and drawn side by side, in batches of about this size.
const BATCH_WORDS: usize = 1 << 21;
const BATCH_FRAMES: usize = 256;

impl Simulation {
    /// Evolves the matrix by the plain loop. Returns the last board.
    pub(super) fn evolve_matrix<T: Send>(
        &self,
        schedules: &[Schedule],
        progress: &dyn Progress,
        visit: impl Fn(u64, &Grid, Option<Changes>) -> Result<(Row, T)> + Sync,
        mut keep: impl FnMut(Row, T) -> Result<()>,
    ) -> Result<Grid> {
        let (mut board, corner) = match &self.experiment.start {
            Start::Random { size, density } => {
                (matrix::random(*size, *density, &mut Stream::new(self.experiment.seed)), size.at(0, 0))
            }
            Start::Given(start) => (start.to_array()?, start.frame()),
        };
        let mut boards = vec![Grid::from_array(&board)?.moved_to(corner.top, corner.left)];
        for _ in 0..schedules[0].last {
            rule::evolve(&mut board, self.experiment.model);
            boards.push(Grid::from_array(&board)?.moved_to(corner.top, corner.left));
        }

        let visits = boards.par_iter().enumerate().map(|(index, board)| {
            let iteration = index as u64;
            progress.advance(iteration.min(1))?;
            if !schedules.iter().any(|schedule| schedule.contains(iteration)) {
                return Ok(None);
            }
            let changes = index.checked_sub(1).map(|before| Changes::between(&boards[before], board));
            visit(iteration, board, changes.transpose()?).map(Some)
        });
        visits
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .try_for_each(|(row, made)| keep(row, made))?;
        Ok(boards.swap_remove(boards.len() - 1))
    }

    /// The same by the packed engine, which holds only a few boards at a time.
    pub(super) fn evolve_packed<T: Send>(
        &self,
        schedules: &[Schedule],
        progress: &dyn Progress,
        visit: impl Fn(u64, &Grid, Option<Changes>) -> Result<(Row, T)> + Sync,
        mut keep: impl FnMut(Row, T) -> Result<()>,
    ) -> Result<Grid> {
        let threads = rayon::current_num_threads();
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

#[cfg(test)]
mod tests {
    use super::*;
    use sim::grid::Size;
    use sim::model::{Edges, Model, Update};
    use sim::run::Experiment;
    use sim::stats::Connectivity;

    #[test]
    fn the_plain_loops_and_the_packed_engine_give_the_same_run() {
        let other = Model::new("B36/S23".parse().unwrap(), Update::InPlace, Edges::Dead).unwrap();
        let sizes = [(1, 1), (1, 9), (2, 2), (9, 2), (3, 3), (20, 20), (64, 64), (13, 300)];
        for (seed, (rows, cols)) in (0..).zip(sizes) {
            for model in [Model::YELLOWSTONE, Model::CLASSIC, other] {
                let experiment = Experiment::random(
                    model,
                    Size::new(rows, cols),
                    [None, Some(0.3)][seed % 2],
                    seed as u32,
                );
                let simulation = Simulation {
                    experiment: experiment.clone(),
                    source: None,
                    site_plan: Default::default(),
                    iters: 12,
                    until_settled: false,
                    iters_given: true,
                    every: None,
                    connectivity: Connectivity::Four,
                    explain: false,
                    recording: None,
                };
                let (plan, mut packed) = (simulation.plan(&()).unwrap(), experiment.run().unwrap());
                assert!(simulation.is_plain(&plan));
                let compare = |row: &Row, board: Grid| {
                    packed.advance_to(row.iteration, &())?;
                    assert_eq!((&board, row.stats), (packed.grid(), packed.stats(Connectivity::Four)?));
                    Ok(())
                };
                simulation.run(&plan, &[plan.measured], &(), |_, board| board.try_clone(), compare).unwrap();
                assert_eq!(packed.iteration(), 12);
            }
        }
    }
}
