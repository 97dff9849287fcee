//! What each band of a page holds: a colour, transparency, or something else.

use super::codecs::Codec;
use super::gdal::Metadata;
use super::page::{Page, YCBCR};
use super::tags::Tag;
use crate::raster::decoders::damaged;
use crate::raster::is_transparency;
use crate::{Note, Parsed};

/// What a pixel's first bands are.
#[derive(Clone, Copy, PartialEq)]
pub enum Colours {
    Grey { zero_is_white: bool },
    Palette,
    Rgb,
    Cmyk,
}

/// The bands that are read: those of the colours, then any alpha.
pub struct Bands {
    pub colours: Colours,
    pub wanted: Vec<usize>,
    pub has_alpha: bool,
    /// Whether the colours are stored multiplied by the alpha.
    pub is_premultiplied: bool,
    /// How many bands are neither transparency nor said to be colours.
    pub unexplained: usize,
}

pub const OTHER_COLOURS: &str =
    "its colours are of a kind that biomat cannot read, such as Lab; save it as RGB";

impl Bands {
    /// One band of numbers, such as one date of several.
    pub fn only(band: usize) -> Self {
        let colours = Colours::Grey { zero_is_white: false };
        Self { colours, wanted: vec![band], has_alpha: false, is_premultiplied: false, unexplained: 1 }
    }

    pub fn of(page: &Page, metadata: &Metadata, notes: &mut Vec<Note>) -> Parsed<Self> {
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
            // GDAL leaves a file marked as grey if its colours are given after its values.
            1 if page.bands == 1 && page.tags.values(Tag::ColourMap).is_some() => (Colours::Palette, 1),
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
        let is_unlabelled = labelled.is_none() && page.tags.whole(Tag::Photometric).unwrap_or(1) <= 1;
        let unexplained = if is_unlabelled { page.bands - usize::from(alpha.is_some()) } else { 0 };
        let mut wanted = labelled.filter(|_| colours == Colours::Rgb).unwrap_or(Vec::from_iter(0..used));
        wanted.extend(alpha);
        if wanted.len() < page.bands {
            notes.push(format!("of its {} bands, only the colours were read", page.bands).into());
        }
        Ok(Self { colours, wanted, has_alpha: alpha.is_some(), is_premultiplied, unexplained })
    }
}
