//! PBM, PGM and PPM images, plain or raw. Line breaks mean nothing in them.

use super::{Raster, Samples, checked_size, picture, zeros};
use crate::formats::Parsed;
use crate::grid::Size;
use crate::progress::Gauge;
use crate::words::excerpt;

/// What is left of a file.
#[derive(Clone)]
struct Words<'a>(&'a [u8]);

impl<'a> Words<'a> {
    fn skip_spaces_and_comments(&mut self) {
        self.0 = self.0.trim_ascii_start();
        while self.0.starts_with(b"#") {
            let end = self.0.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(self.0.len());
            self.0 = self.0[end..].trim_ascii_start();
        }
    }

    /// The next word, or as much of it as `longest` allows.
    fn word(&mut self, longest: usize) -> Option<&'a [u8]> {
        self.skip_spaces_and_comments();
        let is_in_word = |byte: &&u8| !byte.is_ascii_whitespace() && **byte != b'#';
        let length = self.0.iter().take(longest).take_while(is_in_word).count();
        self.0.split_off(..length).filter(|word| !word.is_empty())
    }

    fn number(&mut self) -> Option<u64> {
        number(self.word(usize::MAX)?)
    }
}

fn number(word: &[u8]) -> Option<u64> {
    std::str::from_utf8(word).ok()?.parse().ok()
}

pub fn looks_like(bytes: &[u8]) -> bool {
    let [b'P', b'1'..=b'6', b' ' | b'\t' | b'\r' | b'\n' | b'#', rest @ ..] = bytes else { return false };
    let mut words = Words(rest);
    words.number().and(words.number()).is_some()
}

pub fn read(bytes: &[u8]) -> Parsed<Raster> {
    let (kind, mut words) = (bytes[1] - b'0', Words(&bytes[2..]));
    let (is_bitmap, is_raw, channels) = (kind % 3 == 1, kind > 3, if kind.is_multiple_of(3) { 3 } else { 1 });
    let damaged = "its header is damaged; it must give the width, the height and, unless it is a PBM, a white level up to 65535";
    let (cols, rows) = words.number().zip(words.number()).ok_or(damaged)?;
    let size = checked_size(rows, cols)?;
    let white = if is_bitmap { Some(1) } else { words.number().and_then(|white| u16::try_from(white).ok()) };
    let white = white.filter(|&white| white > 0).ok_or(damaged)?;

    let length = size.cells() * channels;
    let needed = match (is_raw, is_bitmap) {
        (true, true) => rows * cols.div_ceil(8),
        (true, false) if white > 255 => 2 * length,
        _ => length,
    };
    // One white space ends the header, and Windows makes two bytes of it.
    let data = words.0.strip_prefix(b"\r\n").filter(|data| data.len() as u64 == needed).or(words.0.get(1..));
    let (data, rest) =
        data.and_then(|data| data.split_at_checked(needed as usize)).ok_or_else(|| too_few(size))?;
    let mut levels: Vec<u16> = zeros(length, size)?;
    let mut rest = Words(rest);
    if is_raw {
        unpack(data, size, is_bitmap, &mut levels);
    } else {
        parse(&mut words, size, is_bitmap, &mut levels)?;
        rest = words;
    }
    let mut notes = Vec::new();
    match rest.word(1) {
        Some(b"P") => notes.push("only its first image was read".into()),
        Some(_) if !is_raw => {
            return Err(format!(
                "it holds more than the {size} pixels that its header gives; correct the header"
            ));
        }
        _ => {}
    }
    if let Some(level) = levels.iter().find(|&&level| level > white) {
        return Err(format!("a pixel is {level}, but none may be above {white}; save it again"));
    }
    Ok(Raster { notes, ..Raster::new(samples(size, levels, white, is_bitmap)?)? })
}

fn too_few(size: Size) -> String {
    format!("it is truncated: its header promises {size} pixels, and fewer follow; copy or save it again")
}

fn unpack(data: &[u8], size: Size, is_bitmap: bool, levels: &mut [u16]) {
    let is_wide = data.len() > levels.len();
    for (levels, data) in levels.chunks_mut(levels.len() / size.rows).zip(data.chunks(data.len() / size.rows))
    {
        for (place, level) in levels.iter_mut().enumerate() {
            *level = match (is_bitmap, is_wide) {
                (true, _) => u16::from(data[place / 8] >> (7 - place % 8) & 1),
                (_, true) => u16::from_be_bytes([data[2 * place], data[2 * place + 1]]),
                _ => data[place].into(),
            };
        }
    }
}

fn parse(words: &mut Words, size: Size, is_bitmap: bool, levels: &mut [u16]) -> Parsed<()> {
    let row_length = levels.len() / size.rows;
    for level in Gauge::over("its pixels", size.cells(), levels.chunks_mut(row_length)).flatten() {
        // A bitmap's digits need no spaces between them.
        let word = words.word(if is_bitmap { 1 } else { usize::MAX }).ok_or_else(|| too_few(size))?;
        *level = number(word).and_then(|level| level.try_into().ok()).ok_or_else(|| {
            format!("{} is not a pixel's level; save it again", excerpt(&String::from_utf8_lossy(word)))
        })?;
    }
    Ok(())
}

fn samples(size: Size, mut levels: Vec<u16>, white: u16, is_bitmap: bool) -> Parsed<Samples> {
    if is_bitmap || white == 255 {
        let mut bytes: Vec<u8> = zeros(levels.len() as u64, size)?;
        // In a bitmap, 1 is black.
        let shade = |level| if is_bitmap { 255 * u8::from(level == 0) } else { level as u8 };
        bytes.iter_mut().zip(levels).for_each(|(byte, level)| *byte = shade(level));
        return picture(size, bytes);
    }
    // A few grey levels are an array's labels, which must keep their values.
    if white >= 15 || levels.len() as u64 > size.cells() {
        let stretched = |level| ((u32::from(level) * 65535 + u32::from(white) / 2) / u32::from(white)) as u16;
        levels.iter_mut().for_each(|level| *level = stretched(*level));
    }
    picture(size, levels)
}
