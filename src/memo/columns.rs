//! Tables for a terminal.

use unicode_width::UnicodeWidthStr;

/// Right-aligned columns, as many as have a heading.
pub fn aligned(header: &[&str], mut rows: Vec<Vec<String>>) -> String {
    rows.insert(0, header.iter().map(|title| title.to_string()).collect());
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..header.len()).map(widest));
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}"));
        Vec::from_iter(cells).join("  ") + "\n"
    };
    rows.iter().map(line).collect()
}
