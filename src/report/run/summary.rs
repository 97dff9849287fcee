//! The few lines that a run prints.

use super::record::Record;
use super::{Outputs, Row};
use crate::report::text_table;
use crate::study::Settled;
use crate::words::{count, list, percent, thousands};

fn cells(Row { iteration, stats }: &Row) -> Vec<String> {
    let or_dash = |text: Option<String>| text.unwrap_or("-".into());
    vec![
        iteration.to_string(),
        stats.population.to_string(),
        percent(stats.cover).replace("under ", "<").replace("over ", ">"),
        or_dash(stats.births.map(|births| births.to_string())),
        or_dash(stats.deaths.map(|deaths| deaths.to_string())),
        stats.patches.to_string(),
        stats.largest_patch.to_string(),
        or_dash(stats.morans_i.map(|index| format!("{index:.3}"))),
    ]
}

pub fn summary(record: &Record, outputs: &Outputs) -> String {
    let settings = &record.settings;
    let mut model = format!("Model: {}", settings.model);
    let mut start = format!("Start: {}, ", settings.size);
    match &settings.init {
        Some(init) if init.origin.built_in => start += &format!("the built-in pattern {}", init.origin.name),
        Some(init) => {
            start += &format!("from {}, read as {}", init.origin.name, init.origin.format.description());
            if !init.decided.is_empty() {
                model += &format!("; {} from the file", list(&init.decided, "and"));
            }
        }
        None => start += "random",
    }
    start.extend(settings.density.map(|density| format!(", density {density}")));
    start.extend(settings.seed.map(|seed| format!(", seed {seed}")));

    let header = ["iteration", "live", "cover", "births", "deaths", "patches", "largest", "Moran's I"];
    let table = text_table(&header, record.results.iterations.iter().map(cells).collect());
    let mut lines = vec![model, start, String::new(), table];
    lines.extend(match record.results.settled {
        Some(Settled { iteration, period: Some(period) }) => Some(format!(
            "Settled from iteration {}, with period {}.",
            thousands(iteration),
            thousands(period)
        )),
        Some(Settled { iteration, .. }) => {
            Some(format!("Settled from iteration {}: no cell can change.", thousands(iteration)))
        }
        None => settings.until_settled.then(|| {
            format!(
                "Not settled within the cap of {}; raise --iters to go on.",
                count(settings.iters, "iteration")
            )
        }),
    });
    lines.extend(outputs.save.as_ref().map(|path| format!("Last board: {}", path.display())));
    if settings.emit.is_empty() {
        lines.extend(outputs.save.is_none().then(|| "No files were written.".into()));
    } else {
        lines.push(format!("Files: {}", outputs.out.join("").display()));
        let page = outputs.out.join(crate::report::memo::PAGE);
        lines.extend(
            outputs.emit.memo.then(|| {
                format!("Memo:  {} (or open {} in a browser)", outputs.memo.display(), page.display())
            }),
        );
    }
    lines.join("\n") + "\n"
}
