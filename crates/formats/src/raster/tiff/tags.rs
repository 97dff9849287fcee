//! A TIFF's directories, and the values of their tags.

use std::collections::HashSet;

use crate::Parsed;
use crate::raster::decoders::damaged;

/// More than a stack may have pages, so that one which is too long is seen to be.
const MOST_DIRECTORIES: usize = 2 * crate::stack::MOST_LAYERS;
/// Tags are found by search, and real directories have a few dozen.
const MOST_TAGS: u64 = 1000;

#[derive(Clone, Copy)]
pub enum Tag {
    Purpose = 254,
    Width = 256,
    Height = 257,
    Bits = 258,
    Compression = 259,
    Photometric = 262,
    FillOrder = 266,
    Description = 270,
    StripOffsets = 273,
    Orientation = 274,
    Bands = 277,
    RowsPerStrip = 278,
    StripLengths = 279,
    XResolution = 282,
    YResolution = 283,
    Planar = 284,
    Predictor = 317,
    ColourMap = 320,
    TileWidth = 322,
    TileHeight = 323,
    TileOffsets = 324,
    TileLengths = 325,
    SubImages = 330,
    ExtraBands = 338,
    SampleFormat = 339,
    JpegTables = 347,
    PixelScale = 33550,
    TiePoints = 33922,
    Transformation = 34264,
    GeoKeys = 34735,
    GeoNumbers = 34736,
    GeoText = 34737,
    GdalMetadata = 42112,
    NoData = 42113,
}

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub bytes: &'a [u8],
    big_endian: bool,
    /// The bytes in an offset: 4, or 8 in a BigTIFF.
    word: usize,
}

impl<'a> File<'a> {
    pub fn unsigned(&self, bytes: &[u8]) -> u64 {
        let join = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.big_endian { bytes.iter().fold(0, join) } else { bytes.iter().rev().fold(0, join) }
    }

    pub fn part(&self, start: u64, length: u64) -> Option<&'a [u8]> {
        self.bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
    }

    /// The directory at an offset, and the offset of the next.
    fn directory(self, offset: u64) -> Option<(Directory<'a>, u64)> {
        let (word, count_length) = (self.word as u64, if self.word == 8 { 8 } else { 2 });
        let count = self.unsigned(self.part(offset, count_length)?);
        if count > MOST_TAGS {
            return None;
        }
        let entries = self.part(offset + count_length, count * (4 + 2 * word))?;
        let next = self.part(offset + count_length + entries.len() as u64, word);
        Some((Directory { file: self, entries }, next.map_or(0, |next| self.unsigned(next))))
    }
}

/// The tags of one image in the file.
#[derive(Clone, Copy)]
pub struct Directory<'a> {
    pub file: File<'a>,
    entries: &'a [u8],
}

/// All that can be reached, which may be none.
pub fn directories(bytes: &[u8]) -> Vec<Directory<'_>> {
    let word = if bytes[2..4].contains(&43) { 8 } else { 4 };
    let file = File { bytes, big_endian: bytes[0] == b'M', word };
    let mut offset = file.part(word as u64, word as u64).map_or(0, |first| file.unsigned(first));
    let mut seen = HashSet::from([0]);
    let next = || {
        let directory;
        (directory, offset) = file.directory(offset).filter(|_| seen.insert(offset))?;
        Some(directory)
    };
    let mut all = Vec::from_iter(std::iter::from_fn(next).take(MOST_DIRECTORIES));
    // Cameras put a thumbnail first, and the picture under it.
    let below =
        all.first().and_then(|first| first.values(Tag::SubImages)).into_iter().flat_map(Values::wholes);
    all.extend(below.take(MOST_DIRECTORIES).filter_map(|offset| Some(file.directory(offset)?.0)));
    all
}

/// A tag's values, still in the file's bytes.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    file: File<'a>,
    kind: u64,
    width: usize,
    pub bytes: &'a [u8],
}

impl Values<'_> {
    pub fn whole(&self, index: usize) -> Option<u64> {
        self.bytes.chunks_exact(self.width).nth(index).map(|bytes| self.file.unsigned(bytes))
    }

    pub fn wholes(self) -> impl Iterator<Item = u64> {
        (0..).map_while(move |index| self.whole(index))
    }

    pub fn real(&self, index: usize) -> Option<f64> {
        let bytes = self.bytes.chunks_exact(self.width).nth(index)?;
        Some(match self.kind {
            5 => self.file.unsigned(&bytes[..4]) as f64 / self.file.unsigned(&bytes[4..]) as f64,
            11 => f32::from_bits(self.file.unsigned(bytes) as u32).into(),
            12 => f64::from_bits(self.file.unsigned(bytes)),
            _ => self.file.unsigned(bytes) as f64,
        })
    }
}

impl<'a> Directory<'a> {
    fn entry(&self, tag: Tag) -> Option<&'a [u8]> {
        self.entries
            .chunks_exact(4 + 2 * self.file.word)
            .find(|entry| self.file.unsigned(&entry[..2]) == tag as u64)
    }

    pub fn values(&self, tag: Tag) -> Option<Values<'a>> {
        let entry = self.entry(tag)?;
        let (file, kind) = (self.file, self.file.unsigned(&entry[2..4]));
        let width = match kind {
            3 | 8 => 2,
            4 | 9 | 11 | 13 => 4,
            5 | 10 | 12 | 16..=18 => 8,
            _ => 1,
        };
        let (count, place) = entry[4..].split_at(file.word);
        let length = file.unsigned(count).checked_mul(width as u64)?;
        // Values that fit where their offset would go are kept there.
        let bytes = if length <= file.word as u64 {
            &place[..length as usize]
        } else {
            file.part(file.unsigned(place), length)?
        };
        Some(Values { file, kind, width, bytes })
    }

    /// Refuses a file that has lost the values of a tag, which would otherwise pass for absent.
    pub fn check_whole(&self) -> Parsed<()> {
        use Tag::*;
        let needed =
            [Bits, ExtraBands, SampleFormat, ColourMap, JpegTables, PixelScale, TiePoints, GeoKeys, NoData];
        let is_lost = |&tag: &Tag| self.entry(tag).is_some() && self.values(tag).is_none();
        if needed.iter().any(is_lost) { Err(damaged("TIFF")) } else { Ok(()) }
    }

    pub fn whole(&self, tag: Tag) -> Option<u64> {
        self.values(tag)?.whole(0)
    }

    pub fn text(&self, tag: Tag) -> Option<String> {
        const LONGEST: usize = 1 << 20;
        let bytes = self.values(tag)?.bytes;
        Some(String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]).trim_end_matches('\0').into())
    }
}
