//! Looks up any rule for many cells at once.
//!
//! Every function of some bits is an XOR of ANDs of them. Horner's scheme evaluates that in two steps a term,
//! where choosing between the entries of a table takes three.

use super::lanes::{Bits, Lanes};

const LONGEST: usize = 10;

/// A function of a cell's state and a number from 0 to `most`.
pub struct Lookup<C> {
    /// Whether the AND of each number's digits is a term, and whether it is one with the state.
    terms: [[C; 2]; LONGEST],
    most: usize,
}

impl<C: Bits> Lookup<C> {
    /// `most` is best given as a constant.
    #[inline(always)]
    pub fn new(lanes: impl Lanes<Cells = C>, most: usize, lives: impl Fn(bool, usize) -> bool) -> Self {
        let table = |alive| (0..=most).map(|number| u32::from(lives(alive, number)) << number).sum::<u32>();
        let mut bits = table(false) | table(true) << 16;
        for (step, lower) in
            [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0F0F_0F0F), (8, 0x00FF_00FF), (16, 0xFFFF)]
        {
            bits ^= (bits & lower) << step;
        }
        let mut terms = [[lanes.all(false); 2]; LONGEST];
        for (number, pair) in terms.iter_mut().enumerate() {
            *pair = [lanes.all(bits >> number & 1 == 1), lanes.all(bits >> (16 + number) & 1 == 1)];
        }
        Self { terms, most }
    }

    /// `digits` are the numbers', from the ones up.
    #[inline(always)]
    pub fn of(&self, alive: C, digits: &[C]) -> C {
        let mut sums = [alive; LONGEST];
        for (sum, &[always, if_alive]) in sums.iter_mut().zip(&self.terms) {
            *sum = always ^ (alive & if_alive);
        }
        for number in (1..LONGEST).rev().filter(|&number| number <= self.most) {
            let (lowest, others) = (number.trailing_zeros() as usize, number & (number - 1));
            sums[others] = sums[others] ^ (digits[lowest] & sums[number]);
        }
        sums[0]
    }
}
