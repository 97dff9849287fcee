//! PNG, JPEG and TIFF images: a pixel a cell, or a photograph averaged down and thresholded.

use std::io::{self, Cursor, Write};

use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageFormat, ImageReader, Luma, Rgb, RgbImage, Rgba};
use png::text_metadata::TEXtChunk;
use serde::Serialize;

use super::stamp::Stamp;
use super::{Anchor, Format, Parsed, Pattern, ReadOptions, empty_grid};
use crate::grid::{Grid, Size, reserve};
use crate::words::thousands;

pub const MAX_PIXELS: u64 = 1 << 28;
/// The keyword of the PNG text that marks one of biomat's figures.
pub const FIGURE_KEYWORD: &str = "biomat figure";
const THUMBNAIL_SIDE: u32 = 520;
const WHITE: u16 = u16::MAX;

type Grey = ImageBuffer<Luma<u16>, Vec<u16>>;

/// How an image became a board.
#[derive(Clone, Debug, Serialize)]
pub struct Photo {
    pub pixels: Size,
    /// From 0 (black) to 1 (white).
    pub threshold: f64,
    pub chosen_by_otsu: bool,
    pub dark_is_alive: bool,
    #[serde(skip)]
    pub thumbnail: RgbImage,
}

pub fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(ImageFormat::Png),
        [0xff, 0xd8, 0xff, ..] => Some(ImageFormat::Jpeg),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(ImageFormat::Tiff),
        _ => None,
    }
}

pub fn read(bytes: &[u8], options: &ReadOptions) -> Parsed<Pattern> {
    let format = format_of(bytes).ok_or("it is not a PNG, JPEG or TIFF image")?;
    let stamp = if format == ImageFormat::Png { png_stamp(bytes)? } else { None };
    let image = decode(bytes, format)?;
    let mut grey = luminance(&image);
    let pixels = Size::new(grey.height() as usize, grey.width() as usize);
    let black_and_white = grey.iter().all(|&level| level == 0 || level == WHITE);

    let size = options.size.filter(|_| stamp.is_none()).map_or(pixels, |board| fitted(pixels, board));
    if size != pixels {
        grey = averaged(&grey, size);
    }
    let threshold = match options.threshold {
        Some(threshold) => threshold,
        None if black_and_white => 0.5,
        None => otsu(&grey).ok_or("it is one flat shade, so no threshold can be found; give --threshold")?,
    };
    let mut grid = empty_grid(size)?;
    for (row, levels) in grey.chunks(size.cols).enumerate() {
        let alive =
            |&level: &u16| u8::from((f64::from(level) / f64::from(WHITE) < threshold) != options.invert);
        grid.set_row(row, &levels.iter().map(alive).collect::<Vec<_>>());
    }

    let mut pattern = Pattern::new(grid, Anchor::Board, Format::Image);
    if let Some(stamp) = stamp.filter(|stamp| stamp.frame.size == size) {
        pattern.cells = pattern.cells.moved_to(stamp.frame.top, stamp.frame.left);
        stamp.restore(&mut pattern)?;
        return Ok(pattern);
    }
    // A square --size names the longer side, so unless it exceeds the image there is nothing to pad.
    pattern.took_size =
        options.size.is_some_and(|board| board.rows == board.cols && board.rows == size.rows.max(size.cols));
    if size != pixels {
        pattern.notes.push(format!("its {pixels} pixels were averaged down to {size} cells"));
    }
    if !black_and_white || size != pixels {
        let chosen_by_otsu = options.threshold.is_none() && !black_and_white;
        let side = if options.invert { "at least as light as" } else { "darker than" };
        let source = if chosen_by_otsu { " (Otsu's threshold; see --threshold and --invert)" } else { "" };
        pattern.notes.push(format!("cells {side} {threshold:.3} are alive{source}"));
        let thumbnail = thumbnail(&image);
        pattern.photo =
            Some(Photo { pixels, threshold, chosen_by_otsu, dark_is_alive: !options.invert, thumbnail });
    }
    Ok(pattern)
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
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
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

/// How many pictures start in a JPEG file: the photograph, and any previews that a camera embeds.
fn jpeg_starts(bytes: &[u8]) -> usize {
    bytes.windows(4).filter(|four| matches!(four, [0xff, 0xd8, 0xff, 0xc0..=0xef | 0xfe])).count()
}

/// Rec. 709 luminance, with transparency laid over white.
fn luminance(image: &DynamicImage) -> Grey {
    let mut levels = Vec::with_capacity(image.width() as usize * image.height() as usize);
    for top in (0..image.height()).step_by(64) {
        let strip = image.crop_imm(0, top, image.width(), 64).into_rgba16();
        levels.extend(strip.pixels().map(|&Rgba([red, green, blue, alpha])| {
            let level =
                (2126 * u32::from(red) + 7152 * u32::from(green) + 722 * u32::from(blue) + 5000) / 10_000;
            WHITE - ((u32::from(WHITE) - level) * u32::from(alpha) / u32::from(WHITE)) as u16
        }));
    }
    Grey::from_raw(image.width(), image.height(), levels).unwrap_or_default()
}

fn thumbnail(image: &DynamicImage) -> RgbImage {
    let small = if image.width().max(image.height()) > THUMBNAIL_SIDE {
        image.thumbnail(THUMBNAIL_SIDE, THUMBNAIL_SIDE).into_rgba8()
    } else {
        image.to_rgba8()
    };
    RgbImage::from_fn(small.width(), small.height(), |x, y| {
        let Rgba([red, green, blue, alpha]) = small[(x, y)];
        Rgb([red, green, blue].map(|level| 255 - (u16::from(255 - level) * u16::from(alpha) / 255) as u8))
    })
}

/// `pixels` shrunk in proportion until `board` holds it.
fn fitted(pixels: Size, board: Size) -> Size {
    let scale = (board.rows as f64 / pixels.rows as f64).min(board.cols as f64 / pixels.cols as f64).min(1.0);
    let scaled = |side: usize| ((side as f64 * scale).round() as usize).max(1);
    Size::new(scaled(pixels.rows), scaled(pixels.cols))
}

/// Each cell is the mean of the pixels whose centres lie in it.
fn averaged(grey: &Grey, size: Size) -> Grey {
    let span = |cell: u32, cells: usize, pixels: u32| {
        let edge = |cell: u32| {
            ((2 * u64::from(cell) * u64::from(pixels) + cells as u64) / (2 * cells as u64)) as u32
        };
        edge(cell)..edge(cell + 1)
    };
    Grey::from_fn(size.cols as u32, size.rows as u32, |col, row| {
        let (xs, ys) = (span(col, size.cols, grey.width()), span(row, size.rows, grey.height()));
        let count = (xs.len() * ys.len()) as u64;
        let total: u64 = ys.flat_map(|y| xs.clone().map(move |x| u64::from(grey[(x, y)][0]))).sum();
        Luma([((total + count / 2) / count) as u16])
    })
}

/// The threshold that best splits the shades in two (Otsu, 1979), if there are two.
fn otsu(grey: &Grey) -> Option<f64> {
    let mut histogram = vec![0.0; usize::from(WHITE) + 1];
    grey.iter().for_each(|&level| histogram[usize::from(level)] += 1.0);
    let levels: Vec<(f64, f64)> =
        (0..=WHITE).map(f64::from).zip(histogram).filter(|&(_, count)| count > 0.0).collect();
    let (all, all_sum) = (grey.len() as f64, levels.iter().map(|(level, count)| level * count).sum::<f64>());
    let (mut dark, mut dark_sum) = (0.0, 0.0);
    let splits = levels.windows(2).map(|pair| {
        let ((level, count), (next_level, _)) = (pair[0], pair[1]);
        (dark, dark_sum) = (dark + count, dark_sum + level * count);
        let gap = (all_sum - dark_sum) / (all - dark) - dark_sum / dark;
        (dark * (all - dark) * gap * gap, (level + next_level) / 2.0 / f64::from(WHITE))
    });
    splits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, threshold)| threshold)
}

/// A one-bit PNG in which live cells are black.
pub fn write(grid: &Grid, stamp: &Stamp, out: &mut dyn Write) -> io::Result<()> {
    let Size { rows, cols } = grid.size();
    let mut encoder = png::Encoder::new(out, cols as u32, rows as u32);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_depth(png::BitDepth::One);
    encoder.add_text_chunk("Comment".into(), stamp.to_string())?;
    let row_bytes = |row| {
        grid.row(row).iter().flat_map(|word| (!word.reverse_bits()).to_be_bytes()).take(cols.div_ceil(8))
    };
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&(0..rows).flat_map(row_bytes).collect::<Vec<u8>>())?;
    Ok(writer.finish()?)
}
