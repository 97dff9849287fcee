//! What one cell counts in an iteration.

use serde::Serialize;

use crate::grid::Grid;
use crate::model::{Model, Update};

/// A cell's surroundings, and what the rule makes of them.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Vicinity {
    /// The cell in the middle, its neighbours around it, and `None` for what is not counted.
    pub cells: [[Option<bool>; 3]; 3],
    pub live_neighbours: usize,
    pub alive_after: bool,
}

impl Vicinity {
    /// What a cell counts in the iteration that turns `before` into `after`.
    pub fn of(cell: (usize, usize), model: Model, before: &Grid, after: &Grid) -> Self {
        let (size, edges, alive) = (before.size(), model.edges(), before.get(cell.0, cell.1));
        let is_rewritten = |place| model.update() == Update::InPlace && place < cell;
        let state =
            |place: (usize, usize)| if is_rewritten(place) { after } else { before }.get(place.0, place.1);
        let mut cells = [[None; 3]; 3];
        for &(down, right) in model.rule().neighbourhood().offsets() {
            let place =
                edges.neighbour(cell.0, down, size.rows).zip(edges.neighbour(cell.1, right, size.cols));
            cells[(1 + down) as usize][(1 + right) as usize] = Some(place.is_some_and(state));
        }
        let live_neighbours = cells.iter().flatten().filter(|&&state| state == Some(true)).count();
        cells[1][1] = Some(alive);
        Self { cells, live_neighbours, alive_after: model.rule().next_state(alive, live_neighbours) }
    }
}
