//! The real size of a TIFF's pixels, as GIS programs, ImageJ and microscopes record it.
//!
//! Dots per inch say how to print a picture, not what it shows, so alone they are ignored.

use super::tags::{Directory, Tag};
use crate::Parsed;
use crate::raster::{rounded, square_cells};
use sim::model::{Scale, Unit};

const MODEL_KEY: u64 = 1024;
const PROJECTION_KEY: u64 = 3072;
const UNIT_KEY: u64 = 3076;
const GEOGRAPHIC: u64 = 2;

pub fn is_georeferenced(tags: &Directory) -> bool {
    [Tag::PixelScale, Tag::Transformation, Tag::GeoKeys].iter().any(|&tag| tags.values(tag).is_some())
}

/// The size, or why there is none, if the file speaks of one.
pub fn of(tags: &Directory) -> Option<Parsed<Scale>> {
    let description = tags.text(Tag::Description).unwrap_or_default();
    on_a_map(tags).or_else(|| from_imagej(tags, &description)).or_else(|| from_ome(&description))
}

fn geo_key(tags: &Directory, key: u64) -> Option<u64> {
    // After a header of four numbers, each key has its name, its place (0 for here), a count and its value.
    let keys = tags.values(Tag::GeoKeys)?;
    let names = keys.wholes().enumerate().step_by(4).skip(1);
    names
        .filter(|&(at, name)| name == key && keys.whole(at + 1) == Some(0))
        .find_map(|(at, _)| keys.whole(at + 3))
}

/// Web maps' metres are true only at the equator.
pub fn is_web_mercator(tags: &Directory) -> bool {
    geo_key(tags, PROJECTION_KEY) == Some(3857)
}

fn on_a_map(tags: &Directory) -> Option<Parsed<Scale>> {
    let (width, height) = match (tags.values(Tag::PixelScale), tags.values(Tag::Transformation)) {
        (Some(scale), _) => (scale.real(0)?, scale.real(1)?),
        (_, matrix) => (matrix?.real(0)?.hypot(matrix?.real(4)?), matrix?.real(1)?.hypot(matrix?.real(5)?)),
    };
    if geo_key(tags, MODEL_KEY) == Some(GEOGRAPHIC) {
        return Some(Err("its cells are measured in degrees, so they have no one size".into()));
    }
    // These are EPSG's codes.
    let (factor, unit) = match geo_key(tags, UNIT_KEY).or_else(|| unit_of(geo_key(tags, PROJECTION_KEY)?)) {
        Some(9001) => (1.0, Unit::Metre),
        Some(9002) => (0.3048, Unit::Metre),
        Some(9003) => (1200.0 / 3937.0, Unit::Metre),
        Some(9036) => (1.0, Unit::Kilometre),
        Some(1033) => (1.0, Unit::Centimetre),
        Some(1025) => (1.0, Unit::Millimetre),
        _ => return Some(Err("it gives no known unit of length, so its cells have no known size".into())),
    };
    Some(square_cells(width * factor, height * factor, unit))
}

/// Since GeoTIFF 1.1, a file leaves the unit to its projection.
fn unit_of(projection: u64) -> Option<u64> {
    let holds = |codes: &str| {
        let (first, last) = codes.split_once('-').unwrap_or((codes, codes));
        first.parse().is_ok_and(|first: u64| first <= projection)
            && last.parse().is_ok_and(|last| projection <= last)
    };
    let mut lines = include_str!("epsg_units.txt").lines().filter_map(|line| line.split_once(' '));
    match lines.find(|(unit, codes)| *unit != "#" && codes.split(' ').any(holds)) {
        Some((unit, _)) => unit.parse().ok(),
        None => (2000..32767).contains(&projection).then_some(9001),
    }
}

fn in_unit(name: &str, width: f64, height: f64) -> Option<Parsed<Scale>> {
    let (factor, unit) = match name.trim() {
        "nm" => (1e-3, Unit::Micrometre),
        "micron" | "microns" | r"\u00B5m" | "&#181;m" | "\u{fffd}m" => (1.0, Unit::Micrometre),
        "meter" => (1.0, Unit::Metre),
        other => (1.0, other.parse().ok()?),
    };
    Some(square_cells(width * factor, height * factor, unit))
}

fn from_imagej(tags: &Directory, description: &str) -> Option<Parsed<Scale>> {
    let unit = description.strip_prefix("ImageJ=")?.lines().find_map(|line| line.strip_prefix("unit="))?;
    // ImageJ keeps pixels per unit, cut off at six decimals.
    let side = |tag| Some(rounded(1.0 / tags.values(tag)?.real(0)?, 6));
    in_unit(unit, side(Tag::XResolution)?, side(Tag::YResolution)?)
}

fn from_ome(description: &str) -> Option<Parsed<Scale>> {
    let attribute =
        |name: &str| description.split_once(&format!(" PhysicalSize{name}=\""))?.1.split('"').next();
    let unit = attribute("XUnit").unwrap_or("um");
    if attribute("YUnit").unwrap_or("um") != unit {
        return None;
    }
    in_unit(unit, attribute("X")?.parse().ok()?, attribute("Y")?.parse().ok()?)
}
