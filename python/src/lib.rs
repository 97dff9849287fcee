//! `biomat._native`: fills a command's options from keywords, and hands its results over as arrays.

mod boards;
mod cached_result;
mod check;
mod errors;
mod fit;
mod keywords;
mod measure;
mod results;
mod run;
mod sweep;
mod threads;
mod values;

use std::ffi::OsString;
use std::path::PathBuf;

use biomat::fit::options::FitOptions;
use biomat::measure::options::MeasureOptions;
use biomat::run::options::RunOptions;
use biomat::sweep::options::SweepOptions;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use cached_result::Kept;
use threads::Call;
use values::{Keywords, options};

/// Carries out one step of a function, and appends its notes and warnings to `remarks`.
#[pyfunction]
fn call<'py>(
    function: &str,
    step: &str,
    given: Keywords,
    kept: Option<&Kept>,
    remarks: &Bound<'py, PyList>,
) -> PyResult<Bound<'py, PyAny>> {
    let call = Call(remarks);
    match function {
        "evolve" => boards::evolve(options(&given)?, call),
        "load" => boards::load(options(&given)?, call),
        "check" => check::check(options(&given)?, call),
        "run" => cached_result::take::<RunOptions>(options(&given)?, step, kept, call),
        "sweep" => cached_result::take::<SweepOptions>(options(&given)?, step, kept, call),
        "measure" => cached_result::take::<MeasureOptions>(options(&given)?, step, kept, call),
        "fit" => cached_result::take::<FitOptions>(options(&given)?, step, kept, call),
        _ => Err(PyValueError::new_err(format!("there is no function {function}"))),
    }
}

/// Runs the `biomat` command on these arguments, and returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, program: PathBuf, args: Vec<OsString>) -> u8 {
    py.detach(|| biomat::cli::main_of_script(&program, &args))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Kept, call, keywords::keywords_of, main, run::Replay, values::Array};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
