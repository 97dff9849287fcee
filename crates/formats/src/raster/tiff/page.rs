//! One image of a TIFF: from its strips or tiles to its samples, pixel by pixel.

use bytemuck::Zeroable;

use super::codecs::Codec;
use super::tags::{Directory, Tag, Values};
use crate::Parsed;
use crate::raster::decoders::{cut_short, damaged};
use crate::raster::{MAX_PIXELS, checked_size, is_mark, zeros};
use sim::grid::Size;
use sim::progress::Gauge;

/// The most samples that are unpacked, with those of tiles' padding and of unused bands.
const MOST_SAMPLES: u64 = 8 * MAX_PIXELS;
pub const YCBCR: u64 = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
}

pub struct Page<'a> {
    pub tags: Directory<'a>,
    /// As it is stored, before any turn.
    size: Size,
    pub bands: usize,
    pub bits: usize,
    pub kind: Kind,
    pub codec: Codec<'a>,
    pub no_data: Option<f64>,
    pub orientation: u64,
    predictor: u64,
    /// The size of a strip or tile.
    chunk: Size,
    /// The bands in each of those: all, or one if each band has a plane.
    chunk_bands: usize,
    offsets: Values<'a>,
    lengths: Option<Values<'a>>,
}

impl<'a> Page<'a> {
    pub fn new(tags: Directory<'a>) -> Parsed<Self> {
        tags.check_whole()?;
        let needed = |tag| tags.whole(tag).ok_or_else(|| damaged("TIFF"));
        let size = checked_size(needed(Tag::Height)?, needed(Tag::Width)?)?;
        let (kind, bits) = sample_type(&tags)?;
        let bands = tags.whole(Tag::Bands).unwrap_or(1);
        let (rows, cols) = match tags.whole(Tag::TileWidth) {
            Some(width) => (needed(Tag::TileHeight)?, width),
            None => (tags.whole(Tag::RowsPerStrip).unwrap_or(u64::MAX), size.cols as u64),
        };
        let predictor = tags.whole(Tag::Predictor).unwrap_or(1);
        let is_known = matches!(predictor, 1 | 2) || predictor == 3 && kind == Kind::Float;
        if rows == 0
            || !(1..=MAX_PIXELS).contains(&cols)
            || !(1..=u16::MAX.into()).contains(&bands)
            || !is_known
        {
            return Err(damaged("TIFF"));
        }
        let jpeg = Codec::Jpeg {
            tables: tags.values(Tag::JpegTables).map(|tables| tables.bytes),
            into_rgb: tags.whole(Tag::Photometric) == Some(YCBCR),
        };
        let codec = Codec::numbered(tags.whole(Tag::Compression).unwrap_or(1), jpeg)?;
        let no_data = tags.text(Tag::NoData).and_then(|text| text.trim().replace(',', ".").parse().ok());
        let offsets = tags.values(Tag::TileOffsets).or(tags.values(Tag::StripOffsets));
        Ok(Self {
            tags,
            size,
            bands: bands as usize,
            bits,
            kind,
            codec,
            no_data,
            orientation: tags.whole(Tag::Orientation).filter(|turn| (1..=8).contains(turn)).unwrap_or(1),
            predictor: if matches!(codec, Codec::Fax4 | Codec::Jpeg { .. }) { 1 } else { predictor },
            chunk: Size::new(rows.min(size.rows as u64) as usize, cols as usize),
            chunk_bands: if tags.whole(Tag::Planar) == Some(2) { 1 } else { bands as usize },
            offsets: offsets.ok_or_else(|| damaged("TIFF"))?,
            lengths: tags.values(Tag::TileLengths).or(tags.values(Tag::StripLengths)),
        })
    }

    /// The right way up.
    pub fn size(&self) -> Size {
        if self.orientation > 4 { Size::new(self.size.cols, self.size.rows) } else { self.size }
    }

    /// Where a stored pixel goes in the upright image, counted row by row.
    fn place(&self, turn: u64, row: usize, col: usize) -> usize {
        let Size { rows, cols } = self.size;
        let row = if matches!(turn, 3 | 4 | 6 | 7) { rows - 1 - row } else { row };
        let col = if matches!(turn, 2 | 3 | 7 | 8) { cols - 1 - col } else { col };
        if turn > 4 { col * rows + row } else { row * cols + col }
    }

    /// What a sample's bits stand for, or NaN if it is the mark for no data.
    pub fn value(&self, bits: u64) -> f64 {
        let spare = 64 - self.bits;
        let value = match (self.kind, self.bits) {
            (Kind::Unsigned, _) => bits as f64,
            (Kind::Signed, _) => ((bits << spare) as i64 >> spare) as f64,
            (Kind::Float, 16) => half::f16::from_bits(bits as u16).into(),
            (Kind::Float, 32) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits),
        };
        if self.no_data.is_some_and(|mark| is_mark(value, mark)) { f64::NAN } else { value }
    }

    /// The bits of every sample in a tile that GDAL left out, since it held no data.
    fn absent_bits(&self) -> u64 {
        let mask = u64::MAX >> (64 - self.bits);
        match (self.no_data, self.kind) {
            (None, _) => 0,
            (Some(_), Kind::Float) => mask,
            (Some(mark), Kind::Signed) => mark as i64 as u64 & mask,
            (Some(mark), Kind::Unsigned) => mark as u64 & mask,
        }
    }

    /// The `wanted` bands of each pixel, row by row and upright, with each sample's bits converted.
    pub fn samples<T: Zeroable>(&self, wanted: &[usize], convert: impl Fn(u64) -> T) -> Parsed<Vec<T>> {
        let Self { size, chunk, chunk_bands, .. } = *self;
        let (down, across) = (size.rows.div_ceil(chunk.rows), size.cols.div_ceil(chunk.cols));
        let planes = if chunk_bands == self.bands { vec![0] } else { wanted.to_vec() };
        let work = Size::new(size.rows, across * chunk.cols)
            .cells()
            .saturating_mul((planes.len() * chunk_bands) as u64);
        if work > MOST_SAMPLES {
            return Err("its bands and tiles hold too many samples; save one band, or crop it".into());
        }
        let chunks = || planes.iter().flat_map(|plane| (0..down * across).map(move |index| (*plane, index)));
        chunks().try_for_each(|(plane, index)| self.packed(plane * down * across + index).map(drop))?;

        let mut samples = zeros(size.cells() * wanted.len() as u64, size)?;
        let row_length = (chunk.cols * chunk_bands * self.bits).div_ceil(8);
        let mut bytes = zeros(chunk.rows as u64 * row_length as u64, size)?;
        let mut row = zeros((chunk.cols.min(size.cols) * chunk_bands) as u64, size)?;
        let gauge = Gauge::new("unpacking", (planes.len() * down * across * chunk.rows) as u64, work);
        let turn = self.orientation;
        for (done, (plane, index)) in chunks().enumerate() {
            let (top, left) = (index / across * chunk.rows, index % across * chunk.cols);
            let used = Size::new(chunk.rows.min(size.rows - top), chunk.cols.min(size.cols - left));
            let (bytes, row) = (&mut bytes[..used.rows * row_length], &mut row[..used.cols * chunk_bands]);
            let packed = self.packed(plane * down * across + index)?;
            match packed {
                Some(packed) => self.unpack(packed, Size::new(used.rows, chunk.cols), bytes)?,
                None => row.fill(self.absent_bits()),
            }
            for (line, bytes) in bytes.chunks_mut(row_length).enumerate() {
                gauge.show((done * chunk.rows + line) as u64);
                if packed.is_some() {
                    self.split(bytes, row);
                }
                for (channel, band) in
                    wanted.iter().enumerate().filter(|(_, band)| (plane..plane + chunk_bands).contains(band))
                {
                    let [first, second] =
                        [0, 1].map(|col| self.place(turn, top + line, left + col.min(used.cols - 1)));
                    let mut place = first * wanted.len() + channel;
                    let step = (second as isize - first as isize) * wanted.len() as isize;
                    for &bits in row[band - plane..].iter().step_by(chunk_bands) {
                        samples[place] = convert(bits);
                        place = place.wrapping_add_signed(step);
                    }
                }
            }
        }
        Ok(samples)
    }

    /// The bytes of a strip or tile, unless it was left out.
    fn packed(&self, index: usize) -> Parsed<Option<&'a [u8]>> {
        let (file, offset) = (self.tags.file, self.offsets.whole(index).ok_or_else(|| damaged("TIFF"))?);
        let length = match self.lengths.and_then(|lengths| lengths.whole(index)) {
            Some(0) if offset == 0 => return Ok(None),
            Some(length) if self.codec != Codec::None => length,
            // Microscopes often get the length of plain samples wrong, and it is not needed.
            _ => (file.bytes.len() as u64).saturating_sub(offset),
        };
        file.part(offset, length).map(Some).ok_or_else(|| cut_short("TIFF"))
    }

    fn unpack(&self, packed: &[u8], size: Size, out: &mut [u8]) -> Parsed<()> {
        if self.tags.whole(Tag::FillOrder) != Some(2) {
            return self.codec.unpack(packed, size, out);
        }
        let packed = if self.codec == Codec::None { &packed[..out.len().min(packed.len())] } else { packed };
        self.codec.unpack(&Vec::from_iter(packed.iter().map(|byte| byte.reverse_bits())), size, out)
    }

    /// Splits a row's bytes into its first samples, and undoes the predictor.
    fn split(&self, bytes: &mut [u8], samples: &mut [u64]) {
        let (width, step, mask) = (self.bits / 8, self.chunk_bands, u64::MAX >> (64 - self.bits));
        if self.predictor == 3 {
            // The row holds every float's first byte, then every second byte, all as differences.
            (step..bytes.len()).for_each(|at| bytes[at] = bytes[at].wrapping_add(bytes[at - step]));
            for (first, sample) in samples.iter_mut().enumerate() {
                let own = bytes[first..].iter().step_by(bytes.len() / width);
                *sample = own.fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            }
        } else if self.bits == 8 {
            samples.iter_mut().zip(bytes).for_each(|(sample, byte)| *sample = u64::from(*byte));
        } else if matches!(self.bits, 16 | 32 | 64) {
            for (sample, bytes) in samples.iter_mut().zip(bytes.chunks_exact(width)) {
                *sample = self.tags.file.unsigned(bytes);
            }
        } else {
            for (index, sample) in samples.iter_mut().enumerate() {
                let (start, end) = (index * self.bits, (index + 1) * self.bits);
                let around = bytes[start / 8..end.div_ceil(8)].iter();
                let around = around.fold(0, |bits, &byte| bits << 8 | u128::from(byte));
                *sample = (around >> (end.next_multiple_of(8) - end)) as u64 & mask;
            }
        }
        if self.predictor == 2 {
            (step..samples.len())
                .for_each(|at| samples[at] = samples[at].wrapping_add(samples[at - step]) & mask);
        }
    }
}

fn sample_type(tags: &Directory) -> Parsed<(Kind, usize)> {
    let shared = |tag| {
        let first = tags.whole(tag).unwrap_or(1);
        tags.values(tag).is_none_or(|values| values.wholes().all(|value| value == first)).then_some(first)
    };
    match (shared(Tag::SampleFormat), shared(Tag::Bits)) {
        (Some(1 | 4), Some(bits @ 1..=64)) => Ok((Kind::Unsigned, bits as usize)),
        (Some(2), Some(bits @ 1..=64)) => Ok((Kind::Signed, bits as usize)),
        (Some(3), Some(bits @ (16 | 32 | 64))) => Ok((Kind::Float, bits as usize)),
        _ => Err(
            "its samples are not all integers or floats of one usual width; save one band of real numbers"
                .into(),
        ),
    }
}
