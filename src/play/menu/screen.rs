//! The game as lines of text, for a terminal of any size.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::game::{Game, Mode, Question, SPEEDS};
use sim::grid::Size;
use sim::wording::thousands;

/// The characters for a cell, where the terminal has room for one each.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub live: char,
    pub dead: char,
}

impl Look {
    pub const USUAL: Self = Self { live: '█', dead: '·' };
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub text: String,
    pub highlighted: bool,
}

/// Exactly `terminal.rows` lines, none wider than the terminal. Also keeps the scroll in range.
pub fn render(game: &mut Game, look: Look, terminal: Size) -> Vec<Line> {
    let [one, two, three] = &game.pattern_names;
    let numbered = [format!("1 {one}"), format!("2 {two}"), format!("3 {three}")];
    let actions =
        ["P play", "S stop/save", "N step", "+/- speed", "L load", "M manual entry", "C clear", "Q quit"];
    let boards = ["U U-shape"].into_iter().chain(numbered.iter().map(String::as_str)).chain(["R random"]);
    let menu =
        [wrapped(actions.into_iter(), "  ", terminal.cols), wrapped(boards, "  ", terminal.cols)].concat();

    let room = terminal.rows.saturating_sub(menu.len() + 2);
    let size = game.board.size();
    let rows_per_line = if size.rows <= room { 1 } else { 2 };
    let shown = Size::new(size.rows.min(room * rows_per_line), size.cols.min(terminal.cols));
    game.scroll = (game.scroll.0.min(size.rows - shown.rows), game.scroll.1.min(size.cols - shown.cols));
    let (top, left) = game.scroll;

    let alive = |row: usize, col| row < size.rows && game.board.get(row, col);
    let cell = |row, col| match (rows_per_line, alive(row, col), alive(row + 1, col)) {
        (1, true, _) => look.live,
        (1, false, _) => look.dead,
        (_, true, true) => '█',
        (_, true, false) => '▀',
        (_, false, true) => '▄',
        (_, false, false) => ' ',
    };
    let plain = |text: String| Line { text, highlighted: false };
    let rows = (top..top + shown.rows).step_by(rows_per_line);
    let mut lines: Vec<Line> =
        rows.map(|row| plain((left..left + shown.cols).map(|col| cell(row, col)).collect())).collect();

    let status = format!("{:<width$}", status(game, shown), width = shown.cols);
    let mut below = vec![Line { text: status, highlighted: true }];
    let mut prompt = prompt(game, shown);
    if rows_per_line > 1 && look != Look::USUAL && matches!(game.mode, Mode::Stopped | Mode::Playing) {
        let needed = size.rows + menu.len() + 2;
        prompt = format!("{prompt} --live and --dead need {needed} lines.").trim_start().into();
    }
    below.extend(menu.into_iter().chain(wrapped(prompt.split(' '), " ", terminal.cols)).map(plain));
    // A long message covers the bottom of the grid rather than the menu.
    lines.truncate(terminal.rows.saturating_sub(below.len()));
    lines.extend(below);
    lines.resize(terminal.rows, Line::default());
    lines.iter_mut().for_each(|line| line.text = clipped(&line.text, terminal.cols));
    lines
}

fn status(game: &Game, shown: Size) -> String {
    let state = if game.mode == Mode::Playing { "Playing" } else { "Stopped" };
    let (generation, population) = (thousands(game.generation), thousands(game.board.population()));
    let ((top, left), speed) = (game.scroll, SPEEDS[game.speed]);
    let part = if shown == game.board.size() { shown.to_string() } else { format!("from {top},{left}") };
    format!(" {state}  Generation {generation}  Population {population}  Speed {speed}/s  {part}")
}

fn prompt(game: &Game, shown: Size) -> String {
    let question = match &game.mode {
        Mode::Stopped | Mode::Playing if shown == game.board.size() => return game.message.clone(),
        Mode::Stopped | Mode::Playing => "Arrows scroll to the rest of the grid.".into(),
        Mode::ConfirmingOverwrite(path) => format!("{} exists. Overwrite it? (y/n)", path.display()),
        Mode::Typing(Question::SaveAs, typed) => format!("Save as (Esc cancels): {typed}_"),
        Mode::Typing(Question::Load, typed) => format!("Load file (Esc cancels): {typed}_"),
        Mode::Typing(Question::Cell, typed) if game.message.is_empty() => {
            format!("Row and column, as in 3 14 (Esc ends): {typed}_")
        }
        Mode::Typing(Question::Cell, typed) => format!("Row column (Esc ends): {typed}_"),
    };
    format!("{} {question}", game.message).trim_start().into()
}

/// Words in lines of at most `width`. A longer word is broken.
fn wrapped<'a>(words: impl Iterator<Item = &'a str>, gap: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut().filter(|line| line.width() + gap.len() + word.width() <= width) {
            Some(line) => *line += &format!("{gap}{word}"),
            None if word.is_empty() => lines.push(String::new()),
            None => {
                lines.extend(word.chars().collect::<Vec<_>>().chunks(width.max(1)).map(String::from_iter))
            }
        }
    }
    lines
}

/// At most `width` columns, and no character that the terminal would obey.
fn clipped(text: &str, width: usize) -> String {
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(1);
        used <= width
    };
    text.chars().map(|c| if c.is_control() { '?' } else { c }).take_while(fits).collect()
}
