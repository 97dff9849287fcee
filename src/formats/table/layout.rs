//! Finds the data in a table: past its titles, header, index, size line and spreadsheet padding.

use std::ops::Range;

use super::fields::{Delimiter, Field, Value};
use crate::formats::Parsed;
use crate::formats::text::{Line, watched};
use crate::words::count;

/// The rows and columns that hold data.
pub struct Table<'a> {
    pub rows: Vec<Line<'a>>,
    pub columns: Range<usize>,
    /// What stood around the data, and what each line was taken for.
    pub skipped: Vec<(Line<'a>, &'static str)>,
    pub has_index: bool,
    pub has_empty_margin: bool,
    /// The fields of the line that labels the columns, if one does.
    header: Option<Vec<Field<'a>>>,
    delimiter: Delimiter,
}

impl<'a> Table<'a> {
    /// Peels the table from the outside in, so each step sees only what the earlier ones left.
    pub fn find(rows: Vec<Line<'a>>, delimiter: Delimiter) -> Parsed<Self> {
        let (skipped, has_index, has_empty_margin, header) = Default::default();
        let mut table =
            Self { rows, columns: 0..usize::MAX, skipped, has_index, has_empty_margin, header, delimiter };
        table.skip_titles();
        table.skip_footnotes();
        table.skip_padding();
        table.skip_size_line();
        table.columns.end = table.columns.end.min(table.usual_width());
        table.skip_numbered_header();
        table.skip_index();
        if table.rows.is_empty() || table.columns.is_empty() {
            return Err("it holds no cells; biomat reads RLE, .cells, .lif, row/column lists, 0/1 tables, .npy and images".into());
        }
        Ok(table)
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

    fn filled(&self, line: &Line<'a>) -> Vec<Field<'a>> {
        self.delimiter.split(line.text).into_iter().filter(|field| !field.is_empty()).collect()
    }

    /// The commonest number of fields. Of two as common, the one that comes first.
    fn usual_width(&self) -> usize {
        let widths: Vec<usize> =
            self.rows.iter().take(25).map(|line| self.delimiter.split(line.text).len()).collect();
        let frequency = |width: &&usize| widths.iter().filter(|other| other == width).count();
        widths.iter().rev().max_by_key(frequency).copied().unwrap_or(0)
    }

    /// The first field of each of these rows.
    fn side(&self, rows: &[Line<'a>]) -> Vec<Field<'a>> {
        watched("its first column", rows)
            .filter_map(|line| self.delimiter.split(line.text).get(self.columns.start).copied())
            .collect()
    }

    /// A title, labels or a footnote. A row of cells with a label, or with one slip in it, is not prose.
    fn is_prose(&self, line: &Line<'a>, width: usize) -> bool {
        let fields = self.filled(line);
        let words = fields.iter().filter(|field| field.is_word()).count();
        // In a list of cells, only a title that ignores the delimiter can be told from a damaged row.
        let like_iteration_3 = matches!(fields[..], [word, _] if word.text.chars().filter(|c| c.is_alphabetic()).count() > 2)
            && (width > 2 || !matches!(self.delimiter, Delimiter::Mark(_)));
        words > 0 && (words == fields.len() || fields[0].is_word() && (words > 1 || like_iteration_3))
    }

    fn skip_titles(&mut self) {
        let width = self.usual_width();
        let above = self
            .rows
            .iter()
            .take_while(|line| self.filled(line).is_empty() || self.is_prose(line, width))
            .count();
        let Some(last) = self.rows[..above].iter().rposition(|line| self.is_prose(line, width)) else {
            return;
        };
        // R leaves out the label of the index column.
        let labels = self.delimiter.split(self.rows[last].text);
        let is_complete = labels.iter().skip(1).all(|label| !label.is_empty());
        self.header = (labels.len() > 1 && labels.len() + 1 >= width && is_complete).then_some(labels);
        self.skip(0..last + 1, "title or header");
    }

    /// Only a sentence may follow the data: a short word there is more likely a damaged last row.
    fn skip_footnotes(&mut self) {
        let width = self.usual_width();
        let is_note = |line: &Line<'a>| {
            self.is_prose(line, width) && line.text.chars().filter(|c| c.is_alphabetic()).count() > 4
        };
        let below =
            self.rows.iter().rev().take_while(|line| self.filled(line).is_empty() || is_note(line)).count();
        if let Some(first) =
            (self.rows.len() - below..self.rows.len()).find(|&index| is_note(&self.rows[index]))
        {
            self.skip(first..self.rows.len(), "footnote");
        }
    }

    fn skip(&mut self, rows: Range<usize>, kind: &'static str) {
        for line in self.rows.drain(rows).collect::<Vec<_>>() {
            self.skipped.extend((!self.filled(&line).is_empty()).then_some((line, kind)));
        }
    }

    /// Where dead cells are written as 0, empty rows and outer columns are only spacing.
    fn skip_padding(&mut self) {
        let numbered = self.rows.first().is_some_and(|line| counts_up(&self.filled(line)) > Some(2));
        let (mut only_ones, mut used): (bool, Option<Range<usize>>) = (true, None);
        for (index, line) in watched("its margins", &self.rows).enumerate() {
            let fields = self.delimiter.split(line.text);
            let is_numbering = numbered && index == 0;
            only_ones &= is_numbering
                || fields.iter().all(|field| field.is_empty() || field.value == Value::Number(1.0));
            let ends =
                fields.iter().position(|f| !f.is_empty()).zip(fields.iter().rposition(|f| !f.is_empty()));
            if let Some((first, last)) = ends {
                used =
                    Some(used.map_or(first..last + 1, |used| used.start.min(first)..used.end.max(last + 1)));
            }
        }
        if let (false, Some(used)) = (only_ones, used) {
            self.has_empty_margin = used.len() < self.usual_width();
            self.columns = used;
            let (spacing, rows) =
                self.rows.iter().partition::<Vec<Line>, _>(|line| self.delimiter.is_empty_row(line.text));
            self.skipped.extend(spacing.into_iter().map(|line| (line, "empty row")));
            self.rows = rows;
        }
    }

    /// `5 8` above five rows of eight cells, or `6` above six rows.
    fn skip_size_line(&mut self) {
        let [first, second, ..] = self.rows[..] else { return };
        let words = first.text.split([' ', '\t', ',', ';', 'x', '"']).filter(|word| !word.is_empty());
        let Ok(numbers) = words.take(3).map(str::parse).collect::<Result<Vec<usize>, _>>() else { return };
        let width_below = self.delimiter.split(second.text).len().saturating_sub(self.columns.start);
        let (rows, cols) = (self.rows.len() - 1, width_below.min(self.columns.len()));
        let all_bits = || self.rows[1..].iter().all(|line| self.filled(line).iter().all(Field::is_bit));
        let gives_size = match numbers[..] {
            [only] => only == rows && cols > 1 && (rows > 1 || self.delimiter != Delimiter::Packed),
            [a, b] => (a, b) == (rows, cols) && rows.max(cols) > 1 && all_bits(),
            _ => false,
        };
        if gives_size {
            self.skip(0..1, "size");
        }
    }

    /// A first row of 0, 1, 2... or 1, 2, 3..., perhaps after a corner.
    fn skip_numbered_header(&mut self) {
        let [first, _, ..] = self.rows[..] else { return };
        let labels = self.delimiter.split(first.text);
        let top = &labels[self.columns.start.min(labels.len())..self.columns.end.min(labels.len())];
        // In a list of cells, which has two columns and perhaps an index, a row may count up by chance.
        let is_wide = top.len() > if self.header.is_some() { 3 } else { 2 };
        let is_header = match top.split_first() {
            Some((corner, rest)) if corner.is_empty() || corner.is_word() => {
                let from_pandas = rest.first().and_then(Field::whole_number) == Some(0)
                    && counts_up(&self.side(&self.rows[1..])).is_some();
                counts_up(rest).is_some_and(|last| last > 1 && is_wide || from_pandas)
            }
            _ => is_wide && counts_up(top).is_some(),
        };
        if is_header {
            self.header = Some(labels);
            self.skip(0..1, "header");
        }
    }

    /// A first column of 0, 1, 2..., of 1, 2, 3..., of labels, or under an empty corner.
    fn skip_index(&mut self) {
        let (side, width) = (self.side(&self.rows), self.columns.len());
        let has_corner = self.header.as_ref().is_some_and(|labels| {
            labels.len() + 1 == self.columns.end
                || labels.get(self.columns.start).is_some_and(Field::is_empty)
        });
        let could_be_cells = side.iter().all(|field| field.is_bit() || field.is_empty());
        let is_index = match counts_up(&side) {
            Some(last) => has_corner || last > 1 && width > 2,
            None => has_corner && !could_be_cells && width > 2 || side.iter().all(Field::is_word),
        };
        self.has_index = width > 1 && is_index;
        self.columns.start += usize::from(self.has_index);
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
