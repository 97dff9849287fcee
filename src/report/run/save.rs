//! The `--save` file, which belongs to the user: it is never cleaned up, and never silently replaced.

use std::path::Path;

use crate::error::{Error, IoContext, Result};
use crate::formats::{self, ReadOptions, Writer};
use crate::grid::Grid;
use crate::model::Edges;
use crate::progress::Progress;
use crate::store::{self, Draft, Entry, checksum};
use crate::study::single::Single;

pub struct Save<'a> {
    path: &'a Path,
    writer: Writer,
}

impl<'a> Save<'a> {
    pub fn new(path: &'a Path, single: &Single) -> Result<Self> {
        let writer = Writer::for_path(path)?;
        writer.check_size(single.experiment.size())?;
        Ok(Self { path, writer })
    }

    /// Refuses a target that holds anything but what this run will save.
    pub fn check_target(&self, single: &Single, last: u64, progress: &dyn Progress) -> Result<()> {
        if !store::is_taken(self.path) {
            return Ok(());
        }
        // Only the last board can prove the file the same, so first rule out what plainly is not.
        let model = single.experiment.model;
        let options = ReadOptions { format: Some(self.writer.format()), ..ReadOptions::default() };
        let plausible = self.path.is_file()
            && formats::read_file(self.path, &options).is_ok_and(|file| {
                (model.edges() == Edges::Infinite || file.cells.size() == single.experiment.size())
                    && (matches!(self.writer, Writer::Csv | Writer::Npy) || file.model == model.into())
            });
        if plausible {
            progress.begin("comparing with the saved board", last);
            let mut run = single.start()?;
            run.skip_to(last, progress)?;
            let board = run.into_board()?;
            let same = checksum::of_output(self.path, |out| self.writer.write(&board, model, out))
                .trying_to("read", self.path)?;
            if checksum::of_file(self.path) == Some(same) {
                return Ok(());
            }
        }
        Err(Error::Conflict(format!(
            "{} already exists with other contents. Nothing was changed. \
             Choose another --save name, or add --force to keep it as a numbered backup",
            self.path.display()
        )))
    }

    pub fn draft(&self, board: &Grid, single: &Single) -> Result<(Draft, Entry)> {
        self.writer.check_size(board.size())?;
        let mut draft = Draft::new(self.path)?;
        let sha256 = draft.fill(|out| self.writer.write(board, single.experiment.model, out))?;
        Ok((draft, Entry { name: self.path.display().to_string(), sha256 }))
    }

    pub fn publish(&self, draft: Draft, entry: &Entry, progress: &dyn Progress) -> Result<()> {
        if store::is_taken(self.path) && checksum::of_file(self.path).as_ref() != Some(&entry.sha256) {
            store::back_up(self.path, progress)?;
        }
        draft.publish()
    }
}
