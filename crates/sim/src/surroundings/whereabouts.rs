//! Where a forecast expects a mat to gain, and to lose.

use serde::Serialize;

use super::distance::{self, FARTHEST, SIDE};
use crate::error::Result;
use crate::stats::quadrat::Quadrat;

/// The distance need take in no more than this share of the change.
const MOST: f64 = 0.8;
const NINTHS: [&str; 9] = [
    "top left",
    "top middle",
    "top right",
    "middle left",
    "middle",
    "middle right",
    "bottom left",
    "bottom middle",
    "bottom right",
];

#[derive(Debug, Serialize)]
pub struct Whereabouts {
    /// The share of the plot that is expected to change in this way.
    pub share: f64,
    /// The distance from the mat's edge, in cells, that best parts likelier ground from less likely.
    pub within: usize,
    /// The mean chance of the change within it, and beyond it if any cell is.
    pub near: f64,
    pub far: Option<f64>,
    /// The ninth of the map that has most of it, and its share of it.
    pub ninth: &'static str,
    pub in_ninth: f64,
    /// That ninth's share of the cells that could change so.
    #[serde(skip)]
    pub fair_share: f64,
}

impl Whereabouts {
    /// Of gains and of losses, unless less than a cell of one is expected. `chances` of being alive are row by row.
    pub fn of(chances: &[f64], now: &Quadrat) -> Result<[Option<Self>; 2]> {
        let (size, distances) = (now.size(), distance::to_other_state(now)?);
        // The cells at each distance, and the changes that are expected of them.
        let mut rings = [(); 2].map(|()| vec![[0.0; 2]; usize::from(FARTHEST / SIDE) + 1]);
        let (mut ninths, thirds) =
            ([[[0.0; 2]; 9]; 2], Vec::from_iter((0..size.cols).map(|col| third(col, size.cols))));
        for (row, (chances, distances)) in
            chances.chunks(size.cols).zip(distances.chunks(size.cols)).enumerate()
        {
            let first = 3 * third(row, size.rows);
            for col in (0..size.cols).filter(|&col| now.inside().is_none_or(|inside| inside.get(row, col))) {
                let state = usize::from(now.cells().get(row, col));
                let change = (chances[col] - state as f64).abs();
                let ring = &mut rings[state][usize::from(distances[col].div_ceil(SIDE))];
                for [cells, changes] in [ring, &mut ninths[state][first + thirds[col]]] {
                    (*cells, *changes) = (*cells + 1.0, *changes + change);
                }
            }
        }
        Ok([0, 1].map(|state| Self::among(&rings[state], ninths[state], now.domain().count())))
    }

    fn among(rings: &[[f64; 2]], ninths: [[f64; 2]; 9], plot: u64) -> Option<Self> {
        let sum = |rings: &[[f64; 2]]| {
            rings.iter().fold([0.0; 2], |sum, ring| [sum[0] + ring[0], sum[1] + ring[1]])
        };
        let [cells, total] = Some(sum(rings)).filter(|all| all[1] >= 1.0)?;
        let excesses = rings.iter().scan(0.0, |excess, ring| {
            *excess += ring[1] - ring[0] * total / cells;
            Some(f64::abs(*excess))
        });
        // Faint chances far out would otherwise stretch it.
        let farthest = (0..rings.len()).find(|&last| sum(&rings[..=last])[1] >= MOST * total)?;
        let occupied = excesses.enumerate().take(farthest + 1).filter(|&(ring, _)| rings[ring][0] > 0.0);
        let within = occupied.max_by(|a, b| a.1.total_cmp(&b.1))?.0;
        let (near, far) = (sum(&rings[..=within]), sum(&rings[within + 1..]));
        let (ninth, most) = NINTHS.into_iter().zip(ninths).max_by(|a, b| a.1[1].total_cmp(&b.1[1]))?;
        Some(Self {
            share: total / plot as f64,
            within,
            near: near[1] / near[0],
            far: (far[0] > 0.0).then(|| far[1] / far[0]),
            ninth,
            in_ninth: most[1] / total,
            fair_share: most[0] / cells,
        })
    }
}

/// By the middle of the cell.
fn third(place: usize, length: usize) -> usize {
    3 * (2 * place + 1) / (2 * length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gains_lie_beside_the_mat_and_no_loss_is_expected() {
        let chances = [0.125, 0.125, 0.25, 1.0, 1.0, 1.0];
        let [Some(gain), None] = Whereabouts::of(&chances, &Quadrat::drawn("....##")).unwrap() else {
            panic!()
        };
        assert_eq!((gain.share, gain.within, gain.near, gain.far), (0.25, 1, 1.0, Some(0.5 / 3.0)));
        assert_eq!((gain.ninth, gain.in_ninth), ("middle", 1.25 / 1.5));
    }
}
