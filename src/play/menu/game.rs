//! The state of `biomat play`, and what can be done to its board.

use std::path::{Path, PathBuf};

use crate::output::board;
use crate::play::board_with;
use formats::{Format, InDoubt, Input, Pattern, ReadOptions, Writer, builtin};
use sim::error::{Error, Result};
use sim::grid::{Grid, Size, Stream};
use sim::model::{Edges, Model};
use sim::run::Experiment;

/// Generations a second.
pub const SPEEDS: [u32; 7] = [1, 2, 5, 10, 20, 30, 60];

const NUMBERED_PATTERNS: [&str; 3] = [
    include_str!("patterns/pattern1.txt"),
    include_str!("patterns/pattern2.txt"),
    include_str!("patterns/pattern3.txt"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Mode {
    Stopped,
    Playing,
    Typing(Question, String),
    ConfirmingOverwrite(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    SaveAs,
    Load,
    Cell,
}

pub struct Game {
    pub board: Grid,
    pub generation: u64,
    pub mode: Mode,
    pub message: String,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    /// The first row and column on screen, when the terminal cannot show them all.
    pub scroll: (usize, usize),
    pub pattern_names: [String; 3],
    /// Where typed names and the user's own numbered patterns are looked for.
    folder: PathBuf,
    model: Model,
    stream: Stream,
}

pub fn new(model: Model, size: Size, seed: u32, folder: &Path) -> Result<Game> {
    Ok(Game {
        board: Grid::new(size)?,
        generation: 0,
        mode: Mode::Stopped,
        message: format!("Load a pattern with U, 1, 2 or 3, then press P. (Seed {seed}.)"),
        speed: 3,
        scroll: (0, 0),
        pattern_names: [0, 1, 2].map(|index| pattern_name(folder, index)),
        folder: folder.into(),
        model,
        stream: Stream::new(seed),
    })
}

fn pattern_file(index: usize) -> String {
    format!("pattern{}.txt", index + 1)
}

/// What a `# Name:` line calls a numbered pattern, or else its file's name.
fn pattern_name(folder: &Path, index: usize) -> String {
    let own = std::fs::read(folder.join(pattern_file(index)))
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let text = own.as_deref().unwrap_or(NUMBERED_PATTERNS[index]);
    match text.lines().find_map(|line| line.split_once("Name:")) {
        Some((_, name)) => name.trim().chars().take(16).collect(),
        None => pattern_file(index),
    }
}

fn start_from(game: &mut Game, board: Grid) {
    (game.board, game.generation) = (board, 0);
}

pub fn step(game: &mut Game) -> Result<()> {
    game.board = Experiment::with_given_start(game.model, game.board.try_clone()?, 0).board_at(1)?;
    game.generation += 1;
    Ok(())
}

pub fn clear(game: &mut Game) -> Result<()> {
    Grid::new(game.board.size()).map(|board| start_from(game, board))
}

pub fn randomise(game: &mut Game) -> Result<()> {
    game.stream.grid(game.board.size(), None).map(|board| start_from(game, board))
}

pub fn load_u(game: &mut Game) -> Result<()> {
    let u = builtin::named("u").ok_or_else(|| Error::settings("there is no U pattern"))?;
    board_with(u.pattern()?, game.board.size(), None).map(|board| start_from(game, board))
}

/// Pattern 1, 2 or 3, at a random place where it fits whole.
pub fn load_numbered(game: &mut Game, index: usize) -> Result<()> {
    let name = pattern_file(index);
    let options = ReadOptions { format: Some(Format::Coordinates), ..ReadOptions::default() };
    let path = game.folder.join(&name);
    let pattern = match path.exists() {
        true => formats::read(&Input::file(path.clone(), path.clone(), None), &options)?,
        false => formats::read_bytes(&name, NUMBERED_PATTERNS[index].as_bytes(), &options)?,
    };
    game.pattern_names[index] = pattern_name(&game.folder, index);
    board_with(pattern, game.board.size(), Some(&mut game.stream)).map(|board| start_from(game, board))
}

/// The path that a typed name means. No shell stands between, so `~` and quotes are handled here.
pub fn path_of(game: &Game, typed: &str) -> PathBuf {
    let name = typed.trim().trim_matches(['"', '\'']);
    match name.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None if name == "-" => game.folder.join("./-"),
        None => game.folder.join(name),
    }
}

/// Loads anything that `--init` does. On failure the board stays as it was.
pub fn load(game: &mut Game, path: &Path) -> Result<Pattern> {
    let size = game.board.size();
    let pattern = formats::load(
        &Input::named(path),
        &ReadOptions { size: Some(size), in_doubt: InDoubt::TakeAsDrawing, ..ReadOptions::default() },
    )?;
    let placed = pattern.placed(Edges::Torus, Some(size), None)?;
    start_from(game, placed.reframed(placed.frame().centred(size))?.moved_to(0, 0));
    Ok(pattern)
}

pub fn save(game: &Game, path: &Path) -> Result<()> {
    board::write_board(path, Writer::Coordinates, &game.board, game.model)
}

/// Brings the cell typed as `row column` to life.
pub fn enter_cell(game: &mut Game, typed: &str) -> Option<(usize, usize)> {
    let mut numbers =
        typed.split([' ', ',', '(', ')']).filter(|word| !word.is_empty()).map(str::parse::<usize>);
    let (Some(Ok(row)), Some(Ok(col)), None) = (numbers.next(), numbers.next(), numbers.next()) else {
        return None;
    };
    let size = game.board.size();
    (row < size.rows && col < size.cols).then(|| {
        game.board.set(row, col, true);
        (row, col)
    })
}
