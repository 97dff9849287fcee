//! What a measurement prints.

use super::{Findings, Row, names, tables};
use crate::memo::columns::aligned;
use crate::memo::numbers;
use crate::series::notes;
use sim::wording::{count, list, percent, rounded, thousands};

const MOST_ROWS: usize = 40;

pub fn summary(Findings { rows, unreadable, overall, .. }: &Findings) -> String {
    let has_scale = tables::has_scale(rows);
    let or_dash = |text: Option<String>| text.unwrap_or("-".into());
    let cells = |(row, name): (&Row, String)| {
        let mut cells = vec![name, percent(row.cover), thousands(row.patches), thousands(row.largest_patch)];
        cells.push(or_dash(row.morans_i.map(|value| numbers::decimal(value, 3))));
        let area = row.in_units.map(|units| format!("{} {}²", rounded(units.live_area), units.unit.symbol()));
        cells.extend(has_scale.then(|| or_dash(area)));
        if overall.is_some() {
            cells.extend([row.gained, row.lost].map(|cells| or_dash(cells.map(thousands))));
        }
        cells
    };
    let mut header = vec!["file", "cover", "patches", "largest", "Moran's I"];
    header.extend(has_scale.then_some("live area"));
    header.extend(overall.iter().flat_map(|_| ["gained", "lost"]));
    let short_names = names::short(&Vec::from_iter(rows.iter().map(|row| row.file.clone())));
    let mut table = aligned(&header, rows.iter().zip(short_names).take(MOST_ROWS).map(cells).collect());
    if rows.len() > MOST_ROWS {
        table += &format!("and {} more in {}\n", thousands((rows.len() - MOST_ROWS) as u64), names::MEASURES);
    }
    let failed =
        if unreadable.is_empty() { String::new() } else { format!(", {} unreadable", unreadable.len()) };
    let alive = list(&notes::readings(&Row::sources(rows)), "or");
    format!("{} measured{failed}; alive: {alive}\n\n{table}", count(rows.len() as u64, "file"))
}
