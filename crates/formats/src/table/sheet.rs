//! A table's text as rows of fields, however it was printed. Its syntax is decided here, once.

use super::row::{Delimiter, Row};
use super::{axes, json, printed};
use crate::text::{Line, lines};
use crate::{Note, Parsed, preamble};

pub struct Sheet<'a> {
    pub comments: Vec<Line<'a>>,
    pub rows: Vec<Row<'a>>,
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
        let (rows, is_printed) = if let Some(rows) = json::rows(&data)? {
            (rows, false)
        } else if let Some(rows) = printed::rows(&data)? {
            (rows, true)
        } else {
            (delimited_rows(data), false)
        };
        Ok(Self { comments, rows, is_printed, notes: Vec::new() })
    }

    /// Cuts a survey's records, such as `id,x,y,remarks`, down to the places of its live cells.
    pub fn keep_only_places(&mut self) -> Parsed<()> {
        if !self.is_printed
            && let Some(rows) = axes::without_other_columns(&self.rows)?
        {
            self.rows = rows;
            self.notes.push("only the two columns that give each live cell's place were read".into());
        }
        Ok(())
    }
}

fn delimited_rows(lines: Vec<Line<'_>>) -> Vec<Row<'_>> {
    let delimiter = Delimiter::of(&lines[lone_numbers(&lines)..]);
    let rows = lines.into_iter().filter(|line| delimiter == Delimiter::Mark('\t') || !line.is_blank());
    rows.map(|line| Row::new(line, delimiter)).collect()
}

/// How many of the first lines are a size that ends in a lone number, which says nothing of the delimiter.
fn lone_numbers(data: &[Line]) -> usize {
    let is_lone = |line: &Line| preamble::numbers(line).is_some_and(|numbers| numbers.len() == 1);
    let ends = preamble::candidates(data).into_iter().map(|(lines, _)| lines);
    ends.filter(|&lines| is_lone(&data[lines - 1]) && !is_lone(&data[lines])).max().unwrap_or(0)
}
