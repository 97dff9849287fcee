//! Nothing is lost.

use crate::sandbox::Sandbox;

fn after_a_run() -> Sandbox {
    let here = Sandbox::new();
    here.run("--seed 1 --iters 5").succeeds();
    here
}

/// The run is refused and changes nothing. With `--force`, the file survives as `backup`.
#[track_caller]
fn assert_protected(here: &Sandbox, flags: &str, name: &str, backup: &str) {
    let before = here.files("");
    here.run(flags).fails(1, "--force");
    assert!(here.files("") == before);
    here.run(&format!("{flags} --force")).succeeds();
    assert!(here.files("")[backup] == before[name]);
    here.run(flags).succeeds();
}

#[test]
fn a_rerun_replaces_the_last_run_and_nothing_else() {
    let (here, fresh) = (after_a_run(), Sandbox::new());
    here.run("--init glider --save output/mine.rle").succeeds();
    here.write("output/notes.txt", "mine");
    for sandbox in [&here, &fresh] {
        sandbox.run("--seed 2 --iters 1").succeeds();
    }
    let mut files = here.files("");
    assert!(files.remove("output/notes.txt").is_some() && files.remove("output/mine.rle").is_some());
    assert!(files == fresh.files(""));
}

#[test]
fn edited_and_foreign_files_stop_the_run() {
    for (name, backup) in [
        ("MEMO.md", "MEMO.backup-1.md"),
        ("output/stats.csv", "output/stats.backup-1.csv"),
        ("output/iteration_005.png", "output/iteration_005.backup-1.png"),
        ("output/iteration_999.png", "output/iteration_999.backup-1.png"),
        ("output/run.json", "output/run.backup-1.json"),
    ] {
        let here = after_a_run();
        here.write(name, [here.files("").remove(name).unwrap_or_default(), b"my note".to_vec()].concat());
        assert_protected(&here, "--seed 2", name, backup);
    }
}

#[test]
fn backups_are_numbered() {
    let here = Sandbox::new();
    for number in 1..=2 {
        here.write("MEMO.md", format!("draft {number}"));
        assert_protected(&here, "--seed 2", "MEMO.md", &format!("MEMO.backup-{number}.md"));
    }
    assert_eq!(here.read("MEMO.backup-1.md"), "draft 1");
}

#[test]
fn a_save_target_is_replaced_only_by_its_own_contents() {
    for extension in ["csv", "npy", "rle", "cells", "txt", "png"] {
        let here = Sandbox::new();
        let name = format!("board.{extension}");
        here.run(&format!("--seed 1 --emit stats --save {name}")).succeeds();
        assert_protected(
            &here,
            &format!("--seed 2 --emit stats --save {name}"),
            &name,
            &format!("board.backup-1.{extension}"),
        );
    }
}

#[test]
fn harmless_acts_need_no_force() {
    let here = after_a_run();
    for (name, bytes) in here.files("") {
        String::from_utf8(bytes).into_iter().for_each(|text| here.write(&name, text.replace('\n', "\r\n")));
    }
    here.run("--seed 2").succeeds();
    std::fs::remove_file(here.path("output/iteration_001.png")).unwrap();
    here.run("--seed 3").succeeds();
    std::fs::remove_dir_all(here.path("output")).unwrap();
    here.run("--seed 4").succeeds();
    assert!(here.names("").iter().all(|name| !name.contains("backup")));
}

#[test]
fn a_run_json_that_names_a_users_files_deletes_none_of_them() {
    use sha2::{Digest, Sha256};
    let sha256 =
        |text: &str| Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let here = Sandbox::new();
    let mine = ["thesis.txt", "output/notes.txt"];
    mine.iter().for_each(|name| here.write(name, "mine"));
    let names = ["../thesis.txt".into(), "notes.txt".into(), here.path("thesis.txt")];
    let files =
        serde_json::json!(names.map(|name| serde_json::json!({"name": name, "sha256": sha256("mine")})));
    let unsealed =
        format!(r#"{{"format_version": 1, "biomat_version": "1.0.0", "files": {files}, "checksum": ""#);
    here.write(
        "output/run.json",
        format!("{unsealed}biomat-sha256:{}\"}}", sha256(&format!("{unsealed}\"}}"))),
    );

    here.run("--seed 1").succeeds();
    assert!(mine.iter().all(|name| here.read(name) == "mine"));
}

#[test]
fn a_run_and_a_sweep_do_not_share_a_folder() {
    let here = after_a_run();
    here.run("sweep --out output --seed 1").fails(1, "holds a single run");
    here.run("sweep --seed 1").succeeds();
    here.run("--out sweep --seed 1").fails(1, "holds a sweep");
    here.run("--out sweep --seed 1 --force").succeeds();
    here.run("--out sweep --seed 2").succeeds();
    assert!(here.path("sweep/runs.backup-1.csv").exists());
}

/// Two boards, a run in `run`, a fit with a forecast in `f`, and a sweep from a file in `sweep`.
fn with_work_of_each_kind() -> Sandbox {
    let here = Sandbox::new();
    for (iters, name) in [(1, "a"), (2, "b")] {
        here.run(&format!("--rule spread --seed 1 --iters {iters} --emit none --save {name}.csv")).succeeds();
    }
    here.run("--seed 42 --out run").succeeds();
    here.run("fit a.csv b.csv --forecast 3 --out f").succeeds();
    here.run("sweep --init a.csv --seed 1 --replicates 2").succeeds();
    here
}

#[test]
fn other_work_is_not_set_aside_for_a_job_that_fails() {
    let here = with_work_of_each_kind();
    let before = here.files("");
    for flags in [
        "measure missing.csv --out run",
        "fit a.csv missing.csv --out sweep",
        "sweep --merge --out run",
        "--seed 1 --size 40 --growth 0.5 --until-settled --iters 10001 --every 1 --out f",
    ] {
        assert_ne!(here.run(&format!("{flags} --force")).status, Some(0), "{flags}");
        assert!(here.files("") == before, "{flags}");
    }
}

#[test]
fn an_input_among_the_old_files_stays_where_it_is() {
    let made = with_work_of_each_kind().files("");
    for (flags, input) in [
        ("measure run/final.csv --out run --force", "run/final.csv"),
        ("fit a.csv run/final.csv --out run --force", "run/final.csv"),
        ("sweep --init run/final.csv --seed 1 --replicates 2 --out run --force", "run/final.csv"),
        ("--init run/final.csv --emit stats --out run", "run/final.csv"),
        ("fit a.csv b.csv --habitat f/forecast.csv --out f", "f/forecast.csv"),
        ("--rule f/rule.csv --seed 1 --emit stats --out f --force", "f/rule.csv"),
        ("measure sweep/copies/start.npy --out sweep --force", "sweep/copies/start.npy"),
        ("sweep --mask sweep/copies/start.npy --replicates 2 --force", "sweep/copies/start.npy"),
    ] {
        let here = Sandbox::new();
        made.iter().for_each(|(name, bytes)| here.write(name, bytes));
        for flags in [flags, &flags.replace(" --force", "")] {
            here.run(flags).succeeds();
            assert!(here.files("").get(input) == Some(&made[input]), "{flags}");
        }
    }
}

#[test]
fn an_input_that_a_result_replaces_is_kept_as_a_backup() {
    let here = with_work_of_each_kind();
    here.run("measure a.csv").succeeds();
    for (flags, input, backup) in [
        (
            "fit a.csv b.csv --habitat f/forecast.csv --forecast 1 --out f",
            "f/forecast.csv",
            "f/forecast.backup-1.csv",
        ),
        (
            "measure measure/boards/a.png --mask b.csv",
            "measure/boards/a.png",
            "measure/boards/a.backup-1.png",
        ),
    ] {
        let before = here.files("");
        here.run(flags).succeeds();
        let after = here.files("");
        assert!(after[input] != before[input] && after[backup] == before[input], "{flags}");
    }
}

#[test]
fn a_long_run_is_not_done_just_to_refuse_its_save_target() {
    let here = Sandbox::new();
    here.run("--seed 1 --emit none --save board.csv").succeeds();
    here.run("--seed 1 --iters 1000000000000 --emit none --save board.csv").fails(1, "--force");
}

#[test]
fn a_growing_pattern_is_not_followed_just_to_refuse_its_save_target() {
    let here = Sandbox::new();
    here.write("ex.rle", "mine");
    for length in ["--iters 100000 --every 50000", "--iters 100000000 --until-settled --rule B2/S"] {
        here.run(&format!("--init r-pentomino {length} --save ex.rle")).fails(1, "ex.rle already exists");
        assert_eq!(here.names(""), ["ex.rle"]);
    }
}

#[test]
fn a_short_run_may_save_the_same_board_again_with_no_record_of_it() {
    for flags in [
        "--seed 1",
        "--seed 1 --until-settled --iters 1000000000000",
        "--init glider --iters 20000",
        "--init glider --iters 20000 --until-settled",
        "--init r-pentomino --iters 1200",
    ] {
        let here = Sandbox::new();
        (0..2).for_each(|_| _ = here.run(&format!("{flags} --emit none --save board.rle")).succeeds());
        assert_eq!(here.names(""), ["board.rle"]);
    }
}

#[test]
fn a_long_run_may_save_the_same_board_again_but_not_from_another_start() {
    let here = Sandbox::new();
    let flags = "--size 1024 --edges torus --iters 55000 --every 55000 --emit stats --save board.rle";
    (0..2).for_each(|_| _ = here.run(&format!("--init glider {flags}")).succeeds());
    here.run(&format!("--init acorn {flags}")).fails(1, "board.rle already exists");
}

#[test]
fn a_read_only_file_is_in_the_way() {
    for (flags, name, backup) in [
        ("--seed 1", "MEMO.md", "MEMO.backup-1.md"),
        ("--seed 1", "output/stats.csv", "output/stats.backup-1.csv"),
        ("--seed 1", "output/run.json", "output/run.backup-1.json"),
        ("--seed 1 --emit none --save b.csv", "b.csv", "b.backup-1.csv"),
        ("check mine.csv --seed 1 --diff d.png", "d.png", "d.backup-1.png"),
        ("sweep --seed 1", "sweep/sweep.json", "sweep/sweep.backup-1.json"),
        ("sweep --seed 1 --slurm --tasks 2 --dry-run", "sweep/slurm/job.sh", "sweep/slurm/job.backup-1.sh"),
    ] {
        let here = Sandbox::new();
        here.run("--seed 1 --emit none --save mine.csv").succeeds();
        here.run(flags).succeeds();
        let mut permissions = here.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(here.path(name), permissions).unwrap();
        here.run(flags).fails(1, "it is read-only");
        assert_protected(&here, flags, name, backup);
    }
}

#[test]
fn a_path_that_cannot_become_a_file_is_refused_before_the_work() {
    let here = Sandbox::new();
    here.run("--seed 1 --out o").succeeds();
    let before = here.files("");
    for (flags, cause) in [
        ("--seed 2 --out o --memo notes/", "is a folder"),
        ("--seed 2 --out o --memo notes/.", "is a folder"),
        ("--seed 2 --out o --memo o/MEMO.md/", "is a folder"),
        ("--seed 2 --out o --memo o/start.rle/memo.md", "a name that biomat uses"),
        ("--seed 2 --out o --save board.csv/", "is a folder"),
        ("--seed 2 --out o --save b.csv --memo b.csv/memo.md", "is a folder"),
        ("--seed 2 --out o --save notes/b.csv --memo notes", "a name that biomat uses"),
        ("check o/final.csv --seed 1 --diff d.png/", "such as diff.png"),
        ("sweep --memo notes/", "is a folder"),
        ("sweep --memo sweep/shares", "a name that biomat uses"),
    ] {
        here.run(flags).fails(2, cause);
        assert!(here.files("") == before, "{flags}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_among_the_outputs_is_never_written_through() {
    let here = after_a_run();
    let contents = here.read("output/stats.csv");
    here.write("elsewhere/kept.csv", &contents);
    std::fs::remove_file(here.path("output/stats.csv")).unwrap();
    let link =
        |target: &str, name: &str| std::os::unix::fs::symlink(here.path(target), here.path(name)).unwrap();
    link("elsewhere/kept.csv", "output/stats.csv");
    here.run("--seed 2").fails(1, "stats.csv is in the way");
    link("elsewhere/kept.csv", ".MEMO.md.biomat-draft");
    link("elsewhere", "output/.biomat-staging");
    here.run("--seed 2 --force").succeeds();
    assert_eq!(here.read("elsewhere/kept.csv"), contents);
    assert!(
        here.path("output/stats.backup-1.csv").is_symlink() && !here.path("output/stats.csv").is_symlink()
    );
}
