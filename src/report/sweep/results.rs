//! A finished sweep, arranged by the settings that it varied.

use std::io::Write;

use serde::Serialize;

use crate::analysis::Moments;
use crate::study::sweep::{CONDITION_COLUMNS, Condition, Design, Measures, measure_names};

/// A setting that takes a list.
pub struct Setting {
    pub name: &'static str,
    /// How many values were asked for. It is 0 if the setting was left to the rule or its default.
    asked: fn(&Design) -> usize,
    pub text: fn(&Condition) -> String,
    /// Its place on a numeric axis, if it has one.
    pub number: fn(&Condition) -> Option<f64>,
}

/// In the order in which conditions are listed: the last changes fastest.
pub const SETTINGS: [Setting; 6] = [
    Setting {
        name: "rule",
        asked: |d| d.settings.rule.len(),
        text: |c| c.rule.to_string(),
        number: |_| None,
    },
    Setting {
        name: "update order",
        asked: |d| d.settings.update.len(),
        text: |c| c.model.update().to_string(),
        number: |_| None,
    },
    Setting {
        name: "edges",
        asked: |d| d.settings.edges.len(),
        text: |c| c.model.edges().to_string(),
        number: |_| None,
    },
    Setting {
        name: "synchrony",
        asked: |d| d.settings.synchrony.len(),
        text: |c| c.model.synchrony().to_string(),
        number: |c| Some(c.model.synchrony()),
    },
    Setting {
        name: "board size",
        asked: |d| d.settings.size.len(),
        text: |c| c.size.to_string(),
        number: |c| (c.size.rows == c.size.cols).then_some(c.size.rows as f64),
    },
    Setting {
        name: "starting density",
        asked: |d| d.settings.density.len(),
        text: |c| c.density.unwrap_or(0.5).to_string(),
        number: |c| c.density,
    },
];

#[derive(Clone, Copy)]
pub struct Outcome<'a> {
    pub condition: &'a Condition,
    measures: &'a Measures,
}

impl Outcome<'_> {
    pub fn measure(&self, name: &str) -> Moments {
        measure_names()
            .zip(self.measures)
            .find(|&(own, _)| own == name)
            .map(|(_, &moments)| moments)
            .unwrap_or_default()
    }

    /// Its values of these settings, in words.
    pub fn label(&self, settings: &[&Setting]) -> String {
        let part = |setting: &&Setting| match setting.name {
            "update order" => format!("{} updates", (setting.text)(self.condition)),
            name @ ("rule" | "edges") => format!("{} {name}", (setting.text)(self.condition)),
            name => format!("{} {}", name.rsplit(' ').next().unwrap_or(name), (setting.text)(self.condition)),
        };
        settings.iter().map(part).collect::<Vec<_>>().join(", ")
    }
}

pub struct Results<'a> {
    pub design: &'a Design,
    pub outcomes: Vec<Outcome<'a>>,
    pub varied: Vec<&'static Setting>,
}

/// A row of the memo's and the terminal's table.
#[derive(Clone, Serialize)]
pub struct Row {
    pub label: String,
    pub cover: Cover,
    pub patches: f64,
    pub morans_i: Option<f64>,
    spanning: f64,
    /// The share of runs that were seen to repeat. Random updates have none.
    repeated: Option<f64>,
}

/// The interval is clipped to what a cover can be.
#[derive(Clone, Serialize)]
pub struct Cover {
    pub mean: f64,
    pub sd: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// Enough decimals of a percentage to tell the interval's ends apart.
    pub decimals: usize,
}

impl<'a> Results<'a> {
    pub fn new(design: &'a Design, summaries: &'a [Measures]) -> Self {
        let outcomes = design
            .conditions
            .iter()
            .zip(summaries)
            .map(|(condition, measures)| Outcome { condition, measures });
        Self {
            design,
            outcomes: outcomes.collect(),
            varied: SETTINGS.iter().filter(|setting| (setting.asked)(design) > 1).collect(),
        }
    }

    /// The distinct values of a setting, in order.
    pub fn values(&self, setting: &Setting) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        self.design.conditions.iter().map(setting.text).filter(|text| seen.insert(text.clone())).collect()
    }

    pub fn rows(&self) -> Vec<Row> {
        let row = |outcome: &Outcome| {
            let (cover, mean) = (outcome.measure("cover"), |name| outcome.measure(name).mean());
            let (low, high) = cover.ci95().map(|(low, high)| (low.max(0.0), high.min(1.0))).unzip();
            let width = low.zip(high).map(|(low, high)| 100.0 * (high - low)).filter(|&width| width > 0.0);
            let decimals = width.map_or(1.0, |width| (-width.log10()).ceil()).clamp(1.0, 4.0) as usize;
            let repeated = outcome.measure("period").count() as f64 / cover.count() as f64;
            Row {
                label: outcome.label(&self.varied),
                cover: Cover { mean: mean("cover").unwrap_or_default(), sd: cover.sd(), low, high, decimals },
                patches: mean("patches").unwrap_or_default(),
                morans_i: mean("morans_i"),
                spanning: mean("spanning").unwrap_or_default(),
                repeated: (!outcome.condition.model.is_random()).then_some(repeated),
            }
        };
        self.outcomes.iter().map(row).collect()
    }

    pub fn write_summary_csv(&self, out: &mut dyn Write) -> std::io::Result<()> {
        writeln!(out, "{CONDITION_COLUMNS},measure,n,mean,sd,ci95_low,ci95_high")?;
        for Outcome { condition, measures } in &self.outcomes {
            for (name, moments) in measure_names().zip(*measures) {
                let (low, high) = moments.ci95().unzip();
                let numbers = [moments.mean(), moments.sd(), low, high]
                    .map(|value| value.map(|value| format!("{value:?}")).unwrap_or_default());
                writeln!(out, "{}{name},{},{}", condition.columns, moments.count(), numbers.join(","))?;
            }
        }
        Ok(())
    }
}
