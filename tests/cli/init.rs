//! Starting from a user's own board.

use crate::sandbox::Sandbox;

#[test]
fn a_saved_board_continues_the_experiment() {
    let here = Sandbox::new();
    assert_eq!(here.population("--seed 42 --iters 6"), 124);
    for name in ["board.rle", "board.cells", "board.txt", "board.png", "board.csv", "board.npy"] {
        here.run(&format!("--seed 42 --emit none --save {name}")).succeeds();
        assert_eq!(here.population(&format!("--init {name}")), 124, "{name}");
    }
    let printed = here.run("--init board.rle --edges torus --emit none").succeeds();
    assert!(printed.contains("B3/S23V, in-place, torus edges; rule and update from the file"), "{printed}");
}

#[test]
fn the_memos_command_repeats_any_run() {
    let here = Sandbox::new();
    here.run("--seed 1").succeeds();
    for flags in [
        "--init output/final.csv --size 25 --edges dead",
        "--init -",
        "--init acorn --at -7,3 --iters 40 --every 20 --connectivity 8",
        "--init pulsar --size 15x21 --synchrony 0.7",
        "--size 7x9 --density 0.4 --rule B2/S34H --update in-place --edges skip-last --until-settled --iters 20",
        "--rule B3/S23V",
    ] {
        if flags == "--init -" {
            here.pipe(flags, "3 4\n3 5\n4 4\n").succeeds()
        } else {
            here.run(flags).succeeds()
        };
        let (memo, stats, plot) = (
            here.read("MEMO.md"),
            here.read("output/stats.csv"),
            here.files("output").remove("iteration_000.png"),
        );
        here.run(memo.split("```sh\nbiomat ").nth(1).unwrap().lines().next().unwrap()).succeeds();
        assert_eq!(here.read("output/stats.csv"), stats, "{flags}");
        assert!(here.files("output").remove("iteration_000.png") == plot, "{flags}");
    }
}

#[test]
fn unusable_starts_fail_with_the_way_out() {
    let here = Sandbox::new();
    here.run("--seed 1 --emit plots").succeeds();
    here.run("--init output/iteration_003.png").fails(1, "final.csv");
    here.run("--init glidder").fails(1, "did you mean glider?");
    here.run("--init output").fails(1, "output");
    here.run("--init pulsar --size 12").fails(1, "13 x 13 pattern does not fit a board of 12 x 12");
    here.write("two.txt", "0 1\n1 0\n");
    here.run("--init two.txt").fails(1, "--format");
    for (format, rows) in [("matrix", 2), ("coords", 20)] {
        assert_eq!(
            here.json(&format!("--init two.txt --format {format} --emit none"))["settings"]["rows"],
            rows
        );
    }
}

#[test]
fn padding_is_not_shuffled_as_data() {
    let here = Sandbox::new();
    here.run("--size 30 --seed 3 --iters 0 --emit none --save noise.csv").succeeds();
    let padded = here.json("--init noise.csv --size 40 --iters 0");
    let (own, evidence) = (&padded["results"]["last"]["morans_i"], &padded["evidence"]);
    assert_eq!(padded["verdicts"]["texture"], "chance");
    assert_eq!([&evidence["clumping"]["morans_i"], &evidence["peers"]["comparisons"][0]["own"]], [own; 2]);
    let repeated = here.json(padded["command"].as_str().unwrap().strip_prefix("biomat").unwrap());
    assert_eq!((&repeated["evidence"], &repeated["command"]), (evidence, &padded["command"]));
}

#[test]
fn an_infinite_board_has_one_morans_i() {
    let here = Sandbox::new();
    let (empty, odd, even) = ("0,0,0,0,0,0,0,0\n".repeat(2), "0,0,1,0,1,0,0,0\n", "0,0,0,1,0,1,0,0\n");
    here.write("chequer.csv", [&empty, odd, even, odd, even, &empty].concat());
    let run = here.json("--init chequer.csv --rule classic --edges infinite");
    assert_eq!(
        [&run["results"]["iterations"][0]["morans_i"], &run["evidence"]["clumping"]["morans_i"]],
        [-1.0; 2]
    );
}

#[test]
fn a_board_saved_under_random_updates_continues_its_run() {
    for (start, extension) in
        [("", "rle"), ("--density 0.5", "cells"), ("--size 7x70", "txt"), ("--init pulsar --size 17", "png")]
    {
        let here = Sandbox::new();
        let flags = format!("--rule classic --synchrony 0.5 {start} --seed 1");
        here.run(&format!("{flags} --iters 6 --out whole --emit matrix")).succeeds();
        here.run(&format!("{flags} --iters 0 --emit none --save at0.{extension}")).succeeds();
        here.run(&format!("--init at0.{extension} --seed 1 --iters 3 --emit none --save at3.{extension}"))
            .succeeds();
        let again = here.json(&format!("--init at3.{extension} --iters 3 --emit matrix"));
        assert_eq!(here.read("output/final.csv"), here.read("whole/final.csv"), "{extension}");
        assert_eq!(again["settings"]["resumed_from"]["iteration"], 3);

        here.run(again["command"].as_str().unwrap().strip_prefix("biomat").unwrap()).succeeds();
        assert_eq!(here.read("output/final.csv"), here.read("whole/final.csv"), "repeating {extension}");
        here.run(&format!("check whole/final.csv --init at3.{extension}")).succeeds();
        let other = here.json(&format!("--init at3.{extension} --seed 2 --emit none"));
        assert!(other["settings"]["resumed_from"].is_null());
    }
}

/// NumPy's `rand(2, 5) < 0.5` after `seed(42)` picks the cells that die.
#[test]
fn a_version_1_board_draws_from_the_beginning() {
    let here = Sandbox::new();
    let stamp = "!biomat 1: size=2x5 at=0,0 live=10 rule=B/S update=synchronous edges=torus synchrony=0.5";
    here.write("old.cells", format!("{stamp}\nOOOOO\nOOOOO\n"));
    here.run("--init old.cells --seed 42 --iters 1 --emit matrix").succeeds();
    assert_eq!(here.read("output/final.csv"), "0,1,1,1,0\n0,0,1,1,1\n");
    here.run(
        "--rule B/S --size 2x5 --density 1 --synchrony 0.5 --seed 1 --iters 0 --emit none --save new.cells",
    )
    .succeeds();
    assert!(here.read("new.cells").contains("synchrony=0.5 seed=1 iteration=0 draws=20\n"));
}
