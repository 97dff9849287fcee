//! Boards and photographs measured as they are, with no simulation and nothing wrapped.

mod change;
mod charts;
pub mod command;
pub mod memo;
mod names;
pub mod options;
mod pictures;
mod record;
mod row;
pub mod summary;
pub mod tables;
mod verdicts;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::series::{Files, Observation, Reader, Unreadable};
pub use change::Change;
pub use row::{InUnits, Row};
use sim::error::{Error, Result};
use sim::model::TimeUnit;
use sim::progress::Progress;
use sim::stats::Connectivity;
use sim::stats::quadrat::{Overlap, Patches, Quadrat};
use tables::PatchRow;
use verdicts::Verdicts;

const MOST_KEPT_BYTES: usize = 64 << 20;
const REPLAYED_AT_A_TIME: usize = 16;

pub struct Measurement {
    pub files: Files,
    pub connectivity: Connectivity,
    /// What the times of a series count.
    pub time_unit: Option<TimeUnit>,
    /// What was read and found, if it has been run before and that was kept.
    cache: Option<(Vec<Observation>, Findings)>,
}

/// One file, for as long as its cells and patches are in memory.
pub struct Measured<'a> {
    pub observation: &'a Observation,
    pub row: &'a Row,
    pub patches: &'a Patches<'a>,
}

#[derive(Clone)]
pub struct Findings {
    /// One for each file that could be read, so at least one.
    pub rows: Vec<Row>,
    pub unreadable: Vec<Unreadable>,
    /// The first and last quadrats of a series of two or more.
    pub ends: Option<[Arc<Quadrat>; 2]>,
    /// Those two, over the ground that both show.
    pub overall: Option<Overlap>,
    pub pace: Option<Change>,
    pub verdicts: Verdicts,
}

impl Measurement {
    /// Files go to `each` side by side, and what it makes of them to `keep` in their order, so memory
    /// does not grow with their number. It is an error if no file can be read.
    pub fn run<T: Send>(
        &self,
        progress: &dyn Progress,
        each: impl Fn(Measured) -> Result<T> + Sync,
        mut keep: impl FnMut(T) -> Result<()>,
    ) -> Result<Findings> {
        if let Some((observations, findings)) = &self.cache {
            let batches = observations.chunks(REPLAYED_AT_A_TIME);
            for (observations, rows) in batches.zip(findings.rows.chunks(REPLAYED_AT_A_TIME)) {
                let made = observations.par_iter().zip(rows).map(|(observation, row)| {
                    progress.check()?;
                    let patches = &observation.quadrat.patches(self.connectivity)?;
                    each(Measured { observation, row, patches })
                });
                made.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(&mut keep)?;
            }
            return Ok(findings.clone());
        }
        let mut reader = Reader::new(&self.files, progress)?;
        let (mut rows, mut unreadable, mut ends) = (Vec::new(), Vec::new(), None::<[Arc<Quadrat>; 2]>);
        progress.begin("measuring", self.files.inputs.len() as u64);
        while let Some(batch) = reader.next_batch(progress)? {
            let measured = batch.observations.par_iter().with_max_len(1).map(|observation| {
                progress.check()?;
                let patches = observation.quadrat.patches(self.connectivity)?;
                let row = Row::of(observation, &patches, self.connectivity, self.files.timeline())?;
                let made = each(Measured { observation, row: &row, patches: &patches })?;
                progress.advance(1).map(|()| (row, made))
            });
            for (row, made) in measured.collect::<Result<Vec<_>>>()? {
                keep(made)?;
                rows.push(row);
            }
            for Observation { quadrat, previous, .. } in batch.observations {
                ends = ends
                    .map(|[first, _]| first)
                    .or(previous.map(|(_, quadrat)| quadrat))
                    .map(|first| [first, quadrat]);
            }
            progress.advance(batch.unreadable.len() as u64)?;
            unreadable.extend(batch.unreadable);
        }
        let pace =
            ends.as_ref().zip(rows.first().zip(rows.last())).map(|([first, last], (earliest, latest))| {
                Change::of(
                    earliest.source.index,
                    first,
                    last,
                    latest.source.time.unwrap_or(0.0) - earliest.source.time.unwrap_or(0.0),
                )
            });
        let pace = pace.transpose()?;
        let overall = pace.map(|pace| pace.overlap);
        let verdicts = Verdicts::of(&rows, overall).ok_or_else(|| nothing_read(&unreadable, progress))?;
        Ok(Findings { rows, unreadable, ends, overall, pace, verdicts })
    }

    /// Runs it and returns each file's patches. If the files are few or small it keeps their cells, to be drawn later.
    pub fn run_and_cache(&mut self, progress: &dyn Progress) -> Result<(Findings, Vec<Vec<PatchRow>>)> {
        let (bytes, mut patches, mut observations) = (AtomicUsize::new(0), Vec::new(), Vec::new());
        let copy = |file: Measured| {
            let has_room = bytes.fetch_add(file.observation.bytes(), Relaxed) < MOST_KEPT_BYTES;
            Ok((tables::patch_rows(&file).collect(), has_room.then(|| file.observation.clone())))
        };
        let findings = self.run(progress, copy, |(rows, observation)| {
            patches.push(rows);
            observations.extend(observation);
            Ok(())
        })?;
        if observations.len() == findings.rows.len() {
            self.cache = Some((observations, findings.clone()));
        }
        Ok((findings, patches))
    }
}

fn nothing_read(unreadable: &[Unreadable], progress: &dyn Progress) -> Error {
    if let Some(question) = unreadable.iter().find_map(|file| file.question.clone()) {
        return Error::Ambiguous(question);
    }
    if let [only] = unreadable {
        return Error::input("nothing was measured", &only.error);
    }
    unreadable.iter().for_each(|file| progress.warn(&file.error));
    Error::input("nothing was measured", format!("none of the {} files could be read", unreadable.len()))
}

#[cfg(test)]
mod tests {
    use super::verdicts::Trend;
    use super::*;
    use crate::series::Series;
    use formats::Input;

    #[test]
    fn a_series_needs_no_folder_and_goes_on_past_an_unreadable_file() {
        let inputs = ["1,0,0\n0,0,0\n0,0,1\n", "", "1,1,0\n1,1,0\n0,0,0\n", "1,1,1\n1,1,1\n0,0,0\n"]
            .map(|text| Input::file("plot".into(), "plot".into(), Some(Arc::new(text))));
        let series = Some(Series::default());
        let files = Files {
            inputs: inputs.into(),
            options: Default::default(),
            scale: None,
            series,
            are_placed: vec![false; 4],
        };
        let measurement =
            Measurement { files, connectivity: Connectivity::Four, time_unit: None, cache: None };
        let mut patches = Vec::new();
        let keep = |count| {
            patches.push(count);
            Ok(())
        };
        let findings = measurement.run(&(), |file| Ok(file.patches.iter().count()), keep).unwrap();
        let changes = findings.rows.iter().map(|row| (row.source.time, row.gained, row.lost));
        assert_eq!(
            Vec::from_iter(changes),
            [(Some(0.0), None, None), (Some(2.0), Some(3), Some(1)), (Some(3.0), Some(2), Some(0))]
        );
        assert_eq!((patches, findings.unreadable.len()), (vec![2, 1, 1], 1));
        assert_eq!(findings.overall, Some(Overlap { cells: 9, first: 2, second: 6, both: 1 }));
        assert_eq!(findings.verdicts.history.unwrap().trend, Trend::Rose);
    }
}
