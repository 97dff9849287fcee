//! Between bytes and boards, a file per format.
//!
//! A format is told by content, never by name. An ordinary file loads, with a note on anything
//! skipped. A doubtful one is refused with its line and cause.

mod alive;
pub mod builtin;
mod choices;
mod container;
mod contents;
mod downsampling;
mod input;
mod lesson;
mod life;
mod load;
mod map;
mod mask;
mod matrix_market;
mod note;
mod npy;
mod options;
mod parts;
mod place;
mod placement;
mod plaintext;
pub mod plot;
mod preamble;
mod printout;
mod raster;
pub mod registration;
mod resampling;
mod rle;
#[cfg(any(test, fuzzing))]
pub mod round_trip;
mod save;
mod segment;
mod stack;
mod stamp;
pub mod survey;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod values;

use serde::Serialize;

pub use alive::{Alive, LiveValues, Side};
pub use downsampling::sampled;
pub use input::{Bytes, Input};
pub use lesson::Lesson;
pub use load::{load, load_rule, read, read_bytes};
pub use map::{Map, load_map};
pub use mask::Mask;
pub use note::{Note, Topic};
pub use npy::{ArrayLayout, write as write_npy, write_numbers as write_npy_numbers};
pub use options::{Crop, InDoubt, ReadOptions};
pub use parts::Parts;
pub use place::beside::names as names_beside;
pub use place::{Affine, Georeference, Ground, Warp};
pub use raster::png::{FIGURE_KEYWORD, figure_kind, write as write_png};
pub use raster::tiff::write::{write_board as write_geotiff, write_chances as write_geotiff_of_chances};
pub use resampling::PixelMapping;
pub use save::Writer;
pub use segment::{Colour, Reading, Segmentation, span};
pub use stack::{Layer, Layers, MOST_LAYERS};
pub use stamp::Stamp;

use sim::grid::{Grid, Rect, Size, StreamPosition, bits, reserve};
use sim::message;
use sim::message::Message;
use sim::model::named::spelled;
use sim::model::{Choices, RuleChoice, Scale};
use sim::wording::excerpt;

const MAX_FILE_BYTES: u64 = 4 << 30;

/// A value, or why a file does not hold one.
type Parsed<T> = Result<T, Message>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Cells,
    Life105,
    Life106,
    Coordinates,
    Matrix,
    Npy,
    Image,
    AsciiGrid,
    MatrixMarket,
}

spelled! {
    Format, "a format": Rle = "rle", Cells = "cells" | "plaintext", Life105 = "life105", Life106 = "life106",
    Coordinates = "coords" | "coordinates", Matrix = "matrix" | "csv", Npy = "npy", Image = "image",
    AsciiGrid = "asc", MatrixMarket = "mtx"
}

impl Format {
    pub fn description(self) -> &'static str {
        match self {
            Self::Rle => "RLE",
            Self::Cells => "a picture in characters",
            Self::Life105 => "Life 1.05",
            Self::Life106 => "Life 1.06",
            Self::Coordinates => "a list of rows and columns",
            Self::Matrix => "a 0/1 matrix",
            Self::Npy => "a NumPy array",
            Self::Image => "an image",
            Self::AsciiGrid => "an ASCII grid",
            Self::MatrixMarket => "a Matrix Market matrix",
        }
    }

    /// Whether a file of this format means Conway's rule when it names none.
    pub fn is_life(self) -> bool {
        matches!(self, Self::Rle | Self::Cells | Self::Life105 | Self::Life106)
    }
}

/// How much a file says about where its cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// It is a whole board, with its empty margins.
    Board,
    /// It is a whole board, to which `--size` has scaled an image.
    Scaled,
    /// It gives the live cells' places, but no board.
    Coordinates,
    /// It gives a shape, which may go anywhere. It may be `drawn` in a rectangle from row 0, column 0.
    Shape { drawn: Option<Size> },
    /// It gives a shape and its place on the infinite plane.
    Plane,
}

/// What a file holds.
#[derive(Debug)]
pub struct Pattern {
    /// The whole board, or else just the live cells' bounding box.
    pub cells: Grid,
    /// The study area of a whole board, if some of its cells are outside. Those are empty.
    pub inside: Option<Grid>,
    pub anchor: Anchor,
    pub model: Choices,
    pub stream_position: Option<StreamPosition>,
    /// The checksum of the site on which it was saved, whose maps it does not hold.
    pub site: Option<u64>,
    pub origin: Origin,
}

/// Where a pattern came from, and how it was read.
#[derive(Clone, Debug, Serialize)]
pub struct Origin {
    pub name: String,
    pub built_in: bool,
    pub format: Format,
    /// Whether biomat saved it, with its model.
    pub stamped: bool,
    pub image: Option<Segmentation>,
    /// What told its live cells from the rest, if it holds shades or classes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<Reading>,
    /// The side of one of the file's own cells or pixels, if it says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell_size: Option<Scale>,
    /// Where the file lies, once it is on the grid of its series.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub georeference: Option<Georeference>,
    /// The least part of that grid that holds all that the file shows, if it was laid on one.
    #[serde(skip)]
    pub in_view: Option<Rect>,
    /// Whether some of the raster's own cells are outside.
    #[serde(skip)]
    pub has_outside: bool,
    /// Which of the file's cells became the board, if it was cropped or reduced.
    #[serde(skip)]
    pub mapping: Option<PixelMapping>,
    /// What was skipped or assumed.
    pub notes: Vec<Note>,
}

impl Origin {
    pub fn ground(&self) -> Option<Ground> {
        self.georeference.clone().map(|grid| Ground { name: self.name.clone(), grid })
    }
}

impl Pattern {
    fn new(cells: Grid, anchor: Anchor, format: Format) -> Self {
        let origin = Origin {
            name: String::new(),
            built_in: false,
            format,
            stamped: false,
            image: None,
            reading: None,
            cell_size: None,
            georeference: None,
            in_view: None,
            has_outside: false,
            mapping: None,
            notes: Vec::new(),
        };
        Self {
            cells,
            inside: None,
            anchor,
            model: Choices::default(),
            stream_position: None,
            site: None,
            origin,
        }
    }

    pub fn of_board(cells: Grid) -> Self {
        Self::new(cells, Anchor::Board, Format::Matrix)
    }

    pub fn note(&mut self, note: impl Into<Note>) {
        self.origin.notes.push(note.into());
    }
}

fn note_skipped(notes: &mut Vec<Note>, line: text::Line, kind: impl Into<Message>) {
    const MOST_NOTES: usize = 6;
    if notes.len() < MOST_NOTES {
        let (kind, text) = (kind.into(), excerpt(&line.text.trim().replace('\t', " ")));
        notes.push(message!("skipped line {} ({}): {text}", line.number, kind).into());
    } else if notes.len() == MOST_NOTES {
        notes.push("skipped more lines like those".into());
    }
}

/// Room for a value for each cell.
fn room_for<T>(size: Size) -> Parsed<Vec<T>> {
    Ok(reserve(size.checked()?.cells(), size)?)
}

/// The bounding box of the runs (row, first column, length) that `walk` plots. `walk` is called
/// twice, so that a claim of billions of cells is refused before anything is allocated.
fn plot_runs(mut walk: impl FnMut(&mut dyn FnMut(i64, i64, i64)) -> Parsed<()>) -> Parsed<Grid> {
    let mut bounds: Option<Rect> = None;
    walk(&mut |row, col, length| {
        let run = Size::new(1, length as usize).at(row, col);
        bounds = Some(bounds.map_or(run, |bounds| bounds.union(run)));
    })?;
    let Rect { top, left, size } = bounds.unwrap_or(Size::new(1, 1).at(0, 0));
    let mut grid = Grid::new(size)?.moved_to(top, left);
    walk(&mut |row, col, length| {
        let first = (col - left) as usize;
        bits::fill(grid.row_mut((row - top) as usize), first..first + length as usize);
    })?;
    Ok(grid)
}

/// Files name rules as flags do, but a preset's name brings only its rule.
fn rule_named_in_file(text: &str) -> Parsed<RuleChoice> {
    match text.parse().ok().and_then(RuleChoice::rule) {
        Some(rule) => Ok(RuleChoice::Bare(rule)),
        None => Ok(RuleChoice::Bare(text.parse()?)),
    }
}
