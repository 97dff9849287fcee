//! The `--save` file, which belongs to the user: it is never cleaned up, and never silently replaced.

use std::path::Path;

use serde::Deserialize;
use sim::message;
use sim::message::{flag, switch};

use super::findings::Results;
use super::look_ahead::last_board_if_quick;
use super::simulation::Simulation;
use crate::output::destination::Outputs;
use crate::output::file_names::run::{LAYOUT, START};
use crate::output::{self, Entry, Manifest, Transaction, checksum};
use formats::{Stamp, Writer};
use sim::error::{Error, IoContext, Result};
use sim::grid::Grid;
use sim::progress::Progress;

pub struct Save<'a> {
    path: &'a Path,
    writer: Writer,
    simulation: &'a Simulation,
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
    pub fn new(path: &'a Path, simulation: &'a Simulation, outputs: &'a Outputs) -> Result<Self> {
        let writer = Writer::for_path(path)?;
        writer.check_size(simulation.experiment.size())?;
        let (out, memo) = (outputs.out(), &outputs.places.memo);
        let what = if LAYOUT.claim_on(out, path)?.is_some() || output::is_within(path, memo)? {
            "a name that biomat uses for its own output"
        } else if output::names_a_folder(path)
            || output::is_within(out, path)?
            || output::is_within(memo, path)?
        {
            "a folder"
        } else {
            return Ok(Self { path, writer, simulation, outputs });
        };
        Err(Error::settings(message!("{} is {what}; choose another for {}", path.display(), flag("save"))))
    }

    /// Fails now if writing would fail later, or would replace other contents.
    pub fn check(&self, command: &str, progress: &dyn Progress) -> Result<()> {
        output::protect(self.path, |_| true, self.outputs.force, progress)?;
        if output::is_taken(self.path) && !self.outputs.force && !self.holds_the_result(command, progress)? {
            return Err(Error::conflict(message!(
                "{} already exists, and this run would replace it. Nothing was changed. \
                 Choose another {} name, or add {} to keep it as a numbered backup",
                self.path.display(),
                flag("save"),
                switch("force")
            )));
        }
        Ok(())
    }

    fn holds_the_result(&self, command: &str, progress: &dyn Progress) -> Result<bool> {
        let experiment = &self.simulation.experiment;
        let expected = match last_board_if_quick(self.simulation, progress)? {
            Some((last, board)) => {
                let stamp = Stamp::of_experiment(experiment, &board, experiment.stream_position(last));
                vec![checksum_of(self.path, self.writer, &board, stamp)?]
            }
            None => self.saved_earlier(command)?,
        };
        Ok(!expected.is_empty()
            && checksum::of_file(self.path).is_some_and(|found| expected.contains(&found)))
    }

    /// The checksums of what this same run wrote outside the folder, whether or not it finished.
    fn saved_earlier(&self, command: &str) -> Result<Vec<String>> {
        // The command names only the copies of a given start and of maps, so those must be the same too.
        let Simulation { experiment, site_plan, .. } = self.simulation;
        let mut copies = Vec::new();
        if let Some(start) = experiment.given_start() {
            let stamp = Stamp::of_experiment(experiment, start, experiment.resumed_from());
            copies.push(checksum_of(START.as_ref(), Writer::Rle, start, stamp)?);
        }
        for copy in site_plan.copies() {
            let sum = checksum::of_output(copy.name().as_ref(), |out| site_plan.write_copy(copy, out));
            copies.push(sum.trying_to("write", self.outputs.out())?);
        }
        let is_same_run = |Manifest { body, files, .. }: &Manifest<Earlier>| {
            body.command == command && copies.iter().all(|sum| files.iter().any(|file| file.sha256 == *sum))
        };
        let records = LAYOUT.records(self.outputs.out())?.into_iter().filter(is_same_run);
        Ok(records.flat_map(|record| record.body.other_files).map(|file| file.sha256).collect())
    }

    pub fn stage(&self, results: &Results, transaction: &mut Transaction) -> Result<Entry> {
        let (experiment, board) = (&self.simulation.experiment, &results.board);
        let stamp =
            Stamp::of_experiment(experiment, board, experiment.stream_position(results.last.iteration));
        self.writer.check_size(board.size())?;
        transaction.write(self.path, |_| false, |out| self.writer.write(board, stamp, out))
    }
}

fn checksum_of(name: &Path, writer: Writer, board: &Grid, stamp: Stamp) -> Result<String> {
    checksum::of_output(name, |out| writer.write(board, stamp, out)).trying_to("write", name)
}
