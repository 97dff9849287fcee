//! What is measured of one file.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Change;
use super::verdicts::{Arrangement, Form};
use crate::series::{Observation, Provenance, Timeline};
use sim::error::Result;
use sim::grid::Size;
use sim::model::{Scale, Unit};
use sim::stats::quadrat::{Blocks, Clumping, Patches};
use sim::stats::{Connectivity, Stats};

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
    pub pace: Option<Change>,
    pub clumping: Option<Clumping>,
    /// Half of the live cells lie in patches of this many or more.
    pub typical_patch: u64,
    pub patches_at_the_edge: u64,
    /// Some sizes of patch, from the smallest to the largest, with how many patches are at least that large.
    #[serde(skip)]
    pub at_least: Vec<(u64, u64)>,
    pub form: Form,
    pub arrangement: Arrangement,
    pub source: Provenance,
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
    pub fn sources(rows: &[Self]) -> Vec<&Provenance> {
        rows.iter().map(|row| &row.source).collect()
    }

    pub fn of(
        observation: &Observation,
        patches: &Patches,
        connectivity: Connectivity,
        timeline: Option<&Timeline>,
    ) -> Result<Self> {
        let Observation { quadrat, previous, source, .. } = observation;
        let (Size { rows, cols }, inside) = (quadrat.size(), quadrat.domain().count());
        let Stats { population, cover, largest_patch, edge_density, morans_i, spanning, .. } =
            Stats::of(quadrat.cells(), quadrat.domain(), connectivity, None)?;
        let (clumping, blocks, edges) = (quadrat.clumping()?, Blocks::of(quadrat), quadrat.edges()?);
        let pace = previous.as_ref().zip(timeline).map(|((since, before), timeline)| {
            Change::of(*since, before, quadrat, timeline.time(source.index) - timeline.time(*since))
        });
        let pace = pace.transpose()?;
        let change = pace.map(|pace| pace.overlap).filter(|overlap| overlap.cells > 0);
        let (mut sizes, mut patches_at_the_edge) = (Sizes::new(), 0);
        for patch in patches.iter() {
            *sizes.entry(patch.cells).or_default() += 1;
            patches_at_the_edge += u64::from(patch.touches_edge);
        }
        Ok(Self {
            file: source.origin.name.clone(),
            rows,
            cols,
            outside: quadrat.size().cells() - inside,
            threshold: source.origin.image.as_ref().and_then(|photo| photo.threshold),
            population,
            cover,
            patches: sizes.values().sum(),
            largest_patch,
            edge_density,
            morans_i,
            spanning: spanning.into(),
            clumping_p: clumping.map(|test| test.p_clumped),
            correlation_length: quadrat.correlation_length()?,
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
            pace,
            clumping,
            typical_patch: typical(&sizes, population),
            patches_at_the_edge,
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

/// How many patches there are of each size.
type Sizes = BTreeMap<u64, u64>;

fn typical(sizes: &Sizes, population: u64) -> u64 {
    let mut held = 0;
    for (&size, count) in sizes.iter().rev() {
        held += size * count;
        if 2 * held >= population {
            return size;
        }
    }
    0
}

/// Sizes are kept about a tenth apart, which is as fine as a chart can show.
fn at_least(sizes: &Sizes) -> Vec<(u64, u64)> {
    let (mut kept, mut left): (Vec<(u64, u64)>, u64) = (Vec::new(), sizes.values().sum());
    for (&size, &count) in sizes {
        let is_largest = count == left;
        if is_largest || kept.last().is_none_or(|&(last, _)| size > last + last / 10) {
            kept.push((size, left));
        }
        left -= count;
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(sorted: &[u64]) -> Sizes {
        sorted.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u64)).collect()
    }

    #[test]
    fn sizes_are_summed_up_from_the_smallest_to_the_largest() {
        let many = sizes(&[1, 1, 2, 100, 105, 120, 125, 125]);
        assert_eq!(at_least(&many), [(1, 8), (2, 6), (100, 5), (120, 3), (125, 2)]);
        assert_eq!((at_least(&sizes(&[])), at_least(&sizes(&[7, 7]))), (vec![], vec![(7, 2)]));
        let typical = |sorted: &[u64]| typical(&sizes(sorted), sorted.iter().sum());
        assert_eq!([typical(&[1, 1, 3, 5]), typical(&[1, 2, 3, 5]), typical(&[])], [5, 3, 0]);
    }
}
