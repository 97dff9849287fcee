//! An even sample of a photograph's pixels, from which its light is found and its threshold judged.

use super::Colour;
use super::light::Light;
use super::otsu::{Histogram, Split};
use super::pixels::{Pixel, Pixels};
use super::shades::measure;
use sim::grid::Size;

const MOST_ON_A_SIDE: usize = 128;

pub struct PixelSample {
    pub size: Size,
    /// The row and column in the sample of each point that is inside, in reading order.
    pub points: Vec<(usize, usize)>,
    pub pixels: Vec<Pixel>,
    /// Of the photograph.
    whole: Size,
    step: u16,
}

/// Which of `pixels` in a line is the one at `index` of `count` that are evenly spaced.
pub fn spaced(index: usize, count: usize, pixels: usize) -> usize {
    (2 * index + 1) * pixels / (2 * count)
}

impl PixelSample {
    pub fn of(pixels: Pixels) -> Self {
        Self::with_step(pixels, pixels.step())
    }

    /// `step` is how far apart the file's own levels are.
    pub fn with_step(pixels: Pixels, step: u16) -> Self {
        let Size { rows, cols } = pixels.size();
        let size = Size::new(rows.min(MOST_ON_A_SIDE), cols.min(MOST_ON_A_SIDE));
        let pixel_at = |(row, col)| pixels.get(spaced(row, size.rows, rows), spaced(col, size.cols, cols));
        let (points, sampled) = size.places().filter_map(|point| Some((point, pixel_at(point)?))).unzip();
        Self { size, points, pixels: sampled, whole: pixels.size(), step }
    }

    /// Each point's luminance, or its distance from `colour`.
    pub fn shades(&self, colour: Option<Colour>) -> Vec<u16> {
        let mut shades = vec![0; self.pixels.len()];
        measure(&self.pixels, colour, &mut shades);
        shades
    }

    /// A point's row and column in the photograph.
    pub fn pixel_of(&self, (row, col): (usize, usize)) -> (usize, usize) {
        (spaced(row, self.size.rows, self.whole.rows), spaced(col, self.size.cols, self.whole.cols))
    }

    /// A point's place down and across, each from -1 to 1.
    pub fn place(&self, (row, col): (usize, usize)) -> [f32; 2] {
        [Light::place(row, self.size.rows), Light::place(col, self.size.cols)]
    }

    /// The points' `shades` as even light would show them.
    pub fn flattened(&self, shades: &[u16], light: &Light) -> Vec<u16> {
        let mut flat = shades.to_vec();
        let mut rest = &mut flat[..];
        for line in self.points.chunk_by(|a, b| a.0 == b.0) {
            let across: Vec<f32> = line.iter().map(|&point| self.place(point)[1]).collect();
            let levels;
            (levels, rest) = rest.split_at_mut(line.len());
            light.even_out(self.place(line[0])[0], &across, levels);
        }
        flat
    }

    pub fn histogram(&self, shades: &[u16]) -> Histogram {
        Histogram::of(shades.iter().copied(), self.step)
    }

    pub fn split(&self, shades: &[u16]) -> Option<Split> {
        self.histogram(shades).split()
    }
}
