//! Whether the work on this thread has been asked to stop.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use crate::error::{Error, Result};

/// Set by the program when a signal asks it to stop.
pub static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

thread_local! {
    static OWN: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// Gives this thread a flag of its own, so that one of the jobs in a process can be stopped alone.
pub fn obey(flag: Arc<AtomicBool>) {
    OWN.with(|own| _ = own.set(flag));
}

pub(super) fn check_own_flag() -> Result<()> {
    let is_set = OWN.with(|own| own.get().is_some_and(|flag| flag.load(Relaxed)));
    if is_set { Err(Error::Interrupted) } else { Ok(()) }
}

pub(super) fn check_either_flag() -> Result<()> {
    if STOP.load(Relaxed) { Err(Error::Interrupted) } else { check_own_flag() }
}
