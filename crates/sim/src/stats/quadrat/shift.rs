//! Did the camera move between two views of one plot?
//!
//! Every shift is tried on coarse copies of the two, and the best is refined on finer and finer ones.

use std::ops::Add;

use serde::Serialize;

use super::{Overlap, Quadrat};
use crate::error::Result;
use crate::grid::{Grid, Size, bits};
use crate::progress::Gauge;

/// Shifts of up to one part in this many of a side are found.
const REACH: usize = 5;
const MOST_COARSE_CELLS: f64 = 160.0 * 160.0;
const ZOOM: usize = 3;
/// A match this good has a sharp peak.
const SHARP: f64 = 0.98;
/// The top of a peak is where the correlation is this share of its best.
const TOP: f64 = 0.85;

/// How far the same ground lies down and to the right in a later view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Shift {
    pub down: i64,
    pub right: i64,
}

impl Shift {
    pub const NONE: Self = Self { down: 0, right: 0 };
}

impl Add for Shift {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { down: self.down + other.down, right: self.right + other.right }
    }
}

/// The shift at which two plots agree best.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Match {
    pub shift: Shift,
    /// Of their cells, at that shift.
    pub correlation: f64,
    pub unshifted_correlation: f64,
    /// The highest that two plots of their covers can have.
    pub ceiling: f64,
    /// About how many independent spots that rests on. The cells of one patch are not independent.
    pub samples: f64,
}

impl Match {
    /// The plots have one size. Gives nothing if either has no pattern to go by.
    pub fn between(earlier: &Quadrat, later: &Quadrat) -> Result<Option<Self>> {
        let Some((first, second)) = samples(earlier)?.zip(samples(later)?) else { return Ok(None) };
        let size = earlier.size();
        let mut block = (size.cells() as f64 / MOST_COARSE_CELLS).sqrt().ceil() as usize;
        let (mut best, mut reach) = (Shift::NONE, Size::new(size.rows / REACH, size.cols / REACH));
        while block > 1 {
            let [earlier, later] = [coarse(earlier, block)?, coarse(later, block)?];
            let around = Shift { down: best.down / block as i64, right: best.right / block as i64 };
            let found =
                best_near(&earlier, &later, around, Size::new(reach.rows / block, reach.cols / block))?;
            best = Shift { down: found.down * block as i64, right: found.right * block as i64 };
            let finer = block.div_ceil(ZOOM);
            (reach, block) = (Size::new(block + finer, block + finer), finer);
        }
        let shift = centred(earlier, later, best_near(earlier, later, best, reach)?);
        let [correlation, unshifted_correlation] =
            [shift, Shift::NONE].map(|shift| Overlap::of(earlier, later, shift).correlation());
        let [a, b] = [earlier, later].map(|plot| plot.cover().map_or(1.0, |cover| cover / (1.0 - cover)));
        let ceiling = (a.min(b) / a.max(b)).sqrt();
        Ok(Some(Self { shift, correlation, unshifted_correlation, ceiling, samples: first.min(second) }))
    }
}

/// The ground over the area within which cells are alike, and less if one kind of cell is rare.
fn samples(quadrat: &Quadrat) -> Result<Option<f64>> {
    let (cells, live) = (quadrat.domain().count() as f64, quadrat.cells().population() as f64);
    let alike = |length: f64| 1.0 + std::f64::consts::FRAC_PI_2 * length * length;
    Ok(quadrat.correlation_length()?.map(|length| 4.0 * live * (cells - live) / cells / alike(length)))
}

/// Of shifts that are equally good, the shortest.
fn best_near(earlier: &Quadrat, later: &Quadrat, around: Shift, reach: Size) -> Result<Shift> {
    let steps = |reach: usize| -(reach as i64)..=reach as i64;
    let gauge = Gauge::new("looking for a shift", 2 * reach.cols as u64 + 1, earlier.size().cells());
    let mut best = ((f64::MIN, 0), Shift::NONE);
    for (right, done) in steps(reach.cols).map(|step| around.right + step).zip(0..) {
        gauge.at(done)?;
        // Moving cells along a row is the dear part, so it is done once for all the steps down.
        let moved = later.reframed(later.size().at(0, right))?;
        for down in steps(reach.rows).map(|step| around.down + step) {
            let correlation = Overlap::of(earlier, &moved, Shift { down, right: 0 }).correlation();
            let merit = (correlation, -(down * down + right * right));
            if merit > best.0 {
                best = (merit, Shift { down, right });
            }
        }
    }
    Ok(best.1)
}

/// Patches that have grown hold the old ones at many shifts, so the peak has a flat top. This finds its middle.
fn centred(earlier: &Quadrat, later: &Quadrat, best: Shift) -> Shift {
    let correlation = |shift| Overlap::of(earlier, later, shift).correlation();
    let (highest, Size { rows, cols }) = (correlation(best), earlier.size());
    if !(0.0..SHARP).contains(&highest) {
        return best;
    }
    // How far the top reaches from a shift in one direction, if it ends at all.
    let extent = |from: Shift, down: i64, right: i64| {
        let (mut nearer, reach) = (correlation(from), if down == 0 { cols } else { rows } / REACH);
        let stride = (reach / 100).max(1);
        (1..).map(|strides| strides * stride).take_while(|&cells| cells <= reach).find_map(|cells| {
            let here = correlation(from + Shift { down: down * cells as i64, right: right * cells as i64 });
            let fall = std::mem::replace(&mut nearer, here) - here;
            (here < TOP * highest)
                .then(|| cells as f64 - stride as f64 * ((TOP * highest - here) / fall).clamp(0.0, 1.0))
        })
    };
    [(1, 0), (0, 1), (1, 0), (0, 1)].into_iter().fold(best, |shift, (down, right)| {
        let ends = extent(shift, down, right).zip(extent(shift, -down, -right));
        let cells = ends.map_or(0, |(ahead, behind)| ((ahead - behind) / 2.0).round() as i64);
        shift + Shift { down: down * cells, right: right * cells }
    })
}

/// A cell for each square of `block` x `block`, which is alive if it has more than the plot's cover.
fn coarse(quadrat: &Quadrat, block: usize) -> Result<Quadrat> {
    let (Size { rows, cols }, cover) = (quadrat.size(), quadrat.cover().unwrap_or(0.0));
    let size = Size::new(rows.div_ceil(block), cols.div_ceil(block));
    let (mut cells, mut inside) = (Grid::new(size)?, Grid::new(size)?);
    for (row, col) in size.places() {
        let (own_rows, own_cols) =
            (row * block..rows.min((row + 1) * block), col * block..cols.min((col + 1) * block));
        let count = |grid: &Grid| {
            own_rows.clone().map(|row| bits::count(grid.row(row), own_cols.clone())).sum::<u64>()
        };
        let seen = quadrat.inside().map_or((own_rows.len() * own_cols.len()) as u64, count);
        cells.set(row, col, count(quadrat.cells()) as f64 > cover * seen as f64);
        inside.set(row, col, seen > 0);
    }
    Quadrat::new(cells, Some(inside))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Stream;

    #[test]
    fn a_shift_is_found_to_the_cell_even_in_noise() {
        let ground = Stream::new(1).grid(Size::new(1000, 1300), Some(0.3)).unwrap().moved_to(-200, -200);
        for (size, down, right) in [
            (Size::new(30, 40), 0, 0),
            (Size::new(30, 40), -6, 8),
            (Size::new(1, 900), 0, 31),
            (Size::new(250, 250), 1, 0),
            (Size::new(600, 900), 118, -177),
        ] {
            let view = |top, left| Quadrat::new(ground.reframed(size.at(top, left)).unwrap(), None).unwrap();
            let found = Match::between(&view(0, 0), &view(-down, -right)).unwrap().unwrap();
            assert_eq!(found.shift, Shift { down, right });
            assert!((found.correlation - 1.0).abs() < 1e-12);
        }
    }
}
