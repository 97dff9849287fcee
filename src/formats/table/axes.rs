//! Headers that name the axes, such as `x,y` or `row col`, and so mark a list of cells.

use super::fields::{Delimiter, Field};
use crate::formats::Parsed;
use crate::formats::text::Line;

const MOST_SHEET_COLUMNS: usize = 100;

/// Whether a name means the column or the row, if either.
fn is_column(name: &str) -> Option<bool> {
    name.to_lowercase().split(['_', '.', '(', ')', '[', ']', ' ']).find_map(|word| match word {
        "x" | "j" | "c" | "col" | "cols" | "column" | "columns" => Some(true),
        "y" | "i" | "r" | "row" | "rows" => Some(false),
        _ => None,
    })
}

/// The places of the two axes among some names, and whether the first is the column.
fn places<'a>(names: impl Iterator<Item = &'a str>) -> Option<([usize; 2], bool)> {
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

/// A field sheet such as `id,x,y,remarks`, cut down to its two axes.
pub fn without_other_columns(lines: &[Line], delimiter: Delimiter) -> Parsed<Option<Vec<(usize, String)>>> {
    let header = lines.iter().take(10).enumerate().find_map(|(index, line)| {
        let names = delimiter.split(line.text);
        let (axes, _) = places(names.iter().map(|name| name.text))?;
        // In A, B, C... and in sentences, a letter is not an axis.
        let is_plain =
            |name: &Field| name.text.len() > 1 || is_column(name.text).is_some() || name.is_empty();
        let others =
            names.iter().filter(|name| name.is_word()).count() > 2 && names.len() <= MOST_SHEET_COLUMNS;
        (others && names.iter().all(is_plain) && delimiter != Delimiter::Spaces)
            .then_some((index, names, axes))
    });
    let Some((index, names, axes)) = header else { return Ok(None) };
    let rows: Vec<(Line, Vec<Field>)> =
        lines[index..].iter().map(|&line| (line, delimiter.split(line.text))).collect();
    for (place, name) in names.iter().enumerate().filter(|(place, _)| !axes.contains(place)) {
        let mut values = rows[1..].iter().filter_map(|(_, fields)| fields.get(place));
        if values.clone().all(Field::is_bit) && values.any(|value| value.whole_number() == Some(0)) {
            let name = name.text;
            return Err(rows[0].0.fault(format!(
                "the column {name} seems to mark some cells as dead; list only the live ones"
            )));
        }
    }
    let cut = |(line, fields): &(Line, Vec<Field>)| {
        (line.number, axes.map(|place| fields.get(place).map_or("", |field| field.text)).join("\t"))
    };
    Ok(Some(rows.iter().map(cut).collect()))
}
