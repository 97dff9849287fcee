//! What format version 1 stored must open in every later release. Never regenerate these fixtures.

use crate::sandbox::Sandbox;
use crate::sweep::tables;

#[test]
fn a_version_1_run_is_recognised_and_replaced() {
    let here = Sandbox::holding("format-1/run");
    here.run("--seed 1 --emit stats").succeeds();
    assert_eq!(here.names(""), ["output/run.json", "output/stats.csv"]);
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
