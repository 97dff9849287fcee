//! Fitting `spread` to counted transitions.
//!
//! Births tell only of growth and arrival, and deaths only of death and shelter, so each pair is
//! fitted apart. An interval holds the values that a likelihood-ratio test does not reject, which
//! stays right at 0 and 1. Real cells share their luck with their neighbours and their season, so
//! it is widened by as much as the quadrat's blocks, or the pairs of observations, disagree beyond chance.

use std::collections::BTreeMap;

use sim::surroundings::Seasons;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::agreement::significance;
use super::counting::{Counts, Group};
use super::estimate::{Estimate, Held, NAMES, Solution};
use sim::grid::Stream;
use sim::model::Spread;
use sim::stats::Moments;

/// Half of the 95% point of chi-squared with one degree of freedom.
const DROP: f64 = 3.841_458_820_694_124 / 2.0;
/// What the model calls impossible counts as this unlikely, so that one such cell does not hide all the others.
const LEAST_CHANCE: f64 = 1e-12;
const DRAWS: usize = 500;
const STEPS_PER_DRAW: usize = 20;

type Values = [f64; 4];

/// The births, or the deaths.
struct Half<'a> {
    counts: &'a Counts,
    was_alive: bool,
    /// The places of its parameters that are not held.
    free: Vec<usize>,
}

pub fn solve(counts: &Counts, given @ Held(held): Held, stream: &mut Stream) -> Solution {
    let mut best = given.or_usual();
    let (mut estimates, mut widest, mut draws) = (BTreeMap::new(), 1.0f64, vec![best; DRAWS]);
    for (was_alive, places) in [(false, [0, 3]), (true, [1, 2])] {
        let free = places.into_iter().filter(|&place| held[place].is_none()).collect();
        let half = Half { counts, was_alive, free };
        let peak = half.peak(best, &half.free);
        let (mut intervals, mut informed, mut dispersion) = (Vec::new(), Vec::new(), 1.0f64);
        for &place in &half.free {
            let [own, widened] = half.dispersion(peak, place);
            let interval = half.interval(peak, place, widened);
            widest = widest.max(widened.sqrt());
            informed.extend((interval != [0.0, 1.0]).then_some(place));
            intervals.push(interval);
            dispersion = dispersion.max(own);
        }
        // A parameter that nothing informs keeps its usual value, unless the other needs it elsewhere.
        let plain = half.peak(best, &informed);
        best = if half.log_likelihood(plain) > half.log_likelihood(peak) - 1e-6 { plain } else { peak };
        for (&place, &[low, high]) in half.free.iter().zip(&intervals) {
            let estimate = Estimate { value: best[place], low, high };
            estimates.insert(NAMES[place], informed.contains(&place).then_some(estimate));
        }
        half.wander(best, &intervals, dispersion, &mut draws, stream);
    }
    let draws = draws.into_iter().map(Spread::from_array).collect();
    Solution { estimates, best: Spread::from_array(best), draws, widening: Some(widest) }
}

fn with(mut values: Values, place: usize, value: f64) -> Values {
    values[place] = value;
    values
}

fn chance(group: &Group, values: Values) -> f64 {
    group.chance(Spread::from_array(values)).clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE)
}

impl Half<'_> {
    fn own<'a>(&self, groups: &'a [Group]) -> impl Iterator<Item = &'a Group> {
        groups.iter().filter(|group| group.was_alive == self.was_alive)
    }

    fn log_likelihood(&self, values: Values) -> f64 {
        let of_group = |group: &Group| {
            let chance = chance(group, values);
            group.alive_next as f64 * chance.ln()
                + (group.cells - group.alive_next) as f64 * (-chance).ln_1p()
        };
        self.own(&self.counts.all).map(of_group).sum()
    }

    /// The most likely values, changing only those at `places`.
    fn peak(&self, values: Values, places: &[usize]) -> Values {
        let [first, others @ ..] = places else { return values };
        let at = |value| self.peak(with(values, *first, value), others);
        at(highest(|value| self.log_likelihood(at(value))))
    }

    fn interval(&self, peak: Values, place: usize, dispersion: f64) -> [f64; 2] {
        let others = Vec::from_iter(self.free.iter().copied().filter(|&other| other != place));
        let floor = self.log_likelihood(peak) - DROP * dispersion;
        let is_held = |value| self.log_likelihood(self.peak(with(peak, place, value), &others)) >= floor;
        [0.0, 1.0].map(|end| {
            let halve = |[held, beyond]: [f64; 2], _| {
                let middle = held.midpoint(beyond);
                if is_held(middle) { [middle, beyond] } else { [held, middle] }
            };
            if is_held(end) { end } else { (0..36).fold([peak[place], end], halve)[0] }
        })
    }

    /// How many times the variance of an estimate is that of independent cells: the sandwich estimate, and at least 1.
    /// The second is what an interval needs, since a variance from a few pairs is itself uncertain.
    fn dispersion(&self, peak: Values, place: usize) -> [f64; 2] {
        // A parameter at a bound stays there when the data change a little.
        let other =
            self.free.iter().copied().find(|&other| other != place && 0.0 < peak[other] && peak[other] < 1.0);
        let slope = |group: &Group, place: usize| {
            let at = |step: f64| group.chance(Spread::from_array(with(peak, place, peak[place] + step)));
            (at(1e-6) - at(-1e-6)) / 2e-6
        };
        let variance = |group: &Group| chance(group, peak) * (1.0 - chance(group, peak));
        let information = |a: &dyn Fn(&Group) -> f64, b: &dyn Fn(&Group) -> f64| {
            self.own(&self.counts.all)
                .map(|group| group.cells as f64 * a(group) * b(group) / variance(group))
                .sum::<f64>()
        };
        let own = |group: &Group| slope(group, place);
        let others = |group: &Group| other.map_or(0.0, |other| slope(group, other));
        let shared = information(&own, &others) / information(&others, &others);
        let shared = if shared.is_finite() { shared } else { 0.0 };
        let apart = |group: &Group| own(group) - shared * others(group);

        let among = |parts: &[Vec<Group>], slope: &dyn Fn(&Group) -> f64| {
            let surprise = |group: &Group| group.alive_next as f64 - group.cells as f64 * chance(group, peak);
            let score = |part: &Vec<Group>| {
                self.own(part).map(|group| surprise(group) * slope(group) / variance(group)).sum()
            };
            let spread = Moments::from_iter(parts.iter().map(score)).sd()?;
            Some(parts.len() as f64 * spread * spread / information(slope, slope))
                .filter(|ratio| ratio.is_finite())
        };
        let blocks = among(&self.counts.by_block, &apart).unwrap_or(1.0).max(1.0);
        let freedom = self.counts.by_pair.len() as f64 - 1.0;
        // The pairs' disagreement shows best before the other parameter has taken its share.
        let differ = among(&self.counts.by_pair, &own).is_some_and(|ratio| {
            ChiSquared::new(freedom).is_ok_and(|luck| luck.sf(ratio * freedom) < significance(freedom))
        });
        let Some(seasons) = among(&self.counts.by_pair, &apart).filter(|_| differ) else {
            return [blocks; 2];
        };
        [seasons, seasons.max(1.0) * Seasons::reach(freedom).powi(2) / (2.0 * DROP)]
            .map(|own| own.max(blocks))
    }

    /// Fills in its parameters with a Metropolis walk over the likelihood, flattened by the dispersion.
    fn wander(
        &self,
        mut here: Values,
        intervals: &[[f64; 2]],
        dispersion: f64,
        draws: &mut [Values],
        stream: &mut Stream,
    ) {
        let mut height = self.log_likelihood(here);
        for draw in draws {
            for (&place, [low, high]) in self.free.iter().zip(intervals).cycle().take(STEPS_PER_DRAW) {
                let there = with(here, place, here[place] + (high - low) * (stream.uniform() - 0.5));
                let is_possible = (0.0..=1.0).contains(&there[place]);
                let next = if is_possible { self.log_likelihood(there) } else { f64::NEG_INFINITY };
                if stream.uniform() < ((next - height) / dispersion).exp() {
                    (here, height) = (there, next);
                }
            }
            self.free.iter().for_each(|&place| draw[place] = here[place]);
        }
    }
}

/// Where a function with one peak is highest, from 0 to 1.
fn highest(function: impl Fn(f64) -> f64) -> f64 {
    const STEPS: u32 = 8;
    const SHRINK: f64 = 0.618_033_988_749_895;
    let at = |place: f64| (place, function(place));
    let higher = |a: (f64, f64), b: (f64, f64)| if b.1 > a.1 { b } else { a };
    let rough = (1..=STEPS).map(|step| at(f64::from(step) / f64::from(STEPS))).fold(at(0.0), higher);
    let mut low = (rough.0 - 1.0 / f64::from(STEPS)).max(0.0);
    let mut high = (rough.0 + 1.0 / f64::from(STEPS)).min(1.0);
    let (mut left, mut right) = (at(high - SHRINK * (high - low)), at(low + SHRINK * (high - low)));
    for _ in 0..40 {
        if left.1 >= right.1 {
            (high, right) = (right.0, left);
            left = at(high - SHRINK * (high - low));
        } else {
            (low, left) = (left.0, right);
            right = at(low + SHRINK * (high - low));
        }
    }
    // A bound wins a tie that only rounding could break.
    let fine = higher(left, right);
    if fine.1 > rough.1 + 1e-9 { fine.0 } else { rough.0 }
}
