//! What a rule makes of one map.
//!
//! Each cell's log odds are rounded into a bin, so that the chances in any season are a short table.

use super::features::{Features, Ground, states};
use super::{Grain, Rule};
use crate::error::Result;
use crate::grid::{Grid, Size, Stream, reserve};
use crate::stats::quadrat::Quadrat;
use crate::stats::regression::chance_of;

/// The bins of each state run from these log odds below 0 to as many above.
const WIDEST: f32 = 16.0;
const BINS: usize = 1024;
const BIN_WIDTH: f32 = 2.0 * WIDEST / BINS as f32;
/// The bin of a cell that is sure to be bare.
const BARE: u16 = 2 * BINS as u16;
/// Gauss and Hermite's five points and weights, for a mean over a normal distribution.
const QUADRATURE: [(f64, f64); 5] = [
    (-2.856_970, 0.011_257),
    (-1.355_626, 0.222_076),
    (0.0, 0.533_334),
    (1.355_626, 0.222_076),
    (2.856_970, 0.011_257),
];
/// The guess without neighbours has this weight in a forecast, since real plots break with their past.
const CAUTION: f64 = 0.12;

#[derive(Clone)]
pub struct Odds<'a> {
    rule: &'a Rule,
    size: Size,
    /// Row by row.
    bins: Vec<u16>,
    counts: Vec<u32>,
    /// What is added to the log odds of each state, for a step that is shorter than the rule's.
    shortening: [f64; 2],
}

impl<'a> Odds<'a> {
    /// For the step after the last of `maps`.
    pub fn of(rule: &'a Rule, ground: &Ground, maps: &[&Quadrat]) -> Result<Self> {
        let (mut features, now) = (Features::of(ground, maps)?, maps[maps.len() - 1]);
        let (size, mut bins) = (now.size(), reserve(now.size().cells(), now.size())?);
        for row in now.cells().watched_rows("each cell's chance") {
            let terms = features.row(row);
            let [birth, death] = rule.halves.each_ref().map(|half| {
                let mut sums = vec![half.intercept as f32; size.cols];
                for (term, slope) in terms.iter().zip(half.slopes) {
                    sums.iter_mut().zip(term).for_each(|(sum, own)| *sum += slope * own);
                }
                sums
            });
            let bin = |log_odds: f32| ((log_odds + WIDEST) / BIN_WIDTH).clamp(0.0, BINS as f32 - 1.0);
            let cells =
                birth.into_iter().zip(death).zip(states(now.cells(), row)).zip(states(&ground.area, row));
            bins.extend(cells.map(|(((birth, death), alive), inside)| {
                let own = (1.0 - alive) * bin(birth) + alive * (BINS as f32 + bin(death));
                if inside > 0.0 { own as u16 } else { BARE }
            }));
        }
        let mut counts = vec![0; usize::from(BARE) + 1];
        bins.iter().for_each(|&bin| counts[usize::from(bin)] += 1);
        let shortening = [0, 1].map(|state| shortening(&counts[state * BINS..][..BINS], rule.part));
        Ok(Self { rule, size, bins, counts, shortening })
    }

    /// Makes these cells bare at the end of the step.
    pub fn clear(&mut self, cells: &Grid) {
        for (row, col) in cells.live_cells() {
            let bin = std::mem::replace(&mut self.bins[row * self.size.cols + col], BARE);
            self.counts[usize::from(bin)] -= 1;
            self.counts[usize::from(BARE)] += 1;
        }
    }

    /// Each bin's chance of being alive, from its chance of changing, given its state and its log odds.
    fn table(&self, change: impl Fn(usize, f64) -> f64) -> Vec<f64> {
        let alive = |bin: usize| {
            if bin == usize::from(BARE) || self.counts[bin] == 0 {
                return 0.0;
            }
            ((bin / BINS) as f64 - change(bin / BINS, log_odds_of(bin % BINS) + self.shortening[bin / BINS]))
                .abs()
        };
        (0..self.counts.len()).map(alive).collect()
    }

    /// The table for a season that shifts the log odds of birth and of death by so much.
    pub fn in_season(&self, shifts: [f64; 2]) -> Vec<f64> {
        self.table(|state, log_odds| chance_of(log_odds + shifts[state]))
    }

    /// The table for a season that is not yet known.
    pub fn in_any_season(&self) -> Vec<f64> {
        self.table(|state, log_odds| {
            let sd = self.rule.halves[state].seasons.sd;
            let own: f64 = QUADRATURE.iter().map(|(at, weight)| weight * chance_of(log_odds + at * sd)).sum();
            (1.0 - CAUTION) * own + CAUTION * self.rule.rates[state]
        })
    }

    /// The mean and the variance of the number of live cells, under a table.
    pub fn population(&self, table: &[f64]) -> [f64; 2] {
        let bins = self.counts.iter().map(|&cells| f64::from(cells)).zip(table);
        bins.fold([0.0; 2], |[mean, variance], (cells, chance)| {
            [mean + cells * chance, variance + cells * chance * (1.0 - chance)]
        })
    }

    /// Adds each cell's chance, times `weight`.
    pub fn add_to(&self, chances: &mut [f64], table: &[f64], weight: f64) {
        chances.iter_mut().zip(&self.bins).for_each(|(sum, &bin)| *sum += weight * table[usize::from(bin)]);
    }

    /// A map on which each cell is alive with its chance.
    pub fn draw(&self, table: &[f64], grain: Grain, stream: &mut Stream) -> Result<Grid> {
        let (noise, levels) =
            (grain.noise(self.size, stream)?, Vec::from_iter(table.iter().map(Grain::level)));
        Grid::from_fn(self.size, |row, col| {
            noise(row, col) < levels[usize::from(self.bins[row * self.size.cols + col])]
        })
    }
}

fn log_odds_of(bin: usize) -> f64 {
    f64::from((bin as f32 + 0.5) * BIN_WIDTH - WIDEST)
}

/// The shift that leaves this `part` of the changes. They stay with the likeliest cells, so a front moves less far.
fn shortening(counts: &[u32], part: f64) -> f64 {
    let changes = |shift: f64| {
        counts
            .iter()
            .enumerate()
            .map(|(bin, &cells)| f64::from(cells) * chance_of(log_odds_of(bin) + shift))
            .sum::<f64>()
    };
    if part >= 1.0 {
        return 0.0;
    }
    let wanted = part * changes(0.0);
    let halve = |[low, high]: [f64; 2], _| {
        let middle = low.midpoint(high);
        if changes(middle) < wanted { [middle, high] } else { [low, middle] }
    };
    (0..20).fold([-64.0, 0.0], halve)[1]
}
