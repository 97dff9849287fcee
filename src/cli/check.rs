//! `biomat check`.

use std::path::PathBuf;

use clap::Args;

use super::common::USUAL_ITERATIONS;
use super::console::Console;
use super::experiment::{ExperimentArgs, tell_notes};
use super::values;
use crate::error::{Error, Result};
use crate::formats::{self, ReadOptions};
use crate::progress::{Progress, Task};
use crate::publish::check as publish;
use crate::report::check as report;
use crate::study::check::{Checker, Verdict};
use crate::study::setup::Setup;
use crate::words::{count, printable};

const UNREADABLE: u8 = 1;
const DIFFERS: u8 = 3;

#[derive(Args)]
pub struct CheckArgs {
    /// Boards to check, in any format that --init reads
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The iterations after which the boards were saved
    #[arg(long, value_name = "N", value_parser = values::iterations, default_value_t = USUAL_ITERATIONS)]
    iters: u64,

    /// Draw the differences of one FILE as a PNG
    #[arg(long, value_name = "PNG")]
    diff: Option<PathBuf>,

    /// Go ahead when the --diff file is in the way, keeping it as a numbered backup
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    experiment: ExperimentArgs,
}

/// Returns the exit status.
pub fn check(
    CheckArgs { files, iters, diff, force, experiment: flags }: CheckArgs,
    console: &Console,
) -> Result<u8> {
    if let Some(path) = &diff {
        if files.len() > 1 {
            return Err(Error::settings("--diff draws the differences of one file; check that file alone"));
        }
        publish::check_picture_path(path, force, console)?;
    }
    // --format describes the checked files, so the start gets it only if it needs it, or cannot be read twice.
    let options = flags.read_options();
    let may_retry = options.format.is_some() && flags.inputs.init.as_ref().is_some_and(|init| init != "-");
    let guessed = may_retry
        .then(|| flags.resolve(&ReadOptions { format: None, ..options.clone() }, console).ok())
        .flatten();
    let Setup { experiment, survey, .. } = guessed.map_or_else(|| flags.resolve(&options, console), Ok)?;
    survey.check_damage_time(iters)?;
    if flags.drawn_seed(&experiment).is_some() {
        return Err(Error::settings(
            "check must know how the board began; give --seed N, or --init FILE for a start that is not random",
        ));
    }
    let (model, size) = (experiment.model, experiment.size());
    console.note(&format!("checking against {model}, {size}, after {}", count(iters, "iteration")));

    let checker = Checker::new(experiment, iters, console)?;
    let (mut differing, mut unreadable) = (0, 0);
    for path in &files {
        console.begin(Task::new("checking", 0));
        match formats::load_file(path, &ReadOptions { size: None, ..options.clone() }) {
            Ok(file) => {
                tell_notes(&file, console);
                let (name, judgement) = (&file.origin.name, checker.judge(&file)?);
                differing += usize::from(matches!(judgement.verdict, Verdict::Differs { .. }));
                console.print(report::verdict(name, &judgement, model))?;
                if let Some(diff) = &diff {
                    let picture = report::picture(name, checker.compared(&file, &judgement.verdict)?)?;
                    publish::write_picture(diff, &picture, path, console)?;
                }
            }
            Err(error) => {
                unreadable += 1;
                console.print(format!("{}: unreadable\n", printable(path.display())))?;
                console.tell("error", error);
            }
        }
    }
    if files.len() > 1 {
        let right = files.len() - differing - unreadable;
        console.print(format!(
            "\n{} files: {right} right, {differing} wrong, {unreadable} unreadable\n",
            files.len()
        ))?;
    }
    Ok(if unreadable > 0 {
        UNREADABLE
    } else if differing > 0 {
        DIFFERS
    } else {
        0
    })
}
