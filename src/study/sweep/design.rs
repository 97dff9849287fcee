//! What a sweep runs: its conditions, its seeds, and the chunks in which the work is stored.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::analysis::Connectivity;
use crate::error::{Error, Result};
use crate::grid::Size;
use crate::model::{Edges, Model, ModelChoices, RuleChoice, Update};
use crate::store::checksum;
use crate::words::thousands;

const MAX_RUNS: u64 = 1_000_000_000;
/// Each condition's summary is held in memory.
pub const MAX_CONDITIONS: usize = 100_000;

/// An empty list leaves a setting to the rule, or to its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub rule: Vec<RuleChoice>,
    pub update: Vec<Update>,
    pub edges: Vec<Edges>,
    pub synchrony: Vec<f64>,
    pub size: Vec<Size>,
    pub density: Vec<f64>,
    pub iters: u64,
    pub until_settled: bool,
    pub connectivity: Connectivity,
    pub replicates: u32,
    pub seed: u32,
}

/// One combination of settings.
#[derive(Clone, Debug)]
pub struct Condition {
    pub rule: RuleChoice,
    pub model: Model,
    pub size: Size,
    pub density: Option<f64>,
    /// Its columns in both tables, each followed by a comma.
    pub columns: String,
}

pub const CONDITION_COLUMNS: &str = "rule,update,edges,synchrony,rows,cols,density,connectivity";

/// Consecutive replicates of one condition, which are computed and stored together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Chunk {
    pub condition: u32,
    pub first: u32,
    pub count: u32,
}

/// Settings that have been checked, and the conditions that they make.
#[derive(Debug)]
pub struct Design {
    pub settings: Settings,
    pub conditions: Vec<Condition>,
}

fn or_unset<T: Copy>(values: &[T]) -> Vec<Option<T>> {
    if values.is_empty() { vec![None] } else { values.iter().copied().map(Some).collect() }
}

impl Design {
    pub fn new(settings: Settings) -> Result<Self> {
        let Settings { rule, update, edges, synchrony, size, density, replicates, seed, .. } = &settings;
        let lengths = [rule.len(), update.len(), edges.len(), synchrony.len(), size.len(), density.len()];
        let count = lengths.iter().fold(1u64, |count, &length| count.saturating_mul(length.max(1) as u64));
        let runs = count.saturating_mul(u64::from(*replicates));
        let refusal = if runs > MAX_RUNS {
            format!(
                "{} runs are past the limit of {}; use fewer --replicates or values",
                thousands(runs),
                thousands(MAX_RUNS)
            )
        } else if count > MAX_CONDITIONS as u64 {
            format!(
                "{} conditions are past the limit of {}; use fewer values",
                thousands(count),
                thousands(MAX_CONDITIONS as u64)
            )
        } else if seed.checked_add(replicates.saturating_sub(1)).is_none() {
            format!(
                "{replicates} replicates from seed {seed} would pass the largest seed, {}; use a smaller --seed",
                u32::MAX
            )
        } else {
            return Ok(Self { conditions: settings.conditions()?, settings });
        };
        Err(Error::settings(refusal))
    }

    pub fn runs(&self) -> u64 {
        self.conditions.len() as u64 * u64::from(self.settings.replicates)
    }

    /// Whether varying the synchrony also varies the update order, since a preset is in place only at 1.
    pub fn mixes_orders(&self) -> bool {
        let any = |test: fn(&Model) -> bool| self.conditions.iter().any(|condition| test(&condition.model));
        any(Model::is_random) && any(|model| model.update() == Update::InPlace)
    }

    /// Equal for two designs exactly when their runs agree, replicate for replicate.
    pub fn identity(&self) -> String {
        let Settings { iters, until_settled, seed, .. } = self.settings;
        let conditions: String = self.conditions.iter().map(|condition| condition.columns.as_str()).collect();
        checksum::of_text(&format!("{iters},{until_settled},{seed},{conditions}"))
    }

    /// Every chunk in the order of `runs.csv`, with the share of `shares` that it belongs to.
    ///
    /// Stored shares depend on these formulas. Chunks start small, so that a short sweep still
    /// divides well, and grow to a fraction of a second's work. Neither their bounds nor their
    /// shares depend on the number of replicates, so extending a sweep keeps what is done.
    pub fn chunks(&self, shares: u32) -> impl Iterator<Item = (Chunk, u32)> + Send {
        let Settings { iters, replicates, .. } = self.settings;
        self.conditions.iter().zip(0..).flat_map(move |(Condition { model, size, .. }, condition)| {
            let passes = if model.is_random() { iters } else { iters / 256 }.saturating_add(2);
            let spread = if model.edges() == Edges::Infinite { iters } else { 0 };
            let cells = (size.rows as u64)
                .saturating_add(spread)
                .saturating_mul((size.cols as u64).max(512).saturating_add(spread));
            let longest = ((1 << 26) / cells.saturating_mul(passes)).clamp(1, 4096) as u32;
            let length = move |first: u32| (first / 4).clamp(1, longest);
            let firsts = std::iter::successors(Some(0), move |&first| Some(first + length(first)));
            firsts.take_while(move |&first| first < replicates).zip(0u64..).map(move |(first, index)| {
                let share = (u64::from(condition) * 1_000_003 + index) % u64::from(shares);
                (Chunk { condition, first, count: length(first).min(replicates - first) }, share as u32)
            })
        })
    }
}

impl Settings {
    fn conditions(&self) -> Result<Vec<Condition>> {
        let mut models = Vec::new();
        for rule in or_unset(&self.rule) {
            let rule = rule.unwrap_or(RuleChoice::Preset(Model::YELLOWSTONE));
            for update in or_unset(&self.update) {
                for edges in or_unset(&self.edges) {
                    for synchrony in or_unset(&self.synchrony) {
                        let model = ModelChoices::from_flags(Some(rule), update, edges, synchrony).resolve();
                        models.push((
                            rule,
                            model
                                .map_err(|error| Error::settings(format!("with the rule {rule}, {error}")))?,
                        ));
                    }
                }
            }
        }

        let (mut conditions, mut seen) = (Vec::new(), HashSet::new());
        for (rule, model) in models {
            for size in or_unset(&self.size).into_iter().map(|size| size.unwrap_or(Size::DEFAULT)) {
                for density in or_unset(&self.density) {
                    let (update, edges, synchrony) = (model.update(), model.edges(), model.synchrony());
                    let shown = density.map(|density| format!("{density:?}")).unwrap_or_default();
                    let columns = format!(
                        "{rule},{update},{edges},{synchrony:?},{},{},{shown},{},",
                        size.rows, size.cols, self.connectivity
                    );
                    if !seen.insert(columns.clone()) {
                        return Err(Error::settings(
                            "a value is listed twice, which would count the same runs twice; list it once",
                        ));
                    }
                    conditions.push(Condition { rule, model, size, density, columns });
                }
            }
        }
        Ok(conditions)
    }

    /// The flags that ask for this sweep.
    pub fn flags(&self) -> Vec<String> {
        fn listed<T: ToString>(name: &str, values: impl IntoIterator<Item = T>) -> Option<String> {
            let values: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
            (!values.is_empty()).then(|| format!("--{name} {}", values.join(",")))
        }
        let flags = [
            listed("rule", &self.rule),
            listed("update", &self.update),
            listed("edges", &self.edges),
            listed("synchrony", &self.synchrony),
            listed("size", self.size.iter().map(|size| size.flag())),
            listed("density", &self.density),
            listed("iters", [self.iters]),
            self.until_settled.then(|| "--until-settled".into()),
            listed("connectivity", (self.connectivity != Connectivity::Four).then_some(self.connectivity)),
            listed("replicates", [self.replicates]),
            listed("seed", [self.seed]),
        ];
        flags.into_iter().flatten().collect()
    }
}
