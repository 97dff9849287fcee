//! What `fit.json` holds.

use formats::Lesson;
use serde::Serialize;

use super::Findings;
use crate::memo::Heading;

#[derive(Serialize)]
pub struct Record<'a> {
    #[serde(flatten)]
    pub heading: &'a Heading,
    pub command: &'a str,
    pub seed: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lesson: Option<&'a Lesson>,
    #[serde(flatten)]
    pub findings: &'a Findings,
}
