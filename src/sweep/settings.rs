//! What a sweep is asked to do, as `sweep.json` stores it.

use serde::{Deserialize, Serialize};

use super::inputs::Init;
use crate::setup::site::SitePlan;
use sim::model::{Parameter, ParameterLists, Part, RuleChoice};
use sim::stats::Connectivity;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    #[serde(flatten)]
    pub lists: ParameterLists,
    pub iters: u64,
    pub until_settled: bool,
    pub connectivity: Connectivity,
    pub replicates: u32,
    pub seed: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub init: Option<Init>,
    #[serde(default, skip_serializing_if = "SitePlan::is_blank")]
    pub site: SitePlan,
}

impl Settings {
    /// Whether the tables say when each mat died out.
    pub fn records_deaths(&self) -> bool {
        self.site.has_effect()
            || self.lists.rule.iter().any(|rule| matches!(rule, RuleChoice::Spread | RuleChoice::Table(..)))
    }

    /// Whether any of `spread`'s parameters was given.
    pub(super) fn shapes_spread(&self) -> bool {
        Parameter::of(Part::Spread).any(|parameter| !(parameter.listed)(&self.lists).is_empty())
    }

    /// The parameters whose columns end both tables.
    pub fn last_parameters(&self) -> impl Iterator<Item = &'static Parameter> {
        let of_spread = Parameter::of(Part::Spread).filter(|_| self.lists.rule.contains(&RuleChoice::Spread));
        of_spread
            .chain(Parameter::of(Part::Site).filter(|parameter| !(parameter.listed)(&self.lists).is_empty()))
    }

    /// How many combinations the lists of these parameters make.
    pub(super) fn combinations_of(&self, parameters: impl Iterator<Item = &'static Parameter>) -> u64 {
        parameters
            .map(|parameter| (parameter.listed)(&self.lists).len().max(1) as u64)
            .fold(1, u64::saturating_mul)
    }
}
