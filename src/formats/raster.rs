//! PNG, JPEG and TIFF images, as values.

use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom, Write};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use png::text_metadata::TEXtChunk;

use super::stamp::Stamp;
use super::{Parsed, empty_grid};
use crate::error::Error;
use crate::grid::{Grid, Size, reserve};
use crate::model::Scale;
use crate::progress::{Gauge, Task};
use crate::words::thousands;

pub const MAX_PIXELS: u64 = 1 << 28;
/// The keyword of the PNG text that marks one of biomat's figures.
pub const FIGURE_KEYWORD: &str = "biomat figure";

/// An image's or a grid's values, before anything says which are alive.
pub struct Raster {
    pub samples: Samples,
    /// The cells that hold data, if some are NoData, NaN or fully transparent.
    pub inside: Option<Grid>,
    pub cell_size: Option<Scale>,
    pub stamp: Option<Stamp>,
    /// Whether compression has changed the values a little, as JPEG's does.
    pub is_lossy: bool,
    pub notes: Vec<String>,
}

pub enum Samples {
    /// Grey or colour of 8 or 16 bits, or colour in floats from 0 to 1, with any alpha.
    Picture(DynamicImage),
    /// One band of anything else, row by row, with NaN where there is no data.
    Numbers { size: Size, values: Vec<f64> },
}

impl Samples {
    pub fn size(&self) -> Size {
        match self {
            Self::Picture(image) => Size::new(image.height() as usize, image.width() as usize),
            Self::Numbers { size, .. } => *size,
        }
    }

    fn inside(&self) -> Parsed<Option<Grid>> {
        fn opaque<T: Copy + Default + PartialOrd>(size: Size, levels: &[T]) -> Parsed<Option<Grid>> {
            let channels = levels.len() / size.cells() as usize;
            cells_with_data(size, levels.chunks_exact(channels), |pixel| pixel[channels - 1] > T::default())
        }
        let size = self.size();
        match self {
            Self::Numbers { values, .. } => cells_with_data(size, values.iter(), |value| !value.is_nan()),
            Self::Picture(DynamicImage::ImageLumaA8(image)) => opaque(size, image),
            Self::Picture(DynamicImage::ImageRgba8(image)) => opaque(size, image),
            Self::Picture(DynamicImage::ImageLumaA16(image)) => opaque(size, image),
            Self::Picture(DynamicImage::ImageRgba16(image)) => opaque(size, image),
            Self::Picture(DynamicImage::ImageRgba32F(image)) => opaque(size, image),
            Self::Picture(_) => Ok(None),
        }
    }
}

impl Raster {
    pub fn new(samples: Samples) -> Parsed<Self> {
        let inside = samples.inside()?;
        Ok(Self { samples, inside, cell_size: None, stamp: None, is_lossy: false, notes: Vec::new() })
    }
}

/// The cells that have data, unless all do.
fn cells_with_data<T>(
    size: Size,
    mut cells: impl Iterator<Item = T> + Clone,
    has_data: impl Fn(T) -> bool + Copy,
) -> Parsed<Option<Grid>> {
    if cells.clone().all(has_data) {
        return Ok(None);
    }
    let mut inside = empty_grid(size)?;
    for row in inside.watched_rows("its study area") {
        inside.set_row(
            row,
            &Vec::from_iter(cells.by_ref().take(size.cols).map(|cell| u8::from(has_data(cell)))),
        );
    }
    Ok(Some(inside))
}

pub fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(ImageFormat::Png),
        [0xff, 0xd8, 0xff, ..] => Some(ImageFormat::Jpeg),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(ImageFormat::Tiff),
        _ => None,
    }
}

pub fn read(bytes: &[u8]) -> Parsed<Raster> {
    let format = format_of(bytes).ok_or("it is not a PNG, JPEG or TIFF image")?;
    let stamp = if format == ImageFormat::Png { png_stamp(bytes)? } else { None };
    let raster = Raster::new(Samples::Picture(decode(bytes, format)?))?;
    Ok(Raster { stamp, is_lossy: format == ImageFormat::Jpeg, ..raster })
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("the image cannot be decoded ({}); save it again as PNG", error.to_string().trim())
}

fn check_pixels((width, height): (u32, u32)) -> Parsed<Size> {
    let size = Size::new(height as usize, width as usize);
    if size.cells() > MAX_PIXELS {
        return Err(format!(
            "its {size} pixels are past the limit of {}; shrink or crop it",
            thousands(MAX_PIXELS)
        ));
    }
    Ok(size)
}

/// A PNG's keywords and texts.
fn png_texts(bytes: &[u8]) -> Parsed<Vec<TEXtChunk>> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    check_pixels(decoder.read_header_info().map_err(damaged)?.size())?;
    Ok(decoder.read_info().map_err(damaged)?.info().uncompressed_latin1_text.clone())
}

/// What kind of figure a PNG is, if biomat drew it.
pub fn figure_kind(bytes: &[u8]) -> Option<String> {
    png_texts(bytes).ok()?.into_iter().find(|chunk| chunk.keyword == FIGURE_KEYWORD).map(|chunk| chunk.text)
}

fn png_stamp(bytes: &[u8]) -> Parsed<Option<Stamp>> {
    if figure_kind(bytes).is_some() {
        return Err("this is one of biomat's plots, not a board; load the final.csv beside it instead".into());
    }
    png_texts(bytes)?.iter().find_map(|chunk| Stamp::parse(&chunk.text).transpose()).transpose()
}

fn decode(bytes: &[u8], format: ImageFormat) -> Parsed<DynamicImage> {
    // The JPEG decoder fills a missing end with grey and reports nothing.
    let last_marker = |marker| bytes.windows(2).rposition(|pair| pair == [0xff, marker]);
    let has_trailer = || bytes.windows(2).filter(|pair| *pair == [0xff, 0xd9]).count() >= jpeg_starts(bytes);
    if format == ImageFormat::Jpeg && last_marker(0xd9) < last_marker(0xda) && !has_trailer() {
        return Err("the JPEG is truncated; copy or save it again".into());
    }
    // Packed bytes are far more work than their number says.
    let gauge = Gauge::new(Task::new("unpacking", bytes.len() as u64), 64 * bytes.len() as u64);
    let mut reader =
        ImageReader::with_format(BufReader::new(Watched { bytes: Cursor::new(bytes), gauge }), format);
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(16 * MAX_PIXELS);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let size = check_pixels(decoder.dimensions())?;
    // The decoder aborts when memory runs out, so ask first: for the image, a turned copy and the grey.
    std::hint::black_box(
        reserve::<u8>(2 * (decoder.total_bytes() + size.cells()), size).map_err(|error| error.to_string())?,
    );
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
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

/// How many pictures start in a JPEG file: the photograph, and any previews that a camera embeds.
fn jpeg_starts(bytes: &[u8]) -> usize {
    bytes.windows(4).filter(|four| matches!(four, [0xff, 0xd8, 0xff, 0xc0..=0xef | 0xfe])).count()
}

/// A PNG in which live cells are black, empty ones white, and any that are not `inside` transparent.
pub fn write(grid: &Grid, inside: Option<&Grid>, stamp: &Stamp, out: &mut dyn Write) -> io::Result<()> {
    let Size { rows, cols } = grid.size();
    let mut encoder = png::Encoder::new(out, cols as u32, rows as u32);
    encoder.add_text_chunk("Comment".into(), stamp.to_string())?;
    let row_length = cols.div_ceil(if inside.is_some() { 4 } else { 8 });
    let length = (rows * row_length) as u64;
    let mut pixels = reserve::<u8>(length, grid.size()).map_err(Error::into_io)?;
    if let Some(inside) = inside {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_depth(png::BitDepth::Two);
        // Outside, empty, alive. Where transparency is dropped, the outside looks empty.
        encoder.set_palette(&[255, 255, 255, 255, 255, 255, 0, 0, 0][..]);
        encoder.set_trns(&[0][..]);
        let two_bits_each = |(&live, &inside): (&u64, &u64)| {
            (spread(live & inside) << 1 | spread(!live & inside)).to_be_bytes()
        };
        let row_bytes = |row| grid.row(row).iter().zip(inside.row(row)).flat_map(two_bits_each);
        pixels.extend((0..rows).flat_map(|row| row_bytes(row).take(row_length)));
    } else {
        encoder.set_color(png::ColorType::Grayscale);
        encoder.set_depth(png::BitDepth::One);
        let row_bytes = |row| grid.row(row).iter().flat_map(|word| (!word.reverse_bits()).to_be_bytes());
        pixels.extend((0..rows).flat_map(|row| row_bytes(row).take(row_length)));
    }
    // The encoder aborts when memory runs out, so ask first: its output grows by doubling.
    std::hint::black_box(reserve::<u8>(3 * length + (1 << 20), grid.size()).map_err(Error::into_io)?);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}

/// A word's cells as the low bits of 64 pairs, with the first cell in the highest pair.
fn spread(word: u64) -> u128 {
    [32, 16, 8, 4, 2, 1].into_iter().fold(u128::from(word.reverse_bits()), |bits, shift| {
        // The mask is runs of `shift` ones and as many zeros.
        (bits | bits << shift) & (u128::MAX / ((1 << shift) + 1))
    })
}
