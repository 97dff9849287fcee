//! A rule's table of chances, as a spreadsheet saves it.

use super::field::{Field, Value};
use super::row::{Delimiter, Row};
use crate::Parsed;
use crate::text::{Line, lines};
use sim::message;
use sim::message::Message;
use sim::model::Chances;
use sim::wording::excerpt;

const COLUMNS: [&[&str]; 3] = [&["neighbours", "neighbors"], &["birth"], &["survival"]];

pub fn read(text: &str) -> Parsed<Chances> {
    let delimiters = ['\t', ';', ',', '|'].map(Delimiter::Mark).into_iter().chain([Delimiter::Spaces]);
    let header = |line: Line| {
        delimiters.clone().find_map(|delimiter| {
            let row = Row::new(Line { text: line.text.trim_start_matches(['#', ' ']), ..line }, delimiter);
            Some((line.number, delimiter, row.width(), places(&row)?))
        })
    };
    let missing = "it has no header; a table of chances starts with neighbours,birth,survival";
    let (first, delimiter, width, places) = lines(text)
        .find_map(header)
        .ok_or_else(|| lines(text).find_map(lacking).unwrap_or(missing.into()))?;

    let mut rows = Vec::new();
    for line in lines(text).filter(|line| line.number > first && !line.is_comment()) {
        let row = Row::new(line, delimiter);
        let fields = Vec::from_iter(row.fields());
        // A footnote is all words.
        if fields.iter().all(|field| field.is_word() || field.is_empty()) {
            continue;
        }
        let number = |column: usize| match fields.get(places[column]) {
            Some(&Field { value: Value::Number(number), .. }) => Ok(number),
            other => {
                let (name, found) = (COLUMNS[column][0], excerpt(other.map_or("", |field| field.text)));
                Err(line.fault(format!("{name} is {found}; write a plain number, with chances from 0 to 1")))
            }
        };
        if fields.iter().skip(width).any(|field| !field.is_empty()) {
            return Err(line.fault(
                "it has more fields than the header; with decimal commas, separate fields by semicolons",
            ));
        }
        rows.push([number(0)?, number(1)?, number(2)?]);
    }
    rows.sort_by(|a, b| a[0].total_cmp(&b[0]));
    if let Some(count) = (0..rows.len()).find(|&count| rows[count][0] != count as f64) {
        let fault = if rows[count][0] > count as f64 {
            format!("no row for {count} neighbours")
        } else {
            format!("a row too many, for {} neighbours", rows[count][0])
        };
        return Err(message!("it has {fault}; give one for each count from 0 to 4, 6 or 8"));
    }
    let [birth, survival] = [1, 2].map(|column| Vec::from_iter(rows.iter().map(|row| row[column])));
    Chances::new(&birth, &survival).map_err(Into::into)
}

/// What is wrong with a header that names two of the three columns.
fn lacking(line: Line) -> Option<Message> {
    let text = line.text.to_lowercase();
    let has =
        |spellings: &[&str]| text.split(|c: char| !c.is_alphabetic()).any(|word| spellings.contains(&word));
    let [lacking] = Vec::from_iter(COLUMNS.iter().filter(|spellings| !has(spellings)))[..] else {
        return None;
    };
    Some(line.fault(format!(
        "it has no column called {}; a table of chances needs neighbours,birth,survival",
        lacking[0]
    )))
}

fn places(header: &Row) -> Option<[usize; 3]> {
    let place = |spellings: &[&str]| {
        header.fields().position(|name| spellings.contains(&name.text.to_lowercase().as_str()))
    };
    Some([place(COLUMNS[0])?, place(COLUMNS[1])?, place(COLUMNS[2])?])
}
