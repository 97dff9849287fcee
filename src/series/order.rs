//! Asks where names suggest another order or uneven gaps. A shell puts `img10` before `img2` and August before July,
//! which would turn a series' history around in silence.

use super::dated_names::Guess;
use super::times::Times;
use crate::date::Date;
use sim::error::{Error, Result};
use sim::message;
use sim::message::{Message, flag};
use sim::model::TimeUnit;
use sim::wording::shell_word;

/// Gaps that differ by less than this share are even.
const EVEN: f64 = 0.11;

/// `taken` are the cameras' dates, which some files lack or share.
pub fn check(
    names: &[String],
    taken: &[Option<Date>],
    guesses: &[Guess],
    unit: Option<&TimeUnit>,
) -> Result<()> {
    let as_given = Some(Times::Numbers(Vec::from_iter((0..names.len()).map(|place| place as f64))));
    if guesses.iter().any(|guess| !guess.times.order().is_sorted() || is_uneven(guess, unit)) {
        let readings = Vec::from_iter(
            guesses
                .iter()
                .map(|guess| (guess.basis, in_unit(guess, unit), unit_of(guess).filter(|_| unit.is_none()))),
        );
        let cause = match guesses.iter().all(|guess| guess.times.order().is_sorted()) {
            true => "the files' names suggest that they are not one step apart",
            false => "the files' names suggest another time order",
        };
        return Err(question(cause, names, &readings, as_given));
    }
    let dated = Vec::from_iter(names.iter().zip(taken).filter_map(|(name, date)| Some((name, (*date)?))));
    match dated.windows(2).find(|pair| pair[0].1 > pair[1].1) {
        Some([(later, _), (earlier, _)]) if guesses.iter().all(|guess| guess.days.is_none()) => {
            let cause = format!(
                "by their cameras' dates {earlier} comes before {later}, so the files seem out of time order"
            );
            Err(question(&cause, names, &[], as_given))
        }
        _ => Ok(()),
    }
}

/// Whether it has gaps of several lengths, or of another length than the unit.
fn is_uneven(guess: &Guess, unit: Option<&TimeUnit>) -> bool {
    let Some(days) = guess.days else { return false };
    let gaps = Vec::from_iter(guess.times.values().windows(2).map(|pair| (pair[1] - pair[0]) * days));
    let step = unit.and_then(TimeUnit::days).unwrap_or(gaps[0]);
    gaps.iter().any(|gap| (gap / step - 1.0).abs() > EVEN)
}

fn unit_of(guess: &Guess) -> Option<&'static str> {
    let days = guess.days.filter(|_| matches!(guess.times, Times::Numbers(_)))?;
    TimeUnit::LENGTHS.into_iter().find(|&(_, own)| own == days).map(|(word, _)| word)
}

/// A counter gives only an order.
fn in_unit(guess: &Guess, unit: Option<&TimeUnit>) -> Times {
    match (&guess.times, guess.days, unit.and_then(TimeUnit::days)) {
        (Times::Numbers(times), Some(own), Some(wanted)) => {
            Times::Numbers(times.iter().map(|time| (time * own / wanted * 1e4).round() / 1e4).collect())
        }
        (Times::Numbers(times), None, _) if times.iter().all(|time| time.fract() == 0.0) => Times::Numbers(
            times.iter().map(|time| times.iter().filter(|&other| other < time).count() as f64).collect(),
        ),
        (times, ..) => times.clone(),
    }
}

/// Each reading gives the files in its order, with the times to paste.
pub fn question(
    cause: &str,
    names: &[String],
    readings: &[(&str, Times, Option<&str>)],
    as_given: Option<Times>,
) -> Error {
    let mut parts = vec![Message::from(cause)];
    for (basis, times, unit) in readings {
        let files =
            Vec::from_iter(times.order().into_iter().map(|place| shell_word(&names[place]))).join(" ");
        let settings = [Some(flag("times").is(times.sorted())), unit.map(|unit| flag("time-unit").is(unit))];
        let settings = Message::settings(&Vec::from_iter(settings.into_iter().flatten()));
        parts.push(message!("{} they are: {files} {}", basis.to_lowercase(), settings));
    }
    parts.extend(as_given.map(|times| {
        message!("if they are right as given, and evenly spaced, add {}", flag("times").is(&times))
    }));
    Error::settings(Message::join(&parts, " ; "))
}

#[cfg(test)]
mod tests {
    use super::super::dated_names::suggested;
    use super::*;

    fn complaint(names: &str, unit: &str) -> Option<String> {
        let names = Vec::from_iter(names.split(' ').map(String::from));
        check(&names, &[], &suggested(&names), unit.parse().ok().as_ref())
            .err()
            .map(|error| error.to_string())
    }

    #[test]
    fn another_order_or_uneven_gaps_are_asked_about_with_what_to_paste() {
        for (names, unit, paste) in [
            ("p/August.jpg p/July.jpg p/June.jpg", "", "p/June.jpg p/July.jpg p/August.jpg --times 6,7,8"),
            (
                "p1/img1.jpg p1/img10.jpg p1/img2.jpg",
                "",
                "p1/img1.jpg p1/img2.jpg p1/img10.jpg --times 0,1,2",
            ),
            ("day03/a.png day2/a.png", "", "day2/a.png day03/a.png --times 2,3"),
            ("d_1991 d_1996 d_2005", "", "--times 1991,1996,2005"),
            ("1990 1995 2000", "year", "--times 1990,1995,2000"),
            ("day0 day7 day21", "week", "--times 0,1,3"),
        ] {
            assert!(complaint(names, unit).is_some_and(|text| text.contains(paste)), "{names}");
        }
    }

    #[test]
    fn any_other_order_is_taken_as_given() {
        let even = [
            "june.png july.png august.png",
            "dec.png jan.png",
            "1990 1995 2000",
            "aug_2020.png jul_2021.png",
        ];
        for names in even.into_iter().chain([
            "a2 a10 a11",
            "a09 a10 a10",
            "a10 b2",
            "b1 a1",
            "IMG_1990 IMG_1991 IMG_2007",
        ]) {
            assert_eq!(complaint(names, ""), None, "{names}");
        }
    }
}
