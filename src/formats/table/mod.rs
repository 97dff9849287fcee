//! Tables of numbers: a matrix of 0s and 1s, or a list of the live cells' rows and columns.

mod axes;
pub mod chances;
mod fields;
mod layout;
mod printed;

use std::collections::HashSet;
use std::io::{self, Write};

use super::raster::{Raster, Samples};
use super::stamp::Stamp;
use super::text::{Line, lines, watched};
use super::{Anchor, Format, Parsed, Pattern, ReadOptions, empty_grid, plot_runs, room_for};
use crate::grid::{Grid, Size, bits};
use crate::words::excerpt;
use fields::{Delimiter, Field, Value};
use layout::Table;

const MATRIX_COMMENT: &str = "biomat matrix";

pub fn read(text: &str, options: &ReadOptions) -> Parsed<Pattern> {
    let stamp = Stamp::find(text)?;
    // A line of tabs is a row of empty cells.
    let content = lines(text).filter(|line| !line.text.trim_matches(' ').is_empty());
    let (comments, data): (Vec<Line>, Vec<Line>) = content.partition(Line::is_comment);
    if let (Some(stamp), true) = (stamp, data.is_empty()) {
        let mut pattern =
            Pattern::new(empty_grid(Size::new(1, 1))?, Anchor::Coordinates, Format::Coordinates);
        return stamp.restore(&mut pattern).map(|()| pattern);
    }

    if let Some(line) = data
        .iter()
        .filter(|line| line.text.contains("..."))
        .find(|line| line.text.split([' ', ',', '\t']).any(|word| word == "..."))
    {
        return Err(line.fault(
            "\"...\" stands for cells that were left out; save the array with numpy.savetxt or to_csv",
        ));
    }
    let mut notes = Vec::new();
    let mut delimiter = Delimiter::of(&data);
    let mut rewritten = printed::rows(&data)?;
    if rewritten.is_some() {
        delimiter = Delimiter::CommasOrSpaces;
    } else if let Some(two_columns) = axes::without_other_columns(&data, delimiter)? {
        (rewritten, delimiter) = (Some(two_columns), Delimiter::Mark('\t'));
        notes.push("only the two columns that give each cell's place were read".into());
    }
    let rows = match &rewritten {
        Some(rows) => rows.iter().map(|(number, text)| Line { number: *number, text }).collect(),
        None => {
            data.into_iter().filter(|line| delimiter == Delimiter::Mark('\t') || !line.is_blank()).collect()
        }
    };
    let table = Table::find(rows, delimiter)?;

    let labels = table.skipped.iter().map(|(line, _)| line).chain(&comments);
    let column_first = labels
        .filter(|line| line.number <= table.rows[0].number)
        .find_map(|line| axes::column_first(line.text));
    let said_matrix = comments.iter().any(|line| line.text.contains(MATRIX_COMMENT));
    let format = match options.format {
        Some(format) => format,
        None if stamp.is_some() || column_first.is_some() && table.columns.len() == 2 => Format::Coordinates,
        None if said_matrix || table.columns.len() != 2 => Format::Matrix,
        None => format_of_two_columns(&table, &mut notes)?,
    };

    let mut pattern = if format == Format::Coordinates {
        let first = i64::from(options.one_based && stamp.is_none());
        let cells = coordinates(&table, column_first == Some(true), first, stamp.is_some())?;
        Pattern::new(cells, Anchor::Coordinates, format)
    } else {
        if let Some(boards) = table.stacked_boards().filter(|_| options.format.is_none()) {
            return Err(format!(
                "it seems to hold {boards} boards, one under another; save one alone, or read them as one with --format matrix"
            ));
        }
        Pattern::new(matrix(&table)?, Anchor::Board, format)
    };
    pattern.origin.notes = notes;
    table.skipped.iter().for_each(|&(line, kind)| pattern.note_skipped(line, kind));
    if table.has_empty_margin {
        pattern.note("skipped the wholly empty columns beside the data; fill them with 0 if they are cells");
    }
    if table.has_index {
        pattern.note("skipped the first column, which numbers or labels the rows");
    }
    if let (Some(stamp), Format::Coordinates) = (stamp, format) {
        stamp.restore(&mut pattern)?;
    }
    Ok(pattern)
}

/// A matrix of any numbers. Blanks are missing, unless they stand for the 0s in a sheet of 1s.
pub fn read_numbers(text: &str) -> Parsed<Raster> {
    let data = Vec::from_iter(
        lines(text).filter(|line| !line.text.trim_matches(' ').is_empty() && !line.is_comment()),
    );
    let delimiter = Delimiter::of(&data);
    let table = Table::find(data, delimiter)?;
    let size = Size::new(table.rows.len(), table.columns.len());
    let mut values = room_for(size)?;
    for &line in watched("its cells", &table.rows) {
        for field in table.fields(line)? {
            values.push(match field.value {
                Value::Number(number) => number,
                Value::Empty | Value::Missing => f64::NAN,
                Value::Word => return Err(line.fault(format!("{} is not a number", excerpt(field.text)))),
            });
        }
    }
    if values.iter().all(|&value| value == 1.0 || value.is_nan()) {
        values.iter_mut().for_each(|value| *value = f64::from(*value == 1.0));
    }
    Raster::new(Samples::Numbers { size, values })
}

fn format_of_two_columns(table: &Table, notes: &mut Vec<String>) -> Parsed<Format> {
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
        return Err("its two columns of 0s and 1s could be a matrix or a list of rows and columns; \
                    say which with --format matrix or --format coords"
            .into());
    }
    notes.push("its two columns cannot be a list of distinct cells, so they were read as a matrix".into());
    Ok(Format::Matrix)
}

fn matrix(table: &Table) -> Parsed<Grid> {
    let mut grid = empty_grid(Size::new(table.rows.len(), table.columns.len()))?;
    for (row, &line) in watched("its cells", &table.rows).enumerate() {
        let cell = |(index, field): (usize, &Field)| {
            let column = table.columns.start + index + 1;
            match field.value {
                Value::Empty => Ok(0),
                Value::Number(bit @ (0.0 | 1.0)) => Ok(bit as u8),
                _ => Err(line.fault(format!(
                    "{} in column {column} is not a cell; make every cell 0 (empty) or 1 (alive)",
                    excerpt(field.text)
                ))),
            }
        };
        grid.set_row(row, &table.fields(line)?.iter().enumerate().map(cell).collect::<Parsed<Vec<u8>>>()?);
    }
    Ok(grid)
}

fn coordinates(table: &Table, column_first: bool, first: i64, allow_negative: bool) -> Parsed<Grid> {
    if table.columns.len() != 2 {
        let found = table.columns.len();
        return Err(
            table.rows[0].fault(format!("a list of cells has two columns, row and column, not {found}"))
        );
    }
    plot_runs(|plot| {
        for &line in watched("its cells", &table.rows) {
            let fields = table.fields(line)?;
            let index = |field: Field| match field
                .whole_number()
                .and_then(|number| i32::try_from(number).ok())
            {
                Some(number) if allow_negative || i64::from(number) >= first => Ok(i64::from(number) - first),
                _ => Err(line.fault(format!(
                    "{} is not a row or column number, which is a whole number from {first}",
                    excerpt(field.text)
                ))),
            };
            let (a, b) = (index(fields[0])?, index(fields[1])?);
            if column_first { plot(b, a, 1) } else { plot(a, b, 1) }
        }
        Ok(())
    })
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
