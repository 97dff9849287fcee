//! A canvas as pixels. One byte each makes small PNGs quickly, and GIF frames need no quantising.

use std::ops::Range;

use super::canvas::{Canvas, Stroke};
use super::ink::{FULL, Tint};
use super::text::{Glyph, Pen};

pub struct Raster {
    pub width: i32,
    pub height: i32,
    pub pixels: Vec<u8>,
}

impl Raster {
    pub fn of(canvas: &Canvas) -> Self {
        let &Canvas { width, height, .. } = canvas;
        let mut raster = Self { width, height, pixels: vec![0; (width * height) as usize] };
        for stroke in &canvas.strokes {
            match stroke {
                Stroke::Fill(xs, ys, tint) => raster.fill(xs.clone(), ys.clone(), *tint),
                Stroke::Tiles(tiles) => tiles.iter().for_each(|(xs, ys, tint)| raster.fill(xs, ys, tint)),
                Stroke::Band(spans, tint) => raster.band(spans, *tint),
                Stroke::Path(points, width, tint) => {
                    points.windows(2).for_each(|pair| raster.line(pair[0], pair[1], *width, *tint))
                }
                Stroke::Text(text, (x, y), pen) => raster.text(text, *x, *y, *pen),
            }
        }
        raster
    }

    fn fill(&mut self, xs: Range<i32>, ys: Range<i32>, tint: Tint) {
        let (left, right) = (xs.start.clamp(0, self.width), xs.end.clamp(0, self.width));
        for y in ys.start.max(0)..ys.end.min(self.height) {
            let row = y * self.width;
            self.pixels[(row + left) as usize..(row + right.max(left)) as usize].fill(tint.0);
        }
    }

    /// Covers part of a pixel. Inks cannot mix, so the stronger of the old and the new stays.
    fn blend(&mut self, x: i32, y: i32, tint: Tint, cover: f32) {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) && cover > 0.0 {
            let pixel = &mut self.pixels[(y * self.width + x) as usize];
            let (old, new) = (f32::from(*pixel & FULL), f32::from(tint.0 & FULL));
            if tint == Tint::WHITE {
                *pixel = *pixel & !FULL | (old * (1.0 - cover.min(1.0))) as u8;
            } else if new * cover >= old.min(f32::from(FULL) / 2.0) {
                let same_ink = *pixel & !FULL == tint.0 & !FULL;
                *pixel = tint.0 & !FULL
                    | (new * cover.min(1.0)).max(if same_ink { old } else { 0.0 }).round() as u8;
            }
        }
    }

    fn band(&mut self, spans: &[[(i32, i32); 2]], tint: Tint) {
        for (from, to) in spans.iter().zip(spans.iter().skip(1)) {
            let y = |edge: usize, x| {
                from[edge].1 + (to[edge].1 - from[edge].1) * (x - from[0].0) / (to[0].0 - from[0].0)
            };
            (from[0].0..to[0].0).for_each(|x| self.fill(x..x + 1, y(0, x)..y(1, x) + 1, tint));
        }
    }

    fn line(&mut self, from: (i32, i32), to: (i32, i32), width: f32, tint: Tint) {
        let reach = width as i32 / 2 + 1;
        let (dx, dy) = ((to.0 - from.0) as f32, (to.1 - from.1) as f32);
        let squared_length = (dx * dx + dy * dy).max(1.0);
        for x in from.0.min(to.0) - reach..=from.0.max(to.0) + reach {
            let y_at = |x: i32, end: f32| {
                from.1
                    + (dy * if dx == 0.0 { end } else { ((x - from.0) as f32 / dx).clamp(0.0, 1.0) }) as i32
            };
            let (a, b) = (y_at(x - reach, 0.0), y_at(x + reach, 1.0));
            for y in a.min(b) - reach - 1..=a.max(b) + reach + 1 {
                let (px, py) = ((x - from.0) as f32, (y - from.1) as f32);
                let along = ((px * dx + py * dy) / squared_length).clamp(0.0, 1.0);
                let distance = ((px - along * dx).powi(2) + (py - along * dy).powi(2)).sqrt();
                self.blend(x, y, tint, (width / 2.0 + 0.5 - distance).min(1.0));
            }
        }
    }

    fn text(&mut self, text: &str, x: i32, y: i32, pen: Pen) {
        let mut along = -pen.align * pen.width(text) as f32;
        for glyph in text.chars().map(|character| Glyph::of(character, pen.size)) {
            for &(right, down, cover) in &glyph.pixels {
                let right = right + along.round() as i32;
                let (x, y) = if pen.upright { (x + down, y - right) } else { (x + right, y + down) };
                self.blend(x, y, pen.tint, cover);
            }
            along += glyph.advance;
        }
    }
}
