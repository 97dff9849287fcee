//! Counting the neighbours of many cells at once.
//!
//! A number is held as bit planes: one register has the ones digit of every cell, the next the twos.

use super::lanes::Bits;
use crate::model::Neighbourhood;

/// A number from 0 to 3 for each cell.
pub type Sum<C> = [C; 2];

#[inline(always)]
pub fn select<C: Bits>(condition: C, yes: C, no: C) -> C {
    no ^ (condition & (yes ^ no))
}

#[inline(always)]
fn add<C: Bits>(a: C, b: C, c: C) -> Sum<C> {
    [a ^ b ^ c, select(a ^ b, c, a)]
}

/// The total of three sums, from the ones digit to the eights.
#[inline(always)]
pub fn add_sums<C: Bits>(a: Sum<C>, b: Sum<C>, c: Sum<C>) -> [C; 4] {
    let [ones, carry] = add(a[0], b[0], c[0]);
    let [twos, fours] = add(a[1], b[1], c[1]);
    [ones, twos ^ carry, fours ^ (twos & carry), fours & twos & carry]
}

/// Some cells of a row, with the left and right neighbour of each.
#[derive(Clone, Copy)]
pub struct Trio<C> {
    pub left: C,
    pub centre: C,
    pub right: C,
}

impl<C: Bits> Trio<C> {
    #[inline(always)]
    pub fn sum(self) -> Sum<C> {
        add(self.left, self.centre, self.right)
    }

    /// How many of the three are neighbours of the cell below them.
    #[inline(always)]
    pub fn seen_from_below(self, neighbourhood: Neighbourhood) -> Sum<C> {
        match neighbourhood {
            Neighbourhood::Hexagonal => [self.centre ^ self.left, self.centre & self.left],
            _ => self.seen_from_above(neighbourhood),
        }
    }

    /// How many of the three are neighbours of the cell above them.
    #[inline(always)]
    pub fn seen_from_above(self, neighbourhood: Neighbourhood) -> Sum<C> {
        match neighbourhood {
            Neighbourhood::VonNeumann => [self.centre, self.centre & !self.centre],
            Neighbourhood::Hexagonal => [self.centre ^ self.right, self.centre & self.right],
            Neighbourhood::Moore => self.sum(),
        }
    }
}

/// The live neighbours of the middle row's cells, if those to their left are `left`.
#[inline(always)]
pub fn count<C: Bits>([upper, own, lower]: [Trio<C>; 3], left: C, neighbourhood: Neighbourhood) -> [C; 4] {
    let beside = [left ^ own.right, left & own.right];
    add_sums(upper.seen_from_below(neighbourhood), beside, lower.seen_from_above(neighbourhood))
}
