//! Every patch with its outline and its place, from the runs of live cells in each row.

use std::ops::Range;

use super::Quadrat;
use crate::error::Result;
use crate::grid::{Grid, bits, reserve};
use crate::progress::Gauge;
use crate::stats::{Connectivity, patches};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Patch {
    pub cells: u64,
    /// The sides of its cells that face no live cell.
    pub perimeter: u64,
    /// The mean row of its cells.
    pub row: f64,
    pub col: f64,
    /// Whether it lies on the border or beside an outside cell, and so may go on unseen.
    pub touches_edge: bool,
}

struct Run {
    row: u32,
    start: u32,
    end: u32,
    /// The next run of its patch, in a ring.
    link: u32,
}

/// A plot's patches. Each is summed up from its runs when it is asked for, since there may be many millions.
pub struct Patches<'a> {
    quadrat: &'a Quadrat,
    runs: Vec<Run>,
    /// The first run of each.
    firsts: Vec<u32>,
}

impl Patches<'_> {
    /// In the order of their first cells, which is how SciPy numbers them.
    pub fn iter(&self) -> impl Iterator<Item = Patch> {
        self.firsts.iter().map(|&first| self.patch(first))
    }

    fn ring(&self, first: u32) -> impl Iterator<Item = &Run> {
        let next = move |run: &&Run| (run.link != first).then(|| &self.runs[run.link as usize]);
        std::iter::successors(Some(&self.runs[first as usize]), next)
    }

    fn patch(&self, first: u32) -> Patch {
        let mut patch = Patch::default();
        for &Run { row, start, end, .. } in self.ring(first) {
            let (row, cols, length) = (row as usize, start as usize..end as usize, u64::from(end - start));
            let under_live = row
                .checked_sub(1)
                .map_or(0, |above| bits::count(self.quadrat.cells().row(above), cols.clone()));
            patch.cells += length;
            patch.perimeter += 2 + 2 * (length - under_live);
            patch.row += (row as u64 * length) as f64;
            patch.col += (u64::from(start + end - 1) * length / 2) as f64;
            patch.touches_edge = patch.touches_edge || self.quadrat.is_at_the_edge(row, cols);
        }
        let cells = patch.cells as f64;
        Patch { row: patch.row / cells, col: patch.col / cells, ..patch }
    }
}

impl Quadrat {
    pub fn patches(&self, connectivity: Connectivity) -> Result<Patches<'_>> {
        let mut runs = runs_of(self.cells())?;
        let labels = patches::first_runs(self.cells(), connectivity, runs.len())?;
        runs.iter_mut().zip(labels).for_each(|(run, first)| run.link = first);
        let roots = runs.iter().zip(0..).filter(|(run, index)| run.link == *index).map(|(_, index)| index);
        let mut firsts = reserve(roots.clone().count() as u64, self.size())?;
        firsts.extend(roots);
        // From the last, put each run into its patch's ring, just after the first.
        for index in (0..runs.len()).rev() {
            let first = runs[index].link as usize;
            if first < index {
                runs[index].link = std::mem::replace(&mut runs[first].link, index as u32);
            }
        }
        Ok(Patches { quadrat: self, runs, firsts })
    }

    /// With no patch, and then no hole, of fewer than `least` cells. A hole's cells join by their sides.
    pub fn without_specks(self, least: u64, connectivity: Connectivity) -> Result<Self> {
        if least <= 1 {
            return Ok(self);
        }
        let opposite_of_large = |quadrat: Self, connectivity| {
            let (patches, mut opposite) = (quadrat.patches(connectivity)?, quadrat.cells.inverted()?);
            for &first in &patches.firsts {
                if patches.ring(first).map(|run| u64::from(run.end - run.start)).sum::<u64>() < least {
                    for run in patches.ring(first) {
                        bits::fill(opposite.row_mut(run.row as usize), run.start as usize..run.end as usize);
                    }
                }
            }
            Self::new(opposite, quadrat.inside)
        };
        opposite_of_large(opposite_of_large(self, connectivity)?, Connectivity::Four)
    }

    fn is_at_the_edge(&self, row: usize, cols: Range<usize>) -> bool {
        let is_cut = |inside: &Grid| {
            let beside =
                [(row - 1, cols.clone()), (row, cols.start - 1..cols.end + 1), (row + 1, cols.clone())];
            beside
                .into_iter()
                .any(|(row, cols)| bits::count(inside.row(row), cols.clone()) < cols.len() as u64)
        };
        let is_on_the_border =
            row == 0 || row + 1 == self.size().rows || cols.start == 0 || cols.end == self.size().cols;
        is_on_the_border || self.inside().is_some_and(is_cut)
    }
}

/// In reading order, and not yet linked.
fn runs_of(grid: &Grid) -> Result<Vec<Run>> {
    let size = grid.size();
    let bounds: u64 =
        (0..size.rows).flat_map(|row| changes(grid.row(row))).map(|word| u64::from(word.count_ones())).sum();
    let mut runs = reserve(bounds / 2, size)?;
    for row in Gauge::over("its patches", size.cells(), 0..size.rows) {
        let mut open = None;
        for (index, word) in changes(grid.row(row)).enumerate() {
            for col in bits::ones(word).map(|place| (64 * index + place) as u32) {
                match open.take() {
                    None => open = Some(col),
                    Some(start) => runs.push(Run { row: row as u32, start, end: col, link: 0 }),
                }
            }
        }
    }
    Ok(runs)
}

/// Marks each cell that differs from the one before it, up to an empty cell after the row's end.
fn changes(row: &[u64]) -> impl Iterator<Item = u64> {
    row.iter()
        .chain(&[0])
        .scan(0, |carry, &word| Some(word ^ (word << 1 | std::mem::replace(carry, word >> 63))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Size, Stream};
    use crate::stats::flood_fill::flood_fill;

    #[test]
    fn a_hole_counts_towards_the_perimeter_and_an_outside_cell_is_an_edge() {
        let quadrat = Quadrat::drawn("......... .###...x. .#.#..#.. .###....# ......#x. .........");
        let found = quadrat.patches(Connectivity::Four).unwrap();
        let found =
            Vec::from_iter(found.iter().map(|p| (p.cells, p.perimeter, p.row, p.col, p.touches_edge)));
        assert_eq!(
            found,
            [
                (8, 16, 2.0, 2.0, false),
                (1, 4, 2.0, 6.0, false),
                (1, 4, 3.0, 8.0, true),
                (1, 4, 4.0, 6.0, true)
            ]
        );
    }

    #[test]
    fn sizes_centres_and_order_equal_a_flood_fills() {
        for (cols, seed) in [1, 2, 63, 64, 65, 128, 200].into_iter().zip(0..) {
            for density in [0.0, 0.3, 0.45, 0.6, 1.0] {
                let board = Stream::new(seed).grid(Size::new(30, cols), Some(density)).unwrap();
                let quadrat = Quadrat::new(board, None).unwrap();
                for connectivity in [Connectivity::Four, Connectivity::Eight] {
                    let flooded = flood_fill(quadrat.cells(), quadrat.domain(), connectivity).unwrap();
                    let own = quadrat.patches(connectivity).unwrap();
                    assert_eq!(
                        Vec::from_iter(own.iter().map(|patch| (patch.cells, [patch.row, patch.col]))),
                        Vec::from_iter(flooded.iter().map(|patch| (patch.cells, patch.centre)))
                    );
                }
            }
        }
    }
}
