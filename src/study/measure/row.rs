//! What is measured of one file.

use serde::Serialize;

use super::verdicts::{Arrangement, Form};
use crate::analysis::plot::{Blocks, Clumping, Overlap, Patch, Shift};
use crate::analysis::{Connectivity, Stats};
use crate::error::Result;
use crate::grid::Size;
use crate::model::{Scale, Unit};
use crate::study::views::{Source, View};

/// The columns of `measures.csv` under their names, and what the memo needs besides. `None` means undefined.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub file: String,
    pub rows: usize,
    pub cols: usize,
    pub outside: u64,
    pub threshold: Option<f64>,
    pub population: u64,
    pub cover: f64,
    pub patches: u64,
    pub largest_patch: u64,
    pub edge_density: f64,
    pub morans_i: Option<f64>,
    pub spanning: u8,
    pub clumping_p: Option<f64>,
    pub correlation_length: Option<f64>,
    pub block_variance: Option<f64>,
    pub block_skewness: Option<f64>,
    pub gained: Option<u64>,
    pub lost: Option<u64>,
    #[serde(flatten)]
    pub in_units: Option<InUnits>,

    /// The cells that it shares with the file before it in a series, of which some were gained and lost.
    pub compared: Option<u64>,
    pub clumping: Option<Clumping>,
    /// Half of the live cells lie in patches of this many or more.
    pub typical_patch: u64,
    pub patches_at_the_edge: u64,
    /// Some sizes of patch, from the smallest to the largest, with how many patches are at least that large.
    #[serde(skip)]
    pub at_least: Vec<(u64, u64)>,
    pub form: Form,
    pub arrangement: Arrangement,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct InUnits {
    pub cell_size: f64,
    pub unit: Unit,
    pub live_area: f64,
    pub largest_patch_area: f64,
    pub edge_length: f64,
}

impl Row {
    pub fn sources(rows: &[Self]) -> Vec<&Source> {
        rows.iter().map(|row| &row.source).collect()
    }

    pub(super) fn of(view: &View, patches: &[Patch], connectivity: Connectivity) -> Result<Self> {
        let View { plot, previous, source, .. } = view;
        let (Size { rows, cols }, inside) = (plot.size(), plot.domain().count());
        let Stats { population, cover, largest_patch, edge_density, morans_i, spanning, .. } =
            Stats::of(plot.cells(), plot.domain(), connectivity, None)?;
        let (clumping, blocks, edges) = (plot.clumping()?, Blocks::of(plot), plot.edges()?);
        let change = previous.as_ref().map(|previous| Overlap::of(previous, plot, Shift::NONE));
        let mut sizes = Vec::from_iter(patches.iter().map(|patch| patch.cells));
        sizes.sort_unstable();
        Ok(Self {
            file: source.origin.name.clone(),
            rows,
            cols,
            outside: plot.size().cells() - inside,
            threshold: source.origin.image.as_ref().map(|photo| photo.threshold),
            population,
            cover,
            patches: patches.len() as u64,
            largest_patch,
            edge_density,
            morans_i,
            spanning: spanning.into(),
            clumping_p: clumping.map(|test| test.p_clumped),
            correlation_length: plot.correlation_length()?,
            block_variance: blocks.variance(),
            block_skewness: blocks.skewness(),
            gained: change.map(|change| change.gained()),
            lost: change.map(|change| change.lost()),
            in_units: source.scale.map(|Scale { side, unit }| InUnits {
                cell_size: side,
                unit,
                live_area: population as f64 * (side * side),
                largest_patch_area: largest_patch as f64 * (side * side),
                edge_length: edges as f64 * side,
            }),
            compared: change.map(|change| change.cells),
            clumping,
            typical_patch: typical(&sizes, population),
            patches_at_the_edge: patches.iter().filter(|patch| patch.touches_edge).count() as u64,
            at_least: at_least(&sizes),
            form: Form::of(inside, population, largest_patch),
            arrangement: Arrangement::of(population.min(inside - population), morans_i.zip(clumping)),
            source: source.clone(),
        })
    }

    /// Cells that were gained or lost, as a share of those that were compared.
    pub fn share_of_compared(&self, cells: Option<u64>) -> Option<f64> {
        Some(cells? as f64 / self.compared.filter(|&compared| compared > 0)? as f64)
    }
}

fn typical(sorted: &[u64], population: u64) -> u64 {
    let mut held = 0;
    let holds_half = |&size: &u64| {
        held += size;
        2 * held >= population
    };
    sorted.iter().rev().copied().find(holds_half).unwrap_or(0)
}

/// Sizes are kept about a tenth apart, which is as fine as a chart can show.
fn at_least(sorted: &[u64]) -> Vec<(u64, u64)> {
    let next = |&at: &usize| {
        let beyond = sorted.partition_point(|&size| size <= sorted[at] + sorted[at] / 10);
        let first_of_its_size =
            sorted.partition_point(|size| Some(size) < sorted.get(beyond).or(sorted.last()));
        (first_of_its_size > at).then_some(first_of_its_size)
    };
    let places = std::iter::successors((!sorted.is_empty()).then_some(0), next);
    places.map(|at| (sorted[at], (sorted.len() - at) as u64)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_summed_up_from_the_smallest_to_the_largest() {
        assert_eq!(
            at_least(&[1, 1, 2, 100, 105, 120, 125, 125]),
            [(1, 8), (2, 6), (100, 5), (120, 3), (125, 2)]
        );
        assert_eq!((at_least(&[]), at_least(&[7, 7])), (vec![], vec![(7, 2)]));
        assert_eq!([typical(&[1, 1, 3, 5], 10), typical(&[1, 2, 3, 5], 11), typical(&[], 0)], [5, 3, 0]);
    }
}
