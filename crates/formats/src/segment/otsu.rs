//! Where shades divide into two groups (Otsu, 1979), and how clearly.

use super::pixels::WHITE;

/// One normal distribution, cut in two, has a separation of 1.32.
const LEAST_SEPARATION: f64 = 1.55;
/// An even spread of shades has 1.73.
const CLEAR_SEPARATION: f64 = 2.0;
/// A third kind of ground with a smaller share of the picture hardly moves the cover.
const LEAST_THIRD_KIND: f64 = 0.015;
/// A larger group is ground, and not stray pixels.
const MOST_STRAYS: f64 = 0.01;
/// Dark strays lie this many times as far from the rest as the rest's two groups lie from each other.
const STRAY_DISTANCE: f64 = 20.0;

pub struct Histogram {
    /// Each shade that occurs, from 0 to 1 in order, and how often.
    counts: Vec<(f64, f64)>,
    /// How far apart the file's own levels are.
    step: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Group {
    pub count: f64,
    pub mean: f64,
    /// The standard deviation, widened by one step so that rounded noise is not taken for two groups.
    spread: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub dark: Group,
    pub light: Group,
    /// The lightest of the dark shades, and the darkest of the light.
    pub between: [f64; 2],
    /// How many extreme cells took no part.
    pub strays: u64,
    /// The darkest and the lightest of the others.
    pub extremes: [f64; 2],
}

impl Histogram {
    pub fn of(levels: impl Iterator<Item = u16>, step: u16) -> Self {
        let mut counts = vec![0u32; usize::from(WHITE) + 1];
        let bins = &mut counts[..=usize::from(WHITE)];
        levels.for_each(|level| bins[usize::from(level)] += 1);
        let shade = |level: u16| f64::from(level) / f64::from(WHITE);
        let found = (0..=WHITE).zip(counts).filter(|&(_, count)| count > 0);
        Self { counts: found.map(|(level, count)| (shade(level), count.into())).collect(), step: shade(step) }
    }

    /// Otsu's split, unless it only cuts a few hot or dead pixels off two clear groups.
    pub fn split(&self) -> Option<Split> {
        /// Enough for dead pixels, hot ones, and a few that are less hot.
        const MOST_CUTS: usize = 4;
        let first = self.otsu(&self.counts)?;
        let few = (MOST_STRAYS * first.count()).max(1.0);
        let (mut rest, mut split) = (&self.counts[..], first);
        for _ in 0..MOST_CUTS {
            let (dark, light) = rest.split_at(rest.partition_point(|&(shade, _)| shade <= split.between[0]));
            rest = if split.dark.count > split.light.count { dark } else { light };
            let Some(next) = self.otsu(rest).filter(|next| first.count() - next.count() <= few) else {
                break;
            };
            // A few dark cells may be a small pattern on ruled paper, but a few light ones would leave all alive.
            let are_strays = first.light.count <= few || first.gap() >= STRAY_DISTANCE * next.gap();
            if are_strays && next.is_clear() && next.fewer() > 2.0 * few {
                return Some(Split { strays: (first.count() - next.count()) as u64, ..next });
            }
            split = next;
        }
        Some(first)
    }

    /// A second split, if one of the groups of the first is itself two kinds of ground.
    pub fn third_kind(&self, first: &Split) -> Option<Split> {
        let sound = |&&(shade, _): &&(f64, f64)| (first.extremes[0]..=first.extremes[1]).contains(&shade);
        let counts = Vec::from_iter(self.counts.iter().filter(sound).copied());
        let (dark, light) = counts.split_at(counts.partition_point(|&(shade, _)| shade <= first.between[0]));
        let second = |counts: &[(f64, f64)]| {
            let split = self.otsu(counts)?;
            let is_ground =
                split.fewer() >= LEAST_THIRD_KIND * first.count() && 12.0 * split.gap() >= first.gap();
            (is_ground && split.has_two_groups() && self.dips(counts, &split)).then_some(split)
        };
        [dark, light].into_iter().filter_map(second).max_by(|a, b| a.gap().total_cmp(&b.gap()))
    }

    /// Whether shades are scarce between the two groups. Blurred edges and uneven light spread them with no dip.
    fn dips(&self, counts: &[(f64, f64)], split: &Split) -> bool {
        let reach = (split.gap() / 5.0).max(self.step);
        let near = |centre: f64| {
            counts
                .iter()
                .map(|(shade, count)| count * (1.0 - (shade - centre).abs() / reach).max(0.0))
                .sum::<f64>()
        };
        let (peak, middle) =
            (near(split.dark.mean).min(near(split.light.mean)), split.dark.mean.midpoint(split.light.mean));
        near(middle) < 0.7 * peak - 3.0 * peak.sqrt()
    }

    /// The split of most variance between its groups, if there are two shades.
    fn otsu(&self, counts: &[(f64, f64)]) -> Option<Split> {
        let (all, all_sum) = totals(counts);
        let (mut dark, mut dark_sum) = (0.0, 0.0);
        let variances = counts.split_last()?.1.iter().map(|(shade, count)| {
            (dark, dark_sum) = (dark + count, dark_sum + shade * count);
            let gap = (all_sum - dark_sum) / (all - dark) - dark_sum / dark;
            dark * (all - dark) * gap * gap
        });
        let (last, _) = variances.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let [dark, light] = [&counts[..=last], &counts[last + 1..]].map(|counts| self.group(counts));
        let extremes = [counts[0].0, counts[counts.len() - 1].0];
        Some(Split { dark, light, between: [counts[last].0, counts[last + 1].0], strays: 0, extremes })
    }

    fn group(&self, counts: &[(f64, f64)]) -> Group {
        let (count, sum) = totals(counts);
        let mean = sum / count;
        let variance =
            counts.iter().map(|(shade, count)| count * (shade - mean).powi(2)).sum::<f64>() / count;
        Group { count, mean, spread: variance.sqrt().hypot(self.step) }
    }
}

/// Near their middle, with three decimals or as many more as it takes.
pub fn short_number_between([below, above]: [f64; 2]) -> f64 {
    let middle = below.midpoint(above);
    let scales = (3..=15).map(|decimals| 10f64.powi(decimals));
    let mut rounded = scales.map(|scale| (middle * scale).round() / scale);
    rounded.find(|&threshold| below < threshold && threshold < above).unwrap_or(middle)
}

/// How many cells there are, and the sum of their shades.
fn totals(counts: &[(f64, f64)]) -> (f64, f64) {
    counts.iter().fold((0.0, 0.0), |(all, sum), (shade, count)| (all + count, sum + shade * count))
}

impl Split {
    /// Half way between the groups' nearest shades, to three decimals or as many more as keep it between them.
    pub fn threshold(&self) -> f64 {
        short_number_between(self.between)
    }

    #[inline]
    pub fn is_dark(&self, level: u16) -> bool {
        f64::from(level) < (self.between[0] * f64::from(WHITE)) + 0.5
    }

    pub fn count(&self) -> f64 {
        self.dark.count + self.light.count
    }

    /// The size of the smaller group.
    pub fn fewer(&self) -> f64 {
        self.dark.count.min(self.light.count)
    }

    pub fn gap(&self) -> f64 {
        self.light.mean - self.dark.mean
    }

    pub fn separation(&self) -> f64 {
        self.gap() / (self.dark.spread + self.light.spread)
    }

    pub fn has_two_groups(&self) -> bool {
        self.separation() >= LEAST_SEPARATION
    }

    pub fn is_clear(&self) -> bool {
        self.separation() >= CLEAR_SEPARATION
    }
}
