//! What a run's numbers mean. Every verdict of a memo is reached here, and templates only word it.

use serde::Serialize;

use super::evidence::{Comparison, Evidence, Settling};
use super::findings::Results;
use super::{Experiment, Settled};
use crate::analysis::Measure;
use crate::model::Edges;
use crate::model::spelling::named;

/// Each one-sided test is at this level.
const SIGNIFICANCE: f64 = 0.05;
/// Densities are tried in steps of 0.01, so a cover cannot be matched more closely than that.
const COVER_TOLERANCE: f64 = 0.01;
/// The start matters if it moves the final cover by this much.
const LEAST_EFFECT: f64 = 0.02;

named! {
    /// A board beside its own cells shuffled.
    Texture { Clumped, Dispersed, Chance }
    /// A value beside the middle 95% of others.
    Standing { Below, Inside, Above }
    /// A given start beside simulated mats.
    Likeness { OtherCover, Unknown, Alike, MoreClumped, LessClumped }
    /// What a random start came to.
    Outcome { AllRim, NotRun, StayedEmpty, DiedOut, Filled, NothingRandom, Patches, EvenTexture, NoEvidence }
    /// What the board comes to if it is left to run.
    Ending { Unsettled, Cycles, NeverChanges, DiesOut, Stops }
    /// Whether the run's last board had got there.
    Finished { Yes, NotYet, No, Unknown }
}

#[derive(Debug, Serialize)]
pub struct Verdicts {
    pub outcome: Outcome,
    pub texture: Option<Texture>,
    pub standing: Option<Standing>,
    pub likeness: Option<Likeness>,
    pub ending: Ending,
    /// Unset if only a smaller board was followed.
    pub finished: Option<Finished>,
    pub method_matters: bool,
    pub start_matters: Option<bool>,
}

impl Verdicts {
    pub fn of(experiment: &Experiment, results: &Results, evidence: &Evidence) -> Self {
        let Evidence { clumping, peers, settling, methods, density, .. } = evidence;
        let texture =
            clumping.as_ref().map(|found| Texture::of(found.test.p_clumped, found.test.p_dispersed));
        let comparisons = peers.as_ref().map(|peers| &peers.comparisons[..]);
        Self {
            outcome: Outcome::of(experiment, results, texture),
            texture,
            standing: comparisons.and_then(<[_]>::first).map(|first| Standing::of(first, 0.0)),
            likeness: comparisons.filter(|_| experiment.given_start().is_some()).map(Likeness::of),
            ending: Ending::of(settling),
            finished: (settling.size == experiment.size())
                .then(|| Finished::of(settling, results.last.iteration)),
            method_matters: methods.outcomes.iter().any(|outcome| !outcome.same_cells),
            start_matters: density.as_ref().map(|curve| start_matters(curve.lowest.mean, curve.highest.mean)),
        }
    }
}

fn start_matters(lowest: f64, highest: f64) -> bool {
    highest - lowest >= LEAST_EFFECT
}

impl Texture {
    fn of(p_clumped: f64, p_dispersed: f64) -> Self {
        match (p_clumped, p_dispersed) {
            (..=SIGNIFICANCE, _) => Self::Clumped,
            (_, ..=SIGNIFICANCE) => Self::Dispersed,
            _ => Self::Chance,
        }
    }
}

impl Standing {
    fn of(comparison: &Comparison, tolerance: f64) -> Self {
        match comparison.own {
            own if own < comparison.low - tolerance => Self::Below,
            own if own > comparison.high + tolerance => Self::Above,
            _ => Self::Inside,
        }
    }
}

impl Likeness {
    fn of(comparisons: &[Comparison]) -> Self {
        let standing = |measure, tolerance| {
            comparisons.iter().find(|one| one.measure == measure).map(|one| Standing::of(one, tolerance))
        };
        match standing(Measure::MoransI, 0.0) {
            _ if standing(Measure::Cover, COVER_TOLERANCE) != Some(Standing::Inside) => Self::OtherCover,
            None => Self::Unknown,
            Some(Standing::Inside) => Self::Alike,
            Some(Standing::Above) => Self::MoreClumped,
            Some(Standing::Below) => Self::LessClumped,
        }
    }
}

impl Outcome {
    fn of(experiment: &Experiment, results: &Results, texture: Option<Texture>) -> Self {
        let (first, last) = (results.iterations[0].stats, results.last.stats);
        let is_uniform = matches!(experiment.density(), Some(0.0 | 1.0));
        match (last.interior_cover, texture) {
            (None, _) => Self::AllRim,
            _ if results.last.iteration == 0 => Self::NotRun,
            (Some(0.0), _) if first.interior_cover == Some(0.0) => Self::StayedEmpty,
            (Some(0.0), _) => Self::DiedOut,
            (Some(1.0), _) if experiment.model.edges() != Edges::Infinite => Self::Filled,
            _ if is_uniform && !experiment.model.is_random() => Self::NothingRandom,
            (_, Some(Texture::Clumped)) if last.morans_i > first.morans_i => Self::Patches,
            (_, Some(Texture::Dispersed)) if first.morans_i.is_none() || last.morans_i < first.morans_i => {
                Self::EvenTexture
            }
            _ => Self::NoEvidence,
        }
    }
}

impl Ending {
    fn of(settling: &Settling) -> Self {
        match settling.settled {
            None => Self::Unsettled,
            Some(Settled { period: Some(2..), .. }) => Self::Cycles,
            Some(Settled { iteration: 0, .. }) => Self::NeverChanges,
            Some(_) if settling.population == 0 => Self::DiesOut,
            Some(_) => Self::Stops,
        }
    }
}

impl Finished {
    fn of(settling: &Settling, last: u64) -> Self {
        match settling.settled {
            Some(settled) if settled.iteration <= last => Self::Yes,
            Some(_) => Self::NotYet,
            None if settling.cap >= last => Self::No,
            None => Self::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Grid, Size};

    fn among_middling(measure: Measure, own: f64) -> Comparison {
        let (runs, mean, sd, others_below, others_above, sorted) = Default::default();
        Comparison { measure, own, low: 0.4, high: 0.6, runs, mean, sd, others_below, others_above, sorted }
    }

    #[test]
    fn each_threshold_divides_its_verdicts() {
        let textures =
            [(0.05, 0.96), (0.051, 0.95), (0.95, 0.051), (0.96, 0.05)].map(|(a, b)| Texture::of(a, b));
        assert_eq!(textures, [Texture::Clumped, Texture::Chance, Texture::Chance, Texture::Dispersed]);
        let standings =
            [0.399, 0.4, 0.6, 0.601].map(|own| Standing::of(&among_middling(Measure::Cover, own), 0.0));
        assert_eq!(standings, [Standing::Below, Standing::Inside, Standing::Inside, Standing::Above]);
        assert_eq!([0.0199, 0.02].map(|highest| start_matters(0.0, highest)), [false, true]);

        use Likeness::*;
        let like = |(cover, index)| {
            Likeness::of(&[among_middling(Measure::Cover, cover), among_middling(Measure::MoransI, index)])
        };
        let boards = [(0.389, 0.5), (0.391, 0.399), (0.5, 0.4), (0.609, 0.601), (0.611, 0.5)];
        assert_eq!(boards.map(like), [OtherCover, LessClumped, Alike, MoreClumped, OtherCover]);
    }

    #[test]
    fn a_run_is_finished_from_its_first_settled_board() {
        let settling = |settled| Settling::new(Size::DEFAULT, 20, settled, Grid::drawn("#"));
        let at_8 = |period| settling(Some(Settled { iteration: 8, period: Some(period) }));
        assert_eq!([7, 8].map(|last| Finished::of(&at_8(1), last)), [Finished::NotYet, Finished::Yes]);
        assert_eq!(
            [20, 21].map(|last| Finished::of(&settling(None), last)),
            [Finished::No, Finished::Unknown]
        );
        assert_eq!([1, 2].map(|period| Ending::of(&at_8(period))), [Ending::Stops, Ending::Cycles]);
    }
}
