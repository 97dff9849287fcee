//! Side experiments get a fixed amount of work, never of time, so that their results repeat.
//! The unit is roughly a nanosecond of one core.

use crate::error::Result;
use crate::grid::{Grid, Size};
use crate::model::{Edges, Model, Update};
use crate::study::{Experiment, Start};

/// The work of making a start and running it.
pub fn work(model: Model, size: Size, iterations: u64) -> u64 {
    let typical = match model.edges() {
        Edges::Infinite => size.at(0, 0).grown(32 + iterations.min(1 << 20) as usize / 2).size,
        _ => size,
    };
    let per_cell = match (model.edges(), model.update(), size.rows) {
        (Edges::Torus, Update::InPlace, 1) => 60,
        _ if model.is_random() => 4,
        _ => 0,
    };
    let step =
        100 + typical.rows as u64 * (20 + 8 * typical.cols.div_ceil(512) as u64) + per_cell * size.cells();
    (2000 + 3 * size.cells() + 100 * size.rows as u64).saturating_add(step.saturating_mul(iterations))
}

/// The most iterations, up to `wanted`, that fit in `budget`. It is round if it is less, and never 0 then.
pub fn affordable(model: Model, size: Size, wanted: u64, budget: u64) -> u64 {
    let round = (0..12).rev().flat_map(|power| [5, 3, 2, 1].map(|digit| digit * 10u64.pow(power)));
    let mut candidates = [wanted].into_iter().chain(round.filter(|&iterations| iterations < wanted));
    candidates.find(|&iterations| work(model, size, iterations) <= budget).unwrap_or(wanted.min(1))
}

/// The experiment itself, or for a very large board a smaller one like it.
pub fn manageable(experiment: &Experiment) -> Result<Experiment> {
    let (largest_side, smaller_side) = if experiment.model.is_random() { (512, 256) } else { (4096, 1024) };
    let size = experiment.size();
    if size.shrunk_to(largest_side) == size && size.rows <= 1 << 16 {
        return Ok(experiment.clone());
    }
    let Experiment { model, seed, .. } = *experiment;
    Ok(match &experiment.start {
        Start::Random { density, .. } => {
            Experiment::random(model, shrunk(size, smaller_side), *density, seed)
        }
        Start::Given(board) => Experiment::given(model, sample(board, smaller_side)?.moved_to(0, 0), seed),
    })
}

/// At most `side * side` cells, and not so many short rows that the rows are the work.
pub fn shrunk(size: Size, side: usize) -> Size {
    let smaller = size.shrunk_to(side);
    Size::new(smaller.rows.min(16 * side), smaller.cols)
}

/// A part of a board: the middle, or if its cells are all alike, the first place where any are not.
pub fn sample(board: &Grid, side: usize) -> Result<Grid> {
    let (frame, size) = (board.frame(), shrunk(board.size(), side));
    let middle = board.reframed(frame.centred(size))?;
    if ![0, size.cells()].contains(&middle.population()) {
        return Ok(middle);
    }
    let unlike_the_corner =
        if board.get(0, 0) { board.inverted()?.live_cells().next() } else { board.live_cells().next() };
    let Some((row, col)) = unlike_the_corner else { return Ok(middle) };
    let start =
        |index: usize, part: usize, whole: usize| index.saturating_sub(part / 2).min(whole - part) as i64;
    board.reframed(size.at(
        frame.top + start(row, size.rows, frame.size.rows),
        frame.left + start(col, size.cols, frame.size.cols),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_has_both_kinds_of_cell_if_the_board_does() {
        for (row, col) in [(0, 0), (0, 29), (17, 0), (29, 29), (15, 15)] {
            let mut board = Grid::new(Size::new(30, 30)).unwrap();
            board.set(row, col, true);
            assert_eq!(sample(&board, 4).unwrap().population(), 1);
            assert_eq!(sample(&board.inverted().unwrap(), 4).unwrap().population(), 15);
        }
    }
}
