//! What a test of clumping means.

use crate::model::named::named;

/// Each one-sided test is at this level.
const SIGNIFICANCE: f64 = 0.05;
/// With fewer live cells than this, or fewer empty ones, a board has no texture.
const FEWEST_TESTED: u64 = 10;

named! {
    /// A board beside its own cells shuffled.
    Dispersion { Clumped, Dispersed, Chance, Untestable }
}

impl Dispersion {
    /// Cells on a border have fewer neighbours, which alone can make a board beat its shuffles.
    /// Moran's I then has the wrong sign.
    pub fn of(rarer_cells: u64, morans_i: f64, p: [f64; 2]) -> Self {
        match p.map(|p| p <= SIGNIFICANCE) {
            _ if rarer_cells < FEWEST_TESTED => Self::Untestable,
            [false, false] => Self::Chance,
            [true, _] if morans_i > 0.0 => Self::Clumped,
            [_, true] if morans_i < 0.0 => Self::Dispersed,
            _ => Self::Untestable,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn textures() {
        use Dispersion::*;
        let at = |(morans_i, p)| Dispersion::of(10, morans_i, p);
        let cases = [(0.1, [0.05, 0.96]), (0.1, [0.051, 0.95]), (-0.1, [0.95, 0.051]), (-0.1, [0.96, 0.05])];
        assert_eq!(cases.map(at), [Clumped, Chance, Chance, Dispersed]);
        assert_eq!([(0.0, [0.01, 1.0]), (0.0, [1.0, 0.01])].map(at), [Untestable; 2]);
        assert_eq!(Dispersion::of(9, 0.9, [0.001, 1.0]), Untestable);
    }
}
