//! A number from 0 to 1.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chance(pub f64);

impl Chance {
    /// Passes a probability through, or names the setting that is not one.
    pub fn checked(name: &str, value: f64) -> Result<f64> {
        if (0.0..=1.0).contains(&value) {
            return Ok(value.abs());
        }
        let percent = if value > 2.0 && value <= 100.0 { value } else { 50.0 };
        let share = percent / 100.0;
        Err(Error::settings(format!(
            "{name} must be from 0 to 1, not {value}; for {percent}%, write {share}"
        )))
    }
}

impl From<Chance> for f64 {
    fn from(chance: Chance) -> Self {
        chance.0
    }
}

impl FromStr for Chance {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number =
            text.trim().parse().map_err(|_| Error::settings("give a number from 0 to 1, such as 0.5"))?;
        Self::checked("it", number).map(Self)
    }
}

impl fmt::Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
