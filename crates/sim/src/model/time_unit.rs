//! What one iteration is called.

use std::fmt;
use std::str::FromStr;

use super::named::stored_as_text;
use crate::error::{Error, Result};

/// One word in the singular, of letters alone, so that it is safe in any sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimeUnit(String);

stored_as_text!(TimeUnit);

impl TimeUnit {
    pub fn word(&self) -> &str {
        &self.0
    }

    /// Those that are lengths of time, the longest first, with their lengths in days.
    pub const LENGTHS: [(&str, f64); 9] = [
        ("decade", 3652.5),
        ("year", 365.25),
        ("month", 30.4375),
        ("fortnight", 14.0),
        ("week", 7.0),
        ("day", 1.0),
        ("hour", 1.0 / 24.0),
        ("minute", 1.0 / 1440.0),
        ("second", 1.0 / 86_400.0),
    ];

    /// Unless it is no length of time, as a visit is not.
    pub fn days(&self) -> Option<f64> {
        Self::LENGTHS.iter().find(|(word, _)| *word == self.0).map(|&(_, days)| days)
    }
}

impl fmt::Display for TimeUnit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for TimeUnit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.trim().to_lowercase();
        let word = match word.as_str() {
            "s" | "sec" => "second",
            "min" => "minute",
            "h" | "hr" => "hour",
            "d" => "day",
            "wk" => "week",
            "y" | "yr" => "year",
            _ if word.ends_with("ss") || word.ends_with("us") => &word,
            _ if let Some(stem) = word.strip_suffix("ies") => &format!("{stem}y"),
            _ => word.strip_suffix('s').unwrap_or(&word),
        };
        if (2..=20).contains(&word.chars().count()) && word.chars().all(char::is_alphabetic) {
            return Ok(Self(word.into()));
        }
        Err(Error::settings("name one iteration with one word, such as day, week, fortnight or visit"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_is_one_singular_word() {
        let read = |text: &str| text.parse::<TimeUnit>().map(|unit| unit.0).ok();
        assert_eq!(
            ["Days", " month", "h", "census", "centuries"].map(|text| read(text).unwrap()),
            ["day", "month", "hour", "census", "century"]
        );
        assert!(["", "2 weeks", "<b>", "a*b", "m"].iter().all(|text| read(text).is_none()));
    }
}
