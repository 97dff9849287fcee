//! What `measure.json` holds.

use formats::Lesson;
use serde::Serialize;

use super::names::{self, BOARDS};
use super::verdicts::Verdicts;
use super::{Change, Findings, Measurement, Row};
use crate::memo::Heading;
use crate::series::{Series, Unreadable};
use sim::model::{Scale, TimeUnit};
use sim::stats::Connectivity;
use sim::stats::quadrat::Overlap;

#[derive(Serialize)]
pub struct Record<'a> {
    pub command: &'a str,
    #[serde(flatten)]
    pub heading: &'a Heading,
    pub settings: Settings<'a>,
    pub verdicts: &'a Verdicts,
    /// The first and last files of a series, over the ground that both show.
    pub overall: Option<Overlap>,
    /// How fast the plot changed between those two.
    pub pace: Option<Change>,
    pub measures: Vec<Entry<'a>>,
    pub unreadable: &'a [Unreadable],
}

#[derive(Serialize)]
pub struct Settings<'a> {
    connectivity: Connectivity,
    mask: Option<&'a str>,
    min_patch: u64,
    scale: Option<Scale>,
    series: Option<&'a Series>,
    time_unit: Option<&'a TimeUnit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lesson: Option<&'a Lesson>,
}

#[derive(Serialize)]
pub struct Entry<'a> {
    #[serde(flatten)]
    row: &'a Row,
    board: String,
}

impl<'a> Record<'a> {
    /// `stems` are those of all the inputs.
    pub fn new(
        Measurement { files, connectivity, time_unit, .. }: &'a Measurement,
        findings: &'a Findings,
        stems: &[String],
        heading: &'a Heading,
        command: &'a str,
    ) -> Self {
        let entry = |row: &'a Row| Entry { row, board: names::picture(BOARDS, &stems[row.source.index]) };
        Self {
            command,
            heading,
            settings: Settings {
                connectivity: *connectivity,
                mask: files.options.mask.as_ref().map(|mask| mask.name()),
                min_patch: files.options.min_patch,
                scale: files.scale,
                series: files.series.as_ref(),
                time_unit: time_unit.as_ref(),
                lesson: files.options.lesson.as_deref(),
            },
            verdicts: &findings.verdicts,
            overall: findings.overall,
            pace: findings.pace,
            measures: findings.rows.iter().map(entry).collect(),
            unreadable: &findings.unreadable,
        }
    }
}
