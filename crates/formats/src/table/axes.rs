//! Headers that name the axes, such as `x,y` or `row col`, and so mark a list of cells.

use super::field::{Field, Value};
use super::row::{Delimiter, Row};
use crate::Parsed;
use crate::text::watched;
use sim::wording::excerpt;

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
    let axes = Vec::from_iter(names.enumerate().filter_map(|(place, name)| Some((place, is_column(name)?))));
    let [(first, column_first), (second, column_second)] = axes[..] else { return None };
    (column_first != column_second).then_some(([first, second], column_first))
}

/// Whether a header or comment puts the column first, if it names the two axes one after the other.
pub fn column_first(header: &str) -> Option<bool> {
    let names = header
        .split([' ', '\t', ',', ';', '|', '"', '\'', '#', ':'])
        .filter(|name| !matches!(*name, "" | "and" | "then"));
    let gives_a_size = header.contains(|c: char| c.is_ascii_digit());
    let ([first, second], column_first) = places(names)?;
    (first + 1 == second && !gives_a_size).then_some(column_first)
}

/// A survey's records, such as `id,x,y,remarks`, cut down to their two axes and their live cells.
pub fn without_other_columns(rows: &[Row]) -> Parsed<Option<Vec<Row<'static>>>> {
    let header = rows.iter().take(10).enumerate().find_map(|(index, row)| {
        let names = Vec::from_iter(row.fields());
        let (axes, _) = places(names.iter().map(|name| name.text))?;
        // In A, B, C... and in sentences, a letter is not an axis.
        let is_plain =
            |name: &Field| name.text.len() > 1 || is_column(name.text).is_some() || name.is_empty();
        let others =
            names.iter().filter(|name| name.is_word()).count() > 2 && names.len() <= MOST_SHEET_COLUMNS;
        let is_header = row.delimiter != Delimiter::Spaces || names.len() == 3 && is_state(names[2].text);
        (others && names.iter().all(is_plain) && is_header).then_some((index, names, axes))
    });
    let Some((index, names, axes)) = header else { return Ok(None) };
    let mut columns = vec![Column::default(); names.len()];
    for row in watched("its columns", &rows[index + 1..]) {
        columns.iter_mut().zip(row.fields()).for_each(|(column, field)| column.add(&field));
    }
    let mut states = Vec::new();
    for (place, (name, column)) in
        names.iter().zip(columns).enumerate().filter(|(place, _)| !axes.contains(place))
    {
        if is_state(name.text) && column.has_bits && !column.has_others {
            states.push(place);
        } else if column.has_dead && (!column.has_others || is_state(name.text) && !column.has_fractions) {
            return Err(rows[index].line().fault(format!(
                "the column {} seems to mark some cells as dead; list only the live ones, \
                 or call it alive and fill it with 0 and 1",
                excerpt(name.text)
            )));
        }
    }
    let cut = |row: &Row| {
        let fields = Vec::from_iter(row.fields());
        let number = |place: &usize| fields.get(*place).and_then(Field::whole_number);
        // The header stays, and so does a damaged row, to be refused.
        let is_kept = states.iter().all(|state| number(state) == Some(1))
            || axes.iter().any(|axis| number(axis).is_none());
        let place = axes.map(|axis| fields.get(axis).map_or("", |field| field.text));
        is_kept.then(|| Row::of_fields(row.number, &place))
    };
    Ok(Some(watched("its places", &rows[index..]).filter_map(cut).collect()))
}

/// What a column of records holds.
#[derive(Clone, Default)]
struct Column {
    has_bits: bool,
    has_others: bool,
    has_fractions: bool,
    has_dead: bool,
}

impl Column {
    fn add(&mut self, field: &Field) {
        let says_dead = || ["dead", "empty", "no"].iter().any(|word| field.text.eq_ignore_ascii_case(word));
        self.has_bits |= field.is_bit();
        self.has_others |= !field.is_bit() && !field.is_empty();
        self.has_fractions |= matches!(field.value, Value::Number(number) if number.fract() != 0.0);
        self.has_dead |= field.whole_number() == Some(0) || says_dead();
    }
}
