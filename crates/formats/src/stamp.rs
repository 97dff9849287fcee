//! The comment with which biomat marks a board that it saves, so that loading it continues the run:
//!
//! ```text
//! biomat 1: size=20x20 at=0,0 live=137 rule=B3/S23V update=in-place edges=skip synchrony=1
//! ```
//!
//! Version 2 is for random updates and sites. It may add `spread`'s parameters, `seed=1 iteration=3 draws=2800`
//! and `site=`, a checksum of the study area and the habitat.

use std::fmt;

use crate::{Anchor, Parsed, Pattern, text};
use sim::grid::{Grid, Rect, Size, StreamPosition};
use sim::message;
use sim::model::{Choices, Edges, Model, Parameter, Part, RuleChoice};
use sim::run::Experiment;
use sim::wording::{count, excerpt};

const VERSION: u32 = 2;
const BOARD_KEYS: [&str; 3] = ["size", "at", "live"];
const BOOKMARK_KEYS: [&str; 3] = ["seed", "iteration", "draws"];
const SITE_KEY: &str = "site";

#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    pub frame: Rect,
    pub model: Model,
    live: u64,
    stream_position: Option<StreamPosition>,
    site: Option<u64>,
}

impl Stamp {
    pub fn of(grid: &Grid, model: Model, stream_position: Option<StreamPosition>) -> Self {
        Self { frame: grid.frame(), model, live: grid.population(), stream_position, site: None }
    }

    /// What a saved board says of the experiment that it comes from.
    pub fn of_experiment(
        experiment: &Experiment,
        grid: &Grid,
        stream_position: Option<StreamPosition>,
    ) -> Self {
        Self { site: experiment.site_checksum(), ..Self::of(grid, experiment.model, stream_position) }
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
        let Some((_, rest)) = comment.split_once("biomat ") else { return Ok(None) };
        let Some((version, fields)) = rest.split_once(':') else { return Ok(None) };
        // A spreadsheet may have turned the spaces into separators, and added quotes.
        let words: Vec<&str> =
            fields.split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty()).collect();
        let version = match version.parse::<u32>() {
            Ok(version) if version > VERSION && fields.contains('=') => {
                return Err(message!(
                    "it was saved in format {version} by a newer biomat; upgrade to read it"
                ));
            }
            Ok(version @ 1..) if fields.contains("size=") => version,
            _ => return Ok(None),
        };
        let names = |part| Parameter::of(part).map(|parameter| parameter.name);
        let mut known = Vec::from_iter(names(Part::Model).chain(BOARD_KEYS));
        if version == 2 {
            known.extend(names(Part::Spread).chain(BOOKMARK_KEYS).chain([SITE_KEY]));
        }
        if let Some((key, _)) =
            words.iter().filter_map(|word| word.split_once('=')).find(|(key, _)| !known.contains(key))
        {
            let key = excerpt(key);
            return Err(message!(
                "biomat's comment sets {key}, which only a newer biomat may know; upgrade, or delete that setting"
            ));
        }
        let damaged = "biomat's comment is damaged, or from a newer biomat; mend it, or delete it and give the model in flags";
        Self::from_words(&words).map(Some).ok_or(damaged.into())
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
        let mut choices = Parameter::of(Part::Model).try_fold(Choices::default(), add)?;
        if choices.rule == Some(RuleChoice::Spread) {
            choices = Parameter::of(Part::Spread).try_fold(choices, add)?;
        }
        let number = |key| value(key)?.parse::<u64>().ok();
        let mut stream_position = None;
        if BOOKMARK_KEYS.iter().any(|key| value(key).is_some()) {
            let [seed, iteration, draws] = BOOKMARK_KEYS.map(number);
            stream_position =
                Some(StreamPosition { seed: seed?.try_into().ok()?, iteration: iteration?, draws: draws? });
        }
        let site = value(SITE_KEY).map(|sum| u64::from_str_radix(sum, 16)).transpose().ok()?;
        Some(Self { frame, model: choices.model().ok()?, live: number("live")?, stream_position, site })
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
            return Err(message!(
                "its cells need {}, but its biomat comment says that the board is {}; correct or delete the comment",
                self.frame.union(bounds).size,
                self.frame.size
            ));
        }
        pattern.cells = pattern.cells.reframed(self.frame)?.moved_to(0, 0);
        pattern.anchor = Anchor::Board;
        Ok(())
    }

    /// Marks a pattern as one that biomat saved, with a note if it has changed since.
    pub fn acknowledge(&self, pattern: &mut Pattern) {
        (pattern.origin.stamped, pattern.stream_position, pattern.site) =
            (true, self.stream_position, self.site);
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
        let Self { frame: Rect { top, left, size: Size { rows, cols } }, model, live, stream_position, site } =
            self;
        let version =
            if stream_position.is_some() || model.chances().is_some() || site.is_some() { 2 } else { 1 };
        write!(f, "biomat {version}: size={rows}x{cols} at={top},{left} live={live}")?;
        for parameter in Parameter::of_model() {
            if let Some(value) = parameter.text(&(*model).into()) {
                write!(f, " {}={value}", parameter.name)?;
            }
        }
        if let Some(StreamPosition { seed, iteration, draws }) = stream_position {
            write!(f, " seed={seed} iteration={iteration} draws={draws}")?;
        }
        site.map_or(Ok(()), |sum| write!(f, " {SITE_KEY}={sum:016x}"))
    }
}
