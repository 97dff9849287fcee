//! `spread`'s parameters, by whichever method the data allow.

use std::collections::BTreeMap;

use serde::Serialize;

use super::counting::{Counts, Transition};
use super::{Data, likelihood, simulated_fit};
use sim::error::Result;
use sim::grid::{Size, Stream};
use sim::model::named::named;
use sim::model::{Choices, Spread};
use sim::progress::Progress;

/// In the order of `Spread::to_array`.
pub const NAMES: [&str; 4] = ["growth", "death", "shelter", "arrival"];

named! {
    /// Observations one iteration apart are counted. Those further apart are simulated, as is a balance.
    Method { Counting, Simulation, Balance }
}

impl Method {
    pub fn of(data: &Data) -> Self {
        match data.pairs().map(|(.., gap)| gap).max() {
            None => Self::Balance,
            Some(1) => Self::Counting,
            Some(_) => Self::Simulation,
        }
    }
}

/// The parameters that were given, and are not estimated.
#[derive(Clone, Copy, Debug, Default)]
pub struct Held(pub [Option<f64>; 4]);

impl Held {
    pub fn of(flags: Choices) -> Self {
        Self([flags.growth, flags.death, flags.shelter, flags.arrival].map(|flag| flag.map(f64::from)))
    }

    pub fn or_usual(self) -> [f64; 4] {
        std::array::from_fn(|place| self.0[place].unwrap_or(Spread::USUAL.to_array()[place]))
    }
}

/// A value and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// What a method finds.
pub struct Solution {
    /// One that the data cannot inform is `None`.
    pub estimates: BTreeMap<&'static str, Option<Estimate>>,
    pub best: Spread,
    /// Values as likely as the data make them.
    pub draws: Vec<Spread>,
    /// How many times as wide as independent cells would make them the intervals are, at most.
    pub widening: Option<f64>,
}

#[derive(Serialize)]
pub struct Fit {
    pub method: Method,
    pub estimates: BTreeMap<&'static str, Option<Estimate>>,
    pub held: BTreeMap<&'static str, f64>,
    /// What one observation cannot tell, and nobody gave.
    pub assumed: BTreeMap<&'static str, f64>,
    /// All four parameters, as `rule.csv` has them unless there is an exact rule.
    #[serde(rename = "spread")]
    pub best: Spread,
    pub widening: Option<f64>,
    /// The part of the quadrat that is simulated.
    pub simulated: Size,
    /// Over the observations that are one iteration apart.
    pub transitions: Vec<Transition>,
    #[serde(skip)]
    pub draws: Vec<Spread>,
}

impl Fit {
    pub fn of(data: &Data, held: Held, stream: &mut Stream, progress: &dyn Progress) -> Result<Self> {
        let method = Method::of(data);
        let (counts, part) = (Counts::of(data, progress)?, data.simulated_part()?);
        let Solution { estimates, best, draws, widening } = match method {
            Method::Counting => likelihood::solve(&counts, held, stream),
            Method::Simulation | Method::Balance => simulated_fit::solve(&part, held, stream, progress)?,
        };
        let (mut given, mut assumed) = (BTreeMap::new(), BTreeMap::new());
        for (place, name) in NAMES.into_iter().enumerate() {
            if let Some(value) = held.0[place] {
                given.insert(name, value);
            } else if method == Method::Balance && ["death", "arrival"].contains(&name) {
                assumed.insert(name, best.to_array()[place]);
            }
        }
        Ok(Self {
            method,
            estimates,
            held: given,
            assumed,
            best,
            widening,
            simulated: part.size,
            transitions: counts.transitions(best),
            draws,
        })
    }

    /// Makes each interval so many times as wide.
    pub fn widen(&mut self, factor: f64) {
        for Estimate { value, low, high } in self.estimates.values_mut().flatten() {
            [*low, *high] = [*low, *high].map(|end| (*value + factor * (end - *value)).clamp(0.0, 1.0));
        }
        self.estimates.values_mut().for_each(|own| *own = own.filter(|own| own.high - own.low < 1.0));
        self.widening = Some(factor);
    }
}
