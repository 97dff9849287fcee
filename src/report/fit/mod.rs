//! What is shown and said of a fit.

mod figures;
pub mod memo;
pub mod summary;
pub mod tables;

use serde::Serialize;

use super::memo::{Heading, MARKDOWN, PAGE};
use crate::chart::stem_of;
use crate::study::fit::Findings;

pub const TRANSITIONS: &str = "transitions.csv";
pub const RULE: &str = "rule.csv";
pub const FORECAST: &str = "forecast.csv";

pub fn is_own_name(name: &str) -> bool {
    [TRANSITIONS, RULE, FORECAST, MARKDOWN, PAGE].contains(&name)
        || stem_of(name).is_some_and(|stem| figures::STEMS.contains(&stem))
}

/// What `fit.json` holds.
#[derive(Serialize)]
pub struct Record<'a> {
    #[serde(flatten)]
    pub heading: &'a Heading,
    pub command: &'a str,
    pub seed: u32,
    #[serde(flatten)]
    pub findings: &'a Findings,
}
