//! Connected patches, found a few rows at a time.
//!
//! Each unbroken run of live cells is a node of a union-find forest, and runs that touch in
//! neighbouring rows are joined. Patches that can no longer grow are handed over from time to
//! time, so memory does not grow with the board's area.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::Connectivity;
use super::run_lengths::Batch;
use crate::error::Result;
use crate::grid::{Grid, reserve};
use crate::progress::Gauge;

/// Finished patches are handed over after this many runs, which keeps the forest in the cache.
const RUNS_BETWEEN_HARVESTS: usize = 1 << 14;
const BATCH_CELLS: usize = 1 << 11;

/// A parent is never newer than its child, so a patch's root is its oldest node.
struct Forest {
    parents: Vec<u32>,
    sizes: Vec<u64>,
}

impl Forest {
    #[inline(always)]
    fn root(&mut self, mut node: usize) -> usize {
        while self.parents[node] as usize != node {
            self.parents[node] = self.parents[self.parents[node] as usize];
            node = self.parents[node] as usize;
        }
        node
    }

    #[inline(always)]
    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    /// Makes every size that has no node yet a patch of its own.
    #[inline(always)]
    fn plant(&mut self) {
        self.parents.extend(self.parents.len() as u32..self.sizes.len() as u32);
    }

    /// Moves the sizes of the nodes from `first` on to their roots, or to a node before `first`.
    #[inline(always)]
    fn gather_sizes(&mut self, first: usize) {
        let sizes = &mut self.sizes[..self.parents.len()];
        for (node, &parent) in self.parents.iter().enumerate().skip(first).rev() {
            sizes[parent as usize] += std::mem::take(&mut sizes[node]);
        }
    }

    /// Drops the nodes from `kept` up to `open`, handing over each patch that has no other node.
    #[inline(always)]
    fn harvest(&mut self, kept: usize, open: usize, finished: &mut impl FnMut(&[u64])) {
        self.gather_sizes(kept);
        let mut renamed: Vec<u32> = (0..self.sizes.len() as u32).collect();
        let mut survivors = Vec::with_capacity(self.sizes.len() - open);
        for node in open..self.sizes.len() {
            let root = self.root(node);
            let size = if root < kept { 0 } else { std::mem::take(&mut self.sizes[root]) };
            if size > 0 {
                renamed[root] = (kept + survivors.len()) as u32;
            }
            survivors.push((renamed[root], size));
        }
        finished(&self.sizes[kept..]);
        self.parents.splice(kept.., survivors.iter().map(|&(parent, _)| parent));
        self.sizes.splice(kept.., survivors.iter().map(|&(_, size)| size));
    }

    /// Adds a node for each run of the batch, and joins those that touch.
    #[inline(always)]
    fn add(&mut self, batch: &Batch) {
        self.sizes.extend(batch.lengths());
        self.plant();
        self.join_touching(batch);
    }

    #[inline(always)]
    fn join_touching(&mut self, batch: &Batch) {
        let ([firsts, others], parents) = (batch.touches(), &mut self.parents[..]);
        for (upper, lower) in firsts {
            parents[lower] = parents[upper];
        }
        for (upper, lower) in others {
            self.join(upper, lower);
        }
    }
}

/// Hands each patch's size to `finished` once, in batches among zeros, which mean nothing.
/// Returns whether a patch joins the top row to the bottom row without wrapping.
pub fn find(
    grid: &Grid,
    connectivity: Connectivity,
    wrap: bool,
    mut finished: impl FnMut(&[u64]),
) -> Result<bool> {
    dispatch!(Level::new(), _simd => label(grid, connectivity, wrap, &mut finished))
}

#[inline(always)]
fn label(
    grid: &Grid,
    connectivity: Connectivity,
    wrap: bool,
    finished: &mut impl FnMut(&[u64]),
) -> Result<bool> {
    let (rows, cols) = (grid.size().rows, grid.size().cols);
    let expected_runs = (grid.size().cells() / 2).min(2 * RUNS_BETWEEN_HARVESTS as u64) as usize;
    let mut forest =
        Forest { parents: Vec::with_capacity(expected_runs), sizes: Vec::with_capacity(expected_runs) };
    let batch_rows = (BATCH_CELLS / cols).clamp(1, rows);
    let mut batch = Batch::new(batch_rows, cols, connectivity);

    // The top row's runs are never harvested. On a torus, nor is a node for each end of each row.
    let nothing = vec![0; grid.row(0).len()];
    batch.begin_under(&nothing, 0);
    let top_runs = batch.add(&nothing, grid.row(0), 0);
    forest.add(&batch);
    let row_end = |row: usize, col: usize| top_runs + 2 * row + usize::from(col > 0);
    let kept = if wrap { row_end(rows, 0) } else { top_runs };
    forest.sizes.resize(kept, 0);
    forest.plant();

    let mut at_ends = Vec::new();
    let note_ends = |row: usize, runs: &Range<usize>, at_ends: &mut Vec<_>| {
        at_ends.extend(grid.get(row, 0).then(|| (row_end(row, 0), runs.start)));
        at_ends.extend(grid.get(row, cols - 1).then(|| (row_end(row, cols - 1), runs.end - 1)));
    };
    let mut runs = 0..top_runs;
    let gauge = Gauge::new("measuring", rows as u64, grid.size().cells());
    for top in (1..=rows).step_by(batch_rows) {
        gauge.at(top as u64)?;
        batch.begin_under(grid.row(top - 1), runs.start);
        let mut next = forest.sizes.len();
        for row in top..=rows.min(top + batch_rows - 1) {
            if wrap {
                note_ends(row - 1, &runs, &mut at_ends);
            }
            if row < rows {
                runs = next..batch.add(grid.row(row - 1), grid.row(row), next);
                next = runs.end;
            }
        }
        forest.add(&batch);
        at_ends.drain(..).for_each(|(end, run)| forest.join(end, run));
        if runs.start > kept + RUNS_BETWEEN_HARVESTS.max(4 * runs.len()) {
            forest.harvest(kept, runs.start, finished);
            runs = kept..forest.sizes.len();
        }
    }

    let spanning = runs.clone().any(|node| forest.root(node) < top_runs);
    if wrap {
        batch.begin_under(grid.row(0), 0);
        batch.add(grid.row(0), grid.row(rows - 1), runs.start);
        batch.touches().into_iter().flatten().for_each(|(top, bottom)| forest.join(top, bottom));
        let reach = if connectivity == Connectivity::Eight { 0..3 } else { 1..2 };
        for row in (0..rows).filter(|&row| grid.get(row, 0)) {
            let across = reach.clone().map(|step| (row + rows + step - 1) % rows);
            for other in across.filter(|&other| grid.get(other, cols - 1)) {
                forest.join(row_end(row, 0), row_end(other, cols - 1));
            }
        }
    }
    forest.gather_sizes(0);
    finished(&forest.sizes);
    Ok(spanning)
}

/// For each of the board's `runs`, in reading order, the first run of its patch. Nothing wraps.
pub(super) fn first_runs(grid: &Grid, connectivity: Connectivity, runs: usize) -> Result<Vec<u32>> {
    let size = grid.size();
    let mut forest = Forest { parents: reserve(runs as u64, size)?, sizes: Vec::new() };
    let (mut batch, nothing) = (Batch::new(1, size.cols, connectivity), vec![0; grid.row(0).len()]);
    let (mut above, mut first_above) = (&nothing[..], 0);
    let gauge = Gauge::new("its patches", size.rows as u64, size.cells());
    for row in 0..size.rows {
        gauge.at(row as u64)?;
        let first = forest.parents.len();
        batch.begin_under(above, first_above);
        forest.parents.extend(first as u32..batch.add(above, grid.row(row), first) as u32);
        forest.join_touching(&batch);
        (above, first_above) = (grid.row(row), first);
    }
    let mut firsts = forest.parents;
    for run in 0..firsts.len() {
        firsts[run] = firsts[firsts[run] as usize];
    }
    Ok(firsts)
}

/// The sizes of all patches, largest first.
pub fn sizes(grid: &Grid, connectivity: Connectivity, wrap: bool) -> Result<Vec<u64>> {
    let mut sizes: Vec<u64> = Vec::new();
    find(grid, connectivity, wrap, |batch| sizes.extend(batch.iter().filter(|&&size| size > 0)))?;
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    Ok(sizes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Size, Stream};
    use crate::model::Edges;
    use crate::stats::Domain;
    use crate::stats::flood_fill::flood_fill;

    /// Patch sizes, and whether one reaches from the top row to the bottom row.
    fn flooded(grid: &Grid, connectivity: Connectivity, wraps: bool) -> (Vec<u64>, bool) {
        let domain = Domain::updated(grid.frame(), if wraps { Edges::Torus } else { Edges::Dead });
        let patches = flood_fill(grid, domain, connectivity).unwrap();
        let mut sizes = Vec::from_iter(patches.iter().map(|patch| patch.cells));
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        (sizes, patches.iter().any(|patch| patch.bounds.size.rows == grid.size().rows))
    }

    #[test]
    fn patches_equal_a_flood_fill() {
        let small = (1..6)
            .flat_map(|rows| [1, 2, 3, 7, 23, 24, 63, 64, 65, 128, 130].map(|cols| Size::new(rows, cols)));
        let harvested = [Size::new(700, 300), Size::new(40_000, 6), Size::new(5, 17_024)];
        for (seed, size) in small.chain(harvested).enumerate() {
            for density in [0.0, 0.2, 0.42, 0.6, 0.8, 1.0] {
                let grid = Stream::new(seed as u32).grid(size, Some(density)).unwrap();
                for connectivity in [Connectivity::Four, Connectivity::Eight] {
                    let spanning = flooded(&grid, connectivity, false).1;
                    for wrap in [false, true] {
                        let case = format!("{connectivity:?}, wrap {wrap}, {grid:?}");
                        let expected = flooded(&grid, connectivity, wrap).0;
                        assert!(sizes(&grid, connectivity, wrap).unwrap() == expected, "{case}");
                        assert_eq!(find(&grid, connectivity, wrap, |_| ()).unwrap(), spanning, "{case}");
                    }
                }
            }
        }
    }
}
