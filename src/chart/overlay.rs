//! A photograph with what was counted as alive tinted, so strongly that a reading of the wrong side is plain.

use image::RgbImage;
use image::imageops::FilterType;

use super::colour::{BLACK, RGBColor, channels, tint};
use super::resized;
use sim::grid::Size;
use sim::question::Cell;

/// Nature has little of it.
pub const MAGENTA: RGBColor = RGBColor(0xff, 0x00, 0xd4);
pub const NOT_MEASURED: RGBColor = tint(BLACK, 0.3);

/// `cells` say what each pixel of a picture of that size shows.
pub fn overlay(photo: &RgbImage, Size { rows, cols }: Size, cells: &[Cell], ink: RGBColor) -> RgbImage {
    let filter = if rows > photo.height() as usize { FilterType::Nearest } else { FilterType::Triangle };
    let mut image = resized(photo, (cols as u32, rows as u32), filter);
    let (line, grey) = (channels(ink), channels(NOT_MEASURED));
    let levels: &mut [[u8; 3]] = image.as_chunks_mut().0;
    for row in 0..rows {
        for col in 0..cols {
            let index = row * cols + col;
            let ends_here = || {
                row > 0 && cells[index - cols] != Cell::Live
                    || col > 0 && cells[index - 1] != Cell::Live
                    || col + 1 < cols && cells[index + 1] != Cell::Live
                    || row + 1 < rows && cells[index + cols] != Cell::Live
            };
            let (over, eighths) = match cells[index] {
                Cell::Empty => continue,
                Cell::Live if ends_here() => (line, 7),
                Cell::Live => (line, 4),
                Cell::Outside => (grey, 7),
            };
            let blend = |channel: usize| {
                ((u16::from(levels[index][channel]) * (8 - eighths) + u16::from(over[channel]) * eighths) / 8)
                    as u8
            };
            levels[index] = [blend(0), blend(1), blend(2)];
        }
    }
    image
}

/// A size magnified a whole number of times, since a fraction paints false bands, or else shrunk to fit.
pub fn fitted(size: Size, room: usize) -> Size {
    const LARGEST_CELL: usize = 40;
    const THINNEST_MAP: usize = 12;
    let longest = size.rows.max(size.cols);
    let zoom = (room / longest).min(LARGEST_CELL);
    let side = |side: usize| if zoom > 0 { side * zoom } else { side * room / longest }.max(THINNEST_MAP);
    Size::new(side(size.rows), side(size.cols))
}
