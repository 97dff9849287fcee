//! A picture's band or a field of noise in floats, to be blurred and sampled.

use std::array::from_fn;

use crate::grid::Size;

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

    /// Smoothed by the weights 1, 4, 6, 4, 1 that far apart, which is nearly a Gaussian blur of that much.
    pub fn smoothed(&self, spacing: usize) -> Self {
        fn extend(sums: &mut Vec<f32>, [a, b, c, d, e]: [&[f32]; 5]) {
            let taps = a.iter().zip(b).zip(c).zip(d).zip(e);
            sums.extend(taps.map(|((((a, b), c), d), e)| (a + e + 4.0 * (b + d) + 6.0 * c) / 16.0));
        }
        let (reach, last) = (2 * spacing, self.size.rows - 1);
        let (mut line, mut values) = (Vec::new(), Vec::with_capacity(self.values.len()));
        for row in 0..=last {
            line.resize(reach, 0.0);
            extend(&mut line, from_fn(|tap| self.row((row + tap * spacing).saturating_sub(reach).min(last))));
            let (left, right) = (line[reach], line[line.len() - 1]);
            line[..reach].fill(left);
            line.resize(line.len() + reach, right);
            extend(&mut values, from_fn(|tap| &line[tap * spacing..]));
        }
        Self { size: self.size, values }
    }

    /// The mean of each square of four pixels. An odd row or column at the end is dropped.
    pub fn halved(&self) -> Self {
        let size = Size::new(self.size.rows / 2, self.size.cols / 2);
        let mut values = Vec::with_capacity(size.rows * size.cols);
        for row in 0..size.rows {
            let pairs = self.row(2 * row).chunks_exact(2).zip(self.row(2 * row + 1).chunks_exact(2));
            values.extend(pairs.map(|(upper, lower)| (upper[0] + upper[1] + lower[0] + lower[1]) / 4.0));
        }
        Self { size, values }
    }

    pub fn mean(&self) -> f32 {
        (self.values.iter().map(|&value| f64::from(value)).sum::<f64>() / self.values.len() as f64) as f32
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
