//! The library words its advice for the command line, as in `--size 20`. This respells it as `size=20`.

use std::collections::HashMap;
use std::path::{Path, is_separator};
use std::sync::LazyLock;

use super::catalogue::{keyword_of, kind_of};
use super::{Function, Given, Kind, Value};
use crate::formats::{Alive, Colour, Format};
use crate::model::{Edges, RuleChoice, Update};
use crate::study::survey::SPRING;
use crate::words::printable;

static FLAGS: LazyLock<HashMap<String, Kind>> = LazyLock::new(|| {
    let commands = Function::ALL.map(Function::command);
    let args = commands.iter().flat_map(|command| command.get_arguments());
    args.filter_map(|arg| Some((arg.get_long()?.into(), kind_of(arg)))).collect()
});

#[derive(Clone, Default)]
pub struct Speller {
    /// The user's own texts that hold something like a flag, longest first.
    spared: Vec<String>,
}

impl Speller {
    /// A message may show a path without its folders or its extension.
    pub fn sparing(given: &[Given]) -> Self {
        let texts = given.iter().filter_map(|given| match &given.value {
            Value::On => None,
            Value::Text(text) => Some(text.as_os_str()),
            Value::Input(input) => Some(input.given().as_os_str()),
        });
        let mut spared = Vec::new();
        for text in texts.filter(|text| text.as_encoded_bytes().windows(2).any(|pair| pair == b"--")) {
            let stem = Path::new(text).file_stem().unwrap_or_default();
            for text in [text.to_string_lossy().into(), printable(text.display()), printable(stem.display())]
            {
                spared.extend(text.split(is_separator).filter(|part| has_flag(part)).map(String::from));
            }
        }
        spared.sort_by_key(|text| std::cmp::Reverse(text.len()));
        Self { spared }
    }

    pub fn spelled(&self, message: &str) -> String {
        let (mut spelled, mut rest) = (String::new(), message);
        while let Some(next) = rest.chars().next() {
            let starts_a_word = spelled.is_empty() || spelled.ends_with([' ', '(', '\n']);
            let kept = self.spared.iter().find(|text| rest.starts_with(*text)).map(String::len);
            // What is quoted comes from a file.
            let kept =
                kept.or_else(|| Some(rest.strip_prefix('"').filter(|_| starts_a_word)?.find('"')? + 2));
            match respelled(rest).filter(|_| starts_a_word && kept.is_none()) {
                Some((keyword, after)) => {
                    spelled += &keyword;
                    rest = after;
                }
                None => {
                    let (same, after) = rest.split_at(kept.unwrap_or(next.len_utf8()));
                    spelled += same;
                    rest = after;
                }
            }
        }
        spelled
    }
}

fn has_flag(text: &str) -> bool {
    text.match_indices("--").any(|(at, _)| respelled(&text[at..]).is_some())
}

/// The flag that starts `text` as a keyword with any value, and what follows.
fn respelled(text: &str) -> Option<(String, &str)> {
    let (flag, rest) = first_word(text.strip_prefix("--")?);
    let keyword = keyword_of(flag);
    if *FLAGS.get(flag)? == Kind::Switch {
        return Some((format!("{keyword}=True"), rest));
    }
    let word_after = |text, gap| str::strip_prefix(text, gap).map(first_word);
    let is_value = |word: &str| is_number_or_placeholder(word) || is_named_value(flag, word);
    let Some((value, rest)) = word_after(rest, " ").filter(|(word, _)| is_value(word)) else {
        return Some((format!("{keyword}="), rest));
    };
    Some(match word_after(rest, " or ").filter(|(word, _)| is_named_value(flag, word)) {
        Some((other, rest)) => (format!("{keyword}={} or {}", bare_or_literal(value), literal(other)), rest),
        None => (format!("{keyword}={}", bare_or_literal(value)), rest),
    })
}

/// Without the punctuation after it.
fn first_word(text: &str) -> (&str, &str) {
    let word = text.split([' ', '\n']).next().unwrap_or_default();
    text.split_at(word.trim_end_matches([',', ';', ':', '.', ')', ']']).len())
}

fn is_placeholder(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_uppercase())
}

fn is_number_or_placeholder(word: &str) -> bool {
    word.split([',', 'x']).all(|part| is_number(part) || is_placeholder(part))
}

fn is_number(word: &str) -> bool {
    word.parse::<f64>().is_ok()
}

fn is_named_value(flag: &str, word: &str) -> bool {
    match flag {
        "alive" => word.parse().is_ok_and(|alive: Alive| alive == Alive::Nonzero),
        "colour" => word.trim_matches('\'').parse::<Colour>().is_ok(),
        "edges" => word.parse::<Edges>().is_ok(),
        "format" => word.parse::<Format>().is_ok(),
        "rule" => word.parse::<RuleChoice>().is_ok(),
        "temperature" => word == SPRING,
        "update" => word.parse::<Update>().is_ok(),
        _ => false,
    }
}

fn bare_or_literal(value: &str) -> String {
    if value.split(',').all(is_placeholder) { tuple(value) } else { literal(value.trim_matches('\'')) }
}

/// A flag's value as Python writes it.
pub(super) fn literal(value: &str) -> String {
    if value.split([',', 'x']).all(is_number) { tuple(value) } else { format!("\"{value}\"") }
}

fn tuple(value: &str) -> String {
    let parts = Vec::from_iter(value.split([',', 'x']));
    if parts.len() == 1 { value.into() } else { format!("({})", parts.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::Input;

    #[test]
    fn flags_become_keywords_with_their_values() {
        for (flags, keywords) in [
            ("it needs --size 30x40 or more", "it needs size=(30, 40) or more"),
            ("lower --damage-at, or raise --iters", "lower damage_at=, or raise iters="),
            ("with --size and --edges torus or dead", r#"with size= and edges="torus" or "dead""#),
            ("add --temperature FILE or spring", r#"add temperature=FILE or "spring""#),
            ("with --damage-centre ROW,COL", "with damage_centre=(ROW, COL)"),
            ("(see --threshold and --invert)", "(see threshold= and invert=True)"),
            ("try --colour '#aa5500'.", r##"try colour="#aa5500"."##),
            ("--colour ignores brightness", "colour= ignores brightness"),
            ("--crop 1,2,3,4 reaches past", "crop=(1, 2, 3, 4) reaches past"),
        ] {
            assert_eq!(Speller::default().spelled(flags), keywords);
        }
    }

    #[test]
    fn what_the_user_wrote_stays() {
        let file = Given { keyword: None, value: Value::Input(Input::named("x --seed 1/a --size 3.csv")) };
        let speller = Speller::sparing(&[file]);
        for text in
            ["x --seed 1/a --size 3.csv", "boards/a --size 3.png", "b--size", "line 1 is \"a --size\"", "--é"]
        {
            assert_eq!(speller.spelled(&format!("{text}: see --size")), format!("{text}: see size="));
        }
    }
}
