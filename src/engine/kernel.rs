//! Fits the kernels to a model, a board width and the machine's instruction set.

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*};

use super::chance::{self, Levels, Turn};
use super::lanes::{Cells, Cursor, load};
use super::luck::Luck;
use super::{in_place, synchronous};
use crate::grid::{Grid, bits};
use crate::model::site::Habitat;
use crate::model::{Edges, Model, Neighbourhood, Rule, Update};

/// What the edges mean for one row. With this the kernels need no cases for them.
#[derive(Debug)]
pub struct Columns {
    pub count: usize,
    pub stride: usize,
    /// A bit for each column that an iteration visits.
    pub updated: Vec<u64>,
    /// In place on a torus, the first cell has been rewritten by the time the last one reads it.
    pub last_sees_new_first: bool,
    /// A bit for each column that exists.
    inside: Vec<u64>,
    wrap: bool,
}

impl Columns {
    /// How many vectors make a row, and which bits of the last one are not cells.
    #[inline(always)]
    pub fn vectors<S: Simd>(&self, simd: S) -> (usize, Cells<S>) {
        let vectors = self.count.div_ceil(64 * Cells::<S>::LEN);
        (vectors, !load(simd, &self.inside, vectors - 1))
    }

    /// The cells just outside a row, on its left and on its right.
    #[inline(always)]
    pub fn beyond(&self, row: &[u64]) -> (bool, bool) {
        if self.wrap { (bits::get(row, self.count - 1), bits::get(row, 0)) } else { (false, false) }
    }

    #[inline(always)]
    pub fn cursor<S: Simd>(&self, simd: S, row: &[u64]) -> Cursor<S> {
        Cursor::new(simd, row, self.beyond(row))
    }
}

/// The model whose work this one's is. Only the kernel for chances knows of habitat.
pub fn as_run(model: Model, has_habitat: bool) -> Model {
    if has_habitat { model.tabulated() } else { model }
}

#[derive(Debug)]
pub struct Kernel {
    pub model: Model,
    pub columns: Columns,
    pub habitat: Option<Arc<Habitat>>,
    levels: Option<Box<Levels>>,
    level: Level,
}

impl Kernel {
    pub fn new(model: Model, habitat: Option<Arc<Habitat>>, grid: &Grid, level: Level) -> Self {
        let (count, stride) = (grid.size().cols, grid.stride());
        let mask = |cols| {
            let mut row = vec![0; stride];
            bits::fill(&mut row, cols);
            row
        };
        let columns = Columns {
            count,
            stride,
            updated: mask(model.edges().updated(count)),
            last_sees_new_first: model.edges() == Edges::Torus && count > 1,
            inside: mask(0..count),
            wrap: model.edges().wrap(),
        };
        let levels =
            as_run(model, habitat.is_some()).chances().map(|&chances| Box::new(Levels::new(chances)));
        Self { model, columns, habitat, levels, level }
    }

    /// Whether only [`Self::rewrite_with`] will do.
    pub fn needs_rows(&self) -> bool {
        self.levels.is_some()
    }

    /// Like [`Self::rewrite`], but with any chances and habitat, for which the band's first row on the board matters.
    pub fn rewrite_with(&self, luck: Luck, first_row: usize, above: &[u64], band: &mut [u64], below: &[u64]) {
        let Some(levels) = &self.levels else { return self.rewrite(above, band, below) };
        let (turn, columns) = (
            Turn { levels, habitat: self.habitat.as_deref(), update: self.model.update(), luck, first_row },
            &self.columns,
        );
        macro_rules! with {
            ($neighbourhood:expr) => {
                dispatch!(self.level, simd => chance::rewrite(simd, $neighbourhood, turn, columns, above, band, below))
            };
        }
        match self.model.rule().neighbourhood() {
            Neighbourhood::VonNeumann => with!(Neighbourhood::VonNeumann),
            other => with!(other),
        }
    }

    /// One iteration of the rows in `band`. `above` is the row over it as the band should see it:
    /// already rewritten in place, or still old if synchronous. `below` is always old.
    pub fn rewrite(&self, above: &[u64], band: &mut [u64], below: &[u64]) {
        let (rule, columns) = (self.model.rule(), &self.columns);
        // Every arm is the same kernel. What an arm passes as a constant, the compiler folds away.
        macro_rules! specialise {
            ($kernel:ident, $usual_rule:expr) => {{
                use Neighbourhood::*;
                macro_rules! with {
                    ($rule:expr) => {
                        dispatch!(self.level, simd => $kernel::rewrite(simd, $rule, columns, above, band, below))
                    };
                }
                match rule.neighbourhood() {
                    _ if rule == $usual_rule => with!($usual_rule),
                    VonNeumann => with!(rule.on(VonNeumann)),
                    Hexagonal => with!(rule.on(Hexagonal)),
                    Moore => with!(rule.on(Moore)),
                }
            }};
        }
        match self.model.update() {
            Update::InPlace => specialise!(in_place, Rule::YELLOWSTONE),
            Update::Synchronous => specialise!(synchronous, Rule::LIFE),
        }
    }
}
