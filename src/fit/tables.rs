//! A fit's CSV files.

use std::io::{self, Write};

use super::{Forecast, Transition};
use sim::model::{Chances, Model};

pub fn write_transitions(transitions: &[Transition], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "state,neighbours,cells,alive_next")?;
    transitions.iter().try_for_each(|row| {
        writeln!(out, "{},{},{},{}", row.state, row.neighbours, row.cells, row.alive_next)
    })
}

/// As `--rule` reads it.
pub fn write_rule(model: Model, out: &mut dyn Write) -> io::Result<()> {
    let chances: Chances = model.chances().copied().unwrap_or(model.rule().into());
    writeln!(out, "neighbours,birth,survival")?;
    let rows = chances.by_count(false).iter().zip(chances.by_count(true));
    rows.enumerate().try_for_each(|(count, (birth, survival))| writeln!(out, "{count},{birth},{survival}"))
}

/// Four decimals are more than a thousand futures can tell.
pub fn write_forecast(forecast: &Forecast, cols: usize, out: &mut dyn Write) -> io::Result<()> {
    let shown = |chance: &f64| ((chance * 1e4).round() / 1e4).to_string();
    forecast
        .chances
        .chunks(cols)
        .try_for_each(|row| writeln!(out, "{}", Vec::from_iter(row.iter().map(shown)).join(",")))
}
