//! The random 0/1 matrix that stands for a mat.

use ndarray::Array2;
use ndarray_rand::RandomExt;
use ndarray_rand::rand::Rng;
use ndarray_rand::rand_distr::Distribution;

use sim::grid::{Size, Stream};

/// A larger board is packed into bits, and left to the packed engine.
pub const MOST_CELLS: u64 = 64 * 64;

/// NumPy's `randint(0, 2, size)`, or `rand(*size) < density` if there is a density, cell for cell.
pub fn random(size: Size, density: Option<f64>, stream: &mut Stream) -> Array2<u8> {
    Array2::random_using((size.rows, size.cols), Alive { density }, stream.generator())
}

/// Whether one cell starts alive. rand's own `Bernoulli` would use the numbers otherwise than NumPy does.
struct Alive {
    density: Option<f64>,
}

impl Distribution<u8> for Alive {
    fn sample<R: Rng + ?Sized>(&self, generator: &mut R) -> u8 {
        let Some(density) = self.density else { return generator.next_u32() as u8 & 1 };
        // NumPy makes the 53 bits of a float from two numbers.
        let (high, low) = (f64::from(generator.next_u32() >> 5), f64::from(generator.next_u32() >> 6));
        u8::from((high * 2f64.powi(26) + low) / 2f64.powi(53) < density)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn starts_are_numpys() {
        let start = |density| random(Size::new(2, 5), density, &mut Stream::new(42));
        assert_eq!(start(None), array![[0, 1, 0, 0, 0], [1, 0, 0, 0, 1]]);
        assert_eq!(start(Some(0.5)), array![[1, 0, 0, 0, 1], [1, 1, 0, 0, 0]]);
    }

    #[test]
    fn drawing_straight_into_bits_gives_the_same_cells() {
        for (seed, (rows, cols)) in (0..).zip([(1, 1), (20, 20), (3, 64), (65, 63), (300, 301), (2, 70_000)])
        {
            for density in [None, Some(0.0), Some(0.03), Some(0.5), Some(1.0)] {
                let size = Size::new(rows, cols);
                let packed = Stream::new(seed).grid(size, density).unwrap();
                assert_eq!(packed.to_array().unwrap(), random(size, density, &mut Stream::new(seed)));
            }
        }
    }
}
