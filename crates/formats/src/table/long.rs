//! A row for every cell, with its place and its value, as pandas and R melt a matrix.

use super::axes;
use super::fields::{Delimiter, Field};
use crate::text::{Line, watched};
use crate::values::Numbers;
use crate::{Parsed, room_for};
use sim::grid::Size;
use sim::words::excerpt;

/// Where a row keeps each thing.
struct Columns {
    row: usize,
    col: usize,
    value: usize,
}

/// The columns, the line on which the cells start, and a note of how they are read.
fn columns(lines: &[Line], delimiter: Delimiter) -> Option<(Columns, usize, String)> {
    let named = lines.iter().take(10).enumerate().find_map(|(index, line)| {
        let names = delimiter.split(line.text);
        let place = |wanted: &str| names.iter().position(|name| name.text == wanted);
        let melted = || {
            [("Var1", "Var2"), ("index", "variable"), ("level_0", "level_1")]
                .into_iter()
                .find_map(|(row, col)| Some(([place(row)?, place(col)?], false)))
        };
        let (axes @ [first, second], column_first) =
            axes::places(names.iter().map(|name| name.text)).or_else(melted)?;
        let is_value = |(place, name): &(usize, &Field)| {
            !axes.contains(place) && !["", "id", "index"].contains(&name.text.to_lowercase().as_str())
        };
        let others = Vec::from_iter(names.iter().enumerate().filter(is_value));
        let (value, name) = others
            .iter()
            .find(|(_, name)| axes::is_state(name.text))
            .or(others.first().filter(|_| others.len() == 1))?;
        // R leaves out the label of the index column.
        let shift = usize::from(delimiter.split(lines.get(index + 1)?.text).len() == names.len() + 1);
        let [row, col] = if column_first { [second, first] } else { axes }.map(|place| place + shift);
        let note = format!("it has a row for every cell, whose value is under {}", excerpt(name.text));
        Some((Columns { row, col, value: value + shift }, index + 1, note))
    });
    let is_bare = || {
        matches!(&delimiter.split(lines.first()?.text)[..], [row, col, _] if row.is_bit() && col.is_bit())
            .then_some(())
    };
    let note = "it has a line for every cell, read as its row, its column and its value";
    named.or_else(|| is_bare().map(|()| (Columns { row: 0, col: 1, value: 2 }, 0, note.into())))
}

/// The values, if the rows name each cell of a board once, counting from 0 or from 1.
pub fn read(lines: &[Line], delimiter: Delimiter) -> Parsed<Option<Numbers>> {
    let Some((columns, start, note)) = columns(lines, delimiter) else { return Ok(None) };
    let rows =
        Vec::from_iter(lines[start..].iter().copied().filter(|line| !delimiter.is_empty_row(line.text)));
    let cell = |line: &Line| {
        let fields = delimiter.split(line.text);
        let index =
            |place: usize| u32::try_from(fields.get(place)?.whole_number()?).ok().map(|index| index as usize);
        let value = fields.get(columns.value)?.number(f64::NAN).filter(|_| start > 0 || fields.len() == 3)?;
        Some((index(columns.row)?, index(columns.col)?, value))
    };
    let Some(cells) = watched("its cells", &rows).map(cell).collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    let (first, bottom, right) = cells.iter().fold((1, 0, 0), |(first, bottom, right), &(row, col, _)| {
        (row.min(col).min(first), row.max(bottom), col.max(right))
    });
    let size = Size::new(bottom + 1 - first, right + 1 - first);
    // Without a header, a few rows of 0s and 1s are a matrix. With only 1s, it is a list of the live cells.
    let is_matrix = start == 0 && (bottom.max(right) < 2 || size.rows.min(size.cols) < 2);
    if size.cells() != cells.len() as u64 || is_matrix || cells.iter().all(|&(.., value)| value == 1.0) {
        return Ok(None);
    }
    let mut values = room_for(size)?;
    values.resize(cells.len(), f64::INFINITY);
    cells.iter().for_each(|&(row, col, value)| values[(row - first) * size.cols + col - first] = value);
    let notes = vec![if first == 1 { note + ", and it counts from 1" } else { note }.into()];
    Ok((!values.contains(&f64::INFINITY)).then_some(Numbers { size, values, notes }))
}
