//! The flags that choose a model and a start, which a run and `check` share.

use std::path::PathBuf;

use clap::Args;

use super::parameters::ParameterArgs;
use super::values;
use crate::error::{Error, Result};
use crate::formats::{self, Format, Pattern, ReadOptions};
use crate::grid::{Size, draw_seed};
use crate::model::{Chance, PARAMETERS};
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

    /// matrix, coords, rle, cells, life105, life106, npy or image [default: told by content]
    #[arg(long, help_heading = "Reading files")]
    format: Option<Format>,

    /// A list of rows and columns counts from 1, as in R
    #[arg(long, help_heading = "Reading files")]
    one_based: bool,

    /// In an image, darker than T (0 to 1) is alive [default: Otsu's threshold]
    #[arg(long, value_name = "T", help_heading = "Reading files")]
    threshold: Option<Chance>,

    /// In an image, light is alive
    #[arg(long, help_heading = "Reading files")]
    invert: bool,
}

impl ExperimentArgs {
    pub fn read_options(&self) -> ReadOptions {
        let &Self { format, one_based, invert, .. } = self;
        let (threshold, size) = (self.threshold.map(f64::from), self.parameters.choices().size);
        ReadOptions { format, one_based, threshold, invert, size }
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
            self.format.map(|format| format!("--format {format}")),
            self.one_based.then(|| "--one-based".into()),
            self.threshold.map(|threshold| format!("--threshold {threshold}")),
            self.invert.then(|| "--invert".into()),
        ];
        parameters.chain(others).flatten().collect()
    }

    pub fn refuse_unused_read_options(&self) -> Result<()> {
        if self.init.is_none()
            && (self.format.is_some() || self.one_based || self.threshold.is_some() || self.invert)
        {
            return Err(Error::settings(
                "--format, --one-based, --threshold and --invert say how to read a file; name one with --init",
            ));
        }
        Ok(())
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
