//! Finds the axes in a picture of a plot, such as `plt.spy` draws.

use std::ops::Range;

use super::pixel_sample::spaced;
use super::pixels::{Pixel, Pixels, WHITE, luminance};
use sim::grid::{Rect, Size};

/// What is darker than this share of white is ink.
const INK: f64 = 0.8;
/// The axes span at least this share of the picture, either way.
const LEAST_SPAN: f64 = 0.2;
const SAMPLES: usize = 100;

fn is_ink(pixel: Pixel) -> bool {
    f64::from(luminance(pixel)) < INK * f64::from(WHITE)
}

/// The file's pixels within a closed box of ink that stands on white paper.
pub fn within(pixels: Pixels) -> Option<Rect> {
    let Size { rows, cols } = pixels.size();
    let ink_down = |col, rows: Range<usize>| {
        let places = (0..SAMPLES).map(|index| rows.start + spaced(index, SAMPLES, rows.len()));
        places.filter(|&row| pixels.get(row, col).is_some_and(is_ink)).count()
    };
    if ink_down(0, 0..rows) + ink_down(cols - 1, 0..rows) > 0 {
        return None;
    }
    let line_in = |row| Some((row, longest_line(pixels, row)?));
    let (top, upper) = (0..rows / 2).find_map(line_in)?;
    let (bottom, lower) = (rows / 2..rows).rev().find_map(line_in)?;
    // A tick may lengthen one of the lines.
    let (left, right) = (upper.start.max(lower.start), upper.end.min(lower.end) - 1);
    let is_large = top > 0 && left + 2 < right && (bottom - top) as f64 >= LEAST_SPAN * rows as f64;
    let is_closed = || [left, right].iter().all(|&col| ink_down(col, top..bottom) == SAMPLES);
    // A solid block is a patch, and not a box.
    let is_hollow = || (left + 1..right).any(|col| ink_down(col, top..bottom) < SAMPLES);
    let inside = Rect::spanning(top as i64 + 1..bottom as i64, left as i64 + 1..right as i64);
    let Rect { top, left, .. } = pixels.part;
    (is_large && is_closed() && is_hollow()).then(|| inside.size.at(top + inside.top, left + inside.left))
}

/// The longest unbroken ink in a row, if it is long enough for an axis.
fn longest_line(pixels: Pixels, row: usize) -> Option<Range<usize>> {
    let mut line = vec![Pixel::default(); pixels.size().cols];
    pixels.read(row, 0, &mut line);
    let mut end = 0;
    let runs = line.chunk_by(|&a, &b| is_ink(a) == is_ink(b)).filter_map(|run| {
        end += run.len();
        is_ink(run[0]).then_some(end - run.len()..end)
    });
    runs.max_by_key(Range::len).filter(|run| run.len() as f64 >= LEAST_SPAN * line.len() as f64)
}
