//! Which files a run writes, and their names.

use crate::options::Word;
use std::fmt;
use std::str::FromStr;

use sim::error::{Error, Result};
use sim::grid::Size;
use sim::model::named::unknown_word;

/// All of a run's plots have as many digits as the last, so that they sort.
pub fn plot_name(iteration: u64, last: u64) -> String {
    format!("iteration_{iteration:0width$}.png", width = last.to_string().len().max(3))
}

const WORDS: [&str; 8] = ["plots", "stats", "matrix", "gif", "memo", "svg", "all", "none"];

#[derive(Clone, Copy, PartialEq)]
pub struct Emit {
    pub plots: bool,
    pub stats: bool,
    pub gif: bool,
    pub memo: bool,
    pub svg: bool,
    /// `None` when nobody chose, and the board's size decides.
    matrix: Option<bool>,
}

impl Emit {
    pub const USUAL: Self =
        Self { plots: true, stats: true, gif: true, memo: true, svg: false, matrix: None };
    pub const NONE: Self =
        Self { plots: false, stats: false, gif: false, memo: false, svg: false, matrix: Some(false) };
    pub const MEMO: Self = Self { memo: true, ..Self::NONE };

    /// Whether the memo's experiments are needed, for the memo or for its charts alone.
    pub fn explains(self) -> bool {
        self.memo || self.svg
    }

    pub fn matrix(self, size: Size) -> bool {
        self.matrix.unwrap_or(size.cells() <= 4096 * 4096)
    }

    /// The same, with nothing left to the board's size.
    pub fn for_size(self, size: Size) -> Self {
        Self { matrix: Some(self.matrix(size)), ..self }
    }

    pub fn names(self) -> Vec<&'static str> {
        let chosen = [self.plots, self.stats, self.matrix.unwrap_or(true), self.gif, self.memo, self.svg];
        WORDS.into_iter().zip(chosen).filter_map(|(name, chosen)| chosen.then_some(name)).collect()
    }
}

impl fmt::Display for Emit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&if *self == Self::NONE { "none".into() } else { self.names().join(",") })
    }
}

impl Word for Emit {}

impl FromStr for Emit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut emit = Self::NONE;
        for word in text.split(',').map(str::trim) {
            match word {
                "plots" => emit.plots = true,
                "stats" => emit.stats = true,
                "matrix" => emit.matrix = Some(true),
                "gif" => emit.gif = true,
                "memo" => emit.memo = true,
                "svg" => emit.svg = true,
                "all" => {
                    emit = Self { svg: emit.svg, matrix: emit.matrix.filter(|&named| named), ..Self::USUAL }
                }
                "none" if text.contains(',') => {
                    Err(Error::settings("none cannot be listed with other outputs"))?
                }
                "none" => {}
                _ => return Err(unknown_word(word, "an output", &WORDS)),
            }
        }
        Ok(emit)
    }
}
