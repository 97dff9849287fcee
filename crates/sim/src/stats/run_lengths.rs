//! The unbroken runs of live cells in a batch of rows, and which of them touch.
//!
//! A loop over a word's bits ends unpredictably, which costs more than the work in it. So the bits' places are read
//! from a table, a byte at a time, into lists that cover the whole batch.

use super::Connectivity;

/// The places of each byte's set bits.
static PLACES: [[u32; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0usize);
    while byte < 256 {
        let mut left = byte;
        while left != 0 {
            table[byte][(byte.count_ones() - left.count_ones()) as usize] = left.trailing_zeros();
            left &= left - 1;
        }
        byte += 1;
    }
    table
};

/// Places in the batch, as `64 * word + bit`.
struct List {
    places: Vec<u32>,
    count: usize,
}

impl List {
    fn with_room(most: usize) -> Self {
        Self { places: vec![0; most + 64], count: 0 }
    }

    /// Adds those in the lowest `BYTES` of the word at `index`.
    #[inline(always)]
    fn add<const BYTES: usize>(&mut self, word: u64, index: usize) {
        let (room, mut added) = (&mut self.places[self.count..self.count + 64], 0);
        for (byte, first) in word.to_le_bytes().into_iter().zip((64 * index as u32..).step_by(8)).take(BYTES)
        {
            let mut places = PLACES[usize::from(byte)];
            places.iter_mut().for_each(|place| *place += first);
            room[added..added + 8].copy_from_slice(&places);
            added += byte.count_ones() as usize;
        }
        self.count += added;
    }

    #[inline(always)]
    fn places(&self) -> &[u32] {
        &self.places[..self.count]
    }
}

/// One word of a row: the cells that start a run, and the number of the first of those runs.
#[derive(Clone, Copy)]
struct Starts {
    cells: u64,
    first: usize,
}

pub struct Batch {
    cols: usize,
    /// All ones if runs touch at corners.
    corners: u64,
    /// Of the row above the batch, and then of its own.
    starts: Vec<Starts>,
    /// Where each run starts, and just after where it ends.
    bounds: List,
    /// Where runs touch one in the row above. No run is in the first list twice.
    first_touches: List,
    other_touches: List,
}

impl Batch {
    pub fn new(rows: usize, cols: usize, connectivity: Connectivity) -> Self {
        let (most_runs, corners) =
            (rows * cols.div_ceil(2), if connectivity == Connectivity::Eight { !0 } else { 0 });
        Self {
            cols,
            corners,
            starts: Vec::with_capacity((rows + 1) * cols.div_ceil(64)),
            bounds: List::with_room(2 * most_runs),
            first_touches: List::with_room(most_runs),
            other_touches: List::with_room(most_runs),
        }
    }

    /// Empties the batch. It will lie under this row, whose runs are numbered from `next`.
    #[inline(always)]
    pub fn begin_under(&mut self, row: &[u64], mut next: usize) {
        self.starts.clear();
        (self.bounds.count, self.first_touches.count, self.other_touches.count) = (0, 0, 0);
        let mut carry = 0;
        for &word in row {
            let cells = word & !(word << 1 | carry);
            self.starts.push(Starts { cells, first: next });
            (next, carry) = (next + cells.count_ones() as usize, word >> 63);
        }
    }

    /// Adds a row, numbers its runs from `next`, and returns the number after them.
    #[inline(always)]
    pub fn add(&mut self, above: &[u64], row: &[u64], next: usize) -> usize {
        match self.cols {
            ..24 => self.add_words::<3>(above, row, next),
            _ => self.add_words::<8>(above, row, next),
        }
    }

    #[inline(always)]
    fn add_words<const BYTES: usize>(&mut self, above: &[u64], row: &[u64], mut next: usize) -> usize {
        let (mut upper_carry, mut carry) = (0, 0);
        for (&upper, &own) in above.iter().zip(row) {
            let (after_upper, after_own) = (upper << 1 | upper_carry, own << 1 | carry);
            let (index, starts) = (self.starts.len(), own & !after_own);
            self.starts.push(Starts { cells: starts, first: next });
            (upper_carry, carry) = (upper >> 63, own >> 63);
            if own | after_own == 0 {
                continue;
            }
            next += starts.count_ones() as usize;
            // Two runs touch first where the later one starts.
            let near = (upper | after_upper & self.corners) & (own | after_own & self.corners);
            let touches = near & (starts | upper & !after_upper);
            // A one added at a run's start is carried along to its first touch.
            let firsts = (own & !touches).wrapping_add(starts) & touches & own;
            self.bounds.add::<BYTES>(own ^ after_own, index);
            self.first_touches.add::<BYTES>(firsts, index);
            if touches != firsts {
                self.other_touches.add::<BYTES>(touches ^ firsts, index);
            }
        }
        if carry == 1 {
            self.bounds.add::<1>(1, self.starts.len());
        }
        next
    }

    #[inline(always)]
    pub fn lengths(&self) -> impl Iterator<Item = u64> {
        self.bounds.places().as_chunks().0.iter().map(|[start, end]| u64::from(end - start))
    }

    /// The upper run and the lower one of each touch: first those in which no lower run comes twice, then the rest.
    #[inline(always)]
    pub fn touches(&self) -> [impl Iterator<Item = (usize, usize)>; 2] {
        let (words, starts) = (self.cols.div_ceil(64), &self.starts[..]);
        let pair = move |&place: &u32| {
            let run =
                |Starts { cells, first }| first + (cells << (63 - place % 64)).count_ones() as usize - 1;
            (run(starts[place as usize / 64 - words]), run(starts[place as usize / 64]))
        };
        [self.first_touches.places().iter().map(pair), self.other_touches.places().iter().map(pair)]
    }
}
