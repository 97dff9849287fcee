//! The flags that turn many files into plots, or into one plot in time order.

use std::path::Path;
use std::sync::Arc;

use clap::Args;
use clap::ValueHint::AnyPath;

use super::{Files, Series};
use crate::options::inputs::shell_input;
use crate::options::reading::ReadArgs;
use crate::options::values;
use formats::{Input, Mask, ReadOptions};
use sim::error::{Error, Result};
use sim::grid::Size;
use sim::model::{Scale, TimeUnit};
use sim::progress::Progress;
use sim::words::excerpt;

#[derive(Args)]
#[command(next_help_heading = "The plot")]
pub struct PlotArgs {
    /// Reduce images and boards to this; for a list or a pattern, its board
    #[arg(long, value_name = "N|ROWSxCOLS")]
    size: Option<Size>,

    /// The study area: a map that is not 0 inside it
    #[arg(long, value_name = "FILE", value_hint = AnyPath)]
    pub mask: Option<Input>,

    /// The side of one pixel or cell of the files, such as 0.5mm [default: a raster's own]
    #[arg(long, value_name = "LENGTH")]
    scale: Option<Scale>,

    #[command(flatten)]
    reading: ReadArgs,
}

impl PlotArgs {
    pub fn files(&self, inputs: &[Input], series: Option<Series>, progress: &dyn Progress) -> Result<Files> {
        let mask = self.mask.as_ref().map(formats::load_map).transpose()?;
        for map in mask.iter() {
            map.notes.iter().for_each(|note| progress.note(format!("{}: {note}", map.name)));
            map.white.inspect(|_| {
                progress.note(format!(
                    "{}: its light parts are the study area, and its black parts are not",
                    map.name
                ))
            });
        }
        let options =
            ReadOptions { mask: mask.map(|map| Arc::new(Mask::new(map))), ..self.reading.options(self.size) };
        let inputs = inputs.iter().map(Input::rereadable).collect::<Result<_>>()?;
        Ok(Files { inputs, options, scale: self.scale, series })
    }

    /// The flags that were given, ready for a shell.
    pub fn flags(&self, out: &Path) -> Vec<String> {
        let given = [
            self.size.map(|size| format!("--size {}", size.flag())),
            self.mask.as_ref().map(|map| format!("--mask {}", shell_input(map, out))),
            self.scale.map(|scale| format!("--scale {scale}")),
        ];
        self.reading.flags().into_iter().chain(given.into_iter().flatten()).collect()
    }
}

#[derive(Args)]
#[command(next_help_heading = "One plot over time")]
pub struct SeriesArgs {
    /// The files show one plot, in time order; the next three flags say so too
    #[arg(long)]
    series: bool,

    /// The time of each file, such as 0,7,21 or 1922:1927:1 [default: 0,1,2...]
    #[arg(long, value_name = "LIST", value_parser = times, allow_hyphen_values = true)]
    times: Option<Times>,

    /// What the times count, such as day or year
    #[arg(long, value_name = "WORD")]
    pub time_unit: Option<TimeUnit>,

    /// Move a file back into place if the camera has shifted
    #[arg(long)]
    align: bool,
}

#[derive(Clone)]
struct Times(Vec<f64>);

fn times(text: &str) -> Result<Times> {
    let time = |item: &String| {
        let time = item.parse().ok().filter(|time: &f64| time.abs() < 1e15);
        time.ok_or_else(|| {
            Error::settings(format!("{} is not a time; give numbers, such as 0,7,21 for days", excerpt(item)))
        })
    };
    values::list(text)?.iter().map(time).collect::<Result<_>>().map(Times)
}

impl SeriesArgs {
    pub fn series(&self) -> Option<Series> {
        let is_series = self.series || self.align || self.times.is_some() || self.time_unit.is_some();
        is_series.then(|| Series { times: self.times.clone().map(|times| times.0), align: self.align })
    }

    /// The flags that were given, ready for a shell.
    pub fn flags(&self) -> Vec<String> {
        let listed = |Times(times): &Times| Vec::from_iter(times.iter().map(f64::to_string)).join(",");
        let given = [
            self.series().map(|_| "--series".into()),
            self.times.as_ref().map(|times| format!("--times {}", listed(times))),
            self.time_unit.as_ref().map(|unit| format!("--time-unit {unit}")),
            self.align.then(|| "--align".into()),
        ];
        given.into_iter().flatten().collect()
    }
}
