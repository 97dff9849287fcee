//! `biomat play`: a full-screen game with a menu.

mod game;
mod keys;
mod screen;
mod terminal;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers};

pub use screen::Look;

use game::{Mode, SPEEDS};
use sim::error::{Error, IoContext, Result};
use sim::grid::Size;
use sim::model::Model;
use sim::progress::Progress;
use terminal::Terminal;

/// The grid's rows and columns unless `--size` is given. Everything else follows from the board.
pub const MAX_ROW: usize = 40;
pub const MAX_COL: usize = 80;

/// How often an idle game looks for a signal, or for its terminal having gone.
const IDLE_WAIT: Duration = Duration::from_millis(100);

pub fn play(model: Model, size: Size, seed: u32, look: Look, signals: &dyn Progress) -> Result<()> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        let cause = "it needs a terminal for both input and output; \
                     run it in one, or use `biomat torus`, which works in a pipe";
        return Err(Error::input("biomat play", cause));
    }
    let mut game = game::new(model, size, seed, Path::new(""))?;
    let mut terminal = Terminal::take_over().trying_to("use", "the terminal")?;
    let events = terminal.events().trying_to("use", "the terminal")?;
    let mut last_step = Instant::now();
    while io::stdin().is_terminal() {
        signals.check()?;
        let size = terminal.size();
        match terminal.paint(screen::render(&mut game, look, size), size.cols) {
            Err(_) if !io::stdin().is_terminal() => break,
            painted => painted.trying_to("use", "the terminal")?,
        }

        let period = Duration::from_secs(1) / SPEEDS[game.speed];
        let wait =
            if game.mode == Mode::Playing { period.saturating_sub(last_step.elapsed()) } else { IDLE_WAIT };
        match events.recv_timeout(wait.min(IDLE_WAIT)) {
            Ok(Event::Key(key)) if key.kind != KeyEventKind::Release => {
                let code = match (key.modifiers == KeyModifiers::CONTROL, key.code) {
                    (true, KeyCode::Char('c')) => return Err(Error::Interrupted),
                    (true, KeyCode::Char('d')) => break,
                    (true, KeyCode::Char('j')) => KeyCode::Enter,
                    (true, KeyCode::Char('h')) => KeyCode::Backspace,
                    (true, _) => continue,
                    (false, code) => code,
                };
                if keys::press(&mut game, code).is_break() {
                    break;
                }
            }
            Ok(Event::Resize(..)) => terminal.forget(),
            Err(RecvTimeoutError::Disconnected) => break,
            _ => {}
        }
        if game.mode == Mode::Playing && last_step.elapsed() >= period {
            last_step = Instant::now();
            game::step(&mut game)?;
        }
    }
    Ok(())
}
