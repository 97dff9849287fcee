//! A flag for each parameter: one value in a run, and a list in a sweep.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::values;
use crate::error::Result;
use crate::formats;
use crate::model::{Choices, Lists, PARAMETERS, Parameter, Part};

pub struct ParameterArgs<const LISTED: bool>(Vec<Choices>);

impl ParameterArgs<false> {
    pub fn choices(&self) -> Choices {
        self.0.iter().copied().fold(Choices::default(), Choices::or)
    }
}

impl ParameterArgs<true> {
    pub fn lists(&self) -> Lists {
        let mut lists = Lists::default();
        self.0.iter().for_each(|&choices| lists.push(choices));
        lists
    }
}

impl<const LISTED: bool> Args for ParameterArgs<LISTED> {
    fn augment_args(command: Command) -> Command {
        command.args(PARAMETERS.iter().map(|Parameter { name, about, read, .. }| {
            let [placeholder, help, list_help] = about.help;
            let flag = Arg::new(name).long(name).value_parser(|text: &str| -> Result<Vec<Choices>> {
                let items = if LISTED { values::list(text)? } else { vec![text.into()] };
                let read = |item: &String| match *name {
                    "rule" => Ok(Choices { rule: Some(formats::load_rule(item)?), ..Choices::default() }),
                    _ => read(item),
                };
                items.iter().map(read).collect()
            });
            match about.part {
                _ if LISTED => flag.value_name("LIST").help(list_help),
                Part::Model => flag.value_name(placeholder).help(help).help_heading("Model"),
                Part::Spread => flag.value_name(placeholder).help(help).help_heading("Mats that spread"),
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
        let given = PARAMETERS.iter().filter_map(|parameter| matches.get_one::<Vec<Choices>>(parameter.name));
        Ok(Self(given.flatten().copied().collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}
