//! What a sweep's runs add up to.

use serde::{Deserialize, Serialize};

use super::{Chunk, Condition, Design, Replicate};
use crate::analysis::{Measure, Moments};
use crate::model::spelling::named;

/// What `summary.csv` summarises.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    SettledAt,
    Period,
    Last(Measure),
}

impl Quantity {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::SettledAt, Self::Period].into_iter().chain(Measure::ALL.iter().copied().map(Self::Last))
    }

    pub fn column(self) -> &'static str {
        match self {
            Self::SettledAt => "settled_at",
            Self::Period => "period",
            Self::Last(measure) => measure.column(),
        }
    }

    fn of(self, run: &Replicate) -> Option<f64> {
        match self {
            Self::SettledAt => run.settled_at.map(|iteration| iteration as f64),
            Self::Period => run.period.map(|period| period as f64),
            Self::Last(measure) => measure.of(&run.stats),
        }
    }
}

/// The moments of each [`Quantity`] over some runs, in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tally(pub Vec<Moments>);

impl Tally {
    pub fn of(runs: &[Replicate]) -> Self {
        Self(
            Quantity::all()
                .map(|quantity| runs.iter().filter_map(|run| quantity.of(run)).collect())
                .collect(),
        )
    }

    pub fn moments(&self, quantity: Quantity) -> Moments {
        Quantity::all().position(|own| own == quantity).map(|place| self.0[place]).unwrap_or_default()
    }

    pub fn measure(&self, measure: Measure) -> Moments {
        self.moments(Quantity::Last(measure))
    }
}

named! {
    /// How the conditions of least and most cover differ.
    Difference { NothingVaried, Absent, Untested, Clear, Unclear }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Verdicts {
    /// Conditions, counted from 0 in the tables' order. Of several that tie, the first.
    pub least_cover: usize,
    pub most_cover: usize,
    pub difference: Difference,
}

impl Difference {
    fn between(least: Moments, most: Moments) -> Self {
        match least.ci95().zip(most.ci95()) {
            _ if least.mean() == most.mean() => Self::Absent,
            None => Self::Untested,
            Some(((_, high), (low, _))) if high < low => Self::Clear,
            Some(_) => Self::Unclear,
        }
    }
}

pub struct Results<'a> {
    pub design: &'a Design,
    tallies: Vec<Tally>,
}

impl<'a> Results<'a> {
    pub fn new(design: &'a Design) -> Self {
        Self { design, tallies: vec![Tally::of(&[]); design.conditions.len()] }
    }

    /// Chunks must come in the design's order, so that rounding does not depend on who computed what.
    pub fn add(&mut self, chunk: Chunk, tally: &Tally) {
        self.tallies[chunk.condition as usize]
            .0
            .iter_mut()
            .zip(&tally.0)
            .for_each(|(all, &part)| all.merge(part));
    }

    pub fn verdicts(&self) -> Verdicts {
        let cover = |condition: usize| self.tallies[condition].measure(Measure::Cover);
        let first = |is_beyond: fn(&Option<f64>, &Option<f64>) -> bool| {
            (0..self.tallies.len()).fold(0, |best, next| {
                if is_beyond(&cover(next).mean(), &cover(best).mean()) { next } else { best }
            })
        };
        let (least_cover, most_cover) = (first(Option::lt), first(Option::gt));
        let difference = if self.tallies.len() == 1 {
            Difference::NothingVaried
        } else {
            Difference::between(cover(least_cover), cover(most_cover))
        };
        Verdicts { least_cover, most_cover, difference }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Condition, &Tally)> {
        self.design.conditions.iter().zip(&self.tallies)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two values 2 apart have an interval of 12.706 to either side.
    #[test]
    fn a_difference_is_clear_once_the_intervals_part() {
        let pair = |mean: f64| Moments::from_iter([mean - 1.0, mean + 1.0]);
        let differences = [0.0, 25.4, 25.5].map(|mean| Difference::between(pair(0.0), pair(mean)));
        assert_eq!(differences, [Difference::Absent, Difference::Unclear, Difference::Clear]);
    }
}
