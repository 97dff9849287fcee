//! `biomat sweep`: its tables, and every way of arriving at the same ones.

use crate::sandbox::{Sandbox, eventually};

pub const SWEEP: &str =
    "sweep --rule yellowstone,classic --density 0.3:0.5:0.1 --size 12 --iters 40 --seed 7";

pub fn tables(here: &Sandbox, folder: &str) -> [String; 2] {
    ["runs.csv", "summary.csv"].map(|name| here.read(&format!("{folder}/{name}")))
}

fn in_one_go(flags: &str) -> [String; 2] {
    let here = Sandbox::new();
    here.run(&format!("{flags} --threads 1")).succeeds();
    tables(&here, "sweep")
}

#[test]
fn two_thousand_seeds_have_numpys_mean_cover() {
    let here = Sandbox::new();
    here.run("sweep --size 20 --iters 3 --replicates 2000 --seed 0").succeeds();
    let row =
        here.column("sweep/summary.csv", "measure").iter().position(|measure| measure == "cover").unwrap();
    let value =
        |column| format!("{:.3}", here.column("sweep/summary.csv", column)[row].parse::<f64>().unwrap());
    assert_eq!([value("mean"), value("sd")], ["0.317", "0.046"]);
    assert!(
        here.read("sweep/MEMO.md").contains("seeds 0 to 1999")
            && here.read("sweep/MEMO.md").contains("next unused seed is 2000")
    );
}

#[test]
fn a_plain_command_reproduces_any_row() {
    let here = Sandbox::new();
    here.run("sweep --rule yellowstone,B36/S23 --synchrony 1,0.8 --size 6,9x70 --iters 101 --connectivity 8 --replicates 4 --seed 9").succeeds();
    let runs = here.read("sweep/runs.csv");
    assert_eq!(runs.lines().count(), 1 + 8 * 4);
    for row in runs.lines().skip(1) {
        let fields: Vec<&str> = row.splitn(13, ',').collect();
        let [rule, update, edges, synchrony, rows, cols, "", connectivity, _, seed, _, _, stats] = fields[..]
        else {
            panic!("{row}")
        };
        let model = format!("--rule {rule} --update {update} --edges {edges} --synchrony {synchrony}");
        here.run(&format!("{model} --size {rows}x{cols} --connectivity {connectivity} --seed {seed} --iters 101 --emit stats")).succeeds();
        assert_eq!(here.read("output/stats.csv").lines().last(), Some(stats));
    }
}

#[test]
fn threads_shares_and_extension_give_the_same_bytes() {
    let (here, expected) = (Sandbox::new(), in_one_go(SWEEP));
    here.run(&format!("{SWEEP} --threads 2 --out threads")).succeeds();

    here.run(&format!("{SWEEP} --replicates 37 --out extended")).succeeds();
    assert!(here.run(&format!("{SWEEP} --out extended")).stderr.contains("resuming"));

    let shards = [2, 0, 1, 0].map(|index| here.spawn(&format!("{SWEEP} --shard {index}/3 --out shared")));
    shards.into_iter().for_each(|mut shard| assert!(shard.wait().unwrap().success()));
    here.run("sweep --merge --out shared").succeeds();

    here.run(&format!("{SWEEP} --shard 1/4 --out mixed")).succeeds();
    here.run(&format!("{SWEEP} --out mixed")).succeeds();
    for folder in ["threads", "extended", "shared", "mixed"] {
        assert!(tables(&here, folder) == expected, "{folder}");
    }
}

#[test]
fn a_killed_sweep_resumes_with_the_seed_that_it_drew() {
    let here = Sandbox::new();
    let flags = "sweep --size 64 --iters 20 --replicates 8000";
    let stored = || here.path("sweep/shares/0-of-1.log").metadata().map_or(0, |metadata| metadata.len());
    for _ in 0..3 {
        let (before, mut sweep) = (stored(), here.spawn(flags));
        assert!(eventually(|| stored() > before + 20_000 || sweep.try_wait().unwrap().is_some()));
        sweep.kill().unwrap();
        sweep.wait().unwrap();
    }
    let seed = serde_json::from_str::<serde_json::Value>(&here.read("sweep/sweep.json")).unwrap()["settings"]
        ["seed"]
        .clone();
    assert!(here.run(flags).stderr.contains("resuming"));
    assert!(tables(&here, "sweep") == in_one_go(&format!("{flags} --seed {seed}")));
}

#[test]
fn two_copies_on_one_folder_do_not_corrupt_it() {
    let here = Sandbox::new();
    let flags = format!("{SWEEP} --replicates 1000");
    let outputs = [here.spawn(&flags), here.spawn(&flags)].map(|copy| copy.wait_with_output().unwrap());
    assert!(outputs.iter().all(|output| output.status.success()
        || String::from_utf8_lossy(&output.stderr).contains("another biomat")));
    assert!(tables(&here, "sweep") == in_one_go(&flags));
}

#[test]
fn merge_names_missing_and_damaged_shares() {
    let here = Sandbox::new();
    let shard = |index| drop(here.run(&format!("{SWEEP} --shard {index}/4")).succeeds());
    here.run("sweep --merge").fails(1, "no sweep.json");
    [0, 2].into_iter().for_each(shard);
    here.write("sweep/shares/2-of-4.log", here.read("sweep/shares/2-of-4.log").replacen(",40,", ",41,", 1));
    here.run("sweep --merge").fails(1, "shares 1/4 and 3/4 are missing; share 2/4 is unfinished or damaged");
    [1, 2, 3].into_iter().for_each(shard);
    here.run("sweep --merge --iters 41").fails(2, "disagree");
    here.run(&format!("{SWEEP} --merge")).succeeds();
    assert!(tables(&here, "sweep") == in_one_go(SWEEP));

    here.run("sweep --seed 8 --shard 1/4 --out other").succeeds();
    here.write("sweep/shares/1-of-4.log", here.read("other/shares/1-of-4.log"));
    here.run("sweep --merge").fails(1, "other settings");
}

#[test]
fn only_settings_that_change_results_need_force() {
    let here = Sandbox::new();
    here.run("sweep --density 0.1:0.2:0.1 --seed 1").succeeds();
    let runs = here.read("sweep/runs.csv");
    here.run("sweep --density 0.1,0.2 --edges skip --threads 1 --author Someone").succeeds();
    for change in ["--seed 2", "--iters 4", "--replicates 99", "--connectivity 8"] {
        here.run(&format!("sweep --density 0.1,0.2 {change}")).fails(1, "holds another sweep");
    }
    here.run("sweep --seed 2 --force").succeeds();
    assert_eq!(
        (here.read("sweep/runs.backup-1.csv"), here.column("sweep/runs.csv", "seed").len()),
        (runs, 100)
    );
}

#[test]
fn shares_outlive_a_damaged_sweep_json() {
    let here = Sandbox::new();
    here.write("sweep/shares/0-of-1.log", "mine");
    here.run("sweep --seed 1").succeeds();
    assert_eq!(here.read("sweep/shares/0-of-1.backup-1.log"), "mine");
    for (flags, resumes) in [("sweep --seed 1", true), ("sweep --seed 2", false)] {
        here.write("sweep/sweep.json", "{");
        here.run(flags).fails(1, "--force");
        let ran = here.run(&format!("{flags} --force"));
        assert_eq!((ran.status, ran.stderr.contains("resuming")), (Some(0), resumes));
    }
}

#[test]
fn a_change_of_update_order_within_a_synchrony_sweep_is_pointed_out() {
    let here = Sandbox::new();
    assert!(here.run("sweep --synchrony 0.9,1 --seed 1").stderr.contains("--update synchronous"));
    assert!(here.read("sweep/MEMO.md").contains("changes two things"));
}

#[test]
fn figures_follow_from_what_was_varied() {
    for (flags, figures) in [
        ("--replicates 1", &["covers.png"][..]),
        ("--density 0,1", &["curves.png"]),
        ("--size 1,2x3 --replicates 1", &["curves.png"]),
        ("--density 0:1:0.5 --edges skip,torus", &["curves.png", "heatmap.png"]),
        ("--density 0:1:0.1 --synchrony 0:1:0.1 --replicates 2", &["curves.png", "heatmap.png"]),
        ("--density 0:1:0.5 --size 4:7:1 --rule classic,B/S,B2/S", &["curves.png", "effects.png"]),
        ("--density 0:1:0.05 --size 1:14:1 --synchrony 0:1:0.1 --replicates 1", &["effects.png"]),
    ] {
        let here = Sandbox::new();
        here.run(&format!("sweep {flags}")).succeeds();
        assert_eq!(
            here.names("sweep").into_iter().filter(|name| name.ends_with(".png")).collect::<Vec<_>>(),
            figures
        );
        let memo = here.read("sweep/MEMO.md");
        assert!(
            figures.iter().all(|name| memo.contains(name))
                && !memo.contains("NaN")
                && !memo.contains(" 1 runs"),
            "{memo}"
        );
    }
}

#[test]
fn a_dry_run_counts_the_runs_or_writes_the_script() {
    let here = Sandbox::new();
    assert_eq!(
        here.run(&format!("{SWEEP} --dry-run")).succeeds(),
        "600 runs: 6 conditions x 100 replicates\n"
    );
    assert!(here.names("").is_empty());
    here.run(&format!("{SWEEP} --shard 1/4")).succeeds();
    here.run(&format!("{SWEEP} --slurm --tasks 4 --time 5:00 --sbatch --mem=1G --dry-run")).succeeds();
    let script = here.read("sweep/slurm/job.sh");
    let settings = here.read("sweep/sweep.json");
    here.run(&format!("{SWEEP} --replicates 999 --slurm --tasks 3 --dry-run")).succeeds();
    assert_eq!(here.read("sweep/sweep.json"), settings);
    assert!(
        script.contains("--time=5:00 --mem=1G --array=0,2-3") && script.contains("$SLURM_ARRAY_TASK_ID/4"),
        "{script}"
    );
}

#[test]
fn the_memo_opens_with_the_setting_that_matters_most() {
    let here = Sandbox::new();
    // With no iteration, only the density can matter.
    here.run("sweep --rule yellowstone,classic --density 0,0.5,1 --iters 0 --seed 1").succeeds();
    let memo = here.read("sweep/MEMO.md");
    assert!(
        memo.contains(
            "## Summary\n\nHow much ground a simulated mat covers depends most on the starting density."
        ),
        "{memo}"
    );
    assert!(memo.contains("by 100.0 for the starting density and 0.0 for the rule."), "{memo}");
}

/// The contact process lasts above a ratio of 1.649, and steps of a whole iteration lower that a little.
#[test]
fn the_memo_says_when_a_ratio_decides() {
    let here = Sandbox::new();
    here.run(
        "sweep --growth 0.05:0.5:0.05 --death 0.05:0.3:0.05 --size 48 --iters 200 --replicates 4 --seed 2",
    )
    .succeeds();
    let memo = here.read("sweep/MEMO.md");
    assert!(
        memo.contains("The ratio of the growth rate to the death rate decides")
            && memo.contains("a ratio of about 1.6."),
        "{memo}"
    );
    assert!(
        memo.contains("may still be dying")
            && memo.split("## Appendix").next().unwrap().split_whitespace().count() <= 900
    );
}

/// SciPy's `binomtest(0, 50).proportion_ci(method="wilson")` ends at 0.07134759913335872.
#[test]
fn spanning_has_wilsons_interval() {
    let here = Sandbox::new();
    here.run("sweep --density 0,1 --iters 0 --replicates 50 --seed 1").succeeds();
    let spanning = |column| -> Vec<f64> {
        here.column("sweep/summary.csv", column)
            .iter()
            .skip(11)
            .step_by(12)
            .map(|text| text.parse().unwrap())
            .collect()
    };
    let (low, high) = (spanning("ci95_low"), spanning("ci95_high"));
    assert_eq!((low[0], high[1]), (0.0, 1.0));
    assert!([high[0], 1.0 - low[1]].iter().all(|end| (end - 0.071_347_599_133_358_72).abs() < 1e-12));
}

#[test]
fn figures_come_as_svg_when_asked() {
    let here = Sandbox::new();
    here.run("sweep --density 0.2,0.6 --seed 1 --emit all,svg").succeeds();
    assert!(here.read("sweep/curves.svg").contains(">\nStarting density\n</text>"));
    here.run("sweep --merge").succeeds();
    assert!(!here.path("sweep/curves.svg").exists());
}
