//! Tables with a field for each cell: the 0s and 1s of a board, or the values of a map.

use std::collections::HashSet;
use std::io::{self, Write};

use super::field::Field;
use super::layout::Table;
use crate::text::watched;
use crate::values::{BoardBuilder, Numbers};
use crate::{Format, Parsed, Pattern, room_for};
use sim::grid::{Grid, Size};
use sim::message;
use sim::message::flag;
use sim::wording::{count, excerpt};

/// Marks a matrix that could pass for a list of cells.
pub const COMMENT: &str = "biomat matrix";

/// Refuses what gaps between its rows show to be several equal boards.
pub fn read_single(table: &Table) -> Parsed<Pattern> {
    let heights = Vec::from_iter(table.rows.chunk_by(|a, b| a.number + 1 == b.number).map(<[_]>::len));
    let (boards, height) = (heights.len(), heights[0]);
    let are_several = boards > 2 || boards == 2 && height == table.columns.len();
    if are_several && height > 2 && heights.iter().all(|&own| own == height) {
        return Err(message!(
            "it seems to hold {boards} boards, one under another; save one alone, or read them as one with {}",
            flag("format").is("matrix")
        ));
    }
    read(table)
}

pub fn read(table: &Table) -> Parsed<Pattern> {
    let (mut board, mut has_blanks) = (BoardBuilder::new(table.size())?, false);
    let advice = message!(
        "is not a cell; make every cell 0 (empty) or 1 (alive), or name the live values with {}",
        flag("alive")
    );
    for (place, row) in watched("its cells", &table.rows).enumerate() {
        let fields = table.fields(row)?;
        has_blanks |= fields.iter().any(Field::is_empty);
        let values = Vec::from_iter(fields.iter().map(|field| field.number(0.0).unwrap_or(f64::INFINITY)));
        board.set_row(place, &values, |index| table.fault(row, index, &fields[index], &advice))?;
    }
    let mut pattern = board.finish(Format::Matrix)?;
    if pattern.cells.bounds().is_none()
        && let Some(row) = table.skipped_cells()
    {
        return Err(row.line().fault(format!(
            "{} is not a row of cells, and without it the board is empty; make every cell 0 (empty) or 1 (alive)",
            excerpt(&row.text)
        )));
    }
    if has_blanks && !table.has_only_ones {
        pattern.note("its blanks were read as empty cells; write NA in any that are outside the study area");
    }
    Ok(pattern)
}

pub fn read_numbers(table: &Table) -> Parsed<Numbers> {
    // A blank is a gap among measurements, but the 0 of a sheet of 1s.
    let blank = if table.has_only_ones { 0.0 } else { f64::NAN };
    let (mut values, mut blanks) = (room_for(table.size())?, 0);
    for row in watched("its cells", &table.rows) {
        for (index, field) in table.fields(row)?.iter().enumerate() {
            blanks += u64::from(field.is_empty());
            let advice = "is not a number; give plain numbers, with NA where there is no data";
            values.push(field.number(blank).ok_or_else(|| table.fault(row, index, field, advice))?);
        }
    }
    let mut notes = table.notes();
    if blanks > 0 {
        let meaning = if table.has_only_ones { "0" } else { "no data" };
        notes.push(format!("{} counted as {meaning}", count(blanks, "blank")).into());
    }
    Ok(Numbers { size: table.size(), values, notes })
}

pub fn write(grid: &Grid, out: &mut dyn Write) -> io::Result<()> {
    let Size { rows, cols } = grid.size();
    // Two columns make only four different rows.
    if cols == 2 && rows <= 4 && (0..rows).map(|row| grid.row(row)).collect::<HashSet<_>>().len() == rows {
        writeln!(out, "# {COMMENT}")?;
    }
    let mut line = b"0,".repeat(cols);
    line[2 * cols - 1] = b'\n';
    grid.watched_rows("saving").try_for_each(|row| {
        let digits = line.iter_mut().step_by(2).zip(grid.row_cells(row));
        digits.for_each(|(digit, alive)| *digit = b'0' + u8::from(alive));
        out.write_all(&line)
    })
}
