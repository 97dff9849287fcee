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

#![warn(missing_docs)]
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Hidden modules serve biomat's own program, bindings and tests, and may change in any release.
// docs/architecture.md gives the order in which they may import each other.

// The simulator: a random matrix, the rule that evolves it, its plot and its memo.
mod matrix;
#[doc(hidden)]
pub mod memo;
#[doc(hidden)]
pub mod rule;
mod spy;

// The command line, and a folder for each command.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod fit;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod measure;
mod play;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod run;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod sweep;

// What commands share.
mod chart;
#[doc(hidden)]
pub mod date;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod options;
#[doc(hidden)]
pub mod output;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod series;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod setup;

// The library's plain functions.
mod boards;
pub mod stats;

pub use boards::{evolve, load_board, load_picture, random_board, save_board};
#[cfg(fuzzing)]
pub use formats::round_trip::read_anything;
/// The version of ndarray that biomat's functions take and return.
pub use ndarray;
pub use play::GameOfLife;
#[doc(inline)]
pub use sim::{
    error::{Error, Result},
    message::Message,
    model::{Chances, Edges, Model, Neighbourhood, Rule, Site, Update},
    run::{Run, Settled},
    stats::Connectivity,
};
