//! The types of options' values, whose errors say what to type instead.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::Word;
use sim::error::{Error, Result};
use sim::model::named::unknown_word;
use sim::wording::excerpt;

/// In one range, and among the conditions of a sweep, whose summaries are all held in memory.
pub const MOST_VALUES: usize = 100_000;
/// Far more than can ever be run, and small enough that counting iterations cannot overflow.
const MAX_ITERATIONS: u64 = 1_000_000_000_000_000_000;

pub type Seed = Whole<u32, 0, { u32::MAX as u64 }>;
pub type Iterations = Whole<u64, 0, MAX_ITERATIONS>;
pub type Interval = Whole<u64, 1, MAX_ITERATIONS>;

/// A whole number from `LOW` to `HIGH`.
#[derive(Clone, Copy, PartialEq)]
pub struct Whole<T, const LOW: u64, const HIGH: u64>(pub T);

impl<T, const LOW: u64, const HIGH: u64> Whole<T, LOW, HIGH> {
    pub fn get(self) -> T {
        self.0
    }
}

impl<T: TryFrom<u64>, const LOW: u64, const HIGH: u64> FromStr for Whole<T, LOW, HIGH> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = text.trim().parse().ok().filter(|number| (LOW..=HIGH).contains(number));
        number
            .and_then(|number| T::try_from(number).ok().map(Self))
            .ok_or_else(|| Error::settings(format!("give a whole number from {LOW} to {HIGH}")))
    }
}

impl<T: Display, const LOW: u64, const HIGH: u64> Display for Whole<T, LOW, HIGH> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: TryFrom<u64> + Display, const LOW: u64, const HIGH: u64> Word for Whole<T, LOW, HIGH> {}

/// A row and a column.
#[derive(Clone, Copy)]
pub struct Point<T>(pub T, pub T);

impl<T: FromStr + Copy + Into<f64>> FromStr for Point<T> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number =
            |text: &str| text.trim().parse().ok().filter(|&number: &T| number.into().abs() <= 2f64.powi(31));
        let point = text.split_once(',').and_then(|(row, col)| Some(Self(number(row)?, number(col)?)));
        point.ok_or_else(|| Error::settings("write it as ROW,COL, such as 5,12"))
    }
}

impl<T: Display> Display for Point<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0, self.1)
    }
}

impl<T: FromStr + Copy + Into<f64> + Display> Word for Point<T> {}

/// One line of text.
#[derive(Clone)]
pub struct Line(pub String);

impl FromStr for Line {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().is_empty() || text.contains(char::is_control) {
            return Err(Error::settings("give one line of text"));
        }
        Ok(Self(text.trim().into()))
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Word for Line {}

/// What a sweep, a measurement or a fit writes: all its usual files, and perhaps its figures as SVG too.
#[derive(Clone, Copy, PartialEq)]
pub enum FigureFormats {
    Png,
    Svg,
}

impl FromStr for FigureFormats {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split(',').try_fold(Self::Png, |so_far, word| match word.trim() {
            "all" => Ok(so_far),
            "svg" => Ok(Self::Svg),
            _ => Err(unknown_word(word, "an output of this command", &["all", "svg"])),
        })
    }
}

impl Display for FigureFormats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Svg { "svg" } else { "all" })
    }
}

impl Word for FigureFormats {}

/// The items of a list with commas. Numbers may also be a range, `start:stop:step`.
pub fn list(text: &str) -> Result<Vec<String>> {
    let items = text.split(',').map(str::trim).map(|item| match item {
        "" => Err(Error::settings("a value is missing; separate values with single commas")),
        _ if item.contains(':') && !item.contains(char::is_alphabetic) => range(item),
        _ => Ok(vec![item.to_string()]),
    });
    Ok(items.collect::<Result<Vec<_>>>()?.concat())
}

/// The values of a range, counted in decimals so that 0.1:0.3:0.1 ends at exactly 0.3.
fn range(text: &str) -> Result<Vec<String>> {
    const PLACES: usize = 18;
    const ONE: i128 = 10i128.pow(PLACES as u32);
    let refuse = |why: &str| Err(Error::settings(format!("the range {} {why}", excerpt(text))));
    let scaled = |number: &str| {
        let (units, decimals) = number.split_once('.').unwrap_or((number, ""));
        let fits = !number.is_empty() && units.len() <= PLACES && decimals.len() <= PLACES;
        format!("{units}{decimals:0<PLACES$}").parse::<i128>().ok().filter(|_| fits)
    };
    let Some(&[start, stop, step]) = text.split(':').map(scaled).collect::<Option<Vec<_>>>().as_deref()
    else {
        return refuse("is not start:stop:step; write one such as 0.1:0.9:0.1");
    };
    if step <= 0 || stop < start {
        return refuse("is empty or backwards; stop at or above the start, and step by more than 0");
    }
    if (stop - start) / step >= MOST_VALUES as i128 {
        return refuse(&format!("has more than {MOST_VALUES} values; use a larger step"));
    }
    let written = |value: i128| {
        let sign = if value < 0 { "-" } else { "" };
        let digits = format!("{sign}{}.{:0PLACES$}", value.abs() / ONE, value.abs() % ONE);
        digits.trim_end_matches('0').trim_end_matches('.').to_string()
    };
    Ok((0..=(stop - start) / step).map(|index| written(start + index * step)).collect())
}

/// Any finite number.
#[derive(Clone, Copy)]
pub struct Number(pub f64);

impl FromStr for Number {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        number.map(Self).ok_or_else(|| Error::settings("give a number, such as 0.4"))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Word for Number {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_exact_and_include_their_stop() {
        assert_eq!(range("0:0.3:.1").unwrap(), ["0", "0.1", "0.2", "0.3"]);
        assert_eq!(range("10:35:10").unwrap(), ["10", "20", "30"]);
        assert_eq!(range("0.5:0.5:1").unwrap(), ["0.5"]);
    }

    #[test]
    fn empty_backwards_and_endless_ranges_are_refused() {
        for text in ["0.9:0.1:0.1", "0:1:0", "1:0:-1", "0:1", "::", "0:1:0.000000001"] {
            assert!(range(text).is_err(), "{text}");
        }
    }
}
