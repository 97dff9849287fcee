//! JPEG photographs.

use image::ImageFormat;

use super::Raster;
use super::decoders::{self, cut_short};
use crate::Parsed;
use sim::message;

const END: u8 = 0xd9;
const SCAN: u8 = 0xda;

pub fn read(bytes: &[u8]) -> Parsed<Raster> {
    if let Some(kind) = rare_kind(bytes) {
        return Err(message!(
            "it is {kind} JPEG, which biomat cannot unpack; save it as PNG, or as a TIFF with LZW"
        ));
    }
    if is_truncated(bytes) {
        return Err(cut_short("JPEG"));
    }
    Ok(Raster { is_lossy: true, ..decoders::read(bytes, ImageFormat::Jpeg, "JPEG")? })
}

/// What its frame header says of it, if that is sound but beyond the decoder.
pub fn rare_kind(bytes: &[u8]) -> Option<&'static str> {
    let mut rest = bytes.get(2..)?;
    loop {
        let &[0xff, marker, high, low, bits, ..] = rest else { return None };
        match (marker, bits) {
            (0xc0..=0xc2, 12) => return Some("a 12-bit"),
            (0xc0..=0xc2 | SCAN, _) => return None,
            (0xc3, _) => return Some("a lossless"),
            (0xc5..=0xc7, _) => return Some("a hierarchical"),
            (0xc9..=0xcb | 0xcd..=0xcf, _) => return Some("an arithmetic-coded"),
            _ => rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..)?,
        }
    }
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
