//! Finds a plain frame or border around a photograph.

use std::ops::Range;

use super::otsu::Split;
use super::pixel_sample::{PixelSample, spaced};
use super::pixels::{Pixels, WHITE, luminance};
use sim::grid::{Rect, Size};

/// A frame's shades lie this near its median, as a share of the gap between the photograph's two groups.
const TOLERANCE: f64 = 0.08;
/// The share of the outermost line that has the frame's shade.
const PLAIN: f64 = 0.85;
/// Just within a frame, less of a line than this has its shade.
const ENDED: f64 = 0.25;
/// Its share of the whole. Anything smaller is a patch on plain ground, and a thinner frame changes nothing.
const PICTURE: Range<f64> = 1.0 / 3.0..0.998;
const MOST_SAMPLES: usize = 200;

/// One side of a picture, whose lines are counted inwards.
#[derive(Clone, Copy)]
struct Side<'a> {
    pixels: Pixels<'a>,
    is_of_rows: bool,
    is_far: bool,
}

impl Side<'_> {
    /// Its number of lines, and their length.
    fn extent(&self) -> (usize, usize) {
        let Size { rows, cols } = self.pixels.size();
        if self.is_of_rows { (rows, cols) } else { (cols, rows) }
    }

    fn shades(&self, depth: usize, along: Range<usize>) -> Vec<f64> {
        let line = if self.is_far { self.extent().0 - 1 - depth } else { depth };
        let count = along.len().min(MOST_SAMPLES);
        let places = (0..count).map(|index| along.start + spaced(index, count, along.len()));
        let pixel =
            |place| if self.is_of_rows { self.pixels.get(line, place) } else { self.pixels.get(place, line) };
        places.filter_map(pixel).map(|pixel| f64::from(luminance(pixel)) / f64::from(WHITE)).collect()
    }

    /// The plain band along it, if there is one.
    fn band(&self, tolerance: f64) -> Option<Band> {
        let (lines, length) = self.extent();
        let mut outermost = self.shades(0, 0..length);
        outermost.sort_by(f64::total_cmp);
        let mut band = Band { shade: *outermost.get(outermost.len() / 2)?, tolerance, depth: 0 };
        if band.share_of(&outermost) < PLAIN {
            return None;
        }
        // The middle of a line is clear of the bands along the other sides.
        let middle = length / 4..length - length / 4;
        band.depth =
            (1..lines / 2).find(|&depth| band.share_of(&self.shades(depth, middle.clone())) < 0.5)?;
        let within = (band.depth + (lines / 200).max(1)).min(lines - 1);
        // A frame ends in a step, where a gradient only drifts away.
        let wider = Band { tolerance: 1.5 * tolerance, ..band };
        (wider.share_of(&self.shades(within, middle)) < ENDED).then_some(band)
    }
}

#[derive(Clone, Copy)]
struct Band {
    shade: f64,
    tolerance: f64,
    depth: usize,
}

impl Band {
    fn share_of(&self, shades: &[f64]) -> f64 {
        let near = shades.iter().filter(|&shade| (shade - self.shade).abs() <= self.tolerance);
        near.count() as f64 / shades.len().max(1) as f64
    }
}

/// The file's pixels within a frame, if `pixels`, whose shades fall as `split` says, have one.
pub fn within(pixels: Pixels, split: &Split) -> Option<Rect> {
    let tolerance = (TOLERANCE * split.gap()).max(2.0 * f64::from(pixels.step()) / f64::from(WHITE));
    let sides = [(true, false), (true, true), (false, false), (false, true)];
    let bands = sides.map(|(is_of_rows, is_far)| Side { pixels, is_of_rows, is_far }.band(tolerance));
    let [top, bottom, left, right] = bands.map(|band| band.map_or(0, |band| band.depth as i64));
    let (rows, cols) = (pixels.part.rows(), pixels.part.cols());
    let picture = Rect::spanning(rows.start + top..rows.end - bottom, cols.start + left..cols.end - right);
    if !PICTURE.contains(&(picture.size.cells() as f64 / pixels.size().cells() as f64)) {
        return None;
    }
    // A band along only some sides may be ground, unless it is like neither kind of ground.
    let is_foreign = || {
        let sample = PixelSample::of(pixels.cropped(picture));
        let inner = sample.split(&sample.shades(None)).filter(Split::has_two_groups);
        inner.is_some_and(|Split { dark, light, .. }| {
            let is_far = |band: &Band, mean: f64| (band.shade - mean).abs() > (light.mean - dark.mean) / 3.0;
            bands.iter().flatten().any(|band| is_far(band, dark.mean) && is_far(band, light.mean))
        })
    };
    (bands.iter().all(Option::is_some) || is_foreign()).then_some(picture)
}
