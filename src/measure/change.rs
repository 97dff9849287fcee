//! How much, and how fast, a plot changed between two visits, on the ground that both show.

use serde::Serialize;

use sim::error::Result;
use sim::stats::quadrat::{Overlap, Quadrat, Shift};

/// Patches are solid from this Moran's I on. Below it, growth fills gaps more than it moves an edge.
const SOLID: f64 = 0.6;

/// In cells, and in the series' unit of time.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Change {
    /// The earlier file's place among the inputs.
    pub since: usize,
    pub elapsed: f64,
    #[serde(skip)]
    pub overlap: Overlap,
    /// The net gain in each unit of time.
    pub rate: f64,
    /// Outwards.
    pub edge_speed: Option<f64>,
    /// Negative for a halving.
    pub doubling_time: Option<f64>,
}

impl Change {
    pub fn of(since: usize, before: &Quadrat, after: &Quadrat, elapsed: f64) -> Result<Self> {
        let overlap = Overlap::of(before, after, Shift::NONE);
        let (first, second) = (overlap.first as f64, overlap.second as f64);
        let solid_edges = |own: &Quadrat, other: &Quadrat| {
            let shared = own.with_cells(own.cells().try_clone()?)?.within(other.inside())?;
            Result::Ok(if shared.morans_i()? >= Some(SOLID) { Some(shared.edges()? as f64) } else { None })
        };
        // Counted along rows and columns, a curved edge is 4 / pi times its true length.
        let length = solid_edges(before, after)?
            .zip(solid_edges(after, before)?)
            .map(|(a, b)| std::f64::consts::FRAC_PI_4 * a.midpoint(b));
        let doubling_time = elapsed * std::f64::consts::LN_2 / (second / first).ln();
        Ok(Self {
            since,
            elapsed,
            overlap,
            rate: (second - first) / elapsed,
            edge_speed: length
                .map(|length| (second - first) / length / elapsed)
                .filter(|speed| speed.is_finite()),
            doubling_time: (first > 0.0 && second > 0.0 && first != second).then_some(doubling_time),
        })
    }
}
