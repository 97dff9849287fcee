//! Splitting a line into fields, and telling what each is.

use crate::text::{Line, is_spreadsheet_error, letters};
use sim::grid::MAX_SIDE;

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Empty,
    Number(f64),
    /// `NaN` or `NA`: a cell outside the study area.
    NoData,
    /// A fault in the data, such as `#DIV/0!` or `...`, which must never pass for a label.
    Fault,
    Word,
}

#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub text: &'a str,
    pub value: Value,
}

impl<'a> Field<'a> {
    fn new(raw: &'a str) -> Self {
        // Nearly every field is a bare bit, and trimming those would take most of the time.
        let text = if matches!(raw, "0" | "1") { raw } else { raw.trim().trim_matches(['"', '\'']).trim() };
        let is_any = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
        let value = match text {
            "0" => Value::Number(0.0),
            "1" => Value::Number(1.0),
            "" => Value::Empty,
            _ if is_any(&["true", "wahr", "vrai", "verdadero"]) => Value::Number(1.0),
            _ if is_any(&["false", "falsch", "faux", "falso"]) => Value::Number(0.0),
            _ if is_any(&["nan", "-nan", "na", "<na>", "n/a", "#n/a", "#nv", "null", "none"]) => {
                Value::NoData
            }
            _ if is_any(&["...", "…", "?"]) || is_spreadsheet_error(text) => Value::Fault,
            // A comma that is still here was not the delimiter, so it is a decimal mark.
            _ => match text.parse().or_else(|_| text.replacen(',', ".", 1).parse::<f64>()) {
                Ok(number) if number.is_finite() => Value::Number(number),
                Ok(_) => Value::Fault,
                Err(_) => Value::Word,
            },
        };
        Self { text, value }
    }

    /// Its number, NaN for no data, or `blank`.
    pub fn number(&self, blank: f64) -> Option<f64> {
        match self.value {
            Value::Number(number) => Some(number),
            Value::NoData => Some(f64::NAN),
            Value::Empty => Some(blank),
            Value::Fault | Value::Word => None,
        }
    }

    pub fn is_cell(&self) -> bool {
        matches!(self.value, Value::Number(0.0 | 1.0 | 255.0) | Value::NoData)
    }

    pub fn is_empty(&self) -> bool {
        self.value == Value::Empty
    }

    pub fn is_word(&self) -> bool {
        self.value == Value::Word
    }

    pub fn is_bit(&self) -> bool {
        matches!(self.value, Value::Number(0.0 | 1.0))
    }

    pub fn whole_number(&self) -> Option<i64> {
        match self.value {
            Value::Number(number) if number.fract() == 0.0 => Some(number as i64),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delimiter {
    Mark(char),
    Spaces,
    /// Commas, spaces or both, as inside the brackets of a printed array.
    CommasOrSpaces,
    /// None: each digit is a cell.
    Packed,
}

impl Delimiter {
    /// The first of tab, semicolon and comma that most of the data has, else white space.
    pub fn of(lines: &[Line]) -> Self {
        let is_data = |line: &&Line| letters(line.text).count() * 2 <= line.text.len();
        let mut sample: Vec<&str> =
            lines.iter().rev().filter(is_data).take(25).map(|line| line.text).collect();
        if sample.len() < lines.len().min(50) / 2 || sample.is_empty() {
            sample = lines.iter().rev().take(25).map(|line| line.text).collect();
        }
        let most =
            |test: &dyn Fn(&str) -> bool| 2 * sample.iter().filter(|text| test(text)).count() > sample.len();
        let has_tab = |text: &str| {
            text.trim().contains('\t') || text.contains('\t') && !text.trim().contains([',', ';', ' '])
        };
        let is_packed =
            |text: &str| text.trim().len() > 1 && text.trim().bytes().all(|byte| byte.is_ascii_digit());
        if most(&has_tab) {
            Self::Mark('\t')
        } else if let Some(mark) = [';', ',', '|'].into_iter().find(|&mark| most(&|text| text.contains(mark)))
        {
            Self::Mark(mark)
        } else if most(&is_packed) {
            Self::Packed
        } else {
            Self::Spaces
        }
    }

    pub fn is_empty_row(self, text: &str) -> bool {
        text.chars().all(|c| c.is_whitespace() || c == '"' || self == Self::Mark(c))
    }

    /// Stops some way past the widest board, which is enough for the line to be refused.
    pub fn split(self, text: &str) -> Vec<Field<'_>> {
        let mut quoted = false;
        let mut outside_quotes = move |c: char| {
            quoted ^= c == '"';
            !quoted
        };
        let words = |separates: &mut dyn FnMut(char) -> bool| {
            text.split(separates).filter(|word| !word.is_empty()).take(2 * MAX_SIDE).map(Field::new).collect()
        };
        match self {
            Self::Mark(mark) => {
                text.split(|c| outside_quotes(c) && c == mark).take(2 * MAX_SIDE).map(Field::new).collect()
            }
            Self::CommasOrSpaces => words(&mut |c| c == ',' || c.is_whitespace()),
            Self::Packed if text.trim_start().starts_with(['0', '1']) => {
                text.trim().split_inclusive(|_| true).take(2 * MAX_SIDE).map(Field::new).collect()
            }
            Self::Spaces | Self::Packed => words(&mut |c| outside_quotes(c) && c.is_whitespace()),
        }
    }
}
