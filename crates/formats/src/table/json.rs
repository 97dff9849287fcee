//! JSON, and dictionaries as Python prints them, as rows of fields.

use serde_json::{Map, Value};

use super::axes;
use super::row::Row;
use crate::Parsed;
use crate::text::Line;

const MOST_KEYS: usize = 100;

pub fn rows(lines: &[Line]) -> Parsed<Option<Vec<Row<'static>>>> {
    Ok(listed_objects(lines)?.or_else(|| named_array(lines)))
}

/// The keys and values of an object that names both axes.
fn pairs(object: &str) -> Option<Vec<(&str, &str)>> {
    let bare = |text| str::trim(text).trim_matches(['"', '\'']);
    let mut is_quoted = false;
    let items = object.split(|c| {
        is_quoted ^= c == '"';
        c == ',' && !is_quoted
    });
    let pairs = items.take(MOST_KEYS).filter_map(|item| item.split_once(':'));
    let pairs = Vec::from_iter(pairs.map(|(key, value)| (bare(key), bare(value))));
    axes::places(pairs.iter().map(|&(key, _)| key))?;
    if object.contains('[') { None } else { Some(pairs) }
}

/// A header, then a row for each object such as `{"x": 3, "y": 1}`.
fn listed_objects(lines: &[Line]) -> Parsed<Option<Vec<Row<'static>>>> {
    if !lines.iter().take(10).any(|line| line.text.contains('{')) {
        return Ok(None);
    }
    let (mut rows, mut keys) = (Vec::new(), Vec::<String>::new());
    let (mut object, mut depth, mut has_list_ended) = (None::<String>, 0i64, false);
    for (line, c) in lines.iter().flat_map(|line| line.text.chars().map(move |c| (line, c))) {
        depth += i64::from("[{".contains(c)) - i64::from("]}".contains(c));
        match (c, &mut object) {
            ('{', _) => object = Some(String::new()),
            ('}', Some(text)) => {
                if let Some(pairs) = pairs(text) {
                    if has_list_ended {
                        return Err(line.fault("a second list of cells starts here; keep only the live ones"));
                    }
                    if rows.is_empty() {
                        keys = pairs.iter().map(|&(key, _)| key.into()).collect();
                        rows.push(Row::of_fields(line.number, &keys));
                    }
                    let value = |key: &String| {
                        pairs.iter().find(|(own, _)| own == key).map_or("", |&(_, value)| value)
                    };
                    rows.push(Row::of_fields(line.number, &Vec::from_iter(keys.iter().map(value))));
                } else if !rows.is_empty() && !has_list_ended {
                    return Err(line.fault("an object does not give both axes, as the others do"));
                }
                object = None;
            }
            (_, Some(text)) => text.push(if c == '\t' { ' ' } else { c }),
            (_, None) => has_list_ended |= c == ']' && !rows.is_empty(),
        }
    }
    // One object beside an array is only a remark, such as its origin.
    if rows.is_empty() || rows.len() == 2 && lines.iter().any(|line| line.text.contains("[[")) {
        return Ok(None);
    }
    if depth != 0 {
        return Err("a bracket is never closed, so the file is probably cut short".into());
    }
    let column_first = axes::column_first(&rows[0].text) == Some(true);
    let size = wrapper(lines).and_then(|object| size_line(&object, column_first));
    rows.splice(0..0, size.map(|size| Row::of_fields(lines[0].number, &[size])));
    Ok(Some(rows))
}

/// The JSON object that the lines hold, if they hold one.
fn wrapper(lines: &[Line]) -> Option<Map<String, Value>> {
    // Parsed JSON takes many times the memory of its text.
    const LONGEST: usize = 1 << 22;
    let is_short = || lines.iter().map(|line| line.text.len()).sum::<usize>() < LONGEST;
    lines.first().filter(|line| line.text.trim_start().starts_with('{') && is_short())?;
    serde_json::from_str(&String::from_iter(lines.iter().map(|line| line.text))).ok()
}

/// A line that gives the size which an object does, in the order of its pairs.
fn size_line(object: &Map<String, Value>, column_first: bool) -> Option<String> {
    let side = |names: &[&str]| names.iter().find_map(|&name| object.get(name)?.as_u64());
    let (rows, cols) = (side(&["rows", "height", "size"])?, side(&["cols", "columns", "width", "size"])?);
    Some(if column_first { format!("{cols}x{rows}") } else { format!("{rows}x{cols}") })
}

/// The rows of the only array of arrays in an object such as `{"rows": 2, "cols": 2, "grid": [[0, 1], [1, 0]]}`.
fn named_array(lines: &[Line]) -> Option<Vec<Row<'static>>> {
    let object = wrapper(lines)?;
    let mut arrays =
        object.values().filter_map(Value::as_array).filter(|rows| rows.first().is_some_and(Value::is_array));
    let (Some(array), None) = (arrays.next(), arrays.next()) else { return None };
    let number = lines[0].number;
    let mut rows = Vec::from_iter(size_line(&object, false).map(|size| Row::of_fields(number, &[size])));
    for row in array {
        rows.push(Row::of_fields(number, &Vec::from_iter(row.as_array()?.iter().map(Value::to_string))));
    }
    Some(rows)
}
