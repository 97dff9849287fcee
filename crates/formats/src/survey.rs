//! What must be known of each file before a series can be read: its layers, its date, its place and its look.

use std::io::Cursor;

use crate::lesson::features::{reduced, step_for};
use crate::lesson::scale_of;
use crate::load::{read_contents, unpacked, with_contents};
use crate::place::beside::Beside;
use crate::raster::{Raster, Samples, Wanted, ascii_grid, tiff};
use crate::registration::View;
use crate::segment::laying;
use crate::segment::method::Method;
use crate::segment::numbers::{self, MOST_CLASSES, Picture};
use crate::{Format, Ground, Input, Layer, Layers, Pattern, ReadOptions, npy, text};
use sim::error::{Error, Result};
use sim::grid::Size;

/// What a file says of itself. One that cannot be read says nothing, and is refused later.
pub struct Header {
    pub layers: Layers,
    pub is_array: bool,
    /// When the photograph was taken, by the camera's clock, from the year down to the second.
    pub taken: Option<[u16; 6]>,
    pub has_coordinates: bool,
}

impl Header {
    pub fn of(input: &Input) -> Self {
        /// Far more than the header of an ASCII grid takes.
        const START: usize = 4096;
        let packed = input.bytes().unwrap_or_default();
        let bytes = if input.is_array() { packed[..].into() } else { unpacked(&packed).unwrap_or_default() };
        let is_tiff = !input.is_array() && tiff::looks_like(&bytes);
        let array = input.layout().map_or_else(|| npy::array(&bytes), |layout| layout.over(&bytes));
        let is_array = array.is_ok();
        let layers = match array {
            Ok(array) if array.layers > 1 => Layers::Pages(array.layers),
            _ if is_tiff => tiff::layers(&bytes).unwrap_or(Layers::One),
            _ => Layers::One,
        };
        let is_grid =
            || text::decode(&bytes[..bytes.len().min(START)]).is_ok_and(|text| ascii_grid::looks_like(&text));
        let has_world_file = || {
            input.path().is_some_and(|path| Beside::of(path, 0).is_ok_and(|beside| beside.has_coordinates()))
        };
        let has_coordinates = is_tiff && tiff::has_coordinates(&bytes) || is_grid() || has_world_file();
        Self { layers, is_array, taken: taken(&bytes), has_coordinates }
    }
}

fn taken(bytes: &[u8]) -> Option<[u16; 6]> {
    let read = exif::Reader::new().continue_on_error(true).read_from_container(&mut Cursor::new(bytes));
    let exif = read.or_else(|error| error.distill_partial_result(|_| {})).ok()?;
    let exif::Value::Ascii(texts) = &exif.get_field(exif::Tag::DateTimeOriginal, exif::In::PRIMARY)?.value
    else {
        return None;
    };
    let exif::DateTime { year, month, day, hour, minute, second, .. } =
        exif::DateTime::from_ascii(texts.first()?).ok()?;
    Some([year, month.into(), day.into(), hour.into(), minute.into(), second.into()])
}

fn raster(input: &Input) -> Option<Raster> {
    with_contents(input, None, |contents| Ok(contents.values(Wanted::Usual).ok().flatten())).ok()?
}

pub fn ground(input: &Input) -> Option<Ground> {
    Some(Ground { name: input.name(), grid: raster(input)?.georeference()? })
}

/// Whether the first of its layers holds a few classes, as no channel of a photograph does.
pub fn holds_classes(input: &Input, first: Layer) -> Result<bool> {
    let Some(raster) = input.split([first].into_iter())?.first().and_then(raster) else { return Ok(false) };
    Ok(match &raster.samples {
        Samples::Numbers { values, .. } => numbers::distinct(values, MOST_CLASSES).is_some(),
        Samples::Picture(image) => crate::map::levels(image, raster.samples.size())
            .is_ok_and(|(levels, _)| numbers::distinct(&levels, MOST_CLASSES).is_some()),
    })
}

/// What a file can be lined up by.
pub enum Look {
    Photograph(Photograph),
    /// Its own values say what is alive, so it shows nothing else.
    Board(Box<Pattern>),
}

pub struct Photograph {
    pub view: View,
    /// How many of the file's pixels make the side of one of the view's.
    pub step: usize,
    pub size: Size,
    /// Whether it holds numbers, whose pattern may have moved by itself.
    pub holds_numbers: bool,
}

/// Gives nothing for a photograph that `is_trusted` to lie rightly, given whether it has coordinates. A view is much work.
pub fn look(input: &Input, options: &ReadOptions, is_trusted: impl Fn(bool) -> bool) -> Result<Option<Look>> {
    with_contents(input, options.format, |contents| {
        let may_be_shown = matches!(contents.format, Some(Format::Image | Format::AsciiGrid))
            || options.lesson.is_some()
            || options.side().is_some();
        let raster = if may_be_shown { contents.values(options.wanted()).ok().flatten() } else { None };
        let format = contents.format.unwrap_or(Format::Matrix);
        if let Some(raster) =
            raster.filter(|raster| matches!(Method::of(raster, format, options), Ok(Method::Segmented)))
            && let Ok((warp, place)) = laying(&raster, options)
        {
            if is_trusted(place.is_some()) {
                return Ok(None);
            }
            let named = |cause| Error::input(input.name(), cause);
            let laid = warp
                .map(|warp| warp.raster(&raster.samples, raster.inside.as_ref()))
                .transpose()
                .map_err(named)?;
            return photograph(&laid.unwrap_or(raster))
                .map(|photograph| Some(Look::Photograph(photograph)))
                .map_err(named);
        }
        read_contents(&input.name(), contents, options).map(|pattern| Some(Look::Board(pattern.into())))
    })
}

fn photograph(raster: &Raster) -> crate::Parsed<Photograph> {
    let (size, (range, logarithms)) = (raster.samples.size(), scale_of(raster));
    let (step, picture) = (step_for(size), Picture::of(raster, range, false)?);
    let bands = reduced(picture.pixels(raster.inside.as_ref()), step, &logarithms);
    let inside = raster
        .inside
        .as_ref()
        .map(|inside| bands[0].size.places().map(|(row, col)| inside.get(row * step, col * step)).collect());
    Ok(Photograph { view: View::of(bands, inside), step, size, holds_numbers: range.is_some() })
}
