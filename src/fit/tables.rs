//! A fit's CSV files.

use std::io::{self, Write};

use super::Transition;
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

/// To four decimals, which is more than a forecast can tell.
pub fn write_forecast(chances: &[f64], cols: usize, out: &mut dyn Write) -> io::Result<()> {
    let fields = Vec::from_iter((0..=10_000).map(|parts| format!("{},", f64::from(parts) / 1e4)));
    for row in chances.chunks(cols) {
        let mut line = String::new();
        row.iter().for_each(|chance| line += &fields[((chance * 1e4 + 0.5) as usize).min(10_000)]);
        writeln!(out, "{}", line.trim_end_matches(','))?;
    }
    Ok(())
}
