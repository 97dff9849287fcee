//! Coarser cells for a board that is already alive or empty in each of its own.

use crate::{Anchor, Pattern, PixelMapping, span};
use sim::error::Result;
use sim::grid::{Grid, Size, bits};
use sim::progress::Gauge;

/// `pixels` shrunk in proportion until `board` holds it.
pub(super) fn shrunk_to_fit(pixels: Size, board: Size) -> Size {
    let scale = (board.rows as f64 / pixels.rows as f64).min(board.cols as f64 / pixels.cols as f64).min(1.0);
    let scaled = |side: usize| ((side as f64 * scale).round() as usize).max(1);
    Size::new(scaled(pixels.rows), scaled(pixels.cols))
}

/// The live cells and the study area on a board of `size`. A cell is inside if at least half of it is,
/// and alive if most of that is.
pub fn by_majority(live: &Grid, inside: Option<&Grid>, size: Size) -> Result<(Grid, Grid)> {
    let (own, mut cells, mut area) = (live.size(), Grid::new(size)?, Grid::new(size)?);
    for row in Gauge::over("coarser cells", own.cells(), 0..size.rows) {
        for col in 0..size.cols {
            let (rows, cols) = (span(row, size.rows, own.rows), span(col, size.cols, own.cols));
            let count = |grid: &Grid| rows.clone().map(|row| bits::count(grid.row(row), cols.clone())).sum();
            let all = (rows.len() * cols.len()) as u64;
            let seen = inside.map_or(all, count);
            area.set(row, col, 2 * seen >= all);
            cells.set(row, col, 2 * seen >= all && 2 * count(live) > seen);
        }
    }
    Ok((cells, area))
}

impl Pattern {
    /// Reduces a whole board until `board` holds it.
    pub fn reduce_to(&mut self, board: Size) -> Result<()> {
        let (own, mapping) = (self.cells.size(), PixelMapping::of(self));
        let size = shrunk_to_fit(own, board);
        if size != own {
            let (cells, inside) = by_majority(&self.cells, self.inside.as_ref(), size)?;
            (self.cells, self.inside, self.anchor) = (cells, Some(inside), Anchor::Scaled);
            self.origin.mapping = Some(mapping.placed(size, size.at(0, 0)));
            self.note(format!("its {own} cells were reduced to {size}, each alive if most of it is"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_is_inside_and_empty() {
        let live = Grid::drawn("####..#.#.\n#....#....");
        let inside = Grid::drawn("#####..##.\n######..#.");
        let live = live.combined(&inside, |live, inside| live & inside).unwrap();
        let (cells, area) = by_majority(&live, Some(&inside), Size::new(1, 5)).unwrap();
        assert_eq!([cells, area], ["#....", "###.#"].map(Grid::drawn));
    }
}
