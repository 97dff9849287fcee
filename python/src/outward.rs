//! Results and faults as Python's own types. `biomat/_arrays.py` makes arrays of the buffers.

use std::io;
use std::sync::Mutex;

use biomat::keywords::{Board, Column, Datum, Fault};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{
    PyFileExistsError, PyFileNotFoundError, PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError,
    PyValueError,
};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict};

use crate::{Kept, Replay};

const NO_SUCH_FILE: i32 = 2;

pub fn exception(fault: Fault) -> PyErr {
    match fault {
        Fault::Value(message) => PyValueError::new_err(message),
        Fault::Missing { name, cause } => PyFileNotFoundError::new_err((NO_SUCH_FILE, cause, name)),
        Fault::System { code: Some(code), message, .. } if cfg!(unix) => PyOSError::new_err((code, message)),
        Fault::System { kind, message, .. } => io::Error::new(kind, message).into(),
        Fault::InTheWay(message) => PyFileExistsError::new_err(message),
        Fault::Memory(message) => PyMemoryError::new_err(message),
        Fault::Interrupted => PyKeyboardInterrupt::new_err(()),
        Fault::Internal(message) => PyRuntimeError::new_err(message),
    }
}

pub fn datum(py: Python<'_>, value: Datum) -> PyResult<Bound<'_, PyAny>> {
    match value {
        Datum::Nothing => Ok(py.None().into_bound(py)),
        Datum::Text(text) => text.into_bound_py_any(py),
        Datum::Json(text) => py.import("json")?.call_method1("loads", (text,)),
        Datum::Bytes(all) => bytes(py, &all).map(Bound::into_any),
        Datum::Board(cells) => board(py, cells),
        Datum::Table(columns) => dict(py, columns, column),
        Datum::Matrix { cols, values } => {
            (cols, buffer(py, &values, f64::to_ne_bytes)?).into_bound_py_any(py)
        }
        Datum::List(items) => {
            items.into_iter().map(|item| datum(py, item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Datum::Fields(fields) => dict(py, fields, datum),
        Datum::Kept(kept) => Kept(kept).into_bound_py_any(py),
        Datum::Replay(replay) => Replay(Mutex::new(replay)).into_bound_py_any(py),
    }
}

pub fn board(py: Python<'_>, Board { rows, cols, alive, inside }: Board) -> PyResult<Bound<'_, PyAny>> {
    (rows, cols, bytes(py, &alive)?, inside.map(|inside| bytes(py, &inside)).transpose()?)
        .into_bound_py_any(py)
}

/// NumPy's name for the type, the numbers, and any texts that those stand for.
fn column(py: Python<'_>, column: Column) -> PyResult<Bound<'_, PyAny>> {
    match column {
        Column::Whole(numbers) => ("int64", buffer(py, &numbers, i64::to_ne_bytes)?, None),
        Column::Real(numbers) => ("float64", buffer(py, &numbers, f64::to_ne_bytes)?, None),
        Column::Text(texts, places) => ("int64", buffer(py, &places, i64::to_ne_bytes)?, Some(texts)),
    }
    .into_bound_py_any(py)
}

fn dict<'py, T>(
    py: Python<'py>,
    items: Vec<(impl AsRef<str>, T)>,
    convert: fn(Python<'py>, T) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let dict = PyDict::new(py);
    items.into_iter().try_for_each(|(key, item)| dict.set_item(key.as_ref(), convert(py, item)?))?;
    Ok(dict.into_any())
}

/// `PyBytes::new` would panic where this raises `MemoryError`.
fn bytes<'py>(py: Python<'py>, all: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, all.len(), |room| {
        room.copy_from_slice(all);
        Ok(())
    })
}

fn buffer<'py, T: Copy>(
    py: Python<'py>,
    numbers: &[T],
    to_bytes: fn(T) -> [u8; 8],
) -> PyResult<Bound<'py, PyByteArray>> {
    PyByteArray::new_with(py, 8 * numbers.len(), |room| {
        room.as_chunks_mut().0.iter_mut().zip(numbers).for_each(|(room, &number)| *room = to_bytes(number));
        Ok(())
    })
}
