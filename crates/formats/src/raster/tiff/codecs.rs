//! The ways in which a TIFF's strips and tiles are compressed.

use std::io::Read;

use weezl::{BitOrder, LzwStatus};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

use crate::Parsed;
use crate::raster::MAX_PIXELS;
use crate::raster::decoders::{damaged, guarded};
use crate::raster::jpeg::rare_kind;
use sim::grid::Size;
use sim::message;

#[derive(Clone, Copy, PartialEq)]
pub enum Codec<'a> {
    None,
    Lzw,
    Deflate,
    PackBits,
    Zstd,
    Fax4,
    Jpeg { tables: Option<&'a [u8]>, into_rgb: bool },
}

impl<'a> Codec<'a> {
    /// `jpeg` is what the file's JPEG would be.
    pub fn numbered(number: u64, jpeg: Self) -> Parsed<Self> {
        let name = match number {
            1 => return Ok(Self::None),
            4 => return Ok(Self::Fax4),
            5 => return Ok(Self::Lzw),
            7 => return Ok(jpeg),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            50000 => return Ok(Self::Zstd),
            2 | 3 => "Group 3 fax",
            6 => "old-style JPEG",
            33003..=33005 | 34712 => "JPEG 2000",
            34887 => "LERC",
            34925 => "LZMA",
            50001 => "WebP",
            _ => "an unknown method",
        };
        Err(message!(
            "the TIFF is compressed with {name}, which biomat cannot unpack; save it with LZW or Deflate"
        ))
    }

    /// Fills `out` with the first rows of a strip or tile, which are `size`.
    pub fn unpack(self, packed: &[u8], size: Size, out: &mut [u8]) -> Parsed<()> {
        if let (Self::Jpeg { .. }, Some(kind)) = (self, rare_kind(packed)) {
            return Err(message!(
                "the TIFF holds {kind} JPEG, which biomat cannot unpack; save it with LZW or Deflate"
            ));
        }
        guarded("TIFF", || {
            let filled = match self {
                Self::None => packed.get(..out.len()).map(|bytes| out.copy_from_slice(bytes)),
                Self::Lzw => lzw(packed, out),
                Self::Deflate => flate2::bufread::ZlibDecoder::new(packed).read_exact(out).ok(),
                Self::PackBits => pack_bits(packed, out),
                Self::Zstd => ruzstd::decoding::StreamingDecoder::new(packed)
                    .ok()
                    .and_then(|mut bytes| bytes.read_exact(out).ok()),
                Self::Fax4 => fax4(packed, size, out),
                Self::Jpeg { tables, into_rgb } => jpeg(packed, tables, into_rgb, size, out),
            };
            filled.ok_or_else(|| damaged("TIFF"))
        })
    }
}

/// Stops when `out` is full, since the rest of a tile is padding and some writers leave out the end code.
fn lzw(mut packed: &[u8], mut out: &mut [u8]) -> Option<()> {
    // Before TIFF 5 the low bits came first, which the opening code shows.
    let settings = match packed {
        [0, second, ..] if second & 1 == 1 => weezl::decode::Configuration::new(BitOrder::Lsb, 8),
        _ => weezl::decode::Configuration::with_tiff_size_switch(BitOrder::Msb, 8),
    };
    let mut decoder = settings.with_yield_on_full_buffer(true).build();
    while !out.is_empty() {
        let step = decoder.decode_bytes(packed, out);
        (packed, out) = (&packed[step.consumed_in..], &mut out[step.consumed_out..]);
        if !matches!(step.status, Ok(LzwStatus::Ok)) && (step.consumed_out == 0 || step.status.is_err()) {
            break;
        }
    }
    out.is_empty().then_some(())
}

fn pack_bits(mut packed: &[u8], mut out: &mut [u8]) -> Option<()> {
    while !out.is_empty() {
        let header = *packed.split_off_first()? as i8;
        if header != i8::MIN {
            let run = out.split_off_mut(..(usize::from(header.unsigned_abs()) + 1).min(out.len()))?;
            match header {
                0.. => run.copy_from_slice(packed.split_off(..run.len())?),
                _ => run.fill(*packed.split_off_first()?),
            }
        }
    }
    Some(())
}

fn fax4(packed: &[u8], size: Size, out: &mut [u8]) -> Option<()> {
    let width = u16::try_from(size.cols).ok()?;
    let bytes = packed.iter().copied().map(Ok::<u8, std::convert::Infallible>);
    let mut decoder = fax::decoder::Group4Decoder::new(bytes, width).ok()?;
    for row in out.chunks_mut(out.len() / size.rows) {
        let Ok(fax::decoder::DecodeStatus::Incomplete) = decoder.advance() else { return None };
        row.fill(0);
        for (col, colour) in fax::decoder::pels(decoder.transition(), width).enumerate() {
            row[col / 8] |= u8::from(colour == fax::Color::Black) << (7 - col % 8);
        }
    }
    Some(())
}

/// The image crate would turn every JPEG into RGB, but in a TIFF the tags say what its bands are.
fn jpeg(packed: &[u8], tables: Option<&[u8]>, into_rgb: bool, size: Size, out: &mut [u8]) -> Option<()> {
    // The tables that all tiles share are a JPEG of their own, so their end and the tile's start are dropped.
    let whole = match tables {
        Some(tables) => [tables.split_last_chunk::<2>()?.0, packed.get(2..)?].concat(),
        None => packed.to_vec(),
    };
    // A last strip may be coded as tall as the others.
    let most_rows = (MAX_PIXELS as usize / size.cols).max(size.rows);
    let options =
        DecoderOptions::default().set_strict_mode(false).set_max_width(size.cols).set_max_height(most_rows);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(&whole), options);
    decoder.decode_headers().ok()?;
    let ((cols, rows), stored) = decoder.dimensions().zip(decoder.input_colorspace())?;
    let wanted = if into_rgb && stored != ColorSpace::Luma { ColorSpace::RGB } else { stored };
    // Every block of 8 x 8 pixels takes at least a bit.
    let is_whole = rows * cols / (64 * 8) <= whole.len();
    if !is_whole || cols != size.cols || cols * wanted.num_components() != out.len() / size.rows {
        return None;
    }
    decoder.set_options(options.jpeg_set_out_colorspace(wanted));
    out.copy_from_slice(decoder.decode().ok()?.get(..out.len())?);
    Some(())
}
