//! Rules with chances: a table of the chance of being alive next, by own state and live neighbours.

use std::fmt;

use serde::Serialize;

use super::{Chance, Model, Neighbourhood, Rule};
use crate::error::{Error, Result};
use crate::wording::count;

/// The four numbers from which `spread`'s table is made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    pub growth: f64,
    pub death: f64,
    pub shelter: f64,
    pub arrival: f64,
}

impl Spread {
    pub const USUAL: Self = Self { growth: 0.4, death: 0.1, shelter: 0.0, arrival: 0.0 };

    pub fn from_array([growth, death, shelter, arrival]: [f64; 4]) -> Self {
        Self { growth, death, shelter, arrival }
    }

    pub fn to_array(self) -> [f64; 4] {
        [self.growth, self.death, self.shelter, self.arrival]
    }

    /// All cells at once, on a torus.
    pub fn model(self) -> Result<Model> {
        Model::CLASSIC.with_chances(Chances::spread(self.growth, self.death, self.shelter, self.arrival)?)
    }
}

/// The chance that a cell is alive next, by its own state and its number of live neighbours.
///
/// ```
/// use biomat::{Chances, Connectivity, Model, Run};
///
/// let model = Model::CLASSIC.with_chances(Chances::spread(0.4, 0.1, 0.0, 0.0)?)?;
/// let mut run = Run::random(model, (100, 100), None, 42)?;
/// run.advance(50)?;
/// assert_eq!(run.stats(Connectivity::Four)?.population, 7261);
/// # Ok::<(), biomat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chances {
    table: [[f64; 9]; 2],
    neighbourhood: Neighbourhood,
    #[doc(hidden)]
    pub spread: Option<Spread>,
}

impl Chances {
    /// Any table. Each half has a chance for every count from 0 up to 4, 6 or 8 neighbours.
    ///
    /// # Errors
    /// Halves of another length, or a chance outside 0 to 1.
    pub fn new(birth: &[f64], survival: &[f64]) -> Result<Self> {
        let fits = |one: &Neighbourhood| [birth.len(), survival.len()] == [one.size() + 1; 2];
        let all = [Neighbourhood::VonNeumann, Neighbourhood::Hexagonal, Neighbourhood::Moore];
        let neighbourhood = all.into_iter().find(fits).ok_or_else(|| {
            let found = count(birth.len().min(survival.len()) as u64, "full row");
            Error::settings(format!(
                "a table of chances has 5, 7 or 9 rows, for 0 to 4, 6 or 8 neighbours, but this has {found}"
            ))
        })?;
        let mut table = [[0.0; 9]; 2];
        for ((own, given), name) in table.iter_mut().zip([birth, survival]).zip(["birth", "survival"]) {
            for (count, (own, &given)) in own.iter_mut().zip(given).enumerate() {
                *own = Chance::checked(&format!("the chance of {name} at a count of {count}"), given)?;
            }
        }
        Ok(Self { table, neighbourhood, spread: None })
    }

    /// With a share q of its four neighbours alive, an empty cell is born with chance
    /// `min(1, arrival + growth * q)`, and a live one dies with chance `death * (1 - shelter * q)`.
    ///
    /// # Errors
    /// A value outside 0 to 1.
    pub fn spread(growth: f64, death: f64, shelter: f64, arrival: f64) -> Result<Self> {
        let (growth, death) = (Chance::checked("growth", growth)?, Chance::checked("death", death)?);
        let (shelter, arrival) = (Chance::checked("shelter", shelter)?, Chance::checked("arrival", arrival)?);
        let shares = [0.0, 0.25, 0.5, 0.75, 1.0];
        let table = Self::new(
            &shares.map(|q| (arrival + growth * q).min(1.0)),
            &shares.map(|q| 1.0 - death * (1.0 - shelter * q)),
        )?;
        Ok(Self { spread: Some(Spread { growth, death, shelter, arrival }), ..table })
    }

    /// The chance of being alive next for each count of live neighbours, from 0.
    pub fn by_count(&self, alive: bool) -> &[f64] {
        &self.table[usize::from(alive)][..=self.neighbourhood.size()]
    }

    /// The rule under which every cell changes that has any chance to.
    #[doc(hidden)]
    pub fn restless_rule(&self) -> Rule {
        let lives = |alive, count| {
            if alive { self.by_count(true)[count] == 1.0 } else { self.by_count(false)[count] > 0.0 }
        };
        Rule::from_fn(self.neighbourhood, lives)
    }

    /// The highest chance of a birth, and of a death.
    #[doc(hidden)]
    pub fn fastest(&self) -> [f64; 2] {
        let change =
            |alive: bool| self.by_count(alive).iter().map(move |lives| (lives - f64::from(alive)).abs());
        [false, true].map(|alive| change(alive).fold(0.0, f64::max))
    }

    /// Whether it leaves nothing to luck.
    #[doc(hidden)]
    pub fn is_certain(&self) -> bool {
        self.table.as_flattened().iter().all(|chance| chance.fract() == 0.0)
    }

    /// The same, with every chance of dying so many times as high, up to 1.
    #[doc(hidden)]
    pub fn deadlier(&self, factor: f64) -> Self {
        let mut table = self.table;
        for lives in &mut table[1][..=self.neighbourhood.size()] {
            *lives = (1.0 - factor * (1.0 - *lives)).max(0.0);
        }
        Self { table, spread: None, ..*self }
    }

    /// Reads what `Display` writes.
    pub(super) fn from_halves(birth: &str, survival: &str) -> Result<Self> {
        let half = |text: &str| -> Result<Vec<f64>> {
            text.split('/').map(|chance| chance.parse().map(|Chance(chance)| chance)).collect()
        };
        Self::new(&half(birth)?, &half(survival)?)
    }
}

impl From<Rule> for Chances {
    fn from(rule: Rule) -> Self {
        let table =
            [false, true].map(|alive| std::array::from_fn(|count| f64::from(rule.next_state(alive, count))));
        Self { table, neighbourhood: rule.neighbourhood(), spread: None }
    }
}

/// The chances of birth and then of survival, as in `0/0.1/0.2/0.3/0.4:0.9/0.9/0.9/0.9/0.9`.
impl fmt::Display for Chances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let half = |alive| Vec::from_iter(self.by_count(alive).iter().map(f64::to_string)).join("/");
        write!(f, "{}:{}", half(false), half(true))
    }
}
