//! How far a pixel is from a colour, whatever its brightness.
//!
//! Of hue, saturation and value, light changes only the last. So a colour is a range of the first two.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::model::spelling::{stored_as_text, unknown_word};

/// A name, its range of hue in degrees, and its range of saturation.
const NAMED: [(&str, [f32; 2], [f32; 2]); 9] = [
    ("red", [-12.0, 8.0], [0.6, 1.0]),
    ("orange", [22.0, 36.0], [0.7, 1.0]),
    ("brown", [18.0, 38.0], [0.45, 0.65]),
    ("yellow", [50.0, 62.0], [0.6, 1.0]),
    ("green", [80.0, 155.0], [0.35, 1.0]),
    ("cyan", [170.0, 195.0], [0.4, 1.0]),
    ("blue", [205.0, 245.0], [0.5, 1.0]),
    ("purple", [270.0, 310.0], [0.4, 1.0]),
    ("pink", [320.0, 355.0], [0.25, 0.55]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// A row of [`NAMED`].
    Named(usize),
    Rgb([u8; 3]),
}

stored_as_text!(Colour);

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Named(row) => f.write_str(NAMED[row].0),
            Self::Rgb([red, green, blue]) => write!(f, "#{red:02X}{green:02X}{blue:02X}"),
        }
    }
}

impl FromStr for Colour {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.trim().to_ascii_lowercase();
        // A shell takes an unquoted # for a comment, so it may be left out.
        let digits = word.strip_prefix('#').unwrap_or(&word);
        let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        if let Some([_, rgb @ ..]) =
            u32::from_str_radix(digits, 16).ok().filter(|_| is_hex).map(u32::to_be_bytes)
        {
            return Ok(Self::Rgb(rgb));
        }
        if ["black", "white", "grey", "gray"].contains(&word.as_str()) {
            return Err(Error::settings(format!(
                "{word} is a matter of brightness; leave the colour out for what is dark, or give --invert for what is light"
            )));
        }
        let words: Vec<&str> = NAMED.iter().map(|(name, ..)| *name).chain(["'#RRGGBB'"]).collect();
        let row = NAMED.iter().position(|(name, ..)| *name == word);
        row.map(Self::Named).ok_or_else(|| unknown_word(text, "a colour", &words))
    }
}
