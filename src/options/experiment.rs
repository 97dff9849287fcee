//! The flags that choose a model, a start and a site.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use clap::ValueHint::AnyPath;

use super::inputs::{paths, shell_input};
use super::parameters::{OfRun, ParameterArgs};
use super::reading::ReadArgs;
use super::site::SiteArgs;
use super::values;
use crate::run::record::GivenFlags;
use crate::setup::{Request, Setup};
use formats::{Doubt, Input, Mask, Pattern, ReadOptions};
use sim::error::{Error, Result};
use sim::model::{Choices, PARAMETERS, Part};
use sim::progress::Progress;
use sim::run::Experiment;
use sim::words::shell_word;

/// Those that a run and `check` share.
#[derive(Args)]
pub struct ExperimentArgs {
    #[command(flatten)]
    pub parameters: ParameterArgs<OfRun>,

    /// As in numpy.random.seed [default: drawn and printed]
    #[arg(long, value_name = "N", value_parser = values::seed, help_heading = "Start")]
    seed: Option<u32>,

    #[command(flatten)]
    pub inputs: InputArgs,
}

/// Those that name files and say how to read them, which a sweep shares too.
#[derive(Args, Default)]
pub struct InputArgs {
    /// A pattern, matrix or image file, - for standard input, or a built-in pattern
    #[arg(long, value_name = "FILE|NAME", value_hint = AnyPath, conflicts_with = "density", help_heading = "Start")]
    pub init: Option<Input>,

    /// Where the pattern's top-left corner goes
    #[arg(long, value_name = "ROW,COL", requires = "init", allow_hyphen_values = true, value_parser = values::position, help_heading = "Start")]
    at: Option<(i64, i64)>,

    #[command(flatten)]
    site: SiteArgs,

    #[command(flatten)]
    pub reading: ReadArgs,
}

impl InputArgs {
    /// Every file that these flags and the parameters name.
    pub fn files<P>(&self, parameters: &ParameterArgs<P>) -> Vec<PathBuf> {
        let maps = self.site.files(parameters.damage_map.as_ref());
        paths(self.init.iter().chain(maps).chain(&parameters.tables))
    }

    pub fn refuse_unused_read_options(&self) -> Result<()> {
        match self.reading.flags().first().filter(|_| self.init.is_none()) {
            Some(flag) => {
                Err(Error::settings(format!("{flag} says how to read a start; name one with --init")))
            }
            None => Ok(()),
        }
    }

    /// Reads the files. The parameters and the seed are left open.
    pub fn load(
        &self,
        damage_map: Option<&Input>,
        options: &ReadOptions,
        progress: &dyn Progress,
    ) -> Result<Request> {
        let site = self.site.load(damage_map, progress)?;
        let load = |init: &Input| {
            progress.begin("reading", 0);
            // What a mask leaves out has no say in a threshold. One of a padded board's size cannot be laid over the file.
            let mask =
                site.mask.clone().filter(|_| !init.is_standard_input()).map(|map| Arc::new(Mask::new(map)));
            let masked = mask.and_then(|mask| {
                formats::load(init, &ReadOptions { mask: Some(mask), ..options.clone() }).ok()
            });
            masked
                .map_or_else(|| formats::load(init, options), Ok)
                .inspect(|pattern| tell_notes(pattern, progress))
        };
        let pattern = self.init.as_ref().map(load).transpose()?;
        Ok(Request { pattern, at: self.at, site, ..Request::default() })
    }
}

impl ExperimentArgs {
    /// With no site, and nothing said of how to read the start.
    pub fn plain(init: Input, choices: Choices, seed: Option<u32>) -> Self {
        let inputs = InputArgs { init: Some(init), ..InputArgs::default() };
        Self { parameters: ParameterArgs::of(choices), seed, inputs }
    }

    pub fn read_options(&self) -> ReadOptions {
        self.inputs.reading.options(self.parameters.choices().size)
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.inputs.files(&self.parameters)
    }

    pub fn given_flags(&self, out: &Path) -> GivenFlags {
        let (choices, InputArgs { init, at, site, reading }) = (self.parameters.choices(), &self.inputs);
        let parameters =
            PARAMETERS.iter().filter(|parameter| parameter.about.part != Part::Site).map(|parameter| {
                parameter.text(&choices).map(|text| format!("--{} {}", parameter.name, shell_word(&text)))
            });
        let others = [
            init.as_ref().map(|init| format!("--init {}", shell_input(init, out))),
            at.map(|(row, col)| format!("--at {row},{col}")),
        ];
        let start = parameters.chain(others).flatten().chain(reading.flags()).collect();
        GivenFlags { start, site: site.flags(self.parameters.damage_map.as_ref(), out) }
    }

    /// The seed that biomat drew, if neither a flag nor a saved board gave one that is needed.
    pub fn drawn_seed(&self, experiment: &Experiment) -> Option<u32> {
        experiment.used_seed().filter(|_| self.seed.is_none() && experiment.resumed_from().is_none())
    }

    /// Reads the files.
    pub fn request(&self, options: &ReadOptions, progress: &dyn Progress) -> Result<Request> {
        let files = self.inputs.load(self.parameters.damage_map.as_ref(), options, progress)?;
        progress.begin("preparing", 0);
        Ok(Request { flags: self.parameters.choices(), seed: self.seed, ..files })
    }

    pub fn resolve(&self, options: &ReadOptions, progress: &dyn Progress) -> Result<Setup> {
        self.request(options, progress)?.set_up(progress)
    }
}

pub fn tell_notes(Pattern { origin, .. }: &Pattern, progress: &dyn Progress) {
    let warning = origin.image.as_ref().and_then(|photo| photo.doubt).map(Doubt::warning);
    for note in &origin.notes {
        let text = format!("{}: {note}", origin.name);
        if warning.as_ref() == Some(note) { progress.warn(&text) } else { progress.note(&text) }
    }
    origin.threshold_warning().inspect(|warning| progress.warn(format!("{}: {warning}", origin.name)));
}
