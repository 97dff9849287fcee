//! The coordinates in which a fit by simulation searches, chosen so that what the data allow lies along straight lines.

use super::estimate::{Estimate, Held, NAMES, Solution};
use sim::model::Spread;
use sim::stats::quantile;

const RATIOS: [f64; 2] = [0.2, 200.0];
/// An interval that comes this near a bound, as a share of its width, does not exclude it.
const NEAR: f64 = 0.1;
/// An interval that spans this share of all that is possible says nothing.
const VAGUE: f64 = 0.85;
const PACES: [f64; 2] = [1e-4, 3.0];
/// About what share of a live cell's neighbours is alive.
const USUAL_COMPANY: f64 = 0.6;

#[derive(Clone, Copy)]
enum Axis {
    Shelter,
    /// The square root of the parameter at this place.
    Rate(usize),
    /// The logarithm of growth over this death.
    GrowthPerDeath(f64),
    /// The logarithm of the three rates' sum. Observations far apart show their balance well, and this poorly.
    Pace,
    /// The square root of arrival's share of that sum.
    ArrivalShare,
    /// Growth's share of the rest. What is left is the death of a cell in usual company.
    GrowthShare,
}

impl Axis {
    fn bounds(self) -> [f64; 2] {
        match self {
            Self::GrowthPerDeath(death) => [RATIOS[0], RATIOS[1].min(1.0 / death)].map(f64::ln),
            Self::Pace => PACES.map(f64::ln),
            _ => [0.0, 1.0],
        }
    }

    /// Axes are applied in the order of their variants, and growth holds the sum until it is shared out.
    fn apply(self, mut values: [f64; 4], at: f64) -> [f64; 4] {
        let [sum, death, shelter, arrival] = values;
        match self {
            Self::Shelter => values[2] = at,
            Self::Rate(place) => values[place] = at * at,
            Self::GrowthPerDeath(death) => values[0] = death * at.exp(),
            Self::Pace => values[0] = at.exp(),
            Self::ArrivalShare => values = [sum * (1.0 - at * at), death, shelter, sum * at * at],
            Self::GrowthShare => {
                values = [sum * at, sum * (1.0 - at) / (1.0 - USUAL_COMPANY * shelter), shelter, arrival]
            }
        }
        values
    }
}

/// What is reported.
#[derive(Clone, Copy)]
enum Unknown {
    Parameter(usize),
    GrowthPerDeath(f64),
}

impl Unknown {
    fn name(self) -> &'static str {
        if let Self::Parameter(place) = self { NAMES[place] } else { "growth_per_death" }
    }

    fn of(self, spread: &Spread) -> f64 {
        match self {
            Self::Parameter(place) => spread.to_array()[place],
            Self::GrowthPerDeath(death) => spread.growth / death,
        }
    }

    /// From sorted draws. Quantiles alone would never take in a true value of 0.
    fn estimate(self, value: f64, sorted: &[f64]) -> Option<Estimate> {
        let (bounds, evened): ([f64; 2], fn(f64) -> f64) = match self {
            Self::Parameter(2) => ([0.0, 1.0], |shelter| shelter),
            Self::Parameter(_) => ([0.0, 1.0], f64::sqrt),
            Self::GrowthPerDeath(death) => ([RATIOS[0], RATIOS[1].min(1.0 / death)], f64::ln),
        };
        let [low, high] = [0.025, 0.975].map(|share| quantile(sorted, share).unwrap_or(value));
        let (low, high) = (low.min(value), high.max(value));
        let span = |low, high| evened(high) - evened(low);
        let near = NEAR * span(low, high);
        let low = if span(bounds[0], low) < near { bounds[0] } else { low };
        let high = if span(high, bounds[1]) < near { bounds[1] } else { high };
        (span(low, high) < VAGUE * span(bounds[0], bounds[1])).then_some(Estimate { value, low, high })
    }
}

pub struct Space {
    axes: Vec<Axis>,
    unknowns: Vec<Unknown>,
    base: [f64; 4],
}

impl Space {
    pub fn of_balance(held: Held) -> Self {
        let base @ [_, death, ..] = held.or_usual();
        let (mut axes, mut unknowns) = (Vec::new(), Vec::new());
        if held.0[2].is_none() {
            axes.push(Axis::Shelter);
            unknowns.push(Unknown::Parameter(2));
        }
        if held.0[0].is_none() {
            axes.push(Axis::GrowthPerDeath(death));
            unknowns.push(Unknown::GrowthPerDeath(death));
        }
        Self { axes, unknowns, base }
    }

    pub fn of_series(held: Held) -> Self {
        let free = || (0..4).filter(|&place| held.0[place].is_none());
        let mut rates = Vec::from_iter(free().filter(|&place| place != 2).map(Axis::Rate));
        if rates.len() == 3 {
            rates = vec![Axis::Pace, Axis::ArrivalShare, Axis::GrowthShare];
        }
        let axes = held.0[2].is_none().then_some(Axis::Shelter).into_iter().chain(rates).collect();
        Self { axes, unknowns: free().map(Unknown::Parameter).collect(), base: held.or_usual() }
    }

    pub fn bounds(&self) -> impl Iterator<Item = [f64; 2]> {
        self.axes.iter().map(|axis| axis.bounds())
    }

    pub fn clamped(&self, point: &[f64]) -> Vec<f64> {
        self.bounds().zip(point).map(|([least, most], at)| at.clamp(least, most)).collect()
    }

    fn values_at(&self, point: &[f64]) -> [f64; 4] {
        self.axes.iter().zip(self.clamped(point)).fold(self.base, |values, (axis, at)| axis.apply(values, at))
    }

    pub fn holds(&self, point: &[f64]) -> bool {
        self.clamped(point) == point && self.values_at(point).iter().all(|&value| value <= 1.0)
    }

    /// Or at the nearest point that it holds.
    pub fn spread_at(&self, point: &[f64]) -> Spread {
        Spread::from_array(self.values_at(point).map(|value| value.min(1.0)))
    }

    /// The intervals are those of `points`, and the values the middle of `core`.
    pub fn solution(&self, points: &[Vec<f64>], core: &[Vec<f64>]) -> Solution {
        let sorted = |mut values: Vec<f64>| {
            values.sort_by(f64::total_cmp);
            values
        };
        // The parameters' own medians need not go together, as those along the axes do.
        let median = |axis: usize| {
            quantile(&sorted(core.iter().map(|point| point[axis]).collect()), 0.5).unwrap_or_default()
        };
        let best = self.spread_at(&Vec::from_iter((0..self.axes.len()).map(median)));
        let draws = Vec::from_iter(points.iter().map(|point| self.spread_at(point)));
        let estimate = |&unknown: &Unknown| {
            let values = sorted(draws.iter().map(|draw| unknown.of(draw)).collect());
            (unknown.name(), unknown.estimate(unknown.of(&best), &values))
        };
        Solution { estimates: self.unknowns.iter().map(estimate).collect(), best, draws, widening: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_takes_in_a_near_bound_and_a_vague_one_is_none() {
        let estimate = |low: f64, high: f64| {
            let sorted = [[low; 5], [high; 5]].concat();
            Unknown::Parameter(2).estimate(low, &sorted).map(|own| [own.low, own.high])
        };
        assert_eq!([estimate(0.01, 0.2), estimate(0.02, 0.2)], [Some([0.0, 0.2]), Some([0.02, 0.2])]);
        assert_eq!([estimate(0.0, 0.84), estimate(0.0, 0.86)], [Some([0.0, 0.84]), None]);
    }
}
