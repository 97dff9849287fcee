//! The kernel for rules with chances, and for any rule on a site, under both update orders.
//!
//! A cell is alive next if its draw is below its chance. Both are binary fractions, and a vector of
//! cells compares them a digit at a time from the top. Each digit decides half of the cells that are
//! still level, so about ten are ever drawn, and none for a chance of 0 or 1. A birth must
//! then pass a second such comparison, with the cell's habitat.
//!
//! In place, the cell's left neighbour is unknown. As in [`in_place`], the row is decided for both
//! of its values, with the same draws, and then scanned.

use fearless_simd::prelude::*;

use super::columns::Columns;
use super::counting::{Trio, count, select};
use super::draws::{DIGITS, Draws, STRIDE, mix};
use super::in_place;
use super::lanes::{Cells, Lanes, MOST_WORDS, Vector};
use super::window::Window;
use crate::grid::bits;
use crate::model::site::BirthChances;
use crate::model::{Chances, Neighbourhood, Update};

/// Digits are drawn this many at a time, since each is a long chain of steps that the processor would wait on.
const TOGETHER: usize = 4;
/// Some cell of a vector nearly always needs this many digits, so there is no use in asking sooner.
const FEWEST_DIGITS: usize = 8;

/// Something that is true or false by a cell's state and its live neighbours, as a word of ones or of zeros.
type Table = [[u64; 9]; 2];

/// A table of chances as whole numbers of 2^-32, digit by digit.
#[derive(Debug)]
pub struct Thresholds {
    chances: Chances,
    is_sure: Table,
    is_uncertain: Table,
    digits: [Table; DIGITS],
    /// Whether a live cell's neighbours make no difference to it, as under `spread` with no shelter.
    pub survives_alone: bool,
}

impl Thresholds {
    pub fn new(chances: Chances) -> Self {
        let mut thresholds = [[0; 9]; 2];
        for (thresholds, alive) in thresholds.iter_mut().zip([false, true]) {
            for (threshold, chance) in thresholds.iter_mut().zip(chances.by_count(alive)) {
                *threshold = (chance * (1u64 << DIGITS) as f64).ceil() as u64;
            }
        }
        let digit = |power: usize| {
            thresholds.map(|row| row.map(|threshold| 0u64.wrapping_sub(threshold >> power & 1)))
        };
        let survival = chances.by_count(true);
        Self {
            chances,
            is_sure: digit(DIGITS),
            is_uncertain: thresholds
                .map(|row| row.map(|threshold| if threshold as u32 == 0 { 0 } else { u64::MAX })),
            digits: std::array::from_fn(|place| digit(DIGITS - 1 - place)),
            survives_alone: survival.iter().all(|&chance| chance == survival[0]),
        }
    }
}

/// A vector's draws being compared with its chances.
#[derive(Clone, Copy)]
struct Comparison<S: Simd> {
    /// The generator's state for the next digit.
    state: Cells<S>,
    per_plane: Cells<S>,
    /// The cells whose draw has equalled their chance so far.
    level: Cells<S>,
    /// Those whose draw is known to be the lower.
    below: Cells<S>,
}

impl<S: Simd> Comparison<S> {
    /// For the vector that starts at this word of this row, and may run on into later rows.
    #[inline(always)]
    fn new(lanes: Vector<S>, draws: Draws, row: usize, word: usize) -> Self {
        let along =
            lanes.load(&std::array::from_fn::<_, MOST_WORDS, _>(|lane| STRIDE.wrapping_mul(lane as u64)), 0);
        let (state, none) = (along + draws.state(row, word), lanes.all(false));
        Self { state, per_plane: lanes.splat(draws.per_plane), level: none, below: none }
    }

    #[inline(always)]
    fn is_decided(&self) -> bool {
        Vector::<S>::is_empty(self.level)
    }

    #[inline(always)]
    fn draw(&mut self) -> [Cells<S>; TOGETHER] {
        let mut states = [self.state; TOGETHER];
        for state in &mut states {
            (*state, self.state) = (self.state, self.state + self.per_plane);
        }
        mix(
            states,
            #[inline(always)]
            |words, factor| words * factor,
        )
    }

    #[inline(always)]
    fn compare(&mut self, drawn: Cells<S>, chance: Cells<S>) {
        let differ = self.level & (drawn ^ chance);
        self.below |= differ & chance;
        self.level ^= differ;
    }
}

/// What one call of the kernel works with. The first three are best given as constants.
#[derive(Clone, Copy)]
pub struct StochasticStep<'a> {
    pub neighbourhood: Neighbourhood,
    pub update: Update,
    pub survives_alone: bool,
    pub thresholds: &'a Thresholds,
    pub habitat: Option<&'a BirthChances>,
    pub draws: Draws,
    /// The board's row at which the band starts.
    pub first_row: usize,
}

impl StochasticStep<'_> {
    /// Which of the middle row's `visited` cells live, if those to their left are `left`.
    #[inline(always)]
    fn decide<S: Simd>(
        &self,
        rows: [Trio<Cells<S>>; 3],
        left: Cells<S>,
        visited: Cells<S>,
        mut comparison: Comparison<S>,
    ) -> Cells<S> {
        let (alive, neighbours) = (rows[1].centre, count(rows, left, self.neighbourhood));
        // The cells of each state with each number of neighbours.
        let mut cases = [[alive; 9]; 2];
        let [if_empty, if_alive] = &mut cases;
        for (number, case) in
            if_empty.iter_mut().zip(if_alive).enumerate().take(self.neighbourhood.size() + 1)
        {
            let digit =
                |place: usize| if number >> place & 1 == 1 { neighbours[place] } else { !neighbours[place] };
            let has_number = digit(0) & digit(1) & digit(2) & digit(3);
            (*case.0, *case.1) = (has_number & !alive, has_number & alive);
        }
        comparison.below = self.look_up::<S>(&self.thresholds.is_sure, alive, &cases);
        comparison.level = self.look_up::<S>(&self.thresholds.is_uncertain, alive, &cases) & visited;
        for (turn, tables) in self.thresholds.digits.as_chunks::<TOGETHER>().0.iter().enumerate() {
            if (turn == 0 || turn * TOGETHER >= FEWEST_DIGITS) && comparison.is_decided() {
                break;
            }
            let drawn = comparison.draw();
            for place in 0..TOGETHER {
                comparison.compare(drawn[place], self.look_up::<S>(&tables[place], alive, &cases));
            }
        }
        comparison.below
    }

    #[inline(always)]
    fn look_up<S: Simd>(&self, table: &Table, alive: Cells<S>, cases: &[[Cells<S>; 9]; 2]) -> Cells<S> {
        let mut found = alive & if self.survives_alone { table[1][0] } else { 0 };
        for state in 0..if self.survives_alone { 1 } else { 2 } {
            for (&cells, &word) in cases[state].iter().zip(&table[state]).take(self.neighbourhood.size() + 1)
            {
                found |= cells & word;
            }
        }
        found
    }
}

/// Which of the `wanted` births succeed, in the vector that starts at word `first` of the board.
#[inline(always)]
fn admitted<S: Simd>(
    habitat: &BirthChances,
    first: usize,
    wanted: Cells<S>,
    mut comparison: Comparison<S>,
) -> Cells<S> {
    let lanes = Vector(wanted.token());
    comparison.below = lanes.load_any(habitat.sure.words(), first);
    comparison.level = wanted & !comparison.below & lanes.load_any(habitat.possible.words(), first);
    for planes in habitat.digits.as_chunks::<TOGETHER>().0 {
        if comparison.is_decided() {
            break;
        }
        let drawn = comparison.draw();
        for place in 0..TOGETHER {
            comparison.compare(drawn[place], lanes.load_any(planes[place].words(), first));
        }
    }
    comparison.below
}

/// Rewrites `band`, down which `window` is about to move. In place, the window must take one row at a time.
#[inline(always)]
pub fn rewrite<S: Simd>(
    lanes: Vector<S>,
    turn: StochasticStep,
    columns: &Columns,
    mut window: Window<Vector<S>>,
    band: &mut [u64],
    below: &[u64],
) {
    let StochasticStep { neighbourhood, update, thresholds, habitat, draws, .. } = turn;
    let (mut rest, mut top) = (band, turn.first_row);
    while let Some(rows) = window.advance(&mut rest, below) {
        if update == Update::InPlace && columns.last_sees_new_first {
            let (alive, count) =
                columns.first_cell(neighbourhood, window.view().rows.map(|row| row.centre), 1);
            let lives = draws.draw(top, 0) < thresholds.chances.by_count(alive)[count];
            window.replace_beyond(lives && (alive || draws.admits(habitat, top, 0)));
        }
        let (view, mut carry) =
            (window.view(), u64::from(columns.wrap && bits::get(rows, columns.count - 1)));
        // The draws run on from row to row just as the words do, unless the rows are padded.
        let row_words = columns.count.div_ceil(64);
        let (run, pitch) =
            if row_words == columns.stride { (rows.len(), rows.len()) } else { (row_words, columns.stride) };
        for (row, start) in (top..).zip((0..rows.len()).step_by(pitch)) {
            for word in (0..run).step_by(Vector::<S>::WORDS) {
                let (cells, visited) = (view.trios(start + word), view.visited(start + word));
                let (alive, comparison) = (cells[1].centre, Comparison::new(lanes, draws, row, word));
                let [mut f0, mut f1] = match update {
                    Update::Synchronous => [turn.decide(cells, cells[1].left, visited, comparison); 2],
                    Update::InPlace => [
                        turn.decide(cells, lanes.all(false), visited, comparison),
                        turn.decide(cells, lanes.all(true), visited, comparison),
                    ],
                };
                if let Some(habitat) = habitat {
                    let (first, comparison) =
                        (row * columns.stride + word, Comparison::new(lanes, draws.second(), row, word));
                    let may_live = alive | admitted(habitat, first, (f0 | f1) & !alive, comparison);
                    (f0, f1) = (f0 & may_live, f1 & may_live);
                }
                let mut new = select(visited, f0, alive);
                if update == Update::InPlace {
                    new = in_place::scan::<Vector<S>>(new, (f0 ^ f1) & visited, &mut carry);
                }
                Vector::<S>::store_any(new, rows, start + word);
            }
        }
        if update == Update::InPlace {
            window.replace_last_row(rows);
        }
        top += rows.len() / columns.stride;
    }
}
