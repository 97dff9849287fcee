//! Headers and indexes that are numbers, and so could be data.

use super::{Content, Table, counts_up, is_one_or_blank};
use crate::table::field::Field;
use crate::table::row::Row;
use sim::grid::Size;

impl Table<'_> {
    /// Whether a map rises evenly from its corner, both down and across, so that its edges count up as data.
    fn is_slope(&self) -> bool {
        let numbers = |row: &&Row| {
            let fields = row.fields().skip(self.columns.start).take(3);
            fields.map(|field| field.number(f64::NAN).unwrap_or(f64::NAN)).collect()
        };
        let corner: Vec<Vec<f64>> = self.rows.iter().take(3).map(numbers).collect();
        let at = |row: usize, col: usize| {
            corner.get(row).and_then(|values| values.get(col)).copied().unwrap_or(f64::NAN)
        };
        let (down, across) = (at(1, 0) - at(0, 0), at(0, 1) - at(0, 0));
        let is_on_plane =
            |(row, col)| (at(0, 0) + row as f64 * down + col as f64 * across - at(row, col)).abs() < 1e-9;
        self.content == Content::Numbers && Size::new(corner.len(), 3).places().all(is_on_plane)
    }

    /// Whether a few numbers count up by chance, as classes may. The largest then recurs among the rest.
    fn are_classes(&self, labels: &[Field]) -> bool {
        const MOST_BY_CHANCE: usize = 5;
        let fields = || self.rows[1..].iter().flat_map(|row| row.fields().skip(self.columns.start + 1));
        let recurs = |label: &Field| fields().any(|field| field.value == label.value);
        self.content == Content::Numbers
            && labels.len() <= MOST_BY_CHANCE
            && labels.last().is_some_and(recurs)
            && fields().all(|field| field.is_empty() || field.whole_number().is_some())
    }

    /// Whether the second row rises as the first does, as in a slope that lacks its corner.
    fn continues(&self, top: &[Field]) -> bool {
        let below = Vec::from_iter(self.rows[1].fields());
        let rise = |fields: &[Field]| Some(fields.get(1)?.number(f64::NAN)? - fields[0].number(f64::NAN)?);
        let rises = rise(top).zip(below.get(self.columns.start..).and_then(rise));
        rises.is_some_and(|(own, next)| (own - next).abs() < 1e-3 * own.abs())
    }

    /// A first row of 0, 1, 2... or 1, 2, 3..., perhaps after a corner.
    pub(super) fn skip_numbered_header(&mut self) {
        let [first, _, ..] = self.rows[..] else { return };
        let labels = Vec::from_iter(first.fields());
        let top = &labels[self.columns.start.min(labels.len())..self.columns.end.min(labels.len())];
        // In a list of cells, which has two columns and perhaps an index, a row may count up by chance.
        let is_wide = top.len() > if self.header.is_some() { 3 } else { 2 };
        let is_header = match top.split_first() {
            Some((corner, rest)) if corner.is_empty() || corner.is_word() => {
                let from_pandas = rest.first().and_then(Field::whole_number) == Some(0)
                    && counts_up(&self.first_column(1)).is_some();
                let gives_places = self.content == Content::Numbers
                    && rest.len() > 2
                    && is_even(rest)
                    && is_even(&self.first_column(1))
                    && !self.continues(rest);
                counts_up(rest).is_some_and(|last| last > 1 && is_wide || from_pandas) || gives_places
            }
            _ => is_wide && counts_up(top).is_some() && !self.is_slope() && !self.are_classes(top),
        };
        if is_header {
            self.header = Some(labels);
            self.skip(0..1, "header");
        }
    }

    /// A first column of 0, 1, 2..., of 1, 2, 3..., of labels, or under an empty corner.
    pub(super) fn skip_index(&mut self) {
        let (side, width) = (self.first_column(0), self.columns.len());
        let has_corner = self.header.as_ref().is_some_and(|labels| {
            labels.len() + 1 == self.columns.end
                || labels.get(self.columns.start).is_some_and(Field::is_empty)
        });
        let could_be_cells = side.iter().all(|field| field.is_bit() || field.is_empty());
        let has_named_corner = self.content == Content::Numbers && self.header.as_ref().is_some_and(|labels| {
            matches!(&labels[self.columns.start.min(labels.len())..], [corner, rest @ ..] if corner.is_word() && is_even(rest))
        });
        let is_index = match counts_up(&side) {
            _ if has_named_corner => true,
            Some(last) => has_corner || last > 1 && width > 2 && !self.is_slope() && !self.are_classes(&side),
            None => has_corner && !could_be_cells && width > 2 || side.iter().all(Field::is_word),
        };
        self.has_index = width > 1 && is_index;
        self.columns.start += usize::from(self.has_index);
        if self.has_index || self.header.is_some() {
            self.has_only_ones =
                self.rows.iter().all(|row| row.fields().skip(self.columns.start).all(is_one_or_blank));
        }
    }
}

/// Whether the fields are numbers that rise or fall by equal steps.
fn is_even(fields: &[Field]) -> bool {
    let numbers = Vec::from_iter(fields.iter().map(|field| field.number(f64::NAN).unwrap_or(f64::NAN)));
    let [first, second, ..] = numbers[..] else { return false };
    let step = second - first;
    numbers.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() < 1e-3 * step.abs())
}
