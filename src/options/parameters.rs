//! A flag for each parameter: one value in a run, and a list in a sweep. A fit has only some.

use std::marker::PhantomData;
use std::path::Path;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::{inputs, values};
use formats::Input;
use sim::error::Result;
use sim::model::{About, Choices, Lists, PARAMETERS, Parameter, Part};

/// The parameter that may be a map instead.
pub const DAMAGE: &str = "damage";

/// Which command the flags are for.
pub trait Purpose: 'static {
    const LISTED: bool = false;

    /// The parameter's flag with its help, if the command has one.
    fn described(flag: Arg, about: &About) -> Option<Arg>;
}

pub struct OfRun;
pub struct OfSweep;
pub struct OfFit;

impl Purpose for OfRun {
    fn described(flag: Arg, &About { part, help: [placeholder, help, _], .. }: &About) -> Option<Arg> {
        Some(flag.value_name(placeholder).help(help).help_heading(match part {
            Part::Model => "Model",
            Part::Spread => "Mats that spread",
            Part::Site => "Site",
            Part::Start => "Start",
        }))
    }
}

impl Purpose for OfSweep {
    const LISTED: bool = true;

    fn described(flag: Arg, about: &About) -> Option<Arg> {
        Some(flag.value_name("LIST").help(about.help[2]))
    }
}

impl Purpose for OfFit {
    fn described(flag: Arg, &About { part, noun, help: [placeholder, help, _], .. }: &About) -> Option<Arg> {
        match part {
            Part::Spread => Some(flag.help(format!("Hold the {noun} at this value")).help_heading("The fit")),
            Part::Site => Some(flag.help(format!("{help}, in the forecast")).help_heading("Site")),
            Part::Model | Part::Start => None,
        }
        .map(|flag| flag.value_name(placeholder))
    }
}

pub struct ParameterArgs<P> {
    purpose: PhantomData<P>,
    chosen: Vec<Choices>,
    pub damage_map: Option<Input>,
    /// The files that `--rule` names.
    pub tables: Vec<Input>,
}

#[derive(Clone)]
enum Given {
    /// And the files that any were read from.
    Values(Vec<Choices>, Vec<Input>),
    DamageMap(Input),
}

impl<P> ParameterArgs<P> {
    pub fn of(choices: Choices) -> Self {
        Self { purpose: PhantomData, chosen: vec![choices], damage_map: None, tables: Vec::new() }
    }

    pub fn choices(&self) -> Choices {
        self.chosen.iter().copied().fold(Choices::default(), Choices::or)
    }
}

impl ParameterArgs<OfSweep> {
    pub fn lists(&self) -> Lists {
        let mut lists = Lists::default();
        self.chosen.iter().for_each(|&choices| lists.push(choices));
        lists
    }
}

impl<P: Purpose> Args for ParameterArgs<P> {
    fn augment_args(command: Command) -> Command {
        command.args(PARAMETERS.iter().filter_map(|Parameter { name, about, read, .. }| {
            let flag = Arg::new(name).long(name).value_parser(|text: &str| -> Result<Given> {
                let file = || (read(text).is_err() && Path::new(text).is_file()).then(|| Input::named(text));
                if *name == DAMAGE
                    && let Some(map) = inputs::redeemed(text).or_else(file)
                {
                    return Ok(Given::DamageMap(map));
                }
                let items = if P::LISTED { values::list(text)? } else { vec![text.into()] };
                let read = |item: &String| match *name {
                    "rule" => Ok(Choices { rule: Some(formats::load_rule(item)?), ..Choices::default() }),
                    _ => read(item),
                };
                let tables = items.iter().filter(|item| *name == "rule" && Path::new(item).is_file());
                Ok(Given::Values(
                    items.iter().map(read).collect::<Result<_>>()?,
                    tables.map(Input::named).collect(),
                ))
            });
            P::described(flag.allow_hyphen_values(*name == "warming"), about)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<P> FromArgMatches for ParameterArgs<P> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut all = Self { purpose: PhantomData, chosen: Vec::new(), damage_map: None, tables: Vec::new() };
        for given in
            PARAMETERS.iter().filter_map(|parameter| matches.try_get_one::<Given>(parameter.name).ok()?)
        {
            match given {
                Given::Values(values, tables) => {
                    all.chosen.extend(values);
                    all.tables.extend_from_slice(tables);
                }
                Given::DamageMap(map) => all.damage_map = Some(map.clone()),
            }
        }
        Ok(all)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}
