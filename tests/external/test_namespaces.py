"""A real Slurm cluster and a really full disk, each in a private namespace."""

import os
import subprocess
from pathlib import Path

from conftest import PROGRAM, biomat, skip_loudly

SWEEP = "sweep --rule yellowstone,classic --density 0.3:0.7:0.2 --size 40 --iters 30 --replicates 300 --seed 5"


def run_unshared(capsys, kind, script, *wrapper):
    if os.geteuid() != 0 or subprocess.run(["unshare", kind, "true"]).returncode != 0:
        skip_loudly(capsys, f"`unshare {kind}` is not permitted here, so this check did not run")
    command = ["unshare", kind, *wrapper, "bash", "-euxc", script]
    subprocess.run(command, check=True, timeout=400, env={**os.environ, "biomat": str(PROGRAM)})


def assert_same_tables_as_one_thread(folder):
    biomat(f"{SWEEP} --threads 1 --out alone")
    for name in ["runs.csv", "summary.csv"]:
        assert Path(folder, name).read_bytes() == Path("alone", name).read_bytes()


def test_a_slurm_array_with_a_cancelled_task_is_resubmitted(capsys):
    out = "it's 100%a"
    script = f"""
        submit() {{ "$biomat" {SWEEP} --out "{out}" --slurm --tasks 4 --partition short --time 5 --author A "$@"; }}
        drain() {{ while [ -n "$(squeue -h)" ]; do sleep 0.3; done; }}
        submit --sbatch=--hold --throttle 2 | tee first
        squeue -h -o %i > queue
        array=$(grep -oP 'job array \\K\\d+' first)
        scancel "${{array}}_2"
        scontrol release "$array,$(grep -oP 'merge as job \\K\\d+' first)"
        drain
        cp "{out}/slurm/merge.log" first-merge
        submit > second
        drain
    """
    run_unshared(capsys, "--net", script, Path(__file__).with_name("cluster.sh"))
    assert "Submitted 4 shares" in Path("first").read_text()
    assert "_[0-3%2]" in Path("queue").read_text()
    assert "share 2/4 is missing" in Path("first-merge").read_text()
    assert "Submitted 1 share " in Path("second").read_text()
    assert "**From:** A " in Path(out, "MEMO.md").read_text()
    assert_same_tables_as_one_thread(out)


def test_a_sweep_resumes_after_the_disk_fills(capsys):
    script = f"""
        mkdir disk && mount -t tmpfs -o size=100k tmpfs disk
        for size in 600k 20m; do
            "$biomat" {SWEEP} --out disk/sweep 2>> complaints || true
            mount -o remount,size=$size disk
        done
        "$biomat" {SWEEP} --out disk/sweep
        cp -r disk/sweep finished
    """
    run_unshared(capsys, "--mount", script)
    assert Path("complaints").read_text().count("free some space") == 2
    assert_same_tables_as_one_thread("finished")
