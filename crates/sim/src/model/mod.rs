//! What is simulated: a rule, an update order, edges and synchrony, each a plain value.

mod amounts;
mod chances;
mod choices;
pub mod named;
mod parameters;
mod rule;
mod scale;
pub mod site;
mod time_unit;

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Serialize, Serializer};

pub use amounts::{Chance, Radius, Warming};
pub use chances::{Chances, Spread};
pub use choices::RuleChoice;
pub use parameters::{Choices, PARAMETERS, Parameter, ParameterLabels, ParameterLists, Part, Value};
pub use rule::{Change, Neighbourhood, Rule};
pub use scale::{Scale, Unit};
pub use site::Site;
pub use time_unit::TimeUnit;

use crate::error::{Error, Result};
use crate::message;
use crate::message::{Message, flag};
use named::{spelled, stored_as_text};

/// The order in which cells take their new values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Update {
    /// Row by row, left to right, each cell seeing the cells already rewritten.
    InPlace,
    /// All at once.
    Synchronous,
}

/// What happens at the border of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// The outer ring is read but never updated.
    Skip,
    /// The last row and column are never updated, and index -1 wraps, as in Python's `range(n-1)`.
    SkipLast,
    /// Opposite borders are joined.
    Torus,
    /// Everything outside is empty.
    Dead,
    /// The board grows as far as the pattern needs.
    Infinite,
}

impl Edges {
    /// The indices along an axis of this length that an iteration visits.
    #[doc(hidden)]
    pub fn updated(self, length: usize) -> Range<usize> {
        let last = length.saturating_sub(1);
        match self {
            Self::Skip => 1..last.max(1),
            Self::SkipLast => 0..last,
            Self::Torus | Self::Dead | Self::Infinite => 0..length,
        }
    }

    /// The index that lies `offset` from `index` on an axis of this length, if any does.
    #[doc(hidden)]
    pub fn neighbour(self, index: usize, offset: isize, length: usize) -> Option<usize> {
        let index = index as isize + offset;
        let wrapped = index.rem_euclid(length as isize);
        (wrapped == index || self.wrap()).then_some(wrapped as usize)
    }

    /// Whether a neighbour beyond the border is read from the opposite side.
    #[doc(hidden)]
    pub fn wrap(self) -> bool {
        matches!(self, Self::Torus | Self::SkipLast)
    }
}

spelled!(Update, "an update order": InPlace = "in-place", Synchronous = "synchronous");
spelled! {
    Edges, "a kind of edge":
    Skip = "skip", SkipLast = "skip-last", Torus = "torus", Dead = "dead", Infinite = "infinite"
}
stored_as_text!(Rule, RuleChoice);

/// A rule, an update order, edges and synchrony that can run together.
///
/// ```
/// use biomat::{Edges, Model, Update};
///
/// let model = Model::new("B3/S23V".parse()?, Update::InPlace, Edges::Skip)?;
/// assert_eq!(model, Model::YELLOWSTONE);
/// assert_eq!(model, "yellowstone".parse()?);
/// # Ok::<(), biomat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model {
    rule: Rule,
    update: Update,
    edges: Edges,
    synchrony: f64,
    chances: Option<Chances>,
}

impl Model {
    /// Four neighbours, rewritten in place, the outer ring left alone.
    pub const YELLOWSTONE: Self =
        Self { rule: Rule::YELLOWSTONE, update: Update::InPlace, edges: Edges::Skip, ..Self::CLASSIC };

    /// Conway's Life: eight neighbours, all cells at once, on a torus.
    pub const CLASSIC: Self = Self {
        rule: Rule::LIFE,
        update: Update::Synchronous,
        edges: Edges::Torus,
        synchrony: 1.0,
        chances: None,
    };

    /// A model in which every cell takes its new value.
    ///
    /// # Errors
    /// Infinite edges with in-place updating or a B0 rule.
    pub fn new(rule: Rule, update: Update, edges: Edges) -> Result<Self> {
        Self { rule, update, edges, synchrony: 1.0, chances: None }.checked()
    }

    /// The same model, but each cell takes its new value only with this probability.
    ///
    /// # Errors
    /// A value outside 0 to 1, or one below 1 with in-place updating or infinite edges.
    pub fn with_synchrony(self, synchrony: f64) -> Result<Self> {
        Self { synchrony: Chance::checked("synchrony", synchrony)?, ..self }.checked()
    }

    /// The same model, with a table of chances in place of its rule.
    ///
    /// # Errors
    /// Infinite edges.
    pub fn with_chances(self, chances: Chances) -> Result<Self> {
        Self { rule: chances.restless_rule(), chances: Some(chances), ..self }.checked()
    }

    /// The same model, with its rule as a table of chances even if all are 0 or 1.
    #[doc(hidden)]
    pub fn tabulated(self) -> Self {
        Self { chances: self.chances.or(Some(self.rule.into())), ..self }
    }

    #[doc(hidden)]
    pub fn with_rule(self, rule: Rule) -> Result<Self> {
        Self { rule, chances: None, ..self }.checked()
    }

    #[doc(hidden)]
    pub fn with_update(self, update: Update) -> Result<Self> {
        Self { update, ..self }.checked()
    }

    #[doc(hidden)]
    pub fn with_edges(self, edges: Edges) -> Result<Self> {
        Self { edges, ..self }.checked()
    }

    fn checked(self) -> Result<Self> {
        if self.has_synchrony() && self.update == Update::InPlace {
            return Err(Error::settings(message!(
                "a synchrony below 1 needs synchronous updating; leave out {} or {}",
                flag("update").is("in-place"),
                flag("synchrony")
            )));
        }
        let obstacle = match self.edges {
            Edges::Infinite if self.update == Update::InPlace => "in-place updating has no first cell",
            Edges::Infinite if self.chances.is_some() => {
                "a rule with chances would need endless random numbers"
            }
            Edges::Infinite if self.is_stochastic() => {
                "a synchrony below 1 would need endless random numbers"
            }
            Edges::Infinite if self.rule.fills_empty_space() => "a B0 rule would bring endless cells to life",
            _ => return Ok(self),
        };
        let other_order = if self.update == Update::InPlace {
            message!(", or use {}", flag("update").is("synchronous"))
        } else {
            Message::default()
        };
        Err(Error::settings(message!(
            "on infinite edges {obstacle}; bound the board with {} and {}{}",
            flag("size"),
            flag("edges").is_either("torus", "dead"),
            other_order
        )))
    }

    /// The birth and survival counts, and the neighbourhood. With chances, these are the counts at
    /// which a birth may happen and survival must.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The update order.
    pub fn update(&self) -> Update {
        self.update
    }

    /// What happens at the border.
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// The probability that a cell takes its new value.
    pub fn synchrony(&self) -> f64 {
        self.synchrony
    }

    /// The table of chances, if it has one.
    pub fn chances(&self) -> Option<&Chances> {
        self.chances.as_ref()
    }

    /// Whether only some cells act in an iteration.
    #[doc(hidden)]
    pub fn has_synchrony(&self) -> bool {
        self.synchrony < 1.0
    }

    #[doc(hidden)]
    pub fn is_stochastic(&self) -> bool {
        self.has_synchrony() || self.chances.is_some()
    }

    /// The same model on a board of fixed size: a torus stands in for the infinite plane.
    #[doc(hidden)]
    pub fn bounded(self) -> Self {
        Self { edges: if self.edges == Edges::Infinite { Edges::Torus } else { self.edges }, ..self }
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Parts {
            rule: RuleChoice,
            update: Update,
            edges: Edges,
            synchrony: f64,
            #[serde(flatten)]
            spread: Option<Spread>,
        }
        let &Self { update, edges, synchrony, chances, .. } = self;
        let spread = chances.and_then(|chances| chances.spread);
        Parts { rule: self.rule_choice(), update, edges, synchrony, spread }.serialize(serializer)
    }
}

/// Reads a preset's name, or a rule string, which runs synchronously on a torus.
impl FromStr for Model {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Choices { rule: Some(text.parse()?), ..Choices::default() }.model()
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rule = match self.chances.map(|chances| chances.spread) {
            None => self.rule.to_string(),
            Some(None) => "a table of chances".into(),
            Some(Some(Spread { growth, death, shelter, arrival })) => {
                format!("spread (growth {growth}, death {death}, shelter {shelter}, arrival {arrival})")
            }
        };
        let mut parts = format!("{rule}, {}, {} edges", self.update, self.edges);
        if self.has_synchrony() {
            parts += &format!(", synchrony {}", self.synchrony);
        }
        match self.preset_name() {
            Some(name) => write!(f, "{name} ({parts})"),
            None => f.write_str(&parts),
        }
    }
}
