//! Cells that are written with marks, respelled line for line as plain 0s and 1s.
//!
//! This comes before a sheet's rows are made, since a mark such as `#` or `$` means something else there.

use std::collections::BTreeMap;

use super::field::Field;
use super::row::{Delimiter, Row};
use crate::Parsed;
use crate::text::{Line, UNREADABLE, filled_lines, letters, lines};

const DEAD: [&str; 5] = ["", "0", ".", "-", "_"];
/// Enough lines to meet a sheet's mark, without a pass through a large table of numbers.
const SAMPLE_BYTES: usize = 1 << 18;

/// The plain text, and a note of what was done.
pub fn respelled(text: &str) -> Parsed<Option<(String, String)>> {
    if let Some(respelled) = without_dollars(text) {
        return Ok(Some(respelled));
    }
    let Some((plain, live)) = without_quoted_marks(text).or_else(|| without_marks(text)) else {
        return Ok(None);
    };
    if live.contains(UNREADABLE) {
        return Err("its cells' marks are not UTF-8; save the file as that, or mark live cells with X".into());
    }
    Ok(Some((plain, format!("cells marked {live} were read as alive"))))
}

/// Rows of 0 and 1 that end in `$`, as if they were RLE.
fn without_dollars(text: &str) -> Option<(String, String)> {
    let (above, body) = text.split_at(text[..text.find('$')?].rfind('\n').map_or(0, |end| end + 1));
    let is_rle = |line: Line| {
        line.text.contains(['b', 'o']) && line.text.chars().all(|c| c.is_ascii_digit() || "bo ".contains(c))
    };
    let is_bits = |line: Line| line.text.chars().all(|c| "01$!, \t".contains(c));
    let rows = body.split('$').filter(|row| row.contains(['0', '1'])).count();
    (rows > 1 && lines(body).all(is_bits) && !lines(above).any(is_rle)).then(|| {
        let plain = body.lines().map(|line| line.trim_end_matches(['$', '!', ' ']).replace('$', "\n") + "\n");
        (above.to_string() + &String::from_iter(plain), "$ was taken as the end of a row".into())
    })
}

/// Lists of two characters as Python prints them, such as `[['.', 'X'], ['X', '.']]`, and the live one.
fn without_quoted_marks(text: &str) -> Option<(String, String)> {
    let start = text.trim_start().strip_prefix('[')?.trim_start_matches(['[', ' ', '\n']);
    let quote = start.chars().next().filter(|c| "'\"".contains(*c))?;
    let quoted = || text.split(quote).skip(1).step_by(2);
    let is_dead = |word: &str| DEAD.contains(&word.trim());
    let live = quoted()
        .find(|word| !is_dead(word))
        .filter(|word| word.chars().count() == 1 && !word.starts_with(char::is_numeric))?;
    let dead = quoted().find(|word| is_dead(word))?;
    if quoted().any(|word| word != live && word != dead) {
        return None;
    }
    let bit = |word| if word == live { "1" } else { "0" };
    let plain =
        text.split(quote).enumerate().map(|(index, piece)| if index % 2 == 0 { piece } else { bit(piece) });
    Some((plain.collect(), live.into()))
}

fn mark(field: &Field) -> Option<char> {
    let mut characters = field.text.chars().filter(|&c| c != '\u{fe0f}');
    let (Some(only), None) = (characters.next(), characters.next()) else { return None };
    if field.is_word() && !DEAD.contains(&field.text) { Some(only.to_ascii_uppercase()) } else { None }
}

fn as_bit(cell: &Field) -> &'static str {
    match mark(cell) {
        Some(_) => "1",
        None if cell.is_empty() => "",
        None => "0",
    }
}

/// The commonest mark in the first lines of a sheet, and its delimiter.
fn likely_mark(text: &str) -> Option<(char, char)> {
    let is_early = |line: &Line| line.text.as_ptr().addr() - text.as_ptr().addr() < SAMPLE_BYTES;
    let sample = lines(text).take_while(is_early).filter(|line| !line.text.trim_matches(' ').is_empty());
    let sample = Vec::from_iter(sample);
    let delimiter @ Delimiter::Mark(separator) = Delimiter::of(&sample) else { return None };
    let mut counts = BTreeMap::new();
    for line in sample {
        for mark in Row::new(line, delimiter).fields().filter_map(|field| mark(&field)) {
            *counts.entry(mark).or_insert(0) += 1;
        }
    }
    // A letter that comes once is more likely a label.
    counts.retain(|&mark, count| *count > 1 || mark == 'X' || !mark.is_alphabetic() && mark != UNREADABLE);
    counts.into_iter().max_by_key(|&(mark, count)| (count, mark == 'X')).map(|(mark, _)| (mark, separator))
}

/// A sheet with one mark, such as X, in each live cell, and that mark. It may have titles, a header and an index.
fn without_marks(text: &str) -> Option<(String, String)> {
    let (live, separator) = likely_mark(text)?;
    let delimiter = Delimiter::Mark(separator);
    let is_cell = |field: &Field| mark(field) == Some(live) || DEAD.contains(&field.text);
    let is_prose = |line: &str| letters(line).filter(|c| c.to_ascii_uppercase() != live).count() > 3;
    let is_row = |line: &str, fields: &[Field]| {
        let is_title = || is_prose(line) && fields[1..].iter().all(Field::is_empty);
        fields.len() > 1 && fields[1..].iter().all(is_cell) && !is_title()
    };
    let is_bits = |fields: &[Field]| {
        fields.len() > 2 && fields[1..].iter().all(|field| field.is_cell() || field.is_empty())
    };
    let (mut has_rows, mut has_index) = (false, false);
    for line in filled_lines(text) {
        let row = Row::new(line, delimiter);
        let fields = Vec::from_iter(row.fields());
        if is_row(line.text, &fields) {
            has_rows |= !row.is_empty();
            has_index |= !is_cell(&fields[0]);
        } else if !is_prose(line.text) && (has_rows || is_bits(&fields)) {
            // Among other values the mark is a slip.
            return None;
        }
    }
    let (mut plain, mut has_marks) = (String::new(), false);
    for (line, number) in text.lines().zip(1..) {
        let row = Row::new(Line { number, text: line }, delimiter);
        let fields = Vec::from_iter(row.fields());
        if is_row(line, &fields) {
            let (label, cells) = fields.split_at(has_index.into());
            has_marks |= cells.iter().any(|field| mark(field).is_some());
            if let [label] = label {
                plain += &format!("\"{}\"{separator}", label.text);
            }
            plain += &Vec::from_iter(cells.iter().map(as_bit)).join(&separator.to_string());
        } else {
            plain += line;
        }
        plain.push('\n');
    }
    has_marks.then(|| (plain, live.into()))
}
