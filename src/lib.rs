//! Simulates microbial mats with Life-like rules.

#![allow(dead_code, unused_imports)]
mod engine;
mod error;
mod grid;
mod model;
mod words;

pub use error::{Error, Result};
pub use model::{Edges, Model, Neighbourhood, Rule, Update};
