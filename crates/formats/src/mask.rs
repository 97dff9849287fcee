//! A study area that is laid over many files, and is known while they are read.

use std::sync::{Arc, Mutex, PoisonError};

use crate::{Map, PixelMapping, span};
use sim::error::{Error, Result};
use sim::grid::{Grid, bits};

#[derive(Debug)]
pub struct Mask {
    map: Map,
    /// Files of one size are cut alike, so the last answer is usually the next.
    last: Mutex<Option<(PixelMapping, Arc<Grid>)>>,
}

impl Mask {
    pub fn new(map: Map) -> Self {
        Self { map, last: Mutex::default() }
    }

    pub fn name(&self) -> &str {
        &self.map.name
    }

    /// The cells of a board that are inside.
    pub fn over(&self, mapping: PixelMapping) -> Result<Arc<Grid>> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, cells)) = last.as_ref().filter(|(known, _)| *known == mapping) {
            return Ok(cells.clone());
        }
        let misfit = |_| {
            let mut cause =
                format!("this map is {}; give a mask of the file's size, {}", self.map.size, mapping.file);
            if mapping.board != mapping.file {
                cause += &format!(", or the board's, {}", mapping.board);
            }
            Error::input(self.name(), cause)
        };
        let cells = Arc::new(self.map.resampled_to(mapping).map_err(misfit)?.marked()?);
        *last = Some((mapping, cells.clone()));
        Ok(cells)
    }

    /// The file's pixels that make those cells, if they are `inside` already. The board has no padding.
    pub(super) fn pixels(&self, mapping: PixelMapping, inside: Option<&Grid>) -> Result<Grid> {
        let cells = self.over(mapping)?;
        let mut used = Grid::new(mapping.used.size)?.moved_to(mapping.used.top, mapping.used.left);
        let (board, pixels) = (mapping.board, mapping.used.size);
        for row in 0..board.rows {
            for run in bits::runs(cells.row(row)) {
                let [first, last] = [run.start, run.end - 1].map(|col| span(col, board.cols, pixels.cols));
                for row in span(row, board.rows, pixels.rows) {
                    bits::fill(used.row_mut(row), first.start..last.end);
                }
            }
        }
        let mut whole = used.reframed(mapping.file.at(0, 0))?;
        if let Some(inside) = inside {
            whole.combine(inside, |own, other| own & other);
        }
        Ok(whole)
    }
}
