//! Other crates' decoders, kept from panicking, aborting or speaking in their own words.

use std::cell::Cell;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::{MAX_PIXELS, checked_size, zeros};
use crate::formats::Parsed;
use crate::grid::Size;
use crate::progress::Gauge;

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

pub fn damaged(format: &str) -> String {
    format!("the {format} is damaged or truncated; copy or save it again")
}

pub fn cut_short(format: &str) -> String {
    format!("the {format} is truncated; copy or save it again")
}

pub fn unusual(format: &str) -> String {
    format!("the {format} is damaged, or of a kind that biomat cannot read; save it again as PNG")
}

/// Runs a decoder. If it panics, nothing is printed and the file is refused.
pub fn guarded<T>(format: &str, decode: impl FnOnce() -> Parsed<T>) -> Parsed<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_DECODING.get() {
                report(panic);
            }
        }));
    });
    let was_decoding = IS_DECODING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(was_decoding);
    outcome.unwrap_or_else(|_| Err(unusual(format)))
}

/// Decoders abort when memory runs out, so what they will need is asked for first.
pub fn ask_for(bytes: u64, size: Size) -> Parsed<()> {
    zeros::<u8>(bytes, size).map(|room| drop(std::hint::black_box(room)))
}

/// Packed bytes are far more work than their number says.
pub fn gauge(steps: u64, bytes: &[u8]) -> Gauge {
    Gauge::new("unpacking", steps, 64 * bytes.len() as u64)
}

/// A PNG or BMP, the right way up.
pub fn picture(bytes: &[u8], format: ImageFormat) -> Parsed<DynamicImage> {
    let name = if format == ImageFormat::Png { "PNG" } else { "BMP" };
    let reworded = |error| match error {
        ImageError::Unsupported(_) | ImageError::Limits(_) => unusual(name),
        _ => damaged(name),
    };
    let watched = Watched { bytes: Cursor::new(bytes), gauge: gauge(bytes.len() as u64, bytes) };
    let mut reader = ImageReader::with_format(BufReader::new(watched), format);
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(16 * MAX_PIXELS);
    reader.limits(limits);
    guarded(name, || {
        let mut decoder = reader.into_decoder().map_err(reworded)?;
        let (width, height) = decoder.dimensions();
        let size = checked_size(height.into(), width.into())?;
        ask_for(decoder.total_bytes() + 64 * u64::from(width) + (1 << 20), size)?;
        let orientation = decoder.orientation().map_err(reworded)?;
        upright(DynamicImage::from_decoder(decoder).map_err(reworded)?, orientation)
    })
}

pub fn upright(mut image: DynamicImage, orientation: Orientation) -> Parsed<DynamicImage> {
    if orientation != Orientation::NoTransforms {
        ask_for(image.as_bytes().len() as u64, Size::new(image.height() as usize, image.width() as usize))?;
        image.apply_orientation(orientation);
    }
    Ok(image)
}

/// Shows how far a decoder has read.
struct Watched<'a> {
    bytes: Cursor<&'a [u8]>,
    gauge: Gauge,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.gauge.show(self.bytes.position());
        self.bytes.read(buffer)
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decoder_that_panics_only_refuses_its_file() {
        let outcome: Parsed<()> = guarded("PNG", || panic!("its own words"));
        assert!(outcome.unwrap_err().starts_with("the PNG is damaged") && !IS_DECODING.get());
    }
}
