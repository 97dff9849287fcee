//! Were a series' intervals alike, or were some seasons better than others?

use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use sim::stats::Moments;
use sim::surroundings::Seasons;

/// Intervals disagree if luck would set their births, deaths or net changes so far apart this seldom.
const DISAGREE: f64 = 0.002;
/// A parameter's interval loses little by being wide, so it is widened on weaker evidence.
const WIDEN: f64 = 0.03;

#[derive(Default, Serialize)]
pub struct Agreement {
    /// Unset with fewer than two intervals.
    pub intervals_agree: Option<bool>,
    /// How many times as wide an interval must be for their disagreement, if any.
    #[serde(skip)]
    pub widening: Option<f64>,
    /// For each interval, the logarithms of its births and deaths over those that were expected.
    #[serde(skip)]
    pub effects: Vec<[f64; 2]>,
}

impl Agreement {
    /// From the births and deaths in each interval: as they were `seen`, and in each simulated series.
    pub fn of(seen: &[[f64; 2]], simulated: &[&[[f64; 2]]]) -> Self {
        let measures: [fn([f64; 2]) -> f64; 3] = [|own| own[0], |own| own[1], |own| own[0] - own[1]];
        let luck = |interval: usize, measure: usize| {
            let values = Moments::from_iter(simulated.iter().map(|own| measures[measure](own[interval])));
            (values.mean().unwrap_or_default(), values.sd().unwrap_or_default().max(1.0))
        };
        let effect = |interval: usize| {
            [0, 1].map(|own| ((seen[interval][own] + 1.0) / (luck(interval, own).0 + 1.0)).ln())
        };
        let (effects, freedom) = ((0..seen.len()).map(effect).collect(), seen.len() as f64 - 1.0);
        let Ok(by_luck) = ChiSquared::new(freedom) else { return Self { effects, ..Self::default() } };
        let dispersion = |measure: usize| {
            let excess = |(interval, &own)| {
                let (mean, sd) = luck(interval, measure);
                (measures[measure](own) - mean) / sd
            };
            Moments::from_iter(seen.iter().enumerate().map(excess)).sd().unwrap_or_default()
        };
        let widest = (0..measures.len()).map(dispersion).fold(0.0, f64::max);
        let chance = by_luck.sf(widest * widest * freedom);
        Self {
            intervals_agree: Some(chance >= DISAGREE),
            widening: (chance < WIDEN).then(|| widest * Seasons::reach(freedom) / 1.96),
            effects,
        }
    }

    /// How far the logarithms of birth and death may swing, going by the first so many `intervals`, unless all agree.
    pub fn swings(&self, intervals: usize) -> Option<[f64; 2]> {
        let swing = |own: usize| {
            Seasons::of(
                &Vec::from_iter(self.effects[..intervals].iter().map(|effects| effects[own])),
                intervals as f64,
            )
            .swing
        };
        (intervals > 0 && self.intervals_agree != Some(true)).then(|| [0, 1].map(swing))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Births have a mean of 100 and a deviation of 10. For one degree of freedom, chi-squared passes 4.71 with a
    /// chance of 0.03 and 9.55 with 0.002, which two counts do when 30.7 and 43.7 apart.
    #[test]
    fn intervals_disagree_only_well_beyond_luck() {
        let simulated = [90.0, 100.0, 110.0].map(|births| [[births, 0.0]; 2]);
        let of = |later: f64| {
            Agreement::of(&[[100.0, 0.0], [later, 0.0]], &simulated.each_ref().map(|own| &own[..]))
        };
        assert_eq!([143.0, 144.0].map(|later| of(later).intervals_agree), [Some(true), Some(false)]);
        assert_eq!([130.0, 131.0].map(|later| of(later).widening.is_some()), [false, true]);
        assert_eq!([143.0, 144.0].map(|later| of(later).swings(2).is_some()), [false, true]);
    }
}
