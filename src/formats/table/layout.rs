//! Finds the data in a table: past its titles, header, index, size line and spreadsheet padding.

use std::ops::Range;

use super::fields::{Delimiter, Field, Value};
use crate::formats::Parsed;
use crate::formats::text::Line;
use crate::words::count;

/// The rows and columns that hold data.
pub struct Table<'a> {
    pub rows: Vec<Line<'a>>,
    pub columns: Range<usize>,
    /// What stood around the data, and what each line was taken for.
    pub skipped: Vec<(Line<'a>, &'static str)>,
    pub has_index: bool,
    pub has_empty_margin: bool,
    delimiter: Delimiter,
}

impl<'a> Table<'a> {
    pub fn find(rows: Vec<Line<'a>>, delimiter: Delimiter) -> Parsed<Self> {
        let mut table = Self {
            rows,
            columns: 0..usize::MAX,
            skipped: Vec::new(),
            has_index: false,
            has_empty_margin: false,
            delimiter,
        };
        table.skip_prose();
        table.skip_padding();
        table.skip_size_line();
        table.columns.end = table.columns.end.min(table.usual_width());
        table.skip_numbering();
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

    /// Titles, labels and footnotes. A row of cells with one slip in it is not prose.
    fn skip_prose(&mut self) {
        let width = self.usual_width();
        let is_prose = |table: &Self, line: &Line<'a>| {
            let fields = table.filled(line);
            let words = fields.iter().filter(|field| field.is_word()).count();
            let numbers = fields
                .iter()
                .filter(|field| matches!(field.value, Value::Number(_) | Value::Missing))
                .count();
            let starts_with_word = fields.first().is_some_and(Field::is_word);
            words > 0
                && (numbers == 0
                    || starts_with_word && (words > 1 || fields.len() < width && words >= numbers))
        };
        let is_around = |line: &Line<'a>| is_prose(self, line) || self.filled(line).is_empty();
        let leading = self.rows.iter().take_while(|line| is_around(line)).count();
        let start =
            self.rows[..leading].iter().rposition(|line| is_prose(self, line)).map_or(0, |last| last + 1);
        // Only a sentence may follow the data: a short word there is more likely a damaged last row.
        let is_note = |line: &Line<'a>| {
            is_prose(self, line) && line.text.chars().filter(|c| c.is_alphabetic()).count() > 4
        };
        let trailing = self.rows[start..].iter().rev().take_while(|line| is_around(line)).count();
        let tail = self.rows.len() - trailing;
        let end = self.rows[tail..].iter().position(is_note).map_or(self.rows.len(), |first| tail + first);

        let notes: Vec<Line> = self.rows.drain(end..).collect();
        let titles: Vec<Line> = self.rows.drain(..start).collect();
        let around = titles
            .into_iter()
            .map(|line| (line, "title or header"))
            .chain(notes.into_iter().map(|line| (line, "footnote")));
        self.skipped = around.filter(|(line, _)| !self.filled(line).is_empty()).collect();
    }

    /// Where dead cells are written out, empty rows and outer columns are only spacing.
    fn skip_padding(&mut self) {
        let (mut only_ones, mut used): (bool, Option<Range<usize>>) = (true, None);
        let mut is_spacing = Vec::with_capacity(self.rows.len());
        for line in &self.rows {
            let fields = self.delimiter.split(line.text);
            only_ones &= fields.iter().all(|field| field.is_empty() || field.value == Value::Number(1.0));
            let ends =
                fields.iter().position(|f| !f.is_empty()).zip(fields.iter().rposition(|f| !f.is_empty()));
            is_spacing.push(ends.is_none());
            if let Some((first, last)) = ends {
                used =
                    Some(used.map_or(first..last + 1, |used| used.start.min(first)..used.end.max(last + 1)));
            }
        }
        let numbered = self.rows.first().is_some_and(|line| counts_up(&self.filled(line)) > Some(2));
        if let (false, Some(used)) = (only_ones, used) {
            self.has_empty_margin = used.len() < self.usual_width();
            self.columns = used;
            // Under a numbered header, only the 1s may have been typed, and then an empty row is dead.
            if !numbered || self.rows[1..].iter().any(|line| line.text.contains('0')) {
                let mut is_spacing = is_spacing.into_iter();
                let (spacing, rows) =
                    self.rows.iter().partition::<Vec<Line>, _>(|_| is_spacing.next() == Some(true));
                self.skipped.extend(spacing.into_iter().map(|line| (line, "empty row")));
                self.rows = rows;
            }
        }
    }

    /// `5 8` above five rows of eight cells, or `6` above six rows.
    fn skip_size_line(&mut self) {
        let [first, second, ..] = self.rows[..] else { return };
        let words = first.text.split([' ', '\t', ',', ';', 'x', '"']).filter(|word| !word.is_empty());
        let Ok(numbers) = words.map(str::parse).collect::<Result<Vec<usize>, _>>() else { return };
        let below = self.delimiter.split(second.text);
        let below = &below[self.columns.start.min(below.len())..];
        let (rows, cols) = (self.rows.len() - 1, below.len().min(self.columns.len()));
        let all_bits = || self.rows[1..].iter().all(|line| self.filled(line).iter().all(Field::is_bit));
        let gives_size = match numbers[..] {
            [only] => only == rows && cols > 1 && (rows > 1 || self.delimiter != Delimiter::Packed),
            [a, b] => (a, b) == (rows, cols) && rows.max(cols) > 1 && all_bits(),
            _ => false,
        };
        if gives_size {
            self.skipped.push((self.rows.remove(0), "size"));
        }
    }

    /// A first row or column of 0, 1, 2... or 1, 2, 3..., or a first column of labels.
    fn skip_numbering(&mut self) {
        let Some(&first) = self.rows.first() else { return };
        let width = self.columns.len();
        let top: Vec<Field> =
            self.delimiter.split(first.text).into_iter().skip(self.columns.start).take(width).collect();
        let side = |table: &Self, from: usize| -> Vec<Field<'a>> {
            let first_field =
                |line: &Line<'a>| table.delimiter.split(line.text).get(table.columns.start).copied();
            table.rows[from..].iter().filter_map(first_field).collect()
        };
        // Two columns are a coordinate list, whose numbers may count up by chance.
        let is_header = match top.split_first() {
            Some((corner, rest)) if corner.is_empty() || corner.is_word() => {
                let indexed = counts_up(&side(self, 1)).is_some()
                    && rest.first().and_then(Field::whole_number) == Some(0);
                counts_up(rest).is_some_and(|last| last > 1 && width > 2 || indexed)
            }
            _ => width > 2 && counts_up(&top).is_some_and(|last| last > 1 && self.rows.len() > 1),
        };
        if is_header {
            self.skipped.push((self.rows.remove(0), "header"));
        }

        let side = side(self, 0);
        let labels = self
            .skipped
            .iter()
            .rfind(|(_, kind)| kind.contains("header"))
            .map(|(line, _)| self.delimiter.split(line.text));
        let has_corner = labels.is_some_and(|labels| {
            let corner_is_blank = labels.len() == self.columns.end
                && labels[self.columns.start..].first().is_some_and(Field::is_empty);
            corner_is_blank
                || width > 2
                    && labels.len() + 1 == width
                    && labels.iter().all(|label| label.text.starts_with('V'))
        });
        let could_be_index =
            counts_up(&side).is_some() || !side.iter().all(|field| field.is_bit() || field.is_empty());
        let numbered = counts_up(&side).is_some_and(|last| last > 1 && width > 2);
        self.has_index =
            width > 1 && (has_corner && could_be_index || numbered || side.iter().all(Field::is_word));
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
