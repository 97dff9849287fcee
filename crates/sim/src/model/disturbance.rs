//! The numbers that say how a site is changed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Choices, Value};
use crate::error::{Error, Result};
use crate::table::Table;

macro_rules! amounts {
    ($($(#[$about:meta])* $name:ident in $range:expr, $advice:literal;)+) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $name(pub f64);

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                let number = text.trim().parse::<f64>().ok().filter(|number| ($range).contains(number));
                // Adding 0 turns -0 into 0.
                number.map(|number| Self(number + 0.0)).ok_or_else(|| Error::settings($advice))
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
    /// In degrees C. Below 0 it is cooling.
    Warming in -1000.0..=1000.0, "give a number of degrees C, such as 2.5 or -3";
    /// In cells.
    Radius in 0.0..=1e7, "that is no radius, and no such file exists; give a radius in cells, such as 10, or a map";
}
