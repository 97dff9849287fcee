//! A worked example: one real cell of the first iteration.

use serde::Serialize;

use sim::error::Result;
use sim::grid::Grid;
use sim::model::{Edges, Model, Update};
use sim::run::Experiment;
use sim::stats::Vicinity;

#[derive(Serialize)]
pub struct Example {
    pub row: i64,
    pub col: i64,
    pub alive_before: bool,
    pub at_start: Vicinity,
    /// What the cell sees in place, when that changes its fate.
    pub in_its_turn: Option<Vicinity>,
}

/// The first cell for which rewriting in place matters, or else the first that changes at all.
pub fn find(model: Model, start: &Grid) -> Result<Option<Example>> {
    if model.edges() == Edges::Infinite {
        let roomy = start.frame().grown(1);
        let frame = if roomy.size.checked().is_ok() { roomy } else { start.frame() };
        return find(model.with_edges(Edges::Dead)?, &start.reframed(frame)?);
    }
    let stepped = |update| {
        Experiment::with_given_start(Model::new(model.rule(), update, model.edges())?, start.try_clone()?, 0)
            .board_at(1)
    };
    let at_once = stepped(Update::Synchronous)?;
    let in_place = (model.update() == Update::InPlace).then(|| stepped(Update::InPlace)).transpose()?;
    let telling = in_place.as_ref().and_then(|in_place| in_place.first_difference(&at_once));
    let Some(cell) = telling.or_else(|| start.first_difference(&at_once)) else { return Ok(None) };

    let (row, col) = (start.frame().top + cell.0 as i64, start.frame().left + cell.1 as i64);
    let at_start = Vicinity::of(cell, model, start, start);
    let in_its_turn = telling.and(in_place).map(|after| Vicinity::of(cell, model, start, &after));
    Ok(Some(Example { row, col, alive_before: start.get(cell.0, cell.1), at_start, in_its_turn }))
}
