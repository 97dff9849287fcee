//! A picture in a fixed palette of 8 inks in 32 tints.
//!
//! One byte a pixel makes small PNGs quickly, and GIF frames need no quantising.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontRef, ScaleFont, point};

use crate::model::spelling::named;

named! {
    /// Black, and colours that readers with any common colour blindness can tell apart.
    Ink { Black, Blue, Vermilion, Green, Purple, Orange, Sky, Indigo }
}

/// In the order of [`Ink`].
const COLOURS: [u32; 8] = [0x1c1f24, 0x146cb0, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288];
const FULL: u8 = 31;

/// An index into the palette: an ink, and how far it is from white.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tint(u8);

impl Ink {
    pub const fn tint(self, strength: f64) -> Tint {
        Tint(self as u8 * 32 + (strength.clamp(0.0, 1.0) * FULL as f64 + 0.5) as u8)
    }

    pub const fn full(self) -> Tint {
        self.tint(1.0)
    }
}

impl Tint {
    pub const WHITE: Self = Self(0);
    pub const TEXT: Self = Ink::Black.full();
    pub const QUIET: Self = Ink::Black.tint(0.68);

    pub fn rgb(self) -> [u8; 3] {
        let [_, full @ ..] = COLOURS[usize::from(self.0 / 32)].to_be_bytes();
        full.map(|channel| {
            255 - (u16::from(255 - channel) * u16::from(self.0 & FULL) / u16::from(FULL)) as u8
        })
    }
}

/// Red, green and blue for each of the 256 tints.
pub fn palette() -> Vec<u8> {
    (0..=255).flat_map(|index| Tint(index).rgb()).collect()
}

/// Text of one size and tint. `align` runs from 0 (it starts at the anchor) to 1 (it ends there).
#[derive(Clone, Copy)]
pub struct Pen {
    pub size: u32,
    pub tint: Tint,
    pub align: f32,
    /// Reading upwards, as on a vertical axis.
    pub upright: bool,
}

impl Pen {
    pub const fn left(size: u32, tint: Tint) -> Self {
        Self { size, tint, align: 0.0, upright: false }
    }

    pub const fn centred(size: u32, tint: Tint) -> Self {
        Self { align: 0.5, ..Self::left(size, tint) }
    }

    pub const fn right(size: u32, tint: Tint) -> Self {
        Self { align: 1.0, ..Self::left(size, tint) }
    }

    pub fn width(self, text: &str) -> i32 {
        text.chars().map(|c| Glyph::of(c, self.size).advance).sum::<f32>().ceil() as i32
    }

    /// Made smaller if `text` would be wider than `room`.
    pub fn fitting(self, text: &str, room: i32) -> Self {
        let size = self.size * room.max(1) as u32 / self.width(text).max(1) as u32;
        Self { size: size.clamp(8, self.size), ..self }
    }
}

/// A character's pixels, from the middle of the line at its left end.
struct Glyph {
    advance: f32,
    pixels: Vec<(i32, i32, f32)>,
}

impl Glyph {
    fn of(character: char, size: u32) -> Arc<Self> {
        type Drawn = HashMap<(char, u32), Arc<Glyph>>;
        static DRAWN: LazyLock<Mutex<Drawn>> = LazyLock::new(Mutex::default);
        let mut drawn = DRAWN.lock().unwrap_or_else(PoisonError::into_inner);
        drawn.entry((character, size)).or_insert_with(|| Arc::new(Self::draw(character, size as f32))).clone()
    }

    fn draw(character: char, size: f32) -> Self {
        static FONT: LazyLock<FontRef> = LazyLock::new(|| {
            FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is valid")
        });
        let id = FONT.glyph_id(character);
        let mut pixels = Vec::new();
        if let Some(outline) =
            FONT.outline_glyph(id.with_scale_and_position(size, point(0.0, (0.31 * size).round())))
        {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let (x, y) = (corner.x as i32 + x as i32, corner.y as i32 + y as i32);
                pixels.extend((cover > 0.02).then_some((x, y, cover)));
            });
        }
        Self { advance: FONT.as_scaled(size).h_advance(id), pixels }
    }
}

pub struct Canvas {
    pub width: i32,
    pub height: i32,
    pub pixels: Vec<u8>,
}

impl Canvas {
    pub fn new(width: i32, height: i32) -> Self {
        Self { width, height, pixels: vec![0; (width * height) as usize] }
    }

    pub fn fill(&mut self, xs: Range<i32>, ys: Range<i32>, tint: Tint) {
        let (left, right) = (xs.start.clamp(0, self.width), xs.end.clamp(0, self.width));
        for y in ys.start.max(0)..ys.end.min(self.height) {
            let row = y * self.width;
            self.pixels[(row + left) as usize..(row + right.max(left)) as usize].fill(tint.0);
        }
    }

    /// A line just outside the rectangle.
    pub fn outline(&mut self, xs: Range<i32>, ys: Range<i32>, thickness: i32, tint: Tint) {
        let wide = xs.start - thickness..xs.end + thickness;
        self.fill(wide.clone(), ys.start - thickness..ys.start, tint);
        self.fill(wide.clone(), ys.end..ys.end + thickness, tint);
        self.fill(wide.start..xs.start, ys.clone(), tint);
        self.fill(xs.end..wide.end, ys, tint);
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

    /// Fills between a top and a bottom point at each of several places, from left to right.
    pub fn band(&mut self, spans: &[[(i32, i32); 2]], tint: Tint) {
        for (from, to) in spans.iter().zip(spans.iter().skip(1)) {
            let y = |edge: usize, x| {
                from[edge].1 + (to[edge].1 - from[edge].1) * (x - from[0].0) / (to[0].0 - from[0].0)
            };
            (from[0].0..to[0].0).for_each(|x| self.fill(x..x + 1, y(0, x)..y(1, x) + 1, tint));
        }
    }

    /// A smooth line with round ends. From a point to itself it is a dot.
    pub fn path(&mut self, points: &[(i32, i32)], width: f32, tint: Tint) {
        points.windows(2).for_each(|pair| self.line(pair[0], pair[1], width, tint));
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

    /// One line of text, whose middle passes through (`x`, `y`).
    pub fn text(&mut self, text: &str, x: i32, y: i32, pen: Pen) {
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
