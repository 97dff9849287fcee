//! How far a pixel is from a colour, whatever its brightness.
//!
//! Of hue, saturation and value, light changes only the last. So a colour is a range of the first two.

use std::fmt;
use std::str::FromStr;

use super::pixels::{Pixel, WHITE, rounded};
use sim::error::{Error, Result};
use sim::message;
use sim::message::flag;
use sim::model::named::{stored_as_text, unknown_word};

/// A name, its range of hue in degrees, and its range of saturation.
const NAMED: [(&str, [f32; 2], [f32; 2]); 9] = [
    ("red", [-12.0, 8.0], [0.6, 1.0]),
    ("orange", [22.0, 36.0], [0.7, 1.0]),
    ("brown", [18.0, 38.0], [0.55, 0.75]),
    ("yellow", [50.0, 62.0], [0.6, 1.0]),
    ("green", [66.0, 155.0], [0.35, 1.0]),
    ("cyan", [170.0, 195.0], [0.4, 1.0]),
    ("blue", [205.0, 245.0], [0.5, 1.0]),
    ("purple", [270.0, 310.0], [0.4, 1.0]),
    ("pink", [320.0, 355.0], [0.25, 0.55]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// A row of `NAMED`.
    Named(usize),
    Rgb([u8; 3]),
}

stored_as_text!(Colour);

/// A pixel whose hue is this many degrees out of range is half as like the colour.
const HUE_TOLERANCE: f32 = 12.0;
/// How like a colour the least saturation of its range is.
const PALEST: f32 = 0.8;
/// Noise decides the hue of darker pixels, so they count as ever greyer.
const DARKEST: i32 = WHITE as i32 / 10;

#[derive(Clone, Copy)]
pub struct ColourRange {
    hue: [f32; 2],
    saturation: [f32; 2],
}

impl Colour {
    pub fn named() -> impl Iterator<Item = Self> {
        (0..NAMED.len()).map(Self::Named)
    }

    /// From purple to pink.
    pub fn is_like_magenta(self) -> bool {
        let [first, last] = self.range().hue;
        (270.0..350.0).contains(&first.midpoint(last).rem_euclid(360.0))
    }

    pub(super) fn range(self) -> ColourRange {
        let (hue, saturation) = match self {
            Self::Named(row) => (NAMED[row].1, NAMED[row].2),
            Self::Rgb(levels) => match hue_and_saturation(levels.map(|level| 257 * u16::from(level))) {
                (_, ..0.1) => ([0.0, 360.0], [0.0, 0.1]),
                (hue, saturation) => ([hue - 6.0, hue + 6.0], [0.85 * saturation, 1.1 * saturation]),
            },
        };
        ColourRange { hue, saturation }
    }
}

/// As in HSV, with the hue from -60 to 300 degrees.
#[inline(always)]
fn hue_and_saturation([red, green, blue]: Pixel) -> (f32, f32) {
    let [red, green, blue] = [i32::from(red), i32::from(green), i32::from(blue)];
    let most = red.max(green).max(blue);
    let chroma = most - red.min(green).min(blue);
    // Choices between two values, unlike a chain of branches, compile to vectors.
    let sixths = if most == green { 2 * chroma + blue - red } else { 4 * chroma + red - green };
    let sixths = if most == red { green - blue } else { sixths };
    (60.0 * sixths as f32 / chroma.max(1) as f32, chroma as f32 / most.max(DARKEST) as f32)
}

impl ColourRange {
    /// From 0 for the colour at its fullest to [`WHITE`] for grey, or for quite another hue.
    #[inline(always)]
    pub fn distance(self, pixel: Pixel) -> u16 {
        let (Self { hue: [first, last], saturation: [least, most] }, (hue, saturation)) =
            (self, hue_and_saturation(pixel));
        let turn = (hue - (first + last) / 2.0).abs();
        let astray = (turn.min((360.0 - turn).abs()) - (last - first) / 2.0).max(0.0) * HUE_TOLERANCE.recip();
        let within = ((saturation - least) * (most - least).recip()).clamp(0.0, 1.0);
        let strength = PALEST * (1.0 - (least - saturation).max(0.0) * least.max(f32::EPSILON).recip())
            + (1.0 - PALEST) * within;
        let excess = (saturation * most.recip()).max(1.0);
        rounded(f32::from(WHITE) * (1.0 - strength / (excess * excess * (1.0 + astray * astray))))
    }
}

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
        if is_hex && let Ok([_, rgb @ ..]) = u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            return Ok(Self::Rgb(rgb));
        }
        if ["black", "white", "grey", "gray"].contains(&word.as_str()) {
            return Err(Error::settings(message!(
                "{word} is a matter of brightness; give {}",
                flag("alive").is_either("dark", "light")
            )));
        }
        let words: Vec<&str> = NAMED.iter().map(|(name, ..)| *name).chain(["'#RRGGBB'"]).collect();
        let row = NAMED.iter().position(|(name, ..)| *name == word);
        row.map(Self::Named).ok_or_else(|| unknown_word(text, "a colour", &words))
    }
}
