//! What the plots show: what died, what lasted, and where the large patches lie.

use std::collections::BTreeMap;

use serde::Serialize;

use sim::error::Result;
use sim::grid::{Grid, Size};
use sim::model::named::named;
use sim::model::{Change, Edges};
use sim::run::Experiment;
use sim::stats::flood_fill::{Patch, flood_fill};
use sim::stats::{Connectivity, Vicinity};

/// A larger board is too slow to go through cell by cell, and its plots show no single cells.
const MOST_CELLS: u64 = 512 * 512;
const MOST_PATCHES: usize = 2;

named! {
    /// The ninth of the board in which a patch's middle lies.
    Region { TopLeft, Top, TopRight, Left, Middle, Right, BottomLeft, Bottom, BottomRight }
}

#[derive(Serialize)]
pub struct PlacedPatch {
    #[serde(flatten)]
    pub patch: Patch,
    /// Unset if the patch wraps, or reaches over most of the board both ways.
    pub region: Option<Region>,
}

#[derive(Serialize)]
pub struct SpatialSummary {
    /// How many cells changed in the first iteration, for each cause, unless damage is one.
    pub first_changes: Option<BTreeMap<Change, usize>>,
    pub alive_at_both_ends: u64,
    /// Of the last board, largest first.
    pub largest_patches: Vec<PlacedPatch>,
    pub rim_cells: u64,
    /// The patches that lie wholly in the rim.
    pub rim_patches: usize,
}

pub fn paint(
    experiment: &Experiment,
    last: &Grid,
    connectivity: Connectivity,
) -> Result<Option<SpatialSummary>> {
    if experiment.size().cells().max(last.size().cells()) > MOST_CELLS {
        return Ok(None);
    }
    let start = experiment.board_at(0)?;
    let is_by_rule = experiment.damage().is_none_or(|damage| damage.at != 1);
    let mut patches = flood_fill(last, experiment.domain(last), connectivity)?;
    patches.sort_by_key(|patch| std::cmp::Reverse(patch.cells));
    let placed = |&patch: &Patch| PlacedPatch { patch, region: region(&patch, last.size()) };
    Ok(Some(SpatialSummary {
        first_changes: is_by_rule.then(|| first_changes(experiment, &start)).transpose()?,
        alive_at_both_ends: start.reframed(last.frame())?.overlap(last),
        largest_patches: patches.iter().take(MOST_PATCHES).map(placed).collect(),
        rim_cells: patches.iter().map(|patch| patch.cells - patch.in_domain).sum(),
        rim_patches: patches.iter().filter(|patch| patch.in_domain == 0).count(),
    }))
}

fn first_changes(experiment: &Experiment, start: &Grid) -> Result<BTreeMap<Change, usize>> {
    let (model, next) = (experiment.model, experiment.board_at(1)?);
    let frame = if model.edges() == Edges::Infinite { start.frame().grown(1) } else { start.frame() };
    let (before, after) = (start.reframed(frame)?, next.reframed(frame)?);
    let cause = |cell: (usize, usize)| match (model.chances(), before.get(cell.0, cell.1)) {
        (Some(_), alive) => Some(if alive { Change::Death } else { Change::Birth }),
        (None, alive) => {
            model.rule().change(alive, Vicinity::of(cell, model, &before, &after).live_neighbours)
        }
    };
    let mut counts = BTreeMap::from_iter(Change::ALL.iter().map(|&change| (change, 0)));
    for change in before.combined(&after, |before, after| before ^ after)?.live_cells().filter_map(cause) {
        *counts.entry(change).or_default() += 1;
    }
    Ok(counts)
}

fn region(&Patch { bounds, centre: [row, col], wraps, .. }: &Patch, board: Size) -> Option<Region> {
    let is_everywhere = 3 * bounds.size.rows > 2 * board.rows && 3 * bounds.size.cols > 2 * board.cols;
    let third = |place: f64, length: usize| (3.0 * (place + 0.5) / length as f64) as usize;
    (!wraps && !is_everywhere).then(|| Region::ALL[3 * third(row, board.rows) + third(col, board.cols)])
}
