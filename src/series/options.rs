//! The options that turn many files into quadrats, or into one quadrat in time order.

use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use clap::ValueHint::AnyPath;

use super::{Files, Series};
use crate::options::reading::ReadingOptions;
use crate::options::site::load_map;
use crate::options::{Word, options, values};
use crate::output::{copies, is_same_place};
use formats::{Input, Mask, ReadOptions};
use sim::error::{Error, Result};
use sim::grid::Size;
use sim::model::{Scale, TimeUnit};
use sim::progress::Progress;
use sim::wording::excerpt;

options! {
    #[command(next_help_heading = "The plot")]
    pub struct QuadratOptions {
        /// Reduce images and boards to this, keeping their cover; for a list or a pattern, its board
        #[arg(long, value_name = "N|ROWSxCOLS")]
        size: Option<Size>,

        /// The study area: a map that is not 0 inside it
        #[arg(long, value_name = "FILE", value_hint = AnyPath)]
        mask: Option<Input>,

        /// The side of one pixel or cell of the files, such as 0.5mm [default: a raster's own]
        #[arg(long, value_name = "LENGTH")]
        scale: Option<Scale>,

        #[command(flatten)]
        reading: ReadingOptions,
    }
}

impl QuadratOptions {
    pub fn files(&self, inputs: &[Input], series: Option<Series>, progress: &dyn Progress) -> Result<Files> {
        let mask = self.mask.as_ref().map(|mask| load_map(mask, progress)).transpose()?;
        if let Some(map) = mask.as_ref().filter(|map| map.white.is_some()) {
            let name = &map.name;
            progress.note(format!("{name}: its light parts are the study area, and its black parts are not"));
        }
        let options = ReadOptions {
            mask: mask.map(Mask::new).transpose()?.map(Arc::new),
            ..self.reading.options(self.size)
        };
        let (marks, inputs): (Vec<_>, Vec<_>) = inputs.iter().partition(|input| self.is_marks(input));
        marks
            .iter()
            .for_each(|marks| progress.note(format!("left out {}, which holds the marks", marks.name())));
        let inputs = inputs.into_iter().map(Input::rereadable).collect::<Result<_>>()?;
        let files = Files { inputs, options, scale: self.scale, series };
        files.check()?;
        Ok(Files { options: self.reading.with_lesson(files.options, progress)?, ..files })
    }

    /// A wildcard takes in the marks that lie beside the photographs.
    fn is_marks(&self, input: &Input) -> bool {
        let mut marks = self.reading.teach.iter().skip(1).step_by(2).filter_map(Input::path);
        input.path().is_some_and(|path| marks.any(|marks| is_same_place(path, marks).unwrap_or(false)))
    }

    pub fn without_marks(&self, inputs: &[Input]) -> Vec<Input> {
        inputs.iter().filter(|input| !self.is_marks(input)).cloned().collect()
    }

    /// The same, with a lesson read from its copies in `out`.
    pub fn repeated(&self, out: &Path) -> Self {
        let copy = |(place, input)| Input::named(out.join(copies::lesson_name(place, input)));
        let teach = self.reading.teach.iter().enumerate().map(copy).collect();
        Self { reading: ReadingOptions { teach, ..self.reading.clone() }, ..self.clone() }
    }
}

options! {
    #[command(next_help_heading = "One plot over time")]
    pub struct SeriesOptions {
        /// The files show one plot, in time order; the next three flags say so too
        #[arg(long)]
        series: bool,

        /// The time of each file, such as 0,7,21 or 1922:1927:1 [default: 0,1,2...]
        #[arg(long, value_name = "LIST",  allow_hyphen_values = true)]
        times: Option<Times>,

        /// What the times count, such as day or year
        #[arg(long, value_name = "WORD")]
        time_unit: Option<TimeUnit>,

        /// Move a file back into place if the camera has shifted
        #[arg(long)]
        align: bool,
    }
}

impl SeriesOptions {
    pub fn series(&self) -> Option<Series> {
        let is_series = self.series || self.align || self.times.is_some() || self.time_unit.is_some();
        is_series.then(|| Series { times: self.times.clone().map(|times| times.0), align: self.align })
    }
}

#[derive(Clone)]
pub struct Times(Vec<f64>);

impl FromStr for Times {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let time = |item: &String| match item.parse::<f64>() {
            Ok(time) if time.abs() < 1e15 => Ok(time),
            _ => Err(Error::settings(format!(
                "{} is not a time; give numbers, such as 0,7,21 for days",
                excerpt(item)
            ))),
        };
        values::list(text)?.iter().map(time).collect::<Result<_>>().map(Self)
    }
}

impl fmt::Display for Times {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(f64::to_string)).join(","))
    }
}

impl Word for Times {}
