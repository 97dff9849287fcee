//! A part of an image, a row at a time, whatever its depth and channels.

use std::ops::Range;

use image::{DynamicImage, RgbImage};

use super::span;
use sim::grid::{Grid, Rect, Size};
use sim::progress::Gauge;

pub const WHITE: u16 = u16::MAX;

/// Red, green and blue in 16 bits, with any transparency laid over white.
pub type Pixel = [u16; 3];

/// Rec. 709 luminance.
#[inline(always)]
pub fn luminance([red, green, blue]: Pixel) -> u16 {
    ((2126 * u32::from(red) + 7152 * u32::from(green) + 722 * u32::from(blue) + 5000) / 10_000) as u16
}

/// The nearest level, in a way that vectors can follow, as they cannot a cast.
#[inline(always)]
pub fn rounded(level: f32) -> u16 {
    (level.min(f32::from(WHITE)) + (1 << 23) as f32).to_bits() as u16
}

#[derive(Clone, Copy)]
pub struct Pixels<'a> {
    /// Of 8 or 16 bits.
    image: &'a DynamicImage,
    /// Of the whole image.
    pub inside: Option<&'a Grid>,
    pub part: Rect,
}

impl<'a> Pixels<'a> {
    pub fn new(image: &'a DynamicImage, inside: Option<&'a Grid>) -> Self {
        Self { image, inside, part: Size::new(image.height() as usize, image.width() as usize).at(0, 0) }
    }

    pub fn cropped(self, part: Rect) -> Self {
        Self { part, ..self }
    }

    pub fn size(&self) -> Size {
        self.part.size
    }

    /// That of the image of which it is a part.
    pub fn whole(&self) -> Size {
        Size::new(self.image.height() as usize, self.image.width() as usize)
    }

    pub fn uncropped(self) -> Self {
        self.cropped(self.whole().at(0, 0))
    }

    /// How far apart the file's own levels are.
    pub fn step(&self) -> u16 {
        if self.image.as_flat_samples_u8().is_some() { 257 } else { 1 }
    }

    #[inline]
    pub fn is_inside(&self, row: usize, col: usize) -> bool {
        self.inside
            .is_none_or(|inside| inside.get(self.part.top as usize + row, self.part.left as usize + col))
    }

    /// Fills `pixels` with those of `row`, from `col` on.
    pub fn read(&self, row: usize, col: usize, pixels: &mut [Pixel]) {
        let first =
            (self.part.top as usize + row) * self.image.width() as usize + self.part.left as usize + col;
        let channels = usize::from(self.image.color().channel_count());
        let samples = channels * first..channels * (first + pixels.len());
        match self.image.as_flat_samples_u16() {
            Some(wide) => widen(&wide.samples[samples], channels, pixels, |level| level),
            None => widen(&self.image.as_bytes()[samples], channels, pixels, |level| 257 * u16::from(level)),
        }
    }

    /// The pixel, unless it is outside or beyond the part.
    pub fn get(&self, row: usize, col: usize) -> Option<Pixel> {
        if row >= self.size().rows || col >= self.size().cols {
            return None;
        }
        let mut pixel = [Pixel::default()];
        self.read(row, col, &mut pixel);
        self.is_inside(row, col).then_some(pixel[0])
    }

    /// Whether every pixel inside passes `test`.
    pub fn all(&self, test: impl Fn(Pixel) -> bool) -> bool {
        let mut line = vec![Pixel::default(); self.size().cols];
        Gauge::over("its shades", self.size().cells(), 0..self.size().rows).all(|row| {
            self.read(row, 0, &mut line);
            line.iter().enumerate().all(|(col, &pixel)| test(pixel) || !self.is_inside(row, col))
        })
    }

    /// Averaged down until neither side is longer than `side`.
    pub fn preview(&self, side: usize) -> RgbImage {
        self.averaged_to(crate::downsampling::shrunk_to_fit(self.size(), Size::new(side, side)))
    }

    /// `size` is no larger than its own.
    pub fn averaged_to(&self, size: Size) -> RgbImage {
        /// Averaging more of the rows than this adds nothing that the eye can see.
        const ROWS_READ: usize = 1200;
        /// More would overflow a sum.
        const MOST_ROWS: usize = 256;
        let Size { rows, cols } = self.size();
        let spans: Vec<Range<usize>> = (0..size.cols).map(|col| span(col, size.cols, cols)).collect();
        let mut preview = RgbImage::new(size.cols as u32, size.rows as u32);
        let (mut line, mut sums) = (vec![Pixel::default(); cols], vec![Pixel::default(); cols]);
        for (row, shown) in preview.chunks_exact_mut(3 * size.cols).enumerate() {
            let rows = span(row, size.rows, rows);
            let rows =
                rows.clone().step_by(rows.len().div_ceil(ROWS_READ.div_ceil(size.rows).min(MOST_ROWS)));
            let lines = rows.len();
            sums.fill(Pixel::default());
            for row in rows {
                self.read(row, 0, &mut line);
                let pairs = sums.as_flattened_mut().iter_mut().zip(line.as_flattened());
                pairs.for_each(|(sum, level)| *sum += level >> 8);
            }
            for (shown, cols) in shown.as_chunks_mut().0.iter_mut().zip(&spans) {
                let add =
                    |total: [u32; 3], sum: &Pixel| [0, 1, 2].map(|band| total[band] + u32::from(sum[band]));
                let share = ((lines * cols.len()) as f32).recip();
                let totals = sums[cols.clone()].iter().fold([0; 3], add);
                *shown = totals.map(|total| rounded(total as f32 * share) as u8);
            }
        }
        preview
    }
}

fn widen<T: Copy>(samples: &[T], channels: usize, pixels: &mut [Pixel], wide: impl Fn(T) -> u16) {
    let over_white = |level: T, alpha: T| {
        WHITE - (u32::from(WHITE - wide(level)) * u32::from(wide(alpha)) / u32::from(WHITE)) as u16
    };
    match channels {
        1 => pixels.iter_mut().zip(samples).for_each(|(pixel, &grey)| *pixel = [wide(grey); 3]),
        3 => pixels.as_flattened_mut().iter_mut().zip(samples).for_each(|(level, &own)| *level = wide(own)),
        2 => {
            for (pixel, &[grey, alpha]) in pixels.iter_mut().zip(samples.as_chunks().0) {
                *pixel = [over_white(grey, alpha); 3];
            }
        }
        _ => {
            for (pixel, &[red, green, blue, alpha]) in pixels.iter_mut().zip(samples.as_chunks().0) {
                *pixel = [red, green, blue].map(|level| over_white(level, alpha));
            }
        }
    }
}
