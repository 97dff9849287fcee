//! A plot's cells, sorted by how many of their four neighbours are alive.

use super::{Overlap, Quadrat, Shift};
use crate::error::Result;
use crate::grid::Grid;

/// Entry n holds the cells with n live neighbours, of those that are inside with all four of theirs.
pub struct Neighbours(pub [Grid; 5]);

impl Quadrat {
    pub fn neighbours(&self) -> Result<Neighbours> {
        let mut known = self.area()?;
        for beside in around(&known)? {
            known.combine(&beside, |own, beside| own & beside);
        }
        let [a, b, c, d] = around(self.cells())?;
        let with = |count: usize| {
            let mut cells = known.try_clone()?;
            for (index, word) in cells.words_mut().iter_mut().enumerate() {
                let [a, b, c, d] = [&a, &b, &c, &d].map(|beside| beside.words()[index]);
                let (ones, fours) = (a ^ b ^ c ^ d, a & b & c & d);
                let twos = (a & b) ^ (c & d) ^ ((a ^ b) & (c ^ d));
                *word &= [!(ones | twos | fours), ones & !twos, twos & !ones, ones & twos, fours][count];
            }
            Result::Ok(cells)
        };
        Ok(Neighbours([with(0)?, with(1)?, with(2)?, with(3)?, with(4)?]))
    }

    /// Moran's I between the cells that lie these shifts apart, unless there are none or all cells are alike.
    pub fn morans_i_along(&self, shifts: &[Shift]) -> Option<f64> {
        let cover = self.cover().filter(|&cover| 0.0 < cover && cover < 1.0)?;
        let overlaps = Vec::from_iter(shifts.iter().map(|&shift| Overlap::of(self, self, shift)));
        let sum = |part: fn(&Overlap) -> u64| overlaps.iter().map(part).sum::<u64>() as f64;
        let (pairs, live_ends, live_pairs) =
            (sum(|one| one.cells), sum(|one| one.first + one.second), sum(|one| one.both));
        (pairs > 0.0)
            .then(|| ((live_pairs - cover * live_ends) / pairs + cover * cover) / (cover * (1.0 - cover)))
    }

    /// The same, along rows and columns.
    pub fn morans_i_at(&self, distance: i64) -> Option<f64> {
        self.morans_i_along(&[Shift { down: distance, right: 0 }, Shift { down: 0, right: distance }])
    }

    /// The cells within one side of a live one, the live ones too.
    pub fn grown(&self) -> Result<Self> {
        let mut cells = self.cells().try_clone()?;
        around(self.cells())?.iter().for_each(|beside| cells.combine(beside, |own, beside| own | beside));
        self.with_cells(cells)
    }

    /// Other cells, on the same ground.
    pub fn with_cells(&self, cells: Grid) -> Result<Self> {
        Self::new(cells, self.inside().map(Grid::try_clone).transpose()?)
    }
}

/// What lies above, below, left and right of each cell.
pub(super) fn around(cells: &Grid) -> Result<[Grid; 4]> {
    let beside = |down, right| cells.reframed(cells.size().at(down, right));
    Ok([beside(-1, 0)?, beside(1, 0)?, beside(0, -1)?, beside(0, 1)?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cells_with_four_known_neighbours_are_counted() {
        let Neighbours(by_count) =
            Quadrat::drawn(".#.#...x #.###... .#...... ........").neighbours().unwrap();
        let places = by_count.map(|cells| Vec::from_iter(cells.live_cells()));
        let none = vec![(1, 6), (2, 1), (2, 5), (2, 6)];
        let one = vec![(1, 2), (1, 4), (1, 5), (2, 3), (2, 4)];
        assert_eq!(places, [none, one, vec![(2, 2)], vec![(1, 3)], vec![(1, 1)]]);
    }
}
