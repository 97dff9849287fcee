//! Each command's flags, with their defaults and checks, and the calls that they lead to.
//!
//! The command line and Python's keywords are both parsed into these, so neither has settings of its own.

pub mod check;
pub mod common;
pub mod evolve;
mod experiment;
pub mod fit;
pub mod inputs;
pub mod measure;
pub mod parameters;
pub mod reading;
pub mod run;
mod site;
pub mod sweep;
pub mod values;
mod views;
