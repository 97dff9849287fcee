//! How long work reports to, and is stopped by, whoever started it.

mod gauge;

use std::cell::RefCell;
use std::sync::Arc;

pub use gauge::{Gauge, Steps};

use crate::error::Result;
use crate::message::Message;

/// Whoever started a job: the terminal, or a call from Python.
pub trait Progress: Sync {
    /// Starts a phase of so many steps, or 0 if that cannot be known.
    fn begin(&self, _phase: &'static str, _steps: u64) {}

    /// Counts steps of the phase as done. An error tells the work to stop.
    fn advance(&self, _steps: u64) -> Result<()> {
        self.check()
    }

    /// An error tells the work to stop.
    fn check(&self) -> Result<()>;

    /// Is offered the count of a long loop inside the phase.
    fn watch(&self, _steps: &Arc<Steps>) {}

    fn remark(&self, _level: Level, _message: Message) {}
}

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    /// Something that is no error.
    Note,
    /// The results may not be what was meant.
    Warning,
}

impl dyn Progress + '_ {
    pub fn note(&self, message: impl Into<Message>) {
        self.remark(Level::Note, message.into());
    }

    pub fn warn(&self, message: impl Into<Message>) {
        self.remark(Level::Warning, message.into());
    }
}

thread_local! {
    static ATTACHED: RefCell<Option<Arc<dyn Progress>>> = const { RefCell::new(None) };
}

/// Says which job this thread works for, so that code which is handed no [`Progress`] can reach it.
pub fn attach(progress: Arc<dyn Progress>) {
    ATTACHED.set(Some(progress));
}

/// Reports nothing, and stops when the job of this thread does.
impl Progress for () {
    fn check(&self) -> Result<()> {
        ATTACHED.with_borrow(|job| job.as_ref().map_or(Ok(()), |job| job.check()))
    }
}

/// Lets inner work be stopped without counting its steps.
pub struct Uncounted<'a>(pub &'a dyn Progress);

impl Progress for Uncounted<'_> {
    fn check(&self) -> Result<()> {
        self.0.check()
    }
}
