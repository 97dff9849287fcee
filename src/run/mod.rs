//! `biomat` with no command: one run, its plots and its memo.
//!
//! `biomat --iters 3 --size 20 --seed 42` goes through these functions, and only they need be read.
//! The rest of the folder is for its memo.
//!
//! 1. `run` in `cli/commands.rs` gets the flags from clap. `RunOptions::simulation` checks them, and
//!    gives a `Simulation` with the Yellowstone rule, since no other was asked for.
//! 2. `run_and_write` in `command.rs` opens the output folder, and sets the run going.
//! 3. `evolve_matrix` in `evolve.rs` draws the start with `matrix::random`, and calls `rule::evolve` once
//!    for each iteration. Only a large or long run, or one with chances or a site, takes `evolve_packed`.
//! 4. Each board goes to `Plotter::draw` in `frames.rs`, which plots it with `SpyPlot::draw` in `spy.rs`
//!    and hands the PNG to the folder. Small copies are kept for the GIF and the memo.
//! 5. `write` in `memo.rs` fills `templates/memo.md.j2`, and `run_and_write` puts all the files in place.

mod charts;
pub mod command;
pub mod emit;
mod evolve;
pub mod findings;
mod frame_cache;
mod frames;
mod look_ahead;
pub mod memo;
pub mod options;
mod pictures;
mod python_appendix;
pub mod record;
mod resilience_charts;
mod save;
mod side_experiments;
pub mod simulation;
pub mod summary;
mod verdicts;
