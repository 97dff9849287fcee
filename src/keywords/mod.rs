//! The commands as functions with keywords, and their results as plain data. It serves the Python
//! package, but knows no Python.
//!
//! Keywords are parsed as the flags that they are, so a new flag is a keyword with no more ado.

mod catalogue;
mod datum;
mod parse;
mod spelling;
mod steps;
mod watch;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub use catalogue::{Function, Keyword, Kind};
pub use datum::{Board, Column, Datum};
pub use parse::{Given, Value};
pub use steps::{Kept, Replay, Step};
pub use watch::Remark;

use crate::error::Error;
pub use crate::formats::{Bytes, Input};
use spelling::Speller;
use watch::Watch;

/// Why a call failed, in words that name keywords.
pub enum Fault {
    Value(String),
    Missing { name: String, cause: String },
    System { code: Option<i32>, kind: io::ErrorKind, message: String },
    InTheWay(String),
    Memory(String),
    Interrupted,
    Internal(String),
}

pub struct Answer {
    pub result: Result<Datum, Fault>,
    pub remarks: Vec<Remark>,
}

/// Carries out one step of a function. While it waits, it asks `is_interrupted` many times a second.
pub fn call(function: Function, step: Step, given: &[Given], is_interrupted: impl FnMut() -> bool) -> Answer {
    let (watch, speller) = (Arc::new(Watch::default()), Speller::sparing(given));
    let work = || {
        let job = steps::job(function, step, given, speller.clone())?;
        match job.is_quick {
            true => (job.work)(&*watch).map(Some),
            false => watch.run(job.threads, job.work, is_interrupted),
        }
    };
    let result = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(Some(datum))) => Ok(datum),
        Ok(Err(error)) => Err(Fault::of(error, &speller)),
        Ok(Ok(None)) | Err(_) => Err(Fault::Internal("biomat has a bug; please report this call".into())),
    };
    let spelled = |remark: Remark| Remark { text: speller.spelled(&remark.text), ..remark };
    Answer { result, remarks: watch.remarks().into_iter().map(spelled).collect() }
}

impl Fault {
    fn of(error: Error, speller: &Speller) -> Self {
        let message = speller.spelled(&error.to_string());
        match error {
            Error::Input { name, cause, is_missing: true } => Self::Missing { name, cause },
            Error::Io { path, source, .. } if source.kind() == io::ErrorKind::NotFound => {
                Self::Missing { name: path.display().to_string(), cause: "No such file or directory".into() }
            }
            Error::Io { source, .. } => {
                Self::System { code: source.raw_os_error(), kind: source.kind(), message }
            }
            Error::Settings(_) | Error::Input { .. } => Self::Value(message),
            Error::Conflict(_) => Self::InTheWay(message),
            Error::TooLarge(_) => Self::Memory(message),
            Error::Interrupted => Self::Interrupted,
            Error::Report(_) | Error::Shares(_) => Self::Internal(message),
        }
    }
}
