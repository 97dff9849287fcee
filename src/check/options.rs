//! The options of `biomat check`, and what it does with each file.

use std::path::PathBuf;

use clap::ValueHint::AnyPath;

use super::{Checker, Judgement, diff_file, remarks};
use crate::options::common::USUAL_ITERATIONS;
use crate::options::experiment::{ExperimentOptions, tell_notes};
use crate::options::values::{Iterations, Whole};
use crate::options::{Options, options};
use crate::setup::Setup;
use formats::{InDoubt, Input, ReadOptions};
use sim::error::{Error, Result};
use sim::message;
use sim::message::{Message, flag};
use sim::progress::Progress;
use sim::run::Experiment;
use sim::wording::count;

options! {
    pub struct CheckOptions {
        /// Boards to check, in any format that --init reads
        #[arg(required = true, value_name = "FILE", value_hint = AnyPath)]
        files: Vec<Input>,

        /// The iterations after which the boards were saved [default: 3]
        #[arg(long, value_name = "N")]
        iters: Option<Iterations>,

        /// Draw the differences of one FILE as a PNG
        #[arg(long, value_name = "PNG")]
        diff: Option<PathBuf>,

        /// Go ahead when a file is in that picture's way, keeping it as a numbered backup
        #[arg(long)]
        force: bool,

        #[command(flatten)]
        experiment: ExperimentOptions,
    }
}

/// What was found of one file.
pub struct Checked {
    pub judgement: Judgement,
    /// The verdict in words, a line at a time.
    pub remarks: Vec<Message>,
    /// A PNG of its differences, if that was asked for.
    pub picture: Option<Vec<u8>>,
}

impl CheckOptions {
    fn iters(&self) -> u64 {
        self.iters.map_or(USUAL_ITERATIONS, Whole::get)
    }

    /// Hands `each` every file in turn, with what was found or why it is unreadable.
    pub fn check(
        &self,
        with_pictures: bool,
        progress: &dyn Progress,
        mut each: impl FnMut(&Input, Result<Checked>) -> Result<()>,
    ) -> Result<()> {
        if self.files.is_empty() {
            return Err(Error::settings("there is no file to read; name at least one"));
        }
        if let Some(path) = &self.diff {
            if self.files.len() > 1 {
                let fault =
                    message!("{} draws the differences of one file; check that file alone", flag("diff"));
                return Err(Error::settings(fault));
            }
            diff_file::check_picture_path(path, self.force, progress)?;
        }
        let experiment = self.expected(progress)?;
        let (model, size) = (experiment.model, experiment.size());
        progress
            .note(format!("checking against {model}, {size}, after {}", count(self.iters(), "iteration")));

        let checker = Checker::new(experiment, self.iters(), progress)?;
        let (in_doubt, reading) = (InDoubt::TakeAsDrawing, &self.experiment.inputs.reading);
        let options =
            ReadOptions { size: None, by_majority: true, in_doubt, ..self.experiment.read_options() };
        let options = reading.with_lesson(options, progress)?;
        for input in &self.files {
            progress.begin("checking", 0);
            let file = match checker.read(input, &options).and_then(|file| options.tidy(file)) {
                Ok(file) => file,
                Err(error) => {
                    each(input, Err(error))?;
                    continue;
                }
            };
            tell_notes(&file, progress);
            let (name, judgement) = (&file.origin.name, checker.judge(&file)?);
            let draw = || remarks::picture(name, checker.compared(&file, &judgement.verdict)?);
            let picture = (with_pictures || self.diff.is_some()).then(draw).transpose()?;
            if let Some((diff, png)) = self.diff.as_ref().zip(picture.as_ref()) {
                diff_file::write_picture(diff, png, &self.paths(), progress)?;
            }
            each(input, Ok(Checked { remarks: remarks::remarks(&judgement, model), judgement, picture }))?;
        }
        Ok(())
    }

    fn expected(&self, progress: &dyn Progress) -> Result<Experiment> {
        // --format describes the checked files, so the start gets it only if it needs it, or cannot be read twice.
        let (flags, options) = (&self.experiment, self.experiment.read_options());
        let may_retry = options.format.is_some()
            && flags.inputs.init.as_ref().is_some_and(|init| !init.is_standard_input());
        let guessed =
            may_retry.then(|| flags.resolve(&ReadOptions { format: None, ..options.clone() }, progress));
        let Setup { experiment, site_plan, .. } = match guessed {
            Some(Ok(setup)) => setup,
            _ => flags.resolve(&options, progress)?,
        };
        site_plan.check_damage_time(self.iters())?;
        if flags.drawn_seed(&experiment).is_some() {
            return Err(Error::settings(message!(
                "check must know how the board began; give {}, or {} for a start that is not random",
                flag("seed").is("N"),
                flag("init").is("FILE")
            )));
        }
        Ok(experiment)
    }
}
