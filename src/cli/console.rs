//! Standard output and error, the progress line, and Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crossterm::terminal::{self, Clear, ClearType};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::status;
use crate::error::{Error, IoContext, Result};
use crate::progress::{Gauge, Meter, Progress, STOP, Task};
use crate::words::printable;

pub const INTERRUPTED: u8 = 130;
const TICK: Duration = Duration::from_millis(100);
/// Work that ends within this many ticks shows no progress.
const QUIET_TICKS: u32 = 4;
/// How long the work has to stop and tidy up by itself.
const GRACE_TICKS: u32 = 7;

pub struct Console {
    watch: Arc<Watch>,
    exit_at_once: Arc<AtomicBool>,
}

/// What the console shares with the thread that watches the work.
struct Watch {
    quiet: AtomicBool,
    is_terminal: bool,
    line: Mutex<Line>,
}

#[derive(Default)]
struct Line {
    task: Option<Meter>,
    is_shown: bool,
}

impl Watch {
    fn line(&self) -> MutexGuard<'_, Line> {
        self.line.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the line off the screen, where it stays for as long as the guard is held.
    fn cleared(&self) -> MutexGuard<'_, Line> {
        let mut line = self.line();
        if std::mem::take(&mut line.is_shown) {
            let _ = write!(io::stderr(), "\r{}", Clear(ClearType::UntilNewLine));
        }
        line
    }

    fn enter(&self, task: Option<Task>) {
        self.cleared().task = task.map(Meter::new);
    }

    fn draw(&self, is_due: bool) {
        let mut line = self.line();
        let Some(text) = line.task.as_ref().map(|task| status::line(task, Gauge::watched().as_deref()))
        else {
            return;
        };
        if is_due && !self.quiet.load(Relaxed) {
            let width =
                terminal::size().ok().filter(|&(cols, _)| cols > 0).map_or(80, |(cols, _)| usize::from(cols));
            line.is_shown = true;
            let _ = io::stderr()
                .write_all(format!("\r{text:.0$}{1}", width - 1, Clear(ClearType::UntilNewLine)).as_bytes());
        }
    }

    /// Work that is deaf to a signal is ended all the same, which like a kill loses nothing.
    fn keep(&self) {
        let (mut ticks, mut since_signal) = (0u32, 0);
        while since_signal <= GRACE_TICKS {
            std::thread::sleep(TICK);
            ticks = ticks.saturating_add(1);
            since_signal += u32::from(STOP.load(Relaxed));
            if self.is_terminal {
                self.draw(ticks >= QUIET_TICKS);
            }
        }
        let _line = self.cleared();
        let _ = writeln!(io::stderr(), "interrupted: nothing is lost, and the same command does the job");
        std::process::exit(INTERRUPTED.into());
    }
}

impl Console {
    pub fn new() -> Self {
        let exit_at_once = Arc::new(AtomicBool::new(true));
        // Without these handlers a signal just kills the process, which loses nothing either.
        for signal in [SIGINT, SIGTERM] {
            let _ = flag::register_conditional_shutdown(signal, INTERRUPTED.into(), exit_at_once.clone());
            let _ = flag::register(signal, exit_at_once.clone());
            let _ = flag::register(signal, STOP.clone());
        }
        // Once this is caught, a file-size limit is an ordinary write error.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());

        let is_terminal =
            io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|kind| kind != "dumb");
        let watch = Arc::new(Watch { quiet: false.into(), is_terminal, line: Mutex::default() });
        let watcher = watch.clone();
        // If no thread can be had, the work still goes on, and stops at its own next check.
        let _ = std::thread::Builder::new().stack_size(1 << 17).spawn(move || watcher.keep());
        Self { watch, exit_at_once }
    }

    pub fn set_quiet(&self, quiet: bool) {
        self.watch.quiet.store(quiet, Relaxed);
    }

    /// From now on the first Ctrl-C lets the work tidy up, and only the second ends it at once.
    pub fn tidy_up_on_interrupt(&self) {
        self.exit_at_once.store(false, Relaxed);
    }

    /// Prints a result, with no control character but the ends of its lines.
    pub fn print(&self, text: impl AsRef<str>) -> Result<()> {
        self.print_verbatim(text.as_ref().split('\n').map(printable).collect::<Vec<_>>().join("\n"))
    }

    /// Prints a text that holds nothing of the user's. That nobody reads it any more is no error.
    pub fn print_verbatim(&self, text: impl AsRef<[u8]>) -> Result<()> {
        self.watch.enter(None);
        let mut out = io::stdout().lock();
        match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.trying_to("write", "standard output"),
        }
    }

    /// Says something in one line on standard error, even when quiet.
    pub fn tell(&self, kind: &str, text: impl std::fmt::Display) {
        let _line = self.watch.cleared();
        let _ = writeln!(io::stderr(), "{kind}: {}", printable(&text));
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.watch.enter(None);
    }
}

impl Progress for Console {
    fn begin(&self, task: Task) {
        self.watch.enter(Some(task));
    }

    fn advance(&self, steps: u64) -> Result<()> {
        if self.watch.is_terminal {
            self.watch.line().task.iter().for_each(|task| _ = task.done.fetch_add(steps, Relaxed));
        }
        self.check()
    }

    fn check(&self) -> Result<()> {
        if STOP.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn warn(&self, text: &str) {
        self.tell("warning", text);
    }

    fn note(&self, text: &str) {
        if !self.watch.quiet.load(Relaxed) {
            self.tell("note", text);
        }
    }
}
