//! Which files biomat must not replace unasked.

use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::paths::is_taken;
use sim::error::{Error, Result};
use sim::message;
use sim::message::switch;
use sim::progress::Progress;
use sim::wording::count;

/// Tells whether the file at a path is one that biomat wrote, and may write again.
pub type IsOwn = fn(&Path) -> bool;

pub fn is_read_only(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.permissions().readonly())
}

pub fn is_in_the_way(path: &Path, is_own: impl FnOnce(&Path) -> bool) -> bool {
    is_taken(path) && (is_read_only(path) || !is_own(path))
}

/// Fails now if writing this file would fail later, or if something is in its way and `force` is not set.
pub fn protect(path: &Path, is_own: IsOwn, force: bool, progress: &dyn Progress) -> Result<()> {
    if !force && is_in_the_way(path, is_own) {
        return Err(refusal(path, &[]));
    }
    Draft::beside(path, is_own, progress).map(drop)
}

pub(super) fn refusal(first: &Path, others: &[PathBuf]) -> Error {
    let others = match others.len() {
        0 => String::new(),
        1 => ", and so is 1 more file".into(),
        others => format!(", and so are {}", count(others as u64, "more file")),
    };
    let not_own = "biomat did not write it, or it has been edited or damaged since";
    let cause = if is_read_only(first) { "it is read-only" } else { not_own };
    Error::conflict(message!(
        "{} is in the way{others}: {cause}. \
         Nothing was changed. Move it, send the output elsewhere, or add {} to keep it as a numbered backup",
        first.display(),
        switch("force")
    ))
}
