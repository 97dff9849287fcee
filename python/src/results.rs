//! Boards, tables and records on their way to Python.

use ndarray::Array2;
use numpy::IntoPyArray;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};
use serde::Serialize;
use sim::error::{Error, Result};
use sim::grid::Grid;
use sim::progress::Progress;
use sim::run::Run;
use sim::table::{Array, Table};

/// Its cells, and which of them are inside the study area if not all are.
pub struct Board(Array2<u8>, Option<Array2<u8>>);

impl Board {
    pub fn new(cells: &Grid, inside: Option<&Grid>) -> Result<Self> {
        Ok(Self(cells.to_array()?, inside.map(Grid::to_array).transpose()?))
    }

    pub fn of(run: &Run) -> Result<Self> {
        run.with_board(|board| Self::new(board, run.experiment().domain(board).inside))
    }
}

impl<'py> IntoPyObject<'py> for Board {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        (self.0.into_pyarray(py), self.1.map(|inside| inside.into_pyarray(py))).into_pyobject(py)
    }
}

/// Becomes a dict of arrays.
pub struct Columns(Vec<(String, Array)>);

impl Columns {
    pub fn of<'a, Row: 'a>(
        table: Table<'a, Row>,
        rows: impl IntoIterator<Item = Row>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        table.arrays(rows.into_iter().map(|row| progress.check().map(|()| row))).map(Self)
    }
}

impl<'py> IntoPyObject<'py> for Columns {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        self.0.into_iter().map(|(name, array)| (name, Column(array))).into_py_dict(py)
    }
}

pub struct Column(pub Array);

impl<'py> IntoPyObject<'py> for Column {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.0 {
            Array::Whole(numbers) => Ok(numbers.into_pyarray(py).into_any()),
            Array::Real(numbers) => Ok(numbers.into_pyarray(py).into_any()),
            Array::Text(texts, places) => {
                let texts =
                    texts.into_iter().map(|text| text.into_py_any(py)).collect::<PyResult<Vec<_>>>()?;
                texts.into_pyarray(py).get_item(places.into_pyarray(py))
            }
        }
    }
}

/// What a JSON file holds or would hold, which Python reads as it reads that file.
pub struct Json(pub String);

impl Json {
    pub fn of(value: &impl Serialize) -> Result<Self> {
        serde_json::to_string(value).map(Self).map_err(Error::report)
    }
}

impl<'py> IntoPyObject<'py> for Json {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        py.import("json")?.call_method1("loads", (self.0,))
    }
}
