//! A worked example: one real cell of the first iteration.

use serde::Serialize;

use crate::error::Result;
use crate::grid::Grid;
use crate::model::{Edges, Model, Update};
use crate::study::Experiment;

/// A cell's surroundings, and what the rule makes of them.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct View {
    /// The cell in the middle, its neighbours around it, and `None` for what is not counted.
    pub cells: [[Option<bool>; 3]; 3],
    pub live_neighbours: usize,
    pub alive_after: bool,
}

impl View {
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

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Example {
    pub row: i64,
    pub col: i64,
    pub alive_before: bool,
    pub at_start: View,
    /// What the cell sees in place, when that changes its fate.
    pub in_its_turn: Option<View>,
}

/// The first cell for which rewriting in place matters, or else the first that changes at all.
pub fn find(model: Model, start: &Grid) -> Result<Option<Example>> {
    if model.edges() == Edges::Infinite {
        let roomy = Some(start.frame().grown(1)).filter(|frame| frame.size.checked().is_ok());
        return find(model.with_edges(Edges::Dead)?, &start.reframed(roomy.unwrap_or(start.frame()))?);
    }
    let stepped = |update| {
        Experiment::given(Model::new(model.rule(), update, model.edges())?, start.try_clone()?, 0).board_at(1)
    };
    let at_once = stepped(Update::Synchronous)?;
    let in_place = (model.update() == Update::InPlace).then(|| stepped(Update::InPlace)).transpose()?;
    let telling = in_place.as_ref().and_then(|in_place| in_place.first_difference(&at_once));
    let Some(cell) = telling.or_else(|| start.first_difference(&at_once)) else { return Ok(None) };

    let (row, col) = (start.frame().top + cell.0 as i64, start.frame().left + cell.1 as i64);
    let (at_start, in_its_turn) = (
        View::of(cell, model, start, start),
        telling.and(in_place).map(|after| View::of(cell, model, start, &after)),
    );
    Ok(Some(Example { row, col, alive_before: start.get(cell.0, cell.1), at_start, in_its_turn }))
}
