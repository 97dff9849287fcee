//! What the edges mean for one row. With this the kernels need no cases for them.

use super::weave::DEPTH;
use crate::grid::{Grid, bits};
use crate::model::{Edges, Neighbourhood};

#[derive(Debug)]
pub struct Columns {
    pub count: usize,
    pub stride: usize,
    /// A bit for each column that an iteration visits.
    pub updated: Vec<u64>,
    pub wrap: bool,
    /// In place on a torus, the first cell has been rewritten by the time the last one reads it.
    pub last_sees_new_first: bool,
    /// Whether the rows' whole blocks are woven just now.
    pub is_woven: bool,
}

impl Columns {
    pub fn new(grid: &Grid, edges: Edges) -> Self {
        let (count, stride) = (grid.size().cols, grid.stride());
        let mut updated = vec![0; stride];
        bits::fill(&mut updated, edges.updated(count));
        let last_sees_new_first = edges == Edges::Torus && count > 1;
        Self { count, stride, updated, wrap: edges.wrap(), last_sees_new_first, is_woven: false }
    }

    /// The blocks of a row that can be woven, with vectors of so many words.
    #[inline(always)]
    pub fn whole_blocks(&self, width: usize) -> usize {
        self.count / (64 * width * DEPTH)
    }

    /// Whether the first cell of the middle row of a torus is alive, and its live neighbours.
    /// `second` is the bit that holds column 1.
    #[inline(always)]
    pub fn first_cell(
        &self,
        neighbourhood: Neighbourhood,
        rows: [&[u64]; 3],
        second: usize,
    ) -> (bool, usize) {
        let mut count = 0;
        for &(down, right) in neighbourhood.offsets() {
            let bit = [self.count - 1, 0, second][(1 + right) as usize];
            count += usize::from(bits::get(rows[(1 + down) as usize], bit));
        }
        (bits::get(rows[1], 0), count)
    }
}
