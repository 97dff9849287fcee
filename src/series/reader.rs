//! Reads a few files side by side, and remembers what the next few need of them.

use std::sync::Arc;

use rayon::prelude::*;

use super::borrowed_threshold::{self, BorrowedThreshold, ThresholdRole};
use super::input::{self, Read};
use super::{Files, Observation, Provenance, Series, Unreadable, movement};
use formats::{ReadOptions, Topic, by_majority};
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
    /// The last quadrat as it was read, and as it was given out.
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
    pub fn new(files: &'a Files) -> Self {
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
        let (roles, read): (Vec<_>, Vec<_>) = read.collect::<Result<_>>()?;
        let loans = roles.into_iter().map(|role| self.loan_for(role, progress));
        let loans = loans.collect::<Result<Vec<_>>>()?;
        let observations = read.into_par_iter().zip(loans).enumerate().map(|(place, (read, loan))| {
            progress.check().map(|()| observation(files, first + place, read, loan))
        });

        let mut batch = Batch::default();
        for (observation, index) in observations.collect::<Result<Vec<_>>>()?.into_iter().zip(first..) {
            match observation.and_then(|observation| self.after_the_last(observation)) {
                Ok(observation) => batch.observations.push(observation),
                Err(error) => {
                    let name = files.inputs[index].name();
                    batch.unreadable.push(Unreadable { index, name, error: error.into() });
                }
            }
        }
        if let Some(series) = &files.series {
            find_shifts(&mut batch.observations, progress)?;
            if series.align {
                self.align(&mut batch.observations)?;
            }
        }
        progress.check().map(|()| Some(batch))
    }

    /// A photograph borrows from the latest one before it that can lend, or else from the first after it.
    fn loan_for(
        &mut self,
        role: Option<ThresholdRole>,
        progress: &dyn Progress,
    ) -> Result<Option<BorrowedThreshold>> {
        let Files { inputs, options, .. } = self.files;
        match role.unwrap_or(ThresholdRole::Neither) {
            ThresholdRole::Lends(loan) => self.offer = Some(Some(loan)),
            ThresholdRole::Borrows(_) => {
                if self.offer.is_none() {
                    let roles = inputs.iter().map(|input| {
                        progress.check()?;
                        Ok(ThresholdRole::of(input, &input::read(input, options), options))
                    });
                    self.offer = Some(borrowed_threshold::first_offer(roles)?);
                }
                return Ok(self.offer.clone().flatten());
            }
            ThresholdRole::Neither => {}
        }
        Ok(None)
    }

    /// In a series, gives an observation the quadrat before it, as that was read.
    fn after_the_last(&mut self, observation: Observation) -> Result<Observation> {
        if self.files.series.is_none() {
            return Ok(observation);
        }
        let own = observation.quadrat.size();
        let size = self.last_read.as_ref().map_or(own, |quadrat| quadrat.size());
        if size != own {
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
        let previous = self.last_read.replace(observation.quadrat.clone());
        let finest_before = self.last_finest.replace(finest.clone());
        Ok(Observation { previous, finest, finest_before, ..observation })
    }

    /// Moves each observation back onto the first.
    fn align(&mut self, observations: &mut [Observation]) -> Result<()> {
        for Observation { quadrat, previous, source, mask, finest, .. } in observations {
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

fn find_shifts(observations: &mut [Observation], progress: &dyn Progress) -> Result<()> {
    observations.par_iter_mut().with_max_len(1).try_for_each(|observation| {
        let Observation { quadrat, finest, finest_before, source, .. } = observation;
        if let Some(before) = finest_before {
            source.shifted = Match::between(before, finest)?.filter(movement::is_clear);
            source.shifted_in_pixels = source.shifted.is_some() && finest.size() != quadrat.size();
        }
        progress.check()
    })
}

fn observation(
    files: &Files,
    index: usize,
    read: Result<Read>,
    loan: Option<BorrowedThreshold>,
) -> Result<Observation> {
    let (input, options) = (&files.inputs[index], &files.options);
    let Read { quadrat, mut origin, pixels_per_cell, mask } = match &loan {
        Some(loan) => {
            input::read(input, &ReadOptions { threshold: Some(loan.threshold), ..options.clone() })?
        }
        None => read?,
    };
    let quadrat = Arc::new(quadrat);
    let finest = match files.series {
        Some(Series { align: true, .. }) if pixels_per_cell > 1.0 => {
            // It will be reduced afresh.
            origin.notes.retain(|note| note.topic != Topic::CoverChanged);
            Arc::new(input::unreduced(input, options, &origin)?)
        }
        _ => quadrat.clone(),
    };
    let preview = origin.image.as_mut().map(|photo| std::mem::take(&mut photo.preview));
    let scale = files.scale.or(origin.cell_size).map(|scale| scale.times(pixels_per_cell));
    let time =
        files.series.as_ref().map(|series| series.times.as_ref().map_or(index as f64, |times| times[index]));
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
