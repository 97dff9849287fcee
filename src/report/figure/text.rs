//! Text in the built-in font.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontRef, ScaleFont, point};

use super::ink::Tint;

/// How far the baseline lies below the middle of a line, as a share of the size.
pub const BASELINE: f32 = 0.31;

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
pub struct Glyph {
    pub advance: f32,
    pub pixels: Vec<(i32, i32, f32)>,
}

impl Glyph {
    pub fn of(character: char, size: u32) -> Arc<Self> {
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
            FONT.outline_glyph(id.with_scale_and_position(size, point(0.0, (BASELINE * size).round())))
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
