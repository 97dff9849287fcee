//! A measurement's tables, pictures and memo.

mod charts;
pub mod memo;
pub mod names;
pub mod pictures;
pub mod record;
pub mod summary;
pub mod tables;
