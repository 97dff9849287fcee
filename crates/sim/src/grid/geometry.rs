//! Sizes and rectangles. Rows come before columns everywhere.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::message;
use crate::message::flag;
use crate::wording::{excerpt, thousands};

pub const MAX_SIDE: usize = 1 << 20;
pub const MAX_CELLS: u64 = 1 << 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub rows: usize,
    pub cols: usize,
}

impl Size {
    pub const DEFAULT: Self = Self::new(20, 20);

    pub const fn new(rows: usize, cols: usize) -> Self {
        Self { rows, cols }
    }

    /// Passes through a size that a board may have.
    pub fn checked(self) -> Result<Self> {
        let limit = if self.rows == 0 || self.cols == 0 {
            message!("has no cells; it needs at least one row and one column, as in {}", flag("size").is(20))
        } else if self.rows.max(self.cols) > MAX_SIDE {
            format!("is past the limit of {} cells on a side; use a smaller one", thousands(MAX_SIDE as u64))
                .into()
        } else if self.cells() > MAX_CELLS {
            format!("is past the limit of {} cells; use 65536 x 65536 or less", thousands(MAX_CELLS)).into()
        } else {
            return Ok(self);
        };
        Err(Error::settings(message!("a board of {self} {}", limit)))
    }

    pub fn cells(self) -> u64 {
        (self.rows as u64).saturating_mul(self.cols as u64)
    }

    /// The (row, column) of each cell, in reading order.
    pub fn places(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| (row, col)))
    }

    pub fn holds(self, other: Self) -> bool {
        self.rows >= other.rows && self.cols >= other.cols
    }

    pub fn at_least(self, other: Self) -> Self {
        Self::new(self.rows.max(other.rows), self.cols.max(other.cols))
    }

    /// The largest part of this size, as square as it allows, that has at most `side * side` cells.
    pub fn shrunk_to(self, side: usize) -> Self {
        let rows = self.rows.min(side * side / self.cols.min(side));
        Self::new(rows, self.cols.min(side * side / rows))
    }

    /// The cell that lies under the centre of one of `other`'s, when both cover the same ground.
    pub fn under(self, other: Self, row: usize, col: usize) -> (usize, usize) {
        let place = |index: usize, own: usize, other: usize| {
            ((2 * index + 1) as u64 * own as u64 / (2 * other) as u64) as usize
        };
        (place(row, self.rows, other.rows), place(col, self.cols, other.cols))
    }

    /// As `--size` takes it.
    pub fn flag(self) -> String {
        if self.rows == self.cols { self.rows.to_string() } else { format!("{}x{}", self.rows, self.cols) }
    }

    pub fn at(self, top: i64, left: i64) -> Rect {
        Rect { top, left, size: self }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", self.rows, self.cols)
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (rows.trim().parse(), cols.trim().parse()) {
            (Ok(rows), Ok(cols)) => Self::new(rows, cols).checked(),
            _ => Err(Error::settings(format!(
                "{} is not a size; write a whole number such as 20, or ROWSxCOLS such as 40x80",
                excerpt(text)
            ))),
        }
    }
}

/// A part of the plane. Only an infinite board has negative coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Rect {
    pub top: i64,
    pub left: i64,
    #[serde(flatten)]
    pub size: Size,
}

impl Rect {
    pub fn spanning(rows: Range<i64>, cols: Range<i64>) -> Self {
        let length = |range: &Range<i64>| (range.end - range.start).max(0) as usize;
        Size::new(length(&rows), length(&cols)).at(rows.start, cols.start)
    }

    pub fn rows(self) -> Range<i64> {
        self.top..self.top + self.size.rows as i64
    }

    pub fn cols(self) -> Range<i64> {
        self.left..self.left + self.size.cols as i64
    }

    /// The rows and columns of a part, counted from this rectangle's corner.
    pub fn indices_of(self, part: Self) -> (Range<usize>, Range<usize>) {
        let (top, left) = ((part.top - self.top) as usize, (part.left - self.left) as usize);
        (top..top + part.size.rows, left..left + part.size.cols)
    }

    pub fn union(self, other: Self) -> Self {
        let both = |a: Range<i64>, b: Range<i64>| a.start.min(b.start)..a.end.max(b.end);
        Self::spanning(both(self.rows(), other.rows()), both(self.cols(), other.cols()))
    }

    pub fn intersection(self, other: Self) -> Self {
        let shared = |a: Range<i64>, b: Range<i64>| a.start.max(b.start)..a.end.min(b.end);
        Self::spanning(shared(self.rows(), other.rows()), shared(self.cols(), other.cols()))
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn grown(self, margin: usize) -> Self {
        Size::new(self.size.rows + 2 * margin, self.size.cols + 2 * margin)
            .at(self.top - margin as i64, self.left - margin as i64)
    }

    /// A rectangle of `size` with the same centre, halving each size separately as Golly does.
    pub fn centred(self, size: Size) -> Self {
        let offset = |own: usize, other: usize| (own / 2) as i64 - (other / 2) as i64;
        size.at(self.top + offset(self.size.rows, size.rows), self.left + offset(self.size.cols, size.cols))
    }
}
