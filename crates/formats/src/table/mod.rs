//! Tables of numbers: a matrix of 0s and 1s or of a map's values, or a list of the live cells' rows and columns.
//!
//! The text becomes a [`Sheet`] of rows, a [`Table`] finds the data among those, and this file decides
//! which kind of table that is.

mod axes;
pub mod chances;
mod field;
mod json;
mod layout;
pub mod list;
mod long;
pub mod marks;
pub mod matrix;
mod printed;
mod row;
mod sheet;
#[cfg(test)]
mod tests;

use crate::stamp::Stamp;
use crate::values::Numbers;
use crate::{Anchor, Format, Note, Parsed, Pattern, ReadOptions};
use layout::{Content, Table};
use list::Indexing;
use sheet::Sheet;
use sim::grid::{Grid, Size};
use sim::message;
use sim::message::flag;

pub fn read(text: &str, options: &ReadOptions) -> Parsed<Pattern> {
    let (stamp, mut sheet) = (Stamp::find(text)?, Sheet::of(text)?);
    if let Some(stamp) = stamp {
        return read_saved(&sheet, stamp, options);
    }
    if options.format.is_none()
        && let Some(numbers) = long::read(&sheet.rows)?
    {
        return numbers.into_board(Format::Matrix);
    }
    sheet.keep_only_places()?;
    read_cells(&sheet, options)
}

/// A matrix of any numbers, or nothing if the table is a list of cells.
pub fn read_numbers(text: &str) -> Parsed<Option<Numbers>> {
    const MOST_ROWS_OF_A_NARROW_MAP: usize = 4;
    let mut sheet = Sheet::of(text)?;
    if let Some(numbers) = long::read(&sheet.rows)? {
        return Ok(Some(numbers));
    }
    if Stamp::find(text)?.is_some() {
        return Ok(None);
    }
    sheet.keep_only_places()?;
    let table = Table::find(&sheet, Content::Numbers)?;
    let reads_as_list = || {
        read_cells(&sheet, &ReadOptions::default())
            .is_ok_and(|read| read.origin.format == Format::Coordinates)
    };
    let is_long = table.rows.len() > MOST_ROWS_OF_A_NARROW_MAP;
    if table.columns.len() == 2 && (table.column_first.is_some() || is_long && reads_as_list()) {
        return Ok(None);
    }
    matrix::read_numbers(&table).map(Some)
}

fn read_cells(sheet: &Sheet, options: &ReadOptions) -> Parsed<Pattern> {
    let mut table = Table::find(sheet, Content::Cells)?;
    let mut notes = sheet.notes.clone();
    let indexing = Indexing { first: options.one_based.into(), allow_negative: false };
    let mut pattern = match options.format {
        Some(Format::Coordinates) => {
            let board = indexing.take_stated_size(&mut table)?;
            indexing.read(&table, board)?
        }
        Some(_) => matrix::read(&table)?,
        None if list::lacks_a_column(&table) => {
            let cause = "it has one number, but a list of cells needs a row and a column on each line; \
                         add the missing column";
            return Err(table.rows[0].line().fault(cause));
        }
        None if table.columns.len() == 2 => read_two_columns(sheet, &mut table, indexing, &mut notes)?,
        None => matrix::read_single(&table)?,
    };
    notes.extend(table.notes());
    pattern.origin.notes.splice(0..0, notes);
    Ok(pattern)
}

/// What the file says of itself comes before what its numbers suggest. A list's size is skipped.
fn read_two_columns(
    sheet: &Sheet,
    table: &mut Table,
    indexing: Indexing,
    notes: &mut Vec<Note>,
) -> Parsed<Pattern> {
    let says_matrix = sheet.comments.iter().any(|line| line.text.contains(matrix::COMMENT));
    if says_matrix && table.column_first.is_none() {
        return matrix::read_single(table);
    }
    let board = if says_matrix { None } else { indexing.take_stated_size(table)? };
    if table.column_first.is_some() || board.is_some() {
        return indexing.read(table, board);
    }
    if !list::is_list(table)? {
        let note = "its two columns cannot be a list of distinct cells, so they were read as a matrix";
        notes.push(note.into());
        return matrix::read_single(table);
    }
    let Some(size) = indexing.size_in_first_pair(table) else { return indexing.read(table, None) };
    if sheet.is_printed || table.has_count {
        let note = "its first pair lies beyond all others, and was read as a cell; \
            delete it if it is the board's size";
        notes.push(note.into());
        return indexing.read(table, None);
    }
    table.skip(0..1, message!("the board's size; {} keeps it as a cell", flag("format").is("coords")));
    indexing.read(table, Some(size))
}

/// A list of cells under biomat's stamp.
fn read_saved(sheet: &Sheet, stamp: Stamp, options: &ReadOptions) -> Parsed<Pattern> {
    let mut pattern = Pattern::new(Grid::new(Size::new(1, 1))?, Anchor::Coordinates, Format::Coordinates);
    if !sheet.rows.is_empty() {
        let table = Table::find(sheet, Content::Cells)?;
        if options.format == Some(Format::Matrix) {
            return matrix::read(&table);
        }
        pattern = Indexing { first: 0, allow_negative: true }.read(&table, None)?;
        pattern.origin.notes = table.notes();
    }
    stamp.restore(&mut pattern).map(|()| pattern)
}
