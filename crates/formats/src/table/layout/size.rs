//! A size or a count above a table.

use super::{Content, Table};
use crate::table::field::Field;
use crate::table::row::{Delimiter, Row};
use crate::{Parsed, preamble};
use sim::grid::Size;

impl Table<'_> {
    /// `5 8` or `8 5` above five rows of eight cells, on one line or two and perhaps with a number of
    /// steps, or `6` above six rows.
    pub(super) fn skip_size(&mut self) {
        if self.has_size || self.has_count {
            return;
        }
        for (lines, numbers) in self.preambles() {
            let is_count = |rows| numbers == [rows];
            let numbers = [self.skipped_numbers(), numbers.clone()].concat();
            let (above, below) = self.rows.split_at(lines);
            let width = below[0].width().saturating_sub(self.columns.start);
            let size @ Size { rows, cols } = Size::new(below.len(), width.min(self.columns.len()));
            let stands_apart = || match self.content {
                Content::Numbers if cols > 2 => above.iter().all(|row| row.filled().len() < cols),
                _ => below.iter().all(|row| row.filled().iter().all(Field::is_cell)),
            };
            let is_row = |row: &&Row| row.filled().len() == cols && row.filled().iter().all(Field::is_bit);
            let is_alone = self.content == Content::Cells || above[0].width() < cols;
            let has_count = is_count(rows)
                && cols > 1
                && (rows > 1 || below[0].delimiter != Delimiter::Packed)
                && is_alone;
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
        self.skipped_above().filter_map(|line| preamble::numbers(&line)).flatten().collect()
    }

    /// A size that does not agree with the cells below it is the likeliest sign of a file that was cut short.
    pub(super) fn refuse_wrong_size(&self) -> Parsed<()> {
        let width = self.columns.len();
        if self.content != Content::Cells || width <= 3 {
            return Ok(());
        }
        for (lines, numbers) in self.preambles() {
            if let [rows @ (2..), cols @ (2..)] = numbers[..]
                && self.rows[..lines].iter().all(|row| row.filled().len() < width)
            {
                let (given, found) = (Size::new(rows, cols), Size::new(self.rows.len() - lines, width));
                return Err(self.rows[0].line().fault(format!(
"it gives the size as {given}, but the cells below are {found}; correct the one or the other"
)));
            }
        }
        Ok(())
    }
}
