//! Each built-in pattern does what it is known for.

use biomat::{Connectivity, Run, load_board};

use crate::sandbox::Sandbox;

/// The first generation at which the shape comes back, and how far it has moved by then.
fn period_and_movement(name: &str) -> Option<(u64, (isize, isize))> {
    let mut board = biomat::ndarray::Array2::zeros((60, 60));
    let (pattern, _) = load_board(name).unwrap();
    pattern.indexed_iter().for_each(|((row, col), &cell)| board[(row + 20, col + 20)] = cell);
    let cells = |board: &biomat::ndarray::Array2<u8>| -> Vec<(isize, isize)> {
        board
            .indexed_iter()
            .filter(|&(_, &cell)| cell == 1)
            .map(|((row, col), _)| (row as isize, col as isize))
            .collect()
    };
    let start = cells(&board);
    (1..=15).find_map(|generation| {
        let now = cells(&biomat::evolve(&board, biomat::Model::CLASSIC, generation).unwrap());
        let moved = (now[0].0 - start[0].0, now[0].1 - start[0].1);
        start.iter().map(|(row, col)| (row + moved.0, col + moved.1)).eq(now).then_some((generation, moved))
    })
}

fn population(name: &str, generation: u64) -> u64 {
    let (board, model) = load_board(name).unwrap();
    let mut run = Run::from_board(model, &board, 0).unwrap();
    run.advance(generation).unwrap();
    run.stats(Connectivity::Four).unwrap().population
}

#[test]
fn still_lifes_oscillators_and_spaceships() {
    let still_lifes = [
        ("block", 4),
        ("tub", 4),
        ("boat", 5),
        ("long boat", 7),
        ("ship", 6),
        ("snake", 6),
        ("python", 7),
        ("barge", 6),
        ("aircraft carrier", 6),
        ("beehive", 6),
        ("loaf", 7),
        ("pond", 8),
        ("eater", 7),
        ("half-bakery", 14),
        ("half-fleet", 12),
    ];
    for (name, cells) in still_lifes {
        assert_eq!((period_and_movement(name), population(name, 0)), (Some((1, (0, 0))), cells), "{name}");
    }
    for (name, period, movement) in [
        ("blinker", 2, (0, 0)),
        ("toad", 2, (0, 0)),
        ("beacon", 2, (0, 0)),
        ("pulsar", 3, (0, 0)),
        ("pentadecathlon", 15, (0, 0)),
        ("Glider", 4, (1, 1)),
        ("LWSS", 4, (0, 2)),
    ] {
        assert_eq!(period_and_movement(name), Some((period, movement)), "{name}");
    }
}

#[test]
fn patterns_that_grow_on_the_infinite_plane() {
    assert_eq!(Sandbox::new().population("--init R-pentomino --iters 1103"), 116);
    assert_eq!(population("acorn", 5206), 633);
    assert_eq!([0, 30, 60, 300].map(|generation| population("gosper gun", generation)), [36, 41, 46, 86]);
    assert_eq!((period_and_movement("U"), population("U", 0)), (None, 17));
}

#[test]
fn every_pattern_file_is_listed_with_its_picture() {
    let listing = Sandbox::new().run("patterns").succeeds();
    assert!(listing.contains("glider  (3 x 3)") && listing.contains("    .O.\n    ..O\n    OOO\n"));
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/crates/formats/patterns")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        name.strip_suffix(".cells")
            .into_iter()
            .for_each(|name| assert!(listing.contains(&format!("{name}  (")), "{name}"));
    }
}

/// The populations are Golly's.
#[test]
fn a_pattern_that_only_keeps_spreading_ends_the_search_for_a_repeat() {
    let here = Sandbox::new();
    let run = here.json("--init r-pentomino --until-settled --emit stats");
    let stopped = serde_json::json!({"reason": "steady-population", "iteration": 1800, "since": 1103, "period": 1, "gain": 0});
    assert_eq!((&run["results"]["stopped"], run["results"]["settled"].is_null()), (&stopped, true));
    assert_eq!(here.column("output/stats.csv", "population")[1102..1104], ["118", "116"]);
    assert!(!run["command"].as_str().unwrap().contains("--iters"));
    let printed = here.run("--init gosper-gun --until-settled --emit none").succeeds();
    assert!(printed.contains("gained 5 every 30 iterations since iteration 0"), "{printed}");

    for (flags, last) in [("gosper-gun --iters 700", 700), ("glider", 100_000)] {
        let results = &here.json(&format!("--init {flags} --until-settled --emit none"))["results"];
        assert_eq!((results["last"]["iteration"].as_u64(), results["stopped"].is_null()), (Some(last), true));
    }
}
