//! `evolve` and `load`: a board in and a board out, with nothing measured.

use biomat::options::Options;
use biomat::options::common::USUAL_ITERATIONS;
use biomat::options::experiment::ExperimentOptions;
use biomat::options::values::Whole;
use biomat::run::options::RunOptions;
use biomat::setup::{Request, Setup};
use formats::{Input, Pattern};
use pyo3::prelude::*;
use sim::error::Result;
use sim::progress::Progress;

use crate::results::Board;
use crate::threads::Call;

const MOST_QUICK_BYTES: usize = 1 << 21;
/// On infinite edges a board grows by up to two cells an iteration.
const MOST_QUICK_ITERATIONS: u64 = 500;

fn iterations(options: &RunOptions) -> u64 {
    options.iters.map_or(USUAL_ITERATIONS, Whole::get)
}

/// Only an array's size is known before it is read.
fn is_quick(options: &RunOptions) -> bool {
    let bytes =
        |input: &Input| if input.is_array() { input.bytes().ok().map(|bytes| bytes.len()) } else { None };
    let ExperimentOptions { parameters, inputs, .. } = &options.experiment;
    let all = inputs.inputs().iter().chain(&parameters.damage_map).map(bytes).sum::<Option<usize>>();
    iterations(options) <= MOST_QUICK_ITERATIONS
        && parameters.lists.size.is_empty()
        && all.is_some_and(|all| all <= MOST_QUICK_BYTES)
}

pub fn evolve<'py>(options: RunOptions, call: Call<'_, 'py>) -> PyResult<Bound<'py, PyAny>> {
    if is_quick(&options) {
        return call.run_here(|progress| evolved(&options, 1, progress));
    }
    call.run(0, move |progress| evolved(&options, rayon::current_num_threads(), progress))
}

pub fn load<'py>(options: RunOptions, call: Call<'_, 'py>) -> PyResult<Bound<'py, PyAny>> {
    if is_quick(&options) {
        return call.run_here(|progress| loaded(&options.experiment, progress));
    }
    call.run(0, move |progress| loaded(&options.experiment, progress))
}

fn evolved(options: &RunOptions, threads: usize, progress: &dyn Progress) -> Result<Board> {
    let Setup { experiment, site_plan, .. } =
        options.experiment.resolve(&options.experiment.read_options(), progress)?;
    site_plan.check_damage_time(iterations(options))?;
    let mut run = experiment.run()?;
    run.set_threads(threads);
    run.skip_to(iterations(options), progress)?;
    Board::of(&run)
}

/// The run does not go on, so how the board was saved is of no account.
fn loaded(options: &ExperimentOptions, progress: &dyn Progress) -> Result<Board> {
    let request = options.request(&options.read_options(), progress)?;
    let pattern = request.pattern.map(|pattern| Pattern { site: None, stream_position: None, ..pattern });
    Board::of(&Request { pattern, ..request }.set_up(progress)?.experiment.run()?)
}
