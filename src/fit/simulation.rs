//! Mats that a model makes in the data's place: from each observation to the next, or from nothing to a
//! balance.

use super::Data;
use super::simulated_area::SimulatedArea;
use super::summary_statistics::{Before, Ratio, Statistic};
use sim::error::Result;
use sim::grid::{Grid, Stream};
use sim::model::Spread;
use sim::progress::{Progress, Uncounted};
use sim::run::Start;
use sim::stats::quadrat::Quadrat;

/// A random start is forgotten after a cell's mean life has passed this many times.
pub const LIFETIMES: f64 = 40.0;
pub const LEAST_DEATH: f64 = 0.005;
const WIDEST_MARGIN: u64 = 16;

pub struct Simulator<'a> {
    area: SimulatedArea<'a>,
    traits: &'a [Statistic],
    legs: Vec<Leg<'a>>,
}

/// What leads to one observation.
struct Leg<'a> {
    before: Option<Before<'a>>,
    start: Start,
    /// Unset if it runs to a balance.
    iterations: Option<u64>,
    observed: &'a Quadrat,
}

/// One copy's traits, and its last observation.
pub struct Replica {
    pub ratios: Vec<Ratio>,
    pub quadrat: Option<Quadrat>,
    /// The births and deaths between each observation and the next.
    pub changes: Vec<[f64; 2]>,
}

pub fn margin(data: &Data) -> usize {
    let is_even = data.ground.is_none() && data.last().inside().is_none();
    let longest = data.pairs().map(|(.., gap)| gap).max().unwrap_or(if is_even { 0 } else { WIDEST_MARGIN });
    longest.div_ceil(2).min(WIDEST_MARGIN) as usize
}

/// The births, and the deaths.
pub fn changes(before: &Grid, after: &Grid) -> [f64; 2] {
    let stayed = before.overlap(after);
    [after, before].map(|cells| (cells.population() - stayed) as f64)
}

impl<'a> Simulator<'a> {
    pub fn new(data: &'a Data, traits: &'a [Statistic]) -> Result<Self> {
        let area = SimulatedArea::new(data, margin(data), None)?;
        let mut legs = Vec::new();
        for (before, observed, gap) in data.pairs() {
            let start = area.start_from(before)?;
            legs.push(Leg { before: Some(Before::of(before)?), start, iterations: Some(gap), observed });
        }
        if data.quadrats.len() == 1 {
            let start = Start::Random { size: area.size(), density: None };
            legs.push(Leg { before: None, start, iterations: None, observed: data.last() });
        }
        Ok(Self { area, traits, legs })
    }

    /// How many replicas one simulation gives.
    pub fn copies(&self) -> usize {
        self.area.copies
    }

    pub fn observed(&self) -> Result<Vec<Ratio>> {
        let mut ratios = vec![Ratio::default(); self.traits.len()];
        self.legs.iter().try_for_each(|leg| self.measure(leg.observed, leg, &mut ratios)).map(|()| ratios)
    }

    pub fn run(&self, spread: Spread, seed: u32, progress: &dyn Progress) -> Result<Vec<Replica>> {
        let blank = |_| Replica {
            ratios: vec![Ratio::default(); self.traits.len()],
            quadrat: None,
            changes: Vec::new(),
        };
        let (mut replicas, mut seeds) = (Vec::from_iter((0..self.copies()).map(blank)), Stream::new(seed));
        for leg in &self.legs {
            let experiment = self.area.experiment(spread.model()?, leg.start.clone(), seeds.next_seed());
            let iterations = leg.iterations.unwrap_or_else(|| (LIFETIMES / spread.death).round() as u64);
            let run = experiment.run_to(iterations, &Uncounted(progress))?;
            for (replica, quadrat) in replicas.iter_mut().zip(self.area.quadrats(run.grid())?) {
                self.measure(&quadrat, leg, &mut replica.ratios)?;
                replica
                    .changes
                    .extend(leg.before.as_ref().map(|before| changes(before.cells, quadrat.cells())));
                replica.quadrat = Some(quadrat);
            }
        }
        progress.advance(1).map(|()| replicas)
    }

    fn measure(&self, quadrat: &Quadrat, leg: &Leg, ratios: &mut [Ratio]) -> Result<()> {
        for (own, ratio) in self.traits.iter().zip(ratios) {
            ratio.add(own.of(quadrat, leg.before.as_ref())?);
        }
        Ok(())
    }

    pub fn steadied(&self, ratios: &[Ratio]) -> Vec<f64> {
        self.traits.iter().zip(ratios).map(|(own, &ratio)| own.steadied(ratio)).collect()
    }
}
