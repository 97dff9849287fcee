//! Mats that a model makes in the data's place: from each view to the next, or from nothing to a balance.

use std::sync::Arc;

use super::Data;
use super::simulated_area::SimulatedArea;
use super::summary_statistics::{Before, Ratio, Statistic};
use sim::error::Result;
use sim::grid::Stream;
use sim::model::Spread;
use sim::progress::{Progress, Uncounted};
use sim::run::Start;
use sim::stats::quadrat::Quadrat;

/// A random start is forgotten after a cell's mean life has passed this many times.
const LIFETIMES: f64 = 40.0;
pub const LEAST_DEATH: f64 = 0.005;
const WIDEST_MARGIN: u64 = 16;
/// The most cells on a side that are simulated, of one view and of several.
const LARGEST_SIDES: [usize; 2] = [256, 384];

pub struct Simulator<'a> {
    arena: SimulatedArea<'a>,
    traits: &'a [Statistic],
    legs: Vec<Leg<'a>>,
}

/// What leads to one view.
struct Leg<'a> {
    before: Option<Before<'a>>,
    start: Start,
    /// Unset if it runs to a balance.
    iterations: Option<u64>,
    view: &'a Quadrat,
}

/// One copy's traits, and its last view.
pub struct Replica {
    pub ratios: Vec<Ratio>,
    pub quadrat: Option<Quadrat>,
}

impl Data {
    /// As much as is simulated.
    pub fn simulated_part(&self) -> Result<Self> {
        self.sample(LARGEST_SIDES[usize::from(self.quadrats.len() > 1)])
    }
}

impl<'a> Simulator<'a> {
    pub fn new(data: &'a Data, traits: &'a [Statistic]) -> Result<Self> {
        let is_even = data.ground.is_none() && data.last().inside().is_none();
        let longest =
            data.pairs().map(|(.., gap)| gap).max().unwrap_or(if is_even { 0 } else { WIDEST_MARGIN });
        let arena = SimulatedArea::new(data, longest.div_ceil(2).min(WIDEST_MARGIN) as usize, None)?;
        let leg = |(before, view, gap): (&'a Quadrat, _, _)| {
            let start = Start::Given(Arc::new(arena.spread(before.cells())?));
            Ok(Leg { before: Some(Before::of(before)?), start, iterations: Some(gap), view })
        };
        let mut legs = data.pairs().map(leg).collect::<Result<Vec<_>>>()?;
        let start = Start::Random { size: arena.size(), density: None };
        legs.extend((data.quadrats.len() == 1).then(|| Leg {
            before: None,
            start,
            iterations: None,
            view: data.last(),
        }));
        Ok(Self { arena, traits, legs })
    }

    /// How many replicas one simulation gives.
    pub fn copies(&self) -> usize {
        self.arena.copies
    }

    pub fn traits(&self) -> &[Statistic] {
        self.traits
    }

    pub fn observed(&self) -> Result<Vec<Ratio>> {
        let mut ratios = vec![Ratio::default(); self.traits.len()];
        self.legs.iter().try_for_each(|leg| self.measure(leg.view, leg, &mut ratios)).map(|()| ratios)
    }

    pub fn run(&self, spread: Spread, seed: u32, progress: &dyn Progress) -> Result<Vec<Replica>> {
        let blank = |_| Replica { ratios: vec![Ratio::default(); self.traits.len()], quadrat: None };
        let (mut replicas, mut seeds) = (Vec::from_iter((0..self.copies()).map(blank)), Stream::new(seed));
        for leg in &self.legs {
            let experiment = self.arena.experiment(spread.model()?, leg.start.clone(), seeds.next_seed());
            let iterations = leg.iterations.unwrap_or_else(|| (LIFETIMES / spread.death).round() as u64);
            let run = experiment.run_to(iterations, &Uncounted(progress))?;
            for (replica, quadrat) in replicas.iter_mut().zip(self.arena.quadrats(run.grid())?) {
                self.measure(&quadrat, leg, &mut replica.ratios)?;
                replica.quadrat = Some(quadrat);
            }
        }
        progress.advance(1).map(|()| replicas)
    }

    fn measure(&self, quadrat: &Quadrat, leg: &Leg, ratios: &mut [Ratio]) -> Result<()> {
        self.traits
            .iter()
            .zip(ratios)
            .try_for_each(|(own, ratio)| own.of(quadrat, leg.before.as_ref()).map(|more| ratio.add(more)))
    }

    pub fn steadied(&self, ratios: &[Ratio]) -> Vec<f64> {
        self.traits.iter().zip(ratios).map(|(own, &ratio)| own.steadied(ratio)).collect()
    }
}
