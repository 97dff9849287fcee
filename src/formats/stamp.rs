//! The comment with which biomat marks a board that it saves, so that loading it continues the run:
//!
//! ```text
//! biomat 1: size=20x20 at=0,0 live=137 rule=B3/S23V update=in-place edges=skip synchrony=1
//! ```

use std::fmt;

use super::{Anchor, Parsed, Pattern, text};
use crate::grid::{Grid, Rect, Size};
use crate::model::{Choices, Edges, Model, Parameter, Part};
use crate::words::{count, excerpt};

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    pub frame: Rect,
    pub model: Model,
    live: u64,
}

impl Stamp {
    pub fn of(grid: &Grid, model: Model) -> Self {
        Self { frame: grid.frame(), model, live: grid.population() }
    }

    /// The stamp among a text's comments, if there is one.
    pub fn find(text: &str) -> Parsed<Option<Self>> {
        for line in text::lines(text).take(50).filter(|line| line.is_comment() || line.text.starts_with('!'))
        {
            if let Some(stamp) = Self::parse(line.text).map_err(|cause| line.fault(cause))? {
                return Ok(Some(stamp));
            }
        }
        Ok(None)
    }

    pub fn parse(comment: &str) -> Parsed<Option<Self>> {
        let Some((version, fields)) =
            comment.split_once("biomat ").and_then(|(_, rest)| rest.split_once(':'))
        else {
            return Ok(None);
        };
        // A spreadsheet may have turned the spaces into separators, and added quotes.
        let words: Vec<&str> =
            fields.split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty()).collect();
        let mut keys = words.iter().filter_map(|word| Some(word.split_once('=')?.0));
        let is_known = |key: &&str| {
            ["size", "at", "live"].contains(key) || Parameter::of(Part::Model).any(|known| known.name == *key)
        };
        match version.parse::<u32>() {
            Ok(version) if version > VERSION && fields.contains('=') => {
                Err(format!("it was saved in format {version} by a newer biomat; upgrade to read it"))
            }
            Ok(VERSION) if fields.contains("size=") => match keys.find(|key| !is_known(key)) {
                Some(key) => Err(format!(
                    "biomat's comment sets {}, which only a newer biomat may know; upgrade, or delete that setting",
                    excerpt(key)
                )),
                None => Self::from_words(&words).map(Some).ok_or(
                    "biomat's comment is damaged; mend it, or delete it and give the model in flags".into(),
                ),
            },
            _ => Ok(None),
        }
    }

    fn from_words(words: &[&str]) -> Option<Self> {
        let value = |key: &str| words.iter().find_map(|word| word.strip_prefix(key)?.strip_prefix('='));
        let left: i32 =
            words.get(words.iter().position(|word| word.starts_with("at="))? + 1)?.parse().ok()?;
        let frame =
            value("size")?.parse::<Size>().ok()?.at(value("at")?.parse::<i32>().ok()?.into(), left.into());
        let add = |so_far: Choices, parameter: &Parameter| {
            Some(so_far.or((parameter.read)(value(parameter.name)?).ok()?))
        };
        let model = Parameter::of(Part::Model).try_fold(Choices::default(), add)?.model().ok()?;
        Some(Self { frame, model, live: value("live")?.parse().ok()? })
    }

    /// Puts a pattern, whose cells are already in their places on the plane, back on its board.
    pub fn restore(&self, pattern: &mut Pattern) -> Parsed<()> {
        pattern.model = Choices::from(self.model);
        self.acknowledge(pattern);
        if self.model.edges() == Edges::Infinite {
            pattern.anchor = Anchor::Plane;
            return Ok(());
        }
        if let Some(bounds) = pattern.cells.bounds().filter(|&bounds| !self.frame.contains(bounds)) {
            return Err(format!(
                "its cells need {}, but its biomat comment says that the board is {}; correct or delete the comment",
                self.frame.union(bounds).size,
                self.frame.size
            ));
        }
        pattern.cells = pattern.cells.reframed(self.frame).map_err(|error| error.to_string())?.moved_to(0, 0);
        pattern.anchor = Anchor::Board;
        Ok(())
    }

    /// Marks a pattern as one that biomat saved, with a note if it has changed since.
    pub fn acknowledge(&self, pattern: &mut Pattern) {
        pattern.origin.stamped = true;
        let live = pattern.cells.population();
        if live != self.live {
            let saved = count(self.live, "live cell");
            pattern
                .note(format!("it was saved with {saved} and now has {live}, so it was edited or cut short"));
        }
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frame: Rect { top, left, size: Size { rows, cols } }, model, live } = self;
        write!(f, "biomat {VERSION}: size={rows}x{cols} at={top},{left} live={live}")?;
        Parameter::of(Part::Model).try_for_each(|parameter| {
            parameter.text(&(*model).into()).map_or(Ok(()), |value| write!(f, " {}={value}", parameter.name))
        })
    }
}
