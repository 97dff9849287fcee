//! Fits the kernels to a model, a board's width and the machine's instruction set.
//!
//! Every arm of a `match` here calls the same kernel. What an arm passes as a constant, the compiler folds away.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::columns::Columns;
use super::draws::Draws;
use super::lanes::{Lanes, Vector, Word};
use super::stochastic::{self, StochasticStep, Thresholds};
use super::weave::{self, Direction};
use super::window::{Frame, Window};
use super::{in_place, synchronous};
use crate::grid::Grid;
use crate::model::site::BirthChances;
use crate::model::{Model, Neighbourhood, Rule, Update};

/// The model whose work this one's is. Only the kernel for chances knows of habitat.
pub fn as_run(model: Model, has_habitat: bool) -> Model {
    if has_habitat { model.tabulated() } else { model }
}

#[derive(Debug)]
pub struct Kernel {
    pub model: Model,
    pub columns: Columns,
    pub habitat: Option<Arc<BirthChances>>,
    pub level: Level,
    method: Method,
}

#[derive(Debug)]
enum Method {
    /// Along each row, a block at a time.
    Wide,
    /// In place, where each row must wait for the last. Single words are then quicker than a part of a vector.
    Words,
    /// All at once, with several rows in a vector.
    Narrow(Frame),
    Chances(Frame, Box<Thresholds>),
}

/// Evaluates `$work` with `$rule` made constant if it is `$usual`, and otherwise its neighbourhood.
macro_rules! specialise {
    ($rule:ident, $usual:expr, $fixed:ident => $work:expr) => {
        match $rule.neighbourhood() {
            _ if $rule == $usual => specialise!(@ $fixed = |_| $usual; $work),
            Neighbourhood::VonNeumann => specialise!(@ $fixed = |rule| Rule::on(rule, Neighbourhood::VonNeumann); $work),
            Neighbourhood::Hexagonal => specialise!(@ $fixed = |rule| Rule::on(rule, Neighbourhood::Hexagonal); $work),
            Neighbourhood::Moore => specialise!(@ $fixed = |rule| Rule::on(rule, Neighbourhood::Moore); $work),
        }
    };
    (@ $fixed:ident = $fix:expr; $work:expr) => {{
        let $fixed = $fix;
        $work
    }};
}

fn vector_words(level: Level) -> usize {
    fn words<L: Lanes>(_: L) -> usize {
        L::WORDS
    }
    dispatch!(level, simd => words(Vector(simd)))
}

impl Kernel {
    pub fn new(model: Model, habitat: Option<Arc<BirthChances>>, grid: &Grid, level: Level) -> Self {
        let (columns, is_in_place) = (Columns::new(grid, model.edges()), model.update() == Update::InPlace);
        let frame = || Frame::new(&columns, if is_in_place { 1 } else { grid.size().rows });
        let method = match as_run(model, habitat.is_some()).chances() {
            Some(&chances) => Method::Chances(frame(), Box::new(Thresholds::new(chances))),
            None if columns.stride.is_multiple_of(vector_words(level)) => Method::Wide,
            None if is_in_place => Method::Words,
            None => Method::Narrow(frame()),
        };
        Self { model, columns, habitat, method, level }
    }

    /// Whether only [`Self::rewrite_with`] will do.
    pub fn needs_rows(&self) -> bool {
        matches!(self.method, Method::Chances(..))
    }

    /// Whether so many iterations repay weaving the rows, and unweaving them afterwards.
    pub fn gains_by_weaving(&self, iterations: u64) -> bool {
        let fewest = if self.model.update() == Update::InPlace { 3 } else { 6 };
        matches!(self.method, Method::Wide)
            && iterations >= fewest
            && cfg!(target_endian = "little")
            && self.columns.whole_blocks(vector_words(self.level)) > 0
    }

    pub fn weave(&self, rows: &mut [u64], direction: Direction) {
        dispatch!(self.level, simd => weave::convert(Vector(simd), &self.columns, rows, direction));
    }

    /// Like [`Self::rewrite`], but with any chances and habitat, for which the band's first row on the board matters.
    pub fn rewrite_with(
        &self,
        draws: Draws,
        first_row: usize,
        above: &[u64],
        band: &mut [u64],
        below: &[u64],
    ) {
        let Method::Chances(frame, thresholds) = &self.method else {
            return self.rewrite(above, band, below);
        };
        let (columns, habitat) = (&self.columns, self.habitat.as_deref());
        macro_rules! with {
            ($neighbourhood:expr, $update:expr, $survives_alone:expr) => {
                dispatch!(self.level, simd => {
                    let (neighbourhood, update, survives_alone) = ($neighbourhood, $update, $survives_alone);
                    let turn = StochasticStep { neighbourhood, update, survives_alone, thresholds, habitat, draws, first_row };
                    let window = Window::new(Vector(simd), columns, frame, above);
                    stochastic::rewrite(Vector(simd), turn, columns, window, band, below)
                })
            };
        }
        use {Neighbourhood::VonNeumann, Update::Synchronous};
        match (self.model.rule().neighbourhood(), self.model.update()) {
            (VonNeumann, Synchronous) if thresholds.survives_alone => with!(VonNeumann, Synchronous, true),
            (VonNeumann, update) => with!(VonNeumann, update, false),
            (neighbourhood, update) => with!(neighbourhood, update, false),
        }
    }

    /// One iteration of the rows in `band`. `above` is the row over it as the band should see it:
    /// already rewritten in place, or still old if synchronous. `below` is always old.
    pub fn rewrite(&self, above: &[u64], band: &mut [u64], below: &[u64]) {
        let (rule, columns, level) = (self.model.rule(), &self.columns, self.level);
        match (&self.method, self.model.update()) {
            (Method::Words, _) if columns.stride == 1 => specialise!(rule, Rule::YELLOWSTONE, fixed => {
                in_place::rewrite(Word::<true>, fixed(rule), columns, above, band, below)
            }),
            (Method::Words, _) => specialise!(rule, Rule::YELLOWSTONE, fixed => {
                in_place::rewrite(Word::<false>, fixed(rule), columns, above, band, below)
            }),
            (Method::Narrow(frame), _) => specialise!(rule, Rule::LIFE, fixed => dispatch!(level, simd => {
                let window = Window::new(Vector(simd), columns, frame, above);
                synchronous::rewrite_narrow(Vector(simd), fixed(rule), window, band, below)
            })),
            (_, Update::InPlace) => specialise!(rule, Rule::YELLOWSTONE, fixed => dispatch!(level, simd => {
                in_place::rewrite(Vector(simd), fixed(rule), columns, above, band, below)
            })),
            (_, Update::Synchronous) => specialise!(rule, Rule::LIFE, fixed => dispatch!(level, simd => {
                synchronous::rewrite(Vector(simd), fixed(rule), columns, above, band, below)
            })),
        }
    }
}
