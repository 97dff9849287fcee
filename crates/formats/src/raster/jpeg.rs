//! JPEG photographs.

use image::ImageFormat;

use super::Raster;
use super::decoders::{self, cut_short};
use crate::Parsed;

const END: u8 = 0xd9;
const SCAN: u8 = 0xda;

pub fn read(bytes: &[u8]) -> Parsed<Raster> {
    if is_truncated(bytes) {
        return Err(cut_short("JPEG"));
    }
    Ok(Raster { is_lossy: true, ..decoders::read(bytes, ImageFormat::Jpeg, "JPEG")? })
}

/// The decoder fills a missing end with grey and reports nothing. A sound file ends its last scan in
/// its last bytes, so only one with a trailer, such as a phone's video, is searched throughout.
fn is_truncated(bytes: &[u8]) -> bool {
    let last_marker = bytes.windows(2).rfind(|pair| matches!(pair, [0xff, END | SCAN]));
    // Cameras embed previews, each with a start and an end of its own.
    let starts =
        || bytes.windows(4).filter(|four| matches!(four, [0xff, 0xd8, 0xff, 0xc0..=0xef | 0xfe])).count();
    let ends = || bytes.windows(2).filter(|pair| *pair == [0xff, END]).count();
    last_marker != Some(&[0xff, END]) && ends() < starts()
}
