//! `run`.

use std::sync::{Mutex, PoisonError};

use biomat::output::destination::{Outputs, Printout};
use biomat::run::findings::Row;
use biomat::run::options::RunOptions;
use biomat::run::record::Record;
use biomat::run::simulation::Simulation;
use biomat::run::{command, memo, summary};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sim::error::Result;
use sim::progress::Progress;
use sim::run::Run;

use crate::cached_result::{CachedCommand, Kept, Pinned, pinned};
use crate::errors::{exception, text};
use crate::results::{Board, Columns, Json};

#[derive(IntoPyObject)]
pub struct Fields {
    summary: String,
    pinned: Pinned,
    board: Board,
    stats: Columns,
    settings: Json,
    results: Json,
}

impl CachedCommand for RunOptions {
    type Kept = Simulation;
    type Fields = Fields;

    fn threads(&self) -> usize {
        self.common.threads()
    }

    fn outputs(&self) -> Result<Outputs> {
        self.outputs()
    }

    fn compute(&self, outputs: &Outputs, progress: &dyn Progress) -> Result<(Simulation, Fields)> {
        let mut simulation = Simulation { explain: false, ..self.simulation(progress)? };
        let (findings, rows) = simulation.run_and_cache(progress)?;
        let record = Record::new(&simulation, &findings, &outputs.heading, self.emit(), String::new());
        let (experiment, board) = (&simulation.experiment, &findings.results.board);
        let fields = Fields {
            summary: text(&summary::summary(&record)),
            pinned: pinned(self.experiment.drawn_seed(experiment), &self.experiment.parameters.lists.rule),
            board: Board::new(board, experiment.domain(board).inside)?,
            stats: Columns::of(Row::table(), rows, progress)?,
            settings: Json::of(&record.settings)?,
            results: Json::of(&findings.results)?,
        };
        Ok((simulation, fields))
    }

    fn page(&self, kept: &Simulation, outputs: &Outputs, progress: &dyn Progress) -> Result<String> {
        memo::page(self, &Simulation { explain: true, ..kept.clone() }, outputs, progress)
    }

    fn write(&self, kept: &Simulation, outputs: &Outputs, progress: &dyn Progress) -> Result<Printout> {
        command::run_and_write(
            self,
            &Simulation { explain: self.emit().explains(), ..kept.clone() },
            outputs,
            progress,
        )
    }
}

/// A run from its start again.
#[pyclass(frozen, module = "biomat._native")]
pub struct Replay(Mutex<Box<Run>>);

#[pymethods]
impl Replay {
    #[new]
    fn new(py: Python<'_>, kept: &Kept) -> PyResult<Self> {
        let simulation: &Simulation =
            kept.0.downcast_ref().ok_or_else(|| PyValueError::new_err("it is not a run"))?;
        let run = py.detach(|| simulation.experiment.run()).map_err(exception)?;
        Ok(Self(Mutex::new(Box::new(run))))
    }

    /// `iteration` is no earlier than the last that was asked for.
    fn board_at(&self, py: Python<'_>, iteration: u64) -> PyResult<Board> {
        let board = py.detach(|| {
            let mut run = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            run.skip_to(iteration, &()).and_then(|()| Board::of(&run))
        });
        board.map_err(exception)
    }
}
