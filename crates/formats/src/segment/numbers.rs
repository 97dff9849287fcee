//! Rasters of numbers: which values they hold, and how they look as a picture.

use std::borrow::Cow;

use image::{DynamicImage, ImageBuffer};

use super::pixels::{Pixels, WHITE};
use crate::raster::{Raster, Samples};
use crate::{Parsed, room_for};
use sim::grid::{Grid, Rect, Size};
use sim::wording::{list, rounded};

/// Land-cover maps have up to about this many classes.
pub const MOST_CLASSES: usize = 32;

/// The values that occur, in order, unless there are more than `most`.
pub fn distinct(values: &[f64], most: usize) -> Option<Vec<f64>> {
    let mut codes: Vec<f64> = Vec::new();
    // Adding 0 makes -0 the same as 0.
    for value in values.chunk_by(|a, b| a == b).map(|run| run[0] + 0.0).filter(|value| !value.is_nan()) {
        if let Err(place) = codes.binary_search_by(|code| code.total_cmp(&value)) {
            if codes.len() == most {
                return None;
            }
            codes.insert(place, value);
        }
    }
    Some(codes)
}

pub fn are_whole(values: &[f64]) -> bool {
    values.iter().all(|value| !value.is_finite() || value.fract() == 0.0)
}

/// The least value and the greatest.
pub fn range(values: &[f64]) -> [f64; 2] {
    let finite = values.iter().copied().filter(|value| value.is_finite());
    finite.fold([f64::MAX, f64::MIN], |[least, most], value| [least.min(value), most.max(value)])
}

pub fn in_words(values: &[f64]) -> String {
    match distinct(values, MOST_CLASSES).filter(|codes| are_whole(codes)) {
        Some(codes) => {
            let codes = list(&Vec::from_iter(codes.iter().map(f64::to_string)), "and");
            format!(
                "its values ({codes}) do not say which are alive; several can be named, with commas between them"
            )
        }
        None => {
            let [least, most] = range(values).map(rounded);
            format!("its values, from {least} to {most}, are not 0 or 1, and do not say which are alive")
        }
    }
}

/// The cells of a `part` of the raster whose values pass `test`.
pub fn cells(values: &[f64], size: Size, part: Rect, test: impl Fn(f64) -> bool) -> Parsed<Grid> {
    let mut cells = Grid::new(part.size)?;
    for row in cells.watched_rows("its cells") {
        let line = &values[(part.top as usize + row) * size.cols + part.left as usize..][..part.size.cols];
        cells.set_row(row, &Vec::from_iter(line.iter().map(|&value| u8::from(test(value)))));
    }
    Ok(cells)
}

/// Any raster as shades of 8 or 16 bits.
pub struct Picture<'a> {
    image: Cow<'a, DynamicImage>,
    pub units: Option<Units<'a>>,
}

/// The numbers that a picture was drawn from.
#[derive(Clone, Copy)]
pub struct Units<'a> {
    pub values: &'a [f64],
    pub black: f64,
    pub white: f64,
    pub are_whole: bool,
}

impl Units<'_> {
    pub fn share(&self, value: f64) -> f64 {
        (value - self.black) / (self.white - self.black)
    }

    pub fn value(&self, share: f64) -> f64 {
        self.black + share * (self.white - self.black)
    }
}

impl<'a> Picture<'a> {
    /// Numbers are drawn between the values that are `given`, or else over their own range. Light multiplies
    /// them, so that range starts `from_zero` if it is to be evened out, or if they may be a camera's levels.
    pub fn of(raster: &'a Raster, given: Option<[f64; 2]>, from_zero: bool) -> Parsed<Self> {
        let (size, values) = match &raster.samples {
            Samples::Numbers { size, values } => (*size, values),
            Samples::Picture(image) => return Ok(Self { image: Cow::Borrowed(image), units: None }),
        };
        let [least, most] = given.unwrap_or_else(|| range(values));
        let are_whole = are_whole(values);
        let from_zero = from_zero || are_whole && most <= f64::from(WHITE);
        let black = if from_zero && given.is_none() { least.min(0.0) } else { least };
        let white = if most > black { most } else { black + 1.0 };
        let (units, mut levels) = (Units { values, black, white, are_whole }, room_for(size)?);
        levels.extend(values.iter().map(|&value| (units.share(value) * f64::from(WHITE) + 0.5) as u16));
        let image = ImageBuffer::from_raw(size.cols as u32, size.rows as u32, levels).unwrap_or_default();
        Ok(Self { image: Cow::Owned(DynamicImage::ImageLuma16(image)), units: Some(units) })
    }

    pub fn pixels<'b>(&'b self, inside: Option<&'b Grid>) -> Pixels<'b> {
        Pixels::new(&self.image, inside)
    }

    /// How far apart the file's own values are, in levels.
    pub fn step(&self) -> u16 {
        match self.units {
            Some(Units { are_whole: true, black, white, .. }) => {
                ((f64::from(WHITE) / (white - black)) as u16).max(1)
            }
            _ => self.pixels(None).step(),
        }
    }
}
