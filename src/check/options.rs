//! `biomat check`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::AnyPath;

use super::folder as publish;
use super::remarks as report;
use super::{Checker, Judgement};
use crate::options::common::USUAL_ITERATIONS;
use crate::options::experiment::{ExperimentArgs, tell_notes};
use crate::options::inputs::paths;
use crate::options::values;
use crate::setup::Setup;
use formats::{Input, ReadOptions};
use sim::error::{Error, Result};
use sim::progress::Progress;
use sim::run::Experiment;
use sim::words::count;

#[derive(Args)]
pub struct CheckArgs {
    /// Boards to check, in any format that --init reads
    #[arg(required = true, value_name = "FILE", value_hint = AnyPath)]
    pub files: Vec<Input>,

    /// The iterations after which the boards were saved
    #[arg(long, value_name = "N", value_parser = values::iterations, default_value_t = USUAL_ITERATIONS)]
    iters: u64,

    /// Print a table of marks, with a row for each file
    #[arg(long)]
    pub csv: bool,

    /// Draw the differences of one FILE as a PNG
    #[arg(long, value_name = "PNG")]
    diff: Option<PathBuf>,

    /// Go ahead when the --diff file is in the way, keeping it as a numbered backup
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    experiment: ExperimentArgs,
}

/// What was found of one file.
pub struct Checked {
    pub judgement: Judgement,
    /// The verdict in words, a line at a time.
    pub remarks: Vec<String>,
    /// A PNG of its differences, if that was asked for.
    pub picture: Option<Vec<u8>>,
}

impl CheckArgs {
    /// Hands `each` every file in turn, with what was found or why it is unreadable.
    pub fn check(
        &self,
        with_pictures: bool,
        progress: &dyn Progress,
        mut each: impl FnMut(&Input, Result<Checked>) -> Result<()>,
    ) -> Result<()> {
        if let Some(path) = &self.diff {
            if self.files.len() > 1 {
                return Err(Error::settings(
                    "--diff draws the differences of one file; check that file alone",
                ));
            }
            publish::check_picture_path(path, self.force, progress)?;
        }
        let experiment = self.expected(progress)?;
        let (model, size) = (experiment.model, experiment.size());
        progress.note(format!("checking against {model}, {size}, after {}", count(self.iters, "iteration")));

        let checker = Checker::new(experiment, self.iters, progress)?;
        let options = ReadOptions { size: None, ..self.experiment.read_options() };
        for input in &self.files {
            progress.begin("checking", 0);
            let file = match checker.read(input, &options) {
                Ok(file) => file,
                Err(error) => {
                    each(input, Err(error))?;
                    continue;
                }
            };
            tell_notes(&file, progress);
            let (name, judgement) = (&file.origin.name, checker.judge(&file)?);
            let draw = || report::picture(name, checker.compared(&file, &judgement.verdict)?);
            let picture = (with_pictures || self.diff.is_some()).then(draw).transpose()?;
            if let Some((diff, png)) = self.diff.as_ref().zip(picture.as_ref()) {
                let inputs = [paths([input]), self.experiment.files()].concat();
                publish::write_picture(diff, png, &inputs, progress)?;
            }
            each(input, Ok(Checked { remarks: report::remarks(&judgement, model), judgement, picture }))?;
        }
        Ok(())
    }

    fn expected(&self, progress: &dyn Progress) -> Result<Experiment> {
        // --format describes the checked files, so the start gets it only if it needs it, or cannot be read twice.
        let (flags, options) = (&self.experiment, self.experiment.read_options());
        let may_retry = options.format.is_some()
            && flags.inputs.init.as_ref().is_some_and(|init| !init.is_standard_input());
        let guessed = may_retry
            .then(|| flags.resolve(&ReadOptions { format: None, ..options.clone() }, progress).ok())
            .flatten();
        let Setup { experiment, site_plan, .. } =
            guessed.map_or_else(|| flags.resolve(&options, progress), Ok)?;
        site_plan.check_damage_time(self.iters)?;
        if flags.drawn_seed(&experiment).is_some() {
            return Err(Error::settings(
                "check must know how the board began; give --seed N, or --init FILE for a start that is not random",
            ));
        }
        Ok(experiment)
    }
}
