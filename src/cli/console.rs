//! Standard output and error, which the progress bar shares.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::bar::Bar;
use super::signals::Signals;
use sim::error::{Error, IoContext, Result};
use sim::message::Message;
use sim::progress::{self, Level, Progress, Steps};
use sim::wording::printable;

const TICK: Duration = Duration::from_millis(100);
/// Work that ends within this many ticks shows no progress.
const QUIET_TICKS: u64 = 4;
/// How long the work has to stop and tidy up by itself.
const GRACE: Duration = Duration::from_millis(700);

#[derive(Clone)]
pub struct Console {
    pub signals: Signals,
    quiet: Arc<AtomicBool>,
    /// Only a terminal has one.
    bar: Option<Arc<Mutex<Bar>>>,
}

impl Console {
    pub fn start() -> Self {
        let bar = io::stderr().is_terminal().then(Arc::default);
        let console = Self { signals: Signals::catch(), quiet: Arc::default(), bar };
        progress::attach(Arc::new(console.clone()));
        let timer = console.clone();
        // If no thread can be had, the work still goes on, and stops at its own next check.
        let _ = std::thread::Builder::new().stack_size(1 << 17).spawn(move || timer.keep_time());
        console
    }

    /// Draws the bar, and ends work that is deaf to a signal, which like a kill loses nothing.
    fn keep_time(&self) {
        for tick in (0u64..).take_while(|_| !self.signals.is_caught()) {
            if tick >= QUIET_TICKS
                && !self.quiet.load(Relaxed)
                && let Some(mut bar) = self.bar()
            {
                bar.draw();
            }
            std::thread::sleep(TICK);
        }
        std::thread::sleep(GRACE);
        self.tell("interrupted", "nothing is lost, and the same command does the job");
        self.signals.die()
    }

    fn bar(&self) -> Option<MutexGuard<'_, Bar>> {
        self.bar.as_ref().map(|bar| bar.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Takes the bar away until another phase begins.
    pub fn end_phase(&self) {
        if let Some(mut bar) = self.bar() {
            bar.phase = None;
            bar.clear();
        }
    }

    pub fn set_quiet(&self, quiet: bool) {
        self.quiet.store(quiet, Relaxed);
    }

    /// Prints a result, with no control character but the ends of its lines.
    pub fn print(&self, text: impl AsRef<str>) -> Result<()> {
        self.print_verbatim(text.as_ref().split('\n').map(printable).collect::<Vec<_>>().join("\n"))
    }

    /// Prints a text that holds nothing of the user's. That nobody reads it any more is no error.
    pub fn print_verbatim(&self, text: impl AsRef<[u8]>) -> Result<()> {
        self.end_phase();
        let mut out = io::stdout().lock();
        match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.trying_to("write", "standard output"),
        }
    }

    /// Goes on with what [`Self::tell`] began.
    pub fn add(&self, line: impl std::fmt::Display) {
        let _ = writeln!(io::stderr(), "{}", printable(&line));
    }

    /// Says something in one line on standard error, even when quiet.
    pub fn tell(&self, kind: &str, text: impl std::fmt::Display) {
        let mut bar = self.bar();
        bar.iter_mut().for_each(|bar| bar.clear());
        let _ = writeln!(io::stderr(), "{kind}: {}", printable(&text));
    }
}

impl Progress for Console {
    fn begin(&self, name: &'static str, total: u64) {
        if let Some(mut bar) = self.bar() {
            bar.phase = Some(Arc::new(Steps { name, total, done: 0.into() }));
        }
    }

    fn advance(&self, steps: u64) -> Result<()> {
        if let Some(phase) = self.bar().as_ref().and_then(|bar| bar.phase.as_ref()) {
            phase.done.fetch_add(steps, Relaxed);
        }
        self.check()
    }

    fn check(&self) -> Result<()> {
        if self.signals.is_caught() { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn watch(&self, steps: &Arc<Steps>) {
        if let Some(mut bar) = self.bar().filter(|bar| bar.inner.strong_count() == 0) {
            bar.inner = Arc::downgrade(steps);
        }
    }

    fn remark(&self, level: Level, message: Message) {
        match level {
            Level::Warning => self.tell("warning", message),
            Level::Note if self.quiet.load(Relaxed) => {}
            Level::Note => self.tell("note", message),
        }
    }
}
