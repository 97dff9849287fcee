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

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyList;
use sim::error::{Error, Result};
use sim::message::Message;
use sim::progress::{self, Level, Progress};

use crate::errors::{exception, text};

const TICK: Duration = Duration::from_millis(50);
/// How long interrupted work has to tidy up. After that it is left to stop at its own next check.
const GRACE: Duration = Duration::from_millis(400);
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// One call from Python, with the list that gets its notes and warnings.
pub struct Call<'a, 'py>(pub &'a Bound<'py, PyList>);

impl<'py> Call<'_, 'py> {
    /// With 0 `threads` it takes all cores.
    pub fn run<T: IntoPyObject<'py> + Send + 'static>(
        self,
        threads: usize,
        work: impl FnOnce(&dyn Progress) -> Result<T> + Send + 'static,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (listener, mut signal) = (Arc::new(Listener::default()), Ok(()));
        // An interpreter that is shutting down has no more use for the work.
        let is_interrupted =
            || Python::try_attach(|py| signal = py.check_signals()).is_none() || signal.is_err();
        let made = self.0.py().detach(|| listener.wait_for(threads, work, is_interrupted));
        signal.and_then(|()| self.finish(&listener, made))
    }

    /// For work that is over too soon to be worth a thread.
    pub fn run_here<T: IntoPyObject<'py> + Send>(
        self,
        work: impl FnOnce(&dyn Progress) -> Result<T> + Send,
    ) -> PyResult<Bound<'py, PyAny>> {
        let listener = Listener::default();
        let made = self.0.py().detach(|| work(&listener));
        self.finish(&listener, made)
    }

    fn finish(
        self,
        listener: &Listener,
        made: Result<impl IntoPyObject<'py>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let remarks = std::mem::take(&mut *listener.remarks.lock().unwrap_or_else(PoisonError::into_inner));
        remarks
            .iter()
            .try_for_each(|(level, message)| self.0.append((*level == Level::Warning, text(message))))?;
        made.map_err(exception)?.into_bound_py_any(self.0.py())
    }
}

#[derive(Default)]
struct Listener {
    stop: AtomicBool,
    remarks: Mutex<Vec<(Level, Message)>>,
}

impl Listener {
    fn wait_for<T: Send + 'static>(
        self: &Arc<Self>,
        threads: usize,
        work: impl FnOnce(&dyn Progress) -> Result<T> + Send + 'static,
        mut is_interrupted: impl FnMut() -> bool,
    ) -> Result<T> {
        let mut workers = Vec::new();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|worker| {
            let listener = self.clone();
            workers.push(thread::Builder::new().stack_size(STACK_BYTES).spawn(|| {
                progress::attach(listener);
                worker.run();
            })?);
            Ok(())
        });
        let (pool, listener, (done, result)) =
            (pool.build().map_err(Error::no_threads)?, self.clone(), mpsc::channel());
        pool.spawn(move || {
            _ = catch_unwind(AssertUnwindSafe(|| work(&*listener))).map(|made| done.send(made))
        });
        drop(pool);
        let made = loop {
            match result.recv_timeout(TICK) {
                Ok(made) => break made,
                Err(RecvTimeoutError::Disconnected) => {
                    break Err(Error::report("biomat has a bug; please report this call"));
                }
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
}

impl Progress for Listener {
    fn check(&self) -> Result<()> {
        if self.stop.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn remark(&self, level: Level, message: Message) {
        self.remarks.lock().unwrap_or_else(PoisonError::into_inner).push((level, message));
    }
}
