//! The CSV files, and tables for a terminal.

use std::io::{self, Write};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::analysis::Measure;
use crate::error::{Error, Result};
use crate::model::PARAMETERS;
use crate::study::sweep::{Quantity, Results};

pub fn stats_header() -> String {
    Measure::ALL.iter().fold("iteration".into(), |header: String, measure| header + "," + measure.column())
        + "\n"
}

fn condition_header() -> String {
    PARAMETERS.iter().fold(String::new(), |header, parameter| header + parameter.about.columns + ",")
        + "connectivity"
}

pub fn runs_header() -> String {
    format!("{},replicate,seed,settled_at,period,{}", condition_header(), stats_header())
}

pub fn rows(rows: impl IntoIterator<Item: Serialize>) -> Result<Vec<u8>> {
    let mut text = csv::WriterBuilder::new().has_headers(false).buffer_capacity(512).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| text.serialize(row)).map_err(Error::report)?;
    text.into_inner().map_err(Error::report)
}

/// The covers in rows that end with the measures.
pub fn covers_in(rows: &[u8]) -> impl Iterator<Item = f64> {
    let after = Measure::ALL.iter().rev().take_while(|&&measure| measure != Measure::Cover).count();
    rows.split(|&byte| byte == b'\n')
        .filter_map(move |row| str::from_utf8(row).ok()?.rsplit(',').nth(after)?.parse().ok())
}

pub fn write_summary(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{},measure,n,mean,sd,ci95_low,ci95_high", condition_header())?;
    for (condition, tally) in results.iter() {
        for (quantity, moments) in Quantity::all().zip(&tally.0) {
            let (low, high) = quantity.interval(moments).unzip();
            let numbers = [moments.mean(), moments.sd(), low, high]
                .map(|value| value.map(|value| format!("{value:?}")).unwrap_or_default());
            writeln!(
                out,
                "{}{},{},{}",
                condition.columns,
                quantity.column(),
                moments.count(),
                numbers.join(",")
            )?;
        }
    }
    Ok(())
}

/// Right-aligned columns for a terminal.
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
