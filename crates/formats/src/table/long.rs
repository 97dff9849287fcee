//! A row for every cell, with its place and its value, as pandas and R melt a matrix.

use super::axes;
use super::field::Field;
use super::row::Row;
use crate::text::watched;
use crate::values::Numbers;
use crate::{Parsed, room_for};
use sim::grid::Size;
use sim::wording::excerpt;

/// The fields that hold a cell's row, its column and its value.
type Columns = [usize; 3];

/// The columns that a header names, and the name of the value's.
fn named_columns<'a>(header: &'a Row, below: &Row) -> Option<(Columns, &'a str)> {
    let names = Vec::from_iter(header.fields().map(|name| name.text));
    let place = |wanted: &str| names.iter().position(|&name| name == wanted);
    let melted = || {
        [("Var1", "Var2"), ("index", "variable"), ("level_0", "level_1")]
            .into_iter()
            .find_map(|(row, col)| Some(([place(row)?, place(col)?], false)))
    };
    let (axes @ [first, second], column_first) = axes::places(names.iter().copied()).or_else(melted)?;
    let is_value = |place: &usize| {
        !axes.contains(place) && !["", "id", "index"].contains(&names[*place].to_lowercase().as_str())
    };
    let others = Vec::from_iter((0..names.len()).filter(is_value));
    let value = match others[..] {
        [only] => only,
        _ => others.into_iter().find(|&place| axes::is_state(names[place]))?,
    };
    // R leaves out the label of the index column.
    let shift = usize::from(below.width() == names.len() + 1);
    let [row, col] = if column_first { [second, first] } else { axes }.map(|place| place + shift);
    Some(([row, col, value + shift], names[value]))
}

/// The columns, the row on which the cells start, and a note of how they are read.
fn columns(rows: &[Row]) -> Option<(Columns, usize, String)> {
    for (index, pair) in rows.windows(2).take(10).enumerate() {
        if let Some((columns, name)) = named_columns(&pair[0], &pair[1]) {
            let note = format!("it has a row for every cell, whose value is under {}", excerpt(name));
            return Some((columns, index + 1, note));
        }
    }
    let first = Vec::from_iter(rows.first()?.fields());
    let is_bare = first.len() == 3 && first[..2].iter().all(Field::is_bit);
    let note = "it has a line for every cell, read as its row, its column and its value";
    is_bare.then(|| ([0, 1, 2], 0, note.into()))
}

/// The values, if the rows name each cell of a board once, counting from 0 or from 1.
pub fn read(rows: &[Row]) -> Parsed<Option<Numbers>> {
    let Some(([of_row, of_col, of_value], start, note)) = columns(rows) else { return Ok(None) };
    let rows = watched("its cells", &rows[start..]).filter(|row| !row.is_empty());
    let cell = |row: &Row| {
        let fields = Vec::from_iter(row.fields());
        let index =
            |place: usize| u32::try_from(fields.get(place)?.whole_number()?).ok().map(|index| index as usize);
        if start == 0 && fields.len() != 3 {
            return None;
        }
        Some((index(of_row)?, index(of_col)?, fields.get(of_value)?.number(f64::NAN)?))
    };
    let Some(cells) = rows.map(cell).collect::<Option<Vec<_>>>() else { return Ok(None) };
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
