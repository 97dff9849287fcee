//! A file's pixels on another grid. What the file does not show there is outside.

use std::ops::Range;

use bytemuck::Zeroable;

use super::Affine;
use crate::Parsed;
use crate::raster::{Raster, Samples, image_of, zeros};
use sim::error::Result;
use sim::grid::{Grid, Rect, Size, bits};
use sim::progress::Gauge;
use sim::stats::quadrat::Quadrat;

/// Added to a place, so that one half way between two cells falls the same way in every row.
const NUDGE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warp {
    /// Of the new grid.
    pub size: Size,
    /// From its columns and rows to the file's.
    pub to_file: Affine,
    /// Whether a picture is interpolated. Otherwise a cell takes the nearest pixel.
    pub is_smooth: bool,
}

impl Warp {
    #[inline]
    fn centre(&self, row: usize, col: usize) -> (f64, f64) {
        self.to_file.at(col as f64 + 0.5, row as f64 + 0.5)
    }

    #[inline]
    fn source(&self, row: usize, col: usize) -> (usize, usize) {
        let (x, y) = self.centre(row, col);
        ((y + NUDGE) as usize, (x + NUDGE) as usize)
    }

    /// The columns of a row that a file of that size shows.
    fn shown(&self, row: usize, file: Size) -> Range<usize> {
        let is_shown = |col: &usize| {
            let (x, y) = self.centre(row, *col);
            (0.0..file.cols as f64).contains(&(x + NUDGE)) && (0.0..file.rows as f64).contains(&(y + NUDGE))
        };
        let first = (0..self.size.cols).find(is_shown).unwrap_or(0);
        first..(first..self.size.cols).rfind(is_shown).map_or(first, |last| last + 1)
    }

    /// The least part of the new grid that holds all that the file shows.
    pub fn footprint(&self, file: Size) -> Rect {
        let lines = (0..self.size.rows)
            .map(|row| (row as i64, self.shown(row, file)))
            .filter(|(_, cols)| !cols.is_empty());
        let lines = lines.map(|(row, cols)| Size::new(1, cols.len()).at(row, cols.start as i64));
        lines.reduce(Rect::union).unwrap_or_default()
    }

    pub fn changes_nothing(&self, file: Size) -> bool {
        let (last_row, last_col) = (file.rows - 1, file.cols - 1);
        let corners = [(0, 0), (0, last_col), (last_row, 0), (last_row, last_col)];
        let stays = |(row, col)| self.source(row, col) == (row, col) && self.shown(row, file).contains(&col);
        self.size == file && !self.is_smooth && corners.into_iter().all(stays)
    }

    fn grid(&self, cells: Option<&Grid>, file: Size) -> Result<Grid> {
        let mut laid = Grid::new(self.size)?;
        for row in laid.watched_rows("laying it in place") {
            let shown = self.shown(row, file);
            let Some(cells) = cells else {
                bits::fill(laid.row_mut(row), shown);
                continue;
            };
            let mut line = vec![0; self.size.cols];
            for col in shown {
                let (own_row, own_col) = self.source(row, col);
                line[col] = cells.get(own_row, own_col).into();
            }
            laid.set_row(row, &line);
        }
        Ok(laid)
    }

    pub fn quadrat(&self, quadrat: &Quadrat) -> Result<Quadrat> {
        Quadrat::new(
            self.grid(Some(quadrat.cells()), quadrat.size())?,
            Some(self.grid(quadrat.inside(), quadrat.size())?),
        )
    }

    /// With NaN where the file shows nothing.
    pub(crate) fn values(&self, values: &[f64], file: Size) -> Parsed<Vec<f64>> {
        let mut laid = zeros(self.size.cells(), self.size)?;
        laid.fill(f64::NAN);
        for (row, line) in laid.chunks_mut(self.size.cols).enumerate() {
            for col in self.shown(row, file) {
                let (own_row, own_col) = self.source(row, col);
                line[col] = values[own_row * file.cols + own_col];
            }
        }
        Ok(laid)
    }

    /// Only the samples and the study area, which is that of `inside` within what the file shows.
    pub(crate) fn raster(&self, samples: &Samples, inside: Option<&Grid>) -> Parsed<Raster> {
        let (size, file) = (self.size, samples.size());
        let samples = match samples {
            Samples::Numbers { values, .. } => Samples::Numbers { size, values: self.values(values, file)? },
            Samples::Picture(image) => Samples::Picture(match image.as_flat_samples_u16() {
                Some(wide) => image_of(size, self.levels(wide.samples, file, |level| level as u16)?)?,
                None => image_of(size, self.levels(image.as_bytes(), file, |level| level as u8)?)?,
            }),
        };
        Ok(Raster { inside: Some(self.grid(inside, file)?), ..Raster::of_all(samples) })
    }

    fn levels<T: Copy + Into<u32> + Zeroable>(
        &self,
        levels: &[T],
        file: Size,
        narrow: fn(u32) -> T,
    ) -> Parsed<Vec<T>> {
        match levels.len() / file.cells() as usize {
            1 => self.interpolated::<T, 1>(levels, file, narrow),
            2 => self.interpolated::<T, 2>(levels, file, narrow),
            3 => self.interpolated::<T, 3>(levels, file, narrow),
            _ => self.interpolated::<T, 4>(levels, file, narrow),
        }
    }

    #[inline(always)]
    fn interpolated<T: Copy + Into<u32> + Zeroable, const BANDS: usize>(
        &self,
        levels: &[T],
        file: Size,
        narrow: impl Fn(u32) -> T,
    ) -> Parsed<Vec<T>> {
        /// Places are counted in these parts of a pixel.
        const PARTS: i64 = 128;
        let (pixels, mut laid) =
            (levels.as_chunks::<BANDS>().0, zeros(self.size.cells() * BANDS as u64, self.size)?);
        let lines = laid.as_chunks_mut::<BANDS>().0.chunks_mut(self.size.cols).enumerate();
        for (row, line) in Gauge::over("laying it in place", self.size.cells(), lines) {
            for col in self.shown(row, file) {
                if !self.is_smooth {
                    let (own_row, own_col) = self.source(row, col);
                    line[col] = pixels[own_row * file.cols + own_col];
                    continue;
                }
                let between = |place: f64, pixels: usize| {
                    let place =
                        ((place * PARTS as f64) as i64 - PARTS / 2).clamp(0, PARTS * (pixels as i64 - 1));
                    let first = (place / PARTS) as usize;
                    (first, (first + 1).min(pixels - 1), (place % PARTS) as u32)
                };
                let (x, y) = self.centre(row, col);
                let ((left, right, across), (above, below, down)) =
                    (between(x, file.cols), between(y, file.rows));
                let mix = |near: u32, far: u32, share: u32| near * (PARTS as u32 - share) + far * share;
                let [a, b, c, d] = [(above, left), (above, right), (below, left), (below, right)]
                    .map(|(row, col)| pixels[row * file.cols + col]);
                line[col] = std::array::from_fn(|band| {
                    let [upper, lower] =
                        [(a, b), (c, d)].map(|(near, far)| mix(near[band].into(), far[band].into(), across));
                    narrow((mix(upper, lower, down) + (PARTS * PARTS / 2) as u32) / (PARTS * PARTS) as u32)
                });
            }
        }
        Ok(laid)
    }
}
