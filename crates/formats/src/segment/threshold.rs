//! A threshold on a picture's shades, on its distance from a colour, or on numbers.

use super::doubt::ShadeCheck;
use super::light::Light;
use super::numbers::{self, Picture, Units};
use super::otsu::{Split, short_number_between};
use super::pixel_sample::PixelSample;
use super::pixels::Pixels;
use super::shades::Shades;
use super::{Colour, Doubt, Refusal, Segmentation, frame, patch_edges, plot_axes};
use crate::{Crop, InDoubt, Note, ReadOptions, Side};
use sim::grid::Grid;
use sim::wording::count;

/// The threshold where none can be found: half of white, or half way to a colour.
const HALF: f64 = 0.5;
/// Ground at a greater distance has none of a colour, and ground at a smaller one is that colour.
const FAR: f64 = 0.65;
const NEAR: f64 = 0.25;
/// Groups nearer than this in their distance from a colour are one colour.
const LEAST_COLOUR_GAP: f64 = 0.1;
/// Noise gives grey a faint trace of every colour, so a faint group must be this well separated.
const FAINT_SEPARATION: f64 = 2.5;

/// The live pixels, and the threshold that found them.
pub fn cut(
    picture: &Picture,
    pixels: Pixels,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<(Grid, Segmentation), Refusal> {
    let (units, is_above) = (picture.units, options.side().is_some_and(Side::is_above));
    let colour = options.colour.filter(|_| units.is_none());
    let (mut shades, sample) = (Shades::of(pixels, colour)?, PixelSample::with_step(pixels, picture.step()));
    let light = (options.flatten && colour.is_none()).then(|| Light::of(&sample, &sample.shades(None)));
    light.iter().for_each(|light| shades.flatten(light));
    let split = shades.histogram(picture.step()).split();

    let mut found = Segmentation {
        dark_is_alive: Some(!is_above),
        colour,
        flattened: light.is_some(),
        ..Segmentation::default()
    };
    let threshold = match options.threshold {
        Some(given) => given,
        None => {
            let of_split = |split: &Split| in_units(split, units);
            let otsu = match colour {
                Some(colour) => on_colour(pixels, &sample, colour, split),
                None => split.as_ref().map(of_split),
            };
            let threshold = otsu.unwrap_or(units.map_or(HALF, |units| units.white));
            (found.chosen_by_otsu, found.frame) =
                (otsu.is_some(), framed(pixels, &sample).filter(|_| units.is_none()));
            let doubt = match (found.frame, colour) {
                _ if options.in_doubt == InDoubt::TakeAsDrawing => None,
                (Some(crop), _) => Some(Doubt::frame(options, crop, threshold)),
                (None, Some(colour)) if otsu.is_none() && is_cut_through(&sample, colour) => {
                    Some(Doubt::no_edge_to_colour(options, threshold))
                }
                (None, Some(_)) => None,
                (None, None) => {
                    let check =
                        ShadeCheck { sample: &sample, light: light.as_ref(), split, units, threshold };
                    check.doubt(options)
                }
            };
            doubt.map_or(Ok(threshold), Err)?
        }
    };
    found.threshold = Some(threshold);
    if let (Some(Units { values, .. }), None) = (units, light) {
        // A file of 32-bit floats holds only the nearest to 0.7, which is less.
        let is_alive = |value: f64| (value >= threshold || value as f32 == threshold as f32) == is_above;
        return Ok((numbers::cells(values, pixels.whole(), pixels.part, is_alive)?, found));
    }
    let share = units.map_or(threshold, |units| units.share(threshold));
    // A threshold beyond all other shades is meant to pick out the extreme ones.
    if let Some(split) =
        split.filter(|split| split.strays > 0 && (split.extremes[0]..split.extremes[1]).contains(&share))
    {
        shades.mend_strays(&split);
        let strays = count(split.strays, "cell");
        notes.push(
            format!("{strays} of extreme shade, such as a hot pixel gives, had no say in the split").into(),
        );
    }
    Ok((shades.cells(share, is_above)?, found))
}

/// A split's threshold, as the user would give it.
pub fn in_units(split: &Split, units: Option<Units>) -> f64 {
    let Some(units) = units else { return split.threshold() };
    let threshold = short_number_between(split.between.map(|share| units.value(share)));
    if units.are_whole { threshold.ceil() } else { threshold }
}

/// What lies within its axes or its plain border.
fn framed(pixels: Pixels, sample: &PixelSample) -> Option<Crop> {
    const FEWEST_POINTS: usize = 64;
    if sample.points.len() < FEWEST_POINTS {
        return None;
    }
    plot_axes::within(pixels)
        .or_else(|| frame::within(pixels, &sample.split(&sample.shades(None))?))
        .map(Crop)
}

/// A threshold between ground that has the colour and ground that has not, if there are both.
fn on_colour(pixels: Pixels, sample: &PixelSample, colour: Colour, split: Option<Split>) -> Option<f64> {
    let split = split.filter(has_two_colours)?;
    Some(patch_edges::threshold(pixels, sample, colour, &split).unwrap_or(split.threshold()))
}

fn has_two_colours(split: &Split) -> bool {
    let is_plain = split.dark.mean < HALF || split.dark.mean < FAR && split.separation() >= FAINT_SEPARATION;
    split.has_two_groups() && split.gap() >= LEAST_COLOUR_GAP && is_plain && split.light.mean > NEAR
}

/// Whether much of the ground lies on either side of half way to a colour.
fn is_cut_through(sample: &PixelSample, colour: Colour) -> bool {
    let near = sample.shades(Some(colour)).iter().filter(|&&distance| distance < u16::MAX / 2).count();
    20 * near.min(sample.points.len() - near) > sample.points.len()
}

/// The named colours that some of a picture has and the rest has not, the plainest first.
pub fn striking_colours(pixels: Pixels) -> Vec<Colour> {
    let sample = PixelSample::of(pixels);
    let contrast = |colour| {
        let split = sample.split(&sample.shades(Some(colour)))?;
        // Orange and brown overlap, and a near tie goes to the earlier name.
        (split.dark.mean < FAR
            && split.gap() >= 2.0 * LEAST_COLOUR_GAP
            && 200.0 * split.fewer() > split.count())
        .then_some(((5.0 * split.gap()) as i32, colour))
    };
    let mut colours = Vec::from_iter(Colour::named().filter_map(contrast));
    colours.sort_by_key(|&(contrast, _)| -contrast);
    colours.into_iter().map(|(_, colour)| colour).collect()
}
