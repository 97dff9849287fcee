//! How long work reports to, and is stopped by, whoever started it.

mod gauge;
mod meter;
mod stop;

pub use gauge::Gauge;
pub use meter::{Meter, Pace, Task};
pub use stop::{STOP, obey};

use crate::error::Result;

pub trait Progress: Sync {
    fn begin(&self, _task: Task) {}

    /// Counts steps as done. An error tells the work to stop.
    fn advance(&self, _steps: u64) -> Result<()> {
        self.check()
    }

    /// An error tells the work to stop.
    fn check(&self) -> Result<()> {
        stop::check_own_flag()
    }

    /// Tells the user something that is no error.
    fn note(&self, _text: &str) {}

    /// Tells the user that the results may not be what was meant.
    fn warn(&self, text: &str) {
        self.note(text);
    }
}

/// Nobody is watching.
impl Progress for () {}

/// Lets inner work be stopped without counting its steps.
pub struct Uncounted<'a>(pub &'a dyn Progress);

impl Progress for Uncounted<'_> {
    fn check(&self) -> Result<()> {
        self.0.check()
    }
}
