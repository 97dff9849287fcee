//! A flag for each parameter: one value in a run, and a list in a sweep.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::values;
use crate::error::Result;
use crate::formats;
use crate::model::{Choices, Lists, PARAMETERS, Parameter, Part};

pub struct ParameterArgs<const LISTED: bool> {
    chosen: Vec<Choices>,
    pub damage_map: Option<PathBuf>,
}

#[derive(Clone)]
enum Given {
    Values(Vec<Choices>),
    DamageMap(PathBuf),
}

impl ParameterArgs<false> {
    pub fn choices(&self) -> Choices {
        self.chosen.iter().copied().fold(Choices::default(), Choices::or)
    }
}

impl ParameterArgs<true> {
    pub fn lists(&self) -> Lists {
        let mut lists = Lists::default();
        self.chosen.iter().for_each(|&choices| lists.push(choices));
        lists
    }
}

impl<const LISTED: bool> Args for ParameterArgs<LISTED> {
    fn augment_args(command: Command) -> Command {
        command.args(PARAMETERS.iter().map(|Parameter { name, about, read, .. }| {
            let [placeholder, help, list_help] = about.help;
            let flag = Arg::new(name).long(name).value_parser(|text: &str| -> Result<Given> {
                if *name == "damage" && read(text).is_err() && Path::new(text).is_file() {
                    return Ok(Given::DamageMap(text.into()));
                }
                let items = if LISTED { values::list(text)? } else { vec![text.into()] };
                let read = |item: &String| match *name {
                    "rule" => Ok(Choices { rule: Some(formats::load_rule(item)?), ..Choices::default() }),
                    _ => read(item),
                };
                items.iter().map(read).collect::<Result<_>>().map(Given::Values)
            });
            let flag = flag.allow_hyphen_values(*name == "warming");
            match about.part {
                _ if LISTED => flag.value_name("LIST").help(list_help),
                Part::Model => flag.value_name(placeholder).help(help).help_heading("Model"),
                Part::Spread => flag.value_name(placeholder).help(help).help_heading("Mats that spread"),
                Part::Site => flag.value_name(placeholder).help(help).help_heading("Site"),
                Part::Start => flag.value_name(placeholder).help(help).help_heading("Start"),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const LISTED: bool> FromArgMatches for ParameterArgs<LISTED> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut all = Self { chosen: Vec::new(), damage_map: None };
        for given in PARAMETERS.iter().filter_map(|parameter| matches.get_one::<Given>(parameter.name)) {
            match given {
                Given::Values(values) => all.chosen.extend(values),
                Given::DamageMap(path) => all.damage_map = Some(path.clone()),
            }
        }
        Ok(all)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}
