//! The rewrite-as-you-go kernel.
//!
//! It looks serial, but is not. When a row's turn comes, the row above is final and everything to
//! the right and below is old, so each cell has one unknown: its new left neighbour. Evaluating
//! the rule twice, with that neighbour empty (`f0`) and alive (`f1`), gives
//!
//! ```text
//! new[j] = f0[j] XOR (follows[j] AND new[j-1]),  where follows = f0 XOR f1
//! ```
//!
//! In a [woven](super::weave) block, each bit is a strip of cells, and this runs along all the strips at once. It
//! needs the cell before each strip, and guesses that it stays as it was. In a settled mat that is right.
//!
//! Otherwise, and in plain registers, the same recurrence runs from bit to bit. [`scan`] solves it in six
//! doubling steps a word, so no rule costs more than that. Add-with-carry would not do: a cell can be the
//! *negation* of its left neighbour.

use super::columns::Columns;
use super::counting::{Trio, count, select};
use super::lanes::{Bits, Lanes};
use super::lookup::Lookup;
use super::walk::{Block, Walk, for_each_block, for_each_place};
use crate::model::Rule;

/// Rewrites `band`, given the new row just above it and the old row just below.
#[inline(always)]
pub fn rewrite<L: Lanes>(
    lanes: L,
    rule: Rule,
    columns: &Columns,
    above: &[u64],
    band: &mut [u64],
    below: &[u64],
) {
    let (walk, outcomes) = (Walk::new(lanes, columns), Outcomes::new(lanes, rule));
    let (updated, last_sees_new_first) = (&columns.updated[..walk.words()], columns.last_sees_new_first);
    let (mut above, mut rest) = (&above[..walk.words()], band);
    while let Some((row, later)) = rest.split_at_mut_checked(columns.stride) {
        let (row, below) =
            (&mut row[..walk.words()], &if later.is_empty() { below } else { &*later }[..walk.words()]);
        let (upper, mut own, lower) = (walk.beyond(above), walk.beyond(row), walk.beyond(below));
        if last_sees_new_first {
            let (alive, count) = columns.first_cell(rule.neighbourhood(), [above, row, below], walk.second());
            own.right = rule.next_state(alive, count).into();
        }
        let (mut before_upper, mut before, mut carry) = (upper.left, own.left, own.left >> 63);
        for_each_block!(walk, |index, D| {
            let span = index * L::WORDS..(index + D) * L::WORDS;
            let cells = walk.block_after::<D>(before, row, own, index);
            let is_carry_old = carry == std::mem::replace(&mut before, cells.last_word()) >> 63;
            let blocks =
                [walk.block_after(before_upper, above, upper, index), cells, walk.block(below, lower, index)];
            before_upper = blocks[0].last_word();
            let new = outcomes.of_block(&blocks, &updated[span.clone()], &mut carry, is_carry_old);
            let words = &mut row[span];
            for (place, cells) in new.into_iter().enumerate() {
                L::store(cells, words, place * L::WORDS);
            }
        });
        (above, rest) = (row, later);
    }
}

struct Outcomes<L: Lanes> {
    lanes: L,
    rule: Rule,
    /// For even and for odd counts of neighbours, by half the count.
    even: Lookup<L::Cells>,
    odd: Lookup<L::Cells>,
}

impl<L: Lanes> Outcomes<L> {
    #[inline(always)]
    fn new(lanes: L, rule: Rule) -> Self {
        let most = rule.neighbourhood().size() / 2;
        let even = Lookup::new(lanes, most, |alive, half| rule.next_state(alive, 2 * half));
        let odd = Lookup::new(lanes, most - 1, |alive, half| rule.next_state(alive, 2 * half + 1));
        Self { lanes, rule, even, odd }
    }

    /// `f0` and `follows` of the middle row's cells.
    #[inline(always)]
    fn either_way(&self, rows: [Trio<L::Cells>; 3]) -> (L::Cells, L::Cells) {
        let (alive, neighbourhood) = (rows[1].centre, self.rule.neighbourhood());
        if self.rule == Rule::YELLOWSTONE {
            return yellowstone(alive, [rows[0].centre, rows[1].right, rows[2].centre]);
        }
        // Of the known count and the one above it, one is odd and one is even.
        let [ones, twos, fours, _] = count(rows, self.lanes.all(false), neighbourhood);
        let carry = ones & twos;
        let odd = self.odd.of(alive, &[twos, fours]);
        let even = self.even.of(alive, &[twos ^ ones, fours ^ carry, fours & carry]);
        (select(ones, odd, even), odd ^ even)
    }

    /// The middle block's new cells. `carry` is the new cell just before it, and becomes its last.
    #[inline(always)]
    fn of_block<const D: usize>(
        &self,
        [upper, own, lower]: &[Block<L, D>; 3],
        updated: &[u64],
        carry: &mut u64,
        is_carry_old: bool,
    ) -> [L::Cells; D] {
        let lanes = self.lanes;
        let guess = if D == 1 { lanes.all(false) } else { own.trio(0).left };
        let (mut new, mut follows, mut left) = ([guess; D], [guess; D], guess);
        for_each_place!(D, |place| {
            let cells = own.trio(place);
            let (mut f0, mut follow) = self.either_way([upper.trio(place), cells, lower.trio(place)]);
            if place == 0 || place + 1 == D {
                let visited = lanes.load(updated, place * L::WORDS);
                (f0, follow) = (select(visited, f0, cells.centre), follow & visited);
            }
            left = f0 ^ (follow & left);
            (new[place], follows[place]) = (left, follow);
        });
        if D == 1 {
            return [scan::<L>(new[0], follows[0], carry); D];
        }
        if is_carry_old && L::is_empty(left ^ own.trio(D - 1).centre) {
            *carry = own.last_word() >> 63;
            return new;
        }
        // A strip acts as one cell, which follows the strip before it if all of its own cells follow.
        let mut through = lanes.all(true);
        for follow in follows {
            through = through & follow;
        }
        let behind = lanes.all(*carry == 1);
        let ends = scan::<L>(left ^ (through & guess), through, carry);
        let mut error = guess ^ (ends << 1 | L::words_before(behind, ends) >> 63);
        for place in 0..D {
            error = error & follows[place];
            new[place] = new[place] ^ error;
        }
        new
    }
}

/// The Yellowstone rule's `f0` and `follows`, in fewer steps than looking them up takes.
#[inline(always)]
fn yellowstone<C: Bits>(alive: C, [a, b, c]: [C; 3]) -> (C, C) {
    let (odd, mixed) = (a ^ b ^ c, (a ^ b) | (a ^ c));
    let two_or_three = odd ^ mixed;
    (two_or_three & (odd | alive), two_or_three ^ (alive & mixed))
}

/// The new cells of a plain register. `carry` is the new cell just before it, and becomes its last.
#[inline(always)]
pub fn scan<L: Lanes>(f0: L::Cells, follows: L::Cells, carry: &mut u64) -> L::Cells {
    let new = solve(f0, follows, 64);
    // A live cell before a word flips its leading run of followers, so the words' last cells obey the recurrence too.
    let flips = L::leading_runs(follows);
    let last_flips = L::last_cells(flips);
    let last_cells = solve(L::last_cells(new) ^ (last_flips & *carry), last_flips, L::WORDS as u32);
    let carried = last_cells << 1 | *carry;
    *carry = last_cells >> (L::WORDS - 1) & 1;
    new ^ L::only_words(flips, carried)
}

/// Solves `x[j] = value[j] XOR (follows[j] AND x[j-1])` over the lowest `width` bits, with `x[-1] = 0`.
#[inline(always)]
fn solve<C: Bits>(mut value: C, mut follows: C, width: u32) -> C {
    for doubling in 0..width.ilog2() {
        value = value ^ (follows & value << (1 << doubling));
        follows = follows & follows << (1 << doubling);
    }
    value
}
