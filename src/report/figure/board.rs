//! Draws a window of a board. Cells take whole pixels, since fractional sizes paint false bands.

use super::canvas::{Canvas, Tiles};
use super::{Ink, Tint};
use crate::grid::{Grid, Rect, bits};
use crate::model::Edges;

pub const LIVE: Tint = Ink::Blue.full();
pub const RIM: Tint = Ink::Orange.tint(0.2);
const LARGEST_CELL: usize = 80;
/// A block with any life in it is at least this dark, so that a lone glider shows.
const FAINTEST: f64 = 0.16;

pub fn shade(cover: f64) -> Tint {
    if cover > 0.0 { Ink::Blue.tint(cover.max(FAINTEST)) } else { Tint::WHITE }
}

/// How a window maps to pixels: squares of `block` x `block` cells, each `dot` pixels (wide, high).
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub window: Rect,
    pub block: usize,
    dot: (usize, usize),
}

impl View {
    pub fn fitting(window: Rect, width: i32, height: i32) -> Self {
        let (rows, cols, width, height) =
            (window.size.rows, window.size.cols, width as usize, height as usize);
        let cell = (width / cols).min(height / rows).min(LARGEST_CELL);
        if cell > 0 {
            return Self { window, block: 1, dot: (cell, cell) };
        }
        let block = cols.div_ceil(width / 2).max(rows.div_ceil(height / 2));
        // A side of only a few blocks is stretched, or it could not be seen.
        let dot = |cells: usize| (16 / cells.div_ceil(block)).max(2);
        Self { window, block, dot: (dot(cols), dot(rows)) }
    }

    pub fn width(&self) -> i32 {
        (self.window.size.cols.div_ceil(self.block) * self.dot.0) as i32
    }

    pub fn height(&self) -> i32 {
        (self.window.size.rows.div_ceil(self.block) * self.dot.1) as i32
    }

    /// The middle of a column of the plane, in pixels from the left.
    pub fn x(&self, col: i64) -> i32 {
        ((2 * (col - self.window.left) as usize + 1) * self.dot.0 / (2 * self.block)) as i32
    }

    /// The middle of a row of the plane, in pixels from the top.
    pub fn y(&self, row: i64) -> i32 {
        ((2 * (row - self.window.top) as usize + 1) * self.dot.1 / (2 * self.block)) as i32
    }

    /// Whether there are cells that are never updated, drawn large enough to be shaded.
    pub fn shows_rim(&self, edges: Edges) -> bool {
        matches!(edges, Edges::Skip | Edges::SkipLast) && self.block == 1 && self.dot.0 >= 3
    }

    /// Draws the board in a frame, with its top-left pixel at (`left`, `top`).
    pub fn draw(&self, canvas: &mut Canvas, left: i32, top: i32, grid: &Grid, edges: Edges) {
        canvas.outline(left..left + self.width(), top..top + self.height(), 1, Tint::QUIET);
        if self.shows_rim(edges) {
            let pixels = |start: i32, length| {
                let cells = edges.updated(length);
                start + (cells.start * self.dot.0) as i32..start + (cells.end * self.dot.0) as i32
            };
            canvas.fill(left..left + self.width(), top..top + self.height(), RIM);
            canvas.fill(pixels(left, self.window.size.cols), pixels(top, self.window.size.rows), Tint::WHITE);
        }
        self.mark(canvas, left, top, grid, |cover| if self.block == 1 { LIVE } else { shade(cover) });
    }

    /// Puts a marker on each block that has live cells, tinted by its cover.
    pub fn mark(&self, canvas: &mut Canvas, left: i32, top: i32, grid: &Grid, tint: impl Fn(f64) -> Tint) {
        let (window, frame, block) = (self.window, grid.frame(), self.block as i64);
        let (wide, high) = (self.dot.0 as i32, self.dot.1 as i32);
        let gap = if block == 1 && wide >= 5 { (wide / 7).max(1) } else { 0 };
        // Blocks differ by one cell at most, since a sliver left over at the end would look darker or lighter.
        let blocks = |cells: std::ops::Range<i64>| {
            let (length, count) = (cells.end - cells.start, ((cells.end - cells.start) + block - 1) / block);
            (0..count).map(move |index| {
                cells.start + index * length / count..cells.start + (index + 1) * length / count
            })
        };
        let within = |span: &std::ops::Range<i64>, first: i64, length: usize| {
            let index = |place: i64| (place - first).clamp(0, length as i64) as usize;
            index(span.start)..index(span.end)
        };
        let mut tints = Vec::new();
        for rows in blocks(window.rows()) {
            tints.extend(blocks(window.cols()).map(|cols| {
                let (own_rows, own_cols) =
                    (within(&rows, frame.top, frame.size.rows), within(&cols, frame.left, frame.size.cols));
                let live: u64 = own_rows.map(|row| bits::count(grid.row(row), own_cols.clone())).sum();
                let cells = (rows.end - rows.start) * (cols.end - cols.start);
                if live > 0 { tint(live as f64 / cells as f64) } else { Tint::WHITE }
            }));
        }
        let (corner, across) = ((left + gap / 2, top + gap / 2), window.size.cols.div_ceil(self.block));
        canvas.tiles(Tiles { corner, pitch: (wide, high), gap, across, tints });
    }
}
