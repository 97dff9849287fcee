//! Kills, full disks, closed pipes, odd paths and too little memory.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::sandbox::{PROGRAM, Ran, Sandbox, eventually};
use crate::sweep::{SWEEP, tables};

const SIGINT: i32 = 2;
const SIGTERM: i32 = 15;
const ENDLESS: &str = "--seed 2 --size 500 --iters 1000000000000 --every 1000000000000";

/// Runs biomat under a shell's `ulimit`.
fn limited(here: &Sandbox, limit: &str, flags: &str) -> Ran {
    // Otherwise glibc reserves 64 MB of addresses for a second thread, in a race with the first.
    let script = format!("ulimit {limit}; MALLOC_ARENA_MAX=1 exec \"$0\" {flags}");
    here.launcher("sh").args(["-c", &script, PROGRAM]).output().unwrap().into()
}

/// Checks that it dies of the signal, without which a shell's loop would go on. Returns its last words.
#[track_caller]
fn stop(child: Child, signal: i32) -> String {
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(signal));
    Ran::from(output).stderr
}

#[test]
fn after_a_kill_at_any_moment_every_file_is_whole_and_the_next_run_works() {
    let runs = ["--seed 1 --iters 12", "--seed 2 --iters 7"];
    let began = Instant::now();
    let whole = runs.map(|flags| {
        let alone = Sandbox::new();
        alone.run(flags).succeeds();
        alone.files("")
    });
    let usual = began.elapsed() / 2;

    let here = Sandbox::new();
    for attempt in 0..60 {
        let mut child = here.spawn(runs[attempt % 2]);
        if attempt % 3 == 0 {
            // The moment of replacing the files is too short to hit by chance.
            while !here.path("output/.biomat-journal").exists() && child.try_wait().unwrap().is_none() {}
            std::thread::sleep(Duration::from_micros(5 * attempt as u64));
        } else {
            std::thread::sleep(usual.mul_f64(attempt as f64 / 50.0));
        }
        child.kill().unwrap();
        assert_eq!(Ran::from(child.wait_with_output().unwrap()).stderr, "");
        for (name, bytes) in here.files("").iter().filter(|(name, _)| !name.contains(".biomat-")) {
            assert!(
                whole.iter().any(|files| files.get(name) == Some(bytes)),
                "{name} after attempt {attempt}"
            );
        }
    }
    here.run(runs[0]).succeeds();
    assert!(here.files("") == whole[0]);
}

#[test]
fn ctrl_c_and_a_second_run_leave_the_folder_as_it_was() {
    let here = Sandbox::new();
    here.run("--seed 1").succeeds();
    let before = here.files("");
    let first = here.spawn(ENDLESS);
    assert!(eventually(|| here.path("output/.biomat-staging").exists()));
    let second = here.run("--seed 3");
    assert!(stop(first, SIGINT).contains("interrupted"));
    second.fails(1, "another biomat is writing in output");
    assert!(here.files("") == before);
}

#[test]
fn ctrl_c_stops_a_sweep_even_inside_one_long_run() {
    let here = Sandbox::new();
    let sweep = here.spawn("sweep --synchrony 0.5 --iters 1000000000000");
    assert!(eventually(|| here.path("sweep/shares/0-of-1.log").exists()));
    assert!(stop(sweep, SIGINT).contains("same command"));
}

#[test]
fn it_dies_of_either_signal_whether_or_not_it_has_anything_to_tidy() {
    for signal in [SIGINT, SIGTERM] {
        let here = Sandbox::new();
        let run = here.spawn(ENDLESS);
        assert!(eventually(|| here.path("output/.biomat-staging").exists()));
        stop(run, signal);
        assert!(here.names("").is_empty());

        let mut game = here.command("torus").stdin(Stdio::piped()).spawn().unwrap();
        let _keyboard = game.stdin.take();
        game.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        stop(game, signal);
    }
}

#[test]
fn ctrl_c_stops_a_shells_loop() {
    let here = Sandbox::new();
    let script = format!("for flags in '{ENDLESS}' '--out next'; do \"$0\" $flags; done");
    let shell = here.launcher("bash").args(["-c", &script, PROGRAM]).process_group(0).spawn().unwrap();
    assert!(eventually(|| here.path("output/.biomat-staging").exists()));
    // As a terminal does, this signals the shell and the program alike.
    Command::new("bash").args(["-c", &format!("kill -INT -- -{}", shell.id())]).status().unwrap();
    shell.wait_with_output().unwrap();
    assert!(here.names("").is_empty());
}

#[test]
fn a_full_disk_loses_nothing() {
    let here = Sandbox::new();
    here.run("--seed 1").succeeds();
    let before = here.files("");
    for blocks in [0, 20, 400] {
        limited(&here, &format!("-f {blocks}"), "--seed 2 --save board.csv").fails(1, "free some space");
        assert!(here.files("") == before, "{blocks} blocks");
    }

    limited(&here, "-f 100", SWEEP).fails(1, "free some space");
    assert!(here.run(SWEEP).stderr.contains("resuming"));
    here.run(&format!("{SWEEP} --out roomy")).succeeds();
    assert!(tables(&here, "sweep") == tables(&here, "roomy"));
}

#[test]
fn a_read_only_folder_is_refused_before_the_work() {
    let here = Sandbox::new();
    here.launcher("cp").args([PROGRAM, "biomat"]).status().unwrap();
    let set_mode = |mode| std::fs::set_permissions(here.path(""), PermissionsExt::from_mode(mode)).unwrap();
    set_mode(0o555);
    for flags in [ENDLESS, &format!("{ENDLESS} --emit none --save board.csv"), "sweep"] {
        let mut command = here.launcher(here.path("biomat"));
        // Permissions do not bind root, so root runs it as nobody.
        if here.path("biomat").metadata().unwrap().uid() == 0 {
            command.uid(65534);
        }
        Ran::from(command.args(flags.split(' ')).output().unwrap()).fails(1, "check the permissions");
    }
    set_mode(0o755);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let here = Sandbox::new();
    here.write("answers", "1\n".to_string() + &"y\n".repeat(1000));
    for flags in
        ["--init glider", "--seed 1 --json", "sweep", "patterns", "completions zsh", "man", "torus", "--help"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let answers = Stdio::from(std::fs::File::open(here.path("answers")).unwrap());
        let status = here
            .command(flags)
            .stdin(answers)
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(0), "{flags}");
    }
}

#[test]
fn paths_may_hold_spaces_quotes_and_accents() {
    let here = Sandbox::new();
    let out = "Café \"d'été\" (100%) $HOME `x`";
    here.run_with("--init glider --memo memo.md --out", &[out]).succeeds();
    let (memo, stats) = (here.read("memo.md"), here.read(&format!("{out}/stats.csv")));
    assert!(memo.contains(
        "](Caf%C3%A9%20%22d%27%C3%A9t%C3%A9%22%20%28100%25%29%20%24HOME%20%60x%60/iteration_003.png)"
    ));

    let command = memo.split("```sh\nbiomat ").nth(1).unwrap().lines().next().unwrap();
    limited(&here, "-c 0", command).succeeds();
    assert_eq!(here.read("output/stats.csv"), stats);
}

#[test]
fn under_a_memory_cap_each_limit_gets_a_message() {
    let here = Sandbox::new();
    here.write("claims.rle", "x = 4, y = 3, rule = B3/S23\n4294967298o!\n");
    here.write("torus.rle", "x = 1, y = 1, rule = B3/S23:T65536\no!");
    std::fs::File::create(here.path("huge.csv")).unwrap().set_len((4 << 30) + 1).unwrap();
    std::fs::File::create(here.path("large.csv")).unwrap().set_len(1 << 30).unwrap();
    here.launcher("sh").args(["-c", "head -c 70000000 /dev/zero | gzip -1 > bomb.gz"]).status().unwrap();
    for (side, name) in [(16_000, "wide.png"), (17_000, "bomb.png")] {
        let mut encoder = png::Encoder::new(std::fs::File::create(here.path(name)).unwrap(), side, side);
        encoder.set_depth(png::BitDepth::One);
        encoder.write_header().unwrap().write_image_data(&vec![0; (side * side / 8) as usize]).unwrap();
    }
    let inputs = std::fs::read_dir(here.path("")).unwrap().count();

    for (flags, message) in [
        ("--size 65536", "not enough memory for a board of 65536 x 65536"),
        ("--size 4096x1048576", "not enough memory"),
        ("--init claims.rle", "past the limit"),
        ("--init torus.rle", "not enough memory"),
        ("--init huge.csv", "4 GiB"),
        ("--init large.csv", "more memory"),
        ("--init bomb.gz", "64 MiB"),
        ("--init wide.png", "not enough memory"),
        ("--init bomb.png", "past the limit"),
    ] {
        limited(&here, "-v 100000", &format!("{flags} --threads 1")).fails(1, message);
        assert_eq!(std::fs::read_dir(here.path("")).unwrap().count(), inputs, "{flags}");
    }
    limited(&here, "-v 100000", "sweep --size 65536 --threads 1").fails(1, "not enough memory");
    limited(&here, "-v 100000", "--seed 1 --threads 1").succeeds();
}

#[test]
fn under_a_memory_cap_a_board_is_saved_or_gets_a_message() {
    let here = Sandbox::new();
    let flags = "--size 10000 --iters 0 --seed 1 --threads 1 --emit none";
    // The least cap, to the megabyte, under which the run itself fits.
    let caps: Vec<String> = (30..200).map(|megabytes| format!("-v {megabytes}000")).collect();
    let least = caps.partition_point(|cap| limited(&here, cap, flags).status != Some(0));
    limited(&here, &caps[least + 1], &format!("{flags} --save big.png")).fails(1, "not enough memory");
    assert!(here.names("").is_empty());
    limited(&here, &caps[least + 1], &format!("{flags} --save big.npy")).succeeds();
    limited(&here, &caps[least + 60], &format!("{flags} --save big.png")).succeeds();
}

#[test]
fn millions_of_patches_are_listed_under_a_memory_cap() {
    const SIDE: usize = 4096;
    let here = Sandbox::new();
    let rows = (0..SIDE).flat_map(|row| [if row % 2 == 0 { 0xaa } else { 0x55 }; SIDE / 8]);
    let header = format!("P4 {SIDE} {SIDE}\n");
    std::fs::write(here.path("c.pbm"), Vec::from_iter(header.bytes().chain(rows))).unwrap();
    limited(&here, "-v 460800", "measure c.pbm --out out --threads 2").succeeds();
    let table = BufReader::new(std::fs::File::open(here.path("out/patches.csv")).unwrap());
    let (patches, last) = table.lines().map(Result::unwrap).enumerate().last().unwrap();
    assert_eq!((patches, &last[..]), (SIDE * SIDE / 2, "c.pbm,8388608,1,4,4095.0,4095.0,1"));
}
