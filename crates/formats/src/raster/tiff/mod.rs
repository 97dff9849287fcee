//! TIFF, as GIS programs, ImageJ and microscopes write it. This file says what a page's samples mean.

mod cell_size;
mod codecs;
mod gdal;
mod page;
mod tags;

use bytemuck::Zeroable;

use super::decoders::damaged;
use super::{Level, Raster, Samples, Wanted, cells_with_data, is_transparency, picture, zeros};
use crate::{Note, Parsed, Topic};
use codecs::Codec;
use gdal::Metadata;
use page::{Kind, Page, YCBCR};
use sim::grid::Grid;
use sim::message;
use sim::message::flag;
use sim::wording::count;
use tags::{Directory, Tag};

/// Bits of a directory's purpose.
const OVERVIEW: u64 = 1;
const MASK: u64 = 4;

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
    /// Whether the colours are stored multiplied by the alpha.
    is_premultiplied: bool,
}

pub fn read(bytes: &[u8], wanted: Wanted) -> Parsed<Raster> {
    let directories = tags::directories(bytes);
    let purpose = |tags: &Directory| tags.whole(Tag::Purpose).unwrap_or(0) & (OVERVIEW | MASK);
    // Thumbnails are not always marked as such, so the pages are the largest images.
    let rank = |tags: &Directory| (purpose(tags) == 0, tags.whole(Tag::Width), tags.whole(Tag::Height));
    let best = directories.iter().map(rank).max();
    let pages = Vec::from_iter(directories.iter().filter(|tags| Some(rank(tags)) == best));
    let page = Page::new(**pages.first().ok_or_else(|| damaged("TIFF"))?)?;

    let (metadata, mut notes) = (Metadata::of(&page.tags), Vec::new());
    let bands = Bands::of(&page, &metadata, &mut notes)?;
    let rescaling = metadata.scale_and_offset(0);
    let holds_numbers = cell_size::is_georeferenced(&page.tags)
        || page.kind != Kind::Unsigned
        || page.bits > 16
        || rescaling.is_some();
    let values = || {
        let mut values = numbers(&page, &bands)?;
        if let Some([scale, offset]) = rescaling.filter(|_| wanted != Wanted::Stored) {
            values.iter_mut().for_each(|value| *value = *value * scale + offset);
        }
        if holds_numbers {
            return Raster::of_numbers(page.size(), values);
        }
        let white = Some(f64::from(u16::MAX >> (16 - page.bits)));
        Ok(Raster { white, ..Raster::new(Samples::Numbers { size: page.size(), values })? })
    };
    let mut raster = match (bands.colours, page.kind, page.bits) {
        (Colours::Palette, Kind::Unsigned, ..=16)
            if match wanted {
                Wanted::Colours => true,
                Wanted::Usual => !holds_numbers,
                Wanted::Map => !holds_numbers && has_grey_palette(&page),
                Wanted::Stored => false,
            } =>
        {
            from_palette(&page, &bands)?
        }
        (Colours::Palette, ..) => values()?,
        (Colours::Grey { .. }, ..) if holds_numbers || matches!(wanted, Wanted::Stored | Wanted::Map) => {
            values()?
        }
        (Colours::Grey { .. }, Kind::Unsigned, 1) | (_, Kind::Unsigned, 8) => {
            from_levels::<u8>(&page, &bands)?
        }
        (_, Kind::Unsigned, ..=16) => from_levels::<u16>(&page, &bands)?,
        (Colours::Rgb, ..) => from_wide_colours(&page, &bands, &mut notes)?,
        _ => return Err(OTHER_COLOURS.into()),
    };
    if let Some(&mask) = directories.iter().find(|tags| purpose(tags) == MASK) {
        raster = leave_out(raster, masked(&page, mask)?);
    }

    if pages.len() > 1 {
        notes.push(format!("only the first of its {} was read", count(pages.len() as u64, "page")).into());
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
    fn of(page: &Page, metadata: &Metadata, notes: &mut Vec<Note>) -> Parsed<Self> {
        const PREMULTIPLIED: u64 = 1;
        let extras = Vec::from_iter(
            page.tags.values(Tag::ExtraBands).into_iter().flat_map(|extras| extras.wholes().take(page.bands)),
        );
        let mut alpha =
            extras.iter().position(|kind| matches!(kind, 1 | 2)).map(|at| page.bands - extras.len() + at);
        let labelled = metadata.colours(page.bands);
        let (colours, used) = match page.tags.whole(Tag::Photometric).unwrap_or(1) {
            1 if labelled.is_some() => (Colours::Rgb, 3),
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
        if used > alpha.unwrap_or(page.bands) {
            return Err(damaged("TIFF"));
        }
        let is_premultiplied = extras.contains(&PREMULTIPLIED);
        // GDAL marks any fourth band of 8 bits as alpha, infrared too.
        if let Some(band) = alpha.filter(|_| !is_premultiplied) {
            let levels = page.samples(&[band], |bits| page.value(bits) as f32)?;
            let opaque = levels.iter().copied().fold(0.0, f32::max);
            alpha.take_if(|_| !is_transparency(levels.iter().map(|&level| level.into()), opaque.into()));
        }
        let mut wanted = labelled.filter(|_| colours == Colours::Rgb).unwrap_or(Vec::from_iter(0..used));
        wanted.extend(alpha);
        if wanted.len() < page.bands {
            let read = if used == 1 { "the first was" } else { "the colours were" };
            notes.push(format!("of its {} bands, only {read} read", page.bands).into());
        }
        Ok(Self { colours, wanted, has_alpha: alpha.is_some(), is_premultiplied })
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
    if let Colours::Grey { zero_is_white } = bands.colours {
        let (one, greys) = (stretched(1), levels.iter().step_by(channels));
        // An array of 0 and 1 must keep its values.
        if page.bits >= 8 && greys.filter(|&&level| Some(level) != mark).max() == Some(&one) {
            levels.iter_mut().step_by(channels).for_each(|level| *level = narrow((*level == one).into()));
        } else if zero_is_white {
            levels.iter_mut().step_by(channels).for_each(|level| *level = narrow(white - (*level).into()));
        }
    }
    if bands.is_premultiplied {
        for (alpha, colours) in levels.chunks_exact_mut(channels).filter_map(<[T]>::split_last_mut) {
            let alpha = (*alpha).into().max(1);
            colours
                .iter_mut()
                .for_each(|level| *level = narrow(((*level).into() * white / alpha).min(white)));
        }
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

/// All the reds, then the greens, then the blues.
fn palette(page: &Page) -> Vec<u16> {
    let table = page.tags.values(Tag::ColourMap).into_iter().flat_map(|table| table.wholes().take(3 << 16));
    table.map(|level| level as u16).collect()
}

/// As a paint program saves a drawing, in whatever order of greys.
fn has_grey_palette(page: &Page) -> bool {
    let table = palette(page);
    table[..table.len() / 3].repeat(3) == table
}

fn from_palette(page: &Page, bands: &Bands) -> Parsed<Raster> {
    let (size, codes) = (page.size(), numbers(page, bands)?);
    let table = palette(page);
    // Old programs wrote 8-bit levels.
    let stretch = if table.iter().all(|&level| level < 256) { 257 } else { 1 };
    let colour = |code: u64| {
        let level = |channel| {
            let level = table.chunks_exact(table.len().max(3) / 3).nth(channel)?.get(code as usize)?;
            Some((level * stretch).to_be_bytes()[0])
        };
        Some([level(0)?, level(1)?, level(2)?])
    };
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
    if bands.is_premultiplied {
        for (alpha, colours) in levels.chunks_exact_mut(channels).filter_map(<[f32]>::split_last_mut) {
            colours.iter_mut().for_each(|level| *level *= scales[3] / *alpha);
        }
    }
    let shares = levels.iter().zip(scales[..channels].iter().cycle()).map(|(level, scale)| level / scale);
    let levels = Vec::from_iter(shares.map(|share| (share * f32::from(u16::MAX) + 0.5) as u16));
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
