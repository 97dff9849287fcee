//! Parsers for flag values, whose errors say what to type instead.

use unicode_width::UnicodeWidthChar;

use crate::sweep::MAX_CONDITIONS;
use sim::error::{Error, Result};
use sim::words::excerpt;

pub fn whole<T: TryFrom<u64>, const LOW: u64, const HIGH: u64>(text: &str) -> Result<T> {
    let number = text.trim().parse().ok().filter(|number| (LOW..=HIGH).contains(number));
    number
        .and_then(|number| T::try_from(number).ok())
        .ok_or_else(|| Error::settings(format!("give a whole number from {LOW} to {HIGH}")))
}

pub fn seed(text: &str) -> Result<u32> {
    whole::<u32, 0, { u32::MAX as u64 }>(text)
}

/// Far more than can ever be run, and small enough that counting iterations cannot overflow.
const MAX_ITERATIONS: u64 = 1_000_000_000_000_000_000;

pub fn iterations(text: &str) -> Result<u64> {
    whole::<u64, 0, MAX_ITERATIONS>(text)
}

pub fn interval(text: &str) -> Result<u64> {
    whole::<u64, 1, MAX_ITERATIONS>(text)
}

pub fn position(text: &str) -> Result<(i64, i64)> {
    match text.split_once(',').map(|(row, col)| (row.trim().parse::<i32>(), col.trim().parse::<i32>())) {
        Some((Ok(row), Ok(col))) => Ok((row.into(), col.into())),
        _ => Err(Error::settings("write it as ROW,COL, such as 5,12")),
    }
}

pub fn point(text: &str) -> Result<[f64; 2]> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.abs() <= 1e9);
    let point = text.split_once(',').and_then(|(row, col)| Some([number(row)?, number(col)?]));
    point.ok_or_else(|| Error::settings("write it as ROW,COL, such as 5,12"))
}

pub fn one_line(text: &str) -> Result<String> {
    if text.trim().is_empty() || text.contains(char::is_control) {
        return Err(Error::settings("give one line of text"));
    }
    Ok(text.trim().into())
}

pub fn cell_character(text: &str) -> Result<char> {
    let character = text.parse::<char>().ok().filter(|character| character.width() == Some(1));
    character.ok_or_else(|| Error::settings("give one character that is one column wide, such as '#'"))
}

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
    if (stop - start) / step >= MAX_CONDITIONS as i128 {
        return refuse(&format!("has more than {MAX_CONDITIONS} values; use a larger step"));
    }
    let written = |value: i128| {
        format!("{}{}.{:0PLACES$}", if value < 0 { "-" } else { "" }, value.abs() / ONE, value.abs() % ONE)
            .trim_end_matches('0')
            .trim_end_matches('.')
            .to_string()
    };
    Ok((0..=(stop - start) / step).map(|index| written(start + index * step)).collect())
}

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
