//! What is left of a fit whose files are not whole iterations apart: the data, and the unit that would serve.

use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Data, figures};
use crate::chart::{Draw, Figure};
use crate::memo::{Heading, Memo, OutputPaths, Templates, Text, templates};
use crate::series::{Provenance, notes};
use crate::setup::site::SitePlan;
use sim::error::Result;
use sim::message;
use sim::message::Message;
use sim::wording::count;

const TEMPLATES: Templates = templates!("unfitted.md");
const KEYS_OF_A_RULE: [&str; 13] = [
    "method",
    "estimates",
    "held",
    "assumed",
    "spread",
    "widening",
    "exact_rule",
    "adequate",
    "checks",
    "forecast",
    "hold_out",
    "verdicts",
    "iterations",
];

#[derive(Serialize)]
pub struct Unfitted {
    /// Why, and what to give instead.
    pub unfitted: Message,
    #[serde(flatten)]
    nulls: Map<String, Value>,
    #[serde(flatten)]
    pub data: Data,
    pub site: SitePlan,
    pub sources: Vec<Provenance>,
}

impl Unfitted {
    pub fn new(data: Data, site: SitePlan, sources: Vec<Provenance>) -> Self {
        let nulls = KEYS_OF_A_RULE.iter().map(|&key| (key.into(), Value::Null)).collect();
        Self {
            unfitted: data.calendar.advice(),
            nulls,
            data: Data { iterations: Vec::new(), ..data },
            site,
            sources,
        }
    }

    pub fn summary(&self) -> Message {
        let files = count(self.sources.len() as u64, "file");
        message!("{files} of {}. No rule was fitted: {}.\n", self.data.size, self.unfitted)
    }

    pub fn memo(
        &self,
        heading: &Heading,
        command: &str,
        svg: bool,
        places: &OutputPaths,
    ) -> Result<(Memo, Vec<Figure>)> {
        let readings = notes::readings(&Vec::from_iter(&self.sources));
        let facts = context! { command, readings, advice => Serde(&self.unfitted), covers => Serde(&self.data.covers), ..Serde(heading) };
        let text = Text::of(TEMPLATES, facts, places)?;
        let figures = figures::observations(&self.data, &self.site)?.files("data.png", true, svg)?;
        Ok((Memo::new(&text, &Vec::from_iter(&figures), &[]), figures))
    }
}
