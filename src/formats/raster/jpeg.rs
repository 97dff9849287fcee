//! JPEG photographs, decoded in one pass straight into the picture.

use image::metadata::Orientation;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::decoders::{ask_for, cut_short, damaged, gauge, guarded, unusual, upright};
use super::{Raster, Samples, checked_size, picture, zeros};
use crate::formats::Parsed;
use crate::grid::Size;

const END: u8 = 0xd9;
const SCAN: u8 = 0xda;

pub struct Decoded {
    pub size: Size,
    pub levels: Vec<u8>,
    orientation: Option<Orientation>,
}

pub fn read(bytes: &[u8]) -> Parsed<Raster> {
    if is_truncated(bytes) {
        return Err(cut_short("JPEG"));
    }
    let _gauge = gauge(0, bytes);
    let Decoded { size, levels, orientation } = decode(bytes, true)?;
    let samples = match (picture(size, levels)?, orientation) {
        (Samples::Picture(image), Some(orientation)) => Samples::Picture(upright(image, orientation)?),
        (samples, _) => samples,
    };
    Ok(Raster { is_lossy: true, ..Raster::new(samples)? })
}

/// Colour is turned `into_rgb`, or else left in the channels in which it was stored.
pub fn decode(bytes: &[u8], into_rgb: bool) -> Parsed<Decoded> {
    let options =
        DecoderOptions::default().set_strict_mode(false).set_max_width(usize::MAX).set_max_height(usize::MAX);
    guarded("JPEG", || {
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
        decoder.decode_headers().map_err(|_| unusual("JPEG"))?;
        let (info, stored) = decoder.info().zip(decoder.input_colorspace()).ok_or_else(|| unusual("JPEG"))?;
        let size = checked_size(info.height.into(), info.width.into())?;
        // Every block of 8 x 8 pixels takes at least a bit.
        if size.cells() / (64 * 8) > bytes.len() as u64 {
            return Err(cut_short("JPEG"));
        }
        let wanted = if into_rgb && stored != ColorSpace::Luma { ColorSpace::RGB } else { stored };
        decoder.set_options(options.jpeg_set_out_colorspace(wanted));
        let mut levels = zeros(size.cells() * wanted.num_components() as u64, size)?;
        // A file of several scans is first gathered whole, in two bytes a sample.
        let padded = Size::new(size.rows + 32, size.cols + 32);
        ask_for(2 * padded.cells() * u64::from(info.components), size)?;
        decoder.decode_into(&mut levels).map_err(|_| damaged("JPEG"))?;
        Ok(Decoded {
            size,
            levels,
            orientation: decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif)),
        })
    })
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
