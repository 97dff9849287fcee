//! A study area that is laid over many files, and is known while they are read.

use std::sync::{Arc, Mutex, PoisonError};

use crate::{Cut, Map, span};
use sim::error::{Error, Result};
use sim::grid::{Grid, bits};

#[derive(Debug)]
pub struct Mask {
    map: Map,
    /// Files of one size are cut alike, so the last answer is usually the next.
    last: Mutex<Option<(Cut, Arc<Grid>)>>,
}

impl Mask {
    pub fn new(map: Map) -> Self {
        Self { map, last: Mutex::default() }
    }

    pub fn name(&self) -> &str {
        &self.map.name
    }

    /// The cells of a board that are inside.
    pub fn over(&self, cut: Cut) -> Result<Arc<Grid>> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, cells)) = last.as_ref().filter(|(known, _)| *known == cut) {
            return Ok(cells.clone());
        }
        let misfit = |_| {
            let board = if cut.board == cut.file {
                String::new()
            } else {
                format!(", or the board's, {}", cut.board)
            };
            let cause =
                format!("this map is {}; give a mask of the file's size, {}{board}", self.map.size, cut.file);
            Error::input(self.name(), cause)
        };
        let cells = Arc::new(self.map.fitted_to(cut).map_err(misfit)?.marked()?);
        *last = Some((cut, cells.clone()));
        Ok(cells)
    }

    /// The file's pixels that make those cells, if they are `inside` already. The board has no padding.
    pub(super) fn pixels(&self, cut: Cut, inside: Option<&Grid>) -> Result<Grid> {
        let (cells, mut used) =
            (self.over(cut)?, Grid::new(cut.used.size)?.moved_to(cut.used.top, cut.used.left));
        let (board, pixels) = (cut.board, cut.used.size);
        for row in 0..board.rows {
            for run in bits::runs(cells.row(row)) {
                let [first, last] = [run.start, run.end - 1].map(|col| span(col, board.cols, pixels.cols));
                span(row, board.rows, pixels.rows)
                    .for_each(|row| bits::fill(used.row_mut(row), first.start..last.end));
            }
        }
        let whole = used.reframed(cut.file.at(0, 0))?;
        inside.map_or_else(|| whole.try_clone(), |inside| whole.combined(inside, |own, other| own & other))
    }
}
