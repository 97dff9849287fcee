//! What comes next, by whichever rule.

use serde::Serialize;

use super::{Data, ExactRule, Fit, simulated_futures, surroundings};
use sim::error::Result;
use sim::grid::{Grid, Stream};
use sim::model::Site;
use sim::model::named::named;
use sim::model::site::Damage;
use sim::progress::Progress;
use sim::run::Schedule;
use sim::stats::quadrat::Quadrat;
use sim::surroundings::Whereabouts;

pub const MOST_POINTS: u64 = 49;
pub const EXAMPLES: usize = 3;

named! {
    Rule { Exact, Spread, Surroundings }
}

/// A rule, with what it needs beyond the data.
#[derive(Clone, Copy)]
pub enum Forecaster<'a> {
    Exact(&'a ExactRule),
    /// With how far its births and deaths may swing, if there was any interval to go by.
    Spread(&'a Fit, Option<[f64; 2]>),
    Surroundings,
}

#[derive(Serialize)]
pub struct Forecast {
    pub rule: Rule,
    /// To the nearest, and as they are. Only `surroundings` can forecast to a date between two.
    pub iterations: u64,
    pub elapsed: f64,
    #[serde(flatten)]
    pub futures: Futures,
    /// The curve without the warming and the damage, if there is either.
    pub untouched: Option<Vec<Point>>,
    /// The mat on any damaged ground at the end, as a share of what is there if it is left alone.
    pub regrown: Option<f64>,
    /// With damage, these are of the plot that is left alone.
    pub gain: Option<Whereabouts>,
    pub loss: Option<Whereabouts>,
}

#[derive(Serialize)]
pub struct Futures {
    /// How many were simulated. One step of `surroundings` needs none.
    pub mats: Option<usize>,
    pub curve: Vec<Point>,
    /// The share that end with no live cell, which `surroundings` cannot tell.
    pub died_out: Option<f64>,
    /// Of being alive at the end, row by row.
    #[serde(skip)]
    pub chances: Vec<f64>,
    #[serde(skip)]
    pub examples: Vec<Quadrat>,
}

/// The mean cover, and its 95% band.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Point {
    pub iteration: u64,
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Point {
    /// Adds to a band of luck alone the mean covers after bad and after good seasons, as independent errors.
    pub fn allowing_for(self, [bad, good]: [f64; 2]) -> Self {
        let reach = |luck: f64, seasons: f64| luck.max(0.0).hypot(seasons.max(0.0));
        Self {
            low: (self.mean - reach(self.mean - self.low, self.mean - bad)).max(0.0),
            high: (self.mean + reach(self.high - self.mean, good - self.mean)).min(1.0),
            ..self
        }
    }
}

/// The nearest number of iterations that can be run.
pub fn whole(iterations: f64) -> u64 {
    (iterations.round() as u64).max(1)
}

/// The iterations of a curve.
pub fn schedule(last: u64) -> Schedule {
    Schedule { every: 1, last }.thinned(MOST_POINTS)
}

impl Futures {
    pub fn end(&self) -> Point {
        self.curve[self.curve.len() - 1]
    }
}

impl Forecaster<'_> {
    pub fn rule(self) -> Rule {
        match self {
            Self::Exact(_) => Rule::Exact,
            Self::Spread(..) => Rule::Spread,
            Self::Surroundings => Rule::Surroundings,
        }
    }

    /// Only `surroundings` can use a fraction of an iteration. It draws examples only if they will be `shown`.
    pub fn futures(
        self,
        data: &Data,
        what_if: Option<&Site>,
        iterations: f64,
        shown: bool,
        stream: &mut Stream,
        progress: &dyn Progress,
    ) -> Result<Futures> {
        let (whole, damage) = (whole(iterations), what_if.and_then(|site| site.damage.as_ref()));
        match self {
            Self::Exact(rule) => simulated_futures::of_exact_rule(data, rule, what_if, whole, progress),
            Self::Spread(fit, swings) => {
                simulated_futures::of_spread(data, (fit, swings), what_if, whole, stream, progress)
            }
            Self::Surroundings => surroundings::futures(data, damage, iterations, shown, stream, progress),
        }
    }
}

impl Forecast {
    pub fn of(
        data: &Data,
        forecaster: Forecaster,
        what_if: Option<&Site>,
        elapsed: f64,
        seed: u32,
        progress: &dyn Progress,
    ) -> Result<Self> {
        // `surroundings` ends a step at the damage, and so must the plot that is left alone.
        let damage =
            what_if.and_then(|site| site.damage.as_ref().filter(|_| forecaster.rule() == Rule::Surroundings));
        let harmless = damage
            .map(|own| Result::Ok(Damage { cells: Grid::new(data.size)?.into(), at: own.at }))
            .transpose()?;
        let left_alone = what_if.filter(|_| harmless.is_some()).map(|site| site.damaged(harmless));
        let elapsed = if forecaster.rule() == Rule::Surroundings { elapsed } else { whole(elapsed) as f64 };
        // Both share their luck, so that their difference is the what-if's alone.
        let run = |what_if, shown| {
            forecaster.futures(data, what_if, elapsed, shown, &mut Stream::new(seed), progress)
        };
        let (futures, plain) =
            (run(what_if, true)?, what_if.map(|_| run(left_alone.as_ref(), false)).transpose()?);
        let regrown =
            what_if.and_then(|site| site.damage.as_ref()).zip(plain.as_ref()).map(|(damage, plain)| {
                let there = |futures: &Futures| {
                    let cells = damage.cells.live_cells();
                    cells.map(|(row, col)| futures.chances[row * data.size.cols + col]).sum::<f64>()
                };
                there(&futures) / there(plain)
            });
        let [gain, loss] = Whereabouts::of(
            &plain.as_ref().filter(|_| regrown.is_some()).unwrap_or(&futures).chances,
            data.last(),
        )?;
        Ok(Self {
            rule: forecaster.rule(),
            iterations: whole(elapsed),
            elapsed,
            futures,
            untouched: plain.map(|plain| plain.curve),
            regrown: regrown.filter(|share| share.is_finite()),
            gain,
            loss,
        })
    }
}
