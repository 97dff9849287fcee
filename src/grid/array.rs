//! Conversions between the packed grid and ndarray's `Array2<u8>`.

use ndarray::{Array2, ArrayRef2};

use super::{Grid, Size, bits, reserve};
use crate::error::{Error, Result};

impl Grid {
    pub fn from_array(array: &ArrayRef2<u8>) -> Result<Self> {
        if let Some(((row, col), value)) = array.indexed_iter().find(|&(_, &value)| value > 1) {
            return Err(Error::settings(format!(
                "a board holds only 0 and 1, but row {row}, column {col} is {value}"
            )));
        }
        let mut grid = Self::new(Size::new(array.nrows(), array.ncols()))?;
        array.rows().into_iter().enumerate().for_each(|(row, cells)| grid.set_row(row, &cells.to_vec()));
        Ok(grid)
    }

    pub fn to_array(&self) -> Result<Array2<u8>> {
        let size = self.size();
        let mut cells = reserve(size.cells(), size)?;
        (0..size.rows).for_each(|row| cells.extend(self.row_cells(row).map(u8::from)));
        Array2::from_shape_vec((size.rows, size.cols), cells)
            .map_err(|error| Error::TooLarge(error.to_string()))
    }

    /// Overwrites a row with as many 0s and 1s.
    pub fn set_row(&mut self, row: usize, cells: &[u8]) {
        for (word, cells) in self.row_mut(row).iter_mut().zip(cells.chunks(64)) {
            *word = bits::packed(cells);
        }
    }
}
