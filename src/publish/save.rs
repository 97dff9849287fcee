//! The `--save` file, which belongs to the user: it is never cleaned up, and never silently replaced.

use std::path::Path;

use serde::Deserialize;

use super::Outputs;
use super::run::LAYOUT;
use crate::engine::Cost;
use crate::error::{Error, IoContext, Result};
use crate::formats::Writer;
use crate::grid::Grid;
use crate::model::Model;
use crate::progress::Progress;
use crate::store::{self, Draft, Entry, checksum};
use crate::study::Experiment;
use crate::study::single::Single;

/// A run that costs no more than this is done ahead, to see whether it saves the same file.
const QUICK: u64 = 2_000_000_000;

pub struct Save<'a> {
    path: &'a Path,
    writer: Writer,
    experiment: &'a Experiment,
    outputs: &'a Outputs,
}

/// As much of `run.json` as says which command saved which file.
#[derive(Deserialize)]
struct Earlier {
    command: String,
    other_files: Vec<Entry>,
}

impl<'a> Save<'a> {
    pub fn new(path: &'a Path, Single { experiment, .. }: &'a Single, outputs: &'a Outputs) -> Result<Self> {
        let writer = Writer::for_path(path)?;
        writer.check_size(experiment.size())?;
        let place = store::resolved(path)?;
        let is_folder = path.is_dir() || store::resolved(outputs.out())?.starts_with(&place);
        if is_folder || LAYOUT.claims(outputs.out(), path)? || place == store::resolved(&outputs.places.memo)?
        {
            let what = if is_folder { "a folder" } else { "a name that biomat uses for its own output" };
            return Err(Error::settings(format!("{} is {what}; choose another for --save", path.display())));
        }
        Ok(Self { path, writer, experiment, outputs })
    }

    /// Fails now if writing would fail later, or would replace other contents.
    pub fn check(&self, last: u64, command: &str) -> Result<()> {
        if store::is_taken(self.path) && !self.outputs.force && !self.holds_the_same(last, command)? {
            return Err(Error::Conflict(format!(
                "{} already exists, and this run would replace it. Nothing was changed. \
                 Choose another --save name, or add --force to keep it as a numbered backup",
                self.path.display()
            )));
        }
        Draft::new(self.path).map(drop)
    }

    fn holds_the_same(&self, last: u64, command: &str) -> Result<bool> {
        let Some(sha256) = checksum::of_file(self.path) else { return Ok(false) };
        let (model, size) = (self.experiment.model, self.experiment.size());
        if Cost::of_run(model, size, last) > QUICK {
            let earlier = LAYOUT.read::<Earlier>(self.outputs.out())?;
            let saved_it = |earlier: Earlier| {
                earlier.command == command && earlier.other_files.iter().any(|file| file.sha256 == sha256)
            };
            return Ok(earlier.is_some_and(saved_it));
        }
        let board = self.experiment.board_at(last)?;
        Ok(checksum::of_output(self.path, |out| self.writer.write(&board, model, out))
            .trying_to("read", self.path)?
            == sha256)
    }

    pub fn draft(&self, board: &Grid) -> Result<(Draft, Entry)> {
        self.writer.check_size(board.size())?;
        let mut draft = Draft::new(self.path)?;
        let sha256 = draft.fill(|out| self.writer.write(board, self.experiment.model, out))?;
        Ok((draft, Entry { name: self.path.display().to_string(), sha256 }))
    }

    pub fn publish(&self, draft: Draft, entry: &Entry, progress: &dyn Progress) -> Result<()> {
        store::make_way(self.path, |path| checksum::of_file(path).as_ref() == Some(&entry.sha256), progress)?;
        draft.publish()
    }
}

/// Replaces whatever has this name, whole or not at all.
pub fn write_board(path: &Path, writer: Writer, board: &Grid, model: Model) -> Result<()> {
    writer.check_size(board.size())?;
    store::write_whole(path, |out| writer.write(board, model, out))
}
