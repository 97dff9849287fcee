//! How a file is to be read.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::raster::Wanted;
use crate::{
    Alive, Anchor, Colour, Format, Ground, Lesson, LiveValues, Mask, Parsed, Pattern, PixelMapping, Side,
    Warp,
};
use sim::error::{Error, Result};
use sim::grid::{Grid, Rect, Size};
use sim::message;
use sim::message::{Message, Setting, flag, switch};
use sim::model::named::stored_as_text;
use sim::stats::Connectivity;
use sim::stats::quadrat::Quadrat;

#[derive(Clone, Debug)]
pub struct ReadOptions {
    pub format: Option<Format>,
    pub one_based: bool,
    /// A share of white in a picture, and otherwise a value.
    pub threshold: Option<f64>,
    pub invert: bool,
    /// What an image is reduced to.
    pub size: Option<Size>,
    /// Whether a reduced cell is alive if most of it is, as in a drawing of a board. Otherwise the cover is kept.
    pub by_majority: bool,
    /// What is near this colour is alive, whatever its brightness.
    pub colour: Option<Colour>,
    /// Whether the light is evened out before the threshold.
    pub flatten: bool,
    pub crop: Option<Crop>,
    pub alive: Option<Alive>,
    pub lesson: Option<Arc<Lesson>>,
    /// Smaller patches and holes are removed.
    pub min_patch: u64,
    pub connectivity: Connectivity,
    /// The most pixels on the longer side of a photograph's preview.
    pub preview_side: usize,
    /// A study area. What it leaves out of a photograph is outside, and so takes no part in the threshold.
    pub mask: Option<Arc<Mask>>,
    pub in_doubt: InDoubt,
    /// What a georeferenced file is laid on, before any crop or mask.
    pub ground: Option<Arc<Ground>>,
    /// How it is then moved, to line it up with the first of its series.
    pub moved: Option<Warp>,
    /// Whether cells without data are outside, even if all the others are alive.
    pub keeps_outside: bool,
    /// The used pixels that every file of its series shows, if some show more.
    pub common_ground: Option<Arc<Grid>>,
}

/// What to do with a file that can be read in several ways.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InDoubt {
    /// Try each way, and offer it.
    Ask,
    /// Only give the cause, which is much quicker.
    Stop,
    /// Take a picture for a drawing of a board, in dark on light.
    TakeAsDrawing,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            format: None,
            one_based: false,
            threshold: None,
            invert: false,
            size: None,
            by_majority: false,
            colour: None,
            flatten: false,
            crop: None,
            alive: None,
            lesson: None,
            min_patch: 0,
            connectivity: Connectivity::Four,
            preview_side: 520,
            mask: None,
            in_doubt: InDoubt::Ask,
            ground: None,
            moved: None,
            keeps_outside: false,
            common_ground: None,
        }
    }
}

impl ReadOptions {
    /// Which side of a threshold is alive, if they say.
    pub fn side(&self) -> Option<Side> {
        match self.alive {
            Some(Alive::Side(side)) => Some(side),
            _ => self.invert.then_some(Side::Light),
        }
    }

    pub(super) fn live_values(&self) -> Option<&LiveValues> {
        if let Some(Alive::Values(values)) = &self.alive { Some(values) } else { None }
    }

    /// What they need of a raster that has both values and colours.
    pub(super) fn wanted(&self) -> Wanted {
        let is_a_share = self.threshold.is_none_or(|threshold| (0.0..=1.0).contains(&threshold));
        match self.side() {
            _ if self.live_values().is_some() => Wanted::Stored,
            _ if self.colour.is_some() || self.lesson.is_some() => Wanted::Colours,
            Some(Side::Dark | Side::Light) if is_a_share => Wanted::Colours,
            _ => Wanted::Usual,
        }
    }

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
        pattern.note_unused(&[(flag("alive"), self.alive.is_some())], "it says itself which cells are alive");
        if let Some(warp) = self.moved.filter(|_| pattern.anchor == Anchor::Board) {
            pattern.lay(warp)?;
        }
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
    pub(super) fn for_shades(&self) -> [(Setting, bool); 5] {
        [
            (flag("colour"), self.colour.is_some()),
            (switch("flatten"), self.flatten),
            (flag("teach"), self.lesson.is_some()),
            (flag("threshold"), self.threshold.is_some()),
            (switch("invert"), self.invert),
        ]
    }

    /// Removes the specks from a whole board.
    pub fn tidy(&self, mut pattern: Pattern) -> Result<Pattern> {
        if !matches!(pattern.anchor, Anchor::Board | Anchor::Scaled) {
            pattern.note_unused(&[(flag("min-patch"), self.min_patch > 1)], "it is not a whole board");
        } else if self.min_patch > 1 {
            let quadrat = Quadrat::new(pattern.cells, pattern.inside)?;
            (pattern.cells, pattern.inside) =
                quadrat.without_specks(self.min_patch, self.connectivity)?.into_parts();
        }
        Ok(pattern)
    }
}

impl Pattern {
    pub fn lay(&mut self, warp: Warp) -> Result<()> {
        let quadrat = Quadrat::new(self.cells.try_clone()?, self.inside.take())?;
        self.origin.in_view = Some(warp.footprint(quadrat.size()));
        (self.cells, self.inside) = warp.quadrat(&quadrat)?.into_parts();
        Ok(())
    }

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

stored_as_text!(Crop);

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
