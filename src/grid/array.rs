//! Conversions between the packed grid and ndarray's `Array2<u8>`.

use ndarray::{Array2, ArrayRef2};

use super::{Grid, Size, reserve};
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
        // The product gathers the low bit of each byte into the top byte.
        let pack_eight =
            |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        for (word, cells) in self.row_mut(row).iter_mut().zip(cells.chunks(64)) {
            let (eights, rest) = cells.as_chunks::<8>();
            let rest = rest.iter().rev().fold(0, |bits, &cell| bits << 1 | u64::from(cell));
            *word = eights.iter().rev().fold(rest, |bits, eight| bits << 8 | pack_eight(eight));
        }
    }
}
