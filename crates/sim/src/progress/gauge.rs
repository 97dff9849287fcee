//! Progress inside one long step, such as drawing or measuring a huge board.
//!
//! Such loops lie under the library's plain functions, which take no [`Progress`]. They report to the
//! one that is [attached](super::attach) to their thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{ATTACHED, Progress};
use crate::error::Result;

/// Work on fewer cells or bytes than this is over too soon to watch.
const LEAST_WORK: u64 = 1 << 24;

/// A count that the work raises, and that another thread may draw.
pub struct Steps {
    pub name: &'static str,
    /// 0 if that cannot be known.
    pub total: u64,
    pub done: AtomicU64,
}

#[derive(Clone, Default)]
pub struct Gauge(Option<Arc<Steps>>);

impl Gauge {
    /// For a loop of `total` steps over so many cells or bytes.
    pub fn new(name: &'static str, total: u64, work: u64) -> Self {
        if work < LEAST_WORK {
            return Self(None);
        }
        let steps = Arc::new(Steps { name, total, done: 0.into() });
        ATTACHED.with_borrow(|job| job.iter().for_each(|job| job.watch(&steps)));
        Self(Some(steps))
    }

    #[inline]
    pub fn show(&self, done: u64) {
        if let Some(steps) = &self.0 {
            steps.done.store(done, Relaxed);
        }
    }

    /// Shows the steps that are done. An error tells the work to stop.
    #[inline]
    pub fn at(&self, done: u64) -> Result<()> {
        self.show(done);
        if self.0.is_some() { ().check() } else { Ok(()) }
    }

    /// Shows how far a loop over `items` has got.
    pub fn over<I: ExactSizeIterator>(
        name: &'static str,
        work: u64,
        items: I,
    ) -> impl Iterator<Item = I::Item> {
        let gauge = Self::new(name, items.len() as u64, work);
        items.zip(0..).map(move |(item, done)| {
            gauge.show(done);
            item
        })
    }
}
