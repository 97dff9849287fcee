//! Simulates hot-spring microbial mats with Life-like rules, exactly as NumPy would and much faster.
//!
//! A board is an [`ndarray::Array2<u8>`] of 0s and 1s, rows first.
//!
//! ```
//! let start = biomat::random_board((20, 20), 42)?;
//! let mat = biomat::evolve(&start, biomat::Model::YELLOWSTONE, 3)?;
//! assert_eq!(mat.iter().filter(|&&cell| cell == 1).count(), 137);
//! # Ok::<(), biomat::Error>(())
//! ```
//!
//! - [`Model`] says what is simulated, [`Chances`] makes mats that spread, and a [`Site`] gives them ground.
//! - [`Run`] steps a large board without unpacking it, measures it, and finds where it settles.
//! - [`stats`] measures any board.
//! - [`load_board`] and [`save_board`] read and write files.
//! - [`GameOfLife`] is the small torus game.

#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The simulator: a random matrix, the rule that evolves it, and its plot.
mod matrix;
mod rule;
mod spy;

// The library's plain functions.
mod boards;
pub mod stats;

// The layers. docs/architecture.md gives their order, and imports point only down it. The hidden
// ones serve biomat's own program and bindings, and may change in any release.
mod analysis;
mod chart;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod commands;
mod engine;
mod formats;
mod grid;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod keywords;
mod model;
mod play;
#[doc(hidden)]
pub mod publish;
mod report;
mod store;
#[doc(hidden)]
pub mod study;

// What every layer may use.
mod error;
mod progress;
mod words;

pub use analysis::Connectivity;
pub use boards::{evolve, load_board, random_board, save_board};
pub use error::{Error, Result};
#[cfg(fuzzing)]
pub use formats::round_trip::read_anything;
pub use model::{Chances, Edges, Model, Neighbourhood, Rule, Site, Update};
/// The version of ndarray that biomat's functions take and return.
pub use ndarray;
pub use play::GameOfLife;
pub use study::{Run, Settled};
