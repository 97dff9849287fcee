//! What `fit.json` holds.

use serde::Serialize;

use super::Findings;
use crate::memo::Heading;

#[derive(Serialize)]
pub struct Record<'a> {
    #[serde(flatten)]
    pub heading: &'a Heading,
    pub command: &'a str,
    pub seed: u32,
    #[serde(flatten)]
    pub findings: &'a Findings,
}
