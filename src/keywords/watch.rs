//! Runs a call on threads of its own, while the caller's thread listens for Ctrl-C.
//!
//! No thread outlives a finished call, so a process that is forked afterwards lacks none. That rules
//! out rayon's global pool.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::progress::{self, Progress};

const TICK: Duration = Duration::from_millis(50);
/// How long interrupted work has to tidy up. After that it is left to stop at its own next check.
const GRACE: Duration = Duration::from_millis(400);
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

pub struct Remark {
    pub is_warning: bool,
    pub text: String,
}

#[derive(Default)]
pub(super) struct Watch {
    stop: AtomicBool,
    remarks: Mutex<Vec<Remark>>,
}

impl Watch {
    /// Gives nothing if the work panicked. With 0 `threads` it takes all cores.
    pub fn run<T: Send + 'static>(
        self: &Arc<Self>,
        threads: usize,
        work: impl FnOnce(&dyn Progress) -> Result<T> + Send + 'static,
        mut is_interrupted: impl FnMut() -> bool,
    ) -> Result<Option<T>> {
        let mut workers = Vec::new();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|worker| {
            let watch = self.clone();
            workers.push(thread::Builder::new().stack_size(STACK_BYTES).spawn(|| {
                progress::attach(watch);
                worker.run();
            })?);
            Ok(())
        });
        let (pool, watch, (done, result)) =
            (pool.build().map_err(Error::no_threads)?, self.clone(), mpsc::channel());
        pool.spawn(move || _ = catch_unwind(AssertUnwindSafe(|| work(&*watch))).map(|made| done.send(made)));
        drop(pool);
        let made = loop {
            match result.recv_timeout(TICK) {
                Ok(made) => break made.map(Some),
                Err(RecvTimeoutError::Disconnected) => break Ok(None),
                Err(RecvTimeoutError::Timeout) if is_interrupted() => {
                    self.stop.store(true, Relaxed);
                    result.recv_timeout(GRACE).map(drop).map_err(|_| Error::Interrupted)?;
                    break Err(Error::Interrupted);
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        };
        workers.into_iter().for_each(|worker| _ = worker.join());
        made
    }

    pub fn remarks(&self) -> Vec<Remark> {
        std::mem::take(&mut self.remarks.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn remark(&self, is_warning: bool, text: &str) {
        self.remarks
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(Remark { is_warning, text: text.into() });
    }
}

impl Progress for Watch {
    fn check(&self) -> Result<()> {
        if self.stop.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn note(&self, text: &str) {
        self.remark(false, text);
    }

    fn warn(&self, text: &str) {
        self.remark(true, text);
    }
}
