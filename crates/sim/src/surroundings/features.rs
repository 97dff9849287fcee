//! What the regression knows of a cell.

use super::distance::{self, FARTHEST, SIDE};
use crate::error::Result;
use crate::grid::{Grid, Size, bits, reserve};
use crate::model::site::Suitability;
use crate::stats::quadrat::Quadrat;

/// Each is one or two boxes, by how many rows and columns they reach. The first is the four neighbours.
const NEIGHBOURHOODS: [&[[usize; 2]]; 5] = [&[[0, 1], [1, 0]], &[[1, 1]], &[[2, 2]], &[[4, 4]], &[[16, 16]]];
/// Two for each neighbourhood, two for the cell's past, its distance from an edge, and two for its habitat.
pub const TERMS: usize = 2 * NEIGHBOURHOODS.len() + 5;
/// So many maps describe a cell: the latest, and those of its past.
pub const REMEMBERED: usize = 7;
/// The weight of each map in a cell's past, beside the next.
const MEMORY: f32 = 0.7;
/// Puts the logarithm of a distance on the scale of the other terms, which share its penalty.
const DISTANCE_SCALE: f32 = 0.7;

/// What all the maps of a plot share.
pub struct Ground<'a> {
    pub(super) area: Grid,
    room: Sums,
    habitat: Option<&'a Suitability>,
    log_distances: Vec<f32>,
}

impl<'a> Ground<'a> {
    pub fn new(area: Grid, habitat: Option<&'a Suitability>) -> Result<Self> {
        let log = |distance| DISTANCE_SCALE * (f32::from(distance) / f32::from(SIDE)).ln();
        Ok(Self { room: Sums::of(&area)?, area, habitat, log_distances: (0..=FARTHEST).map(log).collect() })
    }
}

/// The terms of a map's cells, a row at a time.
pub struct Features<'a> {
    ground: &'a Ground<'a>,
    /// In time order.
    maps: &'a [&'a Quadrat],
    live: Sums,
    distances: Vec<u16>,
    terms: [Vec<f32>; TERMS],
}

impl<'a> Features<'a> {
    /// Of the last of `maps`.
    pub fn of(ground: &'a Ground, maps: &'a [&'a Quadrat]) -> Result<Self> {
        let (maps, now) = (&maps[maps.len().saturating_sub(REMEMBERED)..], maps[maps.len() - 1]);
        let (live, distances) = (Sums::of(now.cells())?, distance::to_other_state(now)?);
        Ok(Self { ground, maps, live, distances, terms: std::array::from_fn(|_| vec![0.0; now.size().cols]) })
    }

    pub fn row(&mut self, row: usize) -> &[Vec<f32>; TERMS] {
        let (ground, maps, size) = (self.ground, self.maps, self.live.size);
        let (now, older) = (states(maps[maps.len() - 1].cells(), row), &maps[..maps.len() - 1]);
        let [shares @ .., past, root_of_past, distance, habitat, root_of_habitat] = &mut self.terms;

        for (boxes, [live, bare]) in NEIGHBOURHOODS.iter().zip(shares.as_chunks_mut().0) {
            let counted = boxes.len() as f32;
            live.iter_mut().zip(&now).for_each(|(sum, own)| *sum = -counted * own);
            bare.fill(-counted);
            for &reach in *boxes {
                self.live.add_boxes(row, reach, live);
                ground.room.add_boxes(row, reach, bare);
            }
            // Roots, since the first neighbour of a kind matters most.
            for (live, bare) in live.iter_mut().zip(bare) {
                let share = (*live / bare.max(1.0)).min(1.0);
                (*live, *bare) = (share.sqrt(), (1.0 - share).sqrt());
            }
        }

        past.fill(0.0);
        let weights = (0..older.len()).map(|age| MEMORY.powi(age as i32));
        let total: f32 = weights.clone().sum();
        for (map, weight) in older.iter().rev().zip(weights) {
            let changes = past.iter_mut().zip(states(map.cells(), row)).zip(&now);
            changes.for_each(|((sum, then), now)| *sum += weight / total * (then - now));
        }
        root_of_past.iter_mut().zip(past).for_each(|(root, past)| *root = past.abs().sqrt());

        let distances = distance.iter_mut().zip(&self.distances[row * size.cols..]);
        distances.for_each(|(term, &own)| *term = ground.log_distances[usize::from(own)]);
        if let Some(map) = ground.habitat {
            for (col, (own, root)) in habitat.iter_mut().zip(root_of_habitat).enumerate() {
                *own = f32::from(map.level(map.value(size, row, col))) / 256.0;
                *root = own.sqrt();
            }
        }
        &self.terms
    }
}

/// A row as 0 and 1.
pub fn states(cells: &Grid, row: usize) -> Vec<f32> {
    let mut states = Vec::with_capacity(64 * cells.row(row).len());
    cells.row(row).iter().for_each(|&word| states.extend(bits::unpacked(word).map(f32::from)));
    states.truncate(cells.size().cols);
    states
}

/// A summed-area table: the live cells above and to the left of each corner.
struct Sums {
    size: Size,
    table: Vec<i32>,
}

impl Sums {
    fn of(cells: &Grid) -> Result<Self> {
        let (size, corners) = (cells.size(), cells.size().cols + 1);
        let mut table = reserve(((size.rows + 1) * corners) as u64, size)?;
        table.resize(corners, 0);
        for row in 0..size.rows {
            table.extend_from_within(row * corners..);
            let mut so_far = 0;
            for (sum, own) in table[(row + 1) * corners + 1..].iter_mut().zip(states(cells, row)) {
                so_far += own as i32;
                *sum += so_far;
            }
        }
        Ok(Self { size, table })
    }

    /// Adds to each of `sums` the live cells within so many rows and columns of that cell of the row.
    fn add_boxes(&self, row: usize, [high, wide]: [usize; 2], sums: &mut [f32]) {
        let corners = |row: usize| &self.table[row * (self.size.cols + 1)..][..=self.size.cols];
        let (top, bottom) = (corners(row.saturating_sub(high)), corners(self.size.rows.min(row + high + 1)));
        let mut line = Vec::with_capacity(top.len() + 2 * wide);
        line.resize(wide, 0);
        line.extend(bottom.iter().zip(top).map(|(bottom, top)| bottom - top));
        line.resize(line.len() + wide, line[line.len() - 1]);
        let ends = line[2 * wide + 1..].iter().zip(&line);
        sums.iter_mut().zip(ends).for_each(|(sum, (right, left))| *sum += (right - left) as f32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_count_only_other_cells_that_are_inside() {
        let maps = ["... .#. ..x", "... ... ..x", "##. .#. ..x"].map(Quadrat::drawn);
        let (ground, maps) = (Ground::new(maps[0].area().unwrap(), None).unwrap(), maps.each_ref());
        let terms = Features::of(&ground, &maps).unwrap().row(1).clone();
        let squares =
            |term: usize| Vec::from_iter(terms[term].iter().map(|root| (420.0 * root * root).round()));
        // In 420ths: of the four neighbours 2 of 3, 1 of 4 and 1 of 2, and of the eight 3 of 5, 2 of 7 and 2 of 4.
        assert_eq!([squares(0), squares(2)], [[280.0, 105.0, 210.0], [252.0, 120.0, 210.0]]);
        assert_eq!([squares(3), squares(8)], [[168.0, 300.0, 210.0], [180.0, 120.0, 180.0]]);
        assert!((terms[10][1] + 1.0 / 1.7).abs() < 1e-6 && terms[10][0] == 0.0);
    }
}
