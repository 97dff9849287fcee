//! Lists of the live cells' rows and columns, perhaps under the size of their board.

use std::collections::HashSet;
use std::io::{self, Write};
use std::ops::Range;

use super::field::Field;
use super::layout::Table;
use super::row::Row;
use crate::stamp::Stamp;
use crate::text::watched;
use crate::{Anchor, Format, Parsed, Pattern, plot_runs, preamble};
use sim::grid::{Grid, Size, bits};
use sim::message;
use sim::message::{flag, switch};
use sim::wording::excerpt;

/// Alone above a list, such a number is a title.
const YEARS: Range<usize> = 1950..2048;

/// How a list numbers its rows and columns.
#[derive(Clone, Copy)]
pub struct Indexing {
    /// The number of the first row and column.
    pub first: i64,
    pub allow_negative: bool,
}

impl Indexing {
    fn place(self, table: &Table, pair: &Row) -> Parsed<(i64, i64)> {
        let Self { first, allow_negative } = self;
        let index = |field: Field| match field.whole_number().and_then(|number| i32::try_from(number).ok()) {
            Some(number) if allow_negative || i64::from(number) >= first => Ok(i64::from(number) - first),
            _ => Err(pair.line().fault(format!(
                "{} is not a row or column number, which is a whole number from {first}",
                excerpt(field.text)
            ))),
        };
        let fields = table.fields(pair)?;
        if fields.iter().any(Field::is_empty) {
            return Err(pair.line().fault("its row or its column is empty; fill it in, or delete the line"));
        }
        let (a, b) = (index(fields[0])?, index(fields[1])?);
        Ok(if table.column_first == Some(true) { (b, a) } else { (a, b) })
    }

    /// The least board that holds these cells.
    fn reach(self, table: &Table, pairs: &[&Row]) -> Option<Size> {
        watched("its size", pairs).try_fold(Size::new(0, 0), |reach, pair| {
            let (row, col) = self.place(table, pair).ok()?;
            Some(reach.at_least(Size::new(row as usize + 1, col as usize + 1)))
        })
    }

    /// The cells, on a board of that size if there is one.
    pub fn read(self, table: &Table, size: Option<Size>) -> Parsed<Pattern> {
        if table.columns.len() != 2 {
            let cause =
                format!("a list of cells has two columns, row and column, not {}", table.columns.len());
            return Err(table.rows[0].line().fault(cause));
        }
        let cells = plot_runs(|plot| {
            watched("its cells", &table.rows)
                .try_for_each(|pair| self.place(table, pair).map(|(row, col)| plot(row, col, 1)))
        })?;
        Ok(match size {
            Some(size) => Pattern::new(cells.reframed(size.at(0, 0))?, Anchor::Board, Format::Coordinates),
            None => Pattern::new(cells, Anchor::Coordinates, Format::Coordinates),
        })
    }

    /// The size on lines above the list that are not pairs, as in `10 x 10` or with a count after it. They are skipped.
    pub fn take_stated_size(self, table: &mut Table) -> Parsed<Option<Size>> {
        if table.columns.len() != 2 || table.has_index {
            return Ok(None);
        }
        let mut numbers = table.skipped_numbers();
        let is_no_pair =
            |(lines, _): &(usize, _)| table.rows[..*lines].last().is_some_and(|row| row.filled().len() != 2);
        let (lines, more) = table.preambles().into_iter().find(is_no_pair).unwrap_or_default();
        numbers.extend(more);
        let pairs = &table.rows[lines..];
        let Some(reach) = numbers.first().and_then(|_| self.reach(table, pairs)) else { return Ok(None) };
        if Size::new(2, 2).holds(reach) && is_matrix(pairs, &numbers) {
            return Ok(None);
        }
        let is_counted = numbers.last() == Some(&pairs.len()) && (numbers.len() != 2 || lines == 2);
        let square = match numbers[..numbers.len() - usize::from(is_counted)] {
            [side] if !YEARS.contains(&side) => Some(Size::new(side, side)),
            _ => None,
        };
        let sizes = square.into_iter().chain(preamble::oblongs(&numbers));
        let is_turned = table.column_first == Some(true);
        let mut sizes = sizes.map(|size| if is_turned { Size::new(size.cols, size.rows) } else { size });
        let size = sizes.find(|size| size.holds(reach));
        if lines > 0 && size.is_none() {
            return Err(table.rows[lines - 1].line().fault(message!("it lacks its row or its column, or else is part of a size that does not hold the cells below, which need {reach}; \
                 correct it, or give {} if they count from 1", switch("one-based"))));
        }
        table.skip(0..lines, "size or count");
        Ok(size)
    }

    /// The first pair as a size, if it lies beyond all others on both axes.
    pub fn size_in_first_pair(self, table: &Table) -> Option<Size> {
        let (first, others) = table.rows.split_first()?;
        if others.is_empty() || table.has_index {
            return None;
        }
        let [rows @ (2..), cols @ (2..)] = preamble::numbers(&first.line())?[..] else { return None };
        let size = Size::new(rows, cols);
        // The second pair nearly always settles it.
        let holds = |pairs| self.reach(table, pairs).is_some_and(|reach| size.holds(reach));
        (holds(&others[..1]) && holds(others)).then_some(size)
    }
}

/// Whether pairs of 0s and 1s are the rows of a matrix: some repeat, or the numbers above them say so.
fn is_matrix(pairs: &[&Row], above: &[usize]) -> bool {
    let distinct = pairs.iter().map(|pair| pair.text.trim()).collect::<HashSet<_>>().len();
    distinct < pairs.len() || preamble::oblongs(above).any(|size| size == Size::new(pairs.len(), 2))
}

/// Whether it is a single column of whole numbers that are not all cells.
pub fn lacks_a_column(table: &Table) -> bool {
    let only = |row: &&Row| match row.filled()[..] {
        [field] => {
            field.whole_number().filter(|_| field.text.len() < 4 || !field.text.starts_with(['0', '1']))
        }
        _ => None,
    };
    let numbers: Option<Vec<i64>> = table.rows.iter().filter(|row| !row.is_empty()).map(only).collect();
    numbers.is_some_and(|numbers| numbers.iter().any(|number| ![0, 1, 255].contains(number)))
}

/// Whether two columns that nothing labels are a list of cells, and not a narrow matrix.
pub fn is_list(table: &Table) -> Parsed<bool> {
    let (mut seen, mut are_digits) = (HashSet::new(), true);
    for row in &table.rows {
        let fields = table.fields(row)?;
        if fields.iter().any(|field| field.whole_number().is_some() && !field.is_bit()) {
            return Ok(true);
        }
        are_digits &=
            fields.iter().all(|field| field.is_bit() && !field.text.starts_with(char::is_alphabetic));
        seen.insert([fields[0].whole_number(), fields[1].whole_number()]);
    }
    if are_digits && seen.len() == table.rows.len() {
        return Err(message!(
            "its two columns of 0s and 1s could be a matrix or a list of rows and columns; \
             say which with {} or {}",
            flag("format").is("matrix"),
            flag("format").is("coords")
        ));
    }
    Ok(false)
}

pub fn write(grid: &Grid, stamp: &Stamp, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# {stamp}\n# row col")?;
    let frame = grid.frame();
    let mut cells =
        grid.watched_rows("saving").flat_map(|row| bits::live(grid.row(row)).map(move |col| (row, col)));
    cells.try_for_each(|(row, col)| writeln!(out, "{} {}", frame.top + row as i64, frame.left + col as i64))
}
