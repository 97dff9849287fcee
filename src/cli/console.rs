//! Standard output and error, the progress bar, and Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::error::{Error, IoContext, Result};
use crate::progress::Progress;
use crate::words::printable;

pub const INTERRUPTED: u8 = 130;
/// Work that ends sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(400);

pub struct Console {
    quiet: AtomicBool,
    bar: Option<ProgressBar>,
    bar_is_shown: AtomicBool,
    started: Instant,
    interrupted: Arc<AtomicBool>,
    exit_at_once: Arc<AtomicBool>,
}

impl Console {
    pub fn new() -> Self {
        let (interrupted, exit_at_once) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(true)));
        // Without these handlers a signal just kills the process, which loses nothing either.
        for signal in [SIGINT, SIGTERM] {
            let _ = flag::register_conditional_shutdown(signal, INTERRUPTED.into(), exit_at_once.clone());
            let _ = flag::register(signal, exit_at_once.clone());
            let _ = flag::register(signal, interrupted.clone());
        }
        // Once this is caught, a file-size limit is an ordinary write error.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());

        let style = ProgressStyle::with_template("{msg} {bar:24} {human_pos}/{human_len}, {eta} left");
        let bar = style
            .ok()
            .filter(|_| io::stderr().is_terminal())
            .map(|style| ProgressBar::hidden().with_style(style));
        Self {
            quiet: false.into(),
            bar,
            bar_is_shown: false.into(),
            started: Instant::now(),
            interrupted,
            exit_at_once,
        }
    }

    pub fn set_quiet(&self, quiet: bool) {
        self.quiet.store(quiet, Relaxed);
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
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        let mut out = io::stdout().lock();
        match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.trying_to("write", "standard output"),
        }
    }

    /// Says something in one line on standard error, even when quiet.
    pub fn tell(&self, kind: &str, text: impl std::fmt::Display) {
        let say = || _ = writeln!(io::stderr(), "{kind}: {}", printable(&text));
        self.bar.as_ref().map_or_else(say, |bar| bar.suspend(say));
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Progress for Console {
    fn begin(&self, task: &'static str, total: u64) {
        if let Some(bar) = &self.bar {
            bar.reset();
            bar.set_length(total);
            bar.set_message(task);
        }
    }

    fn advance(&self, steps: u64) -> Result<()> {
        if let Some(bar) = self.bar.as_ref().filter(|_| !self.quiet.load(Relaxed)) {
            if self.started.elapsed() > BAR_DELAY && !self.bar_is_shown.swap(true, Relaxed) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(steps);
        }
        self.check()
    }

    fn check(&self) -> Result<()> {
        if self.interrupted.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn note(&self, text: &str) {
        if !self.quiet.load(Relaxed) {
            self.tell("note", text);
        }
    }
}
