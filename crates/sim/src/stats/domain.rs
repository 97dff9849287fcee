//! How a board is to be read.

use super::counts::live_within;
use crate::grid::{Grid, Rect};
use crate::model::Edges;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Domain<'a> {
    /// Whether pairs and patches join across opposite borders.
    pub wraps: bool,
    /// The cells that are data: those that a shuffle moves, and that `interior_cover` counts.
    /// The rest, such as a fixed rim or padding, stay put and count only towards the whole board.
    pub cells: Rect,
    /// The study area, in the board's frame. Cells outside it are empty, and count towards nothing.
    pub inside: Option<&'a Grid>,
}

impl<'a> Domain<'a> {
    /// An ordinary map.
    pub fn flat(board: Rect) -> Self {
        Self { wraps: false, cells: board, inside: None }
    }

    /// The cells that an iteration updates under these edges.
    pub fn updated(board: Rect, edges: Edges) -> Self {
        let along = |first: i64, length| {
            first + edges.updated(length).start as i64..first + edges.updated(length).end as i64
        };
        let cells = Rect::spanning(along(board.top, board.size.rows), along(board.left, board.size.cols));
        Self { wraps: edges == Edges::Torus, cells, inside: None }
    }

    pub fn within(self, inside: Option<&'a Grid>) -> Self {
        Self { inside, ..self }
    }

    /// How many of the cells that are data lie in the study area.
    pub fn count(&self) -> u64 {
        self.inside.map_or(self.cells.size.cells(), |inside| live_within(inside, self.cells))
    }

    /// The share of those that is alive, unless there are none.
    pub fn cover(&self, board: &Grid) -> Option<f64> {
        let cells = self.count();
        (cells > 0).then(|| live_within(board, self.cells) as f64 / cells as f64)
    }
}
