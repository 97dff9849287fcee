//! Values as `biomat/_given.py` makes them.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use biomat::keywords::{self, Bytes, Given, Input};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyString, PyTuple};

pub struct Value(keywords::Value);

/// Told apart by type, since a derived extractor would raise and catch an exception for each miss.
impl FromPyObject<'_, '_> for Value {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if value.is_instance_of::<PyString>() {
            return value.extract::<OsString>().map(keywords::Value::Text).map(Self);
        }
        let Ok(tuple) = value.cast::<PyTuple>() else { return Ok(Self(keywords::Value::On)) };
        let shared = |bytes: PyBackedBytes| Arc::new(bytes) as Bytes;
        let input = if tuple.len() == 2 {
            let (name, npy): (String, PyBackedBytes) = tuple.extract()?;
            Input::array(&name, shared(npy))
        } else {
            let (given, place, bytes): (PathBuf, PathBuf, Option<PyBackedBytes>) = tuple.extract()?;
            Input::file(given, place, bytes.map(shared))
        };
        Ok(Self(keywords::Value::Input(input)))
    }
}

pub fn given(pairs: Vec<(Option<String>, Value)>) -> Vec<Given> {
    pairs.into_iter().map(|(keyword, Value(value))| Given { keyword, value }).collect()
}
