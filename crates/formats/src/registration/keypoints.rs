//! A guess from oriented patches around blobs. It needs little unchanged ground, as long as that has texture.

use super::similarity::{Point, Similarity, pixel};
use super::view::{Level, dot};
use sim::grid::Size;

const MOST_KEYPOINTS: f64 = 450.0;
/// A patch is sampled at every other pixel within this many samples of its centre.
const RADIUS: usize = 3;
const BEST_PAIRS: usize = 120;
const FEWEST_INLIERS: usize = 4;
/// In the level's pixels.
const TOLERANCE: f64 = 2.5;
/// In radians.
const TURN_TOLERANCE: f64 = 0.4;

pub struct Keypoint {
    /// In the view's pixels.
    place: Point,
    direction: Point,
    /// Of unit length.
    patch: Vec<f32>,
}

/// The strongest extremum of the detail in each cell of a grid.
pub fn of(level: &Level) -> Vec<Keypoint> {
    let (size, [light, red, yellow]) = (level.size(), &level.detail);
    let energy = light.with(red, |a, b| a * a + b * b).with(yellow, |sum, own| sum + own * own);
    let at = |(row, col): (usize, usize)| energy.row(row)[col];
    let is_peak = |&(row, col): &(usize, usize)| {
        at((row, col)) > 0.0
            && Size::new(3, 3).places().all(|(r, c)| at((row + r - 1, col + c - 1)) <= at((row, col)))
    };
    let (side, margin) = (((size.cells() as f64 / MOST_KEYPOINTS).sqrt() as usize).max(5), 2 * RADIUS);
    let offsets = Size::new(2 * RADIUS + 1, 2 * RADIUS + 1).places();
    let offsets =
        offsets.map(|(row, col)| 2.0 * Point::new(col as f64 - RADIUS as f64, row as f64 - RADIUS as f64));
    let disc: Vec<Point> = offsets.filter(|offset| offset.norm() < (margin + 1) as f64).collect();
    let cells = Size::new((size.rows - 2 * margin) / side, (size.cols - 2 * margin) / side).places();
    let found = cells.filter_map(|(row, col)| {
        let places =
            Size::new(side, side).places().map(|(r, c)| (margin + row * side + r, margin + col * side + c));
        let place = pixel(places.filter(is_peak).max_by(|&a, &b| at(a).total_cmp(&at(b)))?);
        let colour = level.at(place);
        let likeness = |offset| level.at(place + offset).iter().zip(colour).map(|(a, b)| a * b).sum::<f32>();
        let moment: Point = disc.iter().map(|&offset| offset * f64::from(likeness(offset))).sum();
        let direction = Point::cis(moment.arg());
        let mut patch: Vec<f32> =
            disc.iter().flat_map(|offset| level.at(place + direction * offset)).collect();
        patch.resize(patch.len().next_multiple_of(8), 0.0);
        let length = dot(&patch, &patch).sqrt().max(f32::MIN_POSITIVE);
        patch.iter_mut().for_each(|value| *value /= length);
        Some(Keypoint { place: place * level.step, direction, patch })
    });
    found.collect()
}

/// The move that most pairs of like keypoints agree on. Every two of the most distinctive pairs propose one.
pub fn guess(
    earlier: &Level,
    later: &Level,
    is_plausible: impl Fn(Similarity) -> bool,
) -> Option<Similarity> {
    let tolerance = TOLERANCE * later.step;
    let mut pairs: Vec<_> =
        earlier.keypoints().iter().filter_map(|own| nearest(own, later.keypoints())).collect();
    // What stayed in place is weighed elsewhere, and a timestamp would outvote the ground here.
    pairs.retain(|(_, own, other)| (own.place - other.place).norm() > tolerance / 2.0);
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let best = &pairs[..pairs.len().min(BEST_PAIRS)];
    let agrees = |guess: Similarity, (_, own, other): &(f32, &Keypoint, &Keypoint)| {
        (guess.of(own.place) - other.place).norm_sqr() < tolerance * tolerance
            && (guess.factor() * own.direction / other.direction).arg().abs() < TURN_TOLERANCE
    };
    let twos =
        best.iter().enumerate().flat_map(|(i, first)| best[..i].iter().map(move |second| (first, second)));
    let guesses = twos.filter_map(|(first, second)| {
        let factor = (first.2.place - second.2.place) / (first.1.place - second.1.place);
        let guess = Similarity::taking(first.1.place, first.2.place, factor);
        (is_plausible(guess) && agrees(guess, first) && agrees(guess, second)).then_some(guess)
    });
    let counted = guesses.map(|guess| (pairs.iter().filter(|pair| agrees(guess, pair)).count(), guess));
    counted.max_by_key(|own| own.0).filter(|own| own.0 >= FEWEST_INLIERS).map(|own| own.1)
}

/// The most alike of `others`, and its distance as a share of the runner-up's.
fn nearest<'a>(own: &'a Keypoint, others: &'a [Keypoint]) -> Option<(f32, &'a Keypoint, &'a Keypoint)> {
    let (mut best, mut least, mut second) = (None, 2.0, 2.0f32);
    for other in others {
        let distance = 1.0 - dot(&own.patch, &other.patch);
        second = second.min(distance.max(least));
        if distance < least {
            (best, least) = (Some(other), distance);
        }
    }
    Some((least / second.max(1e-6), own, best?))
}
