//! A finished sweep, arranged by the settings that it varied.

use std::io::Write;

use serde::Serialize;

use crate::analysis::{Measure, Moments};
use crate::model::{PARAMETERS, Parameter};
use crate::study::sweep::{Condition, Design, Measures, Quantity, condition_header};

impl Condition {
    /// Its value of a parameter, as a memo writes it. Only the density can be open, and is then a coin toss.
    pub fn shown(&self, parameter: &Parameter) -> String {
        (parameter.value)(&self.values).map_or("0.5".into(), |value| value.to_string())
    }
}

#[derive(Clone, Copy)]
pub struct Outcome<'a> {
    pub condition: &'a Condition,
    measures: &'a Measures,
}

impl Outcome<'_> {
    pub fn measure(&self, measure: Measure) -> Moments {
        self.moments(Quantity::Last(measure))
    }

    fn moments(&self, quantity: Quantity) -> Moments {
        Quantity::all().position(|own| own == quantity).map(|place| self.measures[place]).unwrap_or_default()
    }

    /// Its values of these settings, in words.
    pub fn label(&self, settings: &[&Parameter]) -> String {
        let part = |setting: &&Parameter| setting.about.phrase.replace("{}", &self.condition.shown(setting));
        settings.iter().map(part).collect::<Vec<_>>().join(", ")
    }
}

pub struct Results<'a> {
    pub design: &'a Design,
    pub outcomes: Vec<Outcome<'a>>,
    pub varied: Vec<&'static Parameter>,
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
            varied: PARAMETERS
                .iter()
                .filter(|setting| (setting.listed)(&design.settings.lists).len() > 1)
                .collect(),
        }
    }

    /// The distinct values of a setting, in order.
    pub fn values(&self, setting: &Parameter) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        self.design
            .conditions
            .iter()
            .map(|condition| condition.shown(setting))
            .filter(|text| seen.insert(text.clone()))
            .collect()
    }

    pub fn rows(&self) -> Vec<Row> {
        let row = |outcome: &Outcome| {
            let (cover, mean) = (outcome.measure(Measure::Cover), |name| outcome.measure(name).mean());
            let (low, high) = cover.ci95().map(|(low, high)| (low.max(0.0), high.min(1.0))).unzip();
            let width = low.zip(high).map(|(low, high)| 100.0 * (high - low)).filter(|&width| width > 0.0);
            let decimals = width.map_or(1.0, |width| (-width.log10()).ceil()).clamp(1.0, 4.0) as usize;
            let repeated = outcome.moments(Quantity::Period).count() as f64 / cover.count() as f64;
            Row {
                label: outcome.label(&self.varied),
                cover: Cover {
                    mean: mean(Measure::Cover).unwrap_or_default(),
                    sd: cover.sd(),
                    low,
                    high,
                    decimals,
                },
                patches: mean(Measure::Patches).unwrap_or_default(),
                morans_i: mean(Measure::MoransI),
                spanning: mean(Measure::Spanning).unwrap_or_default(),
                repeated: (!outcome.condition.model.is_random()).then_some(repeated),
            }
        };
        self.outcomes.iter().map(row).collect()
    }

    pub fn write_summary_csv(&self, out: &mut dyn Write) -> std::io::Result<()> {
        writeln!(out, "{},measure,n,mean,sd,ci95_low,ci95_high", condition_header())?;
        for Outcome { condition, measures } in &self.outcomes {
            for (name, moments) in Quantity::all().map(Quantity::column).zip(*measures) {
                let (low, high) = moments.ci95().unzip();
                let numbers = [moments.mean(), moments.sd(), low, high]
                    .map(|value| value.map(|value| format!("{value:?}")).unwrap_or_default());
                writeln!(out, "{}{name},{},{}", condition.columns, moments.count(), numbers.join(","))?;
            }
        }
        Ok(())
    }
}
