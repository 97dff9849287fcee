//! A model as somebody asked for it: any part may be left open.

use std::fmt;
use std::str::FromStr;

use super::{Edges, Model, Rule, Update};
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

impl Model {
    /// The preset that this model equals in every part.
    pub(crate) fn preset_name(&self) -> Option<&'static str> {
        PRESETS.iter().find(|(_, preset)| preset == self).map(|&(name, _)| name)
    }
}

/// The parts of a model that flags, a preset or a file have fixed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ModelChoices {
    pub rule: Option<Rule>,
    pub update: Option<Update>,
    pub edges: Option<Edges>,
    pub synchrony: Option<f64>,
}

impl ModelChoices {
    /// Lays explicit flags over whatever `--rule` brings.
    pub fn from_flags(
        rule: Option<RuleChoice>,
        update: Option<Update>,
        edges: Option<Edges>,
        synchrony: Option<f64>,
    ) -> Self {
        Self { rule: None, update, edges, synchrony }.over(match rule {
            Some(RuleChoice::Preset(model)) => model.into(),
            Some(RuleChoice::Bare(rule)) => Self { rule: Some(rule), ..Self::default() },
            None => Self::default(),
        })
    }

    /// Fills what is open from `weaker`. In-place updating and a synchrony below 1 exclude each
    /// other, so the stronger choice of either silences the weaker choice of the other.
    pub fn over(self, weaker: Self) -> Self {
        let random = self.synchrony.is_some_and(|chance| chance < 1.0);
        let in_place = self.update == Some(Update::InPlace);
        Self {
            rule: self.rule.or(weaker.rule),
            update: self.update.or(if random { Some(Update::Synchronous) } else { weaker.update }),
            edges: self.edges.or(weaker.edges),
            synchrony: self.synchrony.or(weaker.synchrony.filter(|_| !in_place)),
        }
    }

    /// The model, with what is still open taken from `classic` if a rule was chosen, else `yellowstone`.
    pub fn resolve(self) -> Result<Model> {
        let usual = if self.rule.is_some() { Model::CLASSIC } else { Model::YELLOWSTONE };
        let chosen = self.over(usual.into());
        Model::new(
            chosen.rule.unwrap_or(usual.rule),
            chosen.update.unwrap_or(usual.update),
            chosen.edges.unwrap_or(usual.edges),
        )?
        .with_synchrony(chosen.synchrony.unwrap_or(1.0))
    }
}

impl From<Model> for ModelChoices {
    fn from(model: Model) -> Self {
        let Model { rule, update, edges, synchrony } = model;
        Self { rule: Some(rule), update: Some(update), edges: Some(edges), synchrony: Some(synchrony) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flags(rule: &str, update: Option<Update>, synchrony: Option<f64>) -> ModelChoices {
        ModelChoices::from_flags(rule.parse().ok(), update, None, synchrony)
    }

    #[test]
    fn a_bare_rule_runs_like_classic() {
        let model = flags("B3/S23V", None, None).resolve().unwrap();
        assert_eq!((model.update, model.edges), (Update::Synchronous, Edges::Torus));
    }

    #[test]
    fn synchrony_overrides_a_preset_but_not_an_explicit_order() {
        let model = flags("yellowstone", None, Some(0.5)).resolve().unwrap();
        assert_eq!((model.update, model.edges), (Update::Synchronous, Edges::Skip));
        assert!(flags("yellowstone", Some(Update::InPlace), Some(0.5)).resolve().is_err());
    }

    #[test]
    fn an_explicit_order_overrides_the_synchrony_of_a_file() {
        let file = Model::CLASSIC.with_synchrony(0.5).unwrap().into();
        assert_eq!(flags("", Some(Update::InPlace), None).over(file).resolve().unwrap().synchrony, 1.0);
    }
}
