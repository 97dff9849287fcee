//! What is prepared once for each photograph: a band-passed pyramid, and the blocks to match in it.

use super::blocks::{self, Block};
use super::keypoints::{self, Keypoint};
use super::similarity::{Point, centre};
use sim::grid::Size;
use sim::plane::Plane;
use std::ops::Mul;
use std::sync::OnceLock;

/// They give the three bands the same noise.
const WEIGHTS: [f32; 3] = [1.73, 0.71, 0.82];
/// A level's detail is what a smoothing this wide takes away.
const COARSE: usize = 3;
const SHORTEST_SIDE: usize = 24;
const SHORTEST_HALVED_SIDE: usize = 48;
const SKETCH_PIXELS: u64 = 70_000;
/// A border is a step in lightness of this much, along nearly all of a side and close to it.
const BORDER_STEP: f32 = 0.1;

pub struct View {
    pub(super) size: Size,
    /// The finest comes first. A picture that is too small to register has none.
    pub(super) levels: Vec<Level>,
    /// The colours at a small size, and the side of one of their pixels.
    pub(super) sketch: Option<([Plane; 3], f64)>,
}

pub(super) struct Level {
    /// The side of one of its pixels, in those of the view.
    pub step: f64,
    pub detail: [Plane; 3],
    pub blocks: Vec<Block>,
    inside: Option<Plane>,
    keypoints: OnceLock<Vec<Keypoint>>,
}

impl View {
    /// Of log lightness, redness and yellowness. `inside` tells, row by row, which pixels belong to the plot.
    pub fn of(mut bands: [Plane; 3], inside: Option<Vec<bool>>) -> Self {
        let size = bands[0].size;
        let mut view = Self { size, levels: Vec::new(), sketch: None };
        if size.rows.min(size.cols) < SHORTEST_SIDE {
            return view;
        }
        let mut inside = usable(&bands[0], inside);
        let (mut step, mut side) = (1.0, size.rows.min(size.cols));
        while view.levels.is_empty() || side >= SHORTEST_HALVED_SIDE {
            let fine = smoothed(&bands, inside.as_ref(), 1);
            let mut detail = smoothed(&fine, inside.as_ref(), COARSE);
            for ((detail, fine), weight) in detail.iter_mut().zip(&fine).zip(WEIGHTS) {
                detail
                    .values
                    .iter_mut()
                    .zip(&fine.values)
                    .for_each(|(own, fine)| *own = weight * (fine - *own));
            }
            if bands[0].size.cells() <= SKETCH_PIXELS || side / 2 < SHORTEST_HALVED_SIDE {
                let weighted = |band: usize| bands[band].map(|value| WEIGHTS[band] * value);
                view.sketch.get_or_insert_with(|| ([0, 1, 2].map(weighted), step));
            }
            let halved = inside.as_ref().map(|inside| inside.halved().map(f32::floor));
            let mut level = Level { step, detail, inside, blocks: Vec::new(), keypoints: OnceLock::new() };
            level.blocks = blocks::chosen(&level);
            view.levels.push(level);
            (bands, inside, step, side) = (fine.each_ref().map(Plane::halved), halved, 2.0 * step, side / 2);
        }
        view
    }

    /// Whether there is anything in it to line up by.
    pub fn has_features(&self) -> bool {
        self.levels.iter().any(|level| !level.blocks.is_empty())
    }

    /// The level whose pixels come closest to that side.
    pub(super) fn level_near(&self, step: f64) -> &Level {
        &self.levels[(step.log2().round() as usize).min(self.levels.len() - 1)]
    }
}

/// One where a pixel is inside and not on a border, which would stay in place when the camera moves.
fn usable(light: &Plane, inside: Option<Vec<bool>>) -> Option<Plane> {
    let (size @ Size { rows, cols }, at) = (light.size, |row: usize, col: usize| light.row(row)[col]);
    let width = |across: usize, along: usize, at: &dyn Fn(usize, usize) -> f32| {
        let is_step = |&depth: &usize| {
            let steps =
                (0..along).filter(|&place| (at(depth, place) - at(depth + 2, place)).abs() > BORDER_STEP);
            4 * steps.count() > 3 * along
        };
        (0..across / 8).rfind(is_step).map_or(0, |depth| depth + 2)
    };
    let down = width(rows, cols, &at)..rows - width(rows, cols, &|depth, col| at(rows - 1 - depth, col));
    let across = width(cols, rows, &|depth, row| at(row, depth))
        ..cols - width(cols, rows, &|depth, row| at(row, cols - 1 - depth));
    (inside.is_some() || Size::new(down.len(), across.len()) != size).then(|| {
        let is_usable = |(row, col)| {
            down.contains(&row)
                && across.contains(&col)
                && inside.as_ref().is_none_or(|own| own[row * cols + col])
        };
        Plane { size, values: size.places().map(|place| f32::from(is_usable(place))).collect() }
    })
}

/// Of what is inside only, so that the plot's boundary shows no edge. What is outside becomes zero.
fn smoothed(bands: &[Plane; 3], inside: Option<&Plane>, spacing: usize) -> [Plane; 3] {
    let Some(inside) = inside else { return bands.each_ref().map(|band| band.smoothed(spacing)) };
    let gains = inside.with(&inside.smoothed(spacing), |own, share| own / share.max(1e-3));
    bands.each_ref().map(|band| band.with(inside, f32::mul).smoothed(spacing).with(&gains, f32::mul))
}

impl Level {
    pub fn size(&self) -> Size {
        self.detail[0].size
    }

    /// Points are in the level's own pixels, here and in [`Self::at`].
    pub fn holds(&self, point: Point) -> bool {
        let far = 2.0 * centre(self.size());
        (0.0..=far.re).contains(&point.re)
            && (0.0..=far.im).contains(&point.im)
            && self.inside.as_ref().is_none_or(|inside| sample(inside, point) > 0.5)
    }

    #[inline]
    pub fn at(&self, point: Point) -> [f32; 3] {
        sample_each(&self.detail, point)
    }

    /// Found when first asked for, since a still camera needs none.
    pub fn keypoints(&self) -> &[Keypoint] {
        self.keypoints.get_or_init(|| keypoints::of(self))
    }
}

pub fn sample(plane: &Plane, point: Point) -> f32 {
    sample_each(std::array::from_ref(plane), point)[0]
}

/// Bilinear, of planes of one size with at least two rows and columns. The edges are repeated.
#[inline(always)]
fn sample_each<const N: usize>(planes: &[Plane; N], point: Point) -> [f32; N] {
    let split = |place: f64, count: usize| {
        let first = ((place - 0.5) as i32).min(count as i32 - 2).max(0);
        (first as usize, ((place - 0.5) as f32 - first as f32).clamp(0.0, 1.0))
    };
    let Size { rows, cols } = planes[0].size;
    let ((left, across), (top, down)) = (split(point.re, cols), split(point.im, rows));
    let mut samples = [0.0; N];
    for (sample, plane) in samples.iter_mut().zip(planes) {
        let near = &plane.values[top * cols + left..][..cols + 2];
        let upper = near[0] + across * (near[1] - near[0]);
        *sample = upper + down * (near[cols] + across * (near[cols + 1] - near[cols]) - upper);
    }
    samples
}

/// Summed in lanes, which vectors can follow. The lengths are multiples of eight.
#[inline]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum()
}
