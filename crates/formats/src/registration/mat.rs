//! A rough split of both pictures into mat and ground, by which growth is told from a move.

use super::fit::spread;
use super::similarity::{Point, Similarity, centre, pixel};
use super::view::{View, sample};
use sim::grid::Size;
use sim::plane::Plane;
use std::f64::consts::PI;

/// A patch with this share of the mat is a lone colony, unless it lies along that share of the frame.
const LONE_SHARE: f64 = 0.85;
const LONE_FRAME_SHARE: f32 = 0.25;
/// A change is growth or dieback when the lesser of gain and loss is below this share of the greater.
const NESTED_SHARE: f32 = 0.1;
/// A patch is round when this share of it lies in the disc of its own area.
const ROUND_SHARE: f64 = 0.95;
/// A round colony has left its ground when its edge has drawn back by this share of its radius.
const LEFT_SHARE: f64 = 0.15;
/// Of its radius, from one picture to the next.
const COLONY_GROWTH: std::ops::Range<f64> = 0.95..2.0;

pub struct Sketch {
    /// The side of one of its pixels, in those of the view.
    pub step: f64,
    /// The colour along the axis on which the two pictures vary most.
    pub tone: Plane,
    pub inside: Plane,
    /// One on the mat, and zero on the ground.
    mat: Plane,
    /// The pixels of the only patch, if there is just one.
    colony: Option<Vec<Point>>,
}

impl Sketch {
    pub fn of(views: [&View; 2]) -> Option<[Self; 2]> {
        let axis = principal_axis(views);
        let [earlier, later] = views.map(|view| {
            let ([light, red, yellow], step) = view.sketch.as_ref()?;
            let tone = light
                .with(red, |a, b| axis[0] * a + axis[1] * b)
                .with(yellow, |sum, own| sum + axis[2] * own);
            let (size, level) = (tone.size, view.level_near(*step));
            let inside = Plane {
                size,
                values: size.places().map(|place| f32::from(level.holds(pixel(place)))).collect(),
            };
            let shares = inside.smoothed(1);
            let smooth = tone.with(&inside, |own, share| own * share).smoothed(1);
            let mat = split(&smooth.with(&shares, |sum, share| sum / share.max(1e-3)), &inside);
            Some(Self { step: *step, tone, inside, mat, colony: None })
        });
        let mut both = [earlier?, later?];
        // The ground is what lies along most of the frame.
        let is_inverted = both.iter().map(Self::frame_share).sum::<f32>() > 1.0;
        for sketch in &mut both {
            sketch.mat =
                sketch.mat.with(&sketch.inside, |own, share| share * (own - f32::from(is_inverted)).abs());
            sketch.colony = lone_patch(&sketch.mat).filter(|_| sketch.frame_share() < LONE_FRAME_SHARE);
        }
        Some(both)
    }

    fn frame_share(&self) -> f32 {
        let rows = (0..self.mat.size.rows).filter_map(|row| {
            let mut known = self.mat.row(row).iter().zip(self.inside.row(row)).filter(|own| *own.1 > 0.0);
            Some((known.next()?.0 + known.next_back()?.0) / 2.0)
        });
        rows.clone().sum::<f32>() / rows.count().max(1) as f32
    }

    pub fn is_lone(&self) -> bool {
        self.colony.is_some()
    }

    pub fn is_mat(&self, point: Point) -> bool {
        sample(&self.mat, point / self.step) > 0.5
    }

    /// The direction in which the mat lies, if its outline crosses the square of that reach around the point.
    pub fn facing(&self, point: Point, reach: f64) -> Option<Point> {
        const PROBES: Size = Size::new(9, 9);
        let ways = PROBES.places().map(|place| (pixel(place) - centre(PROBES)) / (PROBES.cols / 2) as f64);
        let on_mat = ways.filter(|way| self.is_mat(point + way * reach));
        let (count, sum) = on_mat.fold((0, Point::ZERO), |(count, sum), way| (count + 1, sum + way));
        (1..PROBES.cells()).contains(&count).then(|| sum / sum.norm().max(1.0))
    }

    /// True if the mat, left where it lies, only gained ground, and false if it only lost it.
    pub fn spreading(&self, later: &Self) -> Option<bool> {
        if self.mat.size != later.mat.size {
            return None;
        }
        // Smoothed and squared, so that stray pixels along an outline count for little.
        let change = later.mat.with(&self.mat, |after, before| after - before).smoothed(1);
        let [gained, lost] = [1.0, -1.0].map(|sign| change.map(|own| (sign * own).max(0.0).powi(2)).mean());
        (gained.min(lost) < NESTED_SHARE * gained.max(lost)).then_some(gained > lost)
    }

    /// A round colony grows about its centre. So if it has left ground on one side, its plate was moved.
    pub fn colony_shift(&self, later: &Self) -> Option<Similarity> {
        let [(from, before), (to, after)] = [self.disc()?, later.disc()?];
        let (shift, least) = ((to - from).norm(), before.min(after));
        let has_left = shift > (after - before).abs() + LEFT_SHARE * least;
        let is_same_colony = shift < least && COLONY_GROWTH.contains(&(after / before));
        (has_left && is_same_colony).then(|| Similarity::taking(from, to, Point::ONE))
    }

    /// The centre and radius of a lone colony that is round.
    fn disc(&self) -> Option<(Point, f64)> {
        let colony = self.colony.as_ref()?;
        let (middle, radius) =
            (spread(colony.iter().map(|&point| (point, 1.0))).0, (colony.len() as f64 / PI).sqrt());
        let within = colony.iter().filter(|&point| (point - middle).norm() < radius).count();
        (within as f64 > ROUND_SHARE * colony.len() as f64)
            .then_some((middle * self.step, radius * self.step))
    }
}

/// Of the coarsest detail, by power iteration.
fn principal_axis(views: [&View; 2]) -> [f32; 3] {
    let levels = || views.iter().filter_map(|view| view.levels.last());
    let moment = |i: usize, j: usize| {
        levels().map(|own| own.detail[i].with(&own.detail[j], |a, b| a * b).mean()).sum()
    };
    let moments: [[f32; 3]; 3] = [0, 1, 2].map(|i| [0, 1, 2].map(|j| moment(i, j)));
    (0..20).fold([0.8, 0.5, 0.3], |axis, _| {
        let next = moments.map(|row| row[0] * axis[0] + row[1] * axis[1] + row[2] * axis[2]);
        next.map(|part| part / next[0].hypot(next[1]).hypot(next[2]).max(f32::MIN_POSITIVE))
    })
}

/// One above the isodata threshold, which lies midway between the means of its two sides.
fn split(tone: &Plane, inside: &Plane) -> Plane {
    let known = || tone.values.iter().zip(&inside.values).filter(|own| *own.1 > 0.0).map(|own| *own.0);
    let extremes = known().fold(f32::MAX, f32::min) + known().fold(f32::MIN, f32::max);
    let threshold = (0..6).fold(extremes / 2.0, |threshold, _| {
        let mut sides = [(0.0, 1e-6); 2];
        for value in known() {
            let side = &mut sides[usize::from(value > threshold)];
            *side = (side.0 + value, side.1 + 1.0);
        }
        sides.iter().map(|(sum, count)| sum / count / 2.0).sum()
    });
    tone.map(|value| f32::from(value > threshold))
}

/// The one patch that holds nearly all of the mat, with its hollows filled along each row.
fn lone_patch(mat: &Plane) -> Option<Vec<Point>> {
    let (size, mut unseen) = (mat.size, mat.values.clone());
    let least = LONE_SHARE * f64::from(mat.mean()) * unseen.len() as f64;
    size.places().find_map(|start| {
        let mut take = |(row, col): (usize, usize)| {
            row < size.rows && col < size.cols && std::mem::take(&mut unseen[row * size.cols + col]) > 0.0
        };
        let (mut patch, mut next) = (take(start).then(|| vec![start])?, 0);
        while let Some(&(row, col)) = patch.get(next) {
            let around =
                [(row + 1, col), (row, col + 1), (row.wrapping_sub(1), col), (row, col.wrapping_sub(1))];
            patch.extend(around.into_iter().filter(|&place| take(place)));
            next += 1;
        }
        (patch.len() as f64 > least).then(|| {
            patch.sort_unstable();
            let rows = patch.chunk_by(|a, b| a.0 == b.0);
            rows.flat_map(|row| (row[0].1..=row[row.len() - 1].1).map(|col| pixel((row[0].0, col)))).collect()
        })
    })
}
