//! A fit's CSV files.

use std::io::{self, Write};

use super::{Forecast, Transition};
use sim::model::{Chances, Model};
use sim::table::Table;

pub fn transitions<'a>() -> Table<'a, &'a Transition> {
    Table::<&Transition>::default()
        .column("state", |row| row.state)
        .column("neighbours", |row| row.neighbours)
        .column("cells", |row| row.cells)
        .column("alive_next", |row| row.alive_next)
}

/// Live neighbours, and the chances of birth and of survival among them.
pub type RuleRow = (usize, (f64, f64));

/// As `--rule` reads it.
pub fn rule() -> Table<'static, RuleRow> {
    Table::<RuleRow>::default()
        .column("neighbours", |&(count, _)| count)
        .column("birth", |&(_, (birth, _))| birth)
        .column("survival", |&(_, (_, survival))| survival)
        .with_notation(|chance| chance.to_string())
}

pub fn rule_rows(model: Model) -> Vec<RuleRow> {
    let chances: Chances = model.chances().copied().unwrap_or(model.rule().into());
    let [birth, survival] = [false, true].map(|alive| chances.by_count(alive).iter().copied());
    birth.zip(survival).enumerate().collect()
}

/// Four decimals are more than a thousand futures can tell.
pub fn write_forecast(forecast: &Forecast, cols: usize, out: &mut dyn Write) -> io::Result<()> {
    let shown = |chance: &f64| ((chance * 1e4).round() / 1e4).to_string();
    for row in forecast.chances.chunks(cols) {
        writeln!(out, "{}", Vec::from_iter(row.iter().map(shown)).join(","))?;
    }
    Ok(())
}
