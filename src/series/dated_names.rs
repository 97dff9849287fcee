//! The times that files' names give, or only suggest.

use std::path::{Path, is_separator};

use super::times::Times;
use crate::date::Date;
use sim::model::TimeUnit;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const YEARS: std::ops::Range<u16> = 1800..2100;
/// What cameras put before a counter, which may look like a year.
const COUNTERS: [&str; 8] = ["img", "dsc", "dscn", "dscf", "pict", "dji", "gopr", "frame"];

/// A name's words and numbers, in lower case.
fn tokens(name: &str) -> Vec<String> {
    let letters = Vec::from_iter(name.to_lowercase().chars());
    let pieces = letters
        .chunk_by(|a, b| a.is_alphabetic() && b.is_alphabetic() || a.is_ascii_digit() && b.is_ascii_digit());
    pieces.filter(|piece| piece[0].is_alphanumeric()).map(String::from_iter).collect()
}

fn number(token: &str, digits: std::ops::RangeInclusive<usize>) -> Option<u16> {
    token.parse().ok().filter(|_| digits.contains(&token.len()))
}

fn year(token: &str) -> Option<u16> {
    number(token, 4..=4).filter(|year| YEARS.contains(year))
}

fn month(token: &str) -> Option<u16> {
    MONTHS.iter().position(|month| token.len() >= 3 && month.starts_with(token)).map(|place| place as u16 + 1)
}

/// What `find` makes of every name's last part, or else of every name's folder, and so on, unless it is the same for all.
fn in_each<T: PartialEq>(names: &[String], find: impl Fn(&[String]) -> Option<T>) -> Option<Vec<T>> {
    let depth = names.iter().map(|name| name.split(is_separator).count()).min()?;
    let found = |up: usize| {
        names.iter().map(|name| find(&tokens(name.rsplit(is_separator).nth(up)?))).collect::<Option<Vec<T>>>()
    };
    (0..depth).filter_map(found).find(|all| all.iter().any(|own| *own != all[0]))
}

/// Dates such as 2024-06-25, 2024_06_25 or 20240625, with any time of day that follows and tells them apart.
pub fn iso(names: &[String]) -> Option<Vec<Date>> {
    let dated = |has_time: bool| {
        in_each(names, |tokens| {
            (0..tokens.len()).find_map(|first| {
                let numbers = tokens[first..].iter().filter(|token| *token != "t" || !has_time);
                let lengths = Vec::from_iter(tokens[first..].iter().take(3).map(String::len));
                let digits = String::from_iter(
                    numbers
                        .take_while(|token| token.starts_with(|c: char| c.is_ascii_digit()))
                        .map(String::as_str),
                );
                let part = |at: usize| digits.get(at..at + 2)?.parse().ok();
                let (hour, minute, second) =
                    if has_time { (part(8)?, part(10)?, part(12).unwrap_or(0)) } else { (0, 0, 0) };
                let date = Date::new([year(digits.get(..4)?)?, part(4)?, part(6)?, hour, minute, second]);
                date.filter(|_| matches!(lengths[..], [4, 2, 2] | [8 | 12 | 14, ..]))
            })
        })
    };
    dated(false).filter(|dates| Times::Dates(dates.clone()).are_distinct()).or_else(|| dated(true))
}

/// One way to read the names as times.
pub struct Guess {
    pub basis: &'static str,
    pub times: Times,
    /// The days in one of its numbers, if they are lengths of time.
    pub days: Option<f64>,
}

impl Guess {
    /// Whether it spans far more time than these dates do.
    pub fn dwarfs(&self, dates: &Times) -> bool {
        let span = |times: &Times| {
            times
                .sorted()
                .values()
                .last()
                .zip(times.sorted().values().first())
                .map_or(0.0, |(last, first)| last - first)
        };
        self.days.is_some_and(|days| days * span(&self.times) > 10.0 * span(dates))
    }
}

pub fn suggested(names: &[String]) -> Vec<Guess> {
    let dated = |basis, find: &dyn Fn(&[String]) -> Option<[u16; 3]>| {
        let dates = in_each(names, |tokens| {
            find(tokens).and_then(|[year, month, day]| Date::new([year, month, day, 0, 0, 0]))
        })?;
        Some(Guess { basis, times: Times::Dates(dates), days: Some(1.0) })
            .filter(|guess| guess.times.are_distinct())
    };
    let numeric = [
        dated("With the day first", &|tokens| year_last(tokens).map(|[day, month, year]| [year, month, day])),
        dated("With the month first", &|tokens| {
            year_last(tokens).map(|[month, day, year]| [year, month, day])
        }),
    ];
    if numeric.iter().any(Option::is_some) {
        return numeric.into_iter().flatten().collect();
    }
    let with_month_name = |tokens: &[String]| {
        let (month, day) = month_and_day(tokens)?;
        Some([tokens.iter().find_map(|token| year(token))?, month, day.unwrap_or(1)])
    };
    let year_first = |tokens: &[String]| {
        let whole = tokens
            .windows(3)
            .find_map(|three| Some([year(&three[0])?, number(&three[1], 1..=2)?, number(&three[2], 1..=2)?]));
        whole.or_else(|| tokens.windows(2).find_map(|two| Some([year(&two[0])?, number(&two[1], 2..=2)?, 1])))
    };
    let guess = dated("By their months", &with_month_name)
        .or_else(|| months(names))
        .or_else(|| dated("By their months", &year_first));
    Vec::from_iter(guess.or_else(|| counted(names)).filter(|guess| guess.times.are_distinct()))
}

/// The two numbers before a year, and that year.
fn year_last(tokens: &[String]) -> Option<[u16; 3]> {
    let apart = tokens
        .windows(3)
        .find_map(|three| Some([number(&three[0], 1..=2)?, number(&three[1], 1..=2)?, year(&three[2])?]));
    let joined = |token: &String| {
        Some([token.get(..2)?.parse().ok()?, token.get(2..4)?.parse().ok()?, year(token.get(4..)?)?])
    };
    apart.or_else(|| tokens.iter().find_map(joined))
}

fn month_and_day(tokens: &[String]) -> Option<(u16, Option<u16>)> {
    let (place, month) = tokens.iter().enumerate().find_map(|(place, token)| Some((place, month(token)?)))?;
    let day = |place: usize| number(tokens.get(place)?, 1..=2);
    Some((month, day(place + 1).or(day(place.wrapping_sub(1)))))
}

/// Months with no year may run on into the next, so they are taken in the given order if that spans under a year.
/// A shell's alphabetical order is not, and nor is any that spans more: then they start after the longest gap.
fn months(names: &[String]) -> Option<Guess> {
    let found = in_each(names, month_and_day)?;
    // A number before each month, as in 1_june and 2_july, only counts the files.
    let has_days = found
        .iter()
        .zip(0..)
        .any(|(&(_, day), place)| day.is_some_and(|day| day != place && day != place + 1));
    let (period, days) = if has_days { (365.0, 1.0) } else { (12.0, 30.4375) };
    let place = |&(month, day): &(u16, Option<u16>)| match has_days {
        true => Some(Date::new([1970, month, 1, 0, 0, 0])?.days() + f64::from(day?)),
        false => Some(f64::from(month)),
    };
    let places: Vec<f64> = found.iter().map(place).collect::<Option<_>>()?;
    let from =
        |start: f64| Vec::from_iter(places.iter().map(|place| start + (place - start).rem_euclid(period)));
    let span = |start: f64| from(start).into_iter().fold(start, f64::max) - start;
    let tightest = places.iter().copied().min_by(|&a, &b| span(a).total_cmp(&span(b)))?;
    let is_meant = from(places[0]).is_sorted() && !names.is_sorted_by_key(|name| name.to_lowercase())
        || places.is_sorted();
    Some(Guess {
        basis: "By their months",
        times: Times::Numbers(from(if is_meant { places[0] } else { tightest })),
        days: Some(days),
    })
}

/// The one number in which the names differ. It is a time if it is a year, or stands beside a word such as day.
fn counted(names: &[String]) -> Option<Guess> {
    let bare = Vec::from_iter(
        names.iter().map(|name| Path::new(name).with_extension("").to_string_lossy().into_owned()),
    );
    let is_digit = |c: char| c.is_ascii_digit() || c == '.';
    let shared = |pairs: &dyn Fn(&str) -> usize| bare.iter().map(|name| pairs(name)).min().unwrap_or(0);
    let before = bare[0][..shared(&|name| {
        bare[0].chars().zip(name.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    })]
        .trim_end_matches(is_digit);
    let before = &bare[0][..before.len() + usize::from(bare[0][before.len()..].starts_with('.'))];
    let after = &bare[0][bare[0].len()
        - shared(&|name| {
            bare[0]
                .chars()
                .rev()
                .zip(name.chars().rev())
                .take_while(|(a, b)| a == b)
                .map(|(a, _)| a.len_utf8())
                .sum()
        })..];
    let after = after.trim_start_matches(is_digit);
    let middle = |name: &String| {
        name.strip_prefix(before)?.strip_suffix(after).filter(|own| own.chars().all(is_digit))?.parse().ok()
    };
    let numbers: Vec<f64> = bare.iter().map(middle).collect::<Option<_>>()?;

    let words = [tokens(before).pop(), tokens(after).into_iter().next()];
    let length = words
        .iter()
        .flatten()
        .filter(|word| word.len() > 1 || *word == "h")
        .find_map(|word| word.parse::<TimeUnit>().ok()?.days());
    let is_counter = words[0].as_deref().is_some_and(|word| COUNTERS.contains(&word));
    let are_years = !is_counter && numbers.iter().all(|number| year(&number.to_string()).is_some());
    let days = if are_years { Some(365.25) } else { length };
    Some(Guess {
        basis: if are_years { "By their years" } else { "In numeric order" },
        times: Times::Numbers(numbers),
        days,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(names: &str) -> Vec<String> {
        names.split(' ').map(String::from).collect()
    }

    #[test]
    fn iso_dates_are_found_in_a_name_or_its_folder() {
        for (names, dates) in [
            ("p2_2024-06-25.jpg p2_2023_12_01.jpg", Some("2024-06-25,2023-12-01")),
            (
                "LC08_038029_20200705_20200913.tif LC08_038029_20200721_20200913.tif",
                Some("2020-07-05,2020-07-21"),
            ),
            ("2024-06-25/a.jpg 2024-07-02/a.jpg", Some("2024-06-25,2024-07-02")),
            ("IMG_20240625_103000.jpg 2024-06-25T14-05.jpg", Some("2024-06-25T10:30:00,2024-06-25T14:05:00")),
            ("2024-06-25/a.jpg 2024-06-25/b.jpg", None),
            ("2024-13-25.jpg 2024-06-25.jpg", None),
            ("25-06-2024.jpg 04-07-2024.jpg", None),
        ] {
            assert_eq!(
                iso(&split(names)).map(|dates| Times::Dates(dates).to_string()).as_deref(),
                dates,
                "{names}"
            );
        }
    }

    #[test]
    fn other_names_suggest_times() {
        for (names, guesses) in [
            ("a_04-07-2024.jpg a_25-06-2024.jpg", "2024-07-04,2024-06-25"),
            ("04.07.2024.jpg 05.06.2024.jpg", "2024-07-04,2024-06-05 2024-04-07,2024-05-06"),
            ("2024_august.jpg 2024_july.jpg", "2024-08-01,2024-07-01"),
            ("3Jul2024.png 25Jun2024.png", "2024-07-03,2024-06-25"),
            ("2023-11.tif 2024-02.tif", "2023-11-01,2024-02-01"),
            ("august.png july.png june.png", "8,7,6"),
            ("dec.png jan.png nov.png", "12,13,11"),
            ("june.png may.png", "6,5"),
            ("oct.png april.png", "10,16"),
            ("c_1991.tif c_2005.tif", "1991,2005"),
            ("42.3.png 42.9.png 100.png", "42.3,42.9,100"),
            ("é10.png é2.png", "10,2"),
            ("a.png b.png", ""),
            ("a10 b2", ""),
        ] {
            let found = Vec::from_iter(suggested(&split(names)).iter().map(|guess| guess.times.to_string()));
            assert_eq!(found.join(" "), guesses, "{names}");
        }
    }
}
