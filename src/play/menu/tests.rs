//! The game's logic and layout, without a terminal.

use std::collections::HashSet;

use super::game::Game;
use super::*;
use sim::grid::Grid;

const LOOK: Look = Look { live: '#', dead: '.' };

fn game_in(folder: &Path, rows: usize, cols: usize) -> Game {
    game::new(Model::CLASSIC, Size::new(rows, cols), 1, folder).unwrap()
}

fn type_in(game: &mut Game, text: &str) {
    for c in text.chars() {
        let key = if c == '\n' { KeyCode::Enter } else { KeyCode::Char(c) };
        assert!(keys::press(game, key).is_continue());
    }
}

fn screen(game: &mut Game, rows: usize, cols: usize) -> Vec<String> {
    screen::render(game, LOOK, Size::new(rows, cols)).into_iter().map(|line| line.text).collect()
}

#[test]
fn entered_cells_live_and_bad_entries_ask_again() {
    let mut game = game_in(Path::new(""), 5, 5);
    for bad in ["m5 0\n", "0 5\n", "-1 2\n", "a b\n", "1\n", "1 2 3\n"] {
        type_in(&mut game, bad);
        assert_eq!(game.message, "Type a row from 0 to 4 and a column from 0 to 4.");
    }
    type_in(&mut game, "2 1\n2,2\n(2, 3)\n\nN");
    assert_eq!((game.generation, game.board), (1, Grid::drawn("..... ..#.. ..#.. ..#.. .....")));
}

#[test]
fn numbered_patterns_land_whole_anywhere_and_change() {
    let mut game = game_in(Path::new(""), 14, 15);
    let mut places = HashSet::new();
    for _ in 0..100 {
        type_in(&mut game, "2");
        assert_eq!(game.board.population(), 48);
        places.extend(game.board.bounds().map(|bounds| (bounds.top, bounds.left)));
    }
    assert_eq!(places.len(), 2 * 3);
    for key in ["1", "2", "3", "u"] {
        type_in(&mut game, key);
        let before = game.board.try_clone().unwrap();
        type_in(&mut game, "n");
        assert_ne!(game.board, before);
    }
}

#[test]
fn a_pattern_file_in_the_folder_replaces_the_built_in_one() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("pattern1.txt"), "0 0\n0 1\n1 1\n").unwrap();
    let mut game = game_in(folder.path(), 2, 2);
    type_in(&mut game, "1");
    assert_eq!((game.pattern_names[0].as_str(), &game.board), ("pattern1.txt", &Grid::drawn("## .#")));
    type_in(&mut game, "2");
    assert!(game.message.contains("does not fit") && game.board.population() == 3);
}

#[test]
fn saving_asks_before_overwriting_and_a_failed_load_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_in(folder.path(), 40, 80);
    type_in(&mut game, "Rsmat\n");
    let saved = game.board.try_clone().unwrap();
    type_in(&mut game, "csmat\nnlmat\n");
    assert_eq!(game.board, saved);

    std::fs::write(folder.path().join("bad"), "1 2\n40 80\n").unwrap();
    for name in ["bad", "missing", "-"] {
        type_in(&mut game, &format!("l{name}\n"));
        assert!(game.board == saved && game.message.contains(name), "{}", game.message);
    }
    type_in(&mut game, "csmat\nYulmat\n");
    assert_eq!(game.board.population(), 0);
}

#[test]
fn the_grid_and_the_menu_fit_80_by_24() {
    let mut game = game_in(Path::new(""), MAX_ROW, MAX_COL);
    type_in(&mut game, "m0 0\n1 0\n39 79\n\n");
    let small = screen(&mut game, 24, 80);
    assert!(small[0].starts_with('█') && small[19].ends_with('▄'));
    assert!(small[21].ends_with("Q quit") && small[22].contains("1 Glider  2 Pulsar  3 R-pentomino"));
    assert_eq!(screen(&mut game, 44, 80)[39], ".".repeat(79) + "#");
}

#[test]
fn any_terminal_size_is_filled_exactly() {
    let mut game = game_in(Path::new(""), 41, 80);
    type_in(&mut game, &format!("rl{}", "界".repeat(70)));
    game.scroll = (500, 500);
    for (rows, cols) in (1..50).flat_map(|rows| [1, 7, 40, 79, 200].map(|cols| (rows, cols))) {
        let lines = screen(&mut game, rows, cols);
        assert_eq!(lines.len(), rows);
        assert!(lines.iter().all(|line| unicode_width::UnicodeWidthStr::width(line.as_str()) <= cols));
    }
}
