//! What is shown and said of a sweep.

pub mod figures;
pub mod memo;
