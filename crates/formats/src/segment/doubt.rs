//! Why a file gives no board until the user says more, and what they might say.

use super::Refusal;
use super::light::Light;
use super::numbers::{self, Units};
use super::otsu::Split;
use super::pixel_sample::PixelSample;
use super::threshold::in_units;
use crate::{Crop, ReadOptions};
use sim::message;
use sim::message::{Message, flag};
use sim::question::Reason;

/// Fewer points than this cannot show how shades are spread.
const FEWEST_POINTS: usize = 64;
/// Nor can fewer than this tell light from ground.
const FEWEST_FOR_LIGHT: usize = 1000;
/// A smaller share of the pixels is a speck of dust or a hot pixel, and not a kind of ground.
const LEAST_GROUP: f64 = 0.0005;
/// Evening out the light matters if it changes this share of the points.
const LEAST_CHANGE: f64 = 0.02;
/// Light is uneven if it is this many times as bright in one place as in another.
const UNEVEN: f64 = 1.3;

#[derive(Debug)]
pub struct Doubt {
    pub reason: Reason,
    pub cause: Message,
    /// Options that would get past it, the likeliest first. Each says more than those that raised it.
    pub remedies: Vec<ReadOptions>,
}

impl From<Doubt> for Refusal {
    fn from(doubt: Doubt) -> Self {
        Self::Doubt(doubt)
    }
}

fn at(threshold: f64, options: &ReadOptions) -> ReadOptions {
    ReadOptions { threshold: Some(threshold), ..options.clone() }
}

impl Doubt {
    pub fn unsaid(cause: impl Into<Message>) -> Self {
        Self { reason: Reason::Unsaid, cause: cause.into(), remedies: Vec::new() }
    }

    fn of_threshold(cause: &str, remedies: Vec<ReadOptions>) -> Self {
        Self { reason: Reason::DoubtfulThreshold, cause: cause.into(), remedies }
    }

    pub fn not_a_share(options: &ReadOptions, white: f64) -> Self {
        let share = (1e6 * options.threshold.unwrap_or(0.0) / white).round().clamp(0.0, 1e6) / 1e6;
        let cause =
            message!("it is a picture, in which {} is a share of white, from 0 to 1", flag("threshold"));
        Self { reason: Reason::Unsaid, cause, remedies: vec![at(share, options)] }
    }

    /// The threshold may be a share of their type's range, or meant for an index that they store in ten-thousandths.
    pub fn between_whole_numbers(options: &ReadOptions, values: &[f64]) -> Self {
        let (given, [_, most]) = (options.threshold.unwrap_or(0.0), numbers::range(values));
        let scaled = [100.0, 255.0, 10_000.0, 65_535.0].into_iter().filter(|&white| white >= most).take(2);
        let mut remedies = Vec::from_iter(scaled.map(|white| at((given * white).ceil(), options)));
        remedies.push(at(1.0, options));
        let cause = message!(
            "its values are whole numbers up to {most}, and {} is in their units",
            flag("threshold")
        );
        Self { reason: Reason::Unsaid, cause, remedies }
    }

    pub fn frame(options: &ReadOptions, crop: Crop, threshold: f64) -> Self {
        let remedies = vec![ReadOptions { crop: Some(crop), ..options.clone() }, at(threshold, options)];
        Self::of_threshold("it has a plain frame or border, which would be read as ground", remedies)
    }

    pub fn no_edge_to_colour(options: &ReadOptions, threshold: f64) -> Self {
        let remedies = [threshold, threshold - 0.2, threshold + 0.2].map(|threshold| at(threshold, options));
        Self::of_threshold("that colour fades into the rest, so no threshold stands out", remedies.into())
    }
}

/// The split that was found in a picture's shades, and what it is checked against.
pub struct ShadeCheck<'a> {
    pub sample: &'a PixelSample,
    /// The light that was evened out.
    pub light: Option<&'a Light>,
    pub split: Option<Split>,
    pub units: Option<Units<'a>>,
    pub threshold: f64,
}

impl ShadeCheck<'_> {
    pub fn doubt(&self, options: &ReadOptions) -> Option<Doubt> {
        let (sample, own) = (self.sample, at(self.threshold, options));
        let Some(split) = self.split else { return Some(self.one_kind(options)) };
        if sample.points.len() < FEWEST_POINTS {
            return None;
        }
        let mut shades = sample.shades(None);
        if let Some(light) = self.light {
            shades = sample.flattened(&shades, light);
        } else if let Some((flat, is_uneven)) = self.evenly_lit(&shades, &split) {
            // Light alone can spread one kind of ground as widely as two.
            if !flat.has_two_groups() && flat.gap() < split.gap() / 2.0 {
                return Some(self.one_kind(options));
            }
            if flat.has_two_groups()
                && flat.separation() > split.separation()
                && (is_uneven || !split.has_two_groups())
            {
                let remedies = vec![ReadOptions { flatten: true, ..options.clone() }, own];
                return Some(Doubt::of_threshold(
                    "its light is uneven, so shadow would pass for dark ground",
                    remedies,
                ));
            }
        }
        if let Some(second) = sample.histogram(&shades).third_kind(&split) {
            let cause = "its shades fall into three groups, as with a ruler, a dish or black gaps, \
                         so a threshold could lie in two places";
            return Some(Doubt::of_threshold(cause, vec![at(in_units(&second, self.units), options), own]));
        }
        (!split.has_two_groups() || split.fewer() < LEAST_GROUP * split.count())
            .then(|| self.one_kind(options))
    }

    /// The split under even light, if that changes much, and whether the light varies widely.
    fn evenly_lit(&self, shades: &[u16], split: &Split) -> Option<(Split, bool)> {
        let sample = self.sample;
        // An index has no light to even out.
        if sample.points.len() < FEWEST_FOR_LIGHT
            || self.units.is_some_and(|units| units.black != 0.0 || !units.are_whole)
        {
            return None;
        }
        let light = Light::of(sample, shades);
        let flat = sample.flattened(shades, &light);
        let even = sample.split(&flat)?;
        let changed = shades
            .iter()
            .zip(&flat)
            .filter(|&(&own, &flat)| split.is_dark(own) != even.is_dark(flat))
            .count();
        (changed as f64 >= LEAST_CHANGE * shades.len() as f64)
            .then(|| (even, light.contrast(sample) >= UNEVEN))
    }

    fn one_kind(&self, options: &ReadOptions) -> Doubt {
        let [none, all] =
            self.units.map_or([0.0, 1.0], |units| [units.black.floor(), units.white.floor() + 1.0]);
        Doubt {
            reason: Reason::OneKind,
            cause: "its shades do not fall into two groups, so it may show only one kind of ground".into(),
            remedies: [self.threshold, none, all].map(|threshold| at(threshold, options)).into(),
        }
    }
}
