//! What `--slurm` asks of `sbatch`, here a stand-in. A real cluster is in `tests/external`.

use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{Ran, Sandbox};

/// Submits a sweep to an `sbatch` that logs its arguments in `calls`, and then runs `script`.
fn submit(here: &Sandbox, script: &str, flags: &str) -> Ran {
    here.write("bin/sbatch", format!("#!/bin/sh\necho \"$*\" >> calls\n{script}\n"));
    std::fs::set_permissions(here.path("bin/sbatch"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = here.command(&format!("sweep --seed 1 --slurm --tasks 4 {flags}"));
    command.env("PATH", here.path("bin")).output().unwrap().into()
}

#[test]
fn the_throttle_limits_the_array_and_other_options_reach_both_jobs() {
    let here = Sandbox::new();
    submit(&here, "echo 77", "--throttle 2 --sbatch=--acctg-freq=0 --sbatch=-Aown").succeeds();
    let calls = here.read("calls");
    let (array, merge) = calls.split_once('\n').unwrap();
    assert!(array.contains("--acctg-freq=0 -Aown --array=0-3%2 "), "{array}");
    assert!(merge.contains("--acctg-freq=0 -Aown --dependency=afterany:77 ") && !merge.contains("--array"));
}

#[test]
fn a_refused_merge_names_the_queued_array_and_a_command_that_merges_it() {
    let here = Sandbox::new();
    let script = "case $* in *merge) echo QOSMaxSubmitJobPerUserLimit >&2; exit 1;; esac; echo '77;cluster'";
    let ran = submit(&here, script, "--author Ann");
    let command = ran.stderr.split_once("run: biomat ").unwrap().1.to_string();
    assert!(ran.stderr.contains("QOSMaxSubmitJobPerUserLimit"));
    ran.fails(1, "queued as job array 77,");

    (0..4).for_each(|index| _ = here.run(&format!("sweep --seed 1 --shard {index}/4")).succeeds());
    here.run(&command).succeeds();
    assert!(here.read("sweep/MEMO.md").contains("Ann"));
}

#[test]
fn options_that_would_hide_the_job_number_are_refused_before_anything_is_queued() {
    let here = Sandbox::new();
    for option in [
        "--quiet",
        "--qui",
        "-Q",
        "-vQ",
        "-QH",
        "--test-only",
        "--test",
        "--help",
        "-h",
        "--usage",
        "--version",
        "-V",
        "--",
        ":",
    ] {
        submit(&here, "true", &format!("--sbatch={option}")).fails(2, "biomat's own options");
        assert_eq!(here.names(""), ["bin/sbatch"], "{option}");
    }
    submit(&here, "echo 77", "--sbatch=--qos=Quick --sbatch=-qQuick --sbatch=-vH --sbatch=--verbose")
        .succeeds();
}

#[test]
fn a_job_with_no_number_is_not_called_refused() {
    submit(&Sandbox::new(), "true", "").fails(1, "may have queued");
}
