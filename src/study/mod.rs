//! What is done with runs: one run, a memo's evidence, sweeps, and checking a user's matrix.

pub mod check;
pub mod evidence;
pub mod findings;
mod run;
mod schedule;
mod settle;
pub mod single;
pub mod sweep;
pub mod verdicts;

pub use run::{Experiment, Run, Start};
pub use schedule::Schedule;
pub use settle::Settled;
