//! Do the fitted model's mats look like the data?

use rayon::prelude::*;
use serde::Serialize;

use super::agreement::Agreement;
use super::simulation::{Replica, Simulator, changes};
use super::summary_statistics::Ratio;
use super::{Data, Fit, Statistic};
use sim::error::Result;
use sim::grid::Stream;
use sim::progress::Progress;
use sim::stats::quadrat::Quadrat;
use sim::stats::{Moments, quantile};

const MATS: usize = 200;
const FEWEST_RUNS: usize = 40;
const SHOWN: usize = 3;
/// A trait differs if it lies this many standard deviations from the simulated mean, which allows for there being twenty.
const FARTHEST: f64 = 3.75;
/// On a large quadrat the least flaw is beyond luck, so it must also be this large, on the steadied scale.
const SMALLEST_FLAW: f64 = 0.03;

#[derive(Serialize)]
pub struct Adequacy {
    pub adequate: bool,
    /// There are none for an exact rule.
    pub checks: Vec<Check>,
    /// The part of the last observation that was compared, and then a few simulated ones.
    #[serde(skip)]
    pub shown: Vec<Quadrat>,
    #[serde(flatten)]
    pub agreement: Agreement,
}

#[derive(Serialize)]
pub struct Check {
    #[serde(flatten)]
    pub of: Statistic,
    pub observed: f64,
    /// The middle 95% of the simulated mats.
    pub low: f64,
    pub high: f64,
    /// How far the data lie above those, in their standard deviations.
    pub excess: f64,
    pub differs: bool,
}

/// How many simulations the check takes, if each gives so many mats.
pub fn runs(copies: usize) -> usize {
    MATS.div_ceil(copies).max(FEWEST_RUNS)
}

impl Adequacy {
    pub fn of_exact_rule() -> Self {
        Self { adequate: true, checks: Vec::new(), shown: Vec::new(), agreement: Agreement::default() }
    }

    pub fn of(data: &Data, fit: &Fit, stream: &mut Stream, progress: &dyn Progress) -> Result<Self> {
        let (data, traits) = (&data.simulated_part()?, Statistic::for_checking(data));
        let simulator = Simulator::new(data, &traits)?;
        let runs = runs(simulator.copies());
        progress.begin("checking the fit", runs as u64);
        // Only the best values are run. A poor fit is also a vague one, and its vagueness would excuse it.
        let seeds = Vec::from_iter((0..runs).map(|_| stream.next_seed()));
        let runs = seeds.par_iter().map(|&seed| simulator.run(fit.best, seed, progress));
        let mut runs: Vec<Vec<Replica>> = runs.collect::<Result<_>>()?;

        let pictured = runs.iter_mut().take(SHOWN).filter_map(|replicas| replicas[0].quadrat.take());
        let shown = [data.last().reframed(data.size.at(0, 0))?].into_iter().chain(pictured).collect();
        let mut checks = Vec::new();
        let observed = simulator.observed()?.into_iter().enumerate();
        for (place, own) in observed.filter(|(_, own)| own.weight > 0.0) {
            let simulated = Vec::from_iter(runs.iter().flatten().map(|replica| replica.ratios[place]));
            checks.push(Check::new(traits[place], own, &simulated));
        }
        let seen =
            Vec::from_iter(data.pairs().map(|(before, after, _)| changes(before.cells(), after.cells())));
        let agreement =
            Agreement::of(&seen, &Vec::from_iter(runs.iter().flatten().map(|own| &own.changes[..])));
        Ok(Self { adequate: checks.iter().all(|check| !check.differs), checks, shown, agreement })
    }
}

impl Check {
    fn new(of: Statistic, own: Ratio, simulated: &[Ratio]) -> Self {
        let steadied = Moments::from_iter(simulated.iter().map(|&ratio| of.steadied(ratio)));
        let gap = of.steadied(own) - steadied.mean().unwrap_or_default();
        // A share of a few cells varies this much, even if it happened to be the same in every simulation.
        let least_sd = if of.is_share() { 0.5 / own.weight.sqrt() } else { 1e-3 };
        let excess = gap / steadied.sd().unwrap_or_default().max(least_sd);
        let mut sorted = Vec::from_iter(simulated.iter().map(|ratio| ratio.value()));
        sorted.sort_by(f64::total_cmp);
        let [low, high] = [0.025, 0.975].map(|share| quantile(&sorted, share).unwrap_or_default());
        let observed = own.value();
        let differs = differs(gap, excess) && !(low..=high).contains(&observed);
        Self { of, observed, low, high, excess, differs }
    }
}

fn differs(gap: f64, excess: f64) -> bool {
    gap.abs() >= SMALLEST_FLAW && excess.abs() >= FARTHEST
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_flaw_must_be_both_sure_and_sizeable() {
        let flaws = [(0.03, 3.75), (-0.03, -3.75), (0.029, 50.0), (0.5, 3.7)];
        assert_eq!(flaws.map(|(gap, excess)| super::differs(gap, excess)), [true, true, false, false]);
    }
}
