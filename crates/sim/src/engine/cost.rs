//! What stepping costs. The unit is roughly a nanosecond of one core, but it counts work and never
//! time, so whatever is planned with it repeats exactly. A memo's experiments are, so these figures do not
//! follow the kernels' tuning.

use crate::grid::Size;
use crate::model::{Edges, Model, Update};

#[derive(Clone, Copy)]
pub struct Cost {
    start: u64,
    pub iteration: u64,
    /// Whether each cell draws from the one random stream, which is far slower than the kernels.
    pub is_serial: bool,
}

impl Cost {
    /// For a run of about this many iterations, over which an infinite board may grow.
    pub fn of(model: Model, size: Size, iterations: u64) -> Self {
        let typical = match model.edges() {
            Edges::Infinite => size.at(0, 0).grown(32 + iterations.min(1 << 20) as usize / 2).size,
            _ => size,
        };
        let per_cell = match (model.edges(), model.update(), size.rows) {
            (Edges::Torus, Update::InPlace, 1) => 60,
            _ if model.has_synchrony() => 4,
            _ => 0,
        };
        let per_row = match (model.chances(), model.update()) {
            (None, _) => 20 + 8 * typical.cols.div_ceil(512) as u64,
            (Some(_), Update::Synchronous) => 20 + 70 * size.cols.div_ceil(256) as u64,
            (Some(_), Update::InPlace) => 60 + 140 * size.cols.div_ceil(256) as u64,
        };
        Self {
            start: 2000 + 3 * size.cells() + 100 * size.rows as u64,
            iteration: 100 + typical.rows as u64 * per_row + per_cell * size.cells(),
            is_serial: model.has_synchrony(),
        }
    }

    /// Making a start and running it.
    pub fn of_run(model: Model, size: Size, iterations: u64) -> u64 {
        let Self { start, iteration, .. } = Self::of(model, size, iterations);
        start.saturating_add(iteration.saturating_mul(iterations))
    }
}
