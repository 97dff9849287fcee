//! `biomat` with no command: one run, its plots and its memo.
//!
//! `biomat --iters 3 --size 20 --seed 42` takes this road, and the rest of the folder is for its memo.
//!
//! 1. `options.rs` checks the flags, and describes the run as a `Simulation`.
//! 2. `run_and_write` in `command.rs` opens the output folder and calls `Simulation::run`.
//! 3. That, in `evolve.rs`, draws the matrix with `src/matrix.rs` and evolves it with `src/rule.rs`.
//!    Only a large or long run, or one with chances or a site, takes the packed engine of `crates/sim`.
//! 4. `Plotter::draw` in `frames.rs` turns each board into a PNG, with `src/spy.rs`.
//! 5. `memo.rs` fills `templates/memo.md.j2`, and `command.rs` puts all the files in place together.

mod charts;
pub mod command;
mod emit;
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
