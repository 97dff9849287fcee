//! The side experiments behind a memo. They replay the run, and so cannot disturb it.

mod budget;
mod clumping;
mod example;
mod methods;
mod peers;
mod settling;

use serde::Serialize;

pub use clumping::Clumping;
pub use example::{Example, View};
pub use methods::{Method, Methods};
pub use peers::{Comparison, Peers};
pub use settling::{DensityCurve, DensityPoint, Settling};

use super::Experiment;
use super::findings::Results;
use super::single::Single;
use crate::error::Result;
use crate::grid::Size;
use crate::model::{Edges, Model};
use crate::progress::{Progress, Uncounted};

#[derive(Debug, Serialize)]
pub struct Evidence {
    pub example: Option<Example>,
    pub clumping: Option<Clumping>,
    pub peers: Option<Peers>,
    pub settling: Settling,
    pub methods: Methods,
    pub density: Option<DensityCurve>,
}

/// A run of no iterations is compared with runs of the usual three.
fn at_least_some(iterations: u64) -> u64 {
    if iterations == 0 { 3 } else { iterations }
}

/// The model and size for runs that must stay on one board: an infinite run gets a roomy torus.
fn bounded(experiment: &Experiment) -> (Model, Size) {
    let size = experiment.size();
    let roomy = size.at(0, 0).grown(4).size.at_least(Size::DEFAULT).checked().unwrap_or(size);
    (experiment.model.bounded(), if experiment.model.edges() == Edges::Infinite { roomy } else { size })
}

impl Evidence {
    /// A random start is judged by what became of it, and a given start as it was given.
    pub fn gather(single: &Single, results: &Results, progress: &dyn Progress) -> Result<Self> {
        let (experiment, connectivity) = (&single.experiment, single.connectivity);
        let (last, last_stats, last_board) = (results.last.iteration, &results.last.stats, &results.board);
        let (model, manageable) = (experiment.model, budget::manageable(experiment)?);
        let progress = &Uncounted(progress);

        let given = single.given_board()?;
        let clumping = || match &given {
            Some((board, domain)) => clumping::test(board, 0, *domain, connectivity),
            None => clumping::test(last_board, last, experiment.domain(last_board), connectivity),
        };
        let peers = || match &given {
            Some((board, domain)) => {
                peers::of_given_start(board, *domain, model, last, connectivity, progress)
            }
            None => peers::of_random_run(experiment, last, last_stats, progress).map(Some),
        };
        let settling = || match single.until_settled {
            true => Ok(Settling::new(
                experiment.size(),
                results.stopped.map_or(single.iters, |stopped| stopped.iteration),
                results.settled,
                last_board.try_clone()?,
            )),
            false => Settling::search(&manageable, progress),
        };
        let example = || example::find(model, experiment.run()?.grid());

        let ((clumping, (settling, example)), (peers, (methods, density))) = rayon::join(
            || rayon::join(clumping, || rayon::join(settling, example)),
            || {
                let methods = || methods::compare(&manageable, last, progress);
                rayon::join(peers, || rayon::join(methods, || settling::density_curve(experiment, progress)))
            },
        );
        let (example, clumping, peers) = (example?, clumping?, peers?);
        Ok(Self { example, clumping, peers, settling: settling?, methods: methods?, density: density? })
    }
}
