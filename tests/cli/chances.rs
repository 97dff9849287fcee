//! Rules with chances. `tests/external/test_chances.py` holds them against NumPy.

use crate::memo::assert_says;
use crate::sandbox::Sandbox;
use crate::sweep::tables;

/// `spread` at its defaults.
const TABLE: &str = "neighbours,birth,survival\n0,0,0.9\n1,0.1,0.9\n2,0.2,0.9\n3,0.3,0.9\n4,0.4,0.9\n";
const RUN: &str = "--size 100 --iters 50 --seed 42";

#[test]
fn spread_is_implied_by_its_parameters_and_equals_its_table_however_that_is_saved() {
    let here = Sandbox::new();
    assert_eq!(
        ["--rule spread", "--death 0.1"].map(|rule| here.population(&format!("{rule} {RUN}"))),
        [7261; 2]
    );
    let european = TABLE.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
    let rearranged = "Survival\tNeighbors\tBirth\n.9\t4\t.4\n.9\t3\t.3\n.9\t2\t.2\n.9\t1\t.1\n.9\t0\t0";
    for text in [
        TABLE,
        &format!("\u{feff}My rule;;\r\n;;\r\n{european};;\r\nFrom the field;;"),
        rearranged,
        &format!("# {}", TABLE.replace(',', " ")),
    ] {
        here.write("rule.csv", text);
        assert_eq!(here.population(&format!("--rule rule.csv {RUN}")), 7261, "{text}");
    }
}

#[test]
fn bad_chances_are_refused_before_any_work() {
    let here = Sandbox::new();
    for (old, new, fix) in [
        ("2,0.2,0.9\n", "", "no row for 2 neighbours"),
        ("4,0.4,0.9\n", "", "5, 7 or 9 rows"),
        ("3,0.3", "2,0.3", "a row too many"),
        ("0.4,0.9", "40,0.9", "for 40%, write 0.4"),
        ("0.4,0.9", "0.4,", "line 6: survival is \"\""),
        ("0.4,0.9", "0,4,0,9", "decimal commas"),
        ("birth", "born", "neighbours,birth,survival"),
    ] {
        here.write("rule.csv", TABLE.replace(old, new));
        here.run("--rule rule.csv").fails(2, fix);
    }
    for (flags, fix) in [
        ("--growth 1.5", "from 0 to 1"),
        ("--rule classic --death 0.2", "belong to --rule spread"),
        ("sweep --rule classic --death 0.2", "belong to --rule spread"),
        ("sweep --growth 0.2,0.20", "twice"),
        ("--rule spread --edges infinite", "endless random numbers"),
        ("--rule missing.csv", "cannot read missing.csv"),
        ("--rule spred", "did you mean spread?"),
        ("torus --rule spread", "no chances"),
    ] {
        here.run(flags).fails(2, fix);
    }
    assert_eq!(here.names(""), ["rule.csv"]);
}

#[test]
fn a_saved_board_continues_its_run_and_a_command_needs_no_table_file() {
    for (rule, extension) in [
        ("--shelter 0.3", "rle"),
        ("--rule rule.csv", "cells"),
        ("--rule spread --synchrony 0.5", "txt"),
        ("--rule rule.csv --update in-place", "png"),
    ] {
        let here = Sandbox::new();
        here.write("rule.csv", TABLE);
        let whole = here.json(&format!("{rule} --seed 1 --iters 6 --out whole --emit matrix"));
        here.run(&format!("{rule} --seed 1 --emit none --save half.{extension}")).succeeds();
        std::fs::remove_file(here.path("rule.csv")).unwrap();
        for flags in [
            &format!("--init half.{extension} --emit matrix"),
            &whole["command"].as_str().unwrap()["biomat".len()..],
        ] {
            here.run(flags).succeeds();
            assert_eq!(here.read("output/final.csv"), here.read("whole/final.csv"), "{flags}");
        }
        assert_eq!(
            here.json(&format!("--init half.{extension} --rule classic --emit none"))["settings"]["rule"],
            "B3/S23"
        );
    }
}

#[test]
fn a_sweep_with_chances_resumes_shards_and_notices_an_edited_table() {
    let here = Sandbox::new();
    here.write("rule.csv", TABLE);
    let flags = "sweep --rule spread,rule.csv,classic --growth 0.1,0.4 --death 0.1,0.6 --iters 30 --replicates 9 --seed 1";
    for more in ["--out whole", "--shard 0/2", "--shard 1/2"] {
        here.run(&format!("{flags} {more}")).succeeds();
    }
    here.write("rule.csv", TABLE.replace("0.4", "0.5"));
    here.run("sweep --merge").succeeds();
    assert_eq!(tables(&here, "sweep"), tables(&here, "whole"));
    let (rules, populations) =
        (here.column("sweep/runs.csv", "rule"), here.column("sweep/runs.csv", "population"));
    assert_eq!(
        (rules.len(), rules[36].as_str(), &populations[18..27]),
        (54, "rule.csv", &populations[36..45])
    );
    here.run(flags).fails(1, "holds another sweep");
}

#[test]
fn the_memo_says_whether_the_mat_persists() {
    let asked = [
        "This simulated mat persists",
        "Half of it is lost if",
        "A cleared disc 8 cells across healed",
        "assumptions",
    ];
    assert_says("--rule spread --size 40 --seed 42", &asked, &["Starvation", "method matter"]);
    assert_says("--death 0.5 --seed 42", &["This simulated mat dies out"], &["disc", "Half"]);
    assert_says("--death 0.5 --arrival 0.5 --seed 42", &["can always restart it"], &[]);
    assert_says("--growth 0.05 --death 0.3 --edges skip --seed 2", &["mat dies out.", "cannot die"], &[]);
    assert_says("--growth 0 --death 0.002 --size 50 --seed 1", &["dies out, since"], &["mat persists."]);
    assert_says("--growth 0.01 --death 0.01 --size 50 --seed 1", &["mat dies out."], &["mat persists."]);
    assert_says("--growth 0.0001 --death 0.0001 --seed 1", &["We cannot tell whether"], &[]);
    assert_says("--init glider --rule spread --seed 1", &["20 x 20 board"], &["spaceship"]);
    assert_says(
        "--rule spread --edges skip --size 2 --seed 1",
        &["all of its ground is fixed border"],
        &["collapse"],
    );
}
