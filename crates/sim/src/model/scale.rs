//! The real size of a cell.

use std::fmt;
use std::str::FromStr;

use super::named::{spelled, stored_as_text};
use crate::error::{Error, Result};
use crate::wording::rounded;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Nanometre,
    Micrometre,
    Millimetre,
    Centimetre,
    Metre,
    Kilometre,
}

spelled! {
    Unit, "a unit of length":
    Nanometre = "nm", Micrometre = "um" | "µm" | "μm", Millimetre = "mm", Centimetre = "cm", Metre = "m", Kilometre = "km"
}

impl Unit {
    const LARGEST_FIRST: [Self; 6] =
        [Self::Kilometre, Self::Metre, Self::Centimetre, Self::Millimetre, Self::Micrometre, Self::Nanometre];

    fn metres(self) -> f64 {
        match self {
            Self::Nanometre => 1e-9,
            Self::Micrometre => 1e-6,
            Self::Millimetre => 1e-3,
            Self::Centimetre => 1e-2,
            Self::Metre => 1.0,
            Self::Kilometre => 1e3,
        }
    }

    /// As a memo or an axis writes it.
    pub fn symbol(self) -> String {
        self.to_string().replace('u', "µ")
    }
}

/// The side of one cell or pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub side: f64,
    pub unit: Unit,
}

stored_as_text!(Scale);

impl Scale {
    /// The length of so many cells, in words.
    pub fn length(self, cells: f64) -> String {
        format!("{} {}", rounded(cells * self.side), self.unit.symbol())
    }

    /// Their area, in a larger unit if that of `most` cells would have six figures or more, so that the two
    /// can be compared.
    pub fn area_beside(self, cells: f64, most: f64) -> String {
        let cell_in = |unit: Unit| (self.side * (self.unit.metres() / unit.metres())).powi(2);
        let larger = Unit::LARGEST_FIRST.into_iter().find(|&unit| most * cell_in(unit) >= 0.1);
        let unit = larger.filter(|_| most * cell_in(self.unit) >= 1e5).unwrap_or(self.unit);
        format!("{} {}²", rounded(cells * cell_in(unit)), unit.symbol())
    }

    /// Whether the two are within a thousandth of each other.
    pub fn is_about(self, other: Self) -> bool {
        (self.side * self.unit.metres() / (other.side * other.unit.metres()) - 1.0).abs() < 1e-3
    }

    /// That of cells so many times as wide.
    pub fn times(self, factor: f64) -> Self {
        Self { side: self.side * factor, ..self }
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.side, self.unit)
    }
}

impl FromStr for Scale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = text.trim().trim_end_matches(char::is_alphabetic);
        match (number.trim().replace(',', ".").parse(), &text.trim()[number.len()..]) {
            (Ok(side), unit) if (1e-9..=1e9).contains(&side) && !unit.is_empty() => {
                Ok(Self { side, unit: unit.parse()? })
            }
            _ => Err(Error::settings(
                "give a length above 0 with its unit (nm, um, mm, cm, m or km), such as 0.5mm",
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_area_takes_a_larger_unit() {
        let area = |(scale, cells): (&str, f64)| scale.parse::<Scale>().unwrap().area_beside(cells, cells);
        assert_eq!(
            [("2mm", 65_021.0), ("30m", 29_634.0), ("2cm", 700.0)].map(area),
            ["0.26 m²", "26.7 km²", "2,800 cm²"]
        );
        assert_eq!("1mm".parse::<Scale>().unwrap().area_beside(94_733.0, 129_000.0), "0.0947 m²");
    }

    #[test]
    fn a_scale_is_a_positive_length_with_a_unit() {
        let read = |text: &str| text.parse::<Scale>().map(|scale| scale.to_string()).ok();
        assert_eq!(
            ["0.5mm", " 2 CM", "0,25m", "3µm", "1e3km"].map(|text| read(text).unwrap()),
            ["0.5mm", "2cm", "0.25m", "3um", "1000km"]
        );
        assert!(["0.5", "mm", "0mm", "-1m", "2ft", "nanm", "infm"].iter().all(|text| read(text).is_none()));
    }
}
