//! Reads a few files side by side, and remembers what the next few need of them.

use std::sync::Arc;

use rayon::prelude::*;
use sim::grid::Grid;

use super::alignment::Alignment;
use super::borrowed_threshold::BorrowedThreshold;
use super::input::{self, Read};
use super::{Files, Observation, Provenance, Unreadable};
use formats::{InDoubt, ReadOptions};
use sim::error::{Error, Result};
use sim::message;
use sim::message::flag;
use sim::model::Scale;
use sim::progress::Progress;
use sim::question::Reason;
use sim::stats::quadrat::Quadrat;

/// With more files than threads at a time, few threads wait for the slowest.
const FILES_PER_THREAD: usize = 4;

pub struct Reader<'a> {
    files: &'a Files,
    next: usize,
    /// The latest threshold on offer, once one has been found or looked for.
    offer: Option<Option<BorrowedThreshold>>,
    last: Option<(usize, Arc<Quadrat>)>,
    alignment: Alignment,
    common_ground: Option<Arc<Grid>>,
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
    /// Looks over a series first, and may ask whether to line it up.
    pub fn new(files: &'a Files, progress: &dyn Progress) -> Result<Self> {
        let alignment = Alignment::of(files, progress)?;
        let is_laid = files.options.ground.is_some()
            || alignment.has_outside
            || alignment.movements.iter().any(Option::is_some);
        let mut reader = Self {
            files,
            next: 0,
            offer: None,
            last: None,
            alignment,
            common_ground: None,
            scale: None,
            has_asked: false,
        };
        if is_laid && files.options.size.is_some() && files.inputs.len() > 1 {
            reader.common_ground = reader.common_ground(progress)?.map(Arc::new);
        }
        Ok(reader)
    }

    /// The pixels that all the files show, unless none lacks any.
    fn common_ground(&self, progress: &dyn Progress) -> Result<Option<Grid>> {
        let inside = |index| {
            let options =
                ReadOptions { size: None, mask: None, preview_side: 1, ..self.options(index, InDoubt::Stop) };
            progress.check().map(|()| formats::read(&self.files.inputs[index], &options).ok()?.inside)
        };
        let both = |one: Option<Grid>, other: Option<Grid>| match (one, other) {
            (Some(one), Some(other)) if one.size() == other.size() => {
                one.combined(&other, |a, b| a & b).map(Some)
            }
            (one, other) => Ok(one.or(other)),
        };
        (0..self.files.inputs.len()).into_par_iter().map(inside).try_reduce(|| None, both)
    }

    fn options(&self, index: usize, in_doubt: InDoubt) -> ReadOptions {
        let (moved, keeps_outside) =
            (self.alignment.movements[index].map(|moved| moved.warp), self.alignment.has_outside);
        let common_ground = self.common_ground.clone();
        ReadOptions { moved, keeps_outside, common_ground, in_doubt, ..self.files.options.clone() }
    }

    fn read(&self, index: usize, in_doubt: InDoubt) -> Result<Read> {
        input::read(&self.files.inputs[index], &self.options(index, in_doubt))
    }

    /// No observation depends on how the files fall into batches.
    pub fn next_batch(&mut self, progress: &dyn Progress) -> Result<Option<Batch>> {
        let (files, first) = (self.files, self.next);
        self.next = files.inputs.len().min(first + FILES_PER_THREAD * rayon::current_num_threads());
        if first == self.next {
            return Ok(None);
        }
        let read = (first..self.next).into_par_iter().with_max_len(1);
        let read = read
            .map(|index| progress.check().map(|()| self.read(index, InDoubt::Stop)))
            .collect::<Result<Vec<_>>>()?;
        let is_unsaid = |read: &Result<Read>| matches!(read, Err(Error::Ambiguous(asked)) if asked.reason == Reason::Unsaid);
        if let Some(place) = read.iter().position(is_unsaid) {
            self.ask(first + place)?;
        }
        // A file that lies elsewhere puts the whole series in doubt.
        if let Some(Err(Error::Settings(cause))) =
            read.iter().find(|read| matches!(read, Err(Error::Settings(_))))
        {
            return Err(Error::settings(cause));
        }
        let loans = read.iter().map(|read| self.loan_for(read, progress)).collect::<Result<Vec<_>>>()?;
        let observations = read.into_par_iter().zip(loans).enumerate().map(|(place, (read, loan))| {
            progress.check().map(|()| self.observation(first + place, read, loan))
        });

        let mut batch = Batch::default();
        for (observation, index) in observations.collect::<Result<Vec<_>>>()?.into_iter().zip(first..) {
            match observation.and_then(|observation| self.after_the_last(observation)) {
                Ok(observation) => batch.observations.push(observation),
                Err(error) => batch.unreadable.push(self.unreadable(index, error)),
            }
        }
        progress.check().map(|()| Some(batch))
    }

    /// Stops with the choices for a file that needs one. A bare plot would show none, so a later file stands in.
    fn ask(&self, index: usize) -> Result<()> {
        let inputs = &self.files.inputs;
        let mut questions =
            [index, (index + inputs.len()) / 2, inputs.len() - 1].into_iter().filter_map(|index| match self
                .read(index, InDoubt::Ask)
            {
                Err(Error::Ambiguous(question)) => Some(question),
                _ => None,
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
        progress: &dyn Progress,
    ) -> Result<Option<BorrowedThreshold>> {
        if let Some(offer) = BorrowedThreshold::offered_by(read) {
            self.offer = Some(Some(offer));
        }
        if self.files.series.is_none() || !BorrowedThreshold::is_needed_by(read) {
            return Ok(None);
        }
        if self.offer.is_none() {
            let offer_of = |index| {
                progress.check().map(|()| BorrowedThreshold::offered_by(&self.read(index, InDoubt::Stop)))
            };
            self.offer =
                Some((0..self.files.inputs.len()).find_map(|index| offer_of(index).transpose()).transpose()?);
        }
        Ok(self.offer.clone().flatten())
    }

    /// In a series, gives an observation the quadrat before it.
    fn after_the_last(&mut self, observation: Observation) -> Result<Observation> {
        if self.files.series.is_none() {
            return Ok(observation);
        }
        let own = observation.quadrat.size();
        let size = self.last.as_ref().map_or(own, |(_, quadrat)| quadrat.size());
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
        let previous = self.last.replace((observation.source.index, observation.quadrat.clone()));
        Ok(Observation { previous, ..observation })
    }

    fn observation(
        &self,
        index: usize,
        read: Result<Read>,
        loan: Option<BorrowedThreshold>,
    ) -> Result<Observation> {
        let files = self.files;
        let borrowed = loan
            .as_ref()
            .and_then(|loan| loan.read(&files.inputs[index], &self.options(index, InDoubt::Stop)));
        let borrowed_threshold = loan.filter(|_| borrowed.is_some());
        let Read { quadrat, mut origin, mapping } = match (borrowed, read) {
            (Some(read), _) => read,
            // Only now is it worth trying the choices.
            (None, Err(Error::Ambiguous(_))) => self.read(index, InDoubt::Ask)?,
            (None, read) => read?,
        };
        let preview = origin.image.as_mut().map(|photo| std::mem::take(&mut photo.preview));
        let source = Provenance {
            index,
            time: files.timeline().map(|timeline| timeline.time(index)),
            date: files.timeline().and_then(|timeline| timeline.date(index)),
            scale: files.scale.or(origin.cell_size).map(|scale| scale.times(mapping.pixels_per_cell())),
            place: origin.georeference.as_ref().map(|file| file.of_board(mapping)),
            in_view: origin.in_view.map_or(quadrat.size().at(0, 0), |pixels| mapping.cells_within(pixels)),
            origin,
            borrowed_threshold,
            moved: self.alignment.movements[index],
            shifted_in_pixels: (),
        };
        Ok(Observation { quadrat: Arc::new(quadrat), previous: None, preview, source })
    }
}
