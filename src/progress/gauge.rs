//! Progress inside one long step, such as drawing or measuring a huge board.
//!
//! Such loops lie under many callers that have no [`Progress`](super::Progress) to hand them. Like a
//! log, they report to one place in the process, where whoever cares can look.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{Meter, Task, stop};
use crate::error::Result;

/// Work on fewer cells or bytes than this is over too soon to watch.
const LEAST_WORK: u64 = 1 << 24;

static WATCHED: Mutex<Weak<Meter>> = Mutex::new(Weak::new());

#[derive(Clone)]
pub struct Gauge(Option<Arc<Meter>>);

impl Gauge {
    /// Of gauges that exist at the same time, the oldest is watched.
    pub fn new(task: Task, work: u64) -> Self {
        Self((work >= LEAST_WORK).then(|| {
            let meter = Arc::new(Meter::new(task));
            let mut watched = WATCHED.lock().unwrap_or_else(PoisonError::into_inner);
            if watched.strong_count() == 0 {
                *watched = Arc::downgrade(&meter);
            }
            meter
        }))
    }

    pub fn watched() -> Option<Arc<Meter>> {
        WATCHED.lock().unwrap_or_else(PoisonError::into_inner).upgrade()
    }

    #[inline]
    pub fn show(&self, done: u64) {
        self.0.iter().for_each(|meter| meter.done.store(done, Relaxed));
    }

    /// Shows the steps that are done. An error tells the work to stop.
    #[inline]
    pub fn at(&self, done: u64) -> Result<()> {
        self.show(done);
        if self.0.is_some() { stop::check_either_flag() } else { Ok(()) }
    }

    /// Shows how far a loop over `items` has got.
    pub fn over<I: ExactSizeIterator>(
        name: &'static str,
        work: u64,
        items: I,
    ) -> impl Iterator<Item = I::Item> {
        let gauge = Self::new(Task::new(name, items.len() as u64), work);
        items.zip(0..).map(move |(item, done)| {
            gauge.show(done);
            item
        })
    }
}
