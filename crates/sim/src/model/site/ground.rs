//! How well each cell suits a mat: as given, or by its temperature.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{distance, middle_of};
use crate::error::{Error, Result};
use crate::grid::Size;

/// A number for each cell.
#[derive(Clone, Debug)]
pub enum Surface {
    /// An example pool: 85 C in the middle, and 35 C at the nearest side.
    Spring,
    /// Row by row, with NaN outside.
    Map(Arc<Vec<f64>>),
}

impl Surface {
    #[inline]
    pub fn at(&self, size: Size, row: usize, col: usize) -> f64 {
        match self {
            Self::Spring => {
                85.0 - 100.0 * distance((row, col), middle_of(size)) / size.rows.min(size.cols) as f64
            }
            Self::Map(values) => values[row * size.cols + col],
        }
    }
}

/// The lowest, best and highest temperature for growth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tolerance(pub [f64; 3]);

impl Tolerance {
    pub const USUAL: Self = Self([40.0, 60.0, 73.0]);

    pub fn new([low, best, high]: [f64; 3]) -> Result<Self> {
        if low < best && best < high && (high - low).is_finite() {
            return Ok(Self([low, best, high]));
        }
        Err(Error::settings(format!(
            "a tolerance must rise from LOW through BEST to HIGH, as in 40,60,73, \
             but this is {low},{best},{high}"
        )))
    }

    /// `numpy.interp(degrees, tolerance, [0, 1, 0])`, in its order of operations.
    #[inline]
    pub fn habitat(self, degrees: f64) -> f64 {
        let Self([low, best, high]) = self;
        match degrees {
            _ if (low..best).contains(&degrees) => 1.0 / (best - low) * (degrees - low),
            _ if (best..high).contains(&degrees) => -1.0 / (high - best) * (degrees - best) + 1.0,
            _ => 0.0,
        }
    }
}

impl FromStr for Tolerance {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let degrees: Result<Vec<f64>, _> = text.split(',').map(|degrees| degrees.trim().parse()).collect();
        match degrees.as_deref() {
            Ok(&[low, best, high]) => Self::new([low, best, high]),
            _ => Err(Error::settings("write it as LOW,BEST,HIGH in degrees C, such as 40,60,73")),
        }
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self([low, best, high]) = self;
        write!(f, "{low},{best},{high}")
    }
}

#[derive(Clone, Debug)]
pub struct Suitability {
    pub field: Surface,
    /// Set if the field is of temperatures, and not of habitat from 0 to 1.
    pub tolerance: Option<Tolerance>,
    pub warming: f64,
}

impl Suitability {
    /// Refuses values that cannot be habitat.
    pub fn check_habitat(values: &[f64], size: Size) -> Result<()> {
        let is_wrong = |value: &f64| !value.is_nan() && !(0.0..=1.0).contains(value);
        let Some(place) = values.iter().position(is_wrong) else { return Ok(()) };
        let (row, col, value) = (place / size.cols, place % size.cols, values[place]);
        let most = values.iter().copied().fold(0.0, f64::max);
        let fix = match value {
            ..0.0 => "leave cells with no data blank or NaN",
            _ if most <= 100.0 => "if it is in per cent, divide it by 100",
            _ => "divide it by its highest value",
        };
        Err(Error::settings(format!(
            "habitat is from 0 to 1, but row {row}, column {col} holds {value}; {fix}"
        )))
    }

    /// The cell's temperature after any warming, or else its habitat.
    #[inline]
    pub fn value(&self, size: Size, row: usize, col: usize) -> f64 {
        self.field.at(size, row, col) + self.warming
    }

    /// The chance that a birth succeeds, in 256ths, at such a value. It is 0 for NaN.
    #[inline]
    pub fn level(&self, value: f64) -> u16 {
        (256.0 * self.tolerance.map_or(value, |tolerance| tolerance.habitat(value)) + 0.5) as u16
    }

    /// On a board of another size, each of whose cells is like the one at `place`.
    pub fn rearranged(&self, from: Size, to: Size, place: impl Fn(usize, usize) -> (usize, usize)) -> Self {
        let cells = to.places().map(|(row, col)| place(row, col));
        let values = cells.map(|(row, col)| self.field.at(from, row, col)).collect();
        Self { field: Surface::Map(Arc::new(values)), ..*self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn habitat_peaks_at_the_best_temperature() {
        let degrees = [f64::NAN, 12.0, 40.0, 45.0, 60.0, 66.5, 73.0, 300.0];
        assert_eq!(
            degrees.map(|one| Tolerance::USUAL.habitat(one)),
            [0.0, 0.0, 0.0, 0.25, 1.0, 0.5, 0.0, 0.0]
        );
    }

    #[test]
    fn a_tolerance_must_rise() {
        assert_eq!("-5, 10,20.5".parse::<Tolerance>().unwrap(), Tolerance([-5.0, 10.0, 20.5]));
        for text in ["60,40,73", "40,40,73", "40,73,73", "40,60", "40,60,inf", "nan,60,73", "a,b,c"] {
            assert!(text.parse::<Tolerance>().is_err(), "{text}");
        }
    }
}
