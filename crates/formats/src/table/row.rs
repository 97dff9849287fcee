//! A table's line as a row of fields. Delimiters and quotes are dealt with here.

use std::borrow::{Borrow, Cow};

use super::field::Field;
use crate::text::{Line, letters};
use sim::grid::MAX_SIDE;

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
}

pub struct Row<'a> {
    /// Of the line that it starts on.
    pub number: usize,
    pub text: Cow<'a, str>,
    pub delimiter: Delimiter,
}

impl<'a> Row<'a> {
    pub fn new(line: Line<'a>, delimiter: Delimiter) -> Self {
        Self { number: line.number, text: line.text.into(), delimiter }
    }

    pub fn of_fields(number: usize, fields: &[impl Borrow<str>]) -> Self {
        Self { number, text: fields.join("\t").into(), delimiter: Delimiter::Mark('\t') }
    }

    pub fn line(&self) -> Line<'_> {
        Line { number: self.number, text: &self.text }
    }

    /// They are not stored, since a large board's would take sixteen times the memory of its text.
    /// They stop some way past the widest board, which is enough for the row to be refused.
    pub fn fields(&self) -> impl Iterator<Item = Field<'_>> {
        let mut is_quoted = false;
        let mut is_unquoted = move |c: char| {
            is_quoted ^= c == '"';
            !is_quoted
        };
        let (text, is_word) = (&*self.text, |word: &&str| !word.is_empty());
        let pieces: Box<dyn Iterator<Item = &str>> = match self.delimiter {
            Delimiter::Mark(mark) => Box::new(text.split(move |c| is_unquoted(c) && c == mark)),
            Delimiter::CommasOrSpaces => {
                Box::new(text.split(|c: char| c == ',' || c.is_whitespace()).filter(is_word))
            }
            Delimiter::Packed if text.trim_start().starts_with(['0', '1']) => {
                Box::new(text.trim().split_inclusive(|_| true))
            }
            Delimiter::Spaces | Delimiter::Packed => {
                Box::new(text.split(move |c| is_unquoted(c) && c.is_whitespace()).filter(is_word))
            }
        };
        pieces.take(2 * MAX_SIDE).map(Field::new)
    }

    /// The fields that are not empty.
    pub fn filled(&self) -> Vec<Field<'_>> {
        self.fields().filter(|field| !field.is_empty()).collect()
    }

    pub fn width(&self) -> usize {
        self.fields().count()
    }

    pub fn is_empty(&self) -> bool {
        self.text.chars().all(|c| c.is_whitespace() || c == '"' || self.delimiter == Delimiter::Mark(c))
    }
}

impl AsRef<str> for Row<'_> {
    fn as_ref(&self) -> &str {
        &self.text
    }
}
