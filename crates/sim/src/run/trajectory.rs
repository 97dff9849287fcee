//! Watches a pattern on the infinite plane. Once it sheds anything that travels, no board ever
//! comes back and each iteration costs more than the last, so only its population can end the search.

use serde::Serialize;

use crate::grid::Grid;
use crate::model::named::named;

/// A trend counts once it has held for this many iterations, and this many of its own periods.
const SHORTEST_TREND: usize = 600;
const FEWEST_PERIODS: usize = 8;
const LONGEST_PERIOD: usize = 1000;
const LOOK_EVERY: usize = 100;

named! {
    /// What the population does while the pattern keeps spreading.
    Reason { SteadyPopulation, PeriodicPopulation, GrowingPopulation, NoTrend }
}

/// Why a search ended though no board came back.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Stopped {
    pub reason: Reason,
    pub iteration: u64,
    #[serde(flatten)]
    pub trend: Option<Trend>,
}

/// From iteration `since`, the population is `gain` higher every `period` iterations.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Trend {
    pub since: u64,
    pub period: u64,
    pub gain: u64,
}

pub struct Trajectory {
    pub populations: Vec<u64>,
    /// The height plus the width of each board.
    spans: Vec<usize>,
    /// In the units of `engine::Cost`.
    pub budget: u64,
    pub spent: u64,
    pub stopped: Option<Stopped>,
}

impl Trajectory {
    pub fn new(budget: u64) -> Self {
        Self { populations: Vec::new(), spans: Vec::new(), budget, spent: 0, stopped: None }
    }

    /// Takes the next board, cropped to its live cells.
    pub fn see(&mut self, board: &Grid) {
        let (iteration, population) = (self.populations.len(), board.population());
        self.populations.push(population);
        self.spans.push(board.size().rows + board.size().cols);
        self.spent += 8 * board.words().len() as u64 + 10 * population;
        if iteration.is_multiple_of(LOOK_EVERY) || self.spent >= self.budget {
            let trend = trend(&self.populations).filter(|trend| self.has_spread_since(trend.since as usize));
            let reason = match trend {
                Some(Trend { gain: 1.., .. }) => Some(Reason::GrowingPopulation),
                Some(Trend { period: 1, .. }) => Some(Reason::SteadyPopulation),
                Some(_) => Some(Reason::PeriodicPopulation),
                None => (self.spent >= self.budget && self.has_spread_since(0)).then_some(Reason::NoTrend),
            };
            self.stopped = reason.map(|reason| Stopped { reason, iteration: iteration as u64, trend });
        }
    }

    /// Whether the board is now larger than at any time in the first half of that stretch.
    fn has_spread_since(&self, first: usize) -> bool {
        let stretch = &self.spans[first..];
        stretch.last() > stretch[..stretch.len().div_ceil(2)].iter().max()
    }
}

/// The trend of shortest period with which the populations end.
fn trend(populations: &[u64]) -> Option<Trend> {
    let last = populations.len() - 1;
    (1..=LONGEST_PERIOD.min(last / FEWEST_PERIODS)).find_map(|period| {
        let gain_from = |first: usize| populations[first + period].checked_sub(populations[first]);
        let gain = gain_from(last - period)?;
        let since =
            (0..last - period).rfind(|&first| gain_from(first) != Some(gain)).map_or(0, |first| first + 1);
        let trend = Trend { since: since as u64, period: period as u64, gain };
        (last - since >= SHORTEST_TREND.max(FEWEST_PERIODS * period)).then_some(trend)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trend_must_hold_long_enough() {
        let after_noise = |length, population: fn(u64) -> u64| {
            trend(&Vec::from_iter([3, 99].into_iter().chain((0..=length).map(population))))
        };
        assert_eq!(after_noise(599, |_| 7), None);
        assert_eq!(after_noise(600, |_| 7), Some(Trend { since: 2, period: 1, gain: 0 }));
        assert_eq!(after_noise(799, |step| step / 100), None);
        assert_eq!(after_noise(800, |step| step / 100), Some(Trend { since: 2, period: 100, gain: 1 }));
        assert_eq!(after_noise(900, |step| 5000 - step), None);
    }
}
