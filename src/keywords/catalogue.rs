//! Which keywords each function takes. They are its command's flags, but for those that need a terminal.

use std::any::TypeId;

use clap::{Arg, Args, Command};

use super::spelling::Speller;
use crate::commands::check::CheckArgs;
use crate::commands::common::HeadingArgs;
use crate::commands::evolve::EvolveArgs;
use crate::commands::fit::FitArgs;
use crate::commands::measure::MeasureArgs;
use crate::commands::parameters::DAMAGE;
use crate::commands::reading::ReadArgs;
use crate::commands::run::RunArgs;
use crate::commands::sweep::{ClusterArgs, SweepArgs};
use crate::formats::Input;
use crate::model::spelling::spelled;

const OF_A_TERMINAL: [&str; 4] = ["csv", "json", "quiet", "dry-run"];
const OF_WRITING: [&str; 5] = ["out", "memo", "emit", "save", "force"];
const OF_LOADING: [&str; 3] = ["size", "at", "mask"];

#[derive(Clone, Copy, PartialEq)]
pub enum Function {
    Run,
    Evolve,
    Load,
    Measure,
    Sweep,
    Fit,
    Check,
}

spelled! {
    Function, "a function": Run = "run", Evolve = "evolve", Load = "load", Measure = "measure", Sweep = "sweep",
    Fit = "fit", Check = "check"
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Switch,
    /// A file or an array.
    Input,
    Text,
}

pub struct Keyword {
    pub name: String,
    pub aliases: Vec<String>,
    pub kind: Kind,
    pub help: String,
    /// Whether the function takes it, and whether its result's `write` does.
    pub is_for_call: bool,
    pub is_for_writing: bool,
}

impl Function {
    pub const ALL: [Self; 7] =
        [Self::Run, Self::Evolve, Self::Load, Self::Measure, Self::Sweep, Self::Fit, Self::Check];

    pub(super) fn command(self) -> Command {
        match self {
            Self::Run => command_of::<RunArgs>(),
            Self::Evolve | Self::Load => command_of::<EvolveArgs>(),
            Self::Measure => command_of::<MeasureArgs>(),
            Self::Sweep => command_of::<SweepArgs>(),
            Self::Fit => command_of::<FitArgs>(),
            Self::Check => command_of::<CheckArgs>(),
        }
    }

    pub fn keywords(self) -> Vec<Keyword> {
        let [cluster, heading, reading] =
            [command_of::<ClusterArgs>(), command_of::<HeadingArgs>(), command_of::<ReadArgs>()];
        let has = |part: &Command, flag: &str| part.get_arguments().any(|arg| arg.get_long() == Some(flag));
        let command = self.command();
        let keyword = |arg: &Arg| {
            let flag = arg.get_long()?;
            let is_taken = match self {
                Self::Load => OF_LOADING.contains(&flag) || has(&reading, flag),
                // The board takes the place of both.
                Self::Evolve => !["init", "density"].contains(&flag),
                _ => !OF_A_TERMINAL.contains(&flag) && !has(&cluster, flag),
            };
            let is_only_for_writing = self != Self::Check && OF_WRITING.contains(&flag);
            is_taken.then(|| Keyword {
                name: keyword_of(flag),
                aliases: arg.get_all_aliases().into_iter().flatten().map(keyword_of).collect(),
                kind: kind_of(arg),
                help: Speller::default()
                    .spelled(&arg.get_help().map(ToString::to_string).unwrap_or_default()),
                is_for_call: !is_only_for_writing,
                is_for_writing: is_only_for_writing || flag == "threads" || has(&heading, flag),
            })
        };
        command.get_arguments().filter_map(keyword).collect()
    }
}

fn command_of<A: Args>() -> Command {
    A::augment_args(Command::new("biomat").no_binary_name(true).disable_help_flag(true))
}

pub(super) fn keyword_of(flag: &str) -> String {
    flag.replace('-', "_")
}

pub(super) fn kind_of(arg: &Arg) -> Kind {
    if !arg.get_action().takes_values() {
        Kind::Switch
    } else if arg.get_value_parser().type_id() == TypeId::of::<Input>() || arg.get_id() == DAMAGE {
        Kind::Input
    } else {
        Kind::Text
    }
}
