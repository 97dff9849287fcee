//! From files to quadrats, a few at a time, each on its own or as observations of one quadrat in time order.
//!
//! In a series the files' order is checked, a photograph with one kind of ground borrows a threshold,
//! and each observation is compared with the one before to see whether the camera moved.

mod borrowed_threshold;
mod input;
mod movement;
pub mod notes;
pub mod options;
mod order;
mod reader;

use std::sync::Arc;

use image::RgbImage;
use serde::Serialize;

pub use borrowed_threshold::BorrowedThreshold;
pub use reader::Reader;

use formats::{Input, Origin, ReadOptions};
use sim::error::{Error, Result};
use sim::grid::Grid;
use sim::message;
use sim::message::{Message, flag};
use sim::model::Scale;
use sim::question::Question;
use sim::stats::quadrat::{Match, Quadrat, Shift};
use sim::wording::count;

/// What to read, and how.
pub struct Files {
    /// Some are read more than once.
    pub inputs: Vec<Input>,
    /// Their `size` is also the board of a list or a pattern.
    pub options: ReadOptions,
    /// The side of one of a file's own pixels or cells, in place of what the file says.
    pub scale: Option<Scale>,
    pub series: Option<Series>,
}

/// Says that the files show one quadrat, in time order.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Series {
    /// By default 0, 1, 2...
    pub times: Option<Vec<f64>>,
    /// Whether an observation that has shifted is moved back onto the first.
    pub align: bool,
}

/// One file, as it was read.
#[derive(Clone)]
pub struct Observation {
    pub quadrat: Arc<Quadrat>,
    /// In a series, the last quadrat before it that could be read.
    pub previous: Option<Arc<Quadrat>>,
    /// The photograph, if it is one, as it was before any alignment.
    pub preview: Option<RgbImage>,
    pub source: Provenance,
    mask: Option<Arc<Grid>>,
    /// What shifts are looked for in: the quadrat, or in a reduced and aligned series, its pixels.
    finest: Arc<Quadrat>,
    finest_before: Option<Arc<Quadrat>>,
}

impl Observation {
    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let cells = self.quadrat.size().cells() + self.finest.size().cells();
        cells as usize / 4 + self.preview.as_ref().map_or(0, |photo| photo.len())
    }
}

/// All that is known of an observation but its cells.
#[derive(Clone, Debug, Serialize)]
pub struct Provenance {
    /// Its place among the inputs.
    pub index: usize,
    pub time: Option<f64>,
    #[serde(flatten)]
    pub origin: Origin,
    /// The side of one of the quadrat's cells.
    #[serde(skip)]
    pub scale: Option<Scale>,
    pub borrowed_threshold: Option<BorrowedThreshold>,
    /// Set if it matches the file before it clearly better when shifted.
    pub shifted: Option<Match>,
    /// Whether that shift counts the file's pixels, and not cells.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shifted_in_pixels: bool,
    /// With alignment, the shift from the first observation that has been undone, to the nearest cell.
    pub aligned_by: Option<Shift>,
}

impl Provenance {
    /// Whether it has shifted, and was left so.
    pub fn is_astray(&self) -> bool {
        self.shifted.is_some() && self.aligned_by.is_none()
    }
}

/// A file that gave no quadrat.
#[derive(Clone, Debug, Serialize)]
pub struct Unreadable {
    /// Its place among the inputs.
    pub index: usize,
    pub name: String,
    /// It names the file too.
    pub error: Message,
    /// Of the first file whose threshold was doubted.
    #[serde(skip)]
    pub question: Option<Box<Question>>,
}

impl Files {
    /// Refuses what is wrong whatever the files hold.
    fn check(&self) -> Result<()> {
        if self.inputs.is_empty() {
            return Err(Error::settings("there is no file to read; name at least one"));
        }
        let Some(series) = &self.series else { return Ok(()) };
        let Some(times) = &series.times else { return order::check(&self.names()) };
        if times.len() != self.inputs.len() {
            let (times, files) = (count(times.len() as u64, "time"), count(self.inputs.len() as u64, "file"));
            let cause = message!("{} gives {times} for {files}; give one for each", flag("times"));
            return Err(Error::settings(cause));
        }
        if !times.is_sorted_by(|a, b| a < b) {
            return Err(Error::settings(message!(
                "each of {} must be later than the one before; put the files and their times in that order",
                flag("times")
            )));
        }
        Ok(())
    }

    pub fn names(&self) -> Vec<String> {
        self.inputs.iter().map(Input::name).collect()
    }
}
