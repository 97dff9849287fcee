//! The rule as a plain double loop. The packed engine must equal it, and the memo prints it.

use ndarray::Array2;

use crate::model::{Model, Update};

/// One iteration: visits the cells row by row, and rewrites each.
pub fn step(board: &mut Array2<u8>, model: &Model) {
    // Updating all at once means reading from a copy that does not change.
    let frozen = (model.update() == Update::Synchronous).then(|| board.clone());
    for i in model.edges().updated(board.nrows()) {
        for j in model.edges().updated(board.ncols()) {
            let seen = frozen.as_ref().unwrap_or(board);
            let count = live_neighbours(seen, i, j, model);
            let alive = model.rule().next_state(seen[[i, j]] == 1, count);
            board[[i, j]] = u8::from(alive);
        }
    }
}

pub fn live_neighbours(board: &Array2<u8>, i: usize, j: usize, model: &Model) -> usize {
    let along = |index: usize, offset: isize, length: usize| {
        let index = index as isize + offset;
        let wrapped = index.rem_euclid(length as isize);
        (wrapped == index || model.edges().wrap()).then_some(wrapped as usize)
    };
    let neighbours = model.rule().neighbourhood().offsets().iter();
    neighbours
        .filter_map(|&(di, dj)| along(i, di, board.nrows()).zip(along(j, dj, board.ncols())))
        .filter(|&place| board[place] == 1)
        .count()
}
