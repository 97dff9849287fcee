//! Computes a short run ahead, and gives up on a long one before anybody has to wait.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::simulation::Simulation;
use sim::engine::Cost;
use sim::error::{Error, Result};
use sim::grid::Grid;
use sim::progress::Progress;
use sim::run::Experiment;

/// The most that is spent, in [`Cost`]'s units. Unlike a time limit, it decides the same way every time.
const QUICK: u64 = 2_000_000_000;
/// After this many iterations a growing board is priced anew.
const STRETCH: u64 = 64;

/// The last iteration and its board.
pub fn last_board_if_quick(simulation: &Simulation, progress: &dyn Progress) -> Result<Option<(u64, Grid)>> {
    let experiment = &simulation.experiment;
    let at_cap = board_if_quick(experiment, simulation.iters, progress)?;
    if !simulation.until_settled {
        return Ok(at_cap);
    }
    let allowance = Allowance { experiment, iterations: 0.into(), progress };
    match simulation.plan(if at_cap.is_some() { progress } else { &allowance }) {
        Ok(plan) => board_if_quick(experiment, plan.measured.last, progress),
        Err(Error::Interrupted) => progress.check().map(|()| None),
        Err(error) => Err(error),
    }
}

fn board_if_quick(
    experiment: &Experiment,
    last: u64,
    progress: &dyn Progress,
) -> Result<Option<(u64, Grid)>> {
    let model = experiment.costed();
    let mut spent = Cost::of_run(model, experiment.size(), 0);
    if spent > QUICK {
        return Ok(None);
    }
    progress.begin("comparing with the saved board", last);
    let mut run = experiment.run()?;
    while run.iteration() < last {
        let (size, left) = (run.with_board(|board| Ok(board.size()))?, last - run.iteration());
        let price = Cost::of(model, size, 0).iteration;
        if spent.saturating_add(price.saturating_mul(left)) > QUICK {
            return Ok(None);
        }
        spent += price * left.min(STRETCH);
        run.skip_to(run.iteration() + left.min(STRETCH), progress)?;
    }
    run.into_board().map(|board| Some((last, board)))
}

/// Interrupts the search for a run's last iteration once that is no longer quick.
struct Allowance<'a> {
    experiment: &'a Experiment,
    iterations: AtomicU64,
    progress: &'a dyn Progress,
}

impl Progress for Allowance<'_> {
    fn advance(&self, steps: u64) -> Result<()> {
        let iterations = self.iterations.fetch_add(steps, Relaxed) + steps;
        match Cost::of_run(self.experiment.costed(), self.experiment.size(), iterations) {
            ..=QUICK => self.check(),
            _ => Err(Error::Interrupted),
        }
    }

    fn check(&self) -> Result<()> {
        self.progress.check()
    }
}
