//! Headers that name the axes, such as `x,y` or `row col`, and so mark a list of cells.

use super::fields::{Delimiter, Field};
use crate::formats::Parsed;
use crate::formats::text::Line;
use crate::words::excerpt;

const MOST_SHEET_COLUMNS: usize = 100;

/// Whether a name means the column or the row, if either.
fn is_column(name: &str) -> Option<bool> {
    name.to_lowercase().split(['_', '.', '(', ')', '[', ']', ' ']).find_map(|word| match word {
        "x" | "j" | "c" | "col" | "cols" | "column" | "columns" => Some(true),
        "y" | "i" | "r" | "row" | "rows" => Some(false),
        _ => None,
    })
}

/// Whether a column of that name says if a cell is alive.
pub fn is_state(name: &str) -> bool {
    let words =
        ["value", "val", "state", "status", "alive", "isalive", "live", "occupied", "present", "presence"];
    name.to_lowercase().split(['_', '.', ' ']).any(|word| words.contains(&word))
}

/// The places of the two axes among some names, and whether the first is the column.
pub fn places<'a>(names: impl Iterator<Item = &'a str>) -> Option<([usize; 2], bool)> {
    match names.enumerate().filter_map(|(place, name)| Some((place, is_column(name)?))).collect::<Vec<_>>()[..]
    {
        [(first, column_first), (second, column_second)] if column_first != column_second => {
            Some(([first, second], column_first))
        }
        _ => None,
    }
}

/// Whether a header or comment puts the column first, if it names the two axes one after the other.
pub fn column_first(header: &str) -> Option<bool> {
    let names = header
        .split([' ', '\t', ',', ';', '|', '"', '\'', '#', ':'])
        .filter(|name| !matches!(*name, "" | "and" | "then"));
    let gives_a_size = header.contains(|c: char| c.is_ascii_digit());
    places(names)
        .filter(|([first, second], _)| first + 1 == *second && !gives_a_size)
        .map(|(_, column_first)| column_first)
}

/// A field sheet such as `id,x,y,remarks`, cut down to its two axes and its live cells.
pub fn without_other_columns(lines: &[Line], delimiter: Delimiter) -> Parsed<Option<Vec<(usize, String)>>> {
    let header = lines.iter().take(10).enumerate().find_map(|(index, line)| {
        let names = delimiter.split(line.text);
        let (axes, _) = places(names.iter().map(|name| name.text))?;
        // In A, B, C... and in sentences, a letter is not an axis.
        let is_plain =
            |name: &Field| name.text.len() > 1 || is_column(name.text).is_some() || name.is_empty();
        let others =
            names.iter().filter(|name| name.is_word()).count() > 2 && names.len() <= MOST_SHEET_COLUMNS;
        let is_header = delimiter != Delimiter::Spaces || names.len() == 3 && is_state(names[2].text);
        (others && names.iter().all(is_plain) && is_header).then_some((index, names, axes))
    });
    let Some((index, names, axes)) = header else { return Ok(None) };
    let mut rows: Vec<(Line, Vec<Field>)> =
        lines[index..].iter().map(|&line| (line, delimiter.split(line.text))).collect();
    for (place, name) in names.iter().enumerate().filter(|(place, _)| !axes.contains(place)) {
        let values =
            || rows[1..].iter().filter_map(|(_, fields)| fields.get(place)).filter(|value| !value.is_empty());
        let is_dead = |value: &Field| {
            value.whole_number() == Some(0)
                || ["dead", "empty", "no"].contains(&value.text.to_lowercase().as_str())
        };
        if is_state(name.text) && values().all(Field::is_bit) {
            let has_bits = values().next().is_some();
            // The header stays, and so does a damaged row, to be refused.
            rows.retain(|(_, fields)| {
                let number = |place: usize| fields.get(place).and_then(Field::whole_number);
                !has_bits || number(place) == Some(1) || axes.iter().any(|&axis| number(axis).is_none())
            });
        } else if values().any(is_dead) && (is_state(name.text) || values().all(Field::is_bit)) {
            return Err(rows[0].0.fault(format!(
                "the column {} seems to mark some cells as dead; list only the live ones, or call it alive and fill it with 0 and 1",
                excerpt(name.text)
            )));
        }
    }
    let cut = |(line, fields): &(Line, Vec<Field>)| {
        (line.number, axes.map(|place| fields.get(place).map_or("", |field| field.text)).join("\t"))
    };
    Ok(Some(rows.iter().map(cut).collect()))
}
