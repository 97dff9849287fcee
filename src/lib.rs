//! Simulates microbial mats with Life-like rules.

#![allow(dead_code, unused_imports)]
mod analysis;
mod engine;
mod error;
mod formats;
mod grid;
mod model;
mod progress;
mod store;
mod study;
mod words;

pub use error::{Error, Result};
pub use model::{Edges, Model, Neighbourhood, Rule, Update};
