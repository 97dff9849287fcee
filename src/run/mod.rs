//! `biomat` with no command: one run, its plots and its memo.

pub mod charts;
pub mod emit;
pub mod evidence;
pub mod evolve;
pub mod findings;
pub mod folder;
pub mod frames;
pub mod memo;
pub mod options;
pub mod outlook;
pub mod pictures;
pub mod preview;
pub mod program;
pub mod record;
pub mod save;
pub mod simulation;
pub mod summary;
pub mod verdicts;
