//! How a file is to be read.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::segment::Colour;
use crate::{Anchor, Format, Mask, Parsed, Pattern, PixelMapping};
use sim::error::{Error, Result};
use sim::grid::{Grid, Rect, Size};
use sim::message;
use sim::message::{Message, Setting, flag, switch};
use sim::model::named::stored_as_text;

#[derive(Clone, Debug)]
pub struct ReadOptions {
    pub format: Option<Format>,
    pub one_based: bool,
    pub threshold: Option<f64>,
    pub invert: bool,
    /// What an image is averaged down to.
    pub size: Option<Size>,
    /// What is near this colour is alive, whatever its brightness.
    pub colour: Option<Colour>,
    /// Whether the light is evened out before the threshold.
    pub flatten: bool,
    pub crop: Option<Crop>,
    pub alive: Option<Alive>,
    /// The most pixels on the longer side of a photograph's preview.
    pub preview_side: usize,
    /// A study area. What it leaves out of a photograph is outside, and so takes no part in the threshold.
    pub mask: Option<Arc<Mask>>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            format: None,
            one_based: false,
            threshold: None,
            invert: false,
            size: None,
            colour: None,
            flatten: false,
            crop: None,
            alive: None,
            preview_side: 520,
            mask: None,
        }
    }
}

impl ReadOptions {
    /// Crops a whole board that was read as cells, and notes the options that meant nothing to it.
    pub(super) fn finish(&self, pattern: &mut Pattern) -> Parsed<()> {
        if pattern.origin.format != Format::Coordinates {
            let one_based = (switch("one-based"), self.one_based);
            pattern.note_unused(&[one_based], "it is not a list of rows and columns");
        }
        if pattern.origin.reading.is_some() {
            return Ok(());
        }
        pattern.note_unused(&self.for_shades(), "it is not an image");
        pattern
            .note_unused(&[(flag("alive"), self.alive.is_some())], "it is not a table or raster of classes");
        if pattern.anchor != Anchor::Board {
            pattern
                .note_unused(&[(flag("crop"), self.crop.is_some())], "it is not an image or a whole board");
        } else if let Some(crop) = self.crop {
            let used = crop.within(pattern.cells.size())?;
            pattern.origin.mapping = Some(PixelMapping::out_of(pattern.cells.size(), used, used.size));
            pattern.cells = cropped(&pattern.cells, used)?;
            pattern.inside = pattern.inside.take().map(|inside| cropped(&inside, used)).transpose()?;
        }
        Ok(())
    }

    /// The flags that tell shades apart, and whether each was given.
    pub(super) fn for_shades(&self) -> [(Setting, bool); 4] {
        [
            (flag("threshold"), self.threshold.is_some()),
            (flag("colour"), self.colour.is_some()),
            (switch("flatten"), self.flatten),
            (switch("invert"), self.invert),
        ]
    }
}

impl Pattern {
    pub(super) fn note_unused(&mut self, settings: &[(Setting, bool)], reason: impl Into<Message>) {
        let given =
            Vec::from_iter(settings.iter().filter(|(_, is_given)| *is_given).map(|(setting, _)| setting));
        if !given.is_empty() {
            let (given, reason) = (Message::list(&given, "and"), reason.into());
            self.note(message!("{} had no effect, since {}", given, reason));
        }
    }
}

/// A part of a grid, counted from its corner, as a grid at row 0, column 0.
pub(super) fn cropped(grid: &Grid, part: Rect) -> Parsed<Grid> {
    let Rect { top, left, .. } = grid.frame();
    Ok(grid.reframed(part.size.at(top + part.top, left + part.left))?.moved_to(0, 0))
}

/// The part of a file to use, in its own pixels or cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crop(pub Rect);

stored_as_text!(Crop, Alive);

impl Crop {
    /// The part, if a file of that size holds it.
    pub fn within(self, whole: Size) -> Parsed<Rect> {
        if whole.at(0, 0).contains(self.0) {
            return Ok(self.0);
        }
        Err(message!(
            "{} reaches past its {} rows and {} columns; give TOP,LEFT,ROWS,COLS, counting from 0",
            flag("crop").is(self),
            whole.rows,
            whole.cols
        ))
    }
}

impl fmt::Display for Crop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rect { top, left, size } = self.0;
        write!(f, "{top},{left},{},{}", size.rows, size.cols)
    }
}

impl FromStr for Crop {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers: Option<Vec<u32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[top, left, rows, cols]) if rows > 0 && cols > 0 => {
                Ok(Self(Size::new(rows as usize, cols as usize).at(top.into(), left.into())))
            }
            _ => Err(Error::settings(
                "give TOP,LEFT,ROWS,COLS as whole numbers, with at least one row and column, such as 10,20,300,400",
            )),
        }
    }
}

/// The values that are alive in a table or raster of classes.
#[derive(Clone, Debug, PartialEq)]
pub enum Alive {
    Nonzero,
    Values(Vec<f64>),
}

impl Alive {
    /// No data, which is NaN, is never alive.
    pub fn holds(&self, value: f64) -> bool {
        match self {
            Self::Nonzero => value != 0.0 && !value.is_nan(),
            // A file of 32-bit floats holds only the nearest to 0.1.
            Self::Values(values) => {
                values.iter().any(|&own| value == own || own.fract() != 0.0 && value == f64::from(own as f32))
            }
        }
    }
}

impl fmt::Display for Alive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nonzero => f.write_str("nonzero"),
            Self::Values(values) => f.write_str(&Vec::from_iter(values.iter().map(f64::to_string)).join(",")),
        }
    }
}

impl FromStr for Alive {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if ["nonzero", "non-zero"].contains(&text.trim().to_ascii_lowercase().as_str()) {
            return Ok(Self::Nonzero);
        }
        let number = |text: &str| text.trim().parse().ok().filter(|value: &f64| value.is_finite());
        let values: Option<Vec<f64>> = text.split(',').map(number).collect();
        values
            .map(Self::Values)
            .ok_or_else(|| Error::settings("give the values that are alive, such as 1,2, or nonzero"))
    }
}
