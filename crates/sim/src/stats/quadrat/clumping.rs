//! Is a plot more clumped than chance? By shuffles if it is small, and else by their exact moments,
//! or by a count of pairs where one kind of cell is rare.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, DiscreteCDF, Normal, Poisson};

use super::Quadrat;
use super::neighbours::around;
use crate::error::Result;
use crate::stats::counts::Census;
use crate::stats::shuffle::{p_values, shuffled_morans_i};

const SHUFFLES: u32 = 999;
const SHUFFLE_SEED: u32 = 0;
/// As many as a run's memo shuffles.
const MOST_SHUFFLED: u64 = 200 * 200;
/// Each shuffle is counted over the rectangle that holds the study area, however little of it that fills.
const MOST_SCANNED: u64 = 2000 * 2000;
/// No shuffle comes this many standard deviations above the mean, so none need be made. The tail is longest
/// where chance gives one pair of the rarer cells, and even then 21 pairs have a Poisson chance of 1e-20.
const OUT_OF_REACH: f64 = 20.0;
/// With fewer, all orders may have one Moran's I, and the variance be nothing but rounding.
const FEWEST_PAIRS: u64 = 100;
/// Where the rarer cells cover less than this, and chance gives fewer pairs of them, Moran's I is far from normal.
const RARE_COVER: f64 = 0.05;
const RARE_PAIRS: f64 = 100.0;

/// Two one-sided tests of Moran's I, against the same cells in a random order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Clumping {
    pub p_clumped: f64,
    pub p_dispersed: f64,
    /// Unset if an approximation stood in for them.
    pub shuffles: Option<u32>,
}

impl Quadrat {
    /// Gives nothing if Moran's I is undefined.
    pub fn clumping(&self) -> Result<Option<Clumping>> {
        let census = Census::of(self.cells(), self.domain())?;
        let Some(own) = census.morans_i() else { return Ok(None) };
        let (mean, variance) = self.null_moments(&census)?;
        let z = (own - mean) / variance.sqrt();
        let extent = self.inside().and_then(|inside| inside.bounds()).unwrap_or(self.cells().frame());
        if census.cells > MOST_SHUFFLED || extent.size.cells() > MOST_SCANNED {
            let (p_clumped, p_dispersed) =
                by_rare_pairs(&census).unwrap_or((Normal::standard().sf(z), Normal::standard().cdf(z)));
            return Ok(Some(Clumping { p_clumped, p_dispersed, shuffles: None }));
        }
        let pairs_by_chance = census.pairs as f64 * census.cover().min(1.0 - census.cover()).powi(2);
        let is_out_of_reach = z >= OUT_OF_REACH && pairs_by_chance >= 1.0 && census.pairs >= FEWEST_PAIRS;
        let [p_clumped, p_dispersed] = if is_out_of_reach {
            [1.0 / f64::from(SHUFFLES + 1), 1.0]
        } else {
            let part = self.reframed(extent)?;
            let shuffled = shuffled_morans_i(part.cells(), part.domain(), SHUFFLES, SHUFFLE_SEED, |_| Ok(()));
            p_values(own, &shuffled?)
        };
        Ok(Some(Clumping { p_clumped, p_dispersed, shuffles: Some(SHUFFLES) }))
    }

    /// The mean and variance of Moran's I over all orders of the cells: Cliff and Ord's, for binary weights.
    fn null_moments(&self, census: &Census) -> Result<(f64, f64)> {
        let (n, pairs, cover) = (census.cells as f64, census.pairs as f64, census.cover());
        let (s0, s1, s2) = (2.0 * pairs, 4.0 * pairs, 4.0 * self.squared_neighbours()? as f64);
        let kurtosis = 1.0 / (cover * (1.0 - cover)) - 3.0;
        let above = n * ((n * n - 3.0 * n + 3.0) * s1 - n * s2 + 3.0 * s0 * s0)
            - kurtosis * ((n * n - n) * s1 - 2.0 * n * s2 + 6.0 * s0 * s0);
        let mean = -1.0 / (n - 1.0);
        Ok((mean, above / ((n - 1.0) * (n - 2.0) * (n - 3.0) * s0 * s0) - mean * mean))
    }

    /// The sum over the inside cells of the square of their number of inside neighbours.
    fn squared_neighbours(&self) -> Result<u64> {
        let area = self.area()?;
        let mut sides = around(&area)?;
        sides.iter_mut().for_each(|beside| beside.combine(&area, |beside, own| beside & own));
        // The square of a sum of four is the sum of their sixteen products.
        Ok(sides.iter().flat_map(|a| sides.iter().map(move |b| a.overlap(b))).sum())
    }
}

/// Both p-values from the number of adjacent pairs of the rarer cells, which is nearly Poisson if they are rare.
fn by_rare_pairs(census: &Census) -> Option<(f64, f64)> {
    let empty = (census.cells - census.live, census.pairs - census.mixed_pairs - census.live_pairs);
    let (rare, pairs) = empty.min((census.live, census.live_pairs));
    let (rare, cells) = (rare as f64, census.cells as f64);
    let by_chance = census.pairs as f64 * rare * (rare - 1.0) / (cells * (cells - 1.0));
    if rare > RARE_COVER * cells || by_chance > RARE_PAIRS {
        return None;
    }
    // One cell alone makes no pair in any order.
    let Ok(chance) = Poisson::new(by_chance) else { return Some((1.0, 1.0)) };
    Some((pairs.checked_sub(1).map_or(1.0, |fewer| chance.sf(fewer)), chance.cdf(pairs)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Grid, Size, Stream};
    use crate::stats::Moments;

    #[test]
    fn the_moments_are_those_of_every_order_of_the_cells() {
        let quadrat = Quadrat::drawn("##x. .#.. x.#x #..x");
        let places = Vec::from_iter(quadrat.inside().unwrap().live_cells());
        let orders = (0u32..1 << places.len()).filter(|order| order.count_ones() == 5).map(|order| {
            let mut board = Grid::new(quadrat.size()).unwrap();
            places.iter().zip(0..).for_each(|(&(row, col), bit)| board.set(row, col, order >> bit & 1 == 1));
            Census::of(&board, quadrat.domain()).unwrap().morans_i().unwrap()
        });
        let all: Moments = orders.collect();
        let (mean, variance) =
            quadrat.null_moments(&Census::of(quadrat.cells(), quadrat.domain()).unwrap()).unwrap();
        assert_eq!(all.count(), 792);
        assert!((mean - all.mean().unwrap()).abs() < 1e-12);
        assert!((variance - all.sd().unwrap().powi(2) * 791.0 / 792.0).abs() < 1e-12);
    }

    #[test]
    fn one_pair_among_a_few_cells_on_a_large_board_is_as_likely_as_shuffles_make_it() {
        let mut sparse = Grid::new(Size::new(300, 300)).unwrap();
        (1..=32).for_each(|step| sparse.set(9 * step, 9 * step, true));
        sparse.set(9, 10, true);
        for board in [sparse.inverted().unwrap(), sparse] {
            let test = Quadrat::new(board, None).unwrap().clumping().unwrap().unwrap();
            // Each of the 528 pairs of cells is adjacent with a chance of 179,400 in 4,049,955,000.
            let expected = 1.0 - (1.0 - 179_400.0 / 4_049_955_000f64).powi(528);
            assert!((test.p_clumped - expected).abs() < 1e-4 && test.p_dispersed > 0.99, "{test:?}");
        }
    }

    #[test]
    fn the_approximation_takes_over_from_the_shuffles_and_agrees_with_them() {
        let mut stream = Stream::new(3);
        let whole = Quadrat::new(stream.grid(Size::new(200, 200), None).unwrap(), None).unwrap();
        assert_eq!(whole.clumping().unwrap().unwrap().shuffles, Some(999));

        let [cells, inside] = [0.2, 0.7].map(|share| stream.grid(Size::new(240, 240), Some(share)).unwrap());
        let quadrat = Quadrat::new(cells, Some(inside)).unwrap();
        let test = quadrat.clumping().unwrap().unwrap();
        let own = Census::of(quadrat.cells(), quadrat.domain()).unwrap().morans_i().unwrap();
        let [shuffled, _] =
            p_values(own, &shuffled_morans_i(quadrat.cells(), quadrat.domain(), 999, 1, |_| Ok(())).unwrap());
        // Three standard errors of a share among 999.
        assert!(test.shuffles.is_none() && (test.p_clumped - shuffled).abs() < 0.048, "{test:?} {shuffled}");
    }
}
