//! The rewrite-as-you-go kernel.
//!
//! It looks serial, but is not. When a row's turn comes, the row above is final and everything to
//! the right and below is old, so each cell has one unknown: its new left neighbour. Evaluating
//! the rule for the whole row twice, with that neighbour empty (`f0`) and alive (`f1`), gives
//!
//! ```text
//! new[j] = f0[j] XOR ((f0[j] XOR f1[j]) AND new[j-1])
//! ```
//!
//! This is a linear recurrence over bits, which [`solve`] does in six doubling steps a word. The
//! words' last cells obey the same recurrence, so solving that too gives each word its carry.
//! Add-with-carry would not do: a cell can be the *negation* of its left neighbour.

use std::ops::{BitAnd, BitXor, Shl};

use fearless_simd::prelude::*;

use super::kernel::Columns;
use super::lanes::{Cells, Cursor, add_sums, all, load, pick, select, store};
use crate::grid::bits;
use crate::model::{Neighbourhood, Rule};

/// Rewrites `band`, given the new row just above it and the old row just below.
#[inline(always)]
pub fn rewrite<S: Simd>(
    simd: S,
    rule: Rule,
    columns: &Columns,
    above: &[u64],
    band: &mut [u64],
    below: &[u64],
) {
    let neighbourhood = rule.neighbourhood();
    let lanes = Cells::<S>::LEN;
    let (vectors, padding) = columns.vectors(simd);
    let updated = &columns.updated[..vectors * lanes];
    let none = all(simd, false);

    let mut outcomes = [[none; 2]; 9];
    for (count, outcome) in outcomes.iter_mut().enumerate() {
        *outcome = [all(simd, rule.next_state(false, count)), all(simd, rule.next_state(true, count))];
    }

    let (mut above, mut rest) = (&above[..updated.len()], band);
    while let Some((row, later)) = rest.split_at_mut_checked(columns.stride) {
        let below = &if later.is_empty() { below } else { &*later }[..updated.len()];
        let row = &mut row[..updated.len()];
        let (before_first, mut after_last) = columns.beyond(row);
        if columns.last_sees_new_first {
            let (alive, count) = first_cell(neighbourhood, [above, row, below], columns.count);
            after_last = rule.next_state(alive, count);
        }
        let mut own = Cursor::new(simd, row, (before_first, after_last));
        let (mut upper, mut lower) = (columns.cursor(simd, above), columns.cursor(simd, below));
        let mut carry = u64::from(before_first);

        for index in 0..vectors {
            let cells = own.advance(row, index, vectors, padding);
            let known = add_sums::<S>(
                upper.advance(above, index, vectors, padding).seen_from_below(neighbourhood),
                [cells.right, none],
                lower.advance(below, index, vectors, padding).seen_from_above(neighbourhood),
            );
            let mut options = [none; 9];
            for (option, &[if_empty, if_alive]) in options.iter_mut().zip(&outcomes) {
                *option = select::<S>(cells.centre, if_alive, if_empty);
            }
            let f0 = pick::<S>(&options, known, neighbourhood.size() - 1);
            let f1 = pick::<S>(&options[1..], known, neighbourhood.size() - 1);

            let visited = load(simd, updated, index);
            store::<S>(
                scan::<S>(select::<S>(visited, f0, cells.centre), (f0 ^ f1) & visited, &mut carry),
                row,
                index,
            );
        }
        (above, rest) = (row, later);
    }
}

/// The new cells of a vector. `carry` is the new cell just before it, and becomes its last.
#[inline(always)]
pub fn scan<S: Simd>(f0: Cells<S>, follows: Cells<S>, carry: &mut u64) -> Cells<S> {
    let lanes = Cells::<S>::LEN;
    let new = solve(f0, follows, 64);
    // A live cell before a word flips its leading stretch of followers.
    let flips = follows & !(follows + 1);
    let last_flips = last_cells::<S>(flips);
    let last_cells = solve(last_cells::<S>(new) ^ (last_flips & *carry), last_flips, lanes as u32);
    let carried = <Cells<S> as SimdBase<S>>::Mask::from_bitmask(f0.token(), last_cells << 1 | *carry);
    *carry = last_cells >> (lanes - 1) & 1;
    carried.select(new ^ flips, new)
}

/// Solves `x[j] = value[j] XOR (follows[j] AND x[j-1])` over the lowest `width` bits, with `x[-1] = 0`.
#[inline(always)]
fn solve<W>(mut value: W, mut follows: W, width: u32) -> W
where
    W: Copy + Shl<u32, Output = W> + BitAnd<Output = W> + BitXor<Output = W>,
{
    for doubling in 0..width.ilog2() {
        value = value ^ (follows & value << (1 << doubling));
        follows = follows & follows << (1 << doubling);
    }
    value
}

/// The last cell of each word, gathered into one number.
#[inline(always)]
fn last_cells<S: Simd>(cells: Cells<S>) -> u64 {
    cells.cast_signed().simd_lt(0).to_bitmask()
}

/// Whether the first cell of the middle row of a torus is alive, and its live neighbours.
#[inline(always)]
pub fn first_cell(neighbourhood: Neighbourhood, rows: [&[u64]; 3], cols: usize) -> (bool, usize) {
    let mut count = 0;
    for &(down, right) in neighbourhood.offsets() {
        let col = if right < 0 { cols - 1 } else { right as usize };
        count += usize::from(bits::get(rows[(1 + down) as usize], col));
    }
    (bits::get(rows[1], 0), count)
}
