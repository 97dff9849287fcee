//! `biomat._native`: carries values between Python and [`biomat::keywords`], which does the work.

mod inward;
mod outward;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use biomat::keywords::{self, Answer, Function, Kind, Remark, Step};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

/// What a result keeps for showing and writing it.
#[pyclass(frozen, module = "biomat._native")]
struct Kept(Arc<keywords::Kept>);

/// A run from its start again.
#[pyclass(frozen, module = "biomat._native")]
struct Replay(Mutex<Box<keywords::Replay>>);

#[pymethods]
impl Replay {
    fn board_at<'py>(&self, py: Python<'py>, iteration: u64) -> PyResult<Bound<'py, PyAny>> {
        let board = py.detach(|| self.0.lock().unwrap_or_else(PoisonError::into_inner).board_at(iteration));
        outward::board(py, board.map_err(outward::exception)?)
    }
}

fn function_named(name: &str) -> PyResult<Function> {
    name.parse().map_err(|error: biomat::Error| PyValueError::new_err(error.to_string()))
}

/// Carries out one step of a function, and appends its notes and warnings to `remarks`.
#[pyfunction]
fn call<'py>(
    function: &str,
    step: &str,
    given: Vec<(Option<String>, inward::Value)>,
    kept: Option<&Kept>,
    remarks: &Bound<'py, PyList>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, function, given) = (remarks.py(), function_named(function)?, inward::given(given));
    let step = match (step, kept.map(|kept| kept.0.clone())) {
        ("compute", _) => Step::Compute,
        ("show", Some(kept)) => Step::Show(kept),
        ("write", Some(kept)) => Step::Write(kept),
        ("replay", Some(kept)) => Step::Replay(kept),
        _ => {
            return Err(PyValueError::new_err(format!(
                "there is no step {step}, or nothing was kept for it"
            )));
        }
    };
    let mut signal = Ok(());
    let is_interrupted = || {
        // An interpreter that is shutting down has no more use for the work.
        Python::try_attach(|py| signal = py.check_signals()).is_none() || signal.is_err()
    };
    let Answer { result, remarks: made } =
        py.detach(|| keywords::call(function, step, &given, is_interrupted));
    signal?;
    made.into_iter().try_for_each(|Remark { is_warning, text }| remarks.append((is_warning, text)))?;
    outward::datum(py, result.map_err(outward::exception)?)
}

type Described = (String, Vec<String>, &'static str, String, bool, bool);

/// Each keyword's name, aliases, kind and help, and whether the function and `write` take it.
#[pyfunction]
fn keywords_of(function: &str) -> PyResult<Vec<Described>> {
    let described = function_named(function)?.keywords().into_iter().map(|keyword| {
        let kind = match keyword.kind {
            Kind::Switch => "switch",
            Kind::Input => "input",
            Kind::Text => "text",
        };
        (keyword.name, keyword.aliases, kind, keyword.help, keyword.is_for_call, keyword.is_for_writing)
    });
    Ok(described.collect())
}

/// Runs the `biomat` command on these arguments, and returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, program: PathBuf, args: Vec<OsString>) -> u8 {
    py.detach(|| biomat::cli::main_of_script(&program, &args))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Kept, Replay, call, keywords_of, main};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
