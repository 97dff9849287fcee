//! Where a GeoTIFF lies, and in which projection.

use super::tags::{Directory, Tag};
use crate::place::Affine;
use crate::place::projection::{METHODS, Mercator, Projection, Record, metres_in};

pub const MODEL: u16 = 1024;
pub const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
pub const GEOGRAPHIC_CODE: u16 = 2048;
pub const PROJECTED_CODE: u16 = 3072;
pub const PROJECTED_CITATION: u16 = 3073;
const METHOD: u16 = 3075;
const UNIT: u16 = 3076;
const UNIT_LENGTH: u16 = 3077;
const STANDARD_PARALLEL: u16 = 3078;
const FALSE_NORTHING: u16 = 3083;
const SCALE_AT_ORIGIN: u16 = 3092;
const LAST_PARAMETER: u16 = 3096;

/// Values of those keys.
pub const PROJECTED: u16 = 1;
pub const GEOGRAPHIC: u16 = 2;
pub const USER_DEFINED: u16 = 32767;
const PIXEL_IS_POINT: u16 = 2;
const MERCATOR: u16 = 7;
/// What comes before well-known text in a citation.
pub const WELL_KNOWN: &str = "ESRI PE String = ";

struct Keys {
    directory: Vec<u16>,
    numbers: Vec<f64>,
    text: String,
}

impl Keys {
    fn of(tags: &Directory) -> Option<Self> {
        const MOST: usize = 4096;
        let directory = tags.values(Tag::GeoKeys)?.wholes().take(MOST).map(|number| number as u16).collect();
        let numbers = (0..MOST).map_while(|index| tags.values(Tag::GeoNumbers)?.real(index)).collect();
        Some(Self { directory, numbers, text: tags.text(Tag::GeoText).unwrap_or_default() })
    }

    /// After a header of four numbers, each key has its name, the tag that holds it (0 for here), a count and a value or index.
    fn entry(&self, key: u16, place: u16) -> Option<(usize, u16)> {
        let mut entries = self.directory.as_chunks::<4>().0.iter().skip(1);
        entries
            .find(|&&[name, tag, ..]| (name, tag) == (key, place))
            .map(|&[_, _, count, value]: &[u16; 4]| (count.into(), value))
    }

    fn whole(&self, key: u16) -> Option<u16> {
        self.entry(key, 0).map(|(_, value)| value)
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.numbers.get(usize::from(self.entry(key, Tag::GeoNumbers as u16)?.1)).copied()
    }

    fn words(&self, key: u16) -> Option<&str> {
        let (count, first) = self.entry(key, Tag::GeoText as u16)?;
        Some(self.text.get(first.into()..usize::from(first) + count)?.trim_end_matches('|'))
    }
}

pub fn transform(tags: &Directory) -> Option<Affine> {
    let real = |tag, index| tags.values(tag)?.real(index);
    let transform = match (real(Tag::PixelScale, 0), real(Tag::PixelScale, 1)) {
        (Some(width), Some(height)) if tags.values(Tag::Transformation).is_none() => {
            let [col, row, x, y] = [0, 1, 3, 4].map(|index| real(Tag::TiePoints, index).unwrap_or(0.0));
            Affine([width, 0.0, x, 0.0, -height, y]).after(Affine::shift(-col, -row))
        }
        _ => Affine(
            Option::<Vec<f64>>::from_iter([0, 1, 3, 4, 5, 7].map(|index| real(Tag::Transformation, index)))?
                .try_into()
                .ok()?,
        ),
    };
    let is_of_centres = Keys::of(tags).is_some_and(|keys| keys.whole(RASTER_TYPE) == Some(PIXEL_IS_POINT));
    Some(if is_of_centres { transform.after(Affine::shift(-0.5, -0.5)) } else { transform })
        .filter(Affine::is_sound)
}

pub fn projection(tags: &Directory) -> Option<Projection> {
    let keys = Keys::of(tags)?;
    let is_in_degrees = keys.whole(MODEL) == Some(GEOGRAPHIC);
    let code = keys
        .whole(if is_in_degrees { GEOGRAPHIC_CODE } else { PROJECTED_CODE })
        .filter(|code| (1..USER_DEFINED).contains(code));
    let text = keys
        .words(PROJECTED_CITATION)
        .and_then(|words| words.strip_prefix(WELL_KNOWN))
        .filter(|_| code.is_none());
    let mercator = (keys.whole(METHOD) == Some(MERCATOR)).then(|| {
        let [latitude, false_northing] =
            [STANDARD_PARALLEL, FALSE_NORTHING].map(|key| keys.number(key).unwrap_or(0.0));
        let own = Mercator::true_at(latitude, false_northing, false);
        Mercator { scale_at_equator: keys.number(SCALE_AT_ORIGIN).unwrap_or(own.scale_at_equator), ..own }
    });
    let own = text.map(Projection::of_text).unwrap_or_else(|| Projection {
        code: code.map(u64::from),
        is_in_degrees,
        metres: keys.whole(UNIT).and_then(|unit| metres_in(unit.into())).or(keys.number(UNIT_LENGTH)),
        name: keys.words(CITATION).unwrap_or("unnamed").into(),
        parameters: (STANDARD_PARALLEL..=LAST_PARAMETER)
            .filter_map(|key| keys.number(key))
            .filter(|&own| own != 0.0)
            .collect(),
        method: keys.whole(METHOD).and_then(|code| Some(METHODS.iter().find(|own| own.1.contains(&code))?.0)),
        mercator,
        record: Record::None,
    });
    let Keys { directory, numbers, text } = keys;
    Some(Projection { record: Record::GeoKeys { directory, numbers, text }, ..own.completed() })
}
