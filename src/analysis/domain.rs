//! How a board is to be read.

use crate::grid::Rect;
use crate::model::Edges;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Domain {
    /// Whether pairs and patches join across opposite borders.
    pub wraps: bool,
    /// The cells that are data: those that a shuffle moves, and that `interior_cover` counts.
    /// The rest, such as a fixed rim or padding, stay put and count only towards the whole board.
    pub cells: Rect,
}

impl Domain {
    /// An ordinary map.
    pub fn flat(board: Rect) -> Self {
        Self { wraps: false, cells: board }
    }

    /// The cells that an iteration updates under these edges.
    pub fn updated(board: Rect, edges: Edges) -> Self {
        let along = |first: i64, length| {
            first + edges.updated(length).start as i64..first + edges.updated(length).end as i64
        };
        let cells = Rect::spanning(along(board.top, board.size.rows), along(board.left, board.size.cols));
        Self { wraps: edges == Edges::Torus, cells }
    }
}
