//! Patches found plainly, a cell at a time. Tests hold the far faster `patches` equal to this.

use serde::Serialize;

use super::{Connectivity, Domain};
use crate::error::Result;
use crate::grid::{Grid, Rect, Size};
use crate::model::Neighbourhood;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Patch {
    pub cells: u64,
    pub bounds: Rect,
    /// The mean row and column of its cells, from the board's corner.
    pub centre: [f64; 2],
    /// Whether it joins across opposite borders.
    pub wraps: bool,
    /// How many of its cells are the domain's.
    pub in_domain: u64,
}

/// In the order of their first cells.
pub fn flood_fill(grid: &Grid, domain: Domain, connectivity: Connectivity) -> Result<Vec<Patch>> {
    let (frame, steps) = (grid.frame(), &Neighbourhood::Moore.offsets()[..connectivity as usize]);
    let on_plane =
        |(row, col): (usize, usize)| Size::new(1, 1).at(frame.top + row as i64, frame.left + col as i64);
    let (mut unseen, mut patches) = (grid.try_clone()?, Vec::new());
    for first in grid.live_cells() {
        if !unseen.get(first.0, first.1) {
            continue;
        }
        unseen.set(first.0, first.1, false);
        let mut patch =
            Patch { cells: 0, bounds: on_plane(first), centre: [0.0; 2], wraps: false, in_domain: 0 };
        let mut open = vec![first];
        while let Some(cell) = open.pop() {
            patch.cells += 1;
            patch.centre = [patch.centre[0] + cell.0 as f64, patch.centre[1] + cell.1 as f64];
            patch.bounds = patch.bounds.union(on_plane(cell));
            patch.in_domain += u64::from(domain.cells.contains(on_plane(cell)));
            for (down, right) in steps {
                let beside = (cell.0 as isize + down, cell.1 as isize + right);
                let row = beside.0.rem_euclid(frame.size.rows as isize) as usize;
                let col = beside.1.rem_euclid(frame.size.cols as isize) as usize;
                let crosses = (row as isize, col as isize) != beside;
                patch.wraps |= crosses && domain.wraps && grid.get(row, col);
                if (domain.wraps || !crosses) && unseen.get(row, col) {
                    unseen.set(row, col, false);
                    open.push((row, col));
                }
            }
        }
        patches.push(Patch { centre: patch.centre.map(|sum| sum / patch.cells as f64), ..patch });
    }
    Ok(patches)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Edges;

    #[test]
    fn patches_are_placed_and_told_from_the_rim() {
        let board = Grid::drawn("#...# .##.. ..#.. ....#");
        let summary = |patch: Patch| (patch.cells, patch.bounds.size.rows, patch.wraps, patch.in_domain);
        let found = |edges| -> Vec<_> {
            let domain = Domain::updated(board.frame(), edges);
            flood_fill(&board, domain, Connectivity::Four).unwrap().into_iter().map(summary).collect()
        };
        assert_eq!(
            found(Edges::Skip),
            [(1, 1, false, 0), (1, 1, false, 0), (3, 2, false, 3), (1, 1, false, 0)]
        );
        assert_eq!(found(Edges::Torus), [(3, 4, true, 3), (3, 2, false, 3)]);
    }
}
