//! From what flags, a preset and a file each ask for to one model.

use std::fmt;
use std::str::FromStr;

use super::{Chance, Choices, Model, Parameter, Part, Rule, Update};
use crate::error::{Error, Result};
use crate::words::{excerpt, nearest};

const PRESETS: [(&str, Model); 4] = [
    ("yellowstone", Model::YELLOWSTONE),
    ("classic", Model::CLASSIC),
    ("life", Model::CLASSIC),
    ("conway", Model::CLASSIC),
];

/// What `--rule` takes: a preset brings its update order and edges, and a bare rule does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RuleChoice {
    Preset(Model),
    Bare(Rule),
}

impl FromStr for RuleChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(&(_, model)) = PRESETS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim())) {
            return Ok(Self::Preset(model));
        }
        text.parse().map(Self::Bare).map_err(|error| match nearest(text, PRESETS.map(|(name, _)| name)) {
            Some(name) => {
                Error::settings(format!("there is no preset {}; did you mean {name}?", excerpt(text)))
            }
            None => Error::settings(format!("{error}, or name a preset: yellowstone or classic")),
        })
    }
}

impl fmt::Display for RuleChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Preset(model) => f.write_str(model.preset_name().unwrap_or_default()),
            Self::Bare(rule) => rule.fmt(f),
        }
    }
}

impl RuleChoice {
    pub fn rule(self) -> Rule {
        match self {
            Self::Preset(model) => model.rule,
            Self::Bare(rule) => rule,
        }
    }
}

impl Model {
    /// The preset that this model equals in every part.
    pub(crate) fn preset_name(&self) -> Option<&'static str> {
        PRESETS.iter().find(|(_, preset)| preset == self).map(|&(name, _)| name)
    }

    /// The fewest flags that select this model when no file has a say.
    pub(crate) fn flags(self) -> Vec<String> {
        let (rule, usual) = match self.rule {
            Rule::YELLOWSTONE => (None, Self::YELLOWSTONE),
            Rule::LIFE => (Some(RuleChoice::Preset(Self::CLASSIC)), Self::CLASSIC),
            other => (Some(RuleChoice::Bare(other)), Self::CLASSIC),
        };
        let own = Choices { rule, ..self.into() };
        let unsaid =
            Choices { rule: None, update: own.implied_order().or(Some(usual.update)), ..usual.into() };
        let said =
            Parameter::of(Part::Model).filter(|parameter| parameter.text(&own) != parameter.text(&unsaid));
        said.filter_map(|parameter| Some(format!("--{} {}", parameter.name, parameter.text(&own)?))).collect()
    }
}

impl Choices {
    /// The same choices, with a preset spelled out under the others.
    pub fn spelled_out(self) -> Self {
        match self.rule {
            Some(RuleChoice::Preset(model)) => Self { rule: None, ..self }.over(model.into()),
            _ => self,
        }
    }

    /// Fills what is open from `weaker`. In-place updating and a synchrony below 1 exclude each
    /// other, so the stronger choice of either silences the weaker choice of the other.
    pub fn over(self, weaker: Self) -> Self {
        let own = self.spelled_out();
        let synchrony = weaker.synchrony.filter(|_| own.update != Some(Update::InPlace));
        own.or(Self { update: own.implied_order().or(weaker.update), synchrony, ..weaker })
    }

    fn implied_order(self) -> Option<Update> {
        self.synchrony.is_some_and(|Chance(chance)| chance < 1.0).then_some(Update::Synchronous)
    }

    /// The model, with what is still open taken from `classic` if a rule was chosen, else `yellowstone`.
    pub fn model(self) -> Result<Model> {
        let usual = if self.rule.is_some() { Model::CLASSIC } else { Model::YELLOWSTONE };
        let chosen = self.over(usual.into());
        Model::new(
            chosen.rule.map_or(usual.rule, RuleChoice::rule),
            chosen.update.unwrap_or(usual.update),
            chosen.edges.unwrap_or(usual.edges),
        )?
        .with_synchrony(chosen.synchrony.map_or(usual.synchrony, f64::from))
    }
}

impl From<Model> for Choices {
    fn from(Model { rule, update, edges, synchrony }: Model) -> Self {
        let (rule, synchrony) = (Some(RuleChoice::Bare(rule)), Some(Chance(synchrony)));
        Self { rule, update: Some(update), edges: Some(edges), synchrony, ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Edges;

    fn flags(rule: &str, update: Option<Update>, synchrony: Option<f64>) -> Choices {
        Choices { rule: rule.parse().ok(), update, synchrony: synchrony.map(Chance), ..Choices::default() }
    }

    #[test]
    fn a_bare_rule_runs_like_classic() {
        let model = flags("B3/S23V", None, None).model().unwrap();
        assert_eq!((model.update, model.edges), (Update::Synchronous, Edges::Torus));
    }

    #[test]
    fn synchrony_overrides_a_preset_but_not_an_explicit_order() {
        let model = flags("yellowstone", None, Some(0.5)).model().unwrap();
        assert_eq!((model.update, model.edges), (Update::Synchronous, Edges::Skip));
        assert!(flags("yellowstone", Some(Update::InPlace), Some(0.5)).model().is_err());
    }

    #[test]
    fn an_explicit_order_overrides_the_synchrony_of_a_file() {
        let file = Model::CLASSIC.with_synchrony(0.5).unwrap().into();
        assert_eq!(flags("", Some(Update::InPlace), None).over(file).model().unwrap().synchrony, 1.0);
    }
}
