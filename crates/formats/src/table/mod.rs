//! Tables of numbers: a matrix of 0s and 1s or of a map's values, or a list of the live cells' rows and columns.

mod axes;
pub mod chances;
mod fields;
mod layout;
mod list;
mod long;
pub mod marks;
mod objects;
mod printed;
mod sheet;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::io::{self, Write};

use crate::Note;
use crate::stamp::Stamp;
use crate::text::watched;
use crate::values::{BoardBuilder, Numbers};
use crate::{Anchor, Format, Parsed, Pattern, ReadOptions, empty_grid, room_for};
use fields::Field;
use layout::{Content, Table};
use list::Places;
use sheet::Sheet;
use sim::grid::{Grid, Size, bits};
use sim::message;
use sim::message::flag;
use sim::words::{count, excerpt};

const MATRIX_COMMENT: &str = "biomat matrix";

pub fn read(text: &str, options: &ReadOptions) -> Parsed<Pattern> {
    let (stamp, mut sheet) = (Stamp::find(text)?, Sheet::of(text)?);
    if let Some(stamp) = stamp {
        return read_saved(&sheet, stamp, options);
    }
    if options.format.is_none()
        && let Some(numbers) = long::read(&sheet.rows(), sheet.delimiter)?
    {
        return numbers.into_board(Format::Matrix);
    }
    sheet.keep_only_places()?;
    let mut table = Table::find(sheet.rows(), sheet.delimiter, Content::Cells)?;
    let mut notes = sheet.notes.clone();

    let column_first = column_first(&sheet, &table);
    let places = Places {
        column_first: column_first == Some(true),
        first: options.one_based.into(),
        allow_negative: false,
    };
    let said_matrix = sheet.comments.iter().any(|line| line.text.contains(MATRIX_COMMENT));
    let may_be_list = options.format.map_or(!said_matrix, |format| format == Format::Coordinates)
        && table.columns.len() == 2;
    let mut size = if may_be_list && !table.has_index { places.take_stated_size(&mut table)? } else { None };
    let format = match options.format {
        Some(format) => format,
        None if size.is_some() || column_first.is_some() && table.columns.len() == 2 => Format::Coordinates,
        None if !may_be_list => Format::Matrix,
        None => format_of_two_columns(&table, &mut notes)?,
    };

    let mut pattern = if format == Format::Coordinates {
        let is_bare =
            options.format.is_none() && size.is_none() && column_first.is_none() && !table.has_index;
        match is_bare.then(|| places.size_in_first_pair(&table)).flatten() {
            Some(_) if sheet.is_printed || table.has_count => notes.push("its first pair lies beyond all others, and was read as a cell; delete it if it is the board's size".into()),
            Some(first) => {
                table.skip(0..1, message!("the board's size; {} keeps it as a cell", flag("format").is("coords")));
                size = Some(first);
            }
            None => {}
        }
        on_board(places.cells(&table)?, size)?
    } else {
        if let Some(boards) = table.stacked_boards().filter(|_| options.format.is_none()) {
            return Err(message!(
                "it seems to hold {boards} boards, one under another; save one alone, or read them as one with {}",
                flag("format").is("matrix")
            ));
        }
        matrix(&table, format)?
    };
    notes.extend(table.notes());
    pattern.origin.notes.splice(0..0, notes);
    Ok(pattern)
}

/// A list of cells under biomat's stamp.
fn read_saved(sheet: &Sheet, stamp: Stamp, options: &ReadOptions) -> Parsed<Pattern> {
    let rows = sheet.rows();
    let mut pattern = on_board(empty_grid(Size::new(1, 1))?, None)?;
    if !rows.is_empty() {
        let table = Table::find(rows, sheet.delimiter, Content::Cells)?;
        if options.format == Some(Format::Matrix) {
            return matrix(&table, Format::Matrix);
        }
        let column_first = column_first(sheet, &table) == Some(true);
        pattern.cells = Places { column_first, first: 0, allow_negative: true }.cells(&table)?;
        pattern.origin.notes = table.notes();
    }
    stamp.restore(&mut pattern).map(|()| pattern)
}

/// Whether a header or comment above the table puts the column first, if one names the axes.
fn column_first(sheet: &Sheet, table: &Table) -> Option<bool> {
    let labels = table.skipped.iter().map(|(line, _)| line).chain(&sheet.comments);
    labels.filter(|line| line.number <= table.rows[0].number).find_map(|line| axes::column_first(line.text))
}

fn on_board(cells: Grid, size: Option<Size>) -> Parsed<Pattern> {
    let Some(size) = size else { return Ok(Pattern::new(cells, Anchor::Coordinates, Format::Coordinates)) };
    let board = cells.reframed(size.at(0, 0))?;
    Ok(Pattern::new(board, Anchor::Board, Format::Coordinates))
}

/// A matrix of any numbers, or nothing if the table is a list of cells.
pub fn read_numbers(text: &str) -> Parsed<Option<Numbers>> {
    const MOST_ROWS_OF_A_NARROW_MAP: usize = 4;
    let mut sheet = Sheet::of(text)?;
    if let Some(numbers) = long::read(&sheet.rows(), sheet.delimiter)? {
        return Ok(Some(numbers));
    }
    if Stamp::find(text)?.is_some() {
        return Ok(None);
    }
    sheet.keep_only_places()?;
    let table = Table::find(sheet.rows(), sheet.delimiter, Content::Numbers)?;
    if table.columns.len() == 2 {
        let is_list = || {
            read(text, &ReadOptions::default()).is_ok_and(|list| list.origin.format == Format::Coordinates)
        };
        if column_first(&sheet, &table).is_some() || table.rows.len() > MOST_ROWS_OF_A_NARROW_MAP && is_list()
        {
            return Ok(None);
        }
    }

    // A blank is a gap among measurements, but the 0 of a sheet of 1s.
    let blank = if table.has_only_ones { 0.0 } else { f64::NAN };
    let (mut values, mut blanks) = (room_for(table.size())?, 0);
    for &line in watched("its cells", &table.rows) {
        for (index, field) in table.fields(line)?.iter().enumerate() {
            blanks += u64::from(field.is_empty());
            let advice = "is not a number; give plain numbers, with NA where there is no data";
            values.push(field.number(blank).ok_or_else(|| table.fault(line, index, field, advice))?);
        }
    }
    let mut notes = table.notes();
    if blanks > 0 {
        notes.push(
            format!("{} counted as {}", count(blanks, "blank"), if blank == 0.0 { "0" } else { "no data" })
                .into(),
        );
    }
    Ok(Some(Numbers { size: table.size(), values, notes }))
}

fn format_of_two_columns(table: &Table, notes: &mut Vec<Note>) -> Parsed<Format> {
    let (mut seen, mut has_blanks) = (HashSet::new(), false);
    for &line in &table.rows {
        let fields = table.fields(line)?;
        if fields.iter().any(|field| field.whole_number().is_some() && !field.is_bit()) {
            return Ok(Format::Coordinates);
        }
        has_blanks |=
            fields.iter().any(|field| !field.is_bit() || field.text.starts_with(char::is_alphabetic));
        seen.insert([fields[0].whole_number(), fields[1].whole_number()]);
    }
    if !has_blanks && seen.len() == table.rows.len() {
        return Err(message!(
            "its two columns of 0s and 1s could be a matrix or a list of rows and columns; \
                    say which with {} or {}",
            flag("format").is("matrix"),
            flag("format").is("coords")
        ));
    }
    notes.push("its two columns cannot be a list of distinct cells, so they were read as a matrix".into());
    Ok(Format::Matrix)
}

fn matrix(table: &Table, format: Format) -> Parsed<Pattern> {
    let (mut board, mut has_blanks) = (BoardBuilder::new(table.size())?, false);
    for (row, &line) in watched("its cells", &table.rows).enumerate() {
        let fields = table.fields(line)?;
        has_blanks |= fields.iter().any(Field::is_empty);
        let values = Vec::from_iter(fields.iter().map(|field| field.number(0.0).unwrap_or(f64::INFINITY)));
        let advice = || {
            message!(
                "is not a cell; make every cell 0 (empty) or 1 (alive), or name the live values with {}",
                flag("alive")
            )
        };
        board.set_row(row, &values, |index| table.fault(line, index, &fields[index], advice()))?;
    }
    let mut pattern = board.finish(format)?;
    if let Some(line) = table.skipped_cells().filter(|_| pattern.cells.bounds().is_none()) {
        return Err(line.fault(format!(
            "{} is not a row of cells, and without it the board is empty; make every cell 0 (empty) or 1 (alive)",
            excerpt(line.text)
        )));
    }
    if has_blanks && !table.has_only_ones {
        pattern.note("its blanks were read as empty cells; write NA in any that are outside the study area");
    }
    Ok(pattern)
}

pub fn write_matrix(grid: &Grid, out: &mut dyn Write) -> io::Result<()> {
    let Size { rows, cols } = grid.size();
    // Two columns make only four different rows.
    if cols == 2 && rows <= 4 && (0..rows).map(|row| grid.row(row)).collect::<HashSet<_>>().len() == rows {
        writeln!(out, "# {MATRIX_COMMENT}")?;
    }
    let mut line = b"0,".repeat(cols);
    line[2 * cols - 1] = b'\n';
    grid.watched_rows("saving").try_for_each(|row| {
        let digits = line.iter_mut().step_by(2).zip(grid.row_cells(row));
        digits.for_each(|(digit, alive)| *digit = b'0' + u8::from(alive));
        out.write_all(&line)
    })
}

pub fn write_coordinates(grid: &Grid, stamp: &Stamp, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# {stamp}\n# row col")?;
    let frame = grid.frame();
    let mut cells =
        grid.watched_rows("saving").flat_map(|row| bits::live(grid.row(row)).map(move |col| (row, col)));
    cells.try_for_each(|(row, col)| writeln!(out, "{} {}", frame.top + row as i64, frame.left + col as i64))
}
