//! What a release stored must open in every later release. Never regenerate these fixtures.

use crate::sandbox::Sandbox;
use crate::sweep::tables;

#[test]
fn a_version_1_run_is_recognised_and_replaced() {
    let here = Sandbox::holding("format-1/run");
    here.run("--seed 1 --emit stats").succeeds();
    assert_eq!(here.names(""), ["output/run.json", "output/stats.csv"]);
}

#[test]
fn a_version_1_run_that_was_killed_among_its_renames_is_taken_up() {
    let (here, fresh) = (Sandbox::holding("format-1/killed-run"), Sandbox::new());
    for sandbox in [&here, &fresh] {
        sandbox.run("--seed 2 --size 4 --emit stats,matrix").succeeds();
    }
    assert!(here.files("") == fresh.files(""));
}

#[test]
fn version_1_boards_continue_their_experiment() {
    let here = Sandbox::holding("format-1/boards");
    for name in ["headline.rle", "headline.cells", "headline.txt", "headline.png"] {
        assert_eq!(here.population(&format!("--init {name}")), 124, "{name}");
    }
}

#[test]
fn a_half_finished_version_1_sweep_keeps_its_work() {
    let here = Sandbox::holding("format-1/half-sweep");
    here.run("sweep --merge --out stored").fails(1, "share 1/2 is missing");
    let flags = "sweep --density 0.4,0.6 --size 12 --iters 5 --replicates 12";
    assert!(here.run(&format!("{flags} --out stored")).stderr.contains("resuming: 12 of 24 runs"));
    here.run(&format!("{flags} --seed 11 --out fresh")).succeeds();
    assert_eq!(tables(&here, "stored"), tables(&here, "fresh"));
}

#[test]
fn version_2_boards_go_on_with_their_random_numbers() {
    let here = Sandbox::holding("format-2/boards");
    for (name, site) in [("spread.rle", ""), ("site.cells", "--temperature spring")] {
        let resumed = here.run(&format!("--init {name} {site} --iters 5 --emit matrix --out resumed"));
        assert!(!resumed.stderr.contains("warning"), "{}", resumed.stderr);
        here.run(&format!("--growth 0.4 {site} --size 12 --seed 5 --iters 9 --emit matrix --out whole"))
            .succeeds();
        assert_eq!(here.read("resumed/final.csv"), here.read("whole/final.csv"), "{name}");
    }
}

#[test]
fn a_half_finished_version_2_sweep_keeps_its_work() {
    let here = Sandbox::holding("format-2/half-sweep");
    let flags = "sweep --growth 0.3,0.5 --temperature spring --damage 2 --size 12 --iters 5 --replicates 12";
    assert!(here.run(&format!("{flags} --out stored")).stderr.contains("resuming: 12 of 24 runs"));
    here.run(&format!("{flags} --seed 11 --out fresh")).succeeds();
    assert_eq!(tables(&here, "stored"), tables(&here, "fresh"));
}

#[test]
fn a_version_1_fit_is_recognised_and_replaced() {
    let here = Sandbox::holding("fit-1");
    let rule = here.read("fit/rule.csv");
    here.run("--seed 1 --out fit").fails(1, "holds a fit");
    here.run("fit 0.csv 1.csv").succeeds();
    assert_eq!(here.read("fit/rule.csv"), rule);
    assert!(!here.names("fit").iter().any(|name| name.contains("backup") || name.contains("forecast")));
}

/// Whatever is tried, the files stay as they are, and the message names the cause.
#[track_caller]
fn assert_refused_as_newer(here: &Sandbox, commands: &[&str]) {
    let before = here.files("");
    for flags in commands {
        here.run(flags).fails(1, "newer biomat");
        assert!(here.files("") == before, "{flags}");
    }
}

const STORED_SWEEP: &str =
    "sweep --density 0.4,0.6 --size 12 --iters 5 --replicates 12 --seed 11 --out stored";

#[test]
fn a_newer_manifest_is_refused_as_such() {
    let raise = |here: &Sandbox, name| {
        here.write(name, here.read(name).replace("\"format_version\": 1", "\"format_version\": 99"));
    };
    let here = Sandbox::holding("format-1/run");
    raise(&here, "output/run.json");
    assert_refused_as_newer(&here, &["--seed 1", "--seed 1 --force", "sweep --out output --force"]);
    let here = Sandbox::holding("format-1/half-sweep");
    raise(&here, "stored/sweep.json");
    assert_refused_as_newer(&here, &[STORED_SWEEP, "sweep --merge --out stored", "--out stored --force"]);
}

#[test]
fn a_newer_share_is_neither_cut_short_nor_called_damaged() {
    let name = "stored/shares/0-of-2.log";
    for version in ["3", "10"] {
        let here = Sandbox::holding("format-1/half-sweep");
        here.write(name, here.read(name).replace("biomat share 1", &format!("biomat share {version}")));
        let [shard, forced] = ["--shard 0/2", "--force"].map(|flag| format!("{STORED_SWEEP} {flag}"));
        assert_refused_as_newer(&here, &[STORED_SWEEP, &shard, &forced, "sweep --merge --out stored"]);
    }

    let here = Sandbox::holding("format-1/half-sweep");
    let record = "{\"chunk\":{\"condition\":0,\"first\":1,\"count\":1},\"measures\":[]}\n";
    let hash = xxhash_rust::xxh3::xxh3_64(record.as_bytes());
    let log = format!("{}{hash:016x} {}\n{record}", here.read(name), record.len());
    here.write(name, &log);
    here.run(&format!("{STORED_SWEEP} --shard 0/2")).fails(1, "newer biomat");
    assert_eq!(here.read(name), log);
}

#[test]
fn a_stamp_of_a_newer_version_or_with_an_unknown_key_is_refused() {
    for name in ["headline.rle", "headline.cells", "headline.txt"] {
        for (old, new) in [("biomat 1: size=", "biomat 99: shape="), ("synchrony=1", "synchrony=1 drift=0.2")]
        {
            let here = Sandbox::holding("format-1/boards");
            here.write(name, here.read(name).replace(old, new));
            assert_refused_as_newer(&here, &[&format!("--init {name}")]);
        }
    }
}
