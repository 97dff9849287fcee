//! Reads a few files side by side, and remembers what the next few need of them.

use std::sync::Arc;

use rayon::prelude::*;

use super::borrowed_threshold::BorrowedThreshold;
use super::input::{self, Read};
use super::{Files, Observation, Provenance, Series, Unreadable, movement};
use formats::{InDoubt, ReadOptions, reduced};
use sim::error::{Error, Result};
use sim::message;
use sim::message::flag;
use sim::model::Scale;
use sim::progress::Progress;
use sim::question::Reason;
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
    has_asked: bool,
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
            has_asked: false,
        }
    }

    /// No observation depends on how the files fall into batches.
    pub fn next_batch(&mut self, progress: &dyn Progress) -> Result<Option<Batch>> {
        let (files, first) = (self.files, self.next);
        self.next = files.inputs.len().min(first + FILES_PER_THREAD * rayon::current_num_threads());
        if first == self.next {
            return Ok(None);
        }
        let options = &ReadOptions { in_doubt: InDoubt::Stop, ..files.options.clone() };
        let read = files.inputs[first..self.next].par_iter().with_max_len(1);
        let read = read
            .map(|input| progress.check().map(|()| input::read(input, options)))
            .collect::<Result<Vec<_>>>()?;
        let is_unsaid = |read: &Result<Read>| matches!(read, Err(Error::Ambiguous(asked)) if asked.reason == Reason::Unsaid);
        if let Some(place) = read.iter().position(is_unsaid) {
            self.ask(first + place)?;
        }
        let loans =
            read.iter().map(|read| self.loan_for(read, options, progress)).collect::<Result<Vec<_>>>()?;
        let observations = read.into_par_iter().zip(loans).enumerate().map(|(place, (read, loan))| {
            progress.check().map(|()| observation(files, first + place, read, loan))
        });

        let mut batch = Batch::default();
        for (observation, index) in observations.collect::<Result<Vec<_>>>()?.into_iter().zip(first..) {
            match observation.and_then(|observation| self.after_the_last(observation)) {
                Ok(observation) => batch.observations.push(observation),
                Err(error) => batch.unreadable.push(self.unreadable(index, error)),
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

    /// Stops with the choices for a file that needs one. A bare plot would show none, so a later file stands in.
    fn ask(&self, index: usize) -> Result<()> {
        let Files { inputs, options, .. } = self.files;
        let mut questions =
            [index, (index + inputs.len()) / 2, inputs.len() - 1].into_iter().filter_map(|index| {
                match input::read(&inputs[index], options) {
                    Err(Error::Ambiguous(question)) => Some(question),
                    _ => None,
                }
            });
        let Some(first) = questions.next() else { return Ok(()) };
        let better = if first.is_featureless && index + 1 < inputs.len() {
            questions.find(|other| !other.is_featureless)
        } else {
            None
        };
        Err(Error::Ambiguous(better.unwrap_or(first)))
    }

    fn unreadable(&mut self, index: usize, error: Error) -> Unreadable {
        let (name, message) = (self.files.inputs[index].name(), error.message());
        let question = match error {
            Error::Ambiguous(question) if !std::mem::replace(&mut self.has_asked, true) => Some(question),
            _ => None,
        };
        Unreadable { index, name, error: message, question }
    }

    /// A photograph borrows from the latest one before it that can lend, or else from the first after it.
    fn loan_for(
        &mut self,
        read: &Result<Read>,
        options: &ReadOptions,
        progress: &dyn Progress,
    ) -> Result<Option<BorrowedThreshold>> {
        if let Some(offer) = BorrowedThreshold::offered_by(read) {
            self.offer = Some(Some(offer));
        }
        if self.files.series.is_none() || !BorrowedThreshold::is_needed_by(read) {
            return Ok(None);
        }
        if self.offer.is_none() {
            let offer_of = |input| {
                progress.check().map(|()| BorrowedThreshold::offered_by(&input::read(input, options)))
            };
            self.offer =
                Some(self.files.inputs.iter().find_map(|input| offer_of(input).transpose()).transpose()?);
        }
        Ok(self.offer.clone().flatten())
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
                let aligned = reduced(&moved, size, mask.as_deref())?;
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
    let borrowed = loan.as_ref().and_then(|loan| loan.read(input, options));
    let loan = loan.filter(|_| borrowed.is_some());
    let Read { quadrat, mut origin, pixels_per_cell, mask } = match (borrowed, read) {
        (Some(read), _) => read,
        // Only now is it worth trying the choices.
        (None, Err(Error::Ambiguous(_))) => input::read(input, options)?,
        (None, read) => read?,
    };
    let quadrat = Arc::new(quadrat);
    let finest = match files.series {
        Some(Series { align: true, .. }) if pixels_per_cell > 1.0 => {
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
