//! One number for each pixel, which a threshold then splits.

use fearless_simd::{Level, dispatch};

use super::Colour;
use super::light::Light;
use super::otsu::{Histogram, Split};
use super::pixels::{Pixel, Pixels, WHITE, luminance};
use crate::options::cropped;
use crate::{Parsed, room_for};
use sim::grid::{Grid, Size, bits};
use sim::progress::Gauge;

pub struct Shades {
    size: Size,
    /// Row by row: the luminance, or the distance from a colour.
    levels: Vec<u16>,
    inside: Option<Grid>,
}

/// Each pixel's luminance, or its distance from `colour`.
pub fn measure(pixels: &[Pixel], colour: Option<Colour>, levels: &mut [u16]) {
    let pairs = levels.iter_mut().zip(pixels);
    match colour.map(Colour::range) {
        Some(range) => dispatch!(Level::new(), _simd => for (level, &pixel) in pairs {
            *level = range.distance(pixel);
        }),
        None => dispatch!(Level::new(), _simd => for (level, &pixel) in pairs {
            *level = luminance(pixel);
        }),
    }
}

impl Shades {
    pub fn of(pixels: Pixels, colour: Option<Colour>) -> Parsed<Self> {
        let size = pixels.size();
        let (mut levels, mut line) = (room_for(size)?, vec![Pixel::default(); size.cols]);
        for row in Gauge::over("its shades", size.cells(), 0..size.rows) {
            pixels.read(row, 0, &mut line);
            levels.resize((row + 1) * size.cols, 0);
            measure(&line, colour, &mut levels[row * size.cols..]);
        }
        let inside = pixels.inside.map(|inside| cropped(inside, pixels.part)).transpose()?;
        Ok(Self { size, levels, inside })
    }

    pub fn flatten(&mut self, light: &Light) {
        let Size { rows, cols } = self.size;
        let places: Vec<f32> = (0..cols).map(|col| Light::place(col, cols)).collect();
        let lines = self.levels.chunks_mut(cols).enumerate();
        for (row, levels) in Gauge::over("its light", self.size.cells(), lines) {
            light.even_out(Light::place(row, rows), &places, levels);
        }
    }

    /// A lone hot or dead pixel says nothing of its ground, so it gets the median of its neighbours.
    pub fn mend_strays(&mut self, split: &Split) {
        let Size { rows, cols } = self.size;
        let [least, most] = split.extremes.map(|shade| (shade * f64::from(WHITE)).round() as u16);
        let is_sound = |level: &u16| (least..=most).contains(level);
        let is_inside =
            |index: &usize| self.inside.as_ref().is_none_or(|inside| inside.get(index / cols, index % cols));
        let mended = |index: usize| {
            let near = |place: usize, places: usize| place.saturating_sub(1)..(place + 2).min(places);
            let around = near(index / cols, rows)
                .flat_map(|row| near(index % cols, cols).map(move |col| row * cols + col));
            let (mut sound, strays): (Vec<u16>, Vec<u16>) =
                around.filter(is_inside).map(|index| self.levels[index]).partition(is_sound);
            sound.sort_unstable();
            sound.get(sound.len() / 2).filter(|_| strays.len() == 1).map(|&median| (index, median))
        };
        let strays = (0..self.levels.len()).filter(|&index| !is_sound(&self.levels[index])).filter(is_inside);
        for (index, level) in Vec::from_iter(strays.filter_map(mended)) {
            self.levels[index] = level;
        }
    }

    /// Of the cells inside. `step` is how far apart the file's own levels are.
    pub fn histogram(&self, step: u16) -> Histogram {
        let Some(inside) = &self.inside else { return Histogram::of(self.levels.iter().copied(), step) };
        let rows = self.levels.chunks(self.size.cols).enumerate();
        Histogram::of(rows.flat_map(|(row, levels)| bits::live(inside.row(row)).map(|col| levels[col])), step)
    }

    /// The cells inside that are below `threshold`, or else those that are not.
    pub fn cells(&self, threshold: f64, invert: bool) -> Parsed<Grid> {
        let is_below = |level: &u16| f64::from(*level) / f64::from(WHITE) < threshold;
        let last_below = (0..=WHITE).take_while(is_below).last();
        let (mut cells, mut line) = (Grid::new(self.size)?, vec![u8::from(invert); self.size.cols]);
        for (row, levels) in cells.watched_rows("its cells").zip(self.levels.chunks(self.size.cols)) {
            if let Some(last) = last_below {
                line.iter_mut()
                    .zip(levels)
                    .for_each(|(cell, &level)| *cell = u8::from((level <= last) != invert));
            }
            cells.set_row(row, &line);
        }
        if let Some(inside) = &self.inside {
            cells.combine(inside, |cells, inside| cells & inside);
        }
        Ok(cells)
    }
}
