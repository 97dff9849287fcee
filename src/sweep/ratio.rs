//! Does the ratio of two settings decide the cover, and at what ratio do mats begin to last?

use serde::Serialize;

use super::{Condition, Results};
use sim::error::Result;
use sim::model::Parameter;
use sim::run::Experiment;
use sim::run::persistence::{Outlook, Trials, without_rim};

/// The ratio must explain this share of the variance in cover, and leave at most half of what any rival leaves.
const LEAST_EXPLAINED: f64 = 0.95;
const SURELY_EXPLAINED: f64 = 0.99;
const FEWEST_CONDITIONS: usize = 9;
const LARGEST_SIDE: usize = 128;

#[derive(Serialize)]
pub struct Ratio {
    /// Cover rises with the first over the second.
    pub of: [&'static str; 2],
    pub explained: f64,
    /// In longer trials, the highest ratio found at which mats died, and the least at which all lasted.
    pub brink: Option<[f64; 2]>,
    /// Whether those are close enough to give as one figure.
    pub is_sharp: bool,
}

impl Ratio {
    pub fn of(results: &Results) -> Result<Option<Self>> {
        let Ok::<[&Parameter; 2], _>([one, other]) = results.design.varied().try_into() else {
            return Ok(None);
        };
        for [top, bottom] in [[one, other], [other, one]] {
            let point = |condition: &Condition| {
                let [top, bottom] = [top, bottom].map(|own| (own.value)(&condition.values)?.number());
                Some([top?, bottom?]).filter(|own| own[0] >= 0.0 && own[1] >= 0.0 && own[0] + own[1] > 0.0)
            };
            let known = Vec::from_iter(
                results.iter().filter_map(|(own, tally)| Some((own, point(own)?, tally.mean_cover()))),
            );
            let points = Vec::from_iter(known.iter().map(|&(_, point, cover)| (point, cover)));
            let Some(explained) =
                decides(&points).filter(|_| points.len() + 1 >= results.design.conditions.len())
            else {
                continue;
            };
            let mut ladder = Vec::from_iter(known.iter().map(|&(own, point, _)| (ratio(point), own)));
            ladder.sort_by(|a, b| a.0.total_cmp(&b.0));
            // Of the conditions with one ratio, the fastest shows its fate soonest.
            ladder.reverse();
            ladder.dedup_by_key(|own| own.0);
            ladder.reverse();
            let settings = &results.design.settings;
            let is_plain = settings.init.is_none() && !settings.site.has_effect();
            let brink = if is_plain { brink(&ladder, settings.seed)? } else { None };
            return Ok(Some(Self {
                of: [top.about.noun, bottom.about.noun],
                explained,
                brink,
                is_sharp: brink.is_some_and(|[died, lasted]| lasted <= 1.25 * died),
            }));
        }
        Ok(None)
    }
}

/// Rounded, so that 0.3 / 0.1 and 0.6 / 0.2 are one ratio.
fn ratio([top, bottom]: [f64; 2]) -> f64 {
    (top / bottom * 1e9).round() / 1e9
}

/// The share of the variance in cover that the ratio explains, if it does better than either value or their difference.
fn decides(points: &[([f64; 2], f64)]) -> Option<f64> {
    let misfit = |key: &dyn Fn([f64; 2]) -> f64| {
        misfit(points.iter().map(|&(point, cover)| (key(point), cover)).collect())
    };
    let span = |axis: usize| {
        let values = points.iter().map(|own| own.0[axis]);
        values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
    };
    let spans = [span(0), span(1)];
    let difference = |[a, b]: [f64; 2]| ((a - b) * 1e9).round();
    let rivals = [
        misfit(&|[a, _]| a),
        misfit(&|[_, b]| -b),
        misfit(&difference),
        misfit(&|[a, b]| difference([a / spans[0], b / spans[1]])),
    ];
    let (own, total) = (misfit(&ratio), misfit(&|_| 0.0));
    // On a grid of doublings any of them can be followed, but then the same ratio comes up from different values.
    let is_repeat = |&(place, own): &(usize, &([f64; 2], f64))| {
        points[..place].iter().any(|other| ratio(other.0) == ratio(own.0))
    };
    let is_shown = points.iter().enumerate().filter(is_repeat).count() >= points.len() / 3
        && own < (1.0 - SURELY_EXPLAINED) * total;
    let is_best = rivals[..if is_shown { 2 } else { 4 }].iter().all(|&rival| own < rival / 2.0);
    Some(1.0 - own / total)
        .filter(|&explained| points.len() >= FEWEST_CONDITIONS && is_best && explained >= LEAST_EXPLAINED)
}

/// The squared error of the best curve that never falls (isotonic regression, by pooling adjacent violators).
fn misfit(mut points: Vec<(f64, f64)>) -> f64 {
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut pools = Vec::<(f64, f64)>::new();
    for tied in points.chunk_by(|a, b| a.0 == b.0) {
        let (mut sum, mut count) = (tied.iter().map(|own| own.1).sum::<f64>(), tied.len() as f64);
        while let Some((lower, fewer)) = pools.pop_if(|last| last.0 / last.1 >= sum / count) {
            (sum, count) = (sum + lower, count + fewer);
        }
        pools.push((sum, count));
    }
    points.iter().map(|own| own.1 * own.1).sum::<f64>()
        - pools.iter().map(|(sum, count)| sum * sum / count).sum::<f64>()
}

/// By bisection, since a sweep's own runs may be too short to show whether a mat lasts.
fn brink(ladder: &[(f64, &Condition)], seed: u32) -> Result<Option<[f64; 2]>> {
    let (mut low, mut high, mut found) = (0, ladder.len(), [None; 2]);
    while low < high {
        let middle = low.midpoint(high);
        let (ratio, Condition { model, size, values, .. }) = ladder[middle];
        let start = Experiment::with_random_start(
            without_rim(*model)?,
            size.shrunk_to(LARGEST_SIDE),
            values.density.map(f64::from),
            seed,
        );
        match Trials::of(&start, &())?.map(|trials| trials.outlook) {
            Some(Outlook::Persists) => (high, found[1]) = (middle, Some(ratio)),
            Some(Outlook::DiesOut | Outlook::Precarious) => (low, found[0]) = (middle + 1, Some(ratio)),
            _ => low = middle + 1,
        }
    }
    Ok(found[0].zip(found[1]).map(<[f64; 2]>::from).filter(|ends| ends[1].is_finite()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_cover_that_follows_the_ratio_is_put_down_to_it() {
        let grid = |cover: fn(f64, f64) -> f64| {
            let values = (1..=5).flat_map(|a| (1..=4).map(move |b| [f64::from(a), f64::from(b)]));
            decides(&Vec::from_iter(values.map(|[a, b]| ([a, b], cover(a, b))))).is_some()
        };
        let covers: [fn(f64, f64) -> f64; 5] =
            [|a, b| (1.0 - b / a).max(0.0), |a, b| a - b, |a, b| a * b, |a, _| a, |_, _| 0.5];
        assert_eq!(covers.map(grid), [true, false, false, false, false]);
        let doublings = [1.0, 2.0, 4.0].map(|a| [1.0, 2.0, 4.0].map(|b| ([a, b], f64::from(a > b))));
        assert!(decides(doublings.as_flattened()).is_some());
        assert_eq!(misfit(vec![(1.0, 3.0), (2.0, 1.0), (3.0, 5.0)]), 2.0);
    }
}
