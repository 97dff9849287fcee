//! The CSV files, and tables for a terminal.

use std::io::{self, Write};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::sweep::{Condition, Quantity, Replicate, Results, Settings};
use sim::error::{Error, Result};
use sim::model::PARAMETERS;
use sim::stats::Measure;

pub fn stats_header() -> String {
    Measure::ALL.iter().fold("iteration".into(), |header: String, measure| header + "," + measure.column())
        + "\n"
}

fn condition_header() -> String {
    let first = PARAMETERS.iter().filter(|parameter| parameter.about.part.is_in_every_table());
    first.fold(String::new(), |header, parameter| header + parameter.about.columns + ",") + "connectivity"
}

fn last_header(settings: &Settings) -> String {
    settings.last_parameters().map(|parameter| format!(",{}", parameter.about.columns)).collect()
}

/// What follows the last parameters in `runs.csv`.
fn last_quantities(settings: &Settings) -> Vec<Quantity> {
    Quantity::of_sweep(settings)
        .filter(|quantity| matches!(quantity, Quantity::DiedAt | Quantity::RecoveredAfter))
        .collect()
}

pub fn runs_header(settings: &Settings) -> String {
    let (first, stats, last) = (condition_header(), stats_header(), last_header(settings));
    let times: String = last_quantities(settings)
        .iter()
        .flat_map(|time| time.column())
        .map(|name| format!(",{name}"))
        .collect();
    format!("{first},replicate,seed,settled_at,period,{}{last}{times}\n", stats.trim_end())
}

/// Rows of `runs.csv`, without their condition's first columns.
pub fn runs(runs: &[Replicate], condition: &Condition, settings: &Settings) -> Result<Vec<u8>> {
    let count = last_quantities(settings).len();
    rows(
        runs.iter()
            .map(|run| (run, &condition.last_columns, [run.died_at, run.recovered_after][..count].to_vec())),
    )
}

/// The pieces of those rows with their first columns.
pub fn whole_rows<'a>(condition: &'a Condition, rows: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    rows.split_inclusive(|&byte| byte == b'\n').flat_map(|row| [condition.columns.as_bytes(), row])
}

pub fn rows(rows: impl IntoIterator<Item: Serialize>) -> Result<Vec<u8>> {
    let mut text = csv::WriterBuilder::new().has_headers(false).buffer_capacity(512).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| text.serialize(row)).map_err(Error::report)?;
    text.into_inner().map_err(Error::report)
}

/// The covers in such rows.
pub fn covers_in(rows: &[u8]) -> impl Iterator<Item = f64> {
    const BEFORE_THE_MEASURES: usize = 5;
    let place = BEFORE_THE_MEASURES + Measure::Cover as usize;
    rows.split(|&byte| byte == b'\n')
        .filter_map(move |row| str::from_utf8(row).ok()?.split(',').nth(place)?.parse().ok())
}

pub fn write_summary(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let settings = &results.design.settings;
    writeln!(out, "{},measure,n,mean,sd,ci95_low,ci95_high{}", condition_header(), last_header(settings))?;
    for (condition, tally) in results.iter() {
        for (quantity, moments) in Quantity::all().zip(&tally.0) {
            let Some(name) = quantity.column() else { continue };
            let (low, high) = quantity.interval(moments).unzip();
            write!(out, "{}{name},{}", condition.columns, moments.count())?;
            for number in [moments.mean(), moments.sd(), low, high].iter().chain(&condition.last_columns) {
                write!(out, ",{}", number.map(|number| format!("{number:?}")).unwrap_or_default())?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}

/// A file's name as a field that a spreadsheet takes for neither a formula nor a number.
/// With `./` before it, it is still the file's path.
pub fn name_field(name: &str) -> String {
    let is_value = name.parse::<f64>().is_ok() || !name.contains(char::is_alphabetic);
    let is_misread = name.starts_with(['=', '+', '-', '@', ' ']) || is_value && !name.starts_with('/');
    let name = if is_misread { format!("./{name}") } else { name.into() };
    // Where the decimal mark is a comma, spreadsheets split at semicolons.
    if name.contains([',', ';', '"']) { quoted(&name) } else { name }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// Right-aligned columns for a terminal, as many as have a heading.
pub fn aligned(header: &[&str], mut rows: Vec<Vec<String>>) -> String {
    rows.insert(0, header.iter().map(|title| title.to_string()).collect());
    let widths: Vec<usize> = (0..header.len())
        .map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0))
        .collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}")).collect::<Vec<_>>().join("  ")
            + "\n"
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text_and_stays_a_path() {
        assert_eq!(
            ["a.png", "=1+1.png", "-a", "@a", "+a", "007", "1e5", "2024-06", "/1/2", "a,\"b\"", "a;=1"]
                .map(name_field),
            [
                "a.png",
                "./=1+1.png",
                "./-a",
                "./@a",
                "./+a",
                "./007",
                "./1e5",
                "./2024-06",
                "/1/2",
                "\"a,\"\"b\"\"\"",
                "\"a;=1\""
            ]
        );
    }
}
