//! From an image's shades to cells: a pixel a cell, or averaged down, and then thresholded.

mod colour;
#[allow(dead_code)]
mod doubt;

use std::ops::Range;

use image::{Luma, RgbImage};
use serde::Serialize;

pub use colour::Colour;
pub use doubt::Doubt;

use super::raster::{self, Grey, Raster, WHITE};
use super::{Alive, Anchor, Format, Parsed, Pattern, ReadOptions, empty_grid};
use crate::grid::{Rect, Size};

/// What told the live cells of an image or a raster from the rest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[allow(dead_code)]
pub enum Reading {
    /// A threshold, of which [`Photo`] says more.
    Shades,
    BlackAndWhite {
        black_is_alive: bool,
    },
    /// Their values, as in a table.
    Classes {
        alive: Alive,
    },
    /// Having any data, as in a presence map or a drawing on a clear ground.
    Presence,
    /// It is a board that biomat saved.
    Saved,
}

/// How an image became a board.
#[derive(Clone, Debug, Serialize)]
pub struct Photo {
    /// The whole file's.
    pub pixels: Size,
    /// The file's pixels that became the board. [`span`] shares them among its cells.
    pub used: Rect,
    /// From 0 (black, or exactly the colour) to 1. Given back with the same options, it gives the same board.
    pub threshold: f64,
    pub chosen_by_otsu: bool,
    /// Whether what is below the threshold is alive: the dark, or what is near the colour.
    pub dark_is_alive: bool,
    pub colour: Option<Colour>,
    pub flattened: bool,
    /// Only a threshold that biomat chose is doubted.
    pub doubt: Option<Doubt>,
    /// The used part in colour, with at most [`ReadOptions::preview_side`] pixels on a side.
    #[serde(skip)]
    pub preview: RgbImage,
}

/// Of `pixels` in a line that became `cells`, those whose centres lie in `cell`.
pub fn span(cell: usize, cells: usize, pixels: usize) -> Range<usize> {
    let edge = |cell: usize| ((2 * cell as u64 * pixels as u64 + cells as u64) / (2 * cells as u64)) as usize;
    edge(cell)..edge(cell + 1)
}

pub fn read(bytes: &[u8], options: &ReadOptions) -> Parsed<Pattern> {
    let Raster { samples: raster::Samples::Picture(colours), stamp, .. } = raster::read(bytes)? else {
        return Err("it holds numbers, not shades".into());
    };
    let whole = Size::new(colours.height() as usize, colours.width() as usize);
    let used = options.crop.map_or(Ok(whole.at(0, 0)), |crop| crop.within(whole))?;
    let colours =
        colours.crop_imm(used.left as u32, used.top as u32, used.size.cols as u32, used.size.rows as u32);
    let grey = raster::luminance(&colours);
    let pixels = Size::new(grey.height() as usize, grey.width() as usize);
    let black_and_white = grey.iter().all(|&level| level == 0 || level == WHITE);
    let size = options.size.filter(|_| stamp.is_none()).map_or(pixels, |board| fitted(pixels, board));
    let grey = if size == pixels { grey } else { averaged(&grey, size) };
    let threshold = options.threshold.or(black_and_white.then_some(0.5)).or_else(|| otsu(&grey));
    let threshold =
        threshold.ok_or("it is one flat shade, so no threshold can be found; give --threshold")?;

    // A square --size names the longer side, so unless it exceeds the image there is nothing to pad.
    let is_scaled =
        options.size.is_some_and(|board| board.rows == board.cols && board.rows == size.rows.max(size.cols));
    let anchor = if is_scaled { Anchor::Scaled } else { Anchor::Board };
    let mut pattern = Pattern::new(empty_grid(size)?, anchor, Format::Image);
    pattern.origin.reading = Some(Reading::Shades);
    let alive = |&level: &u16| u8::from((f64::from(level) / f64::from(WHITE) < threshold) != options.invert);
    for (row, levels) in grey.chunks(size.cols).enumerate() {
        pattern.cells.set_row(row, &levels.iter().map(alive).collect::<Vec<_>>());
    }
    if let Some(stamp) = stamp.filter(|stamp| stamp.frame.size == size) {
        pattern.cells = pattern.cells.moved_to(stamp.frame.top, stamp.frame.left);
        return stamp.restore(&mut pattern).map(|()| pattern);
    }
    if size != pixels {
        pattern.note(format!("its {pixels} pixels were averaged down to {size} cells"));
    }
    if !black_and_white || size != pixels {
        let chosen_by_otsu = options.threshold.is_none() && !black_and_white;
        let side = if options.invert { "at least as light as" } else { "darker than" };
        let source = if chosen_by_otsu { " (Otsu's threshold; see --threshold and --invert)" } else { "" };
        pattern.note(format!("cells {side} {threshold:.3} are alive{source}"));
        let (dark_is_alive, preview) =
            (!options.invert, raster::thumbnail(&colours, options.preview_side as u32));
        pattern.origin.image = Some(Photo {
            pixels: whole,
            used,
            threshold,
            chosen_by_otsu,
            dark_is_alive,
            colour: options.colour,
            flattened: options.flatten,
            doubt: None,
            preview,
        });
    }
    Ok(pattern)
}

/// `pixels` shrunk in proportion until `board` holds it.
fn fitted(pixels: Size, board: Size) -> Size {
    let scale = (board.rows as f64 / pixels.rows as f64).min(board.cols as f64 / pixels.cols as f64).min(1.0);
    let scaled = |side: usize| ((side as f64 * scale).round() as usize).max(1);
    Size::new(scaled(pixels.rows), scaled(pixels.cols))
}

/// Each cell is the mean of the pixels whose centres lie in it.
fn averaged(grey: &Grey, size: Size) -> Grey {
    let span = |cell: u32, cells, pixels: u32| {
        let Range { start, end } = span(cell as usize, cells, pixels as usize);
        start as u32..end as u32
    };
    Grey::from_fn(size.cols as u32, size.rows as u32, |col, row| {
        let (xs, ys) = (span(col, size.cols, grey.width()), span(row, size.rows, grey.height()));
        let count = (xs.len() * ys.len()) as u64;
        let total: u64 = ys.flat_map(|y| xs.clone().map(move |x| u64::from(grey[(x, y)][0]))).sum();
        Luma([((total + count / 2) / count) as u16])
    })
}

/// The threshold that best splits the shades in two (Otsu, 1979), if there are two.
fn otsu(grey: &Grey) -> Option<f64> {
    let mut histogram = vec![0.0; usize::from(WHITE) + 1];
    grey.iter().for_each(|&level| histogram[usize::from(level)] += 1.0);
    let levels: Vec<(f64, f64)> =
        (0..=WHITE).map(f64::from).zip(histogram).filter(|&(_, count)| count > 0.0).collect();
    let (all, all_sum) = (grey.len() as f64, levels.iter().map(|(level, count)| level * count).sum::<f64>());
    let (mut dark, mut dark_sum) = (0.0, 0.0);
    let splits = levels.windows(2).map(|pair| {
        let ((level, count), (next_level, _)) = (pair[0], pair[1]);
        (dark, dark_sum) = (dark + count, dark_sum + level * count);
        let gap = (all_sum - dark_sum) / (all - dark) - dark_sum / dark;
        (dark * (all - dark) * gap * gap, (level + next_level) / 2.0 / f64::from(WHITE))
    });
    splits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, threshold)| threshold)
}
