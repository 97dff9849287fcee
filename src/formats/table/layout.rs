//! Finds the data in a table: past its titles, header, index, size line and spreadsheet padding.

use std::collections::HashSet;
use std::ops::Range;

use super::fields::{Delimiter, Field, Value};
use crate::formats::text::{Line, watched};
use crate::formats::{Parsed, note_skipped, preamble};
use crate::grid::Size;
use crate::words::{count, excerpt};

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
    pub skipped: Vec<(Line<'a>, &'static str)>,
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
            return Err("it holds no cells; biomat reads RLE, .cells, .lif, row/column lists, 0/1 tables, .npy, rasters and images".into());
        }
        Ok(table)
    }

    pub fn size(&self) -> Size {
        Size::new(self.rows.len(), self.columns.len())
    }

    /// What was skipped.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        self.skipped.iter().for_each(|&(line, kind)| note_skipped(&mut notes, line, kind));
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
    pub fn fault(&self, line: Line, index: usize, field: &Field, cause: &str) -> String {
        line.fault(format!("{} in column {} {cause}", excerpt(field.text), self.columns.start + index + 1))
    }

    /// A skipped line that may have held cells: a word comes twice in it, or is all that it holds beside blank rows.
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
        // Among numbers an empty row may be a gap in the data, but under a title it is spacing.
        let is_spaced =
            self.content == Content::Numbers && self.header.is_none() && !self.is_sheet_of_ones(above);
        self.skip(0..if is_spaced { above } else { last + 1 }, "title or header");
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
            let is_spaced = self.content == Content::Numbers && !self.is_sheet_of_ones(0);
            self.skip(if is_spaced { self.rows.len() - below } else { first }..self.rows.len(), "footnote");
        }
    }

    /// Whether no number from that row on, outside the first column, is other than 1.
    fn is_sheet_of_ones(&self, first: usize) -> bool {
        let is_other = |field: &Field| matches!(field.value, Value::Number(number) if number != 1.0);
        !self.rows[first..].iter().any(|line| self.delimiter.split(line.text).iter().skip(1).any(is_other))
    }

    pub fn skip(&mut self, rows: Range<usize>, kind: &'static str) {
        for line in self.rows.drain(rows).collect::<Vec<_>>() {
            self.skipped.extend((!self.filled(&line).is_empty()).then_some((line, kind)));
        }
    }

    /// Empty rows and outer columns are only spacing, unless blanks stand for empty cells or for gaps in a map.
    fn skip_padding(&mut self) {
        let numbered = self.rows.first().is_some_and(|line| counts_up(&self.filled(line)) > Some(2));
        let (mut only_ones, mut used): (bool, Option<Range<usize>>) = (true, None);
        let (mut filled_rows, mut filled_fields) = (0, 0);
        for (index, line) in watched("its margins", &self.rows).enumerate() {
            let fields = self.delimiter.split(line.text);
            let is_numbering = numbered && index == 0;
            only_ones &= is_numbering || fields.iter().all(is_one_or_blank);
            let ends =
                fields.iter().position(|f| !f.is_empty()).zip(fields.iter().rposition(|f| !f.is_empty()));
            if let Some((first, last)) = ends {
                used =
                    Some(used.map_or(first..last + 1, |used| used.start.min(first)..used.end.max(last + 1)));
                filled_rows += 1;
                filled_fields += fields.iter().filter(|field| !field.is_empty()).count();
            }
        }
        self.has_only_ones = only_ones;
        let Some(used) = used.filter(|_| !only_ones) else { return };
        // One blank may be the corner of a header.
        let has_gaps = filled_fields + 1 < filled_rows * used.len();
        let labelled =
            self.header.iter().flat_map(|labels| labels.iter().rposition(|label| !label.is_empty()));
        let is_labelled = labelled.eq([self.usual_width().saturating_sub(1)]) && used.len() > 2;
        let (is_map, width) = (self.content == Content::Numbers, self.usual_width());
        let ends_in_delimiter = used == (0..width.saturating_sub(1));
        if !(is_map && (is_labelled || has_gaps && !ends_in_delimiter)) {
            (self.has_empty_margin, self.columns) = (used.len() < width, used);
        }
        if is_map && has_gaps && !self.has_labelled_rows() {
            return;
        }
        let (spacing, rows) =
            self.rows.iter().partition::<Vec<Line>, _>(|line| self.delimiter.is_empty_row(line.text));
        self.skipped.extend(spacing.into_iter().map(|line| (line, "empty row")));
        self.rows = rows;
    }

    /// Whether the rows that are not empty start with labels or numbers that count them, under any header.
    fn has_labelled_rows(&self) -> bool {
        let side = Vec::from_iter(self.side(&self.rows).into_iter().filter(|field| !field.is_empty()));
        side.len() > 2 && (counts_up(&side).is_some() || side.iter().all(Field::is_word))
    }

    /// `5 8` or `8 5` above five rows of eight cells, on one line or two and perhaps with a number of steps, or `6` above six rows.
    fn skip_size(&mut self) {
        if self.has_size || self.has_count {
            return;
        }
        for (lines, numbers) in preamble::candidates(&self.rows) {
            let is_count = |rows| numbers == [rows];
            let numbers = [self.skipped_numbers(), numbers.clone()].concat();
            let (above, below) = self.rows.split_at(lines);
            let width = self.delimiter.split(below[0].text).len().saturating_sub(self.columns.start);
            let size @ Size { rows, cols } = Size::new(below.len(), width.min(self.columns.len()));
            let stands_apart = || match self.content {
                Content::Numbers if cols > 2 => above.iter().all(|line| self.filled(line).len() < cols),
                _ => below.iter().all(|line| self.filled(line).iter().all(Field::is_cell)),
            };
            let is_row =
                |line| self.filled(line).iter().filter(|field| field.is_bit()).count() == cols && cols < 3;
            let is_alone = self.content == Content::Cells || self.delimiter.split(above[0].text).len() < cols;
            let has_count =
                is_count(rows) && cols > 1 && (rows > 1 || self.delimiter != Delimiter::Packed) && is_alone;
            let has_size = numbers.len() > 1
                && rows.max(cols) > 1
                && preamble::sizes(&numbers).any(|given| given == size)
                && stands_apart()
                && !above.iter().any(is_row);
            if has_size || has_count {
                (self.has_size, self.has_count) = (has_size, has_count);
                return self.skip(0..lines, "size");
            }
        }
    }

    /// The numbers above the data that passed for titles, as a size does whose separator is not the table's.
    pub fn skipped_numbers(&self) -> Vec<usize> {
        let is_above = |line: &&Line| self.rows.first().is_some_and(|first| line.number <= first.number);
        self.skipped
            .iter()
            .map(|(line, _)| line)
            .filter(is_above)
            .filter_map(preamble::numbers)
            .flatten()
            .collect()
    }

    /// A size that does not agree with the cells below it is the likeliest sign of a file that was cut short.
    fn refuse_wrong_size(&self) -> Parsed<()> {
        let is_size = |(lines, numbers): &(usize, Vec<usize>)| {
            let is_narrow = |line| self.filled(line).len() < self.columns.len() && self.columns.len() > 3;
            numbers.len() == 2
                && numbers.iter().all(|&side| side > 1)
                && self.rows[..*lines].iter().all(is_narrow)
        };
        match preamble::candidates(&self.rows)
            .iter()
            .find(|candidate| self.content == Content::Cells && is_size(candidate))
        {
            Some((lines, numbers)) => Err(self.rows[0].fault(format!(
                "it gives the size as {}, but the cells below are {}; correct the one or the other",
                Size::new(numbers[0], numbers[1]),
                Size::new(self.rows.len() - lines, self.columns.len())
            ))),
            None => Ok(()),
        }
    }

    /// Whether a few numbers may count up by chance, as classes do if the largest also occurs beyond the first row and column.
    fn are_classes(&self, labels: &[Field]) -> bool {
        const MOST_BY_CHANCE: usize = 5;
        let fields = || {
            self.rows[1..]
                .iter()
                .flat_map(|line| self.delimiter.split(line.text).into_iter().skip(self.columns.start + 1))
        };
        let recurs = |label: &Field| fields().any(|field| field.value == label.value);
        self.content == Content::Numbers
            && labels.len() <= MOST_BY_CHANCE
            && labels.last().is_some_and(recurs)
            && fields().all(|field| field.is_empty() || field.whole_number().is_some())
    }

    /// A first row of 0, 1, 2... or 1, 2, 3..., perhaps after a corner.
    fn skip_numbered_header(&mut self) {
        let [first, second, ..] = self.rows[..] else { return };
        let labels = self.delimiter.split(first.text);
        let top = &labels[self.columns.start.min(labels.len())..self.columns.end.min(labels.len())];
        // In a list of cells, which has two columns and perhaps an index, a row may count up by chance.
        let is_wide = top.len() > if self.header.is_some() { 3 } else { 2 };
        // A map may slope evenly, and then its next row does too.
        let below = self.delimiter.split(second.text);
        let stands_apart = |labels: &[Field]| {
            let below = &below[(self.columns.start + top.len() - labels.len()).min(below.len())..];
            step(labels).is_some() && step(labels) != step(&below[..labels.len().min(below.len())])
        };
        let is_map = self.content == Content::Numbers;
        let is_header = match top.split_first() {
            Some((corner, rest)) if corner.is_empty() || corner.is_word() => {
                let from_pandas = rest.first().and_then(Field::whole_number) == Some(0)
                    && counts_up(&self.side(&self.rows[1..])).is_some();
                let gives_places = is_map
                    && rest.len() > 2
                    && stands_apart(rest)
                    && step(&self.side(&self.rows[1..])).is_some();
                counts_up(rest).is_some_and(|last| last > 1 && is_wide || from_pandas) || gives_places
            }
            _ => {
                is_wide
                    && counts_up(top).is_some()
                    && (!is_map || stands_apart(top) && !self.are_classes(top))
            }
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
        let second_column = || {
            let fields = self
                .rows
                .iter()
                .filter_map(|line| self.delimiter.split(line.text).get(self.columns.start + 1).copied());
            Vec::from_iter(fields)
        };
        let is_slope = || self.content == Content::Numbers && step(&second_column()) == Some(1.0);
        let has_named_corner = self.content == Content::Numbers && self.header.as_ref().is_some_and(|labels| {
            matches!(&labels[self.columns.start.min(labels.len())..], [corner, rest @ ..] if corner.is_word() && step(rest).is_some())
        });
        let is_index = match counts_up(&side) {
            _ if has_named_corner => true,
            Some(last) => has_corner || last > 1 && width > 2 && !is_slope() && !self.are_classes(&side),
            None => has_corner && !could_be_cells && width > 2 || side.iter().all(Field::is_word),
        };
        self.has_index = width > 1 && is_index;
        self.columns.start += usize::from(self.has_index);
        if self.has_index || self.header.is_some() {
            let is_ones = |line: &Line<'a>| {
                self.delimiter.split(line.text).iter().skip(self.columns.start).all(is_one_or_blank)
            };
            self.has_only_ones = self.rows.iter().all(is_ones);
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

/// How much each number exceeds the one before, if that is always the same and not 0.
fn step(fields: &[Field]) -> Option<f64> {
    let numbers: Vec<f64> = fields.iter().map(|field| field.number(f64::NAN)).collect::<Option<_>>()?;
    let step = numbers.get(1)? - numbers[0];
    let is_even = numbers.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() < 1e-3 * step.abs());
    // Rounded, so that equal steps compare as equal.
    is_even.then_some(f64::from(step as f32))
}
