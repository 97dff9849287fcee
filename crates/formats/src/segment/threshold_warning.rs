//! Why an automatic threshold may not be trusted.

use serde::Serialize;

use super::light::Light;
use super::otsu::Split;
use super::pixel_sample::PixelSample;
use super::pixels::Pixels;
use super::{Colour, HALF, frame, plot_axes};
use crate::Crop;
use sim::message;
use sim::message::{Message, Setting, flag, switch};

/// Fewer points than this cannot show how shades are spread.
const FEWEST_POINTS: usize = 64;
/// Nor can fewer than this tell light from ground.
const FEWEST_FOR_LIGHT: usize = 1000;
/// A smaller share of the cells is a speck of dust or a hot pixel, and not a kind of ground.
const LEAST_GROUP: f64 = 0.0005;
/// Another way of reading matters if it changes this share of the points.
const LEAST_CHANGE: f64 = 0.04;
/// Light is uneven if it is this many times as bright in one place as in another.
const UNEVEN: f64 = 1.3;
/// Colour is better if it separates the groups this many times as well.
const BETTER: f64 = 1.3;
/// Groups nearer than this in their distance from a colour are one colour.
const LEAST_COLOUR_GAP: f64 = 0.1;
/// Noise gives grey a faint trace of every colour, so a faint group must be this well separated.
const FAINT_SEPARATION: f64 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum ThresholdWarning {
    /// There is nothing to split: the ground is all bare or all mat.
    OneKind,
    /// A plain border takes part in the split. `crop` is what lies within it.
    Frame {
        crop: Crop,
    },
    /// The split only tells a plot from its surroundings. `threshold` splits the plot.
    Surround {
        threshold: f64,
    },
    UnevenLight,
    ColourIsBetter {
        colour: Colour,
    },
}

impl ThresholdWarning {
    /// What seems wrong.
    pub fn cause(self) -> &'static str {
        match self {
            Self::OneKind => "its shades do not fall into two groups, so it may show only one kind of ground",
            Self::Frame { .. } => "it has a plain frame or border, which was read as ground",
            Self::Surround { .. } => "its shades fall into three groups, one of which surrounds the others",
            Self::UnevenLight => "its light is uneven, so shadow may be taken for dark ground",
            Self::ColourIsBetter { .. } => "its colours fall into two groups more clearly than its shades do",
        }
    }

    /// The setting to try.
    pub fn remedy(self) -> Setting {
        match self {
            Self::OneKind => flag("threshold"),
            Self::Frame { crop } => flag("crop").is(crop),
            Self::Surround { threshold } => flag("threshold").is(threshold),
            Self::UnevenLight => switch("flatten"),
            Self::ColourIsBetter { colour } => flag("colour").is(colour),
        }
    }

    /// The cause and the flag to try, to follow a file's name.
    pub fn message(self) -> Message {
        let how = match self {
            Self::OneKind => ", with the value that a photograph of both kinds gets in the same light",
            Self::ColourIsBetter { .. } => ", or whichever colour is alive",
            _ => "",
        };
        message!("{}; try {}{how}", self.cause(), self.remedy())
    }
}

/// The split that was found in a photograph's cells, and what it is checked against.
pub struct ThresholdCheck<'a> {
    pub pixels: Pixels<'a>,
    pub sample: &'a PixelSample,
    pub colour: Option<Colour>,
    /// The light that was evened out.
    pub light: Option<&'a Light>,
    pub split: Option<Split>,
}

/// The sample's points, measured in one way and split in two.
struct SplitSample {
    shades: Vec<u16>,
    split: Split,
}

impl SplitSample {
    fn of(sample: &PixelSample, shades: Vec<u16>) -> Option<Self> {
        sample.split(&shades).map(|split| Self { shades, split })
    }

    fn dark(&self) -> impl Iterator<Item = bool> {
        self.shades.iter().map(|&shade| self.split.is_dark(shade))
    }

    /// The share of points that change sides, whichever side is alive.
    fn change_to(&self, other: &Self) -> f64 {
        let changed = self.dark().zip(other.dark()).filter(|(own, other)| own != other).count();
        changed.min(self.shades.len() - changed) as f64 / self.shades.len() as f64
    }
}

impl ThresholdCheck<'_> {
    pub fn warning(&self) -> Option<ThresholdWarning> {
        let sample = self.sample;
        if sample.points.len() < FEWEST_POINTS {
            return self.split.is_none().then_some(ThresholdWarning::OneKind);
        }
        let grey = SplitSample::of(sample, sample.shades(None));
        let picture =
            plot_axes::within(self.pixels).or_else(|| frame::within(self.pixels, &grey.as_ref()?.split));
        let frame = picture.map(|picture| ThresholdWarning::Frame { crop: Crop(picture) });
        match (self.colour, grey) {
            (Some(_), _) if !self.has_two_colours() => Some(ThresholdWarning::OneKind),
            (Some(_), _) => frame,
            (None, Some(grey)) => frame.or_else(|| self.warning_about_shades(grey)),
            (None, None) => (!self.has_two_kinds(None)).then_some(ThresholdWarning::OneKind),
        }
    }

    /// Averaging can blur two groups into one, or bring them out of the noise, so either scale may show them.
    fn has_two_kinds(&self, points: Option<&Split>) -> bool {
        let is_ground = |cells: &Split| cells.fewer() >= LEAST_GROUP * cells.count();
        self.split
            .filter(is_ground)
            .is_some_and(|cells| cells.has_two_groups() || points.is_some_and(Split::has_two_groups))
    }

    fn has_two_colours(&self) -> bool {
        let points = self.sample.split(&self.sample.shades(self.colour));
        let is_wide = |split: &Split| {
            split.gap() >= LEAST_COLOUR_GAP
                && (split.dark.mean < HALF || split.separation() >= FAINT_SEPARATION)
        };
        self.has_two_kinds(points.as_ref()) && self.split.iter().chain(&points).any(is_wide)
    }

    fn warning_about_shades(&self, grey: SplitSample) -> Option<ThresholdWarning> {
        let sample = self.sample;
        let light = self.light.copied().unwrap_or_else(|| Light::of(sample, &grey.shades));
        let is_judged = self.light.is_some() || sample.points.len() >= FEWEST_FOR_LIGHT;
        let flat = SplitSample::of(sample, sample.flattened(&grey.shades, &light)).filter(|_| is_judged);
        let used = flat.as_ref().filter(|_| self.light.is_some()).unwrap_or(&grey);
        if let Some(colour) = self.better_colour(used, flat.as_ref().unwrap_or(&grey)) {
            return Some(ThresholdWarning::ColourIsBetter { colour });
        }
        if let Some(threshold) = self.threshold_within_surround(used) {
            return Some(ThresholdWarning::Surround { threshold });
        }
        if let Some(flat) = flat.as_ref().filter(|flat| used.change_to(flat) >= LEAST_CHANGE) {
            // Light alone can spread one kind of ground as widely as two.
            if !flat.split.has_two_groups() && flat.split.gap() < used.split.gap() / 2.0 {
                return Some(ThresholdWarning::OneKind);
            }
            let is_better = flat.split.separation() > used.split.separation();
            if is_better
                && flat.split.has_two_groups()
                && (light.contrast(sample) >= UNEVEN || !used.split.has_two_groups())
            {
                return Some(ThresholdWarning::UnevenLight);
            }
        }
        (!self.has_two_kinds(Some(&used.split))).then_some(ThresholdWarning::OneKind)
    }

    /// The named colour that parts the points most widely, of those that part them otherwise and better than shade.
    fn better_colour(&self, used: &SplitSample, flat: &SplitSample) -> Option<Colour> {
        let to_beat = BETTER * used.split.separation().max(flat.split.separation());
        let mut gaps = Vec::new();
        for colour in Colour::named() {
            let shades = self.sample.shades(Some(colour));
            let Some(candidate) = SplitSample::of(self.sample, shades) else { continue };
            let split = candidate.split;
            if split.separation() > to_beat
                && split.is_clear()
                && split.gap() >= 3.0 * LEAST_COLOUR_GAP
                && split.dark.mean < HALF
                && split.fewer() >= LEAST_CHANGE / 2.0 * split.count()
                && used.change_to(&candidate) >= 2.0 * LEAST_CHANGE
            {
                gaps.push((colour, split.gap()));
            }
        }
        let widest = gaps.iter().map(|&(_, gap)| gap).fold(0.0, f64::max);
        // Orange and brown overlap, and a near tie goes to the earlier name.
        gaps.into_iter().find(|&(_, gap)| gap > widest - LEAST_COLOUR_GAP).map(|(colour, _)| colour)
    }

    /// As for a dish on a bench: one group holds the whole edge, and the other is two clear groups itself.
    fn threshold_within_surround(&self, used: &SplitSample) -> Option<f64> {
        let PixelSample { size, points, .. } = self.sample;
        let is_on_edge =
            |&(row, col): &(usize, usize)| row.min(col) == 0 || row + 1 == size.rows || col + 1 == size.cols;
        let on_edge = points.iter().zip(used.dark()).filter(|(point, _)| is_on_edge(point));
        let edge = Vec::from_iter(on_edge.map(|(_, is_dark)| is_dark));
        let holds_edge = |side: &bool| 10 * edge.iter().filter(|&own| own == side).count() > 9 * edge.len();
        let around = [true, false].into_iter().find(holds_edge)?;
        let plot: Vec<u16> =
            used.shades.iter().copied().filter(|&shade| used.split.is_dark(shade) != around).collect();
        let inner =
            self.sample.split(&plot).filter(|inner| inner.is_clear() && 4 * plot.len() >= points.len())?;
        (inner.fewer() >= LEAST_CHANGE * inner.count() && inner.gap() >= used.split.gap() / 10.0)
            .then(|| inner.threshold())
    }
}
