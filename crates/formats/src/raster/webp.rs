//! WebP images of one frame.

use std::io::Cursor;

use image::ImageFormat;

use super::Raster;
use super::decoders::{self, animated, cut_short, damaged, guarded};
use crate::Parsed;

pub fn read(bytes: &[u8]) -> Parsed<Raster> {
    // The decoder makes up the last few missing bytes of a lossy file.
    let promised = bytes[4..].first_chunk().map_or(0, |&length| u32::from_le_bytes(length));
    if bytes.len() - 8 < promised as usize {
        return Err(cut_short("WebP"));
    }
    let (frames, is_lossy) = guarded("WebP", || header(bytes).map_err(|_| damaged("WebP")))?;
    if frames > 1 {
        return Err(animated("WebP"));
    }
    Ok(Raster { is_lossy, ..decoders::read(bytes, ImageFormat::WebP, "WebP")? })
}

/// The number of frames and whether they are lossy, which the image crate does not pass on.
fn header(bytes: &[u8]) -> Result<(u32, bool), image_webp::DecodingError> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes))?;
    // Nor does it limit the length that EXIF data may claim.
    decoder.set_memory_limit(bytes.len());
    decoder.exif_metadata()?;
    Ok((decoder.num_frames(), decoder.is_lossy()))
}
