//! Numbers as a memo shows them.

use sim::stats::Kind;
use sim::wording::{count, percent, thousands};

/// To so many decimals, and never "-0.000".
pub fn decimal(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if text.contains(|digit| ('1'..='9').contains(&digit)) { text } else { text.replace('-', "") }
}

/// `three cycles`, but `12 cycles`.
pub fn in_words(number: u64, noun: &str) -> String {
    const WORDS: [&str; 11] =
        ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let counted = count(number, noun);
    WORDS.get(number as usize).map_or(counted.clone(), |word| counted.replacen(&number.to_string(), word, 1))
}

/// Values of one kind, with enough decimals that the first looks like no other that it differs from.
/// Rounding then cannot hide on which side of a range it lies.
pub fn apart(values: &[f64], kind: Kind) -> Vec<String> {
    let shown = |value: f64, more: usize| match (kind, more) {
        (Kind::Count, 0) => thousands(value.round() as u64),
        (Kind::Count, _) => decimal(value, more),
        (Kind::Index, _) => decimal(value, 3 + more),
        (Kind::Share | Kind::YesOrNo, 0) => percent(value),
        (Kind::Share | Kind::YesOrNo, _) => decimal(100.0 * value, 1 + more) + "%",
    };
    let parts = |&more: &usize| {
        values
            .iter()
            .all(|&other| (other - values[0]).abs() < 1e-12 || shown(other, more) != shown(values[0], more))
    };
    let more = (0..9).find(parts).unwrap_or(0);
    values.iter().map(|&value| shown(value, more)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_hides_nothing() {
        assert_eq!(apart(&[0.0212, 0.0214, 0.049], Kind::Share), ["2.12%", "2.14%", "4.90%"]);
        assert_eq!(apart(&[0.25, 0.25, 0.5], Kind::Share), ["25%", "25%", "50%"]);
        assert_eq!(apart(&[50.0, 50.025], Kind::Count), ["50.00", "50.02"]);
        assert_eq!([decimal(-0.0004, 3), decimal(-0.0006, 3)], ["0.000", "-0.001"]);
        assert_eq!(
            [in_words(1, "cycle"), in_words(10, "cycle"), in_words(11, "cycle")],
            ["one cycle", "ten cycles", "11 cycles"]
        );
    }
}
