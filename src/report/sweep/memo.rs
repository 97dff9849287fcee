//! What a sweep says: its memo, and the lines that it prints.

use std::path::Path;

use minijinja::context;
use minijinja::value::Serde;

use super::results::{Results, Row};
use crate::error::Result;
use crate::model::PARAMETERS;
use crate::report::figure::Figure;
use crate::report::memo::{self, Heading, Memo};
use crate::report::text_table;
use crate::study::single::Single;
use crate::study::sweep::{Design, Settings};
use crate::words::{count, list};

const MOST_ROWS: usize = 40;

/// The plain command that gives the first row of `runs.csv`.
fn first_run(design: &Design) -> String {
    let (Settings { iters, until_settled, connectivity, seed, .. }, first) =
        (design.settings.clone(), &design.conditions[0]);
    let experiment = first.experiment(seed);
    let single = Single { experiment, source: None, iters, until_settled, every: None, connectivity };
    format!("biomat {} --emit none", single.flags().join(" "))
}

pub fn write(
    results: &Results,
    heading: &Heading,
    figures: &[Figure],
    path: &Path,
    out: &Path,
) -> Result<Memo> {
    let (design, rows) = (results.design, results.rows());
    let by_cover = |a: &&Row, b: &&Row| a.cover.mean.total_cmp(&b.cover.mean);
    let listed = PARAMETERS.iter().map(|setting| {
        let values = results.values(setting);
        let is_varied = results.varied.iter().any(|varied| varied.name == setting.name);
        let text = match &values[..] {
            [first, .., last] if values.len() > 12 => {
                format!("{} values, from {first} to {last}", values.len())
            }
            [_, _, ..] if !is_varied => format!("{}, as each condition implies", list(&values, "or")),
            _ => values.join(", "),
        };
        (setting.about.noun, text)
    });
    let facts = context! {
        settings => Serde(&design.settings),
        runs => design.runs(),
        conditions => rows.len(),
        varied => results.varied.iter().map(|setting| setting.about.noun).collect::<Vec<_>>(),
        listed_settings => Serde(listed.collect::<Vec<_>>()),
        mixes_orders => design.mixes_orders(),
        tied => Serde([rows.iter().min_by(by_cover), rows.iter().max_by(by_cover)].map(|end| rows.iter().filter(|row| end.is_some_and(|end| by_cover(row, &end).is_eq())).count() - 1)),
        lowest => Serde(rows.iter().min_by(by_cover)),
        highest => Serde(rows.iter().max_by(by_cover)),
        table => Serde((rows.len() <= MOST_ROWS).then_some(&rows)),
        figures => figures.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>(),
        command => format!("biomat sweep {}", design.settings.flags().join(" ")),
        first_run => first_run(design),
        ..Serde(heading)
    };
    memo::render("sweep.md", facts, &figures.iter().collect::<Vec<_>>(), &[], path, out)
}

pub fn size_of(design: &Design) -> String {
    let (conditions, replicates) = (design.conditions.len() as u64, design.settings.replicates);
    format!(
        "{}: {} x {}",
        count(design.runs(), "run"),
        count(conditions, "condition"),
        count(replicates.into(), "replicate")
    )
}

pub fn summary(results: &Results, path: &Path, out: &Path) -> String {
    let (design, rows) = (results.design, results.rows());
    let number =
        |value: Option<f64>, decimals| value.map_or("-".into(), |value| format!("{value:.decimals$}"));
    let cells = |Row { label, cover, patches, morans_i, .. }: &Row| {
        let interval = cover
            .low
            .zip(cover.high)
            .map_or("-".into(), |(low, high)| format!("{low:.0$} to {high:.0$}", cover.decimals + 2));
        let label = if label.is_empty() { design.conditions[0].model.to_string() } else { label.clone() };
        vec![
            label,
            number(Some(cover.mean), 3),
            number(cover.sd, 3),
            interval,
            number(Some(*patches), 1),
            number(*morans_i, 3),
        ]
    };
    let header = ["condition", "mean cover", "SD", "95% interval", "patches", "Moran's I"];
    let mut table = text_table(&header, rows.iter().take(MOST_ROWS).map(cells).collect());
    if rows.len() > MOST_ROWS {
        table += &format!("and {} more in summary.csv\n", rows.len() - MOST_ROWS);
    }
    let (first, last) = (design.settings.seed, design.settings.seed + (design.settings.replicates - 1));
    let (folder, page) = (out.join(""), out.join(memo::PAGE));
    format!(
        "{}, seeds {first} to {last}\n\n{table}\nFiles: {}\nMemo:  {} (or open {} in a browser)\n",
        size_of(design),
        folder.display(),
        path.display(),
        page.display()
    )
}
