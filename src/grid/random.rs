//! NumPy's legacy random stream, draw for draw.

use ndarray::Array2;
use ndarray_rand::RandomExt;
use ndarray_rand::rand::Rng;
use ndarray_rand::rand_distr::Distribution;
use rand_mt::Mt;

use super::{Grid, Size};
use crate::error::Result;

/// Cells are drawn a block of rows at a time, so that the bytes stay in the cache until packed.
const BLOCK_CELLS: usize = 1 << 14;

/// `numpy.random.RandomState(seed)`.
#[derive(Clone, Debug)]
pub struct Stream(Mt);

/// `randint(0, 2)`: the low bit of one draw.
struct Coin;

impl Distribution<u8> for Coin {
    #[inline(always)]
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> u8 {
        (rng.next_u32() & 1) as u8
    }
}

/// `rand() < chance`. NumPy's float is 53 bits from two draws over 2^53, so integers compare exactly.
struct Below(u64);

impl Below {
    fn new(chance: f64) -> Self {
        Self((chance * (1u64 << 53) as f64).ceil() as u64)
    }
}

impl Distribution<u8> for Below {
    #[inline(always)]
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> u8 {
        let (high, low) = (rng.next_u32() >> 5, rng.next_u32() >> 6);
        u8::from((u64::from(high) << 26 | u64::from(low)) < self.0)
    }
}

impl Stream {
    pub fn new(seed: u32) -> Self {
        Self(Mt::new(seed))
    }

    /// `randint(0, 2, size)`, or `rand(*size) < density`.
    pub fn grid(&mut self, size: Size, density: Option<f64>) -> Result<Grid> {
        let mut grid = Grid::new(size)?;
        let block_rows = (BLOCK_CELLS / size.cols).max(1);
        for top in (0..size.rows).step_by(block_rows) {
            let shape = (block_rows.min(size.rows - top), size.cols);
            let block = match density {
                None => Array2::random_using(shape, Coin, &mut self.0),
                Some(density) => Array2::random_using(shape, Below::new(density), &mut self.0),
            };
            grid.pack_rows(top, block.view());
        }
        Ok(grid)
    }

    /// `randint(0, most + 1)`.
    pub fn up_to(&mut self, most: usize) -> usize {
        if most == 0 {
            return 0;
        }
        std::iter::repeat_with(|| self.masked_draw(most)).find(|&draw| draw <= most).unwrap_or(most)
    }

    /// A draw with as many bits as `most`, which is not 0.
    fn masked_draw(&mut self, most: usize) -> usize {
        (self.0.next_u32() & u32::MAX >> (most as u32).leading_zeros()) as usize
    }

    /// `shuffle(items)`.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        let mut last = items.len().saturating_sub(1);
        while last > 0 {
            let draw = self.masked_draw(last);
            // A draw past `last` is rejected. Swapping `last` with itself then spares an unpredictable branch.
            items.swap(last, draw.min(last));
            last -= usize::from(draw <= last);
        }
    }
}

/// A seed for a user who gave none. It leaves room above it for the longest sweep.
pub fn draw_seed() -> u32 {
    use std::hash::{BuildHasher, RandomState};
    (RandomState::new().hash_one(0) % 1_000_000_000) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    // The expected values are NumPy's, each after `numpy.random.seed(42)`.

    #[test]
    fn starts_match_numpy() {
        let start = |density| Stream::new(42).grid(Size::new(2, 5), density).unwrap();
        assert_eq!(start(None), Grid::drawn(".#... #...#"));
        assert_eq!(start(Some(0.5)), Grid::drawn("#...# ##..."));
    }

    #[test]
    fn shuffles_match_numpy() {
        let mut items: Vec<u8> = (0..10).collect();
        Stream::new(42).shuffle(&mut items);
        assert_eq!(items, [8, 1, 5, 0, 7, 2, 9, 4, 3, 6]);
    }
}
