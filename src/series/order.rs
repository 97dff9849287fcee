//! A shell puts `img10` before `img2`, which would turn a series' history around in silence.

use std::path::Path;

use sim::error::{Error, Result};
use sim::message;
use sim::message::flag;
use sim::wording::shell_word;

const MOST_SHOWN: usize = 100;

/// Refuses names that differ only by a number, if that number ever falls.
pub fn check(names: &[String]) -> Result<()> {
    check_months(names)?;
    let Some(numbers) = numbers(names) else { return Ok(()) };
    let Some(fall) = numbers.windows(2).position(|pair| pair[0] > pair[1]) else { return Ok(()) };
    let mut sorted = Vec::from_iter(numbers.iter().zip(names));
    sorted.sort();
    let shown = Vec::from_iter(sorted.iter().take(MOST_SHOWN).map(|(_, name)| shell_word(name))).join(" ");
    Err(Error::settings(message!(
        "{} comes before {}, so the files seem out of time order. If they are right as given, add {}. \
         In numeric order they are: {shown}{}",
        names[fall],
        names[fall + 1],
        flag("times"),
        if names.len() > MOST_SHOWN { " ..." } else { "" }
    )))
}

/// A shell also puts August before July. Months may wrap into the next year, so only that order is refused.
fn check_months(names: &[String]) -> Result<()> {
    const MONTHS: &str =
        "january february march april may june july august september october november december";
    let month_of = |name: &String| {
        let stem = Path::new(name).file_stem()?.to_string_lossy().to_lowercase();
        let named =
            |word: &str| MONTHS.split(' ').position(|month| word.len() >= 3 && month.starts_with(word));
        stem.split(|c: char| !c.is_alphabetic())
            .find_map(named)
            .filter(|_| !stem.starts_with(char::is_numeric))
    };
    let Some(months) = names.iter().map(month_of).collect::<Option<Vec<_>>>() else { return Ok(()) };
    let span: usize = months.windows(2).map(|pair| (pair[1] + 12 - pair[0]) % 12).sum();
    let years_differ =
        names.windows(2).any(|pair| !pair[0].matches(char::is_numeric).eq(pair[1].matches(char::is_numeric)));
    if span < 11 || years_differ || months.is_sorted() || !names.is_sorted_by_key(|name| name.to_lowercase())
    {
        return Ok(());
    }
    Err(Error::settings(message!(
        "the files' months are in alphabetical order; name them in time order, or add {} if they are right",
        flag("times")
    )))
}

/// The one number in which the names differ, as its length and digits, which sort as it does at any size.
fn numbers(names: &[String]) -> Option<Vec<(usize, &[u8])>> {
    let is_number = |piece: &[u8]| piece[0].is_ascii_digit();
    let pieces = Vec::from_iter(names.iter().map(|name| {
        Vec::from_iter(name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()))
    }));
    let first = pieces.first().filter(|first| pieces.iter().all(|name| name.len() == first.len()))?;
    let differing =
        Vec::from_iter((0..first.len()).filter(|&at| pieces.iter().any(|name| name[at] != first[at])));
    let &[at] = &differing[..] else { return None };
    let significant = pieces.iter().map(|name| {
        let digits = &name[at][name[at].iter().take_while(|&&digit| digit == b'0').count()..];
        is_number(name[at]).then_some((digits.len(), digits))
    });
    significant.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn complaint(names: &str) -> Option<String> {
        check(&Vec::from_iter(names.split(' ').map(String::from))).err().map(|error| error.to_string())
    }

    #[test]
    fn months_in_alphabetical_order_are_refused() {
        for names in ["p/August.jpg p/July.jpg p/June.jpg", "a_jul.png a_jun.png"] {
            assert!(complaint(names).is_some(), "{names}");
        }
        for names in ["june.png july.png august.png", "dec.png jan.png", "aug_2020.png jul_2021.png"] {
            assert_eq!(complaint(names), None, "{names}");
        }
    }

    #[test]
    fn a_number_that_falls_is_refused_with_the_numeric_order() {
        let text = complaint("p1/img1.jpg p1/img10.jpg p1/img2.jpg").unwrap();
        assert!(text.starts_with("p1/img10.jpg comes before p1/img2.jpg"), "{text}");
        assert!(text.ends_with(": p1/img1.jpg p1/img2.jpg p1/img10.jpg"), "{text}");
        assert!(complaint("day03/a.png day2/a.png").is_some());
    }

    #[test]
    fn any_other_order_is_taken_as_given() {
        for names in ["a2 a10", "a09 a10 a10", "june july", "a10 b2", "31-1 1-2", "b1 a1", "a10 a2x", "a"] {
            assert_eq!(complaint(names), None, "{names}");
        }
    }
}
