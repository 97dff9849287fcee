//! Does the method matter? The same start under other models.

use rayon::prelude::*;
use serde::Serialize;

use super::budget;
use sim::error::Result;
use sim::grid::{Grid, Size};
use sim::model::named::named;
use sim::model::{Edges, Model, Update};
use sim::progress::Progress;
use sim::run::Experiment;

const BUDGET_EACH: u64 = 100_000_000;

named! {
    Method { ThisRun, Synchronous, InPlace, Classic, Torus, SkipLast, Skip }
}

#[derive(Serialize)]
pub struct OtherModel {
    pub method: Method,
    pub model: Model,
    pub population: u64,
    pub same_cells: bool,
    #[serde(skip)]
    pub board: Grid,
}

#[derive(Serialize)]
pub struct Methods {
    /// The start's size, which is smaller than the run's if that is very large.
    pub size: Size,
    /// The board on which the other methods ran. It differs from `size` only for an infinite run.
    pub bounded_size: Size,
    pub iterations: u64,
    /// This run's comes first.
    pub outcomes: Vec<OtherModel>,
}

fn alternatives(own: Model) -> Result<Vec<(Method, Model)>> {
    let edges = if own.edges() == Edges::Infinite { Edges::Dead } else { own.edges() };
    let base = own.with_synchrony(1.0)?.with_edges(edges)?;
    let order = match own.update() {
        Update::Synchronous if !own.has_synchrony() => (Method::InPlace, base.with_update(Update::InPlace)?),
        _ => (Method::Synchronous, base.with_update(Update::Synchronous)?),
    };
    let only_edges_differ = own.rule() == Model::CLASSIC.rule() && own.edges() == Edges::Infinite;
    let classic = if only_edges_differ { Method::Torus } else { Method::Classic };
    let looped = match own.edges() {
        Edges::SkipLast => (Method::Skip, own.with_edges(Edges::Skip)?),
        _ => (Method::SkipLast, own.with_edges(Edges::SkipLast)?),
    };
    let mut models = vec![(Method::ThisRun, own)];
    for (method, model) in [order, (classic, Model::CLASSIC), looped] {
        if models.iter().all(|&(_, listed)| listed != model) {
            models.push((method, model));
        }
    }
    Ok(models)
}

pub fn compare(experiment: &Experiment, last: u64, progress: &dyn Progress) -> Result<Methods> {
    let (size, bounded_size) = (experiment.size(), super::bounded(experiment).1);
    let models = alternatives(experiment.model)?;
    let wanted = super::at_least_some(last);
    let afforded = models.iter().map(|&(_, model)| {
        budget::affordable(experiment.with_model(model).costed(), size, wanted, BUDGET_EACH)
    });
    let iterations = afforded.min().unwrap_or(wanted);

    let start = experiment.run()?.grid().try_clone()?;
    let frame = start.frame().centred(bounded_size);
    let run = |&(method, model): &(Method, Model)| -> Result<OtherModel> {
        let board = if method == Method::ThisRun || model.is_stochastic() || experiment.site.is_some() {
            experiment.with_model(model).run_to(iterations, progress)?.into_board()?
        } else {
            let bounded = Experiment::with_given_start(model, start.reframed(frame)?.moved_to(0, 0), 0);
            bounded.run_to(iterations, progress)?.into_board()?.moved_to(frame.top, frame.left)
        };
        Ok(OtherModel { method, model, population: board.population(), same_cells: true, board })
    };
    let mut outcomes = models.par_iter().map(run).collect::<Result<Vec<_>>>()?;
    if let Some((own, others)) = outcomes.split_first_mut() {
        let own_cells = own.board.trimmed()?;
        for other in others {
            other.same_cells = other.population == own.population && other.board.trimmed()? == own_cells;
        }
    }
    Ok(Methods { size, bounded_size, iterations, outcomes })
}
