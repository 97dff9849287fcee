//! A shift, a turn and a change of scale, worked out in complex numbers.

use sim::grid::Size;

/// x + iy, where x runs along a row and y runs down. The first pixel's centre is at (0.5, 0.5).
pub type Point = rustfft::num_complex::Complex64;

/// x' = a x - b y + right, and y' = b x + a y + down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similarity {
    pub a: f64,
    pub b: f64,
    pub right: f64,
    pub down: f64,
}

impl Similarity {
    pub const IDENTITY: Self = Self { a: 1.0, b: 0.0, right: 0.0, down: 0.0 };

    /// The one with that turn and scale that takes `from` to `to`.
    pub(super) fn taking(from: Point, to: Point, factor: Point) -> Self {
        let shift = to - factor * from;
        Self { a: factor.re, b: factor.im, right: shift.re, down: shift.im }
    }

    /// Its length is the scale, and its angle is the turn.
    pub(super) fn factor(self) -> Point {
        Point::new(self.a, self.b)
    }

    pub(super) fn of(self, point: Point) -> Point {
        self.factor() * point + Point::new(self.right, self.down)
    }

    /// The furthest apart that the two put any point of a picture.
    pub(super) fn distance(self, other: Self, size: Size) -> f64 {
        let far = 2.0 * centre(size);
        let corners = [Point::ZERO, Point::new(far.re, 0.0), Point::new(0.0, far.im), far];
        corners.iter().map(|&corner| (self.of(corner) - other.of(corner)).norm()).fold(0.0, f64::max)
    }
}

pub fn centre(size: Size) -> Point {
    Point::new(size.cols as f64, size.rows as f64) / 2.0
}

pub fn pixel((row, col): (usize, usize)) -> Point {
    Point::new(col as f64 + 0.5, row as f64 + 0.5)
}
