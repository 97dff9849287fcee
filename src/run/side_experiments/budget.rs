//! Side experiments get a fixed amount of work, never of time, so that their results repeat.

use sim::engine::Cost;
use sim::error::Result;
use sim::grid::{Grid, Rect, Size};
use sim::model::{Model, Site};
use sim::run::Experiment;

/// The most iterations, up to `wanted`, that fit in `budget`. It is round if it is less, and never 0 then.
pub fn affordable(model: Model, size: Size, wanted: u64, budget: u64) -> u64 {
    let round = (0..12).rev().flat_map(|power| [5, 3, 2, 1].map(|digit| digit * 10u64.pow(power)));
    let mut candidates = [wanted].into_iter().chain(round.filter(|&iterations| iterations < wanted));
    candidates.find(|&iterations| Cost::of_run(model, size, iterations) <= budget).unwrap_or(wanted.min(1))
}

/// The experiment itself, or for a very large board a smaller one like it.
pub fn manageable(experiment: &Experiment) -> Result<Experiment> {
    let size = experiment.size();
    let is_slow = experiment.costed().chances().is_some() || Cost::of(experiment.model, size, 0).is_serial;
    let (largest_side, smaller_side) = if is_slow { (512, 256) } else { (4096, 1024) };
    if size.shrunk_to(largest_side) == size && size.rows <= 1 << 16 {
        Ok(experiment.clone())
    } else {
        at_most(experiment, smaller_side)
    }
}

/// The experiment on at most `side * side` cells. A site keeps its layout, in a miniature.
pub fn at_most(experiment: &Experiment, side: usize) -> Result<Experiment> {
    let (model, size, seed) = (experiment.model, shrunk(experiment.size(), side), experiment.seed);
    if size == experiment.size() {
        return Ok(experiment.clone());
    }
    let site =
        experiment.site.as_ref().map(|site| site.miniature(in_proportion(site.size(), side))).transpose()?;
    let size = site.as_ref().map_or(size, Site::size);
    let smaller = match experiment.given_start() {
        None => Experiment::with_random_start(model, size, experiment.density(), seed),
        Some(board) if site.is_some() => Experiment::with_given_start(model, board.resampled(size)?, seed),
        Some(board) => {
            Experiment::with_given_start(model, sample(board, board.frame(), side)?.moved_to(0, 0), seed)
        }
    };
    smaller.on(site)
}

/// The same shape, as far as [`shrunk`] allows.
fn in_proportion(size: Size, side: usize) -> Size {
    let factor = (side as f64 / (size.cells() as f64).sqrt()).min(1.0);
    let scaled = |length: usize| ((length as f64 * factor + 1e-9) as usize).max(1);
    shrunk(Size::new(scaled(size.rows), scaled(size.cols)), side)
}

/// At most `side * side` cells, and not so many short rows that the rows are the work.
pub fn shrunk(size: Size, side: usize) -> Size {
    let smaller = size.shrunk_to(side);
    Size::new(smaller.rows.min(16 * side), smaller.cols)
}

/// A piece of `frame`: the middle, or if its cells are all alike, the first place where any are not.
pub fn sample(board: &Grid, frame: Rect, side: usize) -> Result<Grid> {
    let size = shrunk(frame.size, side);
    let middle = board.reframed(frame.centred(size))?;
    if ![0, size.cells()].contains(&middle.population()) {
        return Ok(middle);
    }
    let whole = board.reframed(frame)?;
    let unlike_the_corner = if whole.get(0, 0) { whole.inverted()? } else { whole };
    let Some((row, col)) = unlike_the_corner.live_cells().next() else { return Ok(middle) };
    let start =
        |index: usize, part: usize, whole: usize| index.saturating_sub(part / 2).min(whole - part) as i64;
    let (top, left) = (start(row, size.rows, frame.size.rows), start(col, size.cols, frame.size.cols));
    board.reframed(size.at(frame.top + top, frame.left + left))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_has_both_kinds_of_cell_if_the_board_does() {
        for (row, col) in [(0, 0), (0, 29), (17, 0), (29, 29), (15, 15)] {
            let mut board = Grid::new(Size::new(30, 30)).unwrap();
            board.set(row, col, true);
            assert_eq!(sample(&board, board.frame(), 4).unwrap().population(), 1);
            assert_eq!(sample(&board.inverted().unwrap(), board.frame(), 4).unwrap().population(), 15);
        }
    }
}
