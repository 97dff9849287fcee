//! A picture's band in floats, to be blurred and sampled.

use sim::grid::Size;

#[derive(Clone)]
pub struct Plane {
    pub size: Size,
    /// Row by row.
    pub values: Vec<f32>,
}

impl Plane {
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.size.cols..][..self.size.cols]
    }

    pub fn map(&self, change: impl Fn(f32) -> f32) -> Self {
        Self { size: self.size, values: self.values.iter().map(|&value| change(value)).collect() }
    }

    pub fn with(&self, other: &Self, join: impl Fn(f32, f32) -> f32) -> Self {
        Self {
            size: self.size,
            values: self.values.iter().zip(&other.values).map(|(&a, &b)| join(a, b)).collect(),
        }
    }

    /// The mean within `radius` rows and columns, taken twice, which is nearly a Gaussian blur of 0.85 times that.
    pub fn blurred(&self, radius: usize) -> Self {
        let down = |plane: &Self| plane.averaged_down(radius).averaged_down(radius).transposed();
        down(&down(self))
    }

    /// Whole rows at a time, which vectors can follow. Beyond the ends, the end rows are repeated.
    fn averaged_down(&self, radius: usize) -> Self {
        let (last, share) = (self.size.rows - 1, 1.0 / (2 * radius + 1) as f32);
        let (mut sums, mut values) = (vec![0f32; self.size.cols], Vec::with_capacity(self.values.len()));
        for row in 0..=2 * radius {
            sums.iter_mut()
                .zip(self.row(row.saturating_sub(radius).min(last)))
                .for_each(|(sum, own)| *sum += own);
        }
        for row in 0..=last {
            values.extend(sums.iter().map(|sum| sum * share));
            let changes =
                self.row((row + radius + 1).min(last)).iter().zip(self.row(row.saturating_sub(radius)));
            sums.iter_mut().zip(changes).for_each(|(sum, (gained, lost))| *sum += gained - lost);
        }
        Self { size: self.size, values }
    }

    fn transposed(&self) -> Self {
        const BAND: usize = 16;
        let (Size { rows, cols }, mut values) = (self.size, vec![0.0; self.values.len()]);
        for (band, lines) in self.values.chunks(BAND * cols).enumerate() {
            for (col, turned) in values.chunks_exact_mut(rows).enumerate() {
                turned[band * BAND..]
                    .iter_mut()
                    .zip(lines.chunks_exact(cols))
                    .for_each(|(own, line)| *own = line[col]);
            }
        }
        Self { size: Size::new(cols, rows), values }
    }
}
