//! Images and rasters whose values are not shades: saved arrays, class codes and numbered patches.

use image::{DynamicImage, GrayImage, ImageBuffer};

use super::pixels::{Pixel, Pixels, WHITE};
use crate::{Alive, Parsed, room_for};
use sim::grid::{Grid, Size};
use sim::message;
use sim::message::{Message, flag};
use sim::progress::Gauge;
use sim::wording::{list, thousands};

/// More whole numbers than this are a measurement, unless they number patches.
const MOST_CLASSES: usize = 32;
/// In an image, a larger value is a shade of grey.
const LARGEST_CODE: f64 = 15.0;
const MOST_PATCHES: usize = 1 << 16;
const MOST_LISTED: usize = 12;

/// One value for each cell.
#[derive(Clone, Copy)]
pub enum Values<'a> {
    Numbers(Size, &'a [f64]),
    Levels(Pixels<'a>),
}

impl Values<'_> {
    fn size(self) -> Size {
        match self {
            Self::Numbers(size, _) => size,
            Self::Levels(pixels) => pixels.size(),
        }
    }

    /// With NaN where there is no data, or nothing if a pixel is not grey.
    fn row(self, row: usize) -> Option<Vec<f64>> {
        match self {
            Self::Numbers(size, values) => Some(values[row * size.cols..][..size.cols].to_vec()),
            Self::Levels(pixels) => {
                let (mut line, step) = (vec![Pixel::default(); pixels.size().cols], f64::from(pixels.step()));
                pixels.read(row, 0, &mut line);
                let value = |(col, &[red, green, blue]): (usize, &Pixel)| {
                    if !pixels.is_inside(row, col) {
                        return Some(f64::NAN);
                    }
                    (red == green && green == blue).then(|| f64::from(red) / step)
                };
                line.iter().enumerate().map(value).collect()
            }
        }
    }

    fn rows(self) -> impl Iterator<Item = Option<Vec<f64>>> {
        Gauge::over("its values", self.size().cells(), 0..self.size().rows).map(move |row| self.row(row))
    }

    /// The values that occur, in order, if they are few whole numbers or number patches.
    pub fn codes(self) -> Option<Vec<f64>> {
        let mut codes: Vec<f64> = Vec::new();
        // Neighbours in a row that are not 0, and those of them that differ. Numbered patches seldom touch.
        let (mut neighbours, mut unlike) = (0u64, 0u64);
        // Those that differ by 1, as in a smooth shade.
        let mut smooth = 0u64;
        for row in self.rows() {
            let mut last = 0.0;
            for run in row?.chunk_by(|a, b| a == b).filter(|run| !run[0].is_nan()) {
                let value = run[0] + 0.0;
                if value != 0.0 {
                    neighbours += run.len() as u64 - u64::from(last == 0.0);
                    unlike += u64::from(last != 0.0);
                    smooth += u64::from(last != 0.0 && (value - last).abs() == 1.0);
                }
                last = value;
                if let Err(place) = codes.binary_search_by(|code| code.total_cmp(&value)) {
                    if value.fract() != 0.0 || codes.len() == MOST_PATCHES {
                        return None;
                    }
                    codes.insert(place, value);
                }
            }
            if codes.len() > MOST_CLASSES && 10 * unlike > neighbours {
                return None;
            }
        }
        let counts_up = codes.iter().zip(0..).all(|(&code, count)| code == f64::from(count));
        let is_picture =
            matches!(self, Self::Levels(_)) && unlike > 0 && (codes.len() == 256 || 2 * smooth > unlike);
        let numbers_patches = counts_up && 10 * unlike <= neighbours && !is_picture;
        let are_few = match (self, &codes[..]) {
            (Self::Numbers(..), _) => codes.len() <= MOST_CLASSES,
            // All black is a picture, and 255 is how a mask of 0 and 1 marks what it does not know.
            (Self::Levels(_), [] | [0.0]) => return None,
            (Self::Levels(_), [0.0, 1.0, .., last, 255.0] | [.., last]) if *last <= LARGEST_CODE => true,
            (Self::Levels(_), codes) => codes == [0.0, 1.0, 255.0],
        };
        (are_few || numbers_patches).then_some(codes)
    }

    /// A picture that is black where the values are `alive`, or nothing if they are colours.
    pub fn drawn(self, alive: &Alive) -> Parsed<Option<DynamicImage>> {
        let size = self.size();
        let mut levels = room_for(size)?;
        for row in self.rows() {
            let Some(row) = row else { return Ok(None) };
            levels.extend(row.iter().map(|&value| if alive.holds(value) { 0 } else { u8::MAX }));
        }
        Ok(GrayImage::from_raw(size.cols as u32, size.rows as u32, levels).map(Into::into))
    }
}

/// What is alive among `codes` when nobody says. A single code beside cells of no data marks presence.
pub fn usually_alive(codes: &[f64], inside: Option<&Grid>) -> Option<Alive> {
    match *codes {
        [] | [0.0] | [1.0] | [0.0, 1.0] => Some(Alive::Values(vec![1.0])),
        [255.0] | [0.0, 255.0] => Some(Alive::Values(vec![255.0])),
        [only] if inside.is_some() => Some(Alive::Values(vec![only])),
        _ => None,
    }
}

pub fn ask_for_alive(codes: &[f64]) -> Message {
    let mut listed: Vec<String> = codes.iter().take(MOST_LISTED).map(f64::to_string).collect();
    if codes.len() > MOST_LISTED {
        listed.push(format!("{} more", thousands((codes.len() - MOST_LISTED) as u64)));
    }
    message!(
        "its values ({}) look like classes, not shades; say which are alive, as in {} or {}",
        list(&listed, "and"),
        flag("alive").is(codes.iter().find(|&&code| code != 0.0).unwrap_or(&1.0)),
        flag("alive").is("nonzero")
    )
}

/// Measurements as a grey picture, and the values of its black and its white.
pub fn as_shades(size: Size, values: &[f64]) -> Parsed<(DynamicImage, [f64; 2])> {
    let finite = || values.iter().copied().filter(|value| value.is_finite());
    let (least, most) =
        finite().fold((f64::MAX, f64::MIN), |(least, most), value| (least.min(value), most.max(value)));
    // A customary range keeps one threshold's meaning from file to file.
    let deepest = if finite().all(|value| value.fract() == 0.0) { f64::from(WHITE) } else { 255.0 };
    let customary = [[0.0, 1.0], [-1.0, 1.0], [0.0, 255.0], [0.0, deepest]];
    let [black, white] =
        customary.into_iter().find(|&[low, high]| low <= least && most <= high).unwrap_or([least, most]);
    let mut levels = room_for(size)?;
    levels.extend(
        values.iter().map(|value| ((value - black) / (white - black) * f64::from(WHITE)).round() as u16),
    );
    let image = ImageBuffer::from_raw(size.cols as u32, size.rows as u32, levels).unwrap_or_default();
    Ok((DynamicImage::ImageLuma16(image), [black, white]))
}
