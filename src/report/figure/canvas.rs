//! A picture as a list of strokes, from which both its pixels and its SVG are made.

use std::ops::Range;

use super::ink::Tint;
use super::text::Pen;

pub type Pixel = (i32, i32);

pub(super) enum Stroke {
    Fill(Range<i32>, Range<i32>, Tint),
    Tiles(Tiles),
    Band(Vec<[Pixel; 2]>, Tint),
    Path(Vec<Pixel>, f32, Tint),
    Text(String, Pixel, Pen),
}

/// Equal rectangles in rows of `across`, each with its own tint. White ones are not drawn.
pub struct Tiles {
    pub corner: Pixel,
    /// From one to the next, across and down.
    pub pitch: Pixel,
    pub gap: i32,
    pub across: usize,
    pub tints: Vec<Tint>,
}

impl Tiles {
    pub(super) fn iter(&self) -> impl Iterator<Item = (Range<i32>, Range<i32>, Tint)> {
        let &Self { corner: (left, top), pitch: (wide, high), gap, .. } = self;
        let rows = self.tints.chunks(self.across).zip((top..).step_by(high as usize));
        rows.flat_map(move |(tints, y)| {
            let tiles =
                tints.iter().zip((left..).step_by(wide as usize)).filter(|&(&tint, _)| tint != Tint::WHITE);
            tiles.map(move |(&tint, x)| (x..x + wide - gap, y..y + high - gap, tint))
        })
    }
}

pub struct Canvas {
    pub width: i32,
    pub height: i32,
    pub(super) strokes: Vec<Stroke>,
}

impl Canvas {
    pub fn new(width: i32, height: i32) -> Self {
        Self { width, height, strokes: Vec::new() }
    }

    pub fn fill(&mut self, xs: Range<i32>, ys: Range<i32>, tint: Tint) {
        self.strokes.push(Stroke::Fill(xs, ys, tint));
    }

    /// A line just outside the rectangle.
    pub fn outline(&mut self, xs: Range<i32>, ys: Range<i32>, thickness: i32, tint: Tint) {
        let wide = xs.start - thickness..xs.end + thickness;
        self.fill(wide.clone(), ys.start - thickness..ys.start, tint);
        self.fill(wide.clone(), ys.end..ys.end + thickness, tint);
        self.fill(wide.start..xs.start, ys.clone(), tint);
        self.fill(xs.end..wide.end, ys, tint);
    }

    pub fn tiles(&mut self, tiles: Tiles) {
        self.strokes.push(Stroke::Tiles(tiles));
    }

    /// Fills between a top and a bottom point at each of several places, from left to right.
    pub fn band(&mut self, spans: Vec<[Pixel; 2]>, tint: Tint) {
        self.strokes.push(Stroke::Band(spans, tint));
    }

    /// A smooth line with round ends. From a point to itself it is a dot.
    pub fn path(&mut self, points: Vec<Pixel>, width: f32, tint: Tint) {
        self.strokes.push(Stroke::Path(points, width, tint));
    }

    /// One line of text, whose middle passes through (`x`, `y`).
    pub fn text(&mut self, text: &str, x: i32, y: i32, pen: Pen) {
        self.strokes.push(Stroke::Text(text.into(), (x, y), pen));
    }
}
