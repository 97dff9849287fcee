//! From what flags, a preset and a file each ask for to one model.

use std::fmt;
use std::str::FromStr;

use super::{Chance, Chances, Choices, Model, Parameter, ParameterLists, Rule, Spread, Update};
use crate::error::{Error, Result};
use crate::message;
use crate::message::flag;
use crate::wording::{excerpt, nearest};

const PRESETS: [(&str, Model); 4] = [
    ("yellowstone", Model::YELLOWSTONE),
    ("classic", Model::CLASSIC),
    ("life", Model::CLASSIC),
    ("conway", Model::CLASSIC),
];
const SPREAD: &str = "spread";

/// What `--rule` takes. Only a preset brings its update order and edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RuleChoice {
    Preset(Model),
    Bare(Rule),
    Spread,
    /// With the name of its file, which may be empty.
    Table(&'static str, Chances),
}

impl RuleChoice {
    /// The name goes into tables and scripts, so it keeps only harmless characters.
    pub fn table(name: &str, chances: Chances) -> Self {
        let name = name.replace(|c: char| !c.is_alphanumeric() && !"._- ()".contains(c), "_");
        // A command names few tables, and leaking their names lets choices be copied.
        Self::Table(name.leak(), chances)
    }

    /// Its rule, if it has no chances.
    pub fn rule(self) -> Option<Rule> {
        match self {
            Self::Preset(model) => Some(model.rule),
            Self::Bare(rule) => Some(rule),
            Self::Table(_, chances) if chances.is_certain() => Some(chances.restless_rule()),
            Self::Spread | Self::Table(..) => None,
        }
    }
}

impl FromStr for RuleChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is = |name: &str| name.eq_ignore_ascii_case(text.trim());
        match (PRESETS.iter().find(|(name, _)| is(name)), &Vec::from_iter(text.split(':'))[..]) {
            (Some(&(_, model)), _) => Ok(Self::Preset(model)),
            _ if is(SPREAD) => Ok(Self::Spread),
            (_, ["table", name, birth, survival]) => {
                Ok(Self::table(name, Chances::from_halves(birth, survival)?))
            }
            _ => text.parse().map(Self::Bare).map_err(|error| {
                let names = PRESETS.map(|(name, _)| name).into_iter().chain([SPREAD]);
                Error::settings(match nearest(text, names) {
                    Some(name) => format!("there is no preset {}; did you mean {name}?", excerpt(text)),
                    None => format!("{error}, or name a preset: yellowstone, classic or spread"),
                })
            }),
        }
    }
}

/// A table is written out whole, so that a stamp or a command needs no other file.
impl fmt::Display for RuleChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Preset(model) => f.write_str(model.preset_name().unwrap_or_default()),
            Self::Bare(rule) => rule.fmt(f),
            Self::Spread => f.write_str(SPREAD),
            Self::Table(name, chances) => write!(f, "table:{name}:{chances}"),
        }
    }
}

impl Model {
    /// The preset that this model equals in every part.
    #[doc(hidden)]
    pub fn preset_name(&self) -> Option<&'static str> {
        PRESETS.iter().find(|(_, preset)| preset == self).map(|&(name, _)| name)
    }

    pub(super) fn rule_choice(&self) -> RuleChoice {
        match self.chances {
            None => RuleChoice::Bare(self.rule),
            Some(Chances { spread: Some(_), .. }) => RuleChoice::Spread,
            Some(chances) => RuleChoice::Table("", chances),
        }
    }

    /// The fewest choices that select this model when no file has a say.
    #[doc(hidden)]
    pub fn fewest_choices(self) -> Choices {
        let (rule, usual) = match self.rule_choice() {
            RuleChoice::Bare(Rule::YELLOWSTONE) => (None, Self::YELLOWSTONE),
            RuleChoice::Bare(Rule::LIFE) => (Some(RuleChoice::Preset(Self::CLASSIC)), Self::CLASSIC),
            other => (Some(other), Self::CLASSIC),
        };
        let own = Choices { rule, ..self.into() };
        let unsaid =
            Choices { rule: None, update: own.implied_order().or(Some(usual.update)), ..usual.into() };
        let said = Parameter::of_model().filter(|parameter| parameter.text(&own) != parameter.text(&unsaid));
        said.flat_map(|parameter| (parameter.listed)(&ParameterLists::from(own)))
            .fold(Choices::default(), Choices::or)
    }
}

impl Choices {
    /// The same choices, with a preset spelled out under the others, and `spread` named if it is implied.
    pub fn spelled_out(self) -> Self {
        match self.rule {
            Some(RuleChoice::Preset(model)) => {
                Self { rule: Some(RuleChoice::Bare(model.rule)), ..self }.over(model.into())
            }
            None if self.shapes_spread() => Self { rule: Some(RuleChoice::Spread), ..self },
            _ => self,
        }
    }

    /// Fills what is open from `weaker`. In-place updating and a synchrony below 1 exclude each
    /// other, so the stronger choice of either silences the weaker choice of the other.
    pub fn over(self, weaker: Self) -> Self {
        let own = self.spelled_out();
        let has_other_rule = own.rule.is_some_and(|rule| rule != RuleChoice::Spread);
        let weaker = if has_other_rule { weaker.without_spread() } else { weaker };
        let synchrony = weaker.synchrony.filter(|_| own.update != Some(Update::InPlace));
        own.or(Self { update: own.implied_order().or(weaker.update), synchrony, ..weaker })
    }

    pub fn without_spread(self) -> Self {
        Self { growth: None, death: None, shelter: None, arrival: None, ..self }
    }

    pub fn shapes_spread(self) -> bool {
        self != self.without_spread()
    }

    fn implied_order(self) -> Option<Update> {
        self.synchrony.is_some_and(|Chance(chance)| chance < 1.0).then_some(Update::Synchronous)
    }

    /// The model, with what is still open taken from `classic` if a rule was chosen, else `yellowstone`.
    pub fn model(self) -> Result<Model> {
        let usual = if self.spelled_out().rule.is_some() { Model::CLASSIC } else { Model::YELLOWSTONE };
        let chosen = self.over(usual.into());
        let or = |value: Option<Chance>, usual| value.map_or(usual, f64::from);
        let (update, edges) = (chosen.update.unwrap_or(usual.update), chosen.edges.unwrap_or(usual.edges));
        let model = Model::new(chosen.rule.and_then(RuleChoice::rule).unwrap_or(usual.rule), update, edges)?;
        let model = match chosen.rule {
            Some(RuleChoice::Spread) => {
                let Spread { growth, death, shelter, arrival } = Spread::USUAL;
                let (growth, death) = (or(chosen.growth, growth), or(chosen.death, death));
                let (shelter, arrival) = (or(chosen.shelter, shelter), or(chosen.arrival, arrival));
                model.with_chances(Chances::spread(growth, death, shelter, arrival)?)?
            }
            _ if chosen.shapes_spread() => {
                return Err(Error::settings(message!(
                    "{}, {}, {} and {} belong to {}; leave them out, or choose that rule",
                    flag("growth"),
                    flag("death"),
                    flag("shelter"),
                    flag("arrival"),
                    flag("rule").is("spread")
                )));
            }
            Some(RuleChoice::Table(_, chances)) if !chances.is_certain() => model.with_chances(chances)?,
            _ => model,
        };
        model.with_synchrony(or(chosen.synchrony, usual.synchrony))
    }
}

impl From<Model> for Choices {
    fn from(model: Model) -> Self {
        let of_spread = |part: fn(Spread) -> f64| model.chances?.spread.map(|spread| Chance(part(spread)));
        Self {
            rule: Some(model.rule_choice()),
            update: Some(model.update),
            edges: Some(model.edges),
            synchrony: Some(Chance(model.synchrony)),
            growth: of_spread(|spread| spread.growth),
            death: of_spread(|spread| spread.death),
            shelter: of_spread(|spread| spread.shelter),
            arrival: of_spread(|spread| spread.arrival),
            ..Self::default()
        }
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
