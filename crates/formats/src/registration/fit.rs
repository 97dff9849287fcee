//! The robust fit of a similarity to the matched blocks of one level.

use super::blocks::{Match, matched};
use super::similarity::{Point, Similarity};
use super::view::{Level, View};
use sim::stats::regression::solve;

/// A block agrees with a similarity that misses it by less than this, in its level's pixels.
const TOLERANCE: f64 = 0.8;
/// The tolerance of each round of reweighting. It narrows, so that the fit settles on the majority.
const ROUNDS: [f64; 8] = [4.0, 3.0, 2.0, 1.5, 1.2, 1.0, TOLERANCE, TOLERANCE];
/// Holds the fit where it is in any direction that the blocks leave free.
const DAMPING: f64 = 0.3;

#[derive(Clone)]
pub struct Fit {
    pub similarity: Similarity,
    pub matches: Vec<Match>,
    /// The worth of all blocks that were looked for.
    pub compared: f64,
    /// That of the level.
    pub step: f64,
}

impl Fit {
    /// The matches near a similarity, which is left as it is.
    pub fn at(level: &Level, later: &View, similarity: Similarity) -> Self {
        let (matches, compared) = matched(level, later, similarity);
        Self { similarity, matches, compared, step: level.step }
    }

    /// Iteratively reweighted least squares, with Tukey's biweight.
    pub fn refined(mut self) -> Self {
        let (middle, radius) = spread(self.matches.iter().map(|own| (own.from, own.weight)));
        let radius = radius.max(self.step);
        for tolerance in ROUNDS {
            let (mut normal, mut pull) = (vec![vec![0.0; 4]; 4], [0.0; 4]);
            for own in &self.matches {
                let (weight, miss, arm) =
                    (self.vote_within(own, tolerance), self.miss(own), (own.from - middle) / radius);
                let effects = [arm, arm * Point::I, Point::ONE, Point::I];
                for (i, &effect) in effects.iter().enumerate() {
                    pull[i] += weight * product(own.tensor, effect, miss);
                    (0..=i).for_each(|j| normal[i][j] += weight * product(own.tensor, effect, effects[j]));
                }
            }
            (0..4).for_each(|i| normal[i][i] += DAMPING);
            let change = solve(&normal, &pull);
            let factor = self.similarity.factor() * (1.0 + Point::new(change[0], change[1]) / radius);
            let to = self.similarity.of(middle + Point::new(change[2], change[3]));
            self.similarity = Similarity::taking(middle, to, factor);
        }
        self
    }

    /// In the earlier picture.
    fn miss(&self, own: &Match) -> Point {
        (own.to - self.similarity.of(own.from)) / self.similarity.factor()
    }

    fn squared_miss(&self, own: &Match) -> f64 {
        2.0 * product(own.tensor, self.miss(own), self.miss(own))
    }

    fn vote_within(&self, own: &Match, tolerance: f64) -> f64 {
        own.weight * (1.0 - self.squared_miss(own) / (tolerance * self.step).powi(2)).max(0.0).powi(2)
    }

    /// From 0 to 1: how well a block supports the similarity.
    pub fn vote(&self, own: &Match) -> f64 {
        self.vote_within(own, TOLERANCE)
    }

    /// The same, but nothing for a straight edge, which would agree with any slide along itself.
    pub fn firm_vote(&self, own: &Match) -> f64 {
        let [xx, xy, yy] = own.tensor;
        self.vote(own) * (10.0 * (xx * yy - xy * xy) - 0.3).clamp(0.0, 1.0)
    }

    /// Whether the similarity puts a block visibly further than that from where it was found.
    pub fn misses(&self, own: &Match, distance: f64) -> bool {
        self.squared_miss(own) > distance * distance
    }

    pub fn support(&self) -> f64 {
        self.matches.iter().map(|own| self.firm_vote(own)).sum()
    }

    pub fn spread(&self) -> (Point, f64) {
        spread(self.matches.iter().map(|own| (own.from, self.vote(own))))
    }

    /// The standard error at that distance from the middle of the support.
    pub fn error(&self, distance: f64) -> f64 {
        let tolerance = 2.0 * TOLERANCE;
        let misses = self.matches.iter().map(|own| self.vote_within(own, tolerance) * self.squared_miss(own));
        let total = self.matches.iter().map(|own| self.vote_within(own, tolerance)).sum::<f64>().max(1e-9);
        misses.sum::<f64>().sqrt() / total * (distance / self.spread().1.max(self.step)).hypot(1.0)
    }
}

fn product([xx, xy, yy]: [f64; 3], a: Point, b: Point) -> f64 {
    xx * a.re * b.re + xy * (a.re * b.im + a.im * b.re) + yy * a.im * b.im
}

/// The centroid of weighted points, and their root mean square distance from it.
pub fn spread(points: impl Iterator<Item = (Point, f64)> + Clone) -> (Point, f64) {
    let total = points.clone().map(|(_, weight)| weight).sum::<f64>().max(1e-9);
    let middle = points.clone().map(|(point, weight)| point * weight).sum::<Point>() / total;
    (middle, (points.map(|(point, weight)| weight * (point - middle).norm_sqr()).sum::<f64>() / total).sqrt())
}
