//! `biomat play`, key by key.

use crate::sandbox::{Sandbox, eventually};
use crate::terminal::{End, Terminal};

fn game(here: &Sandbox, flags: &str, rows: u16) -> Terminal {
    let terminal = Terminal::start(here, &format!("play --seed 1 {flags}"), rows, 80);
    terminal.wait_for("Q quit");
    terminal
}

#[test]
fn every_menu_key_works_in_either_case() {
    for case in [str::to_lowercase, str::to_uppercase] {
        let here = Sandbox::new();
        let mut terminal = game(&here, "", 24);
        terminal.wait_for("1 Glider  2 Pulsar  3 R-pentomino");
        for (keys, shown) in [
            ("u", "Population 17 "),
            ("n", "Generation 1 "),
            ("1", "Generation 0  Population 5 "),
            ("2", "Population 48 "),
            ("+", "Speed 20/s"),
            ("--", "Speed 5/s"),
            ("3", "Population 5 "),
            ("p", "Playing"),
            ("s", "Stopped"),
            ("r", "Generation 0  Population 1,"),
            ("c", "Population 0 "),
            ("m40 0\r", "row from 0 to 39 and a column from 0 to 79"),
            ("39 79\r0 3\r\r", "Population 2 "),
            ("s7\r", "Saved 2 live cells"),
            ("cs7\r", "Overwrite it?"),
            ("n", "Not saved"),
            ("l7\r", "Loaded 2 live cells"),
            ("l8\r", "no such file"),
            ("s7\ry", "Saved 2 live cells"),
        ] {
            terminal.press(&case(keys), shown);
        }
        assert!(terminal.lines()[0].starts_with("   ▀") && terminal.lines()[19].ends_with('▄'));
        assert_eq!(terminal.finish(&case("q")), End::Exit(0));

        here.run("--init 7 --size 40x80 --iters 0 --emit matrix").succeeds();
        let cells: Vec<usize> =
            here.read("output/final.csv").match_indices('1').map(|(place, _)| place / 2).collect();
        assert_eq!(cells, [3, 39 * 80 + 79]);
    }
}

#[test]
fn playing_animates_without_ever_clearing_the_screen() {
    let here = Sandbox::new();
    let mut terminal = game(&here, "", 24);
    terminal.press("2+++p", "Playing");
    assert!(eventually(
        || String::from_utf8_lossy(&terminal.received.lock().unwrap()).contains("Generation 9 ")
    ));
    let received = String::from_utf8_lossy(&terminal.received.lock().unwrap()).into_owned();
    assert!(!received.contains("\x1b[2J") && received.matches("Q quit").count() == 1);
    assert_eq!(terminal.finish("q"), End::Exit(0));
}

#[test]
fn it_survives_a_resize_and_uses_the_chosen_characters_where_there_is_room() {
    let here = Sandbox::new();
    let mut terminal = game(&here, "--live @ --dead _", 24);
    terminal.press("u", "▀");
    terminal.wait_for("--live and --dead need 44 lines");
    terminal.resize(44, 100);
    terminal.wait_for("_@@@@@@@_");
    assert!(eventually(|| !terminal.lines().concat().contains("--live")));
    terminal.resize(12, 70);
    terminal.wait_for("Arrows scroll");
    terminal.press("\x1b[B\x1b[C", "from 4,4");
    terminal.wait_for("Q quit");
    assert_eq!(terminal.finish("q"), End::Exit(0));
}

#[test]
fn the_terminal_is_restored_however_the_game_ends() {
    let here = Sandbox::new();
    assert_eq!(game(&here, "", 24).finish("p\x03"), End::Signal(2));
    assert_eq!(game(&here, "", 24).finish("shalf a na\x04"), End::Exit(0));
    let mut terminal = game(&here, "", 24);
    here.launcher("sh").args(["-c", &format!("kill {}", terminal.process_id())]).status().unwrap();
    assert_eq!(terminal.finish(""), End::Signal(15));
}

#[test]
fn without_a_terminal_it_says_what_it_needs() {
    Sandbox::new().run("play").fails(1, "needs a terminal");
}
