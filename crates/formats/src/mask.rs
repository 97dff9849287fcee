//! A study area that is laid over many files, and is known while they are read.

use std::sync::{Arc, Mutex, PoisonError};

use crate::{Georeference, Map, PixelMapping, span};
use sim::error::{Error, Result};
use sim::grid::{Grid, bits};

type Answer = (PixelMapping, Option<Georeference>, Arc<Grid>);

#[derive(Debug)]
pub struct Mask {
    map: Map,
    /// Files of one size are cut alike, so the last answer is usually the next.
    last: Mutex<Option<Answer>>,
}

impl Mask {
    pub fn new(map: Map) -> Result<Self> {
        map.check_marks()?;
        Ok(Self { map, last: Mutex::default() })
    }

    pub fn name(&self) -> &str {
        &self.map.name
    }

    /// The cells of a board that are inside. `place` is that of its file.
    pub fn over(&self, mapping: PixelMapping, place: Option<&Georeference>) -> Result<Arc<Grid>> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., cells)) =
            last.as_ref().filter(|(known, own, _)| *known == mapping && own.as_ref() == place)
        {
            return Ok(cells.clone());
        }
        let map = self.map.laid_on(place, mapping, "the file")?;
        let misfit = |_| {
            let mut cause =
                format!("this map is {}; give a mask of the file's size, {}", self.map.size, mapping.file);
            if mapping.board != mapping.file {
                cause += &format!(", or the board's, {}", mapping.board);
            }
            Error::input(self.name(), cause)
        };
        let cells = Arc::new(map.resampled_to(mapping).map_err(misfit)?.marked()?);
        *last = Some((mapping, place.cloned(), cells.clone()));
        Ok(cells)
    }

    /// Nothing if it does not fit, which is for [`Self::over`] to say. The board has no padding.
    pub(super) fn laid_over(&self, mapping: PixelMapping, place: Option<&Georeference>) -> Option<Masked> {
        let (cells, board, used) = (self.over(mapping, place).ok()?, mapping.board, mapping.used.size);
        if board != used
            && let Ok(map) = self.map.laid_on(place, mapping, "")
            && map.size == mapping.file
        {
            let pixels = map.resampled_to(mapping.placed(used, used.at(0, 0))).ok()?.marked().ok()?;
            return Some(Masked { pixels, cells });
        }
        let mut pixels = Grid::new(used).ok()?;
        for row in 0..board.rows {
            for run in bits::runs(cells.row(row)) {
                let [first, last] = [run.start, run.end - 1].map(|col| span(col, board.cols, used.cols));
                for row in span(row, board.rows, used.rows) {
                    bits::fill(pixels.row_mut(row), first.start..last.end);
                }
            }
        }
        Some(Masked { pixels, cells })
    }
}

/// What a mask leaves inside.
pub(super) struct Masked {
    /// Of the used part of a file.
    pub pixels: Grid,
    /// Of the board that it becomes.
    pub cells: Arc<Grid>,
}
