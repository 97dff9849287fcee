//! Excel's `.xlsx`. Each sheet becomes text with tabs, and is then read as any table is.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, Xlsx};

use super::Held;
use crate::Parsed;

/// Of all sheets together, from A1 to each one's furthest value, and with the length of their text.
const MOST_CELLS: u64 = 1 << 26;
/// A sheet of notes may give a seed and a size.
const FEWEST_NUMBERS: usize = 6;

fn damaged<E>(_: E) -> &'static str {
    "this workbook is damaged; save it again, or as CSV"
}

pub fn read(bytes: &[u8]) -> Parsed<Held> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut of_numbers, mut of_words, mut room) = (Vec::new(), Vec::new(), MOST_CELLS);
    let mut spend = |cells: u64| {
        let left = room.checked_sub(cells).map(|left| room = left);
        left.ok_or("its sheets are past the limit of 67,108,864 cells; clear stray cells, or save it as CSV")
    };
    for sheet in book.sheets_metadata().to_vec().into_iter().filter(|own| own.typ == SheetType::WorkSheet) {
        // Cell by cell, since calamine's whole sheet takes room for every blank.
        let mut reader = book.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        let (mut cells, mut numbers) = (BTreeMap::new(), 0);
        while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                return Err(
                    "its formulas were never worked out; open it in a spreadsheet and save it again".into()
                );
            }
            if let Some(text) = text_of(&cell.value) {
                spend(text.len() as u64)?;
                numbers += usize::from(text.parse::<f64>().is_ok() || text == "TRUE" || text == "FALSE");
                cells.insert(cell.pos, text);
            }
        }
        let Some(last) = cells.keys().copied().reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))) else { continue };
        spend((u64::from(last.0) + 1).saturating_mul(u64::from(last.1) + 1))?;
        let sheets = if numbers >= FEWEST_NUMBERS { &mut of_numbers } else { &mut of_words };
        sheets.push((sheet.name, with_tabs(cells, last)));
    }
    // Beside a sheet of numbers, one of words is notes.
    let sheets = if of_numbers.is_empty() { of_words } else { of_numbers };
    Ok(Held::of_named(sheets, "its sheets are empty; save it again"))
}

fn text_of(value: &DataRef) -> Option<String> {
    let plain = |text: &str| text.replace(['\t', '\n', '\r'], " ");
    Some(match value {
        DataRef::Empty => return None,
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => plain(text),
        DataRef::SharedString(text) => plain(text),
        DataRef::DateTime(_) => "date".into(),
        DataRef::Error(error) => error.to_string(),
    })
}

fn with_tabs(cells: BTreeMap<(u32, u32), String>, (last_row, last_col): (u32, u32)) -> Vec<u8> {
    let (mut text, mut cells) = (Vec::new(), cells.into_iter().peekable());
    for place in (0..=last_row).flat_map(|row| (0..=last_col).map(move |col| (row, col))) {
        if let Some((_, value)) = cells.next_if(|(own, _)| *own == place) {
            text.extend(value.bytes());
        }
        text.push(if place.1 == last_col { b'\n' } else { b'\t' });
    }
    text
}
