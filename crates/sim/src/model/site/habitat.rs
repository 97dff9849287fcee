//! Each cell's chance that a birth succeeds, packed as the engine reads it.

use std::sync::Arc;

use super::Suitability;
use crate::error::Result;
use crate::grid::{Grid, Size, bits};
use crate::progress::Gauge;

const DIGITS: usize = 8;

#[derive(Debug)]
pub struct BirthChances {
    /// Where the chance is 1.
    pub sure: Arc<Grid>,
    /// Where it is above 0.
    pub possible: Arc<Grid>,
    /// The binary digits of the other chances, highest first. There are none if all are 0 or 1.
    pub digits: Vec<Grid>,
    /// The lowest and highest of the temperatures or habitat that it was made from.
    pub range: Option<[f64; 2]>,
}

impl BirthChances {
    /// Gives nothing if nothing stands in the way of a birth.
    pub(super) fn of(
        size: Size,
        inside: Option<&Arc<Grid>>,
        ground: Option<&Suitability>,
    ) -> Result<Option<Self>> {
        let Some(ground) = ground else { return Ok(inside.map(Self::only)) };
        let (mut sure, mut possible) = (Grid::new(size)?, Grid::new(size)?);
        let mut digits = (0..DIGITS).map(|_| Grid::new(size)).collect::<Result<Vec<_>>>()?;
        let mut range = [f64::INFINITY, f64::NEG_INFINITY];
        let gauge = Gauge::new("mapping the habitat", size.rows as u64, 4 * size.cells());
        for row in 0..size.rows {
            gauge.at(row as u64)?;
            let level = |col| {
                let is_inside = inside.is_none_or(|inside| inside.get(row, col));
                let value = if is_inside { ground.value(size, row, col) } else { f64::NAN };
                range = [range[0].min(value), range[1].max(value)];
                ground.level(value)
            };
            let levels = Vec::from_iter((0..size.cols).map(level));
            let marks = |test: fn(u16) -> bool, shift: usize| {
                Vec::from_iter(levels.iter().map(|level| u8::from(test(level >> shift))))
            };
            sure.set_row(row, &marks(|level| level > 0, DIGITS));
            possible.set_row(row, &marks(|level| level > 0, 0));
            for (shift, digit) in digits.iter_mut().rev().enumerate() {
                digit.set_row(row, &marks(|level| level & 1 == 1, shift));
            }
        }
        if digits.iter().all(|digit| bits::is_empty(digit.words())) {
            digits.clear();
        }
        Ok(Some(Self { sure: Arc::new(sure), possible: Arc::new(possible), digits, range: Some(range) }))
    }

    /// Births succeed in these cells, and nowhere else.
    pub fn only(cells: &Arc<Grid>) -> Self {
        Self { sure: cells.clone(), possible: cells.clone(), digits: Vec::new(), range: None }
    }

    pub fn checksum(&self) -> u64 {
        let digits = self.digits.iter().map(Grid::fingerprint);
        digits.fold(self.sure.fingerprint(), |sum, digit| sum.rotate_left(7) ^ digit)
    }

    pub fn chance(&self, row: usize, col: usize) -> f64 {
        let fraction =
            self.digits.iter().rev().fold(0.0, |lower, digit| (f64::from(digit.get(row, col)) + lower) / 2.0);
        f64::from(self.sure.get(row, col)) + fraction
    }
}
