//! The side experiments behind a memo. They replay the run, and so cannot disturb it.

mod budget;
mod clumping;
mod example;
mod healing;
mod methods;
mod pattern_kind;
mod peers;
mod persistence;
mod settling;
mod spatial;
mod warming;

use rayon::join;
use serde::Serialize;

pub use clumping::Clumping;
pub use example::Example;
pub use healing::Healings;
pub use methods::{Method, Methods};
pub use pattern_kind::{PatternKind, Species};
pub use peers::{Comparison, Peers};
pub use persistence::Persistence;
pub use settling::{DensityCurve, DensityPoint, Settling};
pub use spatial::SpatialSummary;
pub use warming::Warmed;

use super::findings::Results;
use super::simulation::{OPEN_ENDED_BUDGET, Simulation};
use sim::error::Result;
use sim::grid::Size;
use sim::model::{Edges, Model};
use sim::progress::{Progress, Uncounted};
use sim::run::{Experiment, Run};

const CHARACTER_BUDGET: u64 = 300_000_000;

#[derive(Serialize)]
pub struct SideExperiments {
    pub example: Option<Example>,
    pub clumping: Option<Clumping>,
    pub peers: Option<Peers>,
    pub settling: Settling,
    pub methods: Methods,
    pub density: Option<DensityCurve>,
    pub portrait: Option<SpatialSummary>,
    pub character: Option<PatternKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub persistence: Option<Persistence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warming: Option<Warmed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub healings: Option<Healings>,
}

/// A run of no iterations is compared with runs of the usual three.
fn at_least_some(iterations: u64) -> u64 {
    if iterations == 0 { 3 } else { iterations }
}

/// The cover of the updated cells, if there are any.
fn cover_of(run: &Run) -> Option<f64> {
    run.experiment().domain(run.grid()).cover(run.grid())
}

/// The model and size for runs that must stay on one board: an infinite run gets a roomy torus.
fn bounded(experiment: &Experiment) -> (Model, Size) {
    let size = experiment.size();
    let roomy = size.at(0, 0).grown(4).size.at_least(Size::DEFAULT).checked().unwrap_or(size);
    (experiment.model.bounded(), if experiment.model.edges() == Edges::Infinite { roomy } else { size })
}

impl SideExperiments {
    /// A random start is judged by what became of it, and a given start as it was given.
    pub fn gather(simulation: &Simulation, results: &Results, progress: &dyn Progress) -> Result<Self> {
        let (experiment, connectivity) = (&simulation.experiment, simulation.connectivity);
        let (last, last_stats, last_board) = (results.last.iteration, &results.last.stats, &results.board);
        let (model, manageable) = (experiment.model, budget::manageable(experiment)?);
        let progress = &Uncounted(progress);

        let has_chances = model.chances().is_some();
        // Some experiments need a rule that alone decides each cell's fate.
        let is_plain = !has_chances && experiment.site.is_none();
        let given = simulation.given_board()?;
        let clumping = || match &given {
            Some((board, domain)) => clumping::test(board, 0, *domain, connectivity),
            None => clumping::test(last_board, last, experiment.domain(last_board), connectivity),
        };
        let peers = || match &given {
            Some(_) if has_chances => Ok(None),
            Some((board, domain)) => {
                peers::of_given_start(board, *domain, experiment, last, connectivity, progress)
            }
            None => peers::of_random_run(experiment, last, last_stats, progress),
        };
        let settling = || Settling::of(simulation, results, &manageable, progress);
        let methods = || methods::compare(&manageable, last, progress);
        let density = || if is_plain { settling::density_curve(experiment, progress) } else { Ok(None) };
        let example = || if is_plain { example::find(model, experiment.run()?.grid()) } else { Ok(None) };
        let portrait = || spatial::paint(experiment, last_board, connectivity);
        // The run has followed an open-ended pattern further, and the memo must know as much.
        let budget = if simulation.is_open_ended() { OPEN_ENDED_BUDGET } else { CHARACTER_BUDGET };
        let may_be_pattern = is_plain && (given.is_some() || model.edges() == Edges::Infinite);
        let character =
            || if may_be_pattern { pattern_kind::identify(experiment, budget, progress) } else { Ok(None) };

        let (((clumping, settling), (example, portrait)), ((peers, methods), (density, character))) = join(
            || join(|| join(clumping, settling), || join(example, portrait)),
            || join(|| join(peers, methods), || join(density, character)),
        );
        let (example, clumping, peers, settling) = (example?, clumping?, peers?, settling?);
        let (methods, density, portrait, character) = (methods?, density?, portrait?, character?);
        let (persistence, warming) = join(
            || persistence::study(experiment, progress),
            || warming::study(experiment, &manageable, results, progress),
        );
        let (persistence, warming) = (persistence?, warming?);
        Ok(Self {
            example,
            clumping,
            peers,
            settling,
            methods,
            density,
            portrait,
            character,
            persistence,
            warming,
            healings: Healings::of_run(experiment, last, progress)?,
        })
    }
}
