//! One run and its files. The expected numbers come from independent NumPy runs.

use serde_json::json;

use crate::sandbox::Sandbox;

/// What matplotlib's `spy` draws for iteration 3 of the headline run.
pub const HEADLINE_BOARD: &str = "\
.#...#...#....#.###.
#####..###..........
..######.####.......
.....#.########....#
.....##.#....##..##.
..##..###........##.
#.##....##..........
#.##...............#
..##................
....................
................#...
..####....##########
###..#....#.#.##.##.
.##.......#.##.#####
###.........####...#
.#..####......##...#
##..####......##...#
..............##....
#.............#.###.
###..#......##.####.
";

/// Finds a plot's frame by its long grey lines, and looks at the middle of each cell.
fn cells_in_plot(path: std::path::PathBuf, rows: u32, cols: u32) -> String {
    let plot = image::open(path).unwrap().into_rgb8();
    let is_grey = |x, y| matches!(plot[(x, y)].0, [red @ 90..110, _, blue] if blue.abs_diff(red) < 10);
    let grey_in = |y| (0..plot.width()).filter(|&x| is_grey(x, y)).collect::<Vec<_>>();
    let lines: Vec<u32> = (0..plot.height()).filter(|&y| grey_in(y).len() > 400).collect();
    let (left, top, width) = (grey_in(lines[1])[0] + 1, lines[0] + 1, grey_in(lines[1]).len() as u32 - 2);
    let cell = width / cols;
    assert_eq!((width, lines[1] - top), (cell * cols, cell * rows), "cells are square and take whole pixels");
    let drawn = |row, col| {
        if plot[(left + col * cell + cell / 2, top + row * cell + cell / 2)][0] < 100 { '#' } else { '.' }
    };
    (0..rows).flat_map(|row| (0..cols).map(move |col| drawn(row, col)).chain(['\n'])).collect()
}

fn as_picture(csv: &str) -> String {
    csv.replace(',', "").replace('1', "#").replace('0', ".")
}

#[test]
fn the_headline_run() {
    let here = Sandbox::new();
    let printed = here.run("--iters 3 --size 20 --seed 42").succeeds();
    assert!(printed.starts_with("Model: yellowstone (B3/S23V, in-place, skip edges)"));
    assert!(printed.lines().last().unwrap().contains("MEMO.md"));
    assert_eq!(here.column("output/stats.csv", "population"), ["201", "165", "146", "137"]);
    assert_eq!(as_picture(&here.read("output/final.csv")), HEADLINE_BOARD);
    assert_eq!(cells_in_plot(here.path("output/iteration_003.png"), 20, 20), HEADLINE_BOARD);

    let record: serde_json::Value = serde_json::from_str(&here.read("output/run.json")).unwrap();
    let (last, evidence) = (&record["results"]["last"], &record["evidence"]);
    assert_eq!((&last["patches"], &last["largest_patch"]), (&json!(16), &json!(39)));
    assert!((last["morans_i"].as_f64().unwrap() - 0.358888).abs() < 1e-6);
    assert_eq!(record["results"]["settled"], json!({"iteration": 8, "period": 1}));
    assert_eq!(
        (&evidence["clumping"]["p_clumped"], &evidence["peers"]["seeds"]),
        (&json!(0.001), &json!(1000))
    );
    let methods = evidence["methods"]["outcomes"].as_array().unwrap();
    assert_eq!(methods.iter().map(|outcome| &outcome["population"]).collect::<Vec<_>>(), [137, 147, 90, 125]);
    assert_eq!(record["files"].as_array().unwrap().len() + 1, here.names("output").len());
    assert_eq!(record["date"], "2023-11-14");
}

#[test]
fn a_long_thin_plot_shows_every_cell() {
    let here = Sandbox::new();
    here.run("--size 5x300 --seed 1 --emit plots,matrix").succeeds();
    assert_eq!(
        cells_in_plot(here.path("output/iteration_003.png"), 5, 300),
        as_picture(&here.read("output/final.csv"))
    );
}

#[test]
fn the_same_settings_give_the_same_bytes_on_any_threads() {
    let here = Sandbox::new();
    for flags in [
        "--size 30x70 --synchrony 0.9",
        "--size 33000x64 --iters 30 --every 15 --rule classic --emit stats,plots",
    ] {
        here.run(&format!("{flags} --seed 5 --threads 1 --out one")).succeeds();
        here.run(&format!("{flags} --seed 5 --threads 3 --out three")).succeeds();
        assert!(here.files("one") == here.files("three"), "{flags}");
    }
}

#[test]
fn side_experiments_change_nothing_about_the_run() {
    let here = Sandbox::new();
    here.run("--synchrony 0.5 --seed 3 --iters 9 --out all").succeeds();
    here.run("--synchrony 0.5 --seed 3 --iters 9 --out bare --emit plots,stats,matrix").succeeds();
    let all = here.files("all");
    assert!(here.files("bare").iter().all(|(name, bytes)| name == "run.json" || all[name] == *bytes));
}

#[test]
fn a_drawn_seed_is_printed_and_repeats_the_run() {
    let here = Sandbox::new();
    let printed = here.run("--emit stats").succeeds();
    let seed = printed.split("seed ").nth(1).unwrap().lines().next().unwrap();
    here.run(&format!("--emit stats --seed {seed} --out again")).succeeds();
    assert_eq!(here.files("output"), here.files("again"));
}

#[test]
fn every_picks_the_iterations_and_counts_only_their_own_changes() {
    let here = Sandbox::new();
    here.run("--seed 42 --iters 1001 --every 500 --emit plots,stats").succeeds();
    assert_eq!(
        here.names("output")[..4],
        ["0000", "0500", "1000", "1001"].map(|digits| format!("iteration_{digits}.png"))
    );
    here.run("--seed 42 --iters 3 --every 2 --emit stats").succeeds();
    assert_eq!(here.column("output/stats.csv", "iteration"), ["0", "2", "3"]);
    assert_eq!(here.column("output/stats.csv", "births"), ["", "9", "7"]);
}

#[test]
fn until_settled_stops_at_the_first_repeat_or_reports_the_cap() {
    let here = Sandbox::new();
    assert_eq!(here.json("--seed 42 --until-settled --emit none")["results"]["last"]["iteration"], 9);
    assert!(
        here.run("--seed 42 --until-settled --iters 8 --emit none")
            .succeeds()
            .contains("Not settled within the cap of 8")
    );
    assert_eq!(
        here.json("--init glider --size 20 --until-settled --emit none")["results"]["settled"],
        json!({"iteration": 0, "period": 80})
    );

    let frozen = here.json("--seed 42 --synchrony 0.5 --until-settled --emit matrix");
    assert!(frozen["results"]["settled"]["period"].is_null());
    let next = here.json("--init output/final.csv --update synchronous --iters 1 --emit none");
    assert_eq!(
        (&next["results"]["last"]["births"], &next["results"]["last"]["deaths"]),
        (&json!(0), &json!(0))
    );
}

#[test]
fn a_long_open_ended_run_is_thinned_to_100_pictures() {
    let here = Sandbox::new();
    here.run("--init glider --size 5x13 --until-settled").succeeds();
    assert_eq!(here.column("output/stats.csv", "iteration").len(), 4 * 5 * 13 + 1);
    let plots = here.names("output").iter().filter(|name| name.starts_with("iteration_")).count();
    let mut gif = gif::Decoder::new(std::fs::File::open(here.path("output/evolution.gif")).unwrap()).unwrap();
    let frames = std::iter::from_fn(|| gif.read_next_frame().unwrap().map(drop)).count();
    assert!((80..=100).contains(&plots) && frames == plots, "{plots} plots, {frames} frames");
}

#[test]
fn emit_chooses_the_files() {
    let here = Sandbox::new();
    here.run("--seed 1 --emit none").succeeds();
    assert!(here.names("").is_empty());
    here.run("--seed 1 --emit gif,matrix").succeeds();
    assert_eq!(here.names(""), ["output/evolution.gif", "output/final.csv", "output/run.json"]);
    here.run("--seed 1 --iters 30 --emit memo --memo notes/to-send.md").succeeds();
    let memo = here.read("notes/to-send.md");
    let mut linked: Vec<&str> =
        memo.split("](../output/").skip(1).filter_map(|rest| rest.split(')').next()).collect();
    linked.extend(["memo.html", "run.json"]);
    linked.sort();
    assert_eq!(here.names("output"), linked);
}

#[test]
fn the_torus_game_works_in_a_pipe() {
    let printed = Sandbox::new().pipe("torus --size 5x7 --rule B/S", "1\ny\ny\nn\ny\n").succeeds();
    assert!(printed.contains("Generation 2: 0 live cells") && !printed.contains("Generation 3"));
    assert!(Sandbox::new().pipe("torus", "").succeeds().contains("Which pattern"));
}
