//! Moves a threshold on colour to where it draws the edges of patches truly.
//!
//! A lens blurs colour across an edge, and JPEG does so again. The true edge is where a pixel is half
//! of each colour, and that mixture is seldom half way between them in hue and saturation.

use super::Colour;
use super::otsu::Split;
use super::pixel_sample::PixelSample;
use super::pixels::{Pixel, Pixels, WHITE};

/// How many pixels from an edge its blur reaches.
const BLUR: isize = 3;
const CLEAR_OF_GROUND: u16 = WHITE / 20;

/// The distance from `colour` of an even mixture of the two groups, if mostly edges lie between that and `split`.
pub fn threshold(pixels: Pixels, sample: &PixelSample, colour: Colour, split: &Split) -> Option<f64> {
    let range = colour.range();
    let is_near = |pixel: Pixel| split.is_dark(range.distance(pixel));
    let median = |side: bool, band: usize| {
        let mut levels = Vec::from_iter(
            sample.pixels.iter().filter(|&&pixel| is_near(pixel) == side).map(|pixel| pixel[band]),
        );
        let middle = levels.len().checked_sub(1)? / 2;
        Some(*levels.select_nth_unstable(middle).1)
    };
    let [near, far] = [true, false].map(|side| Some([median(side, 0)?, median(side, 1)?, median(side, 2)?]));
    let (near, far) = (near?, far?);
    let mixture = [0, 1, 2].map(|band| near[band].midpoint(far[band]));
    // Opposite colours mix to grey, which is no nearer than the ground.
    let half_way = range.distance(mixture).min(range.distance(far).saturating_sub(CLEAR_OF_GROUND));

    let is_on_edge = |point, side: bool| {
        let (row, col) = sample.pixel_of(point);
        let around =
            [-BLUR, 0, BLUR].into_iter().flat_map(|down| [-BLUR, 0, BLUR].map(|right| (down, right)));
        let pixel = |(down, right)| pixels.get(row.checked_add_signed(down)?, col.checked_add_signed(right)?);
        around.filter_map(pixel).any(|pixel| is_near(pixel) != side)
    };
    let points = sample.points.iter().zip(&sample.pixels);
    let changed = points.filter(|&(_, &pixel)| is_near(pixel) != (range.distance(pixel) < half_way));
    let (edges, others): (Vec<_>, Vec<_>) =
        changed.partition(|&(&point, &pixel)| is_on_edge(point, is_near(pixel)));
    // Through a colour with a narrow range, the mixture can be more like it than either group.
    let threshold = (1000.0 * f64::from(half_way) / f64::from(WHITE)).round() / 1000.0;
    (edges.len() > 4 * others.len() && split.dark.mean < threshold && threshold < split.light.mean)
        .then_some(threshold)
}
