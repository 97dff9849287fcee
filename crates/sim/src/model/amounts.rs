//! The parameters that are plain numbers.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Choices, Value};
use crate::error::{Error, Result};
use crate::table::Table;

macro_rules! amounts {
    ($($(#[$about:meta])* $name:ident = $read:expr;)+) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $name(pub f64);

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                $read(text).map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl Value for $name {
            fn columns(name: &str, of: fn(&Choices) -> Option<Self>) -> Table<'static, Choices> {
                Table::default().column(name, move |choices| of(choices).map(|value| value.0))
            }

            fn number(&self) -> Option<f64> {
                Some(self.0)
            }
        }
    )+};
}

amounts! {
    /// From 0 to 1.
    Chance = probability;
    /// In degrees C. Below 0 it is cooling.
    Warming = |text| within(text, -1000.0..=1000.0, "give a number of degrees C, such as 2.5 or -3");
    /// In cells.
    Radius = |text| within(text, 0.0..=1e7, NO_RADIUS);
}

const NO_RADIUS: &str =
    "that is no radius, and no such file exists; give a radius in cells, such as 10, or a map";

fn within(text: &str, range: RangeInclusive<f64>, advice: &str) -> Result<f64> {
    match text.trim().parse::<f64>() {
        // Adding 0 turns -0 into 0.
        Ok(number) if range.contains(&number) => Ok(number + 0.0),
        _ => Err(Error::settings(advice)),
    }
}

fn probability(text: &str) -> Result<f64> {
    let number =
        text.trim().parse().map_err(|_| Error::settings("give a number from 0 to 1, such as 0.5"))?;
    Chance::checked("it", number)
}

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
