//! From the values of an image or a raster to cells.
//!
//! Classes are first drawn in black and white, and measurements in grey. From there every file goes
//! the same way: it is cropped, each pixel gets a shade, those are averaged down to cells, the light
//! is evened out, and a threshold splits them. Only a distance from a colour is split before it is reduced.

mod classes;
mod colour;
mod frame;
mod interpretation;
mod light;
mod otsu;
mod patch_edges;
mod pixel_sample;
mod pixels;
mod plot_axes;
mod shades;
#[cfg(test)]
mod tests;
mod threshold_warning;

use std::ops::Range;

use image::RgbImage;
use serde::Serialize;

pub use colour::Colour;
pub use threshold_warning::ThresholdWarning;

use crate::downsampling::{by_majority, shrunk_to_fit};
use crate::raster::Raster;
use crate::{Alive, Anchor, Format, Parsed, Pattern, PixelMapping, ReadOptions, Topic};
use interpretation::InterpretedRaster;
use light::Light;
use otsu::Split;
use pixel_sample::PixelSample;
use pixels::Pixels;
use shades::Shades;
use sim::grid::{Grid, Rect, Size};
use sim::message;
use sim::message::flag;
use sim::wording::{count, thousands};
use threshold_warning::ThresholdCheck;

/// The threshold where none is sought: half of white, or half way to a colour.
const HALF: f64 = 0.5;
/// Averaging that changes the cover by this much gets a note.
const LEAST_DRIFT: f64 = 0.03;

/// What told the live cells of an image or a raster from the rest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Reading {
    /// A threshold, of which [`Segmentation`] says more.
    Shades,
    /// A threshold on measurements, which were laid on a scale of shades between these two values.
    Measurements {
        black: f64,
        white: f64,
    },
    BlackAndWhite {
        black_is_alive: bool,
    },
    /// Their values, as in a table.
    Classes {
        alive: Alive,
    },
    /// It is a board that biomat saved.
    Saved,
}

/// How an image became a board.
#[derive(Clone, Debug, Serialize)]
pub struct Segmentation {
    /// The whole file's.
    pub pixels: Size,
    /// The file's pixels that became the board. [`span`] shares them among its cells.
    pub used: Rect,
    /// From 0 (black, or exactly the colour) to 1. Given back with the same options, it gives the same board.
    pub threshold: f64,
    /// Whether it comes from the split that Otsu's method found.
    pub chosen_by_otsu: bool,
    /// Whether what is below the threshold is alive: the dark, or what is near the colour.
    pub dark_is_alive: bool,
    pub colour: Option<Colour>,
    pub flattened: bool,
    /// Only a threshold that biomat chose gets one.
    #[serde(rename = "doubt")]
    pub warning: Option<ThresholdWarning>,
    /// The used part in colour, with at most [`ReadOptions::preview_side`] pixels on a side.
    #[serde(skip)]
    pub preview: RgbImage,
}

/// Of `pixels` in a line that became `cells`, those whose centres lie in `cell`.
pub fn span(cell: usize, cells: usize, pixels: usize) -> Range<usize> {
    let edge = |cell: usize| ((2 * cell as u64 * pixels as u64 + cells as u64) / (2 * cells as u64)) as usize;
    edge(cell)..edge(cell + 1)
}

/// The board in a raster's values. A table or an array is never averaged down.
pub fn of_raster(raster: Raster, format: Format, options: &ReadOptions) -> Parsed<Pattern> {
    let Raster { samples, inside, cell_size, stamp, is_lossy, notes } = raster;
    let whole = samples.size();
    let used = options.crop.map_or(Ok(whole.at(0, 0)), |crop| crop.within(whole))?;
    let may_shrink = stamp.is_none() && !matches!(format, Format::Matrix | Format::Npy);
    let board = options.size.filter(|_| may_shrink);
    let size = board.map_or(used.size, |board| shrunk_to_fit(used.size, board));
    let stamp = stamp.filter(|stamp| stamp.frame.size == whole);
    let mut interpreted = InterpretedRaster::of(samples, inside, stamp.is_some(), is_lossy, options)?;
    let mapping = PixelMapping::out_of(whole, used, size);
    let mask = options.mask.as_ref().filter(|_| interpreted.has_shades());
    if let Some(mask) = mask {
        interpreted.inside = Some(mask.pixels(mapping, interpreted.inside.as_ref())?);
    }

    let mut pattern = thresholded(&interpreted, used, size, options)?;
    // A square --size names the longer side, so unless it exceeds the image there is nothing to pad.
    if board.is_some_and(|board| board.rows == board.cols && board.rows == size.rows.max(size.cols)) {
        pattern.anchor = Anchor::Scaled;
    }
    (pattern.origin.format, pattern.origin.cell_size) = (format, cell_size);
    pattern.origin.mapping = (size != whole).then_some(mapping);
    pattern.origin.notes.splice(0..0, notes);
    interpreted.note(&mut pattern, options);
    pattern.inside.take_if(|inside| inside.population() == size.cells());
    if let Some(inside) = &pattern.inside
        && mask.is_none()
    {
        if inside.population() == 0 {
            return Err(message!(
                "it is all transparent or without data, so it has no study area; check the file, and any {}",
                flag("crop")
            ));
        }
        let (outside, all) = (thousands(size.cells() - inside.population()), thousands(size.cells()));
        pattern.note(format!(
            "the study area leaves out {outside} of its {all} cells, as transparent or without data"
        ));
    }
    pattern.origin.reading = Some(interpreted.reading);
    if let Some(stamp) = stamp.filter(|_| size == whole) {
        let Rect { top, left, .. } = stamp.frame;
        pattern.cells = pattern.cells.moved_to(top, left);
        stamp.restore(&mut pattern)?;
    }
    Ok(pattern)
}

/// The `used` pixels as a board of `size`.
fn thresholded(
    interpreted: &InterpretedRaster,
    used: Rect,
    size: Size,
    options: &ReadOptions,
) -> Parsed<Pattern> {
    let whole = Pixels::new(&interpreted.image, interpreted.inside.as_ref());
    let (pixels, has_shades) = (whole.cropped(used), interpreted.has_shades());
    let colour = options.colour.filter(|_| interpreted.reading == Reading::Shades);
    // The mean distance of a mixed cell overstates its colour, so each pixel is judged, and the most win.
    let by_pixels = size == used.size || colour.is_some();
    let mut shades = if by_pixels { Shades::of(pixels, colour)? } else { Shades::averaged(pixels, size)? };
    let sample = has_shades.then(|| PixelSample::of(pixels));
    let lit = sample.as_ref().filter(|_| options.flatten && colour.is_none());
    let light = lit.map(|sample| Light::of(sample, &sample.shades(None)));
    light.iter().for_each(|light| shades.flatten(light));

    let is_picture = !matches!(interpreted.reading, Reading::Classes { .. });
    let (given, invert) = (options.threshold.filter(|_| is_picture), options.invert && is_picture);
    let split = if has_shades { shades.histogram(pixels.step()).split() } else { None };
    let (mut threshold, mut chosen_by_otsu, mut warning) = (given.unwrap_or(HALF), false, None);
    if let (Some(sample), None) = (&sample, given) {
        warning = ThresholdCheck { pixels, sample, colour, light: light.as_ref(), split }.warning();
        // A distance from a colour means something by itself, so one kind of ground can still be told.
        chosen_by_otsu = colour.is_none() || warning != Some(ThresholdWarning::OneKind);
        if chosen_by_otsu {
            let split = split.ok_or_else(|| {
                message!("it is one flat shade, so no threshold can be found; give {}", flag("threshold"))
            })?;
            let at_edges = colour.and_then(|colour| patch_edges::threshold(pixels, sample, colour, &split));
            threshold = at_edges.unwrap_or(split.threshold());
        }
    }
    // A threshold beyond all other shades is meant to pick out the extreme ones.
    let with_strays =
        split.filter(|split| split.strays > 0 && (split.extremes[0]..split.extremes[1]).contains(&threshold));
    with_strays.iter().for_each(|split| shades.mend_strays(split));

    let mut pattern = Pattern::new(shades.cells(threshold, invert)?, Anchor::Board, Format::Image);
    pattern.inside = shades.inside;
    let own = if by_pixels {
        (size != used.size).then(|| cover_of(&pattern))
    } else {
        sample.as_ref().and_then(|sample| cover_of_pixels(sample, light.as_ref(), invert))
    };
    if pattern.cells.size() != size {
        let (cells, inside) = by_majority(&pattern.cells, pattern.inside.as_ref(), size)?;
        (pattern.cells, pattern.inside) = (cells, Some(inside));
    }
    if size != used.size {
        pattern.note(format!("its {} pixels were averaged down to {size} cells", used.size));
        let cover = cover_of(&pattern);
        if let Some(own) = own.filter(|own| given.is_none() && (own - cover).abs() >= LEAST_DRIFT) {
            pattern.note(Topic::CoverChanged.note(message!(
                "that changed its cover from about {:.0}% to {:.0}%; a larger {} keeps it better",
                100.0 * own,
                100.0 * cover,
                flag("size")
            )));
        }
    }
    if let Some(split) = with_strays {
        let strays = count(split.strays, "cell");
        pattern
            .note(format!("{strays} of extreme shade, such as a hot pixel gives, had no say in the split"));
    }
    pattern.origin.image = (has_shades || size != used.size).then(|| Segmentation {
        pixels: whole.size(),
        used,
        threshold,
        chosen_by_otsu,
        dark_is_alive: !invert,
        colour,
        flattened: light.is_some(),
        warning,
        preview: pixels.preview(options.preview_side),
    });
    Ok(pattern)
}

fn cover_of(Pattern { cells, inside, .. }: &Pattern) -> f64 {
    cells.population() as f64 / inside.as_ref().map_or(cells.size().cells(), Grid::population) as f64
}

/// The share of the pixels that are alive, if they fall into two clear groups.
fn cover_of_pixels(sample: &PixelSample, light: Option<&Light>, invert: bool) -> Option<f64> {
    let shades = sample.shades(None);
    let flat = light.map(|light| sample.flattened(&shades, light));
    let split = sample.split(&flat.unwrap_or(shades)).filter(Split::is_clear)?;
    Some(if invert { split.light.count } else { split.dark.count } / split.count())
}
