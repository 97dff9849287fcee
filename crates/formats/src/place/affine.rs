//! Maps from one plane to another that keep straight lines.

use serde::Serialize;

/// `[a, b, c, d, e, f]` takes x and y to `a x + b y + c` and `d x + e y + f`, as rasterio has it. In a raster x runs
/// along a row and y down a column, from the outer corner of the first cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Affine(pub [f64; 6]);

impl Affine {
    pub const IDENTITY: Self = Self::shift(0.0, 0.0);

    pub const fn shift(x: f64, y: f64) -> Self {
        Self([1.0, 0.0, x, 0.0, 1.0, y])
    }

    pub fn scaling(x: f64, y: f64) -> Self {
        Self([x, 0.0, 0.0, 0.0, y, 0.0])
    }

    #[inline]
    pub fn at(&self, x: f64, y: f64) -> (f64, f64) {
        let [a, b, c, d, e, f] = self.0;
        (a * x + b * y + c, d * x + e * y + f)
    }

    /// What comes of applying `first`, and then this.
    pub fn after(self, Self([g, h, i, j, k, l]): Self) -> Self {
        let ([a, b, _, d, e, _], (c, f)) = (self.0, self.at(i, l));
        Self([a * g + b * j, a * h + b * k, c, d * g + e * j, d * h + e * k, f])
    }

    pub fn inverse(self) -> Self {
        let [a, b, c, d, e, f] = self.0;
        let area = a * e - b * d;
        Self([e / area, -b / area, 0.0, -d / area, a / area, 0.0]).after(Self::shift(-c, -f))
    }

    /// The width and the height that it gives a cell.
    pub fn sides(&self) -> (f64, f64) {
        (self.0[0].hypot(self.0[3]), self.0[1].hypot(self.0[4]))
    }

    pub fn is_sound(&self) -> bool {
        self.0.iter().chain(&self.inverse().0).all(|number| number.is_finite())
    }
}
