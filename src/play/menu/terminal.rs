//! The real terminal: taking it over, painting it without flicker, and always giving it back.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, channel};

use crossterm::event::{self, Event};
use crossterm::style::{Attribute, Print, SetAttribute};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use unicode_width::UnicodeWidthStr;

use super::screen::Line;
use sim::grid::Size;

pub struct Terminal {
    painted: Vec<Line>,
}

fn restore() {
    // There is nobody left to tell if the terminal has gone.
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ =
            execute!(io::stdout(), terminal::EnableLineWrap, cursor::Show, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

impl Terminal {
    pub fn take_over() -> io::Result<Self> {
        // A panic's message must be printed after the screen is back, or it would vanish with the game.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        let taken = Self { painted: Vec::new() };
        execute!(io::stdout(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)?;
        Ok(taken)
    }

    pub fn size(&self) -> Size {
        match terminal::size() {
            Ok((cols @ 1.., rows @ 1..)) => Size::new(rows.into(), cols.into()),
            _ => Size::new(24, 80),
        }
    }

    /// Keys and resizes. They are read on a thread because crossterm never returns from a terminal that hung up.
    pub fn events(&self) -> io::Result<Receiver<Event>> {
        let (sender, receiver) = channel();
        std::thread::Builder::new()
            .spawn(move || while event::read().is_ok_and(|event| sender.send(event).is_ok()) {})?;
        Ok(receiver)
    }

    /// After a resize, what is on screen is unknown.
    pub fn forget(&mut self) {
        self.painted.clear();
    }

    /// Overwrites the lines that changed, in one write, and never clears the screen.
    pub fn paint(&mut self, lines: Vec<Line>, width: usize) -> io::Result<()> {
        let mut bytes = Vec::new();
        for (row, line) in lines.iter().enumerate().filter(|&(row, line)| self.painted.get(row) != Some(line))
        {
            let style = if line.highlighted { Attribute::Reverse } else { Attribute::Reset };
            queue!(
                bytes,
                cursor::MoveTo(0, row as u16),
                SetAttribute(style),
                Print(&line.text),
                SetAttribute(Attribute::Reset)
            )?;
            if line.text.width() < width {
                queue!(bytes, Clear(ClearType::UntilNewLine))?;
            }
        }
        self.painted = lines;
        let mut out = io::stdout().lock();
        out.write_all(&bytes).and_then(|()| out.flush())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    /// Runs itself again on a pseudo-terminal, where it panics in mid-game.
    #[test]
    fn a_panic_gives_the_terminal_back_before_it_speaks() {
        if std::env::var_os("PANIC_IN_GAME").is_some() {
            let _terminal = Terminal::take_over().unwrap();
            panic!("in mid-game");
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let settings = pty.master.get_termios();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "a_panic_gives_the_terminal_back"]);
        command.env("PANIC_IN_GAME", "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let output = io::read_to_string(pty.master.try_clone_reader().unwrap()).unwrap();

        assert!(!child.wait().unwrap().success());
        assert!(output.find("\x1b[?1049l").unwrap() < output.find("in mid-game").unwrap(), "{output:?}");
        assert_eq!(pty.master.get_termios(), settings);
    }
}
