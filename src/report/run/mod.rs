//! What is shown and said of one run.

mod charts;
pub mod emit;
pub mod frames;
pub mod memo;
mod outlook;
mod pictures;
mod program;
pub mod record;
pub mod summary;
