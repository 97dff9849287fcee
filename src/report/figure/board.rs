//! Draws a window of a board. Cells take whole pixels, since fractional sizes paint false bands.

use super::backdrop::{Backdrop, OUTSIDE};
use super::canvas::{Canvas, Tiles};
use super::{Ink, Tint};
use crate::grid::{Grid, Rect, Size, bits};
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

    /// Draws the board in a frame and over any site, with its top-left pixel at (`left`, `top`).
    pub fn draw(
        &self,
        backdrop: &Backdrop,
        canvas: &mut Canvas,
        (left, top): (i32, i32),
        grid: &Grid,
        edges: Edges,
    ) {
        canvas.outline(left..left + self.width(), top..top + self.height(), 1, Tint::QUIET);
        if self.shows_rim(edges) {
            let pixels = |start: i32, length| {
                let cells = edges.updated(length);
                start + (cells.start * self.dot.0) as i32..start + (cells.end * self.dot.0) as i32
            };
            canvas.fill(left..left + self.width(), top..top + self.height(), RIM);
            canvas.fill(pixels(left, self.window.size.cols), pixels(top, self.window.size.rows), Tint::WHITE);
        }
        if backdrop.0.is_some() {
            canvas.tiles(self.underlay(backdrop, (left, top), grid.size(), edges));
        }
        self.mark(canvas, left, top, grid, |cover| if self.block == 1 { LIVE } else { shade(cover) });
    }

    /// Each block has the tint of the cell at its middle. The ground does not show through a shaded rim.
    fn underlay(&self, backdrop: &Backdrop, corner: (i32, i32), board: Size, edges: Edges) -> Tiles {
        let Rect { top, left, size } = self.window;
        let blocks = Size::new(size.rows.div_ceil(self.block), size.cols.div_ceil(self.block));
        let tint = |(row, col)| {
            let (row, col) = size.under(blocks, row, col);
            let (row, col) = (top as usize + row, left as usize + col);
            let is_rim =
                !edges.updated(board.rows).contains(&row) || !edges.updated(board.cols).contains(&col);
            backdrop
                .tint(board, row, col)
                .filter(|&tint| tint == OUTSIDE || !(is_rim && self.shows_rim(edges)))
                .unwrap_or(Tint::WHITE)
        };
        let pitch = (self.dot.0 as i32, self.dot.1 as i32);
        Tiles { corner, pitch, gap: 0, across: blocks.cols, tints: blocks.places().map(tint).collect() }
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
