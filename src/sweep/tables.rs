//! The columns of `runs.csv` and `summary.csv`.

use super::{Condition, Quantity, Replicate, Results, Settings};
use sim::model::{Choices, PARAMETERS, Parameter};
use sim::stats::{Measure, Moments, Stats};
use sim::table::Table;

/// A row of `runs.csv`.
pub type RunRow<'a> = (&'a Condition, Replicate);
/// A row of `summary.csv`.
pub type SummaryRow<'a> = (&'a Condition, Quantity, Moments);

/// A whole number keeps its point, and a small one gets an exponent.
fn notation(number: f64) -> String {
    format!("{number:?}")
}

fn of_parameters(parameters: impl Iterator<Item = &'static Parameter>) -> Table<'static, Choices> {
    parameters
        .fold(Table::default(), |table, parameter| table.columns((parameter.columns)(), |values| values))
}

/// The columns that both tables begin with.
pub fn conditions(settings: &Settings) -> Table<'static, Choices> {
    let connectivity = settings.connectivity as u8;
    of_parameters(PARAMETERS.iter().filter(|parameter| parameter.about.part.is_in_every_table()))
        .column("connectivity", move |_| connectivity)
        .with_notation(notation)
}

/// The rest of `runs.csv`, which is what a share stores.
pub fn replicates<'a>(settings: &Settings) -> Table<'a, RunRow<'a>> {
    let mut table = Table::<RunRow>::default()
        .column("replicate", |(_, run)| run.replicate)
        .column("seed", |(_, run)| run.seed)
        .column("settled_at", |(_, run)| run.settled_at)
        .column("period", |(_, run)| run.period)
        .column("iteration", |(_, run)| run.iteration)
        .columns(Stats::table(), |(_, run)| &run.stats)
        .columns(of_parameters(settings.last_parameters()), |(condition, _)| &condition.values);
    if settings.records_deaths() {
        table = table.column("died_at", |(_, run)| run.died_at);
    }
    if settings.site.has_damage {
        table = table.column("recovered_after", |(_, run)| run.recovered_after);
    }
    table
}

pub fn runs<'a>(settings: &Settings) -> Table<'a, RunRow<'a>> {
    Table::<RunRow>::default()
        .columns(conditions(settings), |(condition, _)| &condition.values)
        .columns(replicates(settings), |row| row)
}

/// The covers in rows that a share stored, perhaps on another machine.
pub fn stored_covers<'a>(settings: &'a Settings, rows: &'a [u8]) -> impl Iterator<Item = f64> {
    // Most chunks' covers are never asked for.
    std::iter::once(()).flat_map(move |()| {
        let place = replicates(settings).names().position(|name| name == Measure::Cover.column());
        let records = csv::ReaderBuilder::new().has_headers(false).from_reader(rows).into_records();
        records.filter_map(move |record| record.ok()?.get(place?)?.parse().ok())
    })
}

pub fn summary<'a>(settings: &Settings) -> Table<'a, SummaryRow<'a>> {
    Table::<SummaryRow>::default()
        .columns(conditions(settings), |(condition, ..)| &condition.values)
        .column("measure", |(_, quantity, _)| quantity.column().map(String::from))
        .column("n", |(.., moments)| moments.count())
        .column("mean", |(.., moments)| moments.mean())
        .column("sd", |(.., moments)| moments.sd())
        .column("ci95_low", |(_, quantity, moments)| quantity.interval(moments).map(|(low, _)| low))
        .column("ci95_high", |(_, quantity, moments)| quantity.interval(moments).map(|(_, high)| high))
        .columns(of_parameters(settings.last_parameters()), |(condition, ..)| &condition.values)
        .with_notation(notation)
}

pub fn summary_rows<'a>(results: &'a Results) -> impl Iterator<Item = SummaryRow<'a>> {
    let rows = results.iter().flat_map(|(condition, tally)| {
        Quantity::all().zip(&tally.0).map(move |(quantity, &moments)| (condition, quantity, moments))
    });
    rows.filter(|(_, quantity, _)| quantity.column().is_some())
}
