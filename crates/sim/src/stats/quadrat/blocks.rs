//! How the cover varies among small squares, as early-warning studies measure it.

use super::Quadrat;
use crate::grid::Grid;

const SIDE: usize = 4;
const CELLS: usize = SIDE * SIDE;

/// How many whole blocks of 4 x 4 cells hold 0, 1... 16 live ones.
pub struct Blocks([u64; CELLS + 1]);

impl Blocks {
    /// A block that the border or the study area cuts is left out.
    pub fn of(quadrat: &Quadrat) -> Self {
        let (across, mut blocks) = (quadrat.size().cols / SIDE, [0; CELLS + 1]);
        for top in (0..quadrat.size().rows / SIDE).map(|block| SIDE * block) {
            for (word, first) in (0..across).step_by(64 / SIDE).enumerate() {
                let stack =
                    |grid: &Grid| std::array::from_fn::<_, SIDE, _>(|down| grid.row(top + down)[word]);
                let live = stack(quadrat.cells()).map(ones_by_nibble);
                // A nibble has room for the sum of two rows, but not of four.
                let halves = [live[0] + live[1], live[2] + live[3]];
                let inside = quadrat.inside().map_or(u64::MAX, |inside| {
                    stack(inside).into_iter().fold(u64::MAX, |all, row| all & row)
                });
                for place in (0..(across - first).min(64 / SIDE)).map(|block| SIDE * block) {
                    let nibble = |word: u64| word >> place & 0xf;
                    blocks[(nibble(halves[0]) + nibble(halves[1])) as usize] +=
                        u64::from(nibble(inside) == 0xf);
                }
            }
        }
        Self(blocks)
    }

    fn count(&self) -> f64 {
        self.0.iter().sum::<u64>() as f64
    }

    fn central_moment(&self, power: i32) -> f64 {
        let mean_of = |value: &dyn Fn(f64) -> f64| {
            let covers = (0..=CELLS).map(|live| live as f64 / CELLS as f64);
            covers.zip(self.0).map(|(cover, blocks)| value(cover) * blocks as f64).sum::<f64>() / self.count()
        };
        let mean = mean_of(&|cover| cover);
        mean_of(&|cover| (cover - mean).powi(power))
    }

    /// The sample variance of their cover, if there are two.
    pub fn variance(&self) -> Option<f64> {
        (self.count() > 1.0).then(|| self.central_moment(2) * self.count() / (self.count() - 1.0))
    }

    /// The skewness of their cover, unless all have the same.
    pub fn skewness(&self) -> Option<f64> {
        self.variance().filter(|&variance| variance > 0.0)?;
        Some(self.central_moment(3) / self.central_moment(2).powf(1.5))
    }
}

fn ones_by_nibble(word: u64) -> u64 {
    let pairs = word - (word >> 1 & 0x5555_5555_5555_5555);
    (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_that_are_cut_are_left_out() {
        // Whole blocks of cover 1, 0 and 0, then one with a cell outside, and a strip.
        let rows = "####........#####  ####........##x##  ####........#####  ####........#####";
        let blocks = Blocks::of(&Quadrat::drawn(&format!("{rows} #################")));
        assert!((blocks.variance().unwrap() - 1.0 / 3.0).abs() < 1e-15);
        assert!((blocks.skewness().unwrap() - 0.5f64.sqrt()).abs() < 1e-15);
    }

    #[test]
    fn too_few_blocks_or_equal_ones_leave_a_measure_undefined() {
        let measures = |picture: &str| {
            let blocks = Blocks::of(&Quadrat::drawn(picture));
            (blocks.variance(), blocks.skewness())
        };
        assert_eq!(measures("#.# .#."), (None, None));
        assert_eq!(measures(&"##... ".repeat(4)), (None, None));
        assert_eq!(measures(&"#... ".repeat(12)), (Some(0.0), None));
    }
}
