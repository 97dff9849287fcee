//! What the Python program in a memo's appendix needs to know.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::simulation::{Plan, Simulation};
use crate::output::file_names::run::START;
use sim::grid::{Grid, Rect, Size};
use sim::model::{Change, Edges, Rule, Update};

/// A start whose live cells fit in this is drawn in the program itself.
const LARGEST_PICTURE: Size = Size::new(60, 100);
/// A plain Python loop visits about this many cells in ten seconds.
const MOST_VISITS: u64 = 5_000_000;
/// matplotlib warns when more figures than this are open.
const MOST_WINDOWS: u64 = 20;
const MOST_VIEWED_CELLS: u64 = 1 << 22;

/// One `if` of the program, and one line of the memo's list of rules.
#[derive(Serialize)]
pub struct Clause {
    change: Change,
    counts: Vec<usize>,
    /// What `neighbors` must be, in Python.
    test: String,
}

pub fn clauses(rule: Rule) -> Vec<Clause> {
    let clause = |&change: &Change| {
        let applies = |&count: &usize| rule.change(change != Change::Birth, count) == Some(change);
        let counts: Vec<usize> = (0..=rule.neighbourhood().size()).filter(applies).collect();
        let test = match (change, &counts[..]) {
            (_, []) => return None,
            (Change::Isolation, [.., most]) => format!("< {}", most + 1),
            (Change::Crowding, [least, ..]) => format!("> {}", least - 1),
            (_, [only]) => format!("== {only}"),
            _ => format!("in {counts:?}"),
        };
        Some(Clause { change, counts, test })
    };
    Change::ALL.iter().filter_map(clause).collect()
}

#[derive(Serialize)]
struct Picture {
    top: i64,
    left: i64,
    rows: Vec<String>,
}

#[derive(Serialize)]
pub struct PythonAppendix {
    picture: Option<Picture>,
    start_copy: String,
    /// By their flags.
    map_copies: BTreeMap<&'static str, String>,
    /// On infinite edges, the part of the plane that the plots show, counted from the start's corner.
    view: Option<Rect>,
    count_every: u64,
    plot_every: u64,
    marker_size: String,
    is_animated: bool,
    whole_arrays: bool,
    is_slow: bool,
}

impl PythonAppendix {
    pub fn new(simulation: &Simulation, plan: &Plan, window: Rect, out: &Path) -> Self {
        let Simulation { experiment, site_plan, .. } = simulation;
        let (model, start) = (experiment.model, experiment.given_start());
        let corner = start.map_or(experiment.size().at(0, 0), Grid::frame);
        let is_viewed = model.edges() == Edges::Infinite && window.size.cells() <= MOST_VIEWED_CELLS;
        let visits = window.size.cells().saturating_mul(plan.measured.last);
        let whole_arrays = visits > MOST_VISITS && model.update() == Update::Synchronous;
        let marker_size = (250.0 / window.size.rows.max(window.size.cols) as f64).clamp(0.1, 10.0);
        // JSON's way of quoting a string is also Python's.
        let quoted = |name: &str| serde_json::Value::from(out.join(name).to_string_lossy()).to_string();
        Self {
            picture: start.and_then(picture),
            start_copy: quoted(START),
            map_copies: site_plan.copies().map(|copy| (copy.word(), quoted(&copy.name()))).collect(),
            view: is_viewed.then(|| window.size.at(window.top - corner.top, window.left - corner.left)),
            count_every: plan.measured.every,
            plot_every: plan.plotted.every,
            marker_size: ((10.0 * marker_size).round() / 10.0).to_string(),
            is_animated: plan.plotted.count() > MOST_WINDOWS,
            whole_arrays,
            is_slow: visits / if whole_arrays { 100 } else { 1 } > MOST_VISITS,
        }
    }
}

fn picture(start: &Grid) -> Option<Picture> {
    let bounds = start.bounds().unwrap_or(start.frame().centred(Size::new(1, 1)));
    let cells = LARGEST_PICTURE.holds(bounds.size).then(|| start.reframed(bounds))?.ok()?;
    let rows = (0..bounds.size.rows).map(|row| cells.row_text(row, '#', '.')).collect();
    Some(Picture { top: bounds.top - start.frame().top, left: bounds.left - start.frame().left, rows })
}
