//! One field of a table, and what it holds.

use crate::text::is_spreadsheet_error;

/// What a field holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Value {
    Empty,
    Number(f64),
    /// `NaN` or `NA`: a cell outside the study area.
    NoData,
    /// A fault in the data, such as `#DIV/0!` or `...`, which must never pass for a label.
    Fault,
    Word,
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub text: &'a str,
    pub value: Value,
}

impl<'a> Field<'a> {
    pub fn new(raw: &'a str) -> Self {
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
