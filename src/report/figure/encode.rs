//! Canvases as PNG files and GIF frames.

use std::io::Write;

use image::RgbImage;

use super::Figure;
use super::canvas::Canvas;
use super::ink::palette;
use super::lzw;
use super::raster::Raster;
use crate::error::{Error, Result};
use crate::formats::{FIGURE_KEYWORD, figure_kind};

/// Word processors size a picture by its resolution. This makes the widest figure fit a page.
const DOTS_PER_INCH: f64 = 200.0;

impl Canvas {
    pub fn raster(&self) -> Raster {
        Raster::of(self)
    }

    /// The files that are wanted of it. `name` is that of the PNG.
    pub fn files(&self, name: &str, png: bool, svg: bool) -> Result<Vec<Figure>> {
        let png = png.then(|| self.raster().png()).transpose()?.map(|png| (name.into(), png));
        Ok(png.into_iter().chain(svg.then(|| (name.replace(".png", ".svg"), self.svg()))).collect())
    }
}

/// The name of a PNG or SVG file, less its extension.
pub fn stem_of(name: &str) -> Option<&str> {
    name.strip_suffix(".png").or(name.strip_suffix(".svg"))
}

impl Raster {
    pub fn png(&self) -> Result<Vec<u8>> {
        self.encode(&self.pixels, "figure", DOTS_PER_INCH)
    }

    /// A PNG that no manifest lists, so it carries a checksum of its own pixels.
    pub fn sealed_png(&self) -> Result<Vec<u8>> {
        self.encode(&self.pixels, &seal(&self.pixels), DOTS_PER_INCH)
    }

    /// A plot that prints this many inches wide.
    pub fn png_of_width(&self, inches: f64) -> Result<Vec<u8>> {
        self.encode(&self.pixels, "plot", f64::from(self.width) / inches)
    }

    /// A full-colour PNG, with a photograph laid over the canvas.
    pub fn png_with_photo(&self, photo: &RgbImage, left: i32, top: i32) -> Result<Vec<u8>> {
        self.png_with_photos(&[(photo, left, top)])
    }

    /// Each photograph comes with its left and its top.
    pub fn png_with_photos(&self, photos: &[(&RgbImage, i32, i32)]) -> Result<Vec<u8>> {
        let palette = palette();
        let colours = palette.as_chunks::<3>().0;
        let mut picture = RgbImage::from_fn(self.width as u32, self.height as u32, |x, y| {
            colours[usize::from(self.pixels[(y * self.width as u32 + x) as usize])].into()
        });
        for &(photo, left, top) in photos {
            image::imageops::replace(&mut picture, photo, left.into(), top.into());
        }
        self.encode(&picture, "figure", DOTS_PER_INCH)
    }

    fn encode(&self, data: &[u8], kind: &str, dots_per_inch: f64) -> Result<Vec<u8>> {
        let palette = (data.len() == self.pixels.len()).then(palette);
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(if palette.is_some() { png::ColorType::Indexed } else { png::ColorType::Rgb });
        palette.into_iter().for_each(|palette| encoder.set_palette(palette));
        // Most rows repeat the one above, which this filter turns into zeros and this level packs fastest.
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::Filter::Up);
        let (xppu, unit) = ((dots_per_inch / 0.0254) as u32, png::Unit::Meter);
        encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu: xppu, unit }));
        encoder.add_text_chunk(FIGURE_KEYWORD.into(), kind.into()).map_err(Error::report)?;
        let mut writer = encoder.write_header().map_err(Error::report)?;
        writer.write_image_data(data).and_then(|()| writer.finish()).map_err(Error::report)?;
        Ok(bytes)
    }

    /// Compressed already, so that frames can be made side by side.
    pub fn gif_frame(&self) -> gif::Frame<'static> {
        let (width, height) = (self.width as u16, self.height as u16);
        gif::Frame { width, height, buffer: lzw::compress(&self.pixels).into(), ..gif::Frame::default() }
    }
}

fn seal(pixels: &[u8]) -> String {
    format!("xxh3 {:016x}", xxhash_rust::xxh3::xxh3_64(pixels))
}

/// Whether this is a [`Raster::sealed_png`] that nobody has drawn on.
pub fn is_unedited(png: &[u8]) -> bool {
    let pixels = || {
        let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().ok()?;
        let mut pixels = vec![0; reader.output_buffer_size().filter(|&size| size < 1 << 24)?];
        reader.next_frame(&mut pixels).ok().map(|_| pixels)
    };
    figure_kind(png).is_some_and(|kind| pixels().is_some_and(|pixels| seal(&pixels) == kind))
}

/// A looping animation of a few seconds that rests on its last frame.
pub fn write_gif(mut frames: Vec<gif::Frame>, out: &mut dyn Write) -> std::io::Result<()> {
    let as_io = |error| match error {
        gif::EncodingError::Io(error) => error,
        other => std::io::Error::other(other),
    };
    let (width, height) = frames.first().map_or((1, 1), |frame| (frame.width, frame.height));
    let mut encoder = gif::Encoder::new(out, width, height, &palette()).map_err(as_io)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(as_io)?;
    let count = frames.len();
    for (index, frame) in frames.iter_mut().enumerate() {
        frame.delay = if index + 1 == count { 200 } else { (800 / count).clamp(10, 80) as u16 };
        encoder.write_lzw_pre_encoded_frame(frame).map_err(as_io)?;
    }
    encoder.into_inner().map(drop).map_err(as_io)
}
