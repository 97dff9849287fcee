//! Arithmetic on whole vectors of cells, shared by both kernels.
//!
//! A number is held as bit planes: one vector has the ones digit of every cell, the next the twos.
//! Everything is inlined so that it compiles for the instruction set of the kernel that calls it.

use fearless_simd::prelude::*;

use crate::model::Neighbourhood;

/// The machine's widest vector, as a stretch of one row.
pub type Cells<S> = <S as Simd>::u64s;

/// A number from 0 to 3 for each cell.
pub type Sum<S> = [Cells<S>; 2];

#[inline(always)]
pub fn all<S: Simd>(simd: S, alive: bool) -> Cells<S> {
    Cells::<S>::splat(simd, 0u64.wrapping_sub(u64::from(alive)))
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, row: &[u64], index: usize) -> Cells<S> {
    let lanes = Cells::<S>::LEN;
    Cells::<S>::from_slice(simd, &row[index * lanes..(index + 1) * lanes])
}

#[inline(always)]
pub fn store<S: Simd>(cells: Cells<S>, row: &mut [u64], index: usize) {
    let lanes = Cells::<S>::LEN;
    cells.store_slice(&mut row[index * lanes..(index + 1) * lanes]);
}

#[inline(always)]
pub fn select<S: Simd>(condition: Cells<S>, yes: Cells<S>, no: Cells<S>) -> Cells<S> {
    no ^ (condition & (yes ^ no))
}

#[inline(always)]
pub fn add<S: Simd>(a: Cells<S>, b: Cells<S>, c: Cells<S>) -> Sum<S> {
    [a ^ b ^ c, select::<S>(a ^ b, c, a)]
}

/// The total of three sums, from the ones digit to the eights.
#[inline(always)]
pub fn add_sums<S: Simd>(a: Sum<S>, b: Sum<S>, c: Sum<S>) -> [Cells<S>; 4] {
    let [ones, carry] = add::<S>(a[0], b[0], c[0]);
    let [twos, fours] = add::<S>(a[1], b[1], c[1]);
    [ones, twos ^ carry, fours ^ (twos & carry), fours & twos & carry]
}

/// `options[number]` for each cell, where `number` is at most `most`, which is at most 7.
#[inline(always)]
pub fn pick<S: Simd>(options: &[Cells<S>], number: [Cells<S>; 4], most: usize) -> Cells<S> {
    let [ones, twos, fours, _] = number;
    let low = select::<S>(
        twos,
        select::<S>(ones, options[3], options[2]),
        select::<S>(ones, options[1], options[0]),
    );
    match most {
        ..=3 => low,
        4..=5 => select::<S>(fours, select::<S>(ones, options[5], options[4]), low),
        _ => {
            let (four_or_five, six_or_seven) =
                (select::<S>(ones, options[5], options[4]), select::<S>(ones, options[7], options[6]));
            select::<S>(fours, select::<S>(twos, six_or_seven, four_or_five), low)
        }
    }
}

/// A stretch of cells with the left and right neighbour of each.
#[derive(Clone, Copy)]
pub struct Trio<S: Simd> {
    pub left: Cells<S>,
    pub centre: Cells<S>,
    pub right: Cells<S>,
}

impl<S: Simd> Trio<S> {
    #[inline(always)]
    pub fn sum(self) -> Sum<S> {
        add::<S>(self.left, self.centre, self.right)
    }

    /// How many of the three are neighbours of the cell below them.
    #[inline(always)]
    pub fn seen_from_below(self, neighbourhood: Neighbourhood) -> Sum<S> {
        Self { left: self.right, right: self.left, ..self }.seen_from_above(neighbourhood)
    }

    /// How many of the three are neighbours of the cell above them.
    #[inline(always)]
    pub fn seen_from_above(self, neighbourhood: Neighbourhood) -> Sum<S> {
        match neighbourhood {
            Neighbourhood::VonNeumann => [self.centre, all(self.centre.token(), false)],
            Neighbourhood::Hexagonal => [self.centre ^ self.right, self.centre & self.right],
            Neighbourhood::Moore => self.sum(),
        }
    }
}

/// Walks along a row a vector at a time. It reads one vector ahead and remembers one behind,
/// so the row may be rewritten as it goes.
pub struct Cursor<S: Simd> {
    behind: Cells<S>,
    here: Cells<S>,
    beyond_right: Cells<S>,
}

impl<S: Simd> Cursor<S> {
    /// `beyond` holds the cells just outside the row, on its left and on its right.
    #[inline(always)]
    pub fn new(simd: S, row: &[u64], beyond: (bool, bool)) -> Self {
        Self { behind: all(simd, beyond.0), here: load(simd, row, 0), beyond_right: all(simd, beyond.1) }
    }

    /// The vector at `index`, of `vectors` in the row. `padding` marks the unused bits of the last.
    #[inline(always)]
    pub fn advance(&mut self, row: &[u64], index: usize, vectors: usize, padding: Cells<S>) -> Trio<S> {
        let centre = self.here;
        let (padded, ahead) = if index + 1 < vectors {
            (centre, load(centre.token(), row, index + 1))
        } else {
            (centre | (self.beyond_right & padding), self.beyond_right)
        };
        let words_before = match Cells::<S>::LEN {
            2 => self.behind.slide::<1>(centre),
            4 => self.behind.slide::<3>(centre),
            _ => self.behind.slide::<7>(centre),
        };
        let words_after = padded.slide::<1>(ahead);
        (self.behind, self.here) = (centre, ahead);
        Trio { left: centre << 1 | words_before >> 63, centre, right: padded >> 1 | words_after << 63 }
    }

    /// The same, for a row that is not being rewritten. Below 512 bits, loading the words to either
    /// side is quicker than sliding them across.
    #[inline(always)]
    pub fn advance_unchanged(
        &mut self,
        row: &[u64],
        index: usize,
        vectors: usize,
        padding: Cells<S>,
    ) -> Trio<S> {
        let (simd, lanes) = (padding.token(), Cells::<S>::LEN);
        if lanes == 8 || index == 0 || index + 1 >= vectors {
            return self.advance(row, index, vectors, padding);
        }
        let (centre, before, after) =
            (self.here, load(simd, &row[lanes - 1..], index - 1), load(simd, &row[1..], index));
        (self.behind, self.here) = (centre, load(simd, row, index + 1));
        Trio { left: centre << 1 | before >> 63, centre, right: centre >> 1 | after << 63 }
    }
}
