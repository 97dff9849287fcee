//! Each command's flags, with their defaults and checks, and the calls that they lead to.
//!
//! The command line and Python's keywords are both parsed into these, so neither has settings of its own.

pub mod common;
pub mod experiment;
pub mod inputs;
pub mod parameters;
pub mod reading;
pub mod site;
pub mod values;
