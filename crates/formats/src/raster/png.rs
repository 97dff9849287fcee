//! PNG images, and the texts in them that mark biomat's boards and figures.

use std::io::{self, Cursor, Write};

use image::ImageFormat;

use super::decoders::{self, animated, cut_short, damaged, guarded};
use super::{Raster, Wanted, checked_size, zeros};
use crate::Parsed;
use crate::stamp::Stamp;
use sim::error::Error;
use sim::grid::{Grid, Size, reserve};

/// The keyword of the PNG text that marks one of biomat's figures.
pub const FIGURE_KEYWORD: &str = "biomat figure";
/// Deflate can shrink nothing by more than this.
const BEST_PACKING: usize = 1032;

type Reader<'a> = png::Reader<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], wanted: Wanted) -> Parsed<Raster> {
    if figure_kind(bytes).is_some() {
        return Err("this is one of biomat's plots, not a board; load the final.csv beside it instead".into());
    }
    let reader = open(bytes)?;
    let info = reader.info();
    let mut stamps = info.uncompressed_latin1_text.iter().map(|chunk| Stamp::parse(&chunk.text));
    let stamp = stamps.find_map(Result::transpose).transpose()?;
    if info.raw_bytes() / BEST_PACKING > bytes.len() {
        return Err(cut_short("PNG"));
    }
    let is_packed = info.color_type == png::ColorType::Indexed || (info.bit_depth as u8) < 8;
    let has_codes = wanted == Wanted::Stored && is_packed && stamp.is_none();
    if info.animation_control.is_some_and(|animation| animation.num_frames > 1) {
        return Err(animated("PNG"));
    }
    let raster = if has_codes { codes(reader)? } else { decoders::read(bytes, ImageFormat::Png, "PNG")? };
    Ok(Raster { stamp, ..raster })
}

/// What kind of figure a PNG is, if biomat drew it.
pub fn figure_kind(bytes: &[u8]) -> Option<String> {
    let reader = open(bytes).ok()?;
    let texts = &reader.info().uncompressed_latin1_text;
    texts.iter().find(|chunk| chunk.keyword == FIGURE_KEYWORD).map(|chunk| chunk.text.clone())
}

fn open(bytes: &[u8]) -> Parsed<Reader<'_>> {
    guarded("PNG", || {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        let (width, height) = decoder.read_header_info().map_err(|_| damaged("PNG"))?.size();
        checked_size(height.into(), width.into())?;
        decoder.read_info().map_err(|_| damaged("PNG"))
    })
}

/// Each pixel's place in the palette, or its grey level in fewer than 8 bits.
fn codes(mut reader: Reader) -> Parsed<Raster> {
    let info = reader.info();
    let (size, bits) = (Size::new(info.height as usize, info.width as usize), info.bit_depth as usize);
    let row_length = (size.cols * bits).div_ceil(8);
    let mut packed = zeros((size.rows * row_length) as u64, size)?;
    guarded("PNG", || reader.next_frame(&mut packed).map_err(|_| damaged("PNG")))?;
    let (has_palette, clear) =
        (reader.info().palette.is_some(), reader.info().trns.as_deref().unwrap_or_default());
    let is_clear = |code: u8| {
        if has_palette { clear.get(usize::from(code)) == Some(&0) } else { clear.last() == Some(&code) }
    };
    let mut values = zeros(size.cells(), size)?;
    for (values, packed) in values.chunks_mut(size.cols).zip(packed.chunks(row_length)) {
        for (col, value) in values.iter_mut().enumerate() {
            let code = packed[col * bits / 8] << (col * bits % 8) >> (8 - bits);
            *value = if is_clear(code) { f64::NAN } else { code.into() };
        }
    }
    Raster::of_numbers(size, values)
}

/// A PNG in which live cells are black, empty ones white, and any that are not `inside` transparent.
pub fn write(grid: &Grid, inside: Option<&Grid>, stamp: &Stamp, out: &mut dyn Write) -> io::Result<()> {
    let Size { rows, cols } = grid.size();
    let mut encoder = png::Encoder::new(out, cols as u32, rows as u32);
    encoder.add_text_chunk("Comment".into(), stamp.to_string())?;
    if grid.size().cells() > 1 << 22 {
        // The usual packing would take longer than decoding and measuring a photograph of this size.
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::Filter::Up);
    }
    let row_length = cols.div_ceil(if inside.is_some() { 4 } else { 8 });
    let mut pixels = reserve::<u8>((rows * row_length) as u64, grid.size()).map_err(Error::into_io)?;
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
