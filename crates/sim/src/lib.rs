//! biomat's simulation and statistics: models, sites, the packed board, its kernels and the one run.
//!
//! It is a crate of its own so that only what is hot is fully optimised. Use it through `biomat`.

pub mod engine;
pub mod error;
pub mod grid;
pub mod message;
pub mod model;
pub mod plane;
pub mod progress;
pub mod question;
pub mod run;
pub mod stats;
pub mod surroundings;
pub mod table;
pub mod wording;

pub use error::{Error, Result};
