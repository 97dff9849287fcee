//! TIFF, as GIS programs, ImageJ and microscopes write it. This file says what a page's samples mean.

mod cell_size;
mod codecs;
mod page;
mod tags;

use std::collections::BTreeSet;

use bytemuck::Zeroable;

use super::decoders::damaged;
use super::{Level, Palette, Raster, Samples, cells_with_data, picture, zeros};
use crate::{Note, Parsed, Topic};
use codecs::Codec;
use page::{Kind, Page, YCBCR};
use sim::grid::Grid;
use sim::message;
use sim::message::flag;
use sim::wording::count;
use tags::{Directory, Tag};

/// Bits of a directory's purpose.
const OVERVIEW: u64 = 1;
const MASK: u64 = 4;
/// Land-cover maps have up to about this many classes, and shades have more.
const MOST_CLASSES: usize = 32;

/// What a pixel's first bands are.
#[derive(Clone, Copy, PartialEq)]
enum Colours {
    Grey { zero_is_white: bool },
    Palette,
    Rgb,
    Cmyk,
}

/// The bands that are read: those of the colours, then any alpha.
struct Bands {
    colours: Colours,
    wanted: Vec<usize>,
    has_alpha: bool,
}

pub fn read(bytes: &[u8], palette: Palette) -> Parsed<Raster> {
    let directories = tags::directories(bytes);
    let purpose = |tags: &Directory| tags.whole(Tag::Purpose).unwrap_or(0) & (OVERVIEW | MASK);
    let is_page = |tags: &&Directory| purpose(tags) == 0;
    let page =
        Page::new(*directories.iter().find(is_page).or(directories.first()).ok_or_else(|| damaged("TIFF"))?)?;

    let mut notes = Vec::new();
    let bands = Bands::of(&page, &mut notes)?;
    let mut raster = match (bands.colours, page.kind, page.bits) {
        (Colours::Palette, Kind::Unsigned, ..=16) => from_palette(&page, &bands, palette)?,
        (Colours::Grey { .. }, Kind::Unsigned, 1 | 8) | (Colours::Rgb | Colours::Cmyk, Kind::Unsigned, 8) => {
            from_levels::<u8>(&page, &bands)?
        }
        (_, Kind::Unsigned, 16) | (Colours::Rgb | Colours::Cmyk, Kind::Unsigned, ..16) => {
            from_levels::<u16>(&page, &bands)?
        }
        (Colours::Grey { .. } | Colours::Palette, ..) => from_numbers(&page, &bands)?,
        (Colours::Rgb, ..) => from_wide_colours(&page, &bands, &mut notes)?,
        (Colours::Cmyk, ..) => return Err(OTHER_COLOURS.into()),
    };
    if let Some(&mask) = directories.iter().find(|tags| purpose(tags) == MASK) {
        raster = leave_out(raster, masked(&page, mask)?);
    }

    let pages = directories.iter().filter(is_page).count();
    if pages > 1 {
        notes.push(format!("only the first of its {} was read", count(pages as u64, "page")).into());
    }
    if is_rescaled(&page.tags) {
        notes.push("its values were read as stored, without the scale and offset that it records".into());
    }
    match cell_size::of(&page.tags) {
        Some(Ok(side)) => raster.cell_size = Some(side),
        Some(Err(reason)) => notes.push(reason.into()),
        None => {}
    }
    if cell_size::is_web_mercator(&page.tags) {
        notes.push(Topic::Distortion.note(message!(
            "it is in Web Mercator, whose cell size is true only at the equator; see {}",
            flag("scale")
        )));
    }
    Ok(Raster { is_lossy: matches!(page.codec, Codec::Jpeg { .. }), notes, ..raster })
}

const OTHER_COLOURS: &str = "its colours are of a kind that biomat cannot read, such as Lab; save it as RGB";

impl Bands {
    fn of(page: &Page, notes: &mut Vec<Note>) -> Parsed<Self> {
        let extras = Vec::from_iter(
            page.tags.values(Tag::ExtraBands).into_iter().flat_map(|extras| extras.wholes().take(page.bands)),
        );
        let mut alpha =
            extras.iter().position(|kind| matches!(kind, 1 | 2)).map(|at| page.bands - extras.len() + at);
        let (colours, used) = match page.tags.whole(Tag::Photometric).unwrap_or(1) {
            // GDAL calls the bands of a photograph grey unless they have 8 bits.
            1 if (3..=4).contains(&page.bands) && alpha.is_none_or(|alpha| alpha == 3) => {
                notes.push("its first three bands were taken as red, green and blue".into());
                (Colours::Rgb, 3)
            }
            grey @ (0 | 1) => (Colours::Grey { zero_is_white: grey == 0 }, 1),
            2 => {
                alpha = alpha.or((page.bands == 4 && extras.is_empty()).then_some(3));
                (Colours::Rgb, 3)
            }
            3 => (Colours::Palette, 1),
            5 => (Colours::Cmyk, 4),
            YCBCR if matches!(page.codec, Codec::Jpeg { .. }) => (Colours::Rgb, 3),
            _ => return Err(OTHER_COLOURS.into()),
        };
        let wanted = Vec::from_iter((0..used).chain(alpha));
        if used > alpha.unwrap_or(page.bands) {
            return Err(damaged("TIFF"));
        }
        if wanted.len() < page.bands {
            let read = if used == 1 { "the first was" } else { "the colours were" };
            notes.push(format!("of its {} bands, only {read} read", page.bands).into());
        }
        Ok(Self { colours, wanted, has_alpha: alpha.is_some() })
    }
}

/// Grey or colour in whole numbers, stretched over all that `T` can hold.
fn from_levels<T>(page: &Page, bands: &Bands) -> Parsed<Raster>
where
    T: Level + Zeroable + Copy + Ord + Into<u64> + TryFrom<u64>,
{
    let (size, channels) = (page.size(), bands.wanted.len());
    let (most, white) = (u64::MAX >> (64 - page.bits), u64::MAX >> (64 - 8 * size_of::<T>()));
    let narrow = |level: u64| T::try_from(level).unwrap_or(T::zeroed());
    let stretched = |bits| narrow(if most == white { bits } else { (bits * white + most / 2) / most });
    let mut levels = page.samples(&bands.wanted, stretched)?;

    let mark = page.no_data.filter(|mark| mark.fract() == 0.0 && (0.0..=most as f64).contains(mark));
    let mark = mark.map(|mark| stretched(mark as u64));
    let colour_bands = channels - usize::from(bands.has_alpha);
    let has_data = |pixel: &[T]| pixel[..colour_bands].iter().any(|&level| Some(level) != mark);
    let inside =
        if mark.is_some() { cells_with_data(size, levels.chunks_exact(channels), has_data)? } else { None };
    // A few values with a place on a map, or with a mark for no data, are codes, unless they are black and white.
    if matches!(bands.colours, Colours::Grey { .. })
        && (inside.is_some() || cell_size::is_georeferenced(&page.tags))
    {
        let greys = levels.iter().step_by(channels).filter(|&&level| Some(level) != mark);
        if few(greys.map(|&level| level.into())).is_some_and(|classes| !classes.into_iter().eq([0, white])) {
            drop(levels);
            return from_numbers(page, bands);
        }
    }
    if bands.colours == (Colours::Grey { zero_is_white: true }) {
        levels.iter_mut().step_by(channels).for_each(|level| *level = narrow(white - (*level).into()));
    }
    if bands.colours == Colours::Cmyk {
        for pixel in levels.chunks_exact_mut(channels) {
            let unblackened = 1.0 - pixel[3].into() as f32 / white as f32;
            for ink in &mut pixel[..3] {
                *ink = narrow(((white - (*ink).into()) as f32 * unblackened) as u64);
            }
        }
        let mut channel = (0..channels).cycle();
        levels.retain(|_| channel.next() != Some(3));
    }
    Ok(leave_out(picture(size, levels)?, inside))
}

/// The distinct values, if they are few enough to be classes.
fn few(mut values: impl Iterator<Item = u64>) -> Option<BTreeSet<u64>> {
    let (mut classes, mut last) = (BTreeSet::new(), None);
    let is_few = values.all(|value| {
        last.replace(value) == Some(value) || !classes.insert(value) || classes.len() <= MOST_CLASSES
    });
    is_few.then_some(classes)
}

/// The first band's own values.
fn numbers(page: &Page, bands: &Bands) -> Parsed<Vec<f64>> {
    let mut values = page.samples(&[0], |bits| page.value(bits))?;
    if let [_, alpha] = bands.wanted[..] {
        let is_clear = page.samples(&[alpha], |bits| bits == 0)?;
        for (value, _) in values.iter_mut().zip(is_clear).filter(|(_, is_clear)| *is_clear) {
            *value = f64::NAN;
        }
    }
    Ok(values)
}

fn from_numbers(page: &Page, bands: &Bands) -> Parsed<Raster> {
    Raster::of_numbers(page.size(), numbers(page, bands)?)
}

fn from_palette(page: &Page, bands: &Bands, palette: Palette) -> Parsed<Raster> {
    let (size, codes) = (page.size(), numbers(page, bands)?);
    // The table holds all the reds, then the greens, then the blues.
    let table = page.tags.values(Tag::ColourMap).into_iter().flat_map(|table| table.wholes().take(3 << 16));
    let table = Vec::from_iter(table.map(|level| level as u16));
    // Old programs wrote 8-bit levels.
    let stretch = if table.iter().all(|&level| level < 256) { 257 } else { 1 };
    let colour = |code: u64| {
        let level = |channel| {
            let level = table.chunks_exact(table.len().max(3) / 3).nth(channel)?.get(code as usize)?;
            Some((level * stretch).to_be_bytes()[0])
        };
        Some([level(0)?, level(1)?, level(2)?])
    };
    let is_grey = |&code: &u64| colour(code).is_some_and(|[red, green, blue]| red == green && green == blue);
    let classes = few(codes.iter().filter(|code| !code.is_nan()).map(|&code| code as u64));
    let is_map = classes.is_some_and(|classes| {
        cell_size::is_georeferenced(&page.tags)
            || (3..=16).contains(&classes.len()) && !classes.iter().all(is_grey)
    });
    if palette == Palette::Codes || is_map {
        return Raster::of_numbers(size, codes);
    }
    let mut levels: Vec<u8> = zeros(3 * size.cells(), size)?;
    for (pixel, &code) in levels.as_chunks_mut().0.iter_mut().zip(&codes) {
        *pixel = colour(code as u64).ok_or_else(|| damaged("TIFF"))?;
    }
    let inside = cells_with_data(size, codes.iter(), |code| !code.is_nan())?;
    Ok(Raster { inside, ..picture(size, levels)? })
}

/// Colour in floats, or in signed or wide integers, none of which says what white is.
fn from_wide_colours(page: &Page, bands: &Bands, notes: &mut Vec<Note>) -> Parsed<Raster> {
    let (size, channels) = (page.size(), bands.wanted.len());
    let mut levels = page.samples(&bands.wanted, |bits| page.value(bits) as f32)?;
    let inside = cells_with_data(size, levels.chunks_exact(channels), |pixel| {
        pixel[..3].iter().any(|level| !level.is_nan())
    })?;
    let greatest = |channels_of_pixel: std::ops::Range<usize>| {
        let own = levels.chunks_exact(channels).flat_map(|pixel| &pixel[channels_of_pixel.clone()]);
        own.filter(|level| level.is_finite()).fold(1.0, |most: f32, &level| most.max(level))
    };
    // Resampling overshoots a little.
    let white = match greatest(0..3) {
        ..2.0 => 1.0,
        ..300.0 => 255.0,
        brightest => brightest,
    };
    if white != 1.0 {
        notes.push(format!("its colours were taken to run from 0 to {white}").into());
    }
    let scales = [white, white, white, greatest(3..channels)];
    for (level, scale) in levels.iter_mut().zip(scales[..channels].iter().cycle()) {
        *level = if level.is_nan() { 0.0 } else { (*level / scale).clamp(0.0, 1.0) };
    }
    Ok(leave_out(picture(size, levels)?, inside))
}

/// The cells that the mask which GDAL keeps beside a page leaves in, unless it leaves all.
fn masked(page: &Page, mask: Directory) -> Parsed<Option<Grid>> {
    let mask = Page::new(mask)?;
    if mask.size() != page.size() {
        return Ok(None);
    }
    cells_with_data(page.size(), mask.samples(&[0], |bits| bits != 0)?.iter(), |&is_inside| is_inside)
}

/// Leaves out the cells that are not `inside`, as well as those that are left out already.
fn leave_out(mut raster: Raster, inside: Option<Grid>) -> Raster {
    let Some(mut inside) = inside else { return raster };
    if let Samples::Numbers { values, .. } = &mut raster.samples {
        super::clear_outside(values, &inside);
    }
    if let Some(own) = &raster.inside {
        inside.combine(own, |inside, own| inside & own);
    }
    Raster { inside: Some(inside), ..raster }
}

/// Whether GDAL would multiply or shift the stored values, if asked to.
fn is_rescaled(tags: &Directory) -> bool {
    let metadata = tags.text(Tag::GdalMetadata).unwrap_or_default();
    let number =
        |role| metadata.split_once(&format!("role=\"{role}\">"))?.1.split('<').next()?.parse::<f64>().ok();
    number("scale").is_some_and(|scale| scale != 1.0) || number("offset").is_some_and(|offset| offset != 0.0)
}
