//! The flags that choose a model and a start, which a run and `check` share.

use std::path::PathBuf;

use clap::Args;

use super::values::{self, Chance};
use crate::error::{Error, Result};
use crate::formats::{self, Format, ReadOptions};
use crate::grid::{Size, draw_seed};
use crate::model::{Edges, ModelChoices, RuleChoice, Update};
use crate::progress::Progress;
use crate::study::Experiment;
use crate::study::single::Source;

#[derive(Args)]
pub struct ExperimentArgs {
    /// yellowstone, classic, or a rule such as B36/S23 (suffix V: 4 neighbours, H: 6) [default: yellowstone]
    #[arg(long, help_heading = "Model")]
    rule: Option<RuleChoice>,

    /// in-place (row by row, seeing the cells already rewritten) or synchronous (all at once)
    #[arg(long, value_name = "ORDER", help_heading = "Model")]
    update: Option<Update>,

    /// skip (the outer ring is never updated), skip-last, torus, dead or infinite
    #[arg(long, help_heading = "Model")]
    edges: Option<Edges>,

    /// Chance that a cell takes its new value; below 1 implies synchronous [default: 1]
    #[arg(long, value_name = "A", help_heading = "Model")]
    synchrony: Option<Chance>,

    /// N or ROWSxCOLS; for an image, N is its longer side [default: 20]
    #[arg(long, help_heading = "Start")]
    size: Option<Size>,

    /// As in numpy.random.seed [default: drawn and printed]
    #[arg(long, value_name = "N", value_parser = values::seed, help_heading = "Start")]
    pub seed: Option<u32>,

    /// Chance that a cell starts alive [default: a coin toss, as randint(0, 2)]
    #[arg(long, value_name = "P", conflicts_with = "init", help_heading = "Start")]
    density: Option<Chance>,

    /// A pattern, matrix or image file, - for standard input, or a built-in pattern
    #[arg(long, value_name = "FILE|NAME", help_heading = "Start")]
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
        let threshold = self.threshold.map(|Chance(threshold)| threshold);
        ReadOptions {
            format: self.format,
            one_based: self.one_based,
            threshold,
            invert: self.invert,
            size: self.size,
        }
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

    pub fn resolve(
        &self,
        options: &ReadOptions,
        progress: &dyn Progress,
    ) -> Result<(Experiment, Option<Source>)> {
        let flags = ModelChoices::from_flags(
            self.rule,
            self.update,
            self.edges,
            self.synchrony.map(|Chance(chance)| chance),
        );
        let seed = self.seed.unwrap_or_else(draw_seed);
        let Some(init) = &self.init else {
            let (size, density) =
                (self.size.unwrap_or(Size::DEFAULT), self.density.map(|Chance(density)| density));
            return Ok((Experiment::random(flags.resolve()?, size, density, seed), None));
        };
        let pattern = formats::load(init, options)?;
        pattern.notes.iter().for_each(|note| progress.note(&format!("{}: {note}", pattern.name)));
        let model = pattern.model_with(flags, self.size)?;
        let board = pattern.placed(model.edges(), self.size, self.at)?;
        Ok((
            Experiment::given(model, board, seed),
            Some(Source { decided: pattern.parts_decided(flags, model), pattern }),
        ))
    }
}
