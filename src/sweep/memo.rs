//! What a sweep says: its memo, and the lines that it prints.

use std::path::Path;

use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

use super::figures::{self, Arrangement};
use super::options::SweepOptions;
use super::ratio::Ratio;
use super::verdicts::Difference;
use super::{Condition, Design, Quantity, Results, Tally};
use crate::chart::{Draw, Figure};
use crate::memo::columns::aligned;
use crate::memo::{Heading, Memo, OutputPaths, Templates, Text, numbers, templates};
use crate::options::experiment::run_command;
use crate::options::parameters::Parameters;
use crate::options::{Options, command_line};
use sim::error::Result;
use sim::model::{Choices, PARAMETERS, Parameter, Part};
use sim::stats::Measure;
use sim::wording::{count, list, percent};

const TEMPLATES: Templates = templates!("memo.md" "settings.md" "summary.md");

const MOST_ROWS: usize = 40;

/// A row of the memo's and the terminal's table.
#[derive(Serialize)]
struct Row {
    label: String,
    cover: Cover,
    patches: f64,
    morans_i: Option<f64>,
    spanning: f64,
    /// The share of runs that were seen to repeat. Random updates have none.
    repeated: Option<f64>,
    died: f64,
    /// The mean over the runs that got there.
    recovered_after: Option<f64>,
    unhealed: u64,
    cleared_nothing: u64,
}

/// The interval is clipped to what a cover can be.
#[derive(Serialize)]
struct Cover {
    mean: f64,
    sd: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    /// Enough decimals of a percentage to tell the interval's ends apart.
    decimals: usize,
}

fn rows(results: &Results) -> Vec<Row> {
    let varied = results.design.varied();
    let row = |(condition, tally): (&Condition, &Tally)| {
        let (cover, mean) = (tally.measure(Measure::Cover), |name| tally.measure(name).mean());
        let (low, high) = cover.ci95().map(|(low, high)| (low.max(0.0), high.min(1.0))).unzip();
        let width = low.zip(high).map(|(low, high)| 100.0 * (high - low)).filter(|&width| width > 0.0);
        let decimals = width.map_or(1.0, |width| (-width.log10()).ceil()).clamp(1.0, 4.0) as usize;
        let repeated = tally.moments(Quantity::Period).count() as f64 / cover.count() as f64;
        Row {
            label: condition.label(&varied),
            cover: Cover { mean: tally.mean_cover(), sd: cover.sd(), low, high, decimals },
            patches: mean(Measure::Patches).unwrap_or_default(),
            morans_i: mean(Measure::MoransI),
            spanning: mean(Measure::Spanning).unwrap_or_default(),
            repeated: (!condition.model.is_stochastic()).then_some(repeated),
            died: tally.moments(Quantity::DiedAt).count() as f64 / cover.count() as f64,
            recovered_after: tally.moments(Quantity::RecoveredAfter).mean(),
            cleared_nothing: tally.moments(Quantity::ClearedNothing).count(),
            unhealed: tally.moments(Quantity::Unhealed).count(),
        }
    };
    results.iter().map(row).collect()
}

/// A setting's row in the memo's table of settings, if it has one.
fn listed(design: &Design, setting: &Parameter) -> Option<(&'static str, String)> {
    let values = design.values(setting);
    let is_varied = design.varied().iter().any(|varied| varied.name == setting.name);
    let text = match &values[..] {
        [] => return None,
        _ if setting.name == "density" && design.settings.init.is_some() => return None,
        [first, .., last] if values.len() > 12 => format!("{} values, from {first} to {last}", values.len()),
        [_, _, ..] if !is_varied => format!("{}, following from the other settings", list(&values, "or")),
        _ if design.conditions.iter().all(|one| (setting.value)(&one.values).is_none()) => {
            "a coin toss".into()
        }
        _ => values.join(", "),
    };
    Some((setting.about.noun, text))
}

/// The plain command that gives the first row of `runs.csv`.
fn first_run(design: &Design, out: &Path) -> String {
    let (settings, first) = (&design.settings, &design.conditions[0]);
    // A start's copy has a say in whatever the flags leave open.
    let model = if settings.init.is_some() { first.model.into() } else { first.model.fewest_choices() };
    let Choices { size, density, warming, damage, .. } = first.values;
    let sweep = SweepOptions::of(settings, out);
    let choices = Choices { size, density, warming, damage, ..model };
    let parameters = Parameters::new(choices, sweep.parameters.damage_map.clone());
    run_command(SweepOptions { parameters, replicates: None, ..sweep }.flags(out)) + " --emit none"
}

pub fn write(
    results: &Results,
    heading: &Heading,
    svg: bool,
    places: &OutputPaths,
) -> Result<(Memo, Vec<Figure>)> {
    let (design, rows) = (results.design, rows(results));
    let verdicts = results.verdicts();
    let ends = [verdicts.least_cover, verdicts.most_cover].map(|condition| &rows[condition]);
    let listed_settings = Vec::from_iter(PARAMETERS.iter().filter_map(|setting| listed(design, setting)));
    let healing = verdicts.recoveries.as_ref().and_then(|found| found.extremes);
    let flags = SweepOptions::of(&design.settings, &places.out).flags(&places.out);
    let facts = context! {
            settings => Serde(&design.settings),
            site => Serde(&design.settings.site),
            healing => Serde(healing.map(|ends| ends.map(|end| &rows[end]))),
            reads_copies => design.settings.init.is_some() || design.settings.site.copies().next().is_some(),
            runs => design.runs(),
            conditions => rows.len(),
            varied => design.varied().iter().map(|setting| setting.about.noun).collect::<Vec<_>>(),
            listed_settings => Serde(listed_settings),
            used_values => Vec::from_iter(Parameter::of(Part::Model).flat_map(|setting| design.values(setting))),
            is_full => design.is_full(),
            mixes_orders => design.mixes_orders(),
            verdicts => Serde(&verdicts),
    ratio => Serde(if verdicts.difference == Difference::Unclear { None } else { Ratio::of(results)? }),
            extremes => Serde(ends),
            tied => Serde(ends.map(|end| rows.iter().filter(|row| row.cover.mean == end.cover.mean).count() - 1)),
            table => Serde((rows.len() <= MOST_ROWS).then_some(&rows)),
            curves => Arrangement::of(design).map(|arranged| context! {
                along => arranged.along.about.noun,
                panels => Vec::from_iter(arranged.by_panel.iter().map(|setting| setting.about.noun)),
            }),
            charted_runs => results.covers.len(),
            command => format!("biomat sweep {}", command_line(&flags)),
            first_run => first_run(design, &places.out),
            ..Serde(heading)
        };
    let text = Text::of(TEMPLATES, facts, places)?;
    let drawn =
        text.figures.iter().filter_map(|name| Some((name, figures::draw(name, results, &verdicts.effects)?)));
    let figures =
        drawn.map(|(name, sheet)| sheet.files(name, true, svg)).collect::<Result<Vec<_>>>()?.concat();
    Ok((Memo::new(&text, &Vec::from_iter(&figures), &[]), figures))
}

pub fn size_of(design: &Design) -> String {
    let conditions = count(design.conditions.len() as u64, "condition");
    let replicates = count(design.settings.replicates.into(), "replicate");
    format!("{}: {conditions} x {replicates}", count(design.runs(), "run"))
}

pub fn summary(results: &Results) -> String {
    let (design, rows) = (results.design, rows(results));
    let number =
        |value: Option<f64>, decimals| value.map_or("-".into(), |value| numbers::decimal(value, decimals));
    let cells = |Row { label, cover, patches, morans_i, died, recovered_after, .. }: &Row| {
        let ends = cover.low.zip(cover.high);
        let interval =
            ends.map_or("-".into(), |(low, high)| format!("{low:.0$} to {high:.0$}", cover.decimals + 2));
        let label = if label.is_empty() { design.conditions[0].model.to_string() } else { label.clone() };
        let [mean, sd, morans_i] = [Some(cover.mean), cover.sd, *morans_i].map(|value| number(value, 3));
        let [patches, healed_in] = [Some(*patches), *recovered_after].map(|value| number(value, 1));
        vec![label, mean, sd, interval, patches, morans_i, percent(*died), healed_in]
    };
    let mut header = vec!["condition", "mean cover", "SD", "95% interval", "patches", "Moran's I"];
    header.extend(design.settings.records_deaths().then_some("died out"));
    header.extend(design.settings.site.has_damage.then_some("healed in"));
    let mut table = aligned(&header, rows.iter().take(MOST_ROWS).map(cells).collect());
    if rows.len() > MOST_ROWS {
        table += &format!("and {} more in summary.csv\n", rows.len() - MOST_ROWS);
    }
    let (first, last) = (design.settings.seed, design.settings.seed + (design.settings.replicates - 1));
    format!("{}, seeds {first} to {last}\n\n{table}", size_of(design))
}
