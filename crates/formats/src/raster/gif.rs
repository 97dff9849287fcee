//! GIF images of one frame.

use image::ImageFormat;

use super::Raster;
use super::decoders::{self, animated, damaged, guarded};
use crate::Parsed;

pub fn read(bytes: &[u8]) -> Parsed<Raster> {
    if guarded("GIF", || has_second_frame(bytes).map_err(|_| damaged("GIF")))? {
        return Err(animated("GIF"));
    }
    decoders::read(bytes, ImageFormat::Gif, "GIF")
}

/// The image crate can count frames only by unpacking them.
fn has_second_frame(bytes: &[u8]) -> Result<bool, gif::DecodingError> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    // A frame beyond the picture's borders would escape the limit on its size.
    options.check_frame_consistency(true);
    let mut frames = options.read_info(bytes)?;
    Ok(frames.next_frame_info()?.is_some() && frames.next_frame_info()?.is_some())
}
