//! Ctrl-C and SIGTERM: the work may tidy up, and then the process dies of the signal.
//!
//! A shell goes on with its loop after a program that merely exits, whatever the status.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

#[derive(Clone)]
pub struct Signals {
    /// The number of the signal that came, or 0.
    caught: Arc<AtomicUsize>,
    is_fatal: Arc<AtomicBool>,
}

impl Signals {
    pub fn catch() -> Self {
        let (caught, is_fatal) = (Arc::<AtomicUsize>::default(), Arc::new(AtomicBool::new(true)));
        // Without these handlers a signal just kills the process, which loses nothing either.
        for signal in [SIGINT, SIGTERM] {
            let _ = if can_die_of_signals() {
                flag::register_conditional_default(signal, is_fatal.clone())
            } else {
                flag::register_conditional_shutdown(signal, 128 + signal, is_fatal.clone())
            };
            let _ = flag::register(signal, is_fatal.clone());
            let _ = flag::register_usize(signal, caught.clone(), signal as usize);
        }
        // Once this is caught, a file-size limit is an ordinary write error.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        Self { caught, is_fatal }
    }

    /// From now on the first signal lets the work tidy up, and only the second ends it at once.
    pub fn defer(&self) {
        self.is_fatal.store(false, Relaxed);
    }

    pub fn is_caught(&self) -> bool {
        self.caught.load(Relaxed) != 0
    }

    /// Dies of the signal that came. In the full-screen game Ctrl-C is only a key, and stands for SIGINT.
    pub fn die(&self) -> ! {
        let signal = if self.is_caught() { self.caught.load(Relaxed) as i32 } else { SIGINT };
        if can_die_of_signals() {
            let _ = low_level::emulate_default_handler(signal);
        }
        std::process::exit(128 + signal)
    }
}

/// Neither a Windows process nor the first process of a container can.
fn can_die_of_signals() -> bool {
    cfg!(unix) && std::process::id() != 1
}
