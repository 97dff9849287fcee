//! The rule as a plain double loop. The packed engine must equal it, and the memo prints it.

use ndarray::Array2;

use crate::model::{Model, Update};

/// One iteration: visits the cells row by row, and rewrites each.
/// `rand` and `draw` give random numbers, which only models with luck in them use.
/// `admits` says whether the site, if there is one, lets a cell be born this time.
pub fn step(
    board: &mut Array2<u8>,
    model: &Model,
    mut rand: impl FnMut() -> f64,
    draw: impl Fn(usize, usize) -> f64,
    admits: impl Fn(usize, usize) -> bool,
) {
    let acts = board.map(|_| model.synchrony() == 1.0 || rand() < model.synchrony());
    // Updating all at once means reading from a copy that does not change.
    let frozen = (model.update() == Update::Synchronous).then(|| board.clone());
    for i in model.edges().updated(board.nrows()) {
        for j in model.edges().updated(board.ncols()).filter(|&j| acts[[i, j]]) {
            let seen = frozen.as_ref().unwrap_or(board);
            let count = live_neighbours(seen, i, j, model);
            let alive = seen[[i, j]] == 1;
            let lives = match model.chances() {
                None => model.rule().next_state(alive, count),
                Some(chances) => draw(i, j) < chances.by_count(alive)[count],
            };
            board[[i, j]] = u8::from(lives && (alive || admits(i, j)));
        }
    }
}

/// Counts above, below, left and right, and also the corners that the rule's neighbourhood has.
pub fn live_neighbours(board: &Array2<u8>, i: usize, j: usize, model: &Model) -> usize {
    let mut count = 0;
    for &(down, right) in model.rule().neighbourhood().offsets() {
        let row = model.edges().neighbour(i, down, board.nrows());
        let col = model.edges().neighbour(j, right, board.ncols());
        if let (Some(row), Some(col)) = (row, col) {
            count += usize::from(board[[row, col]] == 1);
        }
    }
    count
}
