//! Conversions between the packed grid and ndarray's `Array2<u8>`.

use std::borrow::Cow;

use ndarray::{Array2, ArrayRef2};

use super::{Grid, Size, bits, reserve};
use crate::error::{Error, Result};

impl Grid {
    pub fn from_array(array: &ArrayRef2<u8>) -> Result<Self> {
        let mut grid = Self::new(Size::new(array.nrows(), array.ncols()))?;
        for (row, cells) in array.rows().into_iter().enumerate() {
            let cells = cells.to_slice().map_or_else(|| Cow::Owned(cells.to_vec()), Cow::Borrowed);
            if cells.iter().fold(0, |any, cell| any | cell) > 1 {
                let col = cells.iter().take_while(|&&cell| cell <= 1).count();
                return Err(Error::settings(format!(
                    "a board holds only 0 and 1, but row {row}, column {col} is {}",
                    cells[col]
                )));
            }
            grid.set_row(row, &cells);
        }
        Ok(grid)
    }

    pub fn to_array(&self) -> Result<Array2<u8>> {
        let size = self.size();
        let mut cells = reserve(size.cells(), size)?;
        for row in 0..size.rows {
            for (&word, first) in self.row(row).iter().zip((0..).step_by(64)) {
                cells.extend_from_slice(&bits::unpacked(word)[..64.min(size.cols - first)]);
            }
        }
        Array2::from_shape_vec((size.rows, size.cols), cells)
            .map_err(|error| Error::too_large(error.to_string()))
    }

    /// Overwrites a row with as many 0s and 1s.
    pub fn set_row(&mut self, row: usize, cells: &[u8]) {
        for (word, cells) in self.row_mut(row).iter_mut().zip(cells.chunks(64)) {
            *word = bits::packed(cells);
        }
    }
}
