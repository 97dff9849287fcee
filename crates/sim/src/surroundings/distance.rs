//! How far each cell lies from the nearest cell of the other state.

use crate::error::Result;
use crate::grid::reserve;
use crate::stats::quadrat::Quadrat;

/// A chamfer distance, which is within 8% of the straight line: a step to the side counts 5, and one to a corner 7.
pub const SIDE: u16 = 5;
const CORNER: u16 = 7;
pub const FARTHEST: u16 = 1000 * SIDE;

/// Row by row.
pub fn to_other_state(map: &Quadrat) -> Result<Vec<u16>> {
    let (size, bare) = (map.size(), map.with_cells(map.cells().inverted()?)?);
    let beside = |own: &Quadrat, other: &Quadrat| own.cells().combined(other.grown()?.cells(), |a, b| a & b);
    let edges = beside(map, &bare)?.combined(&beside(&bare, map)?, |a, b| a | b)?;
    let mut distances = reserve(size.cells(), size)?;
    distances.resize(size.cells() as usize, FARTHEST);
    edges.live_cells().for_each(|(row, col)| distances[row * size.cols + col] = SIDE);
    sweep(distances.chunks_mut(size.cols), false);
    sweep(distances.chunks_mut(size.cols).rev(), true);
    Ok(distances)
}

fn sweep<'a>(rows: impl Iterator<Item = &'a mut [u16]>, is_backwards: bool) {
    let mut earlier: &[u16] = &[];
    for row in rows {
        let reach = |own: &mut [u16], others: &[u16], step: u16| {
            own.iter_mut().zip(others).for_each(|(own, other)| *own = (other + step).min(*own));
        };
        reach(row, earlier, SIDE);
        reach(&mut row[1..], earlier, CORNER);
        reach(row, earlier.get(1..).unwrap_or_default(), CORNER);
        let along = |last: u16, own: &mut u16| {
            *own = (last + SIDE).min(*own);
            *own
        };
        if is_backwards {
            row.iter_mut().rfold(FARTHEST, along)
        } else {
            row.iter_mut().fold(FARTHEST, along)
        };
        earlier = row;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Size, Stream};

    #[test]
    fn it_is_near_the_straight_line_to_the_nearest_cell() {
        let cells = Stream::new(1).grid(Size::new(40, 70), Some(0.003)).unwrap();
        let found = to_other_state(&Quadrat::new(cells.try_clone().unwrap(), None).unwrap()).unwrap();
        for ((row, col), found) in cells.size().places().zip(found) {
            let apart = |(r, c): (usize, usize)| (row.abs_diff(r) as f64).hypot(col.abs_diff(c) as f64);
            let nearest = cells.live_cells().map(apart).fold(f64::MAX, f64::min).max(1.0);
            assert!((f64::from(found) / 5.0 - nearest).abs() <= 0.6 + 0.08 * nearest, "{row} {col}");
        }
    }

    #[test]
    fn ground_outside_is_no_edge() {
        assert_eq!(to_other_state(&Quadrat::drawn("x###.")).unwrap()[1..], [15, 10, 5, 5]);
        assert_eq!(to_other_state(&Quadrat::drawn("x##")).unwrap(), [FARTHEST; 3]);
    }
}
