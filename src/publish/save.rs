//! The `--save` file, which belongs to the user: it is never cleaned up, and never silently replaced.

use std::io::ErrorKind;
use std::path::Path;

use serde::Deserialize;

use super::Outputs;
use super::preview::last_board_if_quick;
use super::run::LAYOUT;
use crate::error::{Error, IoContext, Result};
use crate::formats::{Stamp, Writer};
use crate::grid::{Bookmark, Grid};
use crate::model::Model;
use crate::progress::Progress;
use crate::report::run::emit::START;
use crate::store::{self, Change, Entry, Manifest, checksum};
use crate::study::findings::Results;
use crate::study::single::Single;

pub struct Save<'a> {
    path: &'a Path,
    writer: Writer,
    single: &'a Single,
    outputs: &'a Outputs,
}

/// As much of `run.json` as says which command saved which file. A journal may say nothing of it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Earlier {
    command: String,
    other_files: Vec<Entry>,
}

impl<'a> Save<'a> {
    pub fn new(path: &'a Path, single: &'a Single, outputs: &'a Outputs) -> Result<Self> {
        let writer = Writer::for_path(path)?;
        writer.check_size(single.experiment.size())?;
        let (out, memo) = (outputs.out(), &outputs.places.memo);
        let what = if LAYOUT.claim_on(out, path)?.is_some() || store::is_within(path, memo)? {
            "a name that biomat uses for its own output"
        } else if store::names_a_folder(path) || store::is_within(out, path)? || store::is_within(memo, path)?
        {
            "a folder"
        } else {
            return Ok(Self { path, writer, single, outputs });
        };
        Err(Error::settings(format!("{} is {what}; choose another for --save", path.display())))
    }

    /// Fails now if writing would fail later, or would replace other contents.
    pub fn check(&self, command: &str, progress: &dyn Progress) -> Result<()> {
        store::protect(self.path, |_| true, self.outputs.force, progress)?;
        if store::is_taken(self.path) && !self.outputs.force && !self.holds_the_result(command, progress)? {
            return Err(Error::Conflict(format!(
                "{} already exists, and this run would replace it. Nothing was changed. \
                 Choose another --save name, or add --force to keep it as a numbered backup",
                self.path.display()
            )));
        }
        Ok(())
    }

    fn holds_the_result(&self, command: &str, progress: &dyn Progress) -> Result<bool> {
        let expected = match last_board_if_quick(self.single, progress)? {
            Some((last, board)) => {
                vec![self.checksum_of(
                    &board,
                    self.single.experiment.bookmark(last),
                    self.writer,
                    self.path,
                )?]
            }
            None => self.saved_earlier(command)?,
        };
        Ok(!expected.is_empty()
            && checksum::of_file(self.path).is_some_and(|found| expected.contains(&found)))
    }

    /// The checksums of what this same run wrote outside the folder, whether or not it finished.
    fn saved_earlier(&self, command: &str) -> Result<Vec<String>> {
        // The command names only the copies of a given start and of maps, so those must be the same too.
        let start = self.single.experiment.given_start();
        let start = start
            .map(|board| {
                self.checksum_of(board, self.single.experiment.resumed_from(), Writer::Rle, START.as_ref())
            })
            .transpose()?;
        let survey = &self.single.survey;
        let maps = survey
            .copies()
            .map(|copy| checksum::of_output(copy.name().as_ref(), |out| survey.write_copy(copy, out)));
        let maps = maps.collect::<Result<Vec<_>, _>>().trying_to("write", self.outputs.out())?;
        let is_same_run = |Manifest { body, files, .. }: &Manifest<Earlier>| {
            body.command == command
                && start.iter().chain(&maps).all(|sum| files.iter().any(|file| file.sha256 == *sum))
        };
        let records = LAYOUT.records(self.outputs.out())?.into_iter().filter(is_same_run);
        Ok(records.flat_map(|record| record.body.other_files).map(|file| file.sha256).collect())
    }

    fn checksum_of(
        &self,
        board: &Grid,
        bookmark: Option<Bookmark>,
        writer: Writer,
        name: &Path,
    ) -> Result<String> {
        checksum::of_output(name, |out| {
            writer.write(board, self.single.experiment.stamp(board, bookmark), out)
        })
        .trying_to("write", name)
    }

    pub fn stage(&self, Results { board, last, .. }: &Results, change: &mut Change) -> Result<Entry> {
        let stamp = self.single.experiment.stamp(board, self.single.experiment.bookmark(last.iteration));
        self.writer.check_size(board.size())?;
        change.write(self.path, |_| false, |out| self.writer.write(board, stamp, out))
    }
}

/// Whether [`write_board`] would replace something.
pub fn would_replace(path: &Path) -> bool {
    store::is_taken(path) && !path.is_dir()
}

/// Replaces any file of this name that is not read-only, whole or not at all.
pub fn write_board(path: &Path, writer: Writer, board: &Grid, model: Model) -> Result<()> {
    writer.check_size(board.size())?;
    if store::names_a_folder(path) {
        return Err(ErrorKind::IsADirectory.into()).trying_to("write", path);
    }
    if store::is_read_only(path) {
        return Err(ErrorKind::PermissionDenied.into()).trying_to("write", path);
    }
    let mut change = Change::new(&());
    change.write(path, |_| true, |out| writer.write(board, Stamp::of(board, model, None), out))?;
    change.commit()
}
