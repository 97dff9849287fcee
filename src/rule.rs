//! The rules as plain loops over the matrix. They evolve a small single run, and its memo prints them.
//! The packed engine takes larger work, and is tested to give the same cells.

use ndarray::Array2;

use sim::model::{Model, Update};

/// One iteration of a model that leaves nothing to luck, by the plainest loop that states it.
pub fn evolve(board: &mut Array2<u8>, model: Model) {
    if model == Model::YELLOWSTONE {
        yellowstone(board);
    } else if model == Model::CLASSIC {
        classic(board);
    } else {
        step(board, &model, || 0.0, |_, _| 0.0, |_, _| true);
    }
}

/// One iteration of the Yellowstone rule. The outer ring is skipped, and the
/// board is rewritten in place, so each cell sees the new state of those before it.
fn yellowstone(x: &mut Array2<u8>) {
    let (rows, cols) = x.dim();
    for i in 1..rows - 1 {
        for j in 1..cols - 1 {
            let neighbours = x[[i - 1, j]] + x[[i + 1, j]] + x[[i, j - 1]] + x[[i, j + 1]];
            let alive = x[[i, j]] == 1;
            x[[i, j]] = match (alive, neighbours) {
                (true, 0 | 1) => 0, // too few neighbours
                (true, 4) => 0,     // starvation
                (false, 3) => 1,    // growth
                _ => x[[i, j]],
            };
        }
    }
}

/// One iteration of Conway's Life. All cells change at once, and opposite edges are joined.
fn classic(x: &mut Array2<u8>) {
    let (rows, cols) = x.dim();
    let old = x.clone();
    for i in 0..rows {
        for j in 0..cols {
            let mut block = 0;
            for row in [(i + rows - 1) % rows, i, (i + 1) % rows] {
                for col in [(j + cols - 1) % cols, j, (j + 1) % cols] {
                    block += old[[row, col]];
                }
            }
            let neighbours = block - old[[i, j]];
            x[[i, j]] = u8::from(neighbours == 3 || neighbours == 2 && old[[i, j]] == 1);
        }
    }
}

/// One iteration of any model: visits the cells row by row, and rewrites each.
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

/// The source of the loop that states a model. One with a `site` needs the general loop.
pub fn source(model: Model, has_site: bool) -> String {
    let items = Vec::from_iter(include_str!("rule.rs").replace("\r\n", "\n").split("\n\n").map(String::from));
    let function = |name: &str| items.iter().find(|item| item.contains(&format!("fn {name}("))).cloned();
    let names: &[&str] = if model == Model::YELLOWSTONE && !has_site {
        &["yellowstone"]
    } else if model == Model::CLASSIC && !has_site {
        &["classic"]
    } else {
        &["step", "live_neighbours"]
    };
    Vec::from_iter(names.iter().filter_map(|name| function(name))).join("\n\n")
}
