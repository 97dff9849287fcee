//! From the values of an image or a raster to cells.
//!
//! The options and the file's kind give a method. That decides each of the file's own pixels, and only
//! then are those reduced to cells. Where it cannot be sure, the result is a [`Doubt`] and no board.

mod colour;
mod doubt;
mod frame;
mod light;
mod method;
pub(crate) mod numbers;
mod otsu;
mod patch_edges;
pub(crate) mod pixel_sample;
pub(crate) mod pixels;
mod plot_axes;
mod shades;
#[cfg(test)]
mod tests;
mod threshold;

use std::ops::Range;

use image::RgbImage;
use serde::Serialize;

pub use colour::Colour;
pub(crate) use doubt::Doubt;
pub(crate) use method::{are_measurements, overrules};
pub(crate) use threshold::striking_colours;

use crate::downsampling::{by_majority, reduced, shrunk_to_fit};
use crate::lesson::Confidence;
use crate::mask::Masked;
use crate::raster::Raster;
use crate::{Anchor, Crop, Format, LiveValues, Note, Pattern, PixelMapping, ReadOptions};
use method::Method;
use numbers::Picture;
use sim::error::Error;
use sim::grid::{Grid, Rect, Size};
use sim::message;
use sim::message::{Message, flag};
use sim::stats::quadrat::Quadrat;
use sim::wording::thousands;

/// Why a file gives no board.
#[derive(Debug)]
pub(crate) enum Refusal {
    Fault(Message),
    Doubt(Doubt),
}

impl From<Message> for Refusal {
    fn from(cause: Message) -> Self {
        Self::Fault(cause)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Fault(error.message())
    }
}

/// What told the live cells of an image or a raster from the rest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Reading {
    /// A threshold on a picture, of which [`Segmentation`] says more.
    Shades,
    /// A threshold on numbers, in their own units.
    Measurements,
    Taught,
    BlackAndWhite {
        black_is_alive: bool,
    },
    /// Their values, as in a table.
    Classes {
        alive: LiveValues,
    },
    /// It is a board that biomat saved.
    Saved,
}

/// How a threshold or a lesson made a board.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Segmentation {
    /// The whole file's.
    pub pixels: Size,
    /// The file's pixels that became the board. [`span`] shares them among its cells.
    pub used: Rect,
    /// Given back with the same options, it gives the same board. A lesson has none.
    pub threshold: Option<f64>,
    /// Whether it comes from the split that Otsu's method found.
    pub chosen_by_otsu: bool,
    /// Whether what is below the threshold is alive: the dark, or what is near the colour.
    pub dark_is_alive: Option<bool>,
    pub colour: Option<Colour>,
    pub flattened: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lesson: Option<Confidence>,
    /// Always null, since a doubt now gives no board.
    doubt: (),
    /// What lies within the frame or the axes of a drawing.
    #[serde(skip)]
    pub frame: Option<Crop>,
    /// The used part in colour, with at most [`ReadOptions::preview_side`] pixels on a side.
    #[serde(skip)]
    pub preview: RgbImage,
}

/// Of `pixels` in a line that became `cells`, those whose centres lie in `cell`.
pub fn span(cell: usize, cells: usize, pixels: usize) -> Range<usize> {
    let edge = |cell: usize| ((2 * cell as u64 * pixels as u64 + cells as u64) / (2 * cells as u64)) as usize;
    edge(cell)..edge(cell + 1)
}

/// The board in a raster's values. A table or an array is not reduced here, since a start is never.
pub(crate) fn of_raster(raster: &Raster, format: Format, options: &ReadOptions) -> Result<Pattern, Refusal> {
    let whole = raster.samples.size();
    let used = options.crop.map_or(Ok(whole.at(0, 0)), |crop| crop.within(whole))?;
    let may_shrink = raster.stamp.is_none() && !matches!(format, Format::Matrix | Format::Npy);
    let board = options.size.filter(|_| may_shrink);
    let size = board.map_or(used.size, |board| shrunk_to_fit(used.size, board));
    let mapping = PixelMapping::out_of(whole, used, size);
    let method = Method::of(raster, format, options)?;
    let mask = options.mask.as_ref().filter(|_| size != used.size || !matches!(method, Method::Exact(_)));
    let masked = mask.and_then(|mask| mask.laid_over(mapping));
    let (masked_pixels, masked_cells) = masked.map(|Masked { pixels, cells }| (pixels, cells)).unzip();

    let mut notes = raster.notes.clone();
    let (pixels, reading, image) = decided(raster, &method, used, masked_pixels, options, &mut notes)?;
    let quadrat = match size == used.size {
        true => pixels,
        false if options.by_majority => by_majority(&pixels, size)?,
        false => reduced(&pixels, size, masked_cells.as_deref())?,
    };
    if size != used.size {
        notes.push(format!("its {} pixels were reduced to {size} cells", used.size).into());
    }
    let outside = size.cells() - quadrat.domain().count();
    if outside > 0 && masked_cells.is_none() {
        let (outside, all) = (thousands(outside), thousands(size.cells()));
        notes.push(
            format!("the study area leaves out {outside} of its {all} cells, as transparent or without data")
                .into(),
        );
    }

    // A square --size names the longer side, so unless it exceeds the image there is nothing to pad.
    let is_scaled =
        board.is_some_and(|board| board.rows == board.cols && board.rows == size.rows.max(size.cols));
    let (cells, inside) = quadrat.into_parts();
    let mut pattern = Pattern::new(cells, if is_scaled { Anchor::Scaled } else { Anchor::Board }, format);
    (pattern.inside, pattern.origin.notes, pattern.origin.image) = (inside, notes, image);
    pattern.origin.cell_size = raster.cell_size;
    pattern.origin.mapping = (size != whole).then_some(mapping);
    method::note(&reading, &mut pattern, options);
    if let Some(stamp) = raster.stamp.as_ref().filter(|_| reading == Reading::Saved && size == whole) {
        pattern.cells = pattern.cells.moved_to(stamp.frame.top, stamp.frame.left);
        stamp.restore(&mut pattern)?;
    }
    pattern.origin.reading = Some(reading);
    Ok(pattern)
}

/// Which of the `used` pixels are alive, and how that was decided.
fn decided(
    raster: &Raster,
    method: &Method,
    used: Rect,
    mask: Option<Grid>,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<(Quadrat, Reading, Option<Segmentation>), Refusal> {
    let exact = if let Method::Exact(reading) = method {
        Some(method::exactly(raster, reading, options)?)
    } else {
        None
    };
    let marks_presence = raster.inside.as_ref().is_some_and(|inside| match &exact {
        Some(cells) => !method::is_saved(raster) && cells.population() > 0 && cells == inside,
        None => method::has_one_ink(raster),
    });
    if marks_presence {
        notes.push(
            "its transparent cells, or those without data, are empty, since all others are alive".into(),
        );
    }
    let own = raster.inside.as_ref().filter(|_| !marks_presence);
    let area = study_area(own, used, mask)?;
    if area.as_ref().is_some_and(|area| area.population() == 0) {
        let advice = message!("check the file, and any {} or {}", flag("crop"), flag("mask"));
        return Err(
            message!("it is all transparent or without data, so it has no study area; {}", advice).into()
        );
    }
    if let (Some(cells), Method::Exact(reading)) = (exact, method) {
        return Ok((Quadrat::new(cells.reframed(used)?, area)?, reading.clone(), None));
    }

    let lesson = options.lesson.as_deref();
    let picture = Picture::of(raster, lesson.and_then(|lesson| lesson.range), options.flatten)?;
    let pixels = picture.pixels(own).cropped(used);
    let (cells, reading, found) = match lesson {
        Some(lesson) => {
            let (cells, confidence) = lesson.read(raster, pixels, area.as_ref())?;
            (cells, Reading::Taught, Segmentation { lesson: Some(confidence), ..Segmentation::default() })
        }
        None => {
            let whole = area.as_ref().map(|area| placed(area, used, raster.samples.size())).transpose()?;
            let (cells, found) =
                threshold::cut(&picture, picture.pixels(whole.as_ref()).cropped(used), options, notes)?;
            (cells, if picture.units.is_some() { Reading::Measurements } else { Reading::Shades }, found)
        }
    };
    let preview = pixels.preview(options.preview_side);
    let image = Segmentation { pixels: raster.samples.size(), used, preview, ..found };
    Ok((Quadrat::new(cells, area)?, reading, Some(image)))
}

/// The `used` pixels that have data and are within the mask, unless nothing leaves any out.
pub(crate) fn study_area(own: Option<&Grid>, used: Rect, mask: Option<Grid>) -> Result<Option<Grid>, Error> {
    let own = own.map(|own| own.reframed(used)).transpose()?.map(|own| own.moved_to(0, 0));
    Ok([own, mask].into_iter().flatten().reduce(|mut own, mask| {
        own.combine(&mask, |own, mask| own & mask);
        own
    }))
}

fn placed(part: &Grid, place: Rect, whole: Size) -> Result<Grid, Error> {
    part.try_clone()?.moved_to(place.top, place.left).reframed(whole.at(0, 0))
}
