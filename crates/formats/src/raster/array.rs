//! Photographs in NumPy arrays of rows x columns x 3 or 4, as Pillow, imageio and matplotlib give them.

use super::{Level, Raster, checked_size, is_transparency, picture, zeros};
use crate::Parsed;
use crate::npy::Array;
use sim::progress::Gauge;

const WHITES: [f64; 3] = [1.0, 255.0, 65535.0];
/// Sharpening or resampling takes a few pixels this far beyond black and white, where they are clipped.
const OVERSHOOT: f64 = 0.25;

/// An array does not say what white is, so that is told from its type and its brightest value.
pub fn read(array: &Array) -> Parsed<Raster> {
    checked_size(array.size.rows as u64, array.size.cols as u64)?;
    let (mut least, mut most, mut has_gaps) = (0f64, 0f64, false);
    for value in rows(array).flatten() {
        (least, most, has_gaps) = (least.min(value), most.max(value), has_gaps || value.is_nan());
    }
    let lowest = if array.kind == 'u' && array.width <= 2 { array.width } else { 0 };
    let white = WHITES[lowest..].iter().find(|&&white| most <= (1.0 + OVERSHOOT) * white);
    let white = *white.filter(|&&white| least >= -OVERSHOOT * white).ok_or_else(|| {
        format!("its values run from {least} to {most}; a photograph's go from 0 to 1, 255 or 65535")
    })?;
    // matplotlib gives 8-bit levels as fractions.
    let is_8_bit = |value: f64| value.is_nan() || (value * 255.0 / white + 1e-3).fract() < 2e-3;
    let fourth = rows(array).flatten().skip(3).step_by(4);
    let used = if array.channels == 4 && is_transparency(fourth, white) { 4 } else { 3 };
    let channels = [used, if has_gaps { 4 } else { used }];
    if (array.kind, array.width) == ('u', 1) || white < 65535.0 && rows(array).flatten().all(is_8_bit) {
        levels(array, channels, |value| (value * 255.0 / white + 0.5) as u8, white)
    } else {
        levels(array, channels, |value| (value * 65535.0 / white + 0.5) as u16, white)
    }
}

fn rows<'a>(array: &'a Array) -> impl Iterator<Item = Vec<f64>> + 'a {
    Gauge::over("its pixels", array.size.cells(), 0..array.size.rows).map(|row| array.row(row))
}

/// The first `used` bands, as so many `channels`. A pixel with a NaN is transparent.
fn levels<T: Level + bytemuck::Zeroable>(
    array: &Array,
    [used, channels]: [usize; 2],
    level: impl Fn(f64) -> T,
    white: f64,
) -> Parsed<Raster> {
    let mut levels = zeros(array.size.cells() * channels as u64, array.size)?;
    for (line, values) in levels.chunks_exact_mut(array.size.cols * channels).zip(rows(array)) {
        for (pixel, values) in line.chunks_exact_mut(channels).zip(values.chunks_exact(array.channels)) {
            if !values.iter().any(|value| value.is_nan()) {
                for (own, &value) in pixel.iter_mut().zip(values[..used].iter().chain([&white])) {
                    *own = level(value);
                }
            }
        }
    }
    picture(array.size, levels)
}
