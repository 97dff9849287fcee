//! Keywords' values, as `biomat/_given.py` makes them.

use std::path::PathBuf;
use std::sync::Arc;

use biomat::options::{OptionValue, Options};
use formats::{ArrayLayout, Bytes, Input};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyString, PyTuple};

use crate::errors::exception;

pub type Keywords = Vec<(PyBackedStr, Value)>;

pub fn options<O: Options>(given: &Keywords) -> PyResult<O> {
    let mut options = O::default();
    given.iter().try_for_each(|(name, Value(value))| options.set(name, value)).map_err(exception)?;
    Ok(options)
}

/// A copy of an array, which its owner may go on to change.
#[pyclass(frozen, module = "biomat._native")]
pub struct Array {
    name: String,
    layout: ArrayLayout,
    data: Arc<Vec<u8>>,
}

#[pymethods]
impl Array {
    /// `data` are its bytes, row by row.
    #[new]
    fn new(name: String, dtype: String, shape: Vec<usize>, data: PyReadonlyArray1<u8>) -> PyResult<Self> {
        let (data, mut copy) = (data.as_slice()?, Vec::new());
        copy.try_reserve_exact(data.len()).map_err(|error| PyMemoryError::new_err(error.to_string()))?;
        copy.extend_from_slice(data);
        Ok(Self { name, layout: ArrayLayout { descr: dtype, shape }, data: Arc::new(copy) })
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (&str, &str, &[usize], Bound<'py, PyArray1<u8>>) {
        (&self.name, &self.layout.descr, &self.layout.shape, PyArray1::from_slice(py, &self.data))
    }
}

pub struct Value(OptionValue);

/// Told apart by type, since a derived extractor would raise and catch an exception for each miss.
impl FromPyObject<'_, '_> for Value {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(if value.is_instance_of::<PyString>() {
            OptionValue::Text(value.extract()?)
        } else if let Ok(array) = value.cast::<Array>() {
            let Array { name, layout, data } = array.get();
            OptionValue::Input(Input::array(name, layout.clone(), data.clone()))
        } else if value.is_instance_of::<PyTuple>() && value.hasattr("extension")? {
            let (name, extension, contents): (String, String, PyBackedBytes) = value.extract()?;
            OptionValue::Input(Input::unsaved(&name, extension, Arc::new(contents)))
        } else if value.is_instance_of::<PyTuple>() {
            let (given, place, contents): (PathBuf, PathBuf, Option<PyBackedBytes>) = value.extract()?;
            OptionValue::Input(Input::file(given, place, contents.map(|bytes| Arc::new(bytes) as Bytes)))
        } else {
            OptionValue::On
        }))
    }
}
