//! A size or a count above a table.

use super::{Content, Table};
use crate::table::fields::{Delimiter, Field};
use crate::text::Line;
use crate::{Parsed, preamble};
use sim::grid::Size;

impl Table<'_> {
    /// `5 8` or `8 5` above five rows of eight cells, on one line or two and perhaps with a number of
    /// steps, or `6` above six rows.
    pub(super) fn skip_size(&mut self) {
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
                |line| self.filled(line).len() == cols && self.filled(line).iter().all(Field::is_bit);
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
    pub(super) fn refuse_wrong_size(&self) -> Parsed<()> {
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
}
