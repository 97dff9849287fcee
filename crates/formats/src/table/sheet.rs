//! A table's lines as plain rows, however they were printed.

use std::borrow::Cow;

use super::fields::Delimiter;
use super::{axes, objects, printed};
use crate::Note;
use crate::text::{Line, lines};
use crate::{Parsed, preamble};

pub struct Sheet<'a> {
    pub comments: Vec<Line<'a>>,
    /// Each with the number of the line that it came from.
    rows: Vec<(usize, Cow<'a, str>)>,
    pub delimiter: Delimiter,
    /// Whether it was a program's array, in brackets.
    pub is_printed: bool,
    pub notes: Vec<Note>,
}

impl<'a> Sheet<'a> {
    pub fn of(text: &'a str) -> Parsed<Self> {
        // A line of tabs is a row of empty cells.
        let content = lines(text).filter(|line| !line.text.trim_matches(' ').is_empty());
        let (comments, data): (Vec<Line>, Vec<Line>) = content.partition(Line::is_comment);
        let is_shortened = |line: &&Line| {
            line.text.contains("...") && line.text.split([' ', ',', '\t']).any(|word| word == "...")
        };
        if let Some(line) = data.iter().find(is_shortened) {
            return Err(line.fault(
                "\"...\" stands for cells that were left out; save the array with numpy.savetxt or to_csv",
            ));
        }
        let delimiter = Delimiter::of(&data[lone_numbers(&data)..]);
        let mut sheet = Self { comments, rows: Vec::new(), delimiter, is_printed: false, notes: Vec::new() };
        if let Some(rows) = objects::rows(&data)?.or_else(|| objects::named_array(&data)) {
            sheet.rewrite(rows, Delimiter::Mark('\t'));
        } else if let Some(rows) = printed::rows(&data)? {
            sheet.rewrite(rows, Delimiter::CommasOrSpaces);
            sheet.is_printed = true;
        } else {
            let rows = data.into_iter().filter(|line| delimiter == Delimiter::Mark('\t') || !line.is_blank());
            sheet.rows = rows.map(|line| (line.number, line.text.into())).collect();
        }
        Ok(sheet)
    }

    fn rewrite(&mut self, rows: Vec<(usize, String)>, delimiter: Delimiter) {
        self.rows = rows.into_iter().map(|(number, text)| (number, text.into())).collect();
        self.delimiter = delimiter;
    }

    pub fn rows(&self) -> Vec<Line<'_>> {
        self.rows.iter().map(|(number, text)| Line { number: *number, text }).collect()
    }

    /// Cuts a field sheet, such as `id,x,y,remarks`, down to the places of its live cells.
    pub fn keep_only_places(&mut self) -> Parsed<()> {
        if !self.is_printed
            && let Some(rows) = axes::without_other_columns(&self.rows(), self.delimiter)?
        {
            self.rewrite(rows, Delimiter::Mark('\t'));
            self.notes.push("only the two columns that give each live cell's place were read".into());
        }
        Ok(())
    }
}

/// How many of the first lines are a size that ends in a lone number, which says nothing of the delimiter.
fn lone_numbers(data: &[Line]) -> usize {
    let is_lone = |line: &Line| preamble::numbers(line).is_some_and(|numbers| numbers.len() == 1);
    let ends = preamble::candidates(data).into_iter().map(|(lines, _)| lines);
    ends.filter(|&lines| is_lone(&data[lines - 1]) && !is_lone(&data[lines])).max().unwrap_or(0)
}
