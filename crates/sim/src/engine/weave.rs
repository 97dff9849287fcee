//! A layout of wide rows in which a cell's neighbours need no shifting.
//!
//! A woven block is [`DEPTH`] vectors, and its cell `j` is bit `j / DEPTH` of vector `j % DEPTH`. A cell's
//! left neighbour is then the same bit of the vector before, and only the block's two ends need a shift.
//!
//! A plain vector is a block of depth 1, so the same kernels serve both. What is left of a row after its whole
//! blocks stays plain. A block's first and last cells are where they always were, so edges need no cases.

use fearless_simd::prelude::*;

use super::columns::Columns;
use super::lanes::{Cells, Lanes, Vector};

pub const DEPTH: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    In,
    Out,
}

#[inline(always)]
pub fn convert<S: Simd>(lanes: Vector<S>, columns: &Columns, rows: &mut [u64], direction: Direction) {
    let width = Vector::<S>::WORDS;
    for row in rows.chunks_exact_mut(columns.stride) {
        for words in row.chunks_exact_mut(DEPTH * width).take(columns.whole_blocks(width)) {
            let mut block = [lanes.all(false); DEPTH];
            for (place, cells) in block.iter_mut().enumerate() {
                *cells = lanes.load(words, place * width);
            }
            block = match direction {
                Direction::In => transposed::<S>(dealt::<S>(block)),
                Direction::Out => gathered::<S>(transposed::<S>(block)),
            };
            for (place, cells) in block.into_iter().enumerate() {
                Vector::<S>::store(cells, words, place * width);
            }
        }
    }
}

/// Deals the bytes out to the vectors in turn.
#[inline(always)]
fn dealt<S: Simd>(mut block: [Cells<S>; DEPTH]) -> [Cells<S>; DEPTH] {
    for _ in 0..DEPTH.ilog2() {
        let old = block;
        for pair in 0..DEPTH / 2 {
            let (even, odd) = old[2 * pair].to_bytes().deinterleave(old[2 * pair + 1].to_bytes());
            (block[pair], block[pair + DEPTH / 2]) = (Bytes::from_bytes(even), Bytes::from_bytes(odd));
        }
    }
    block
}

/// Undoes [`dealt`].
#[inline(always)]
fn gathered<S: Simd>(mut block: [Cells<S>; DEPTH]) -> [Cells<S>; DEPTH] {
    for _ in 0..DEPTH.ilog2() {
        let old = block;
        for pair in 0..DEPTH / 2 {
            let (low, high) = old[pair].to_bytes().interleave(old[pair + DEPTH / 2].to_bytes());
            (block[2 * pair], block[2 * pair + 1]) = (Bytes::from_bytes(low), Bytes::from_bytes(high));
        }
    }
    block
}

/// In every byte, bit `a` of vector `b` changes places with bit `b` of vector `a`.
#[inline(always)]
fn transposed<S: Simd>(mut block: [Cells<S>; DEPTH]) -> [Cells<S>; DEPTH] {
    for (apart, lower_bits) in [(1, 0x55), (2, 0x33), (4, 0x0F)] {
        for pair in 0..DEPTH / 2 {
            let first = pair / apart * 2 * apart + pair % apart;
            let differ =
                (block[first] >> apart as u32 ^ block[first + apart]) & u64::from_le_bytes([lower_bits; 8]);
            block[first] ^= differ << apart as u32;
            block[first + apart] ^= differ;
        }
    }
    block
}
