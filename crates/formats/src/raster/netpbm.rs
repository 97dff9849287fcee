//! PBM, PGM and PPM images, plain or raw.

use std::io::Read;

use image::ImageDecoder;
use image::codecs::pnm::{PnmDecoder, PnmHeader, PnmSubtype, SampleEncoding};

use super::decoders::{cut_short, damaged, levels, watched};
use super::{Raster, Samples, Wanted, checked_size, picture};
use crate::Parsed;
use sim::grid::Size;
use sim::message;

const NAME: &str = "Netpbm image";

pub fn looks_like(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'1'..=b'6', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..])
        && PnmDecoder::new(bytes).is_ok()
}

pub fn read(bytes: &[u8], wanted: Wanted) -> Parsed<Raster> {
    let decoder = PnmDecoder::new(bytes).map_err(|_| damaged(NAME))?;
    let row_bits =
        u64::from(decoder.dimensions().0) * u64::from(decoder.original_color_type().bits_per_pixel());
    let (mut data, header) = decoder.into_inner();
    let size = checked_size(header.height().into(), header.width().into())?;
    let is_plain = header.subtype().sample_encoding() == SampleEncoding::Ascii;
    let uncommented;
    if is_plain {
        // The crate allows comments only in the header.
        let lines = data.split_inclusive(|byte| b"\r\n".contains(byte));
        let parts = lines.flat_map(|line| [line.split(|&byte| byte == b'#').next().unwrap_or(line), b" "]);
        uncommented = Vec::from_iter(parts.flatten().copied());
        data = &uncommented;
    }
    let least = if is_plain { size.cells() } else { size.rows as u64 * row_bits.div_ceil(8) };
    if (data.len() as u64) < least {
        return Err(cut_short(NAME));
    }
    // One white space ends the header, and Windows makes two bytes of it.
    if !is_plain && data.len() as u64 == least + 1 && bytes[..=bytes.len() - data.len()].ends_with(b"\r\n") {
        data = &data[1..];
    }

    let (unscaled, mut rest) = (unscaled(&header), watched(data, data.len()));
    let decoder = PnmDecoder::new(unscaled.as_bytes().chain(&mut rest)).map_err(|_| damaged(NAME))?;
    let reworded = |_| damaged(NAME);
    let raster = match (header.subtype(), header.maximal_sample()) {
        (PnmSubtype::Bitmap(_), _) if wanted == Wanted::Stored => {
            let levels = levels::<u8>(decoder, size, reworded)?;
            Raster::of_numbers(size, levels.iter().map(|&level| f64::from(level == 0)).collect())
        }
        (PnmSubtype::Bitmap(_), _) => {
            Ok(Raster { is_bitmap: true, ..picture(size, levels::<u8>(decoder, size, reworded)?)? })
        }
        (_, 255) => picture(size, levels::<u8>(decoder, size, reworded)?),
        (_, white @ ..255) => stretched(size, &levels::<u8>(decoder, size, reworded)?, white, wanted),
        (_, white) => stretched(size, &levels::<u16>(decoder, size, reworded)?, white, wanted),
    }?;
    match rest.bytes().flatten().find(|byte| !byte.is_ascii_whitespace()) {
        Some(b'P') => return Err("it holds several frames; save each as a file of its own".into()),
        Some(_) if is_plain => {
            return Err(message!(
                "it holds more than the {size} pixels that its header gives; correct the header"
            ));
        }
        _ => {}
    }
    Ok(raster)
}

/// A header under which the crate gives the file's own levels. It would clip them and round them to 8 bits.
fn unscaled(header: &PnmHeader) -> String {
    let white = match header.subtype() {
        PnmSubtype::Bitmap(_) => "",
        _ if header.maximal_sample() <= 255 => "255\n",
        _ => "65535\n",
    };
    let magic = header.subtype().magic_constant().escape_ascii();
    format!("{magic} {} {}\n{white}", header.width(), header.height())
}

/// Levels from 0 to `white`, in 16 bits.
fn stretched<T: Copy + Into<u32>>(size: Size, levels: &[T], white: u32, wanted: Wanted) -> Parsed<Raster> {
    if let Some(level) = levels.iter().map(|&level| level.into()).find(|&level| level > white) {
        return Err(message!("a pixel is {level}, but none may be above {white}; save it again"));
    }
    let is_grey = levels.len() as u64 == size.cells();
    if is_grey && matches!(wanted, Wanted::Stored | Wanted::Map) {
        let values = levels.iter().map(|&level| level.into().into()).collect();
        return Ok(Raster { white: Some(white.into()), ..Raster::new(Samples::Numbers { size, values })? });
    }
    // An array of 0 and 1 must keep its values.
    let top = if is_grey && levels.iter().all(|&level| level.into() <= 1) { white } else { 65535 };
    picture(size, levels.iter().map(|&level| ((level.into() * top + white / 2) / white) as u16).collect())
}
