//! Were a series' intervals alike, or were some seasons better than others?

use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use sim::stats::Moments;
use sim::stats::regression::chance_of;
use sim::surroundings::Seasons;

/// Intervals disagree if luck would set their births, deaths or net changes so far apart this seldom.
const DISAGREE: f64 = 0.002;

/// A parameter's interval is widened on weaker evidence. Two intervals widen it so much that they must show more.
pub fn significance(freedom: f64) -> f64 {
    if freedom > 1.0 { 0.05 } else { 0.005 }
}

#[derive(Default, Serialize)]
pub struct Agreement {
    /// Unset with fewer than two intervals.
    pub intervals_agree: Option<bool>,
    /// How many times as wide an interval must be for their disagreement, if any.
    #[serde(skip)]
    pub widening: Option<f64>,
    /// The births, deaths and net change of each.
    #[serde(skip)]
    intervals: Vec<[Count; 3]>,
}

/// What was seen, and what the simulations gave.
#[derive(Clone, Copy)]
struct Count {
    seen: f64,
    mean: f64,
    sd: f64,
}

impl Agreement {
    /// From the births and deaths in each interval: as they were `seen`, and in each simulated series.
    pub fn of(seen: &[[f64; 2]], simulated: &[&[[f64; 2]]]) -> Self {
        let measures: [fn([f64; 2]) -> f64; 3] = [|own| own[0], |own| own[1], |own| own[0] - own[1]];
        let counts = |interval: usize| {
            measures.map(|measure| {
                let luck = Moments::from_iter(simulated.iter().map(|own| measure(own[interval])));
                Count {
                    seen: measure(seen[interval]),
                    mean: luck.mean().unwrap_or_default(),
                    sd: luck.sd().unwrap_or_default().max(1.0),
                }
            })
        };
        let (intervals, freedom) = (Vec::from_iter((0..seen.len()).map(counts)), seen.len() as f64 - 1.0);
        let Ok(by_luck) = ChiSquared::new(freedom) else { return Self { intervals, ..Self::default() } };
        let widest = (0..measures.len()).map(|measure| dispersion(&intervals, measure)).fold(0.0, f64::max);
        let chance = by_luck.sf(widest * widest * freedom);
        Self {
            intervals_agree: Some(chance >= DISAGREE),
            widening: (chance < significance(freedom)).then(|| widest * Seasons::reach(freedom) / 1.96),
            intervals,
        }
    }

    /// How far the logarithms of birth and death may swing, going by the first so many intervals, if there are any.
    pub fn swings(&self, count: usize) -> Option<[f64; 2]> {
        let intervals = self.intervals.get(..count).filter(|own| !own.is_empty())?;
        let share = if self.intervals_agree == Some(true) { chance_of_seasons(intervals) } else { 1.0 };
        Some([0, 1].map(|measure| {
            let effects =
                intervals.iter().map(|own| ((own[measure].seen + 1.0) / (own[measure].mean + 1.0)).ln());
            share * Seasons::of(&Vec::from_iter(effects), count as f64).swing
        }))
    }
}

/// How many times as much the intervals differ as luck would make them.
fn dispersion(intervals: &[[Count; 3]], measure: usize) -> f64 {
    let excesses = intervals.iter().map(|own| own[measure]).map(|own| (own.seen - own.mean) / own.sd);
    Moments::from_iter(excesses).sd().unwrap_or_default()
}

/// On a small plot, luck hides seasons. This is the chance that there are some all the same, from even odds.
fn chance_of_seasons(intervals: &[[Count; 3]]) -> f64 {
    let evidence = |measure: usize| {
        let by_luck = intervals.iter().map(|own| (own[measure].sd / (own[measure].mean + 1.0)).powi(2));
        let luck = by_luck.sum::<f64>() / intervals.len() as f64;
        let share = luck / (luck + Seasons::USUAL_SD.powi(2));
        (intervals.len() - 1) as f64 / 2.0
            * (share.ln() + (1.0 - share) * dispersion(intervals, measure).powi(2))
    };
    chance_of(evidence(0) + evidence(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Births have a mean of 100 and a deviation of 10. For one degree of freedom, chi-squared passes 7.88 with a
    /// chance of 0.005 and 9.55 with 0.002, which two counts do when 39.7 and 43.7 apart.
    #[test]
    fn intervals_disagree_only_well_beyond_luck() {
        let simulated = [90.0, 100.0, 110.0].map(|births| [[births, 0.0]; 2]);
        let of = |later: f64| {
            Agreement::of(&[[100.0, 0.0], [later, 0.0]], &simulated.each_ref().map(|own| &own[..]))
        };
        assert_eq!([143.0, 144.0].map(|later| of(later).intervals_agree), [Some(true), Some(false)]);
        assert_eq!([139.0, 140.0].map(|later| of(later).widening.is_some()), [false, true]);
    }

    #[test]
    fn like_intervals_rule_out_seasons_only_if_they_have_many_changes() {
        let swing = |mean: f64| {
            let simulated = [-1.0, 0.0, 1.0].map(|way: f64| [[mean + way * mean.sqrt(); 2]; 2]);
            Agreement::of(&[[mean; 2]; 2], &simulated.each_ref().map(|own| &own[..])).swings(2).unwrap()[0]
        };
        assert!(swing(10.0) > 0.2 && swing(1000.0) < 0.01);
    }
}
