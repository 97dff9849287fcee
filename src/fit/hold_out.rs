//! Would a rule have foreseen the last observation?

use serde::Serialize;

use super::forecast::{Forecaster, Point, Rule};
use super::{Data, ExactRule, Fit, Held};
use sim::error::Result;
use sim::grid::Stream;
use sim::progress::Progress;
use sim::surroundings::{Score, rates};

/// The last observation, forecast from the others alone.
#[derive(Serialize)]
pub struct HoldOut {
    pub rule: Rule,
    /// Unless the gaps are not whole numbers of them.
    pub iterations: Option<u64>,
    #[serde(flatten)]
    pub score: Score,
    pub cover: Point,
}

impl HoldOut {
    /// Gives nothing for fewer than three observations, or if the others have nothing to teach.
    /// `swings` are for `spread`.
    pub fn of(
        data: &Data,
        rule: Rule,
        (held, swings): (Held, Option<[f64; 2]>),
        seed: u32,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        if data.quadrats.len() < 3 {
            return Ok(None);
        }
        let (earlier, stream) = (data.without_last(), &mut Stream::new(seed));
        if earlier.lack()?.is_some() {
            return Ok(None);
        }
        let (iterations, gap) = (data.pairs().last().map(|(.., gap)| gap), data.length() - earlier.length());
        let (exact, fit);
        let (forecaster, ahead) = match (rule, iterations) {
            (Rule::Exact, Some(whole)) => {
                let Some(found) = ExactRule::find(&earlier, progress)? else { return Ok(None) };
                exact = found;
                (Forecaster::Exact(&exact), whole as f64)
            }
            (Rule::Spread, Some(whole)) => {
                fit = Fit::of(&earlier, held, stream, progress)?;
                (Forecaster::Spread(&fit, swings), whole as f64)
            }
            _ => (Forecaster::Surroundings, gap),
        };
        let futures = forecaster.futures(&earlier, None, ahead, false, stream, progress)?;
        let guess = rates(&earlier.maps(), &earlier.times, gap * data.calendar.iteration);
        let score = Score::of(&futures.chances, earlier.last(), data.last(), guess);
        Ok(Some(Self { rule, iterations, score, cover: futures.end() }))
    }
}
