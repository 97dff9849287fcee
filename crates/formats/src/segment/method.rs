//! How a raster is to be read, from what it holds and what the options say.

use image::DynamicImage;

use super::numbers::{self, Picture};
use super::pixels::{Pixel, Pixels, WHITE, luminance};
use super::{Doubt, Reading, Refusal, Segmentation};
use crate::raster::{Raster, Samples};
use crate::{Format, InDoubt, Layers, LiveValues, Parsed, Pattern, ReadOptions, Side, Topic};
use sim::grid::Grid;
use sim::message;
use sim::message::{Message, flag};

/// In a picture, no larger a level is a shade that anyone could see.
const LARGEST_CODE: u16 = 15;

pub enum Method {
    /// Each pixel's own value says.
    Exact(Reading),
    /// A threshold or a lesson must.
    Segmented,
}

impl Method {
    pub fn of(raster: &Raster, format: Format, options: &ReadOptions) -> Result<Self, Refusal> {
        let classes = |alive| Ok(Self::Exact(Reading::Classes { alive }));
        let listed = |value| classes(LiveValues::Listed(vec![value]));
        let (side, threshold) = (options.side(), options.threshold);
        let is_dark = side.is_none_or(|side| !side.is_above());
        let values = match &raster.samples {
            _ if is_saved(raster) => return Ok(Self::Exact(Reading::Saved)),
            Samples::Numbers { values, .. } => values,
            Samples::Picture(_)
                if raster.unlabelled_bands > 1 && matches!(side, Some(Side::Low | Side::High)) =>
            {
                return Err(Layers::Bands { count: raster.unlabelled_bands, may_be_colours: false }
                    .refusal()
                    .into());
            }
            Samples::Picture(_) => {
                let picture = Picture::of(raster, None, false)?;
                let pixels = picture.pixels(raster.inside.as_ref());
                let is_grey_up_to =
                    |most: u16| pixels.all(|[red, green, blue]| red == green && green == blue && red <= most);
                let is_told = side.is_some()
                    || threshold.is_some()
                    || options.colour.is_some()
                    || options.lesson.is_some();
                let is_drawing = options.in_doubt == InDoubt::TakeAsDrawing;
                let black_and_white = Self::Exact(Reading::BlackAndWhite { black_is_alive: is_dark });
                // All black is an empty array, unless it is ink on a clear ground or the options treat it as a picture.
                let is_array = || {
                    is_grey_up_to(pixels.step())
                        && !((is_told || is_drawing || raster.inside.is_some()) && is_grey_up_to(0))
                };
                return match options.live_values() {
                    Some(alive) if is_grey_up_to(WHITE) => classes(alive.clone()),
                    Some(_) => Err(Doubt::unsaid("it is in colour, so its pixels have no one value").into()),
                    None if raster.is_bitmap => Ok(black_and_white),
                    None if !raster.is_lossy && is_array() => listed(f64::from(side != Some(Side::Low))),
                    None if !is_told
                        && !(is_drawing
                            && (is_grey_up_to(0) || !is_grey_up_to(LARGEST_CODE * pixels.step()))) =>
                    {
                        Err(Doubt::unsaid("it is a picture, which does not say what in it is alive").into())
                    }
                    None if threshold.is_some_and(|share| !(0.0..=1.0).contains(&share)) => {
                        Err(Doubt::not_a_share(options, f64::from(WHITE / pixels.step())).into())
                    }
                    None if options.colour.is_none()
                        && options.lesson.is_none()
                        && pixels.all(|pixel| pixel == [0; 3] || pixel == [WHITE; 3]) =>
                    {
                        Ok(black_and_white)
                    }
                    None => Ok(Self::Segmented),
                };
            }
        };
        if let Some(alive) = options.live_values() {
            return classes(alive.clone());
        }
        let codes = numbers::distinct(values, 2);
        let is_table = !matches!(format, Format::Image | Format::AsciiGrid);
        let live = codes.as_deref().and_then(marker);
        match (live, side, codes.as_deref()) {
            (Some(live), ..) if threshold.is_none_or(|at| side.is_none() || 0.0 < at && at <= live) => {
                let is_overruled =
                    side == Some(Side::Low) || side == Some(Side::Dark) && (live > 1.0 || !is_table);
                listed(if is_overruled { 0.0 } else { live })
            }
            _ if options.lesson.is_some() => Ok(Self::Segmented),
            (_, None, _) if threshold.is_some() => {
                Err(Doubt::unsaid("a threshold does not say which side of it is alive").into())
            }
            (_, None, _) => Err(Doubt::unsaid(numbers::in_words(values)).into()),
            (_, _, Some(&[low, high])) if threshold.is_none() => listed(if is_dark { low } else { high }),
            _ if threshold.is_some_and(|at| 0.0 < at && at < 1.0) && numbers::are_whole(values) => {
                Err(Doubt::between_whole_numbers(options, values).into())
            }
            _ => Ok(Self::Segmented),
        }
    }
}

/// What marks the live cells, if these are the values of a board.
fn marker(codes: &[f64]) -> Option<f64> {
    match codes {
        [] | [0.0] | [1.0] | [0.0, 1.0] => Some(1.0),
        [255.0] | [0.0, 255.0] => Some(255.0),
        _ => None,
    }
}

/// Whether the options make the zeros of a table alive. A table of 0 and 1 has no shades, so only `low` does.
pub fn overrules(table: &Raster, options: &ReadOptions) -> bool {
    let zeros = Reading::Classes { alive: LiveValues::Listed(vec![0.0]) };
    matches!(Method::of(table, Format::Matrix, options), Ok(Method::Exact(reading)) if reading == zeros)
}

/// Whether a table that is no board was meant to hold other numbers, and is not a board or a list with a slip in it.
pub fn are_measurements(table: &Raster, options: &ReadOptions) -> bool {
    let Samples::Numbers { size, values } = &table.samples else { return false };
    let others = values.iter().filter(|value| !matches!(value, 0.0 | 1.0) && !value.is_nan()).count();
    let is_told = options.lesson.is_some() || options.threshold.is_some() && options.side().is_some();
    let is_board = numbers::distinct(values, 2).is_some_and(|codes| marker(&codes).is_some());
    !is_board && (is_told || size.cols > 2 && others > 1 && 100 * others > values.len())
}

/// Several classes that were all named are a map that was clipped, but numbered patches have no background of their own.
pub fn may_mark_presence(raster: &Raster, options: &ReadOptions) -> bool {
    match (&raster.samples, options.live_values()) {
        (Samples::Numbers { values, .. }, Some(LiveValues::Listed(_))) => {
            numbers::distinct(values, 1).is_some()
        }
        _ => !is_saved(raster),
    }
}

fn is_saved(raster: &Raster) -> bool {
    raster.stamp.as_ref().is_some_and(|stamp| stamp.frame.size == raster.samples.size())
}

/// The live cells of the whole file.
pub fn exactly(raster: &Raster, reading: &Reading, options: &ReadOptions) -> Parsed<Grid> {
    let mut cells = match (&raster.samples, reading) {
        (Samples::Numbers { size, values }, Reading::Classes { alive }) => {
            numbers::cells(values, *size, size.at(0, 0), |value| alive.holds(value))?
        }
        _ => {
            let picture = Picture::of(raster, None, false)?;
            let (pixels, is_light) = (picture.pixels(None), options.side().is_some_and(Side::is_above));
            match reading {
                Reading::Classes { alive } => {
                    passing(pixels, |[level, ..]| alive.holds((level / pixels.step()).into()))?
                }
                _ => passing(pixels, |pixel| (luminance(pixel) > WHITE / 2) == is_light)?,
            }
        }
    };
    raster.inside.iter().for_each(|inside| cells.combine(inside, |live, inside| live & inside));
    Ok(cells)
}

fn passing(pixels: Pixels, test: impl Fn(Pixel) -> bool) -> Parsed<Grid> {
    let (mut cells, mut line) = (Grid::new(pixels.size())?, vec![Pixel::default(); pixels.size().cols]);
    for row in cells.watched_rows("its cells") {
        pixels.read(row, 0, &mut line);
        cells.set_row(row, &Vec::from_iter(line.iter().map(|&pixel| u8::from(test(pixel)))));
    }
    Ok(cells)
}

/// Whether all that shows is one colour, though its edges may fade, as in a drawing on a clear ground.
pub fn has_one_ink(raster: &Raster) -> bool {
    let Samples::Picture(image) = &raster.samples else { return false };
    let mut shown = inks(image).filter(|(_, alpha)| alpha.iter().any(|&byte| byte > 0)).map(|(ink, _)| ink);
    shown.next().is_some_and(|first| shown.all(|ink| ink == first))
}

/// The bytes of each pixel's colour and of its alpha, if it has one.
fn inks(image: &DynamicImage) -> impl Iterator<Item = (&[u8], &[u8])> {
    let bytes = usize::from(image.color().bytes_per_pixel());
    let ink_bytes = bytes - bytes / usize::from(image.color().channel_count());
    let pixels = if image.color().has_alpha() { image.as_bytes() } else { &[] };
    pixels.chunks_exact(bytes).map(move |pixel| pixel.split_at(ink_bytes))
}

/// Says what was taken as alive, and which flags meant nothing.
pub fn note(reading: &Reading, pattern: &mut Pattern, options: &ReadOptions) {
    let for_shades = options.for_shades();
    let [colour, flatten, ..] = for_shades.clone();
    match reading {
        Reading::Saved => pattern.note_unused(&for_shades[..3], "it is a saved board"),
        Reading::BlackAndWhite { .. } => pattern.note_unused(&for_shades[..3], "it is black and white"),
        Reading::Classes { alive } => {
            if options.live_values().is_none() {
                pattern.note(message!("cells that hold {alive} are alive; see {}", flag("alive")));
            }
            let unused = if options.live_values().is_none() { &for_shades[..3] } else { &for_shades };
            pattern.note_unused(unused, "it was read by its values");
        }
        Reading::Measurements => pattern.note_unused(&[colour], "it holds numbers"),
        Reading::Taught => pattern.note_unused(&[flatten], "a lesson allows for the light itself"),
        Reading::Shades if options.colour.is_some() => {
            pattern.note_unused(&[flatten], message!("{} ignores brightness", flag("colour")))
        }
        Reading::Shades => {}
    }
    if let Some(words) = pattern.origin.image.as_ref().and_then(|found| threshold_in_words(reading, found)) {
        pattern.note(Topic::Threshold.note(words));
    }
}

fn threshold_in_words(reading: &Reading, found: &Segmentation) -> Option<Message> {
    let (threshold, is_below) = found.threshold.zip(found.dark_is_alive)?;
    let side = |below, above| if is_below { below } else { above };
    let cells = match (reading, found.colour) {
        (Reading::Measurements, _) => format!("{} {threshold}", side("below", "of at least")),
        (_, Some(colour)) => format!("{} {threshold} from {colour}", side("less than", "at least")),
        (_, None) => format!("{} {threshold}", side("darker than", "at least as light as")),
    };
    let light = if found.flattened { " once the light is evened out" } else { "" };
    let source = match (found.chosen_by_otsu, found.colour) {
        (true, None) => message!(" (Otsu's threshold; see {})", flag("threshold")),
        (_, Some(_)) => message!(" (from 0 for that colour to 1 for none of it; see {})", flag("threshold")),
        (false, None) => Message::default(),
    };
    Some(message!("cells {cells} are alive{light}{}", source))
}
