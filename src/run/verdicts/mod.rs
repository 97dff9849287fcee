//! What a run's numbers mean. Every verdict of a memo is reached here, and templates only word it.

mod site;

use serde::Serialize;

use super::findings::Results;
use super::side_experiments::{Clumping, Comparison, PatternKind, Settling, SideExperiments, Species};
use super::simulation::Simulation;
use sim::error::Result;
use sim::model::Edges;
use sim::model::named::named;
use sim::run::persistence::Outlook;
use sim::run::{Experiment, Settled};
use sim::stats::{Dispersion, Measure, Stats};
use site::SiteVerdicts;

/// A rule has changed the texture if it moves Moran's I by this much.
const LEAST_CHANGE: f64 = 0.05;
/// A smaller group of cells is a speck, and no patch to speak of.
const SMALLEST_PATCH: u64 = 10;
const SMALLEST_MEAN_PATCH: u64 = 5;
/// Densities are tried in steps of 0.01, so a cover cannot be matched more closely than that.
const COVER_TOLERANCE: f64 = 0.01;
/// The start matters if it moves the final cover by this much.
const LEAST_EFFECT: f64 = 0.02;

/// A mat is near collapse if deaths that are less than so many times as likely would halve it.
const NEAR_COLLAPSE: f64 = 1.15;

named! {
    /// What the memo is about.
    Subject { Mat, SpreadingMat, Pattern, Matrix, Photograph }
    /// A value beside the middle 95% of others.
    Standing { Below, Inside, Above }
    /// A given start beside simulated mats: usual in every measure, within their reach in all, or beyond it in some.
    Likeness { Alike, Near, Unlike, Unknown }
    /// What a random start came to.
    Outcome {
        AllRim, NotRun, StayedEmpty, DiedOut, EmptyForNow, Filled, NothingRandom,
        Patches, Sheet, Specks, EvenTexture, NoEvidence, ShapedBySite
    }
    /// What the board comes to if it is left to run.
    Ending { Unsettled, Cycles, NeverChanges, DiesOut, Stops }
    /// Whether the run's last board had got there.
    Finished { Yes, NotYet, No, Unknown }
}

#[derive(Serialize)]
pub struct Verdicts {
    pub subject: Subject,

    pub outcome: Outcome,
    pub texture: Option<Dispersion>,
    /// Of a random run's cover, or a given start's Moran's I. Unset if every other run had the same.
    pub standing: Option<Standing>,
    pub likeness: Option<Likeness>,
    /// The measures that keep it from being alike.
    pub differences: Vec<(Measure, Standing)>,
    pub ending: Ending,
    /// Unset if only a smaller board was followed.
    pub finished: Option<Finished>,
    /// Another rule is another game, and does not count.
    pub method_matters: bool,
    pub start_matters: Option<bool>,
    #[serde(flatten)]
    pub long_run: Option<LongRun>,
    #[serde(flatten)]
    pub site: Option<SiteVerdicts>,
}

#[derive(Serialize)]
pub struct LongRun {
    pub outlook: Outlook,
    /// Whether its cover had stopped drifting by the time of the footprint.
    pub is_steady: bool,
    pub is_near_collapse: bool,
}

impl Verdicts {
    pub fn of(simulation: &Simulation, results: &Results, evidence: &SideExperiments) -> Result<Self> {
        let SideExperiments { clumping, peers, settling, methods, density, character, .. } = evidence;
        let (experiment, persistence) = (&simulation.experiment, evidence.persistence.as_ref());
        let texture = clumping.as_ref().map(texture_of);
        let comparisons = peers.as_ref().map(|peers| &peers.comparisons[..]);
        let varied =
            comparisons.and_then(<[_]>::first).filter(|first| first.others_below + first.others_above > 0);
        let (likeness, differences) =
            comparisons.filter(|_| simulation.source.is_some()).map(Likeness::of).unzip();
        let mut other_results = methods.outcomes.iter().filter(|trial| !trial.same_cells);
        Ok(Self {
            subject: Subject::of(simulation, character.as_ref()),
            outcome: Outcome::of(experiment, results, texture)?,
            texture,
            standing: varied.map(|first| Standing::between(first.own, first.low, first.high)),
            likeness,
            differences: differences.unwrap_or_default(),
            ending: Ending::of(settling),
            finished: (settling.size == experiment.size())
                .then(|| Finished::of(settling, results.last.iteration)),
            long_run: persistence.map(|mat| LongRun {
                outlook: mat.trials.outlook,
                is_steady: mat.trials.is_steady,
                is_near_collapse: mat.halved.is_some_and(|factor| factor < NEAR_COLLAPSE),
            }),
            site: SiteVerdicts::of(experiment, results, evidence),
            method_matters: other_results.any(|trial| trial.model.rule() == experiment.model.rule()),
            start_matters: density.as_ref().map(|curve| start_matters(curve.lowest.mean, curve.highest.mean)),
        })
    }
}

fn start_matters(lowest: f64, highest: f64) -> bool {
    highest - lowest >= LEAST_EFFECT
}

impl Subject {
    /// biomat saves mats in Life formats too, so one of its own files must show itself to be a pattern.
    fn of(simulation: &Simulation, character: Option<&PatternKind>) -> Self {
        if simulation.experiment.model.chances().is_some() {
            return Self::SpreadingMat;
        }
        let Some(origin) = simulation.source.as_ref().map(|source| &source.origin) else { return Self::Mat };
        let is_named = character.is_some_and(|character| {
            character.species == Species::Gun
                || character.population > 0 && character.trend.is_some_and(|trend| trend.since == 0)
        });
        let is_free = simulation.experiment.model.edges() == Edges::Infinite;
        match origin.image {
            Some(_) => Self::Photograph,
            None if is_named || origin.format.is_life() && (!origin.stamped || is_free) => Self::Pattern,
            None => Self::Matrix,
        }
    }
}

fn texture_of(Clumping { rarer_cells, test, .. }: &Clumping) -> Dispersion {
    Dispersion::of(*rarer_cells, test.morans_i, [test.p_clumped, test.p_dispersed])
}

impl Standing {
    fn between(own: f64, low: f64, high: f64) -> Self {
        match own {
            own if own < low => Self::Below,
            own if own > high => Self::Above,
            _ => Self::Inside,
        }
    }
}

impl Likeness {
    fn of(comparisons: &[Comparison]) -> (Self, Vec<(Measure, Standing)>) {
        let outside = |range: fn(&Comparison) -> (f64, f64)| -> Vec<_> {
            let standing = |one: &Comparison| Standing::between(one.own, range(one).0, range(one).1);
            let standings = comparisons.iter().map(|one| (one.measure, standing(one)));
            standings.filter(|&(_, standing)| standing != Standing::Inside).collect()
        };
        let beyond_all = outside(|one| {
            let room = if one.measure == Measure::Cover { COVER_TOLERANCE } else { 0.0 };
            (one.sorted[0] - room, one.sorted[one.sorted.len() - 1] + room)
        });
        match outside(|one| (one.low, one.high)) {
            _ if !beyond_all.is_empty() => (Self::Unlike, beyond_all),
            _ if comparisons.iter().all(|one| one.measure != Measure::MoransI) => (Self::Unknown, Vec::new()),
            unusual => (if unusual.is_empty() { Self::Alike } else { Self::Near }, unusual),
        }
    }
}

impl Outcome {
    fn of(experiment: &Experiment, results: &Results, texture: Option<Dispersion>) -> Result<Self> {
        let (first, last, model) = (results.iterations[0].stats, results.last.stats, experiment.model);
        let revives = || {
            let site = experiment.undamaged().site.as_deref().cloned();
            Experiment::with_given_start(model, results.board.try_clone()?, 0).on(site)?.run()?.can_change()
        };
        Ok(match last.interior_cover {
            None => Self::AllRim,
            _ if results.last.iteration == 0 => Self::NotRun,
            Some(0.0) if revives()? => Self::EmptyForNow,
            Some(0.0) if first.interior_cover == Some(0.0) => Self::StayedEmpty,
            Some(0.0) => Self::DiedOut,
            Some(1.0) if model.edges() != Edges::Infinite => Self::Filled,
            _ if matches!(experiment.density(), Some(0.0 | 1.0)) && !experiment.is_stochastic() => {
                Self::NothingRandom
            }
            _ if experiment.ground().is_some() || experiment.damage().is_some() => Self::ShapedBySite,
            _ => Self::of_mixed(last.morans_i.unwrap_or(0.0) - first.morans_i.unwrap_or(0.0), &last, texture),
        })
    }

    fn of_mixed(change: f64, last: &Stats, texture: Option<Dispersion>) -> Self {
        let &Stats { population, cover, patches, largest_patch, .. } = last;
        let are_sizeable = population >= SMALLEST_MEAN_PATCH * patches || 4 * largest_patch >= population;
        match texture {
            Some(Dispersion::Clumped) if change >= LEAST_CHANGE => match largest_patch {
                SMALLEST_PATCH.. if patches == 1 || cover >= 0.5 && 10 * largest_patch >= 9 * population => {
                    Self::Sheet
                }
                SMALLEST_PATCH.. if are_sizeable => Self::Patches,
                _ => Self::Specks,
            },
            Some(Dispersion::Dispersed) if change <= -LEAST_CHANGE => Self::EvenTexture,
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
mod tests;
