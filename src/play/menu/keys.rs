//! What each key does.

use std::ops::ControlFlow;
use std::path::Path;

use crossterm::event::KeyCode;

use super::game::{self, Game, Mode, Question, SPEEDS};
use crate::output::board;
use sim::error::Result;
use sim::wording::count;

const SCROLL_STEP: usize = 4;

/// Acts on a key, and breaks on Q. A failure becomes the message on screen.
pub fn press(game: &mut Game, key: KeyCode) -> ControlFlow<()> {
    let outcome = match (game.mode.clone(), key) {
        (Mode::Stopped | Mode::Playing, KeyCode::Char('q' | 'Q')) => return ControlFlow::Break(()),
        (Mode::Stopped | Mode::Playing, _) => menu_key(game, key),
        (Mode::Typing(question, typed), _) => typing_key(game, question, typed, key),
        (Mode::ConfirmingOverwrite(path), _) => {
            game.mode = Mode::Stopped;
            if matches!(key, KeyCode::Char('y' | 'Y')) { save(game, &path) } else { Ok("Not saved.".into()) }
        }
    };
    game.message = outcome.unwrap_or_else(|error| error.to_string());
    ControlFlow::Continue(())
}

/// Returns the message to show.
fn menu_key(game: &mut Game, key: KeyCode) -> Result<String> {
    let asking = |question| Mode::Typing(question, String::new());
    let (row, col) = game.scroll;
    match key {
        KeyCode::Up => game.scroll.0 = row.saturating_sub(SCROLL_STEP),
        KeyCode::Down => game.scroll.0 = row + SCROLL_STEP,
        KeyCode::Left => game.scroll.1 = col.saturating_sub(SCROLL_STEP),
        KeyCode::Right => game.scroll.1 = col + SCROLL_STEP,
        KeyCode::Char(letter) => match letter.to_ascii_lowercase() {
            'p' => game.mode = Mode::Playing,
            's' if game.mode == Mode::Playing => game.mode = Mode::Stopped,
            's' => game.mode = asking(Question::SaveAs),
            'l' => game.mode = asking(Question::Load),
            'm' => game.mode = asking(Question::Cell),
            '+' | '=' => game.speed = (game.speed + 1).min(SPEEDS.len() - 1),
            '-' | '_' => game.speed = game.speed.saturating_sub(1),
            letter @ ('n' | ' ' | 'c' | 'r' | 'u' | '1'..='3') => {
                game.mode = Mode::Stopped;
                match letter {
                    'n' | ' ' => game::step(game)?,
                    'c' => game::clear(game)?,
                    'r' => game::randomise(game)?,
                    'u' => game::load_u(game)?,
                    digit => game::load_numbered(game, digit as usize - '1' as usize)?,
                }
            }
            _ => return Ok(format!("{letter} is not on the menu.")),
        },
        _ => return Ok(game.message.clone()),
    }
    Ok(String::new())
}

fn typing_key(game: &mut Game, question: Question, mut typed: String, key: KeyCode) -> Result<String> {
    match key {
        KeyCode::Char(letter) => typed.push(letter),
        KeyCode::Backspace => _ = typed.pop(),
        KeyCode::Enter if !typed.trim().is_empty() => return answer(game, question, &typed),
        KeyCode::Enter | KeyCode::Esc => {
            game.mode = Mode::Stopped;
            return Ok(String::new());
        }
        _ => {}
    }
    game.mode = Mode::Typing(question, typed);
    Ok(String::new())
}

fn answer(game: &mut Game, question: Question, typed: &str) -> Result<String> {
    let path = game::path_of(game, typed);
    game.mode = Mode::Stopped;
    match question {
        Question::SaveAs if board::would_replace(&path) => {
            game.mode = Mode::ConfirmingOverwrite(path);
            Ok(String::new())
        }
        Question::SaveAs => save(game, &path),
        Question::Load => {
            let notes = game::load(game, &path)?.origin.notes;
            let notes: String = notes.iter().map(|note| format!("; {}", note.message)).collect();
            let cells = count(game.board.population(), "live cell");
            Ok(format!("Loaded {cells} from {}{notes}.", typed.trim()))
        }
        Question::Cell => {
            game.mode = Mode::Typing(Question::Cell, String::new());
            let (last_row, last_col) = (game.board.size().rows - 1, game.board.size().cols - 1);
            Ok(match game::enter_cell(game, typed) {
                Some((row, col)) => format!("{row} {col} is alive."),
                None => format!("Type a row from 0 to {last_row} and a column from 0 to {last_col}."),
            })
        }
    }
}

fn save(game: &Game, path: &Path) -> Result<String> {
    game::save(game, path)?;
    Ok(format!("Saved {} to {}.", count(game.board.population(), "live cell"), path.display()))
}
