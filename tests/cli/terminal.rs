//! A real pseudo-terminal, and an emulator that shows what a user would see on it.

use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::sync::{Arc, Mutex};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::sandbox::{PROGRAM, Sandbox, eventually};

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    settings_before: String,
    emulator: Arc<Mutex<vt100::Parser>>,
    pub received: Arc<Mutex<Vec<u8>>>,
}

#[derive(Debug, PartialEq)]
pub enum End {
    Exit(i32),
    Signal(i32),
}

fn side(length: u16) -> std::num::NonZeroU16 {
    length.try_into().unwrap()
}

impl Terminal {
    pub fn start(here: &Sandbox, flags: &str, rows: u16, cols: u16) -> Self {
        let pty = native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let settings_before = format!("{:?}", pty.master.get_termios());
        let mut command = CommandBuilder::new(PROGRAM);
        command.args(flags.split_whitespace());
        command.cwd(here.path(""));
        command.env("TERM", "xterm");
        let child = pty.slave.spawn_command(command).unwrap();

        let (emulator, received) = (
            Arc::new(Mutex::new(vt100::Parser::new(side(rows), side(cols), 0))),
            Arc::new(Mutex::new(Vec::new())),
        );
        let (mut output, screen, log) =
            (pty.master.try_clone_reader().unwrap(), emulator.clone(), received.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(length @ 1..) = output.read(&mut bytes) {
                log.lock().unwrap().extend(&bytes[..length]);
                screen.lock().unwrap().process(&bytes[..length]);
            }
        });
        Self {
            keyboard: pty.master.take_writer().unwrap(),
            master: pty.master,
            child,
            settings_before,
            emulator,
            received,
        }
    }

    pub fn lines(&self) -> Vec<String> {
        self.emulator.lock().unwrap().screen().rows(0, 999).collect()
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        assert!(
            eventually(|| self.lines().join("\n").contains(text)),
            "no {text:?} on:\n{}",
            self.lines().join("\n")
        );
    }

    /// Types the keys, and waits until the screen shows `text`.
    #[track_caller]
    pub fn press(&mut self, keys: &str, text: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self.wait_for(text);
    }

    pub fn resize(&self, rows: u16, cols: u16) {
        self.emulator.lock().unwrap().screen_mut().set_size(side(rows), side(cols));
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    }

    pub fn process_id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Types the last keys, checks that the terminal is as it was, and returns how the program ended.
    #[track_caller]
    pub fn finish(&mut self, keys: &str) -> End {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        assert!(eventually(|| self.child.try_wait().unwrap().is_some()));
        assert!(eventually(|| {
            let emulator = self.emulator.lock().unwrap();
            !emulator.screen().alternate_screen() && !emulator.screen().hide_cursor()
        }));
        assert_eq!(format!("{:?}", self.master.get_termios()), self.settings_before);
        // The terminal's crate gives a signal only by its description, which differs between systems.
        let child: &mut dyn Child = &mut *self.child;
        let status = child.downcast_mut::<std::process::Child>().unwrap().wait().unwrap();
        status.code().map_or_else(|| End::Signal(status.signal().unwrap()), End::Exit)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = self.child.kill();
        }
    }
}

#[test]
fn each_long_phase_shows_an_estimate_on_a_terminal_and_stops_on_ctrl_c() {
    let here = Sandbox::new();
    let stamp = "size=1x1 at=0,0 live=1 rule=B/S update=synchronous edges=torus synchrony=0.5";
    here.write("old.cells", format!("!biomat 2: {stamp} seed=1 iteration=1 draws=1000000000000000\nO\n"));
    for (flags, shown) in [
        ("--size 500 --iters 1000000000 --emit none", "/1,000,000,000, "),
        ("sweep --replicates 1000000000", "/1,000,000,000, "),
        ("--size 65536 --emit stats", "drawing random cells"),
        ("--size 65536 --iters 0 --emit stats", "measuring"),
        ("--rule classic --synchrony 0.5 --size 300 --until-settled --iters 1000000000", "up to the cap"),
        ("--init r-pentomino --iters 10000000 --every 10000000", "/10,000,000, "),
        ("sweep --synchrony 0.5 --iters 1000000000000", "one run"),
        ("check old.cells --seed 1 --size 500 --iters 1000000000", "/1,000,000,000, "),
        ("--init old.cells", "catching up"),
    ] {
        let mut terminal = Terminal::start(&here, flags, 24, 120);
        let has_estimate = |line: &String| line.contains(" left") && line.contains(shown);
        assert!(eventually(|| terminal.lines().iter().any(has_estimate)), "{flags}: {:?}", terminal.lines());
        assert_eq!(terminal.finish("\x03"), End::Signal(2), "{flags}");
        assert!(!here.path("output").exists(), "{flags}");
        let _ = std::fs::remove_dir_all(here.path("sweep"));
    }
}

#[test]
fn short_or_quiet_work_shows_no_bar() {
    let here = Sandbox::new();
    let mut terminal = Terminal::start(&here, "--seed 1 --emit none", 24, 120);
    assert_eq!(terminal.finish(""), End::Exit(0));
    assert!(!terminal.received.lock().unwrap().contains(&0x1b));

    let mut terminal =
        Terminal::start(&here, "--seed 1 --size 500 --iters 1000000000 --emit none --quiet", 24, 120);
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(terminal.finish("\x03"), End::Signal(2));
    assert!(!terminal.received.lock().unwrap().contains(&0x1b));
}
