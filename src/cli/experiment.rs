//! The flags that choose a model and a start, which a run and `check` share.

use std::path::PathBuf;

use clap::Args;

use super::parameters::ParameterArgs;
use super::reading::ReadArgs;
use super::values;
use crate::error::{Error, Result};
use crate::formats::{self, Pattern, ReadOptions};
use crate::grid::{Size, draw_seed};
use crate::model::PARAMETERS;
use crate::progress::{Progress, Task};
use crate::study::Experiment;
use crate::study::single::Source;
use crate::words::{shell_path, shell_word};

#[derive(Args)]
pub struct ExperimentArgs {
    #[command(flatten)]
    parameters: ParameterArgs<false>,

    /// As in numpy.random.seed [default: drawn and printed]
    #[arg(long, value_name = "N", value_parser = values::seed, help_heading = "Start")]
    seed: Option<u32>,

    /// A pattern, matrix or image file, - for standard input, or a built-in pattern
    #[arg(long, value_name = "FILE|NAME", conflicts_with = "density", help_heading = "Start")]
    pub init: Option<PathBuf>,

    /// Where the pattern's top-left corner goes
    #[arg(long, value_name = "ROW,COL", requires = "init", allow_hyphen_values = true, value_parser = values::position, help_heading = "Start")]
    at: Option<(i64, i64)>,

    #[command(flatten)]
    reading: ReadArgs,
}

impl ExperimentArgs {
    pub fn read_options(&self) -> ReadOptions {
        self.reading.options(self.parameters.choices().size)
    }

    /// The flags that were given, but for the seed, ready for a shell.
    pub fn start_flags(&self) -> Vec<String> {
        let choices = self.parameters.choices();
        let parameters = PARAMETERS.iter().map(|parameter| {
            parameter.text(&choices).map(|text| format!("--{} {}", parameter.name, shell_word(&text)))
        });
        let others = [
            self.init.as_ref().map(|init| format!("--init {}", shell_path(init))),
            self.at.map(|(row, col)| format!("--at {row},{col}")),
        ];
        parameters.chain(others).flatten().chain(self.reading.flags()).collect()
    }

    pub fn refuse_unused_read_options(&self) -> Result<()> {
        match self.reading.flags().first().filter(|_| self.init.is_none()) {
            Some(flag) => {
                Err(Error::settings(format!("{flag} says how to read a file; name one with --init")))
            }
            None => Ok(()),
        }
    }

    /// The seed that biomat drew, if neither a flag nor a saved board gave one that is needed.
    pub fn drawn_seed(&self, experiment: &Experiment) -> Option<u32> {
        experiment.used_seed().filter(|_| self.seed.is_none() && experiment.resumed_from().is_none())
    }

    pub fn resolve(
        &self,
        options: &ReadOptions,
        progress: &dyn Progress,
    ) -> Result<(Experiment, Option<Source>)> {
        let flags = self.parameters.choices();
        let Some(init) = &self.init else {
            let (size, density) = (flags.size.unwrap_or(Size::DEFAULT), flags.density.map(f64::from));
            return Ok((
                Experiment::random(flags.model()?, size, density, self.seed.unwrap_or_else(draw_seed)),
                None,
            ));
        };
        progress.begin(Task::new("reading", 0));
        let pattern = formats::load(init, options)?;
        tell_notes(&pattern, progress);
        Source::start(pattern, flags, self.at, self.seed)
            .map(|(experiment, source)| (experiment, Some(source)))
    }
}

pub fn tell_notes(Pattern { origin, .. }: &Pattern, progress: &dyn Progress) {
    origin.notes.iter().for_each(|note| progress.note(&format!("{}: {note}", origin.name)));
}
