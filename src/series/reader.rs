//! Reads a few files side by side, and remembers what the next few need of them.

use std::sync::Arc;

use rayon::prelude::*;

use super::borrowed_threshold;
use super::borrowed_threshold::{BorrowedThreshold, ThresholdRole};
use super::input;
use super::input::Read;
use super::{Files, Observation, Provenance, Series, Unreadable, movement};
use formats::{Input, ReadOptions, Topic, by_majority};
use sim::error::{Error, Result};
use sim::grid::Size;
use sim::message;
use sim::message::flag;
use sim::model::Scale;
use sim::progress::Progress;
use sim::stats::quadrat::{Match, Quadrat, Shift};

/// With more files than threads at a time, few threads wait for the slowest.
const FILES_PER_THREAD: usize = 4;

pub struct Reader<'a> {
    files: &'a Files,
    next: usize,
    /// The latest threshold on offer, once one has been found or looked for.
    offer: Option<Option<BorrowedThreshold>>,
    /// The last plot as it was read, and as it was given out.
    last_read: Option<Arc<Quadrat>>,
    last_given: Option<Arc<Quadrat>>,
    last_finest: Option<Arc<Quadrat>>,
    /// How far the camera has moved since the first observation.
    drift: Shift,
    /// That of the first observation that has one.
    scale: Option<Scale>,
}

/// The observations of a few files in their order, and those of the files that gave none.
#[derive(Default)]
pub struct Batch {
    pub observations: Vec<Observation>,
    pub unreadable: Vec<Unreadable>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(files: &'a Files) -> Self {
        Self {
            files,
            next: 0,
            offer: None,
            last_read: None,
            last_given: None,
            last_finest: None,
            drift: Shift::NONE,
            scale: None,
        }
    }

    /// No observation depends on how the files fall into batches.
    pub fn next_batch(&mut self, progress: &dyn Progress) -> Result<Option<Batch>> {
        let (files, first) = (self.files, self.next);
        self.next = files.inputs.len().min(first + FILES_PER_THREAD * rayon::current_num_threads());
        if first == self.next {
            return Ok(None);
        }
        let read = files.inputs[first..self.next].par_iter().with_max_len(1).map(|input| {
            progress.check()?;
            let read = input::read(input, &files.options);
            Ok((files.series.as_ref().map(|_| ThresholdRole::of(input, &read, &files.options)), read))
        });
        let (standings, read): (Vec<_>, Vec<_>) = read.collect::<Result<_>>()?;
        let loans = standings.into_iter().map(|standing| self.loan_for(standing, progress));
        let loans = loans.collect::<Result<Vec<_>>>()?;
        let observations = read.into_par_iter().zip(loans).enumerate().map(|(place, (read, loan))| {
            progress.check().map(|()| observation(files, first + place, read, loan))
        });

        let mut batch = Batch::default();
        for (observation, index) in observations.collect::<Result<Vec<_>>>()?.into_iter().zip(first..) {
            match observation.and_then(|observation| self.after_the_last(observation)) {
                Ok(observation) => batch.observations.push(observation),
                Err(error) => batch.unreadable.push(Unreadable {
                    index,
                    name: files.inputs[index].name(),
                    error: error.into(),
                }),
            }
        }
        if let Some(series) = &files.series {
            self.follow_the_camera(&mut batch.observations, series, progress)?;
        }
        progress.check().map(|()| Some(batch))
    }

    /// A photograph borrows from the latest one before it that can lend, or else from the first after it.
    fn loan_for(
        &mut self,
        standing: Option<ThresholdRole>,
        progress: &dyn Progress,
    ) -> Result<Option<BorrowedThreshold>> {
        let Files { inputs, options, .. } = self.files;
        match standing.unwrap_or(ThresholdRole::Neither) {
            ThresholdRole::Lends(loan) => self.offer = Some(Some(loan)),
            ThresholdRole::Borrows(_) => {
                if self.offer.is_none() {
                    let standing = |input: &Input| {
                        progress
                            .check()
                            .map(|()| ThresholdRole::of(input, &input::read(input, options), options))
                    };
                    self.offer = Some(borrowed_threshold::first_offer(inputs.iter().map(standing))?);
                }
                return Ok(self.offer.clone().flatten());
            }
            ThresholdRole::Neither => {}
        }
        Ok(None)
    }

    /// In a series, gives an observation the plot before it, as that was read.
    fn after_the_last(&mut self, observation: Observation) -> Result<Observation> {
        if self.files.series.is_none() {
            return Ok(observation);
        }
        let own = observation.quadrat.size();
        if let Some(size) = self.last_read.as_ref().map(|quadrat| quadrat.size()).filter(|&size| size != own)
        {
            let cause = message!(
                "it has {own} cells, but the series has {size}; give files of one size, or cut them with {}",
                flag("crop")
            );
            return Err(Error::input(observation.source.origin.name, cause));
        }
        self.scale = self.scale.or(observation.source.scale);
        if let Some((own, first)) =
            observation.source.scale.zip(self.scale).filter(|&(own, first)| !own.is_about(first))
        {
            let [own, first] = [own, first].map(|scale| scale.length(1.0));
            let cause = format!(
                "its cells are {own} wide, but the series' are {first}; resample it to the same grid"
            );
            return Err(Error::input(observation.source.origin.name, cause));
        }
        // Another camera has other pixels.
        let finest = match self.last_finest.as_ref().map(|quadrat| quadrat.size()) {
            Some(size) if size != observation.finest.size() => Arc::new(observation.finest.resampled(size)?),
            _ => observation.finest,
        };
        let (previous, finest_before) =
            (self.last_read.replace(observation.quadrat.clone()), self.last_finest.replace(finest.clone()));
        Ok(Observation { previous, finest, finest_before, ..observation })
    }

    fn follow_the_camera(
        &mut self,
        observations: &mut [Observation],
        series: &Series,
        progress: &dyn Progress,
    ) -> Result<()> {
        observations.par_iter_mut().with_max_len(1).try_for_each(
            |Observation { quadrat, finest, finest_before, source, .. }| {
                if let Some(before) = finest_before {
                    source.shifted = Match::between(before, finest)?.filter(movement::is_clear);
                    source.shifted_in_pixels = source.shifted.is_some() && finest.size() != quadrat.size();
                }
                progress.check()
            },
        )?;
        for Observation { quadrat, previous, source, mask, finest, .. } in
            observations.iter_mut().filter(|_| series.align)
        {
            self.drift = self.drift + source.shifted.map_or(Shift::NONE, |found| found.shift);
            let (size, pixels) = (quadrat.size(), finest.size());
            if self.drift != Shift::NONE || size != pixels {
                let moved = finest.reframed(pixels.at(self.drift.down, self.drift.right))?;
                let aligned = reduced(moved, size)?.within(mask.as_deref())?;
                if aligned.domain().count() == 0 {
                    let cause =
                        "it has drifted right off the first file's ground; measure the series in parts";
                    return Err(Error::input(&source.origin.name, cause));
                }
                *quadrat = Arc::new(aligned);
            }
            let in_cells = |steps: i64| (steps as f64 * size.cols as f64 / pixels.cols as f64).round() as i64;
            source.aligned_by =
                Some(Shift { down: in_cells(self.drift.down), right: in_cells(self.drift.right) });
            *previous = self.last_given.replace(quadrat.clone());
        }
        Ok(())
    }
}

fn observation(
    files: &Files,
    index: usize,
    read: Result<Read>,
    loan: Option<BorrowedThreshold>,
) -> Result<Observation> {
    let Read { quadrat, mut origin, pixels_per_cell, mask } = match &loan {
        Some(loan) => input::read(
            &files.inputs[index],
            &ReadOptions { threshold: Some(loan.threshold), ..files.options.clone() },
        )?,
        None => read?,
    };
    let quadrat = Arc::new(quadrat);
    let finest = match files.series {
        Some(Series { align: true, .. }) if pixels_per_cell > 1.0 => {
            // It will be reduced afresh.
            origin.notes.retain(|note| note.topic != Topic::CoverChanged);
            Arc::new(input::unreduced(&files.inputs[index], &files.options, &origin)?)
        }
        _ => quadrat.clone(),
    };
    let preview = origin.image.as_mut().map(|photo| std::mem::take(&mut photo.preview));
    let scale = files.scale.or(origin.cell_size).map(|scale| scale.times(pixels_per_cell));
    let time = files.time_of(index);
    let source = Provenance {
        index,
        time,
        origin,
        scale,
        borrowed_threshold: loan,
        shifted: None,
        shifted_in_pixels: false,
        aligned_by: None,
    };
    Ok(Observation { quadrat, previous: None, preview, source, mask, finest, finest_before: None })
}

fn reduced(quadrat: Quadrat, size: Size) -> Result<Quadrat> {
    if quadrat.size() == size {
        return Ok(quadrat);
    }
    by_majority(quadrat.cells(), quadrat.inside(), size)
        .and_then(|(cells, inside)| Quadrat::new(cells, Some(inside)))
}
