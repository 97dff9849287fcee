//! Tables for a terminal.

use unicode_width::UnicodeWidthStr;

/// Right-aligned columns, as many as have a heading.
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
