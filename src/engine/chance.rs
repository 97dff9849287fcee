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

use super::in_place;
use super::kernel::Columns;
use super::lanes::{Cells, Cursor, add_sums, all, load, select, store};
use super::luck::{DIGITS, Luck, STRIDE, mix};
use crate::model::site::Habitat;
use crate::model::{Chances, Neighbourhood, Update};

/// Two states by up to nine counts, and then the two certainties.
const MOST_LEVELS: usize = 20;
const NEVER: usize = 0;
const ALWAYS: usize = 1;
/// Some cell of a vector nearly always needs this many digits, so there is no use in asking sooner.
const FEWEST_DIGITS: usize = 8;

/// A table of chances, with equal chances gathered into one level.
#[derive(Debug)]
pub struct Levels {
    chances: Chances,
    /// By state and count.
    level_of: [[usize; 9]; 2],
    /// For each digit, a word of that digit for each level that is not certain.
    digits: [Vec<u64>; DIGITS],
}

impl Levels {
    pub fn new(chances: Chances) -> Self {
        let (mut thresholds, mut level_of) = (vec![0, 1 << DIGITS], [[NEVER; 9]; 2]);
        for (levels, alive) in level_of.iter_mut().zip([false, true]) {
            for (level, chance) in levels.iter_mut().zip(chances.by_count(alive)) {
                let threshold = (chance * (1u64 << DIGITS) as f64).ceil() as u64;
                thresholds.extend((!thresholds.contains(&threshold)).then_some(threshold));
                *level = thresholds.iter().position(|&own| own == threshold).unwrap_or(NEVER);
            }
        }
        let digit = |place: usize| {
            Vec::from_iter(
                thresholds[2..]
                    .iter()
                    .map(|threshold| 0u64.wrapping_sub(threshold >> (DIGITS - 1 - place) & 1)),
            )
        };
        Self { chances, level_of, digits: std::array::from_fn(digit) }
    }

    /// Which of the `visited` cells live. `has_count[n]` marks those with n live neighbours, and
    /// `state` is that of their first digits.
    #[inline(always)]
    fn decide<S: Simd>(
        &self,
        alive: Cells<S>,
        has_count: &[Cells<S>],
        visited: Cells<S>,
        mut state: Cells<S>,
        per_plane: u64,
    ) -> Cells<S> {
        let splat = |word| Cells::<S>::splat(alive.token(), word);
        let mut at_level = [splat(0); MOST_LEVELS];
        for (count, &cells) in has_count.iter().enumerate() {
            at_level[self.level_of[0][count]] |= cells & !alive;
            at_level[self.level_of[1][count]] |= cells & alive;
        }
        let (mut below, mut level) = (at_level[ALWAYS], visited & !(at_level[NEVER] | at_level[ALWAYS]));
        for (place, digits) in self.digits.iter().enumerate() {
            if (place == 0 || place >= FEWEST_DIGITS) && level.simd_eq(0).all_true() {
                break;
            }
            let mut chance = splat(0);
            for (&cells, &digit) in at_level[2..].iter().zip(digits) {
                chance |= cells & splat(digit);
            }
            let differs = chance ^ drawn::<S>(state);
            below |= level & differs & chance;
            level &= !differs;
            state += splat(per_plane);
        }
        below
    }
}

/// A digit of each cell's draw.
#[inline(always)]
fn drawn<S: Simd>(state: Cells<S>) -> Cells<S> {
    mix(
        state,
        #[inline(always)]
        |words, factor| words * Cells::<S>::splat(state.token(), factor),
    )
}

/// Which of the `wanted` births succeed, in the vector that starts at word `first` of the board.
#[inline(always)]
fn admitted<S: Simd>(
    habitat: &Habitat,
    first: usize,
    wanted: Cells<S>,
    mut state: Cells<S>,
    per_plane: u64,
) -> Cells<S> {
    let simd = wanted.token();
    let mut below = load(simd, &habitat.sure.words()[first..], 0);
    let mut level = wanted & !below & load(simd, &habitat.possible.words()[first..], 0);
    if level.simd_eq(0).all_true() {
        return below;
    }
    for digits in &habitat.digits {
        let chance = load(simd, &digits.words()[first..], 0);
        let differs = chance ^ drawn::<S>(state);
        below |= level & differs & chance;
        level &= !differs;
        state += Cells::<S>::splat(simd, per_plane);
    }
    below
}

/// What one call of the kernel works with.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub levels: &'a Levels,
    pub habitat: Option<&'a Habitat>,
    pub update: Update,
    pub luck: Luck,
    /// The board's row at which the band starts.
    pub first_row: usize,
}

/// Rewrites `band`. The rows above and below it are as [`Kernel::rewrite`](super::Kernel::rewrite) takes them.
#[inline(always)]
pub fn rewrite<S: Simd>(
    simd: S,
    neighbourhood: Neighbourhood,
    turn: Turn,
    columns: &Columns,
    above: &[u64],
    band: &mut [u64],
    below: &[u64],
) {
    let Turn { levels, habitat, update, luck, first_row } = turn;
    let (lanes, none, most) = (Cells::<S>::LEN, all(simd, false), neighbourhood.size());
    let (vectors, padding) = columns.vectors(simd);
    let along_vector =
        load(simd, &std::array::from_fn::<_, 8, _>(|lane| STRIDE.wrapping_mul(lane as u64)), 0);
    let (mut above, mut old) = (above[..vectors * lanes].to_vec(), vec![0; vectors * lanes]);

    let (mut rest, mut row_index) = (band, first_row);
    while let Some((row, later)) = rest.split_at_mut_checked(columns.stride) {
        let (row, below) =
            (&mut row[..old.len()], &if later.is_empty() { below } else { &*later }[..old.len()]);
        old.copy_from_slice(row);
        let (before_first, mut after_last) = columns.beyond(row);
        if update == Update::InPlace && columns.last_sees_new_first {
            let (alive, count) = in_place::first_cell(neighbourhood, [&above, row, below], columns.count);
            after_last = luck.draw(row_index, 0) < levels.chances.by_count(alive)[count]
                && (alive || luck.admits(habitat, row_index, 0));
        }
        let mut own = Cursor::new(simd, &old, (before_first, after_last));
        let (mut upper, mut lower) = (columns.cursor(simd, &above), columns.cursor(simd, below));
        let mut carry = u64::from(before_first);

        for index in 0..vectors {
            let cells = own.advance_unchanged(&old, index, vectors, padding);
            let known = add_sums::<S>(
                upper.advance_unchanged(&above, index, vectors, padding).seen_from_below(neighbourhood),
                [cells.right, none],
                lower.advance_unchanged(below, index, vectors, padding).seen_from_above(neighbourhood),
            );
            // Entry n + 1 marks the cells with n live neighbours apart from the left one.
            let mut has_known = [none; 10];
            for (count, has) in has_known[1..=most].iter_mut().enumerate() {
                let digit = |place: usize| if count >> place & 1 == 1 { known[place] } else { !known[place] };
                *has = digit(0) & digit(1) & digit(2);
            }
            let (if_left_empty, if_left_alive) = (&has_known[1..=most + 1], &has_known[..=most]);

            let visited = load(simd, &columns.updated, index);
            let state = along_vector + Cells::<S>::splat(simd, luck.state(row_index, index * lanes));
            let [mut f0, mut f1] = if update == Update::InPlace {
                [
                    levels.decide::<S>(cells.centre, if_left_empty, visited, state, luck.per_plane),
                    levels.decide::<S>(cells.centre, if_left_alive, visited, state, luck.per_plane),
                ]
            } else {
                let mut has_count = [none; 9];
                for (count, has) in has_count[..=most].iter_mut().enumerate() {
                    *has = select::<S>(cells.left, if_left_alive[count], if_left_empty[count]);
                }
                [levels.decide::<S>(cells.centre, &has_count[..=most], visited, state, luck.per_plane); 2]
            };
            if let Some(habitat) = habitat {
                let state =
                    along_vector + Cells::<S>::splat(simd, luck.second().state(row_index, index * lanes));
                let (first, wanted) = (row_index * columns.stride + index * lanes, (f0 | f1) & !cells.centre);
                let may_live = cells.centre | admitted::<S>(habitat, first, wanted, state, luck.per_plane);
                (f0, f1) = (f0 & may_live, f1 & may_live);
            }
            let mut new = select::<S>(visited, f0, cells.centre);
            if update == Update::InPlace {
                new = in_place::scan::<S>(new, (f0 ^ f1) & visited, &mut carry);
            }
            store::<S>(new, row, index);
        }
        above.copy_from_slice(if update == Update::InPlace { row } else { &old });
        (rest, row_index) = (later, row_index + 1);
    }
}
