//! Finds the data in a table: past its titles, header, index, size line and spreadsheet padding.

mod labels;
mod margins;
mod size;

use std::collections::HashSet;
use std::ops::Range;

use super::axes;
use super::field::{Field, Value};
use super::row::Row;
use super::sheet::Sheet;
use crate::text::{Line, UNREADABLE, watched};
use crate::{Note, Parsed, note_skipped, preamble};
use sim::grid::Size;
use sim::message;
use sim::message::Message;
use sim::wording::{count, excerpt};

/// What a table is expected to hold.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Content {
    /// 0s and 1s, or their places. Anything that counts up is a label.
    #[default]
    Cells,
    /// A map's values, which may count up and have gaps.
    Numbers,
}

/// The rows and columns that hold data.
#[derive(Default)]
pub struct Table<'a> {
    pub rows: Vec<&'a Row<'a>>,
    pub columns: Range<usize>,
    /// What stood around the data, and what each line was taken for.
    skipped: Vec<(&'a Row<'a>, Message)>,
    /// Whether the column comes before the row, if a header or a comment names both.
    pub column_first: Option<bool>,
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
    content: Content,
}

impl<'a> Table<'a> {
    /// Peels the table from the outside in, so each step sees only what the earlier ones left.
    pub fn find(sheet: &'a Sheet, content: Content) -> Parsed<Self> {
        let mut table =
            Self { rows: sheet.rows.iter().collect(), columns: 0..usize::MAX, content, ..Self::default() };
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
            if let Some((row, _)) = table.skipped.iter().find(|(row, _)| row.text.contains(UNREADABLE)) {
                return Err(row.line().fault("no cells were found here or elsewhere"));
            }
            return Err("it holds no cells; biomat reads RLE, .cells, .lif, row/column lists, 0/1 tables, .npy, rasters and images".into());
        }
        let comments = sheet.comments.iter().copied().filter(|line| line.number <= table.rows[0].number);
        let column_first =
            table.skipped_above().chain(comments).find_map(|line| axes::column_first(line.text));
        Ok(Self { column_first, ..table })
    }

    pub fn size(&self) -> Size {
        Size::new(self.rows.len(), self.columns.len())
    }

    /// What was skipped.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = Vec::new();
        for (row, kind) in &self.skipped {
            note_skipped(&mut notes, row.line(), kind);
        }
        let mut say = |note: &str| notes.push(note.into());
        let is_spaced = self.rows.first().into_iter().chain(self.rows.last()).any(|row| row.is_empty());
        if !self.skipped.is_empty() && !self.has_size && self.header.is_none() && is_spaced {
            say("its blank first or last rows were read as cells; delete them if they are spacing");
        }
        let counts = || counts_up(&self.rows[0].filled()) > Some(1) && self.columns.len() > 2;
        if self.content == Content::Numbers && self.header.is_none() && counts() {
            say("its first row counts up, and was read as values; delete it if it is a header");
        }
        if self.has_empty_margin {
            say("skipped the wholly empty columns beside the data; fill them with 0 if they are cells");
        }
        if self.has_index {
            say("skipped the first column, which numbers or labels the rows");
        }
        notes
    }

    /// Refuses the data field at `index` of a row.
    pub fn fault(&self, row: &Row, index: usize, field: &Field, cause: impl Into<Message>) -> Message {
        let (text, column, cause) = (excerpt(field.text), self.columns.start + index + 1, cause.into());
        row.line().fault(message!("{text} in column {column} {}", cause))
    }

    /// The skipped lines that stood above the data.
    fn skipped_above(&self) -> impl Iterator<Item = Line<'a>> {
        let lines = self.skipped.iter().map(|(row, _)| row.line());
        lines.filter(|line| self.rows.first().is_some_and(|first| line.number <= first.number))
    }

    /// A skipped line that may have held cells: it repeats a word, or is the only row that is not blank.
    pub fn skipped_cells(&self) -> Option<&'a Row<'a>> {
        let is_blank = self.rows.iter().all(|row| row.is_empty());
        let repeats_a_word = |row: &&Row| {
            let words =
                Vec::from_iter(row.filled().into_iter().filter(Field::is_word).map(|field| field.text));
            2 * words.iter().collect::<HashSet<_>>().len() <= words.len() && !words.is_empty()
        };
        let is_like_a_row = |row: &&Row| {
            let filled = row.filled();
            row.width() == self.columns.end
                && filled.len() < self.columns.len()
                && filled.iter().all(|field| field.is_word() && !field.text.contains(' '))
        };
        let mut skipped = self.skipped.iter().map(|&(row, _)| row);
        skipped.find(|row| repeats_a_word(row) || is_blank && is_like_a_row(row))
    }

    /// The data fields of a row, which must be as many as in the other rows.
    pub fn fields(&self, row: &'a Row) -> Parsed<Vec<Field<'a>>> {
        let mut fields = Vec::from_iter(row.fields());
        while fields.len() > self.columns.end && fields.pop_if(|field| field.is_empty()).is_some() {}
        if fields.len() != self.columns.end {
            let found = count(fields.len().saturating_sub(self.columns.start) as u64, "value");
            let expected = self.columns.len();
            return Err(row.line().fault(format!(
                "it has {found} where other rows have {expected}; make all rows equally long"
            )));
        }
        fields.drain(..self.columns.start);
        Ok(fields)
    }

    /// How many of the first rows could be a size or a count, with their numbers, longest first.
    pub fn preambles(&self) -> Vec<(usize, Vec<usize>)> {
        let top = self.rows.iter().take(preamble::MOST_NUMBERS + 1);
        preamble::candidates(&Vec::from_iter(top.map(|row| row.line())))
    }

    /// The commonest number of fields. Of two as common, the one that comes first.
    fn usual_width(&self) -> usize {
        // Above a few rows, the lines of a size could outnumber them.
        let size_lines = self.preambles().first().map_or(0, |&(lines, _)| lines);
        let is_size = |&(index, own): &(usize, usize)| index < size_lines && own == 1;
        let widths = self.rows.iter().take(25).map(|row| row.width()).enumerate();
        let widths = Vec::from_iter(widths.filter(|entry| !is_size(entry)).map(|(_, own)| own));
        let frequency = |width: &&usize| widths.iter().filter(|other| other == width).count();
        widths.iter().rev().max_by_key(frequency).copied().unwrap_or(0)
    }

    /// The first data field of each row from `first` on.
    fn first_column(&self, first: usize) -> Vec<Field<'a>> {
        let rows = watched("its first column", &self.rows[first..]);
        rows.filter_map(|row| row.fields().nth(self.columns.start)).collect()
    }

    pub fn skip(&mut self, rows: Range<usize>, kind: impl Into<Message>) {
        let kind = kind.into();
        let filled = self.rows.drain(rows).filter(|row| !row.filled().is_empty());
        self.skipped.extend(filled.map(|row| (row, kind.clone())));
    }
}

/// The last number, if the fields count up by ones from 0 or 1.
fn counts_up(fields: &[Field]) -> Option<i64> {
    let first = fields.first()?.whole_number().filter(|first| (0..=1).contains(first))?;
    let counts = fields.iter().zip(first..).all(|(field, n)| field.whole_number() == Some(n));
    counts.then(|| first + fields.len() as i64 - 1)
}

fn is_one_or_blank(field: Field) -> bool {
    matches!(field.value, Value::Empty | Value::Number(1.0))
}
