//! The random numbers of rules with chances. Any of them can be computed alone, so threads and the
//! order of work change nothing.
//!
//! An iteration has 64 planes of bits, each as large as the board with its rows padded to whole
//! words. Those words, in order, are SplitMix64's. A cell's draw is its bits in the first 32 planes,
//! highest first. Its second draw, which habitat uses, is in the other 32.

use std::ops::{BitXor, Shr};

use crate::grid::Size;
use crate::model::site::BirthChances;

pub const DIGITS: usize = 32;
const PLANES: u64 = 64;
/// What SplitMix64 adds to its state for each word.
pub const STRIDE: u64 = 0x9E37_79B9_7F4A_7C15;

/// SplitMix64's outputs for some states, given a multiplication that wraps.
#[inline(always)]
pub fn mix<W, const N: usize>(mut words: [W; N], times: impl Fn(W, u64) -> W) -> [W; N]
where
    W: Copy + BitXor<Output = W> + Shr<u32, Output = W>,
{
    for (shift, factor) in [(30, 0xBF58_476D_1CE4_E5B9), (27, 0x94D0_49BB_1331_11EB)] {
        for word in &mut words {
            *word = times(*word ^ *word >> shift, factor);
        }
    }
    for word in &mut words {
        *word = *word ^ *word >> 31;
    }
    words
}

/// One iteration's numbers.
#[derive(Clone, Copy, Debug)]
pub struct Draws {
    /// The state for the first word of the first plane.
    first: u64,
    per_row: u64,
    pub per_plane: u64,
}

impl Draws {
    /// Those of the iteration that follows `done` others.
    pub fn new(seed: u32, size: Size, done: u64) -> Self {
        let per_row = STRIDE.wrapping_mul(size.cols.div_ceil(64) as u64);
        let first = mix([seed.into()], u64::wrapping_mul)[0].wrapping_add(STRIDE);
        Self { first, per_row, per_plane: per_row.wrapping_mul(size.rows as u64) }.later(done)
    }

    pub fn later(self, iterations: u64) -> Self {
        let skipped = self.per_plane.wrapping_mul(PLANES).wrapping_mul(iterations);
        Self { first: self.first.wrapping_add(skipped), ..self }
    }

    /// The numbers of the second draw.
    pub fn second(self) -> Self {
        Self { first: self.first.wrapping_add(self.per_plane.wrapping_mul(DIGITS as u64)), ..self }
    }

    /// The state for a word of the first plane.
    #[inline(always)]
    pub fn state(self, row: usize, word: usize) -> u64 {
        self.first
            .wrapping_add(self.per_row.wrapping_mul(row as u64))
            .wrapping_add(STRIDE.wrapping_mul(word as u64))
    }

    /// Whether a birth in this cell would succeed.
    pub fn admits(self, habitat: Option<&BirthChances>, row: usize, col: usize) -> bool {
        habitat.is_none_or(|habitat| self.second().draw(row, col) < habitat.chance(row, col))
    }

    /// A cell's draw, from 0 up to 1.
    pub fn draw(self, row: usize, col: usize) -> f64 {
        let state = |plane| self.state(row, col / 64).wrapping_add(self.per_plane.wrapping_mul(plane));
        let digit = |plane| (mix([state(plane)], u64::wrapping_mul)[0] >> (col % 64) & 1) as f64;
        (0..DIGITS as u64).rev().fold(0.0, |lower, plane| (digit(plane) + lower) / 2.0)
    }
}
