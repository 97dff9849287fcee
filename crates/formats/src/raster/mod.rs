//! Images and GIS grids, as values. A file per format.

pub mod array;
pub mod ascii_grid;
mod decoders;
mod gif;
mod jpeg;
pub mod netpbm;
pub mod png;
#[cfg(test)]
mod tests;
pub mod tiff;
mod webp;

use std::sync::Arc;

use bytemuck::Zeroable;
use image::{DynamicImage, ImageBuffer, ImageFormat};

use crate::place::beside::Beside;
use crate::place::projection::Projection;
use crate::place::{Affine, Georeference};
use crate::stack::Layer;
use crate::stamp::Stamp;
use crate::{Note, Parsed};
use sim::grid::{Grid, Size};
use sim::message;
use sim::model::{Scale, Unit};
use sim::wording::thousands;

pub const MAX_PIXELS: u64 = 1 << 28;

/// An image's or a grid's values, before anything says which are alive.
pub struct Raster {
    pub samples: Samples,
    /// The cells that hold data, if some are NoData, NaN or fully transparent.
    pub inside: Option<Grid>,
    pub cell_size: Option<Scale>,
    pub stamp: Option<Stamp>,
    /// Whether compression has changed the values a little, as JPEG's does.
    pub is_lossy: bool,
    /// The value of white, if its numbers are what a picture stores.
    pub white: Option<f64>,
    /// Whether its format says that black is alive, as PBM does.
    pub is_bitmap: bool,
    /// How many bands were taken for colours, though nothing says that they are.
    pub unlabelled_bands: usize,
    /// Whether cells without data are outside, even if all the others are alive.
    pub keeps_outside: bool,
    /// The scale and the offset that are still to be applied.
    pub rescaling: Option<[f64; 2]>,
    pub transform: Option<Affine>,
    pub projection: Option<Projection>,
    pub notes: Vec<Note>,
}

pub enum Samples {
    /// Grey or colour of 8 or 16 bits, with any alpha.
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
            Self::Picture(_) => Ok(None),
        }
    }
}

impl Raster {
    /// With every cell inside.
    pub fn of_all(samples: Samples) -> Self {
        Self {
            samples,
            inside: None,
            cell_size: None,
            stamp: None,
            is_lossy: false,
            white: None,
            is_bitmap: false,
            unlabelled_bands: 0,
            keeps_outside: false,
            rescaling: None,
            transform: None,
            projection: None,
            notes: Vec::new(),
        }
    }

    pub fn new(samples: Samples) -> Parsed<Self> {
        Ok(Self { inside: samples.inside()?, ..Self::of_all(samples) })
    }

    pub fn georeference(&self) -> Option<Georeference> {
        let projection = self.projection.clone().map(Arc::new);
        self.transform.map(|transform| Georeference { size: self.samples.size(), transform, projection })
    }

    /// Leaves out the cells that are not `inside`, as well as those that are left out already.
    pub fn within(mut self, inside: Option<Grid>) -> Self {
        let Some(mut inside) = inside else { return self };
        if let Samples::Numbers { values, .. } = &mut self.samples {
            clear_outside(values, &inside);
        }
        self.inside.iter().for_each(|own| inside.combine(own, |inside, own| inside & own));
        Self { inside: Some(inside), ..self }
    }

    /// With the values and the place that GDAL would give, from the file and those beside it.
    pub fn completed(mut self, beside: &Beside, wanted: Wanted, is_tiff: bool) -> Parsed<Self> {
        let size = self.samples.size();
        // A TIFF's reader knows the mark, since it must see it before any table of colours.
        if let Some(mark) = beside.no_data.filter(|_| !is_tiff) {
            let inside = match &self.samples {
                Samples::Numbers { values, .. } => {
                    cells_with_data(size, values.iter(), |&value| !is_mark(value, mark))
                }
                Samples::Picture(image) => {
                    let (levels, _) = crate::map::levels(image, size)?;
                    cells_with_data(size, levels.iter(), |&level| level != mark)
                }
            };
            self = self.within(inside?);
        }
        if let Some(mask) = &beside.mask {
            self = self.within(tiff::mask_beside(mask, size)?);
        }
        if let (Some([scale, offset]), false) =
            (self.rescaling.take().or(beside.scale_and_offset), wanted == Wanted::Stored)
        {
            if let Samples::Picture(image) = &self.samples
                && !image.color().has_color()
            {
                let (values, inside) = (crate::map::levels(image, size)?.0, self.inside.take());
                self = Self { samples: Samples::Numbers { size, values }, ..self }.within(inside);
            }
            if let Samples::Numbers { values, .. } = &mut self.samples {
                values.iter_mut().for_each(|value| *value = *value * scale + offset);
                self.white = None;
            }
        }
        self.transform = beside.transform.or(self.transform).or(beside.world_file);
        self.projection = beside.projection.clone().or(self.projection).or(beside.prj.clone());
        match self.georeference().map(|place| place.cell_size()) {
            Some(Ok(side)) => self.cell_size = Some(side),
            Some(Err(reason)) if self.projection.is_some() => self.notes.push(reason.into()),
            _ => {}
        }
        Ok(self)
    }

    pub fn of_numbers(size: Size, mut values: Vec<f64>) -> Parsed<Self> {
        clear_fills(&mut values);
        Self::new(Samples::Numbers { size, values })
    }
}

/// Whether a value is the mark for no data. That is written in decimals, which seldom give just the float that is meant.
pub fn is_mark(value: f64, mark: f64) -> bool {
    value == mark
        || mark.fract() != 0.0 && value as f32 == mark as f32
        || mark.abs() > 1e30 && (value / mark - 1.0).abs() < 1e-5
}

/// Programs mark missing data with a few customary values, and often do not say so. One that lies far from
/// all the other values is no data.
fn clear_fills(values: &mut [f64]) {
    const FILLS: [f64; 8] = [-999.0, -9999.0, -99999.0, -32767.0, -32768.0, -2147483648.0, 32767.0, 65535.0];
    let is_fill = |value: f64| value.abs() >= 999.0 && (value.abs() >= 1e30 || FILLS.contains(&value));
    if !values.iter().any(|&value| is_fill(value)) {
        return;
    }
    let others = values.iter().copied().filter(|&value| !is_fill(value));
    let (least, most) =
        others.fold((f64::MAX, f64::MIN), |(least, most), own| (least.min(own), most.max(own)));
    // Beside one other value, the largest integer is more likely the white of a mask.
    let is_far = |fill: f64| if fill < 0.0 { least > fill / 2.0 } else { most < fill / 2.0 && least < most };
    values.iter_mut().filter(|value| is_fill(**value) && is_far(**value)).for_each(|value| *value = f64::NAN);
}

/// Whether a band that may be transparency is: most of what shows is then opaque, as is never so of infrared.
fn is_transparency(band: impl Iterator<Item = f64>, opaque: f64) -> bool {
    let (mut shown, mut solid) = (0u64, 0u64);
    for level in band.filter(|&level| level > 0.0) {
        shown += 1;
        solid += u64::from(level >= opaque);
    }
    2 * solid > shown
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
    let mut inside = Grid::new(size)?;
    for row in inside.watched_rows("its study area") {
        let marks = cells.by_ref().take(size.cols).map(|cell| u8::from(has_data(cell)));
        inside.set_row(row, &Vec::from_iter(marks));
    }
    Ok(Some(inside))
}

pub fn clear_outside(values: &mut [f64], inside: &Grid) {
    for (row, values) in values.chunks_mut(inside.size().cols).enumerate() {
        let outside = values.iter_mut().zip(inside.row_cells(row)).filter(|(_, is_inside)| !is_inside);
        outside.for_each(|(value, _)| *value = f64::NAN);
    }
}

/// What to give of a file whose stored values are not simply its shades.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    /// A picture's shades, or the values of a raster of numbers, with any scale and offset.
    Usual,
    /// The same, but the colours of any raster that has a table of them.
    Colours,
    /// What one band stores, at any depth.
    Stored,
    /// What it stores, with any scale and offset. Only a paint program's table of colours is applied.
    Map,
}

type Reader = fn(&[u8], Wanted) -> Parsed<Raster>;

fn reader_of(bytes: &[u8]) -> Option<Reader> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(png::read),
        [0xff, 0xd8, 0xff, ..] => Some(|bytes, _| jpeg::read(bytes)),
        // The zeros are the top of the header's length, and tell it from a title such as BMX.
        [b'B', b'M', _, _, _, _, _, _, _, _, _, _, _, _, _, 0, 0, 0, ..] => {
            Some(|bytes, _| decoders::read(bytes, ImageFormat::Bmp, "BMP"))
        }
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some(|bytes, _| gif::read(bytes)),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
            Some(|bytes, _| webp::read(bytes))
        }
        _ if netpbm::looks_like(bytes) => Some(netpbm::read),
        _ => None,
    }
}

pub fn is_image(bytes: &[u8]) -> bool {
    tiff::looks_like(bytes) || reader_of(bytes).is_some()
}

pub fn read(bytes: &[u8], wanted: Wanted, layer: Option<Layer>, beside: &Beside) -> Parsed<Raster> {
    if tiff::looks_like(bytes) {
        return tiff::read(bytes, wanted, layer, beside);
    }
    let reader =
        reader_of(bytes).ok_or("it is not a PNG, JPEG, TIFF, WebP, GIF, BMP, PBM, PGM or PPM image")?;
    reader(bytes, wanted)
}

/// The size that a header claims, if a raster may have it.
pub fn checked_size(rows: u64, cols: u64) -> Parsed<Size> {
    let [rows, cols] = [rows, cols].map(|side| usize::try_from(side).unwrap_or(usize::MAX));
    let size = Size::new(rows, cols);
    if size.cells() > MAX_PIXELS {
        let limit = thousands(MAX_PIXELS);
        return Err(message!("its {size} pixels are past the limit of {limit}; shrink or crop it"));
    }
    Ok(size.checked()?)
}

/// Zeros for a raster of that size. They take no time or memory until they are written.
pub fn zeros<T: Zeroable>(length: u64, size: Size) -> Parsed<Vec<T>> {
    usize::try_from(length).ok().and_then(|length| bytemuck::try_zeroed_vec(length).ok()).ok_or_else(|| {
        let needed = thousands(length.saturating_mul(size_of::<T>() as u64).div_ceil(1_000_000));
        message!(
            "there is not enough memory for its {size} pixels, which need {needed} MB more; shrink or crop it"
        )
    })
}

/// A picture from grey or colour levels, with or without alpha: as many for each pixel as `levels` holds.
fn picture<T: Level>(size: Size, levels: Vec<T>) -> Parsed<Raster> {
    Raster::new(Samples::Picture(image_of(size, levels)?))
}

pub fn image_of<T: Level>(size: Size, levels: Vec<T>) -> Parsed<DynamicImage> {
    let channels = levels.len() as u64 / size.cells();
    let image = T::image(size.cols as u32, size.rows as u32, channels, levels);
    image.ok_or_else(|| "its colours are of an unknown kind; save it as PNG".into())
}

/// What a picture's levels may be.
pub trait Level: Sized {
    fn image(width: u32, height: u32, channels: u64, levels: Vec<Self>) -> Option<DynamicImage>;
}

macro_rules! level {
    ($level:ty: $($channels:literal => $variant:ident),+) => {
        impl Level for $level {
            fn image(width: u32, height: u32, channels: u64, levels: Vec<Self>) -> Option<DynamicImage> {
                match channels {
                    $($channels => ImageBuffer::from_raw(width, height, levels).map(DynamicImage::$variant),)+
                    _ => None,
                }
            }
        }
    };
}

level!(u8: 1 => ImageLuma8, 2 => ImageLumaA8, 3 => ImageRgb8, 4 => ImageRgba8);
level!(u16: 1 => ImageLuma16, 2 => ImageLumaA16, 3 => ImageRgb16, 4 => ImageRgba16);

/// The side of cells of that width and height, or why they have none.
pub fn square_cells(width: f64, height: f64, unit: Unit) -> Parsed<Scale> {
    // Sides that were worked out from a raster's corners are off in their last digits.
    let [width, height] = [width, height].map(|side| rounded(side.abs(), 10));
    if (1e-9..=1e9).contains(&width) && (width - height).abs() <= 1e-3 * width {
        return Ok(Scale { side: rounded((width * height).sqrt(), 10), unit });
    }
    let unit = unit.symbol();
    Err(message!("its cells of {width} by {height} {unit} are not square, so they have no one size"))
}

fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}
