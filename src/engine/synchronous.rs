//! The all-at-once kernel.
//!
//! Each row's three-cell sums are added once and serve three output rows. Since the sums remember
//! the old cells, the board can be rewritten in place with two rows of scratch.

use fearless_simd::prelude::*;

use super::kernel::Columns;
use super::lanes::{Cells, Sum, add_sums, all, load, pick, select, store};
use crate::model::{Neighbourhood, Rule};

/// Rewrites `band`, given the old rows just above and below it.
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
    let (vectors, padding) = columns.vectors(simd);
    let updated = &columns.updated[..vectors * Cells::<S>::LEN];

    // The sums count the cell itself, so a live cell's total is one more than its neighbours.
    let mut outcomes = [[all(simd, false); 2]; 10];
    for (total, outcome) in outcomes.iter_mut().enumerate() {
        let (born, survives) = (rule.next_state(false, total), rule.next_state(true, total.wrapping_sub(1)));
        *outcome = match total {
            0 => [all(simd, born); 2],
            _ if total > neighbourhood.size() => [all(simd, survives); 2],
            _ => [all(simd, born), all(simd, survives)],
        };
    }

    let mut scratch: Vec<Sum<S>> = vec![[all(simd, false); 2]; 2 * vectors];
    let (mut upper_sums, mut own_sums) = scratch.split_at_mut(vectors);
    let (mut upper, mut own) = (columns.cursor(simd, above), columns.cursor(simd, band));
    for index in 0..vectors {
        upper_sums[index] = upper.advance(above, index, vectors, padding).seen_from_below(neighbourhood);
        own_sums[index] = own.advance(band, index, vectors, padding).sum();
    }

    let mut rest = band;
    while let Some((row, later)) = rest.split_at_mut_checked(columns.stride) {
        let next_row = &if later.is_empty() { below } else { &*later }[..updated.len()];
        let row = &mut row[..updated.len()];
        let (mut own, mut lower) = (columns.cursor(simd, row), columns.cursor(simd, next_row));
        for (index, (upper_sum, own_sum)) in upper_sums.iter_mut().zip(own_sums.iter_mut()).enumerate() {
            let cells = own.advance(row, index, vectors, padding);
            let lower_cells = lower.advance_unchanged(next_row, index, vectors, padding);
            let total = add_sums::<S>(*upper_sum, *own_sum, lower_cells.seen_from_above(neighbourhood));

            let mut options = [cells.centre; 10];
            for (option, &[if_empty, if_alive]) in options.iter_mut().zip(&outcomes) {
                *option = select::<S>(cells.centre, if_alive, if_empty);
            }
            let mut new = pick::<S>(&options, total, neighbourhood.size() + 1);
            if neighbourhood == Neighbourhood::Moore {
                // `pick` took totals of 8 and 9 for 0 and 1. Under most rules that needs no mending.
                new ^= total[3] & select::<S>(total[0], options[9] ^ options[1], options[8] ^ options[0]);
            } else {
                *own_sum = cells.seen_from_below(neighbourhood);
            }
            *upper_sum = lower_cells.sum();
            if index == 0 || index + 1 == vectors {
                new = select::<S>(load(simd, updated, index), new, cells.centre);
            }
            store::<S>(new, row, index);
        }
        // One row down, this row's sums are the upper ones, and the lower row's are its own.
        std::mem::swap(&mut upper_sums, &mut own_sums);
        rest = later;
    }
}
