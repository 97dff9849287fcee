//! Two ridge logistic regressions, for births and for deaths, over one length of time.

use xxhash_rust::xxh3::xxh3_64;

use super::Seasons;
use super::features::{Features, Ground, TERMS};
use crate::error::Result;
use crate::grid::{Grid, Stream, bits};
use crate::progress::Progress;
use crate::stats::quadrat::Quadrat;
use crate::stats::regression::{Case, dot, logistic};

/// The latest pairs of maps are fitted, from among those that end on so many of the latest maps.
pub const MOST_PAIRS: usize = 8;
const LATEST_MAPS: usize = 32;
/// A gap stands for a length of time if it is within this factor of the gap that is most like it.
const STRETCH: f64 = 1.5;
/// The weight of each pair beside the next: in the slopes, and in the level that is expected.
const RECENCY: [f64; 2] = [0.6, 0.5];
/// The most unchanged and changed cells that are sampled, of each state in each pair.
const SAMPLED: [u64; 2] = [3000, 1500];
/// The penalty on a slope, and what each change adds to it, since changes in one patch are not independent.
const RIDGE: [f64; 2] = [5.0, 0.001];
/// The penalty on a pair's own effect.
const PAIR_RIDGE: f64 = 1.0;
/// A typical cell of each fate has this weight, so that what was never seen is not impossible.
const UNSEEN: f64 = 0.1;

pub struct Rule {
    /// For bare cells, and for live ones.
    pub(super) halves: [Half; 2],
    /// The share of the fitted change that comes in the time asked for, if that is shorter than any gap.
    pub(super) part: f64,
    /// The guess without neighbours for that time.
    pub(super) rates: [f64; 2],
    /// Long pairs overlap, and so hide how seasons differ. This restores it.
    pub(super) widening: f64,
}

/// The log odds that a cell of one state changes.
pub(super) struct Half {
    pub intercept: f64,
    pub slopes: [f32; TERMS],
    pub seasons: Seasons,
}

/// Sampled cells of one state.
#[derive(Default)]
struct Sample {
    terms: Vec<[f32; TERMS]>,
    /// Whether it changed, how many it stands for, and its pair.
    fates: Vec<(bool, f64, usize)>,
}

impl Rule {
    /// For steps of this `span`, from two maps or more at rising `times`.
    pub fn fit(
        ground: &Ground,
        maps: &[&Quadrat],
        times: &[f64],
        span: f64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let pairs = pairs_like(times, span);
        let gaps = Vec::from_iter(pairs.iter().map(|&(from, to)| times[to] - times[from]));
        let fitted_span = gaps.iter().copied().fold(f64::MAX, f64::min).max(span);
        let offsets = Vec::from_iter(gaps.iter().map(|gap| (gap / fitted_span).ln()));
        let ages = Vec::from_iter(pairs.iter().map(|(_, to)| (pairs[pairs.len() - 1].1 - to) as i32));

        let mut samples = [Sample::default(), Sample::default()];
        for (pair, &(from, to)) in pairs.iter().enumerate() {
            let mut features = Features::of(ground, &maps[..=from])?;
            let classes = classes(&ground.area, maps[from].cells(), maps[to].cells())?;
            let counts = classes.each_ref().map(Grid::population);
            let kept = [0, 1, 2, 3].map(|class| counts[class].min(SAMPLED[class % 2]));
            let mut picks = [0, 1, 2, 3].map(|class| evenly(&classes[class], kept[class]).peekable());
            for row in 0..ground.area.size().rows {
                progress.check()?;
                let terms = features.row(row);
                for (class, picks) in picks.iter_mut().enumerate() {
                    let weight = RECENCY[0].powi(ages[pair]) * counts[class] as f64 / kept[class] as f64;
                    while let Some((_, col)) = picks.next_if(|pick| pick.0 == row) {
                        samples[class / 2].terms.push(std::array::from_fn(|term| terms[term][col]));
                        samples[class / 2].fates.push((class % 2 == 1, weight, pair));
                    }
                }
            }
        }
        Ok(Self {
            halves: samples.map(|sample| sample.fit(&offsets, &ages)),
            part: span / fitted_span,
            rates: rates(maps, times, span),
            widening: (span / mean_gap(times)).max(1.0).sqrt(),
        })
    }

    /// The shifts in the log odds of birth and of death that make the worst and the best season of the band.
    pub fn extremes(&self) -> [[f64; 2]; 2] {
        let [birth, death] = self.halves.each_ref().map(|half| half.seasons.swing * self.widening);
        [[-birth, death], [birth, -death]]
    }

    /// Those of a season drawn at random.
    pub fn season(&self, stream: &mut Stream) -> [f64; 2] {
        self.halves.each_ref().map(|half| f64::from(stream.normal()) * half.seasons.sd)
    }
}

impl Sample {
    fn fit(self, offsets: &[f64], ages: &[i32]) -> Half {
        let weight_of =
            |changed| self.fates.iter().filter(|fate| fate.0 == changed).map(|fate| fate.1).sum::<f64>();
        let (weights, pairs) = ([false, true].map(weight_of), offsets.len());
        let mut centre = [0.0; TERMS];
        for (terms, &(_, weight, _)) in self.terms.iter().zip(&self.fates) {
            let share = weight / (weights[0] + weights[1]);
            centre.iter_mut().zip(terms).for_each(|(mean, &own)| *mean += share * f64::from(own));
        }
        let mut rows = Vec::new();
        for (terms, &(.., pair)) in self.terms.iter().zip(&self.fates) {
            rows.extend(terms.iter().zip(centre).map(|(&own, mean)| f64::from(own) - mean));
            rows.extend((0..pairs).map(|other| f64::from(other == pair)));
        }
        let typical = vec![0.0; TERMS + pairs];
        let seen =
            rows.chunks(typical.len()).zip(&self.fates).map(|(variables, &(outcome, weight, pair))| Case {
                variables,
                outcome,
                weight,
                offset: offsets[pair],
            });
        let unseen =
            [false, true].map(|outcome| Case { variables: &typical, outcome, weight: UNSEEN, offset: 0.0 });
        let mut penalties = vec![RIDGE[0] + RIDGE[1] * weights[0].min(weights[1]); TERMS];
        penalties.resize(TERMS + pairs, PAIR_RIDGE);
        let fitted = logistic(seen.chain(unseen), &penalties);

        let (slopes, effects, intercept) =
            (&fitted[..TERMS], &fitted[TERMS..][..pairs], fitted[TERMS + pairs]);
        let recency = ages.iter().map(|&age| RECENCY[1].powi(age));
        let shares = Vec::from_iter(recency.clone().map(|own| own / recency.clone().sum::<f64>()));
        Half {
            intercept: intercept + dot(&shares, effects) - dot(&centre, slopes),
            slopes: std::array::from_fn(|term| slopes[term] as f32),
            seasons: Seasons::of(effects, 1.0 / dot(&shares, &shares)),
        }
    }
}

/// The cells that stayed bare, were born, survived and died.
fn classes(area: &Grid, before: &Grid, after: &Grid) -> Result<[Grid; 4]> {
    let ever = before.combined(after, |was, is| was | is)?;
    Ok([
        area.combined(&ever, |inside, ever| inside & !ever)?,
        before.combined(after, |was, is| !was & is)?,
        before.combined(after, |was, is| was & is)?,
        before.combined(after, |was, is| was & !is)?,
    ])
}

/// So many of the live cells, in order. Each is from its own equal share, at a place that no stripes can follow.
fn evenly(cells: &Grid, count: u64) -> impl Iterator<Item = (usize, usize)> {
    let (all, words, mut word, mut passed) = (cells.population(), cells.words(), 0, 0);
    (0..count).filter_map(move |pick| {
        let (first, next) = (pick * all / count, (pick + 1) * all / count);
        let rank = first + xxh3_64(&pick.to_le_bytes()) % (next - first);
        while passed + u64::from(words[word].count_ones()) <= rank {
            (passed, word) = (passed + u64::from(words[word].count_ones()), word + 1);
        }
        let bit = bits::ones(words[word]).nth((rank - passed) as usize)?;
        Some((word / cells.stride(), word % cells.stride() * 64 + bit))
    })
}

/// For each map, the earlier one whose gap is most like `span`, and then the best of those pairs.
fn pairs_like(times: &[f64], span: f64) -> Vec<(usize, usize)> {
    let misfit = |&(from, to): &(usize, usize)| ((times[to] - times[from]) / span).ln().abs();
    let best_to = |to| (0..to).map(|from| (from, to)).min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
    let mut pairs =
        Vec::from_iter((times.len().saturating_sub(LATEST_MAPS)..times.len()).filter_map(best_to));
    let least = pairs.iter().map(misfit).fold(f64::MAX, f64::min);
    pairs.retain(|pair| misfit(pair) < least + STRETCH.ln() - 1e-9);
    pairs.split_off(pairs.len().saturating_sub(MOST_PAIRS))
}

fn mean_gap(times: &[f64]) -> f64 {
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64
}

/// The guess without neighbours: one chance of birth and one of death within `span`. They are pooled over the
/// intervals, and carried from the mean gap to that time as in a chain of two states.
pub fn rates(maps: &[&Quadrat], times: &[f64], span: f64) -> [f64; 2] {
    let (mut cells, mut changed) = ([0; 2], [0; 2]);
    for pair in maps.windows(2) {
        let [before, after] = [pair[0], pair[1]].map(|map| map.cells().population());
        let stayed = pair[0].cells().overlap(pair[1].cells());
        cells = [cells[0] + pair[0].domain().count() - before, cells[1] + before];
        changed = [changed[0] + after - stayed, changed[1] + before - stayed];
    }
    let rates = [0, 1].map(|state| changed[state] as f64 / cells[state].max(1) as f64);
    let turnover = rates[0] + rates[1];
    if turnover == 0.0 || turnover >= 1.0 {
        return rates;
    }
    rates.map(|rate| rate / turnover * (1.0 - (1.0 - turnover).powf(span / mean_gap(times))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pairs_are_those_whose_gaps_are_most_like_the_span() {
        let times = [1981.0, 1982.0, 1984.0, 1985.0, 1990.0];
        assert_eq!(pairs_like(&times, 1.0), [(0, 1), (2, 3)]);
        assert_eq!(pairs_like(&times, 3.0), [(0, 2), (1, 3)]);
        assert_eq!(pairs_like(&times, 20.0), [(0, 4)]);
        assert_eq!(pairs_like(&Vec::from_iter((0..99).map(f64::from)), 1.0)[0], (90, 91));
    }

    #[test]
    fn two_gaps_of_the_guess_are_two_steps_of_its_chain() {
        let maps = ["####.....", "###.#...."].map(Quadrat::drawn);
        let [birth, death] = rates(&maps.each_ref(), &[0.0, 3.0], 6.0);
        assert!((birth - (0.2 * 0.75 + 0.8 * 0.2)).abs() < 1e-12);
        assert!((death - (0.25 * 0.8 + 0.75 * 0.25)).abs() < 1e-12);
    }
}
