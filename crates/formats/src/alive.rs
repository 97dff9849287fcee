//! What `--alive` says: a side of the threshold, or the values themselves.

use std::fmt;
use std::str::FromStr;

use sim::error::{Error, Result};
use sim::model::named::{spelled, stored_as_text};

#[derive(Clone, Debug, PartialEq)]
pub enum Alive {
    Side(Side),
    Values(LiveValues),
}

/// Dark is low and light is high. The words differ only for a file whose shades are not its values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Dark,
    Light,
    Low,
    High,
}

spelled! { Side, "a side": Dark = "dark", Light = "light", Low = "low", High = "high" }

impl Side {
    pub fn is_above(self) -> bool {
        matches!(self, Self::Light | Self::High)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum LiveValues {
    Nonzero,
    Listed(Vec<f64>),
}

stored_as_text!(LiveValues);

impl LiveValues {
    /// No data, which is NaN, is never alive.
    pub fn holds(&self, value: f64) -> bool {
        match self {
            Self::Nonzero => value != 0.0 && !value.is_nan(),
            // A file of 32-bit floats holds only the nearest to 0.1.
            Self::Listed(values) => {
                values.iter().any(|&own| value == own || own.fract() != 0.0 && value == f64::from(own as f32))
            }
        }
    }
}

impl fmt::Display for LiveValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nonzero => f.write_str("nonzero"),
            Self::Listed(values) => f.write_str(&Vec::from_iter(values.iter().map(f64::to_string)).join(",")),
        }
    }
}

impl FromStr for LiveValues {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if ["nonzero", "non-zero"].contains(&text.trim().to_ascii_lowercase().as_str()) {
            return Ok(Self::Nonzero);
        }
        let number = |text: &str| text.trim().parse().ok().filter(|value: &f64| value.is_finite());
        let values: Option<Vec<f64>> = text.split(',').map(number).collect();
        values.map(Self::Listed).ok_or_else(|| {
            Error::settings(
                "give dark, light, low or high, or the values that are alive, such as 1,2, or nonzero",
            )
        })
    }
}

impl fmt::Display for Alive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Side(side) => side.fmt(f),
            Self::Values(values) => values.fmt(f),
        }
    }
}

impl FromStr for Alive {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(Self::Side).or_else(|_| text.parse().map(Self::Values))
    }
}
