//! biomat's errors as Python's own exceptions.

use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{
    PyFileExistsError, PyFileNotFoundError, PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError,
    PyValueError,
};
use sim::error::Error;
use sim::message::{Spell, Spelling};

const NO_SUCH_FILE: i32 = 2;

/// With its settings named as keywords.
pub fn text(message: &impl Spell) -> String {
    message.spell(Spelling::Keywords)
}

pub fn exception(error: Error) -> PyErr {
    let message = text(&error);
    match error {
        Error::Input { name, cause, is_missing: true, .. } => {
            PyFileNotFoundError::new_err((NO_SUCH_FILE, text(&cause), name))
        }
        Error::Io { path, source, .. } => match (source.kind(), source.raw_os_error()) {
            (io::ErrorKind::NotFound, _) => PyFileNotFoundError::new_err((
                NO_SUCH_FILE,
                "No such file or directory",
                path.into_os_string(),
            )),
            (_, Some(code)) if cfg!(unix) => PyOSError::new_err((code, message)),
            (kind, _) => io::Error::new(kind, message).into(),
        },
        Error::Settings(_) | Error::Input { .. } | Error::Ambiguous(_) => PyValueError::new_err(message),
        Error::Conflict(_) => PyFileExistsError::new_err(message),
        Error::TooLarge(_) => PyMemoryError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => PyRuntimeError::new_err(message),
    }
}
