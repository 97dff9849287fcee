"""Disks that ignore case, have no locks or hard links, will not let go of a file, or report a full quota late."""

import errno
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, biomat, files

SWEEP = "sweep --rule yellowstone,classic --size 12 --iters 10 --replicates 40 --seed 7 --threads 1"
# Lustre without flock, NFS without its lock daemon, Cray's DVS, and Lustre with locks local to a node.
BROKEN_LOCKS = [errno.ENOSYS, errno.ENOLCK, 524, 0]


@pytest.mark.parametrize("name", ["memo.md", "Final.csv", "RUN.JSON", "Iteration_001.PNG"])
def test_a_file_in_another_case_is_in_the_way_where_the_disk_ignores_case(disk, name):
    disk(ignores_case=True)
    Path("o").mkdir()
    Path("o", name).write_text("mine")
    refused = biomat("--seed 1 --out o", check=False)
    assert refused.returncode == 1 and f"{name} is in the way" in refused.stderr
    assert files("o") == {name: b"mine"}
    biomat("--seed 1 --out o --force")
    assert files("o")[name.replace(".", ".backup-1.")] == b"mine"
    biomat("--seed 2 --out O")


def test_a_file_in_another_case_is_left_alone_where_case_counts():
    Path("o").mkdir()
    Path("o/Final.csv").write_text("mine")
    for _ in range(2):
        biomat("--seed 1 --out o --memo o/memo.md --save o/Stats.csv")
    assert Path("o/Final.csv").read_text() == "mine"
    assert {"final.csv", "memo.md", "Stats.csv", "stats.csv"} <= files("o").keys()


@pytest.mark.parametrize(
    "flags", ["--save o/Final.csv", "--save O/final.csv", "--memo o/Stats.csv", "--memo b.txt --save B.txt", "--memo O"]
)
def test_two_outputs_that_the_disk_takes_for_one_are_refused(disk, flags):
    disk(ignores_case=True)
    assert biomat(f"--seed 1 --out o {flags}", check=False).returncode == 2
    assert list(Path().iterdir()) == []


def test_a_memo_named_in_another_case_is_the_folders_own(disk):
    disk(ignores_case=True)
    for seed in [1, 2]:
        biomat(f"--seed {seed} --out o --memo O/memo.md")
    assert "--seed 2" in Path("o/MEMO.md").read_text()
    assert not any("backup" in name for name in files())


@pytest.mark.parametrize("links", [{}, {"no_links": True}], ids=["links", "no-links"])
@pytest.mark.parametrize("name", ["stats.csv", "run.json", "MEMO.md", "iteration_005.png"])
def test_a_file_that_is_open_elsewhere_leaves_the_old_run_whole(disk, monkeypatch, name, links):
    biomat("--seed 1 --iters 5")
    Path("output/final.csv").write_text("mine")
    before = files()
    disk(busy=name, **links)
    failed = biomat("--init glider --save b.csv --force", check=False)
    assert failed.returncode == 1 and name in failed.stderr and "close it" in failed.stderr
    assert files() == before
    monkeypatch.delenv("DISK_BUSY")
    biomat("--init glider --save b.csv --force")


@pytest.mark.parametrize("call", ["fsync", "close"])
@pytest.mark.parametrize(
    ("flags", "full"),
    [
        ("--seed 2", "biomat-draft"),
        ("--seed 2", "MEMO.md"),
        ("--seed 2", "run.json"),
        ("--seed 2 --iters 200 --emit plots", "iteration_001"),
        ("--seed 2 --emit none --save b.csv --force", "b.csv"),
        ("check b.csv --seed 2 --diff d.png", "d.png"),
        ("measure a.csv --out output --force", "measures.csv"),
        ("fit a.csv b.csv --out output --force", "rule.csv"),
        ("sweep --seed 1 --out output --force", "sweep.json"),
    ],
)
def test_a_quota_that_is_reported_late_leaves_the_old_files_whole(disk, call, flags, full):
    biomat("--seed 1 --iters 2 --emit none --save a.csv")
    biomat("--seed 1 --save b.csv")
    biomat("check b.csv --seed 1 --diff d.png")
    before = files()
    disk(full=full, tells=call)
    failed = biomat(flags, check=False)
    assert failed.returncode == 1 and "free some space" in failed.stderr
    assert files() == before


@pytest.mark.parametrize("call", ["fsync", "close"])
@pytest.mark.parametrize("begun", [False, True])
def test_a_share_that_did_not_reach_the_disk_is_not_called_done(disk, monkeypatch, call, begun):
    if begun:
        biomat(f"{SWEEP.replace('40', '2')} --shard 0/1")
    disk(full=".log", tells=call)
    failed = biomat(f"{SWEEP} --shard 0/1", check=False)
    assert failed.returncode == 1 and "0-of-1.log" in failed.stderr and "done" not in failed.stdout
    monkeypatch.delenv("DISK_FULL")
    biomat(SWEEP)
    biomat(f"{SWEEP} --out roomy")
    assert Path("sweep/runs.csv").read_bytes() == Path("roomy/runs.csv").read_bytes()


def test_every_draft_is_on_the_disk_before_the_first_rename_and_the_folders_after_the_last():
    command = [PROGRAM, "--seed", "1", "--iters", "150", "--save", "boards/b.csv"]
    subprocess.run(["strace", "-fy", "-o", "trace", "--trace=fsync,/^rename", *command], check=True)
    before, *renames, after = re.split(r'rename\w*\([^"]*"([^"]*)"', Path("trace").read_text())
    drafts = {Path(name).absolute() for name in renames[::2]}

    def synced(trace):
        return set(map(Path, re.findall(r"fsync\(\d+<(.*?)>", trace)))

    assert len(drafts) > 150 and drafts <= synced(before)
    assert synced(after) == {Path(name).absolute() for name in [".", "output", "boards"]}


@pytest.mark.parametrize(
    "traits", [{"no_links": True}, {"no_fsync": True}, *({"flock": error} for error in BROKEN_LOCKS)], ids=str
)
def test_every_command_writes_the_same_without_locks_links_or_fsync(disk, monkeypatch, traits):
    def write_everything_twice(folder):
        Path(folder).mkdir()
        with monkeypatch.context() as inside:
            inside.chdir(folder)
            for flags in 2 * ["--seed 1 --save b.csv", "check b.csv --seed 1 --diff d.png", SWEEP]:
                biomat(flags)
        return files(folder)

    usual = write_everything_twice("usual")
    disk(**traits)
    assert write_everything_twice("odd") == usual


def test_of_two_runs_that_no_lock_keeps_apart_one_stays_whole(disk):
    disk(flock=0)
    flags = "--seed 1 --size 500 --iters 9999 --emit plots,stats"
    first = subprocess.Popen([PROGRAM, *flags.split()], stderr=subprocess.PIPE, text=True)
    while first.poll() is None and not any(Path("output").rglob("*.png*")):
        time.sleep(0.01)
    first.send_signal(signal.SIGSTOP)
    try:
        biomat("--seed 2 --emit plots,stats")
        second = files()
    finally:
        first.send_signal(signal.SIGCONT)
    assert "another biomat took the folder over" in first.communicate()[1]
    assert files() == second


def test_eight_shards_at_once_need_no_lock(disk):
    def tables(folder):
        return [Path(folder, name).read_bytes() for name in ["runs.csv", "summary.csv"]]

    biomat(f"{SWEEP} --out unsharded")
    for attempt in range(50):
        disk(flock=BROKEN_LOCKS[attempt % 4])
        commands = [[PROGRAM, *shlex.split(f"{SWEEP} --quiet --shard {i}/8 --out {attempt}")] for i in range(8)]
        shards = [subprocess.Popen(command) for command in commands]
        assert [shard.wait() for shard in shards] == 8 * [0], attempt
        biomat(f"sweep --merge --out {attempt}")
        assert tables(str(attempt)) == tables("unsharded"), attempt
        assert list(Path(str(attempt)).glob(".*")) == []
