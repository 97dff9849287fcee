//! Two plots laid over each other. Gain and loss, correlation and the search for a shift all count this.

use fearless_simd::{Level, dispatch};
use serde::Serialize;

use super::{Quadrat, Shift};
use crate::grid::bits;

/// Of the places that lie inside both plots: how many there are, and how many are alive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Overlap {
    pub cells: u64,
    pub first: u64,
    pub second: u64,
    pub both: u64,
}

impl Overlap {
    /// Pairs each cell of `first` with the cell of `second`, a plot of the same size, that is `shift` away.
    pub fn of(first: &Quadrat, second: &Quadrat, shift: Shift) -> Self {
        dispatch!(Level::new(), _simd => Self::count(first, second, shift))
    }

    #[inline(always)]
    fn count(first: &Quadrat, second: &Quadrat, Shift { down, right }: Shift) -> Self {
        let frame = first.cells().frame();
        let shared = frame.intersection(frame.size.at(-down, -right));
        let mut overlap = Self::default();
        if shared.size.cells() == 0 {
            return overlap;
        }
        let (rows, cols) = frame.indices_of(shared);
        let [mut shared_cols, mut moved_live, mut moved_inside] =
            [(); 3].map(|()| vec![0; first.cells().row(0).len()]);
        bits::fill(&mut shared_cols, cols.clone());
        for row in rows {
            let partner = (row as i64 + down) as usize;
            let (mut live, mut inside) =
                (second.cells().row(partner), second.inside().map(|inside| inside.row(partner)));
            if right != 0 {
                bits::copy(live, &mut moved_live, cols.clone(), right);
                inside.inspect(|inside| bits::copy(inside, &mut moved_inside, cols.clone(), right));
                (live, inside) = (&moved_live, inside.and(Some(&moved_inside[..])));
            }
            let own_inside = first.inside().map_or(&shared_cols[..], |inside| inside.row(row));
            let own = first.cells().row(row).iter().zip(own_inside);
            for ((a, a_inside), (b, b_inside)) in own.zip(live.iter().zip(inside.unwrap_or(&shared_cols))) {
                overlap.cells += u64::from((a_inside & b_inside).count_ones());
                overlap.first += u64::from((a & b_inside).count_ones());
                overlap.second += u64::from((b & a_inside).count_ones());
                overlap.both += u64::from((a & b).count_ones());
            }
        }
        overlap
    }

    /// The cells that are alive in the second plot only.
    pub fn gained(&self) -> u64 {
        self.second - self.both
    }

    /// The cells that are alive in the first plot only.
    pub fn lost(&self) -> u64 {
        self.first - self.both
    }

    /// Pearson's, or 0 if either plot is all alike there.
    pub fn correlation(&self) -> f64 {
        let [cells, first, second, both] = [self.cells, self.first, self.second, self.both].map(|n| n as f64);
        let spread = (first * (cells - first) * second * (cells - second)).sqrt();
        if spread > 0.0 { (cells * both - first * second) / spread } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Size, Stream};

    #[test]
    fn counts_equal_a_plain_loop_at_every_shift() {
        let (mut stream, size) = (Stream::new(1), Size::new(3, 200));
        let mut random = |is_masked: bool| {
            let inside = is_masked.then(|| stream.grid(size, Some(0.8)).unwrap());
            Quadrat::new(stream.grid(size, None).unwrap(), inside).unwrap()
        };
        let state = |quadrat: &Quadrat, row: i64, col: i64| {
            let is_on_it = (0..3).contains(&row) && (0..200).contains(&col);
            let (row, col) = (row as usize, col as usize);
            (is_on_it && quadrat.inside().is_none_or(|inside| inside.get(row, col)))
                .then(|| u64::from(quadrat.cells().get(row, col)))
        };
        for masks in [[false, false], [false, true], [true, false], [true, true]] {
            let [first, second] = masks.map(&mut random);
            for (down, right) in (-3..=3).flat_map(|down| (-201..=201).map(move |right| (down, right))) {
                let mut plain = Overlap::default();
                for (row, col) in (0..3).flat_map(|row| (0..200).map(move |col| (row, col))) {
                    if let Some((a, b)) = state(&first, row, col).zip(state(&second, row + down, col + right))
                    {
                        plain.cells += 1;
                        plain.first += a;
                        plain.second += b;
                        plain.both += a * b;
                    }
                }
                let counted = Overlap::of(&first, &second, Shift { down, right });
                assert_eq!(counted, plain, "{masks:?} {down} {right}");
            }
        }
    }
}
