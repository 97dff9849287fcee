//! Which keywords each function takes: the fields of its options, with their help.

use std::any::TypeId;

use biomat::check::options::CheckOptions;
use biomat::fit::options::FitOptions;
use biomat::measure::options::MeasureOptions;
use biomat::options::TEACH;
use biomat::options::common::CommonOptions;
use biomat::options::experiment::ExperimentOptions;
use biomat::options::parameters::DAMAGE;
use biomat::options::reading::ReadingOptions;
use biomat::run::options::RunOptions;
use biomat::sweep::options::SweepOptions;
use clap::{Arg, Args, Command};
use formats::Input;
use pyo3::prelude::*;

const OF_WRITING: [&str; 5] = ["out", "memo", "emit", "save", "force"];

#[derive(IntoPyObject)]
pub struct Keyword {
    name: String,
    aliases: Vec<String>,
    /// `switch`, `input` for a file or an array, `pairs` of those, or `text`.
    kind: &'static str,
    help: String,
    /// Whether the function takes it, and whether its result's `write` does.
    is_for_call: bool,
    is_for_writing: bool,
}

fn flags<A: Args>() -> Vec<Arg> {
    A::augment_args(Command::new("")).get_arguments().filter(|flag| !flag.is_positional()).cloned().collect()
}

fn has<A: Args>(name: &str) -> bool {
    flags::<A>().iter().any(|flag| flag.get_id() == name)
}

#[pyfunction]
pub fn keywords_of(function: &str) -> Vec<Keyword> {
    let all = match function {
        "sweep" => flags::<SweepOptions>(),
        "measure" => flags::<MeasureOptions>(),
        "fit" => flags::<FitOptions>(),
        "check" => flags::<CheckOptions>(),
        _ => flags::<RunOptions>(),
    };
    let is_taken = |name: &str| match function {
        "load" => ["size", "at", "mask"].contains(&name) || has::<ReadingOptions>(name),
        // The board takes the place of a start.
        "evolve" => name == "iters" || has::<ExperimentOptions>(name) && !["init", "density"].contains(&name),
        _ => true,
    };
    let keyword = |flag: &Arg| {
        let name = flag.get_id().as_str();
        let is_only_for_writing = function != "check" && OF_WRITING.contains(&name);
        Keyword {
            name: name.into(),
            aliases: flag
                .get_all_aliases()
                .into_iter()
                .flatten()
                .map(|alias| alias.replace('-', "_"))
                .collect(),
            kind: kind_of(flag),
            help: flag.get_help().map(ToString::to_string).unwrap_or_default(),
            is_for_call: !is_only_for_writing,
            is_for_writing: is_only_for_writing || function != "check" && has::<CommonOptions>(name),
        }
    };
    all.iter().filter(|flag| is_taken(flag.get_id().as_str())).map(keyword).collect()
}

fn kind_of(flag: &Arg) -> &'static str {
    if !flag.get_action().takes_values() {
        "switch"
    } else if flag.get_id() == TEACH {
        "pairs"
    } else if flag.get_value_parser().type_id() == TypeId::of::<Input>() || flag.get_id() == DAMAGE {
        "input"
    } else {
        "text"
    }
}
