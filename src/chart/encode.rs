//! What plotters drew, as a PNG file or a frame of a GIF.

use std::collections::HashMap;
use std::io::{self, Write};

use png::DeflateCompression::{self, FdeflateUltraFast, Level};

use super::colour::palette;
use formats::{FIGURE_KEYWORD, figure_kind};
use sim::error::{Error, Result};

pub struct Bitmap {
    pub width: u32,
    pub height: u32,
    /// Red, green and blue.
    pub pixels: Vec<u8>,
    pub dots_per_inch: f64,
}

impl Bitmap {
    pub fn png(&self) -> Result<Vec<u8>> {
        self.encode("figure", Level(1)).map_err(Error::report)
    }

    /// A photograph has few repeats to search for.
    pub fn png_of_photographs(&self) -> Result<Vec<u8>> {
        self.encode("figure", FdeflateUltraFast).map_err(Error::report)
    }

    /// A PNG that no manifest lists, so it carries a checksum of its own pixels.
    pub fn sealed_png(&self) -> Result<Vec<u8>> {
        self.encode(&seal(&self.pixels), Level(1)).map_err(Error::report)
    }

    fn encode(&self, kind: &str, compression: DeflateCompression) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        // Most rows repeat the one above, which this filter turns into zeros.
        encoder.set_deflate_compression(compression);
        encoder.set_filter(png::Filter::Up);
        let (xppu, unit) = ((self.dots_per_inch / 0.0254).round() as u32, png::Unit::Meter);
        encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu: xppu, unit }));
        encoder.add_text_chunk(FIGURE_KEYWORD.into(), kind.into())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        writer.finish()?;
        Ok(bytes)
    }

    /// Compressed already, so that frames can be made side by side. A fixed palette is many times
    /// quicker than choosing one, and only the edges of letters are not in it.
    pub fn gif_frame(&self) -> gif::Frame<'static> {
        let (palette, mut known) = (palette(), HashMap::new());
        let nearest = |pixel: [u8; 3]| {
            let gaps =
                |own: [u8; 3]| own.iter().zip(pixel).map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>();
            (0..=255).min_by_key(|&index| gaps(palette[usize::from(index)])).unwrap_or(0u8)
        };
        let mut indices = Vec::with_capacity(self.pixels.len() / 3);
        for run in self.pixels.as_chunks::<3>().0.chunk_by(|a, b| a == b) {
            let index = *known.entry(run[0]).or_insert_with(|| nearest(run[0]));
            indices.resize(indices.len() + run.len(), index);
        }
        let mut frame = gif::Frame::from_indexed_pixels(self.width as u16, self.height as u16, indices, None);
        frame.make_lzw_pre_encoded();
        frame
    }
}

fn seal(pixels: &[u8]) -> String {
    format!("xxh3 {:016x}", xxhash_rust::xxh3::xxh3_64(pixels))
}

/// Whether this is a [`Bitmap::sealed_png`] that nobody has drawn on.
pub fn is_unedited(png: &[u8]) -> bool {
    let pixels = || {
        let mut reader = png::Decoder::new(io::Cursor::new(png)).read_info().ok()?;
        let mut pixels = vec![0; reader.output_buffer_size().filter(|&size| size < 1 << 24)?];
        reader.next_frame(&mut pixels).ok().map(|_| pixels)
    };
    figure_kind(png).is_some_and(|kind| pixels().is_some_and(|pixels| seal(&pixels) == kind))
}

/// A looping animation of a few seconds that rests on its last frame.
pub fn write_gif(mut frames: Vec<gif::Frame>, out: &mut dyn Write) -> io::Result<()> {
    let as_io = |error| match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    };
    let (width, height) = frames.first().map_or((1, 1), |frame| (frame.width, frame.height));
    let mut encoder = gif::Encoder::new(out, width, height, palette().as_flattened()).map_err(as_io)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(as_io)?;
    let count = frames.len();
    for (index, frame) in frames.iter_mut().enumerate() {
        frame.delay = if index + 1 == count { 200 } else { (800 / count).clamp(10, 80) as u16 };
        encoder.write_lzw_pre_encoded_frame(frame).map_err(as_io)?;
    }
    encoder.into_inner().map(drop).map_err(as_io)
}
