//! The real size of a TIFF's pixels, as ImageJ and microscopes record it.
//!
//! Dots per inch say how to print a picture, not what it shows, so alone they are ignored.

use super::tags::{Directory, Tag};
use crate::Parsed;
use crate::raster::{rounded, square_cells};
use sim::model::{Scale, Unit};

/// The size, or why there is none, if the file speaks of one.
pub fn of(tags: &Directory) -> Option<Parsed<Scale>> {
    let description = tags.text(Tag::Description).unwrap_or_default();
    from_imagej(tags, &description).or_else(|| from_ome(&description))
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
