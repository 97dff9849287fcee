//! Titles, footnotes, and the empty rows and columns around a table.

use super::{Content, Table, counts_up, is_one_or_blank};
use crate::table::field::{Field, Value};
use crate::table::row::{Delimiter, Row};
use crate::text::{letters, watched};

impl Table<'_> {
    pub(super) fn skip_titles(&mut self) {
        let width = self.usual_width();
        let above =
            self.rows.iter().take_while(|row| row.filled().is_empty() || is_prose(row, width)).count();
        let Some(last) = self.rows[..above].iter().rposition(|row| is_prose(row, width)) else { return };
        // R leaves out the label of the index column.
        let labels = Vec::from_iter(self.rows[last].fields());
        let is_complete = labels.iter().skip(1).all(|label| !label.is_empty());
        self.header = (labels.len() > 1 && labels.len() + 1 >= width && is_complete).then_some(labels);
        // Among numbers an empty row may be a gap in the data, but under a title it is spacing.
        let is_spaced =
            self.content == Content::Numbers && self.header.is_none() && !self.is_sheet_of_ones(above);
        self.skip(0..if is_spaced { above } else { last + 1 }, "title or header");
    }

    /// Only a sentence may follow the data: a short word there is more likely a damaged last row.
    pub(super) fn skip_footnotes(&mut self) {
        let width = self.usual_width();
        let is_note = |row: &&Row| is_prose(row, width) && letters(&row.text).count() > 4;
        let below = self.rows.iter().rev().take_while(|row| row.filled().is_empty() || is_note(row)).count();
        let (start, end) = (self.rows.len() - below, self.rows.len());
        if let Some(first) = (start..end).find(|&index| is_note(&self.rows[index])) {
            let is_spaced = self.content == Content::Numbers && !self.is_sheet_of_ones(0);
            self.skip(if is_spaced { start } else { first }..end, "footnote");
        }
    }

    /// Whether no number from that row on, outside the first column, is other than 1.
    fn is_sheet_of_ones(&self, first: usize) -> bool {
        let is_other = |field: Field| matches!(field.value, Value::Number(number) if number != 1.0);
        !self.rows[first..].iter().any(|row| row.fields().skip(1).any(is_other))
    }

    /// Empty rows and outer columns are only spacing, unless blanks stand for empty cells or for gaps in a map.
    pub(super) fn skip_padding(&mut self) {
        let numbered = self.rows.first().is_some_and(|row| counts_up(&row.filled()) > Some(2));
        let body = &self.rows[numbered.into()..];
        self.has_only_ones = watched("its margins", body).all(|row| row.fields().all(is_one_or_blank));
        if self.has_only_ones {
            return;
        }
        let (mut start, mut end, mut filled_rows, mut filled_fields) = (usize::MAX, 0, 0, 0);
        for row in watched("its margins", &self.rows) {
            let before = filled_fields;
            for (column, field) in row.fields().enumerate() {
                if !field.is_empty() {
                    (start, end) = (start.min(column), end.max(column + 1));
                    filled_fields += 1;
                }
            }
            filled_rows += usize::from(filled_fields > before);
        }
        let used = start..end;
        // One blank may be the corner of a header.
        let has_gaps = filled_fields + 1 < filled_rows * used.len();
        let (is_map, width) = (self.content == Content::Numbers, self.usual_width());
        let last_label =
            self.header.as_ref().and_then(|labels| labels.iter().rposition(|label| !label.is_empty()));
        let is_labelled = last_label == Some(width.saturating_sub(1)) && used.len() > 2;
        let ends_in_delimiter = used == (0..width.saturating_sub(1));
        if !(is_map && (is_labelled || has_gaps && !ends_in_delimiter)) {
            (self.has_empty_margin, self.columns) = (used.len() < width, used);
        }
        if is_map && has_gaps && !self.has_labelled_rows() {
            return;
        }
        let spacing = self.rows.extract_if(.., |row| row.is_empty());
        self.skipped.extend(spacing.map(|row| (row, "empty row".into())));
    }

    /// Whether the rows that are not empty start with labels or numbers that count them, under any header.
    fn has_labelled_rows(&self) -> bool {
        let side = Vec::from_iter(self.first_column(0).into_iter().filter(|field| !field.is_empty()));
        side.len() > 2 && (counts_up(&side).is_some() || side.iter().all(Field::is_word))
    }
}

/// A title, labels or a footnote. A row of cells with a label, or with one slip in it, is not prose.
fn is_prose(row: &Row, width: usize) -> bool {
    let fields = row.filled();
    let words = fields.iter().filter(|field| field.is_word()).count();
    // In a list of cells, only a title that ignores the delimiter can be told from a damaged row.
    let like_iteration_3 = matches!(fields[..], [word, _] if letters(word.text).count() > 2)
        && (width > 2 || !matches!(row.delimiter, Delimiter::Mark(_)));
    words > 0 && (words == fields.len() || fields[0].is_word() && (words > 1 || like_iteration_3))
}
