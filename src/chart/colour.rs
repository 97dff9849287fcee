//! Colours that readers with any common colour blindness can tell apart.

pub use plotters::style::{RGBColor, WHITE};

pub const BLACK: RGBColor = RGBColor(0x1c, 0x1f, 0x24);
pub const BLUE: RGBColor = RGBColor(0x14, 0x6c, 0xb0);
pub const VERMILION: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
pub const GREEN: RGBColor = RGBColor(0x00, 0x9e, 0x73);
pub const PURPLE: RGBColor = RGBColor(0xcc, 0x79, 0xa7);
pub const ORANGE: RGBColor = RGBColor(0xe6, 0x9f, 0x00);
pub const SKY: RGBColor = RGBColor(0x56, 0xb4, 0xe9);
pub const INDIGO: RGBColor = RGBColor(0x33, 0x22, 0x88);

/// For series that have no order.
pub const DISTINCT: [RGBColor; 7] = [BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INDIGO];

pub const QUIET: RGBColor = tint(BLACK, 0.68);
pub const GREY: RGBColor = tint(BLACK, 0.36);
pub const LIVE: RGBColor = BLUE;
pub const RIM: RGBColor = tint(ORANGE, 0.2);
pub const OUTSIDE: RGBColor = tint(BLACK, 0.24);

/// With so few strengths, every tint of every colour has its own place in a GIF's palette.
const STRONGEST: u16 = 31;

/// A colour thinned with white, from 0 (white) to 1.
pub const fn tint(RGBColor(red, green, blue): RGBColor, strength: f64) -> RGBColor {
    const fn thinned(channel: u8, step: u16) -> u8 {
        255 - ((255 - channel) as u16 * step / STRONGEST) as u8
    }
    let step = (strength.clamp(0.0, 1.0) * STRONGEST as f64 + 0.5) as u16;
    RGBColor(thinned(red, step), thinned(green, step), thinned(blue, step))
}

pub fn channels(RGBColor(red, green, blue): RGBColor) -> [u8; 3] {
    [red, green, blue]
}

/// All 256 tints.
pub fn palette() -> Vec<[u8; 3]> {
    let tints =
        |colour| (0..=STRONGEST).map(move |step| tint(colour, f64::from(step) / f64::from(STRONGEST)));
    [BLACK].into_iter().chain(DISTINCT).flat_map(tints).map(channels).collect()
}
