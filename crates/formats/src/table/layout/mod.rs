//! Finds the data in a table: past its titles, header, index, size line and spreadsheet padding.

mod labels;
mod margins;
mod size;

use std::collections::HashSet;
use std::ops::Range;

use super::fields::{Delimiter, Field, Value};
use crate::Note;
use crate::text::{Line, UNREADABLE, watched};
use crate::{Parsed, note_skipped, preamble};
use sim::grid::Size;
use sim::message;
use sim::message::Message;
use sim::words::{count, excerpt};

/// What a table is expected to hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// 0s and 1s, or their places. Anything that counts up is a label.
    Cells,
    /// A map's values, which may count up and have gaps.
    Numbers,
}

/// The rows and columns that hold data.
pub struct Table<'a> {
    pub rows: Vec<Line<'a>>,
    pub columns: Range<usize>,
    /// What stood around the data, and what each line was taken for.
    pub skipped: Vec<(Line<'a>, Message)>,
    pub has_index: bool,
    /// Whether it is a sheet whose empty cells are blank.
    pub has_only_ones: bool,
    /// Whether a line above gave its numbers of rows and columns.
    has_size: bool,
    /// Whether a line above gave only its number of rows.
    pub has_count: bool,
    has_empty_margin: bool,
    /// The fields of the line that labels the columns, if one does.
    header: Option<Vec<Field<'a>>>,
    delimiter: Delimiter,
    content: Content,
}

impl<'a> Table<'a> {
    /// Peels the table from the outside in, so each step sees only what the earlier ones left.
    pub fn find(rows: Vec<Line<'a>>, delimiter: Delimiter, content: Content) -> Parsed<Self> {
        let (skipped, has_index, has_only_ones, has_size, has_count, has_empty_margin, header) =
            Default::default();
        let columns = 0..usize::MAX;
        let mut table = Self {
            rows,
            columns,
            skipped,
            has_index,
            has_only_ones,
            has_size,
            has_count,
            has_empty_margin,
            header,
            delimiter,
            content,
        };
        table.skip_titles();
        table.skip_footnotes();
        // In a sheet of 1s, the size must go before it is known that blank margins are cells.
        table.skip_size();
        table.skip_padding();
        table.skip_size();
        table.columns.end = table.columns.end.min(table.usual_width());
        table.skip_numbered_header();
        table.refuse_wrong_size()?;
        table.skip_index();
        if table.rows.is_empty() || table.columns.is_empty() {
            if let Some((line, _)) = table.skipped.iter().find(|(line, _)| line.text.contains(UNREADABLE)) {
                return Err(line.fault("no cells were found here or elsewhere"));
            }
            return Err("it holds no cells; biomat reads RLE, .cells, .lif, row/column lists, 0/1 tables, .npy, rasters and images".into());
        }
        Ok(table)
    }

    pub fn size(&self) -> Size {
        Size::new(self.rows.len(), self.columns.len())
    }

    /// What was skipped.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = Vec::new();
        self.skipped.iter().for_each(|(line, kind)| note_skipped(&mut notes, *line, kind));
        let is_spaced = |row: Option<&Line>| row.is_some_and(|row| self.delimiter.is_empty_row(row.text));
        if !self.skipped.is_empty()
            && !self.has_size
            && self.header.is_none()
            && (is_spaced(self.rows.first()) || is_spaced(self.rows.last()))
        {
            notes.push(
                "its blank first or last rows were read as cells; delete them if they are spacing".into(),
            );
        }
        let counts = |line| counts_up(&self.filled(line)) > Some(1) && self.columns.len() > 2;
        if self.content == Content::Numbers && self.header.is_none() && self.rows.first().is_some_and(counts)
        {
            notes.push("its first row counts up, and was read as values; delete it if it is a header".into());
        }
        if self.has_empty_margin {
            notes.push(
                "skipped the wholly empty columns beside the data; fill them with 0 if they are cells".into(),
            );
        }
        if self.has_index {
            notes.push("skipped the first column, which numbers or labels the rows".into());
        }
        notes
    }

    /// Refuses the data field at `index` of a row.
    pub fn fault(&self, line: Line, index: usize, field: &Field, cause: impl Into<Message>) -> Message {
        let (text, column, cause) = (excerpt(field.text), self.columns.start + index + 1, cause.into());
        line.fault(message!("{text} in column {column} {}", cause))
    }

    /// A skipped line that may have held cells: it repeats a word, or is the only row that is not blank.
    pub fn skipped_cells(&self) -> Option<Line<'a>> {
        let is_blank = self.rows.iter().all(|line| self.delimiter.is_empty_row(line.text));
        let repeats_a_word = |line: &Line<'a>| {
            let words =
                Vec::from_iter(self.filled(line).into_iter().filter(Field::is_word).map(|field| field.text));
            2 * words.iter().collect::<HashSet<_>>().len() <= words.len() && !words.is_empty()
        };
        let is_like_a_row = |line: &Line<'a>| {
            let (fields, filled) = (self.delimiter.split(line.text).len(), self.filled(line));
            fields == self.columns.end
                && filled.len() < self.columns.len()
                && filled.iter().all(|field| field.is_word() && !field.text.contains(' '))
        };
        self.skipped
            .iter()
            .map(|&(line, _)| line)
            .find(|line| repeats_a_word(line) || is_blank && is_like_a_row(line))
    }

    /// The data fields of a row, which must be as many as in the other rows.
    pub fn fields(&self, line: Line<'a>) -> Parsed<Vec<Field<'a>>> {
        let mut fields = self.delimiter.split(line.text);
        while fields.len() > self.columns.end && fields.pop_if(|field| field.is_empty()).is_some() {}
        if fields.len() != self.columns.end {
            let found = count(fields.len().saturating_sub(self.columns.start) as u64, "value");
            let expected = self.columns.len();
            return Err(line.fault(format!(
                "it has {found} where other rows have {expected}; make all rows equally long"
            )));
        }
        fields.drain(..self.columns.start);
        Ok(fields)
    }

    /// How many equal boards the rows are, if gaps between them show that they are several.
    pub fn stacked_boards(&self) -> Option<usize> {
        let heights: Vec<usize> =
            self.rows.chunk_by(|a, b| a.number + 1 == b.number).map(<[_]>::len).collect();
        let are_boards = heights[0] > 2 && (heights.len() > 2 || heights[0] == self.columns.len());
        (heights.len() > 1 && are_boards && heights.iter().all(|&height| height == heights[0]))
            .then_some(heights.len())
    }

    pub fn filled(&self, line: &Line<'a>) -> Vec<Field<'a>> {
        self.delimiter.split(line.text).into_iter().filter(|field| !field.is_empty()).collect()
    }

    /// The commonest number of fields. Of two as common, the one that comes first.
    fn usual_width(&self) -> usize {
        let width = |line: &Line<'a>| self.delimiter.split(line.text).len();
        // Above a few rows, the lines of a size could outnumber them.
        let size_lines = preamble::candidates(&self.rows).first().map_or(0, |&(lines, _)| lines);
        let is_size = |&(index, own): &(usize, usize)| index < size_lines && own == 1;
        let widths = self.rows.iter().take(25).map(width).enumerate().filter(|entry| !is_size(entry));
        let widths = Vec::from_iter(widths.map(|(_, own)| own));
        let frequency = |width: &&usize| widths.iter().filter(|other| other == width).count();
        widths.iter().rev().max_by_key(frequency).copied().unwrap_or(0)
    }

    /// The first field of each of these rows.
    fn side(&self, rows: &[Line<'a>]) -> Vec<Field<'a>> {
        watched("its first column", rows)
            .filter_map(|line| self.delimiter.split(line.text).get(self.columns.start).copied())
            .collect()
    }

    pub fn skip(&mut self, rows: Range<usize>, kind: impl Into<Message>) {
        let kind = kind.into();
        for line in self.rows.drain(rows).collect::<Vec<_>>() {
            self.skipped.extend((!self.filled(&line).is_empty()).then(|| (line, kind.clone())));
        }
    }
}

/// The last number, if the fields count up by ones from 0 or 1.
fn counts_up(fields: &[Field]) -> Option<i64> {
    let first = fields.first()?.whole_number().filter(|first| (0..=1).contains(first))?;
    fields
        .iter()
        .zip(first..)
        .all(|(field, n)| field.whole_number() == Some(n))
        .then(|| first + fields.len() as i64 - 1)
}

fn is_one_or_blank(field: &Field) -> bool {
    matches!(field.value, Value::Empty | Value::Number(1.0))
}
