//! How the light varies across a photograph.
//!
//! The logarithm of a point's shade is taken to be a smooth surface, which is the light, plus a
//! step where the ground is of the darker kind. Fitting both at once keeps a large patch from
//! being taken for a shadow. Which points are dark depends on the light, so the two are found by turns.

use std::array;

use fearless_simd::{Level, dispatch};

use super::pixel_sample::PixelSample;
use super::pixels::{WHITE, rounded};

const DEGREE: usize = 4;
/// The surface's terms, and then the step.
const UNKNOWNS: usize = (DEGREE + 1) * (DEGREE + 2) / 2 + 1;
const STEP: usize = UNKNOWNS - 1;
const MOST_TURNS: usize = 6;
/// In log-likelihood for each point.
const LEAST_GAIN: f64 = 0.01;
/// Points are pooled in this many blocks on a side.
const BLOCKS: usize = 16;
/// Shades beyond these are clipped, or too coarsely rounded to say much of the light.
const USABLE: std::ops::RangeInclusive<u16> = 3 * 257..=WHITE - 257;
/// No shade is known better than to half a percent.
const LEAST_VARIANCE: f64 = 0.005 * 0.005;
/// Where nothing was seen the surface may run wild, so no shade is changed by more than e to this power.
const MOST_CHANGE: f32 = 2.0;

type Terms = [f64; UNKNOWNS];

/// The logarithm of the light, as a polynomial of the place. Its mean over the sample is 0, so ground
/// keeps its usual shade, and a bare photograph stays lighter than a full one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Light(Terms);

/// The powers of the places down and across in each term.
fn powers() -> impl Iterator<Item = (usize, usize)> {
    (0..=DEGREE).flat_map(|down| (0..=DEGREE - down).map(move |across| (down, across)))
}

fn terms([y, x]: [f64; 2]) -> Terms {
    let mut terms = Terms::default();
    for (term, (down, across)) in terms.iter_mut().zip(powers()) {
        *term = y.powi(down as i32) * x.powi(across as i32);
    }
    terms
}

impl Light {
    /// The centre of one of `count` cells in a line, from -1 to 1.
    pub fn place(index: usize, count: usize) -> f32 {
        (2 * index + 1) as f32 / count as f32 - 1.0
    }

    /// The best fit to the sample's `shades` from three starts, since any one may settle on a wrong split.
    pub fn of(sample: &PixelSample, shades: &[u16]) -> Self {
        let even = Self::default();
        // With so few points, the surface would follow the ground itself.
        if sample.points.len() < 4 * UNKNOWNS {
            return even;
        }
        let starts = [even, even.refitted(sample, shades, false).0, Self::from_slopes(sample, shades)];
        let fits = starts.map(|start| start.settled(sample, shades));
        fits.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(even, |(light, _)| light)
    }

    /// Divides by the light the `levels` of one row, which lie at the places `across`.
    pub fn even_out(&self, down: f32, across: &[f32], levels: &mut [u16]) {
        let mut along = [0f32; DEGREE + 1];
        for (&factor, (power, term)) in self.0.iter().zip(powers()) {
            along[term] += factor as f32 * down.powi(power as i32);
        }
        dispatch!(Level::new(), _simd => for (level, &x) in levels.iter_mut().zip(across) {
            let log = along[0] + x * (along[1] + x * (along[2] + x * (along[3] + x * along[4])));
            *level = rounded(f32::from(*level) * exp(-log.clamp(-MOST_CHANGE, MOST_CHANGE)));
        });
    }

    /// The brightest light over the dimmest.
    pub fn contrast(&self, sample: &PixelSample) -> f64 {
        let grey = sample.flattened(&vec![WHITE / 8; sample.points.len()], self);
        let [least, most] =
            [grey.iter().min(), grey.iter().max()].map(|level| f64::from(*level.unwrap_or(&1)));
        most / least
    }

    /// Refitted until that gains nothing, and how badly it fits.
    fn settled(self, sample: &PixelSample, shades: &[u16]) -> (Self, f64) {
        let (mut light, mut misfit) = (self, f64::INFINITY);
        for _ in 0..MOST_TURNS {
            let before = misfit;
            (light, misfit) = light.refitted(sample, shades, true);
            if (before - misfit).abs() < LEAST_GAIN * sample.points.len() as f64 {
                break;
            }
        }
        (light, misfit)
    }

    /// A better light, and how badly this one fits: minus the log-likelihood of normal groups.
    fn refitted(self, sample: &PixelSample, shades: &[u16], has_two_kinds: bool) -> (Self, f64) {
        let flat = sample.flattened(shades, &self);
        let split = sample.split(&flat).filter(|_| has_two_kinds);
        let (mut blocks, mut kinds) =
            (vec![[PointSums::default(); 2]; BLOCKS * BLOCKS], [PointSums::default(); 2]);
        for ((&point, shade), &level) in sample.points.iter().zip(shades).zip(&flat) {
            if USABLE.contains(shade) {
                let kind = usize::from(split.is_some_and(|split| split.is_dark(level)));
                blocks[block_of(sample, point)][kind].add(sample.place(point), f32::from(level.max(1)).ln());
            }
        }
        blocks.iter().for_each(|block| kinds.iter_mut().zip(block).for_each(|(kind, pool)| kind.join(pool)));
        let mut equations = Equations::default();
        for (kind, pool) in blocks.iter().flat_map(|block| block.iter().enumerate()) {
            if pool.count > 0.0 {
                let mut terms = terms(pool.centre());
                terms[STEP] = kind as f64;
                equations.add(terms, pool.mean() - kinds[kind].mean(), pool.count / kinds[kind].variance());
            }
        }
        let change = equations.solved();
        let seen = kinds.iter().filter(|kind| kind.count > 0.0);
        let misfit = seen.map(|kind| kind.count * (kind.variance().sqrt() / kind.count).ln()).sum();
        (Self(array::from_fn(|term| self.0[term] + change[term])).centred(sample), misfit)
    }

    /// The surface with each block's median slope, which the edges of patches hardly move.
    fn from_slopes(sample: &PixelSample, shades: &[u16]) -> Self {
        const APART: usize = 3;
        let cols = sample.size.cols;
        let mut logs = vec![None; sample.size.cells() as usize];
        for (&(row, col), shade) in sample.points.iter().zip(shades) {
            logs[row * cols + col] = USABLE.contains(shade).then(|| f32::from(*shade).ln());
        }
        let mut equations = Equations::default();
        for (down, right) in [(APART, 0), (0, APART)] {
            let mut blocks = vec![Vec::new(); BLOCKS * BLOCKS];
            for &(row, col) in sample.points.iter().filter(|(_, col)| col + right < cols) {
                let next = logs.get((row + down) * cols + col + right).copied().flatten();
                let rise = next.zip(logs[row * cols + col]).map(|(next, own)| (next - own, (row, col)));
                blocks[block_of(sample, (row, col))].extend(rise);
            }
            for rises in blocks.iter_mut().filter(|rises| !rises.is_empty()) {
                let count = rises.len();
                let (rise, (row, col)) =
                    *rises.select_nth_unstable_by(count / 2, |a, b| a.0.total_cmp(&b.0)).1;
                let [from, to] = [(row, col), (row + down, col + right)]
                    .map(|point| terms(sample.place(point).map(f64::from)));
                equations.add(array::from_fn(|term| to[term] - from[term]), rise.into(), count as f64);
            }
        }
        Self(equations.solved()).centred(sample)
    }

    fn centred(mut self, sample: &PixelSample) -> Self {
        let mut blocks = vec![PointSums::default(); BLOCKS * BLOCKS];
        sample.points.iter().for_each(|&point| blocks[block_of(sample, point)].add(sample.place(point), 0.0));
        let log_at = |place| terms(place).iter().zip(self.0).map(|(term, factor)| term * factor).sum::<f64>();
        let seen = blocks.iter().filter(|block| block.count > 0.0);
        let total: f64 = seen.map(|block| block.count * log_at(block.centre())).sum();
        self.0[0] -= total / sample.points.len().max(1) as f64;
        self
    }
}

/// To within 0.05% for the powers that occur, and in a way that vectors can follow.
#[inline(always)]
fn exp(power: f32) -> f32 {
    let part = power / 64.0;
    (0..6).fold(1.0 + part * (1.0 + part / 2.0), |root, _| root * root)
}

fn block_of(sample: &PixelSample, point: (usize, usize)) -> usize {
    let [down, across] = sample.place(point).map(|place| ((place + 1.0) * (BLOCKS / 2) as f32) as usize);
    down * BLOCKS + across
}

/// Sums over some points.
#[derive(Clone, Copy, Default)]
struct PointSums {
    count: f64,
    places: [f64; 2],
    logs: f64,
    squares: f64,
}

impl PointSums {
    fn add(&mut self, place: [f32; 2], log: f32) {
        let log = f64::from(log);
        self.join(&Self { count: 1.0, places: place.map(f64::from), logs: log, squares: log * log });
    }

    fn join(&mut self, other: &Self) {
        self.count += other.count;
        self.places = [self.places[0] + other.places[0], self.places[1] + other.places[1]];
        self.logs += other.logs;
        self.squares += other.squares;
    }

    fn centre(&self) -> [f64; 2] {
        self.places.map(|sum| sum / self.count)
    }

    fn mean(&self) -> f64 {
        self.logs / self.count
    }

    fn variance(&self) -> f64 {
        (self.squares / self.count - self.mean().powi(2)).max(LEAST_VARIANCE)
    }
}

/// The normal equations of weighted least squares, each with its right-hand side.
#[derive(Default)]
struct Equations([(Terms, f64); UNKNOWNS]);

impl Equations {
    fn add(&mut self, terms: Terms, value: f64, weight: f64) {
        for ((row, side), own) in self.0.iter_mut().zip(terms) {
            row.iter_mut().zip(terms).for_each(|(sum, term)| *sum += weight * own * term);
            *side += weight * own * value;
        }
    }

    /// By Gauss-Jordan elimination. A slight ridge holds at 0 whatever the points do not decide.
    fn solved(mut self) -> Terms {
        let ridge = 1e-9 * (1.0 + (0..UNKNOWNS).map(|term| self.0[term].0[term]).sum::<f64>());
        (0..UNKNOWNS).for_each(|term| self.0[term].0[term] += ridge);
        for term in 0..UNKNOWNS {
            let (pivot, pivot_side) = self.0[term];
            for (_, (row, side)) in self.0.iter_mut().enumerate().filter(|&(other, _)| other != term) {
                let factor = row[term] / pivot[term];
                row.iter_mut().zip(pivot).for_each(|(own, pivot)| *own -= factor * pivot);
                *side -= factor * pivot_side;
            }
        }
        array::from_fn(|term| self.0[term].1 / self.0[term].0[term])
    }
}
