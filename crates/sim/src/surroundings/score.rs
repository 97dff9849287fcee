//! How well a forecast foresaw a map.

use serde::Serialize;

use crate::stats::quadrat::Quadrat;

#[derive(Debug, Serialize)]
pub struct Score {
    /// Brier's score: the mean squared difference between a cell's chance and what became of it.
    pub error: f64,
    /// The same if nothing changes, which is the share of cells that did.
    pub unchanged_error: f64,
    /// The same for one chance of birth and one of death.
    pub no_neighbours_error: f64,
    /// The share of cells whose likelier fate was not what became of them.
    pub missed: f64,
    /// Hits over hits, misses and false alarms, when the expected births and deaths go to the likeliest cells.
    /// There is none if no change was either expected or seen.
    pub figure_of_merit: Option<f64>,
}

impl Score {
    /// `chances` of being alive are row by row, and `rates` are the guess's chances of birth and of death.
    pub fn of(chances: &[f64], before: &Quadrat, after: &Quadrat, rates: [f64; 2]) -> Self {
        let (mut by_state, mut error, mut missed) = ([Vec::new(), Vec::new()], 0.0, 0.0);
        let size = before.size();
        for (row, chances) in chances.chunks(size.cols).enumerate() {
            for (col, &chance) in chances.iter().enumerate() {
                if before.inside().is_none_or(|inside| inside.get(row, col)) {
                    let [was, is] = [before, after].map(|map| map.cells().get(row, col));
                    error += (chance - f64::from(is)).powi(2);
                    missed += f64::from((chance > 0.5) != is);
                    by_state[usize::from(was)].push(((chance - f64::from(was)).abs() as f32, was != is));
                }
            }
        }
        let (mut changes, mut guess_error, mut expected, mut hits) = (0.0, 0.0, 0.0, 0.0);
        for (cells, rate) in by_state.iter_mut().zip(rates) {
            let changed = cells.iter().filter(|cell| cell.1).count() as f64;
            let count = cells.iter().map(|cell| f64::from(cell.0)).sum::<f64>().round();
            guess_error += changed * (1.0 - rate).powi(2) + (cells.len() as f64 - changed) * rate * rate;
            (changes, expected, hits) =
                (changes + changed, expected + count, hits + changed_among(cells, count as usize));
        }
        let (cells, either) = (before.domain().count() as f64, changes + expected - hits);
        Self {
            error: error / cells,
            unchanged_error: changes / cells,
            no_neighbours_error: guess_error / cells,
            missed: missed / cells,
            figure_of_merit: (either > 0.0).then_some(hits / either),
        }
    }
}

/// How many of the `count` likeliest cells changed. Cells that tie for the last places share them.
fn changed_among(cells: &mut [(f32, bool)], count: usize) -> f64 {
    let Some(last) = count.checked_sub(1) else { return 0.0 };
    let least = cells.select_nth_unstable_by(last, |a, b| b.0.total_cmp(&a.0)).1.0;
    let tally = |is_among: &dyn Fn(f32) -> bool| {
        let own = cells.iter().filter(|cell| is_among(cell.0));
        own.fold([0.0; 2], |[cells, changed], cell| [cells + 1.0, changed + f64::from(cell.1)])
    };
    let ([above, hits], [tied, tied_hits]) =
        (tally(&|chance| chance > least), tally(&|chance| chance == least));
    hits + (count as f64 - above) * tied_hits / tied
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_births_are_expected_and_the_second_is_shared_by_a_tie() {
        let [before, after] = ["....#x", "##..#x"].map(Quadrat::drawn);
        let score = Score::of(&[1.0, 0.5, 0.5, 0.0, 1.0, 0.0], &before, &after, [0.25, 0.5]);
        assert_eq!((score.error, score.unchanged_error, score.missed), (0.1, 0.4, 0.2));
        assert_eq!((score.no_neighbours_error, score.figure_of_merit), (0.3, Some(1.5 / 2.5)));
    }
}
