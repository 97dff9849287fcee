//! The luck of a drawn map. Cells that were drawn one by one would dissolve patches, so neighbours share it.

use std::f64::consts::SQRT_2;

use statrs::function::erf::erfc_inv;

use crate::error::Result;
use crate::grid::{MAX_SIDE, Size, Stream, reserve};
use crate::plane::Plane;

/// How far a cell's luck is shared.
#[derive(Clone, Copy)]
pub struct Grain {
    radius: usize,
    /// The share of the variance that is each cell's own.
    own: f32,
    /// The noise repeats after so many rows and columns, which is a power of two.
    period: usize,
}

impl Grain {
    /// From the finest to the coarsest that a plot has room for.
    pub fn all(size: Size) -> Vec<Self> {
        let fine = [1.0, 0.6, 0.25, 0.0].map(|own| Self { radius: 1, own, period: MAX_SIDE });
        let coarse = [2, 4, 8, 16, 32, 64].map(|radius| Self { radius, own: 0.0, period: MAX_SIDE });
        fine.into_iter()
            .chain(coarse.into_iter().filter(|own| 16 * own.radius <= size.rows.min(size.cols)))
            .collect()
    }

    /// Quicker on a large map, and as good for judging its texture.
    pub fn repeating(self) -> Self {
        Self { period: 256.max(8 * self.radius), ..self }
    }

    /// A standard normal number for each row and column, so that blurring changes no cell's chance.
    pub(super) fn noise(
        self,
        size: Size,
        stream: &mut Stream,
    ) -> Result<impl Fn(usize, usize) -> f32 + use<>> {
        let (margin, side) = (2 * self.radius, (2 * self.radius + 1) as f32);
        let padded =
            Size::new(size.rows.min(self.period), size.cols.min(self.period)).at(0, 0).grown(margin).size;
        let mut white = |weight: f32| -> Result<Plane> {
            let mut values = reserve(padded.cells(), size)?;
            values.extend((0..padded.cells()).map(|_| weight * stream.normal()));
            Ok(Plane { size: padded, values })
        };
        // The sum of the squares of the blur's weights along one axis, which is the deviation left by both.
        let blurred_sd = (2.0 * side * side + 1.0) / (3.0 * side.powi(3));
        let mut noise = white((1.0 - self.own).sqrt() / blurred_sd)?.blurred(self.radius);
        if self.own > 0.0 {
            noise = noise.with(&white(self.own.sqrt())?, |shared, own| shared + own);
        }
        let place = move |index: usize| margin + (index & (self.period - 1));
        Ok(move |row, col| noise.values[place(row) * padded.cols + place(col)])
    }

    /// The noise lies below this with that chance.
    pub(super) fn level(&chance: &f64) -> f32 {
        (-SQRT_2 * erfc_inv(2.0 * chance)) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blurred_noise_keeps_a_cells_chance_even_in_a_corner() {
        let (size, stream) = (Size::new(2, 2), &mut Stream::new(1));
        for grain in Grain::all(Size::new(64, 64)) {
            let below = (0..4000).filter(|_| grain.noise(size, stream).unwrap()(0, 0) < Grain::level(&0.1));
            assert!((340..460).contains(&below.count()), "{} {}", grain.radius, grain.own);
        }
        assert_eq!([0.0, 1.0].each_ref().map(Grain::level), [f32::NEG_INFINITY, f32::INFINITY]);
    }
}
