//! A result is computed once, and later shown or written from what was kept of it.

use std::any::Any;
use std::ffi::OsString;
use std::sync::Arc;

use biomat::options::Options;
use biomat::output::destination::{Outputs, Printout};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sim::error::Result;
use sim::model::{RuleChoice, Value};
use sim::progress::Progress;

use crate::errors::text;
use crate::results::Json;
use crate::threads::Call;

/// What a result keeps for showing and writing it.
#[pyclass(frozen, module = "biomat._native")]
pub struct Kept(pub Arc<dyn Any + Send + Sync>);

/// The options of a command whose result has a folder.
pub trait CachedCommand: Options + Send + 'static {
    type Kept: Send + Sync + 'static;
    /// What the result's Python class is made from.
    type Fields: for<'py> IntoPyObject<'py> + Send + 'static;

    fn threads(&self) -> usize;
    fn outputs(&self) -> Result<Outputs>;
    fn compute(&self, outputs: &Outputs, progress: &dyn Progress) -> Result<(Self::Kept, Self::Fields)>;
    fn page(&self, kept: &Self::Kept, outputs: &Outputs, progress: &dyn Progress) -> Result<String>;
    fn write(&self, kept: &Self::Kept, outputs: &Outputs, progress: &dyn Progress) -> Result<Printout>;
}

#[derive(IntoPyObject)]
struct Written {
    out: OsString,
    summary: String,
    record: Json,
}

pub fn take<'py, S: CachedCommand>(
    options: S,
    step: &str,
    kept: Option<&Kept>,
    call: Call<'_, 'py>,
) -> PyResult<Bound<'py, PyAny>> {
    let threads = options.threads();
    match (step, kept.and_then(|kept| kept.0.clone().downcast::<S::Kept>().ok())) {
        ("compute", _) => call.run(threads, move |progress| {
            let (kept, fields) = options.compute(&options.outputs()?, progress)?;
            Ok((Kept(Arc::new(kept)), fields))
        }),
        ("show", Some(kept)) => {
            call.run(threads, move |progress| options.page(&kept, &options.outputs()?, progress))
        }
        ("write", Some(kept)) => call.run(threads, move |progress| {
            let outputs = options.outputs()?;
            let Printout { summary, json } = options.write(&kept, &outputs, progress)?;
            Ok(Written { out: outputs.out().into(), summary: text(&summary), record: Json(json) })
        }),
        _ => Err(PyValueError::new_err(format!("there is no step {step}, or nothing was kept for it"))),
    }
}

/// Keywords that make the same call again, whatever was drawn and whatever becomes of a rule's file.
pub type Pinned = Vec<(&'static str, String)>;

pub fn pinned(drawn_seed: Option<u32>, rules: &[RuleChoice]) -> Pinned {
    let mut pinned = Vec::from_iter(drawn_seed.map(|seed| ("seed", seed.to_string())));
    if rules.iter().any(|rule| matches!(rule, RuleChoice::Table(..))) {
        pinned.push(("rule", Vec::from_iter(rules.iter().map(Value::flag)).join(",")));
    }
    pinned
}
