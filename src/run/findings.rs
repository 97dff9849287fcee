//! What one run found, as data: its results, the side experiments behind its memo, and the verdicts on both.

use serde::Serialize;

use super::side_experiments::SideExperiments;
use super::verdicts::Verdicts;
use sim::grid::Grid;
use sim::run::Settled;
use sim::run::recovery::Recovery;
use sim::run::trajectory::Stopped;
use sim::stats::Stats;
use sim::table::Table;

/// A row of `stats.csv`.
#[derive(Clone, Copy, Serialize)]
pub struct Row {
    pub iteration: u64,
    #[serde(flatten)]
    pub stats: Stats,
}

impl Row {
    pub fn table() -> Table<'static, Self> {
        Table::<Self>::default()
            .column("iteration", |row| row.iteration)
            .columns(Stats::table(), |row| &row.stats)
    }
}

/// Nothing here grows with the number of iterations.
#[derive(Serialize)]
pub struct Results {
    pub last: Row,
    /// Known if the run or a side experiment followed this very board until it settled.
    pub settled: Option<Settled>,
    /// Why an open-ended run ended without settling.
    pub stopped: Option<Stopped>,
    #[serde(flatten)]
    pub recovery: Option<Recovery>,
    /// A few evenly spaced rows, the first and last among them.
    pub iterations: Vec<Row>,
    /// Enough rows for a chart, if the run was to be explained.
    #[serde(skip)]
    pub history: Vec<Row>,
    #[serde(skip)]
    pub board: Grid,
}

#[derive(Serialize)]
pub struct Findings {
    pub results: Results,
    pub evidence: Option<SideExperiments>,
    pub verdicts: Option<Verdicts>,
}
