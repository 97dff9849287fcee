//! Pictures through the image crate, with biomat's limits and in its words.

use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::panic::{AssertUnwindSafe, catch_unwind};

use bytemuck::Pod;
use image::{ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::{MAX_PIXELS, Raster, Samples, checked_size, image_of, zeros};
use crate::Parsed;
use sim::grid::Size;
use sim::message::Message;
use sim::progress::Gauge;

pub fn damaged(format: &str) -> Message {
    format!("the {format} is damaged or truncated; copy or save it again").into()
}

pub fn cut_short(format: &str) -> Message {
    format!("the {format} is truncated; copy or save it again").into()
}

pub fn unusual(format: &str) -> Message {
    format!("the {format} is damaged, or of a kind that biomat cannot read; save it again as PNG").into()
}

pub fn animated(format: &str) -> Message {
    format!("the {format} is an animation of several frames; save each frame as a PNG, or all as the pages of a TIFF").into()
}

/// Runs another crate's decoder, so that a bug in it costs one file and not the whole batch.
pub fn guarded<T>(format: &str, decode: impl FnOnce() -> Parsed<T>) -> Parsed<T> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(unusual(format)))
}

/// A picture, the right way up. `name` is what messages call its format.
pub fn read(bytes: &[u8], format: ImageFormat, name: &str) -> Parsed<Raster> {
    let reworded = |error| match error {
        ImageError::Unsupported(_) | ImageError::Limits(_) => unusual(name),
        _ => damaged(name),
    };
    // These two are unpacked only once they have been read, so there is no telling how far that has got.
    let steps = if matches!(format, ImageFormat::Jpeg | ImageFormat::WebP) { 0 } else { bytes.len() };
    let mut stream = watched(bytes, steps);
    let mut reader = ImageReader::with_format(&mut stream, format);
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(16 * MAX_PIXELS);
    reader.limits(limits);
    let image = guarded(name, || {
        let mut decoder = reader.into_decoder().map_err(reworded)?;
        let (width, height) = decoder.dimensions();
        let size = checked_size(height.into(), width.into())?;
        // The decoder fills missing blocks with grey, though each of 8 x 8 pixels takes at least a bit.
        if format == ImageFormat::Jpeg && size.cells() / (64 * 8) > bytes.len() as u64 {
            return Err(cut_short(name));
        }
        let orientation = decoder.orientation().map_err(reworded)?;
        let mut image = if decoder.color_type().bytes_per_pixel() == decoder.color_type().channel_count() {
            image_of(size, levels::<u8>(decoder, size, reworded)?)?
        } else {
            image_of(size, levels::<u16>(decoder, size, reworded)?)?
        };
        image.apply_orientation(orientation);
        Ok(image)
    })?;
    Raster::new(Samples::Picture(image))
}

/// `DynamicImage::from_decoder` would abort if memory could not hold the pixels.
pub fn levels<T: Pod>(
    decoder: impl ImageDecoder,
    size: Size,
    reworded: impl Fn(ImageError) -> Message,
) -> Parsed<Vec<T>> {
    let mut levels: Vec<T> = zeros(decoder.total_bytes() / size_of::<T>() as u64, size)?;
    decoder.read_image(bytemuck::cast_slice_mut(&mut levels)).map_err(reworded)?;
    Ok(levels)
}

/// The bytes, showing how far a decoder has read. Packed ones are far more work than their number says.
pub fn watched(bytes: &[u8], steps: usize) -> BufReader<impl Read + Seek> {
    let gauge = Gauge::new("unpacking", steps as u64, 64 * bytes.len() as u64);
    BufReader::new(Watched { bytes: Cursor::new(bytes), gauge })
}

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
        assert!(outcome.unwrap_err().starts_with("the PNG is damaged"));
    }
}
