"""Kills biomat at each call that renames, links or removes a file, and makes each such call fail."""

import os
import re
import shlex
import shutil
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from conftest import PROGRAM, biomat, files

CALLS = "/^(rename|unlink|link|rmdir)"
SWEEP = "sweep --density 0.4,0.6 --size 8 --replicates 6"
# Too costly to be computed ahead, so only a record can vouch for the saved file. Being all rim, it is brief.
LONG = "--seed 1 --size 2x100000 --iters 700000 --every 700000 --emit stats --save b.npy"


@dataclass
class Case:
    before: list[str]
    command: str
    mine: dict[str, str] = field(default_factory=dict)
    # Once this file is replaced the job is done, and the same command would start another.
    replaced_input: str | None = None
    # It keeps backups before the main change, and a failure of that change leaves them.
    sets_aside: bool = False
    disk: dict[str, bool] = field(default_factory=dict)


GLIDER = "x = 3, y = 3\nbo$2bo$3o!\n"
MAP = "1,0,1\n1,1,0.5\n1,1,1\n"
NO_MEMO = "--iters 1 --emit plots,stats,matrix,gif"
BOARDS = [f"--seed {seed} --size 8 --emit none --save {name}.csv" for seed, name in enumerate("ab")]
CASES = {
    "rerun": Case(["--seed 1 --size 8 --iters 2"], "--seed 2 --size 8 --iters 1"),
    "repeat": Case([f"--init acorn --size 30 {NO_MEMO}"], f"--init output/start.rle {NO_MEMO}"),
    "continue": Case(
        ["--seed 1 --emit stats,matrix"],
        "--init output/final.csv --emit stats,matrix",
        replaced_input="output/final.csv",
    ),
    "save": Case(["--seed 2 --emit stats,matrix"], LONG),
    "save-alone": Case([], "--seed 1 --emit none --save boards/b.csv"),
    "save-over-input": Case(
        [], "--init b.rle --emit stats --save b.rle --force", {"b.rle": GLIDER}, replaced_input="b.rle"
    ),
    "force": Case(
        ["--seed 1 --size 8 --iters 1 --emit plots,stats"],
        "--seed 2 --size 8 --iters 0 --save b.csv --force",
        {"MEMO.md": "my memo", "b.csv": "my board", "output/stats.csv": "my table", "output/start.rle": GLIDER},
    ),
    "force-over-sweep": Case([f"{SWEEP} --seed 1 --out output"], "--seed 2 --emit stats --force"),
    "no-links": Case(
        ["--init acorn --emit stats,matrix"], "--init output/start.rle --emit stats", disk={"no_links": True}
    ),
    "diff": Case(["--seed 1 --emit matrix"], "check output/final.csv --seed 1 --diff d.png --force", {"d.png": "mine"}),
    "maps": Case(
        ["--seed 1 --mask m.csv --habitat m.csv --emit stats"],
        "--seed 1 --mask output/site_mask.npy --habitat output/site_habitat.npy --emit stats,matrix",
        {"m.csv": MAP},
    ),
    "fit": Case(
        [*(f"--rule spread --seed 1 --iters {n} --emit none --save b{n}.csv" for n in (1, 2)), "fit b1.csv b2.csv"],
        "fit b1.csv b2.csv --forecast 1",
    ),
    "sweep-with-maps": Case([], "sweep --mask m.csv --replicates 6 --seed 1", {"m.csv": MAP}),
    "measure": Case(BOARDS, "measure a.csv b.csv --series"),
    "measure-again": Case([*BOARDS, "measure a.csv b.csv --series"], "measure b.csv b.csv --connectivity 8"),
    "measure-own-boards": Case(
        [*BOARDS, "measure a.csv b.csv"],
        "measure measure/boards/a.png --mask measure/boards/b.png",
        replaced_input="measure/boards/a.png",
    ),
    "forced-measure": Case(
        [*BOARDS, "measure a.csv"], "measure b.csv --force", {"measure/boards/a.png": "A", "measure/boards/b.png": "B"}
    ),
    "force-over-measure": Case([*BOARDS, "measure a.csv --out output"], "--seed 2 --emit stats --force"),
    "force-over-input": Case(
        ["--seed 1 --size 8 --emit stats,matrix"], "measure output/final.csv --out output --force"
    ),
    "stale-input": Case(["--seed 1 --emit stats,matrix"], "--init output/final.csv --emit stats"),
    "sweep": Case([], f"{SWEEP} --seed 1"),
    "extended-sweep": Case([f"{SWEEP} --seed 1"], f"{SWEEP}0"),
    "forced-sweep": Case([f"{SWEEP} --seed 1"], f"{SWEEP} --iters 4 --force", sets_aside=True),
    "merge": Case([f"{SWEEP} --seed 1 --shard {index}/2" for index in range(2)], "sweep --merge --memo memo.md"),
}


def run(folder, flags, *tracing):
    strace = ["strace", "-f", "-qq", "-o", f"{folder}.trace", *tracing] if tracing else []
    return subprocess.run([*strace, PROGRAM, *shlex.split(flags)], cwd=folder, capture_output=True, text=True)


def visible(found):
    return {name: data for name, data in found.items() if ".biomat-" not in name}


def outputs(found):
    """Without a sweep's shares, whose order depends on the threads, and the record of its plan."""
    return {name: data for name, data in visible(found).items() if not re.search(r"shares|sweep\..*json", name)}


def results(found):
    """Nor its copies of the maps, which are part of the plan too."""
    return {name: data for name, data in outputs(found).items() if "copies" not in Path(name).parts}


def comparable(found):
    return {name: sorted(data.splitlines()) if name.endswith(".log") else data for name, data in found.items()}


@pytest.mark.parametrize("fault", ["signal=KILL", "error=EIO"])
@pytest.mark.parametrize("name", CASES)
def test_nothing_is_lost_and_the_same_command_finishes(disk, monkeypatch, name, fault):
    case = CASES[name]
    disk(**case.disk)
    mine = {"thesis.txt": "my thesis", "output/notes.txt": "my notes", **case.mine}
    Path("before/output").mkdir(parents=True)
    with monkeypatch.context() as inside:
        inside.chdir("before")
        Path("m.csv").write_text(MAP)
        for flags in case.before:
            biomat(flags)
        for path, text in mine.items():
            Path(path).write_text(text)
    old = files("before")
    assert run(shutil.copytree("before", Path("whole").absolute()), case.command, f"--trace={CALLS}").returncode == 0
    new = files("whole")
    assert visible(new) == new
    calls = Counter(re.findall(r"^\d+ +(\w+)\(", Path("whole.trace").read_text(), re.MULTILINE))
    points = [(call, number) for call, count in calls.items() for number in range(1, count + 1)]
    assert any(call.startswith("rename") for call in calls)

    def complaint(point):
        call, number = point
        folder = shutil.copytree("before", Path(f"{call}-{number}").absolute())
        ran = run(folder, case.command, f"--trace={call}", f"--inject={call}:{fault}:when={number}")
        left = files(folder)
        if not re.search("INJECTED|killed by SIGKILL", Path(f"{folder}.trace").read_text()):
            return "the fault never came"
        if not all(text.encode() in visible(left).values() for text in mine.values()):
            return "a file of the user's is gone"
        if not all(data in (old.get(path), new.get(path)) for path, data in outputs(left).items()):
            return "a file is neither old nor new"
        if "--force" not in case.command and not old.keys() & new.keys() <= left.keys():
            return "a file is missing"
        if fault.startswith("error"):
            if ran.returncode not in (0, 1):
                return ran.stderr
            is_whole = results(left) == results(new if ran.returncode == 0 else old)
            if not is_whole and not (case.sets_aside and ran.returncode == 1):
                return f"no whole run is left: {ran.stderr}"
        if case.replaced_input and left.get(case.replaced_input) == new[case.replaced_input]:
            return None if visible(left) == new else "the input was replaced too soon"
        again = run(folder, case.command)
        if again.returncode != 0:
            return again.stderr
        return None if comparable(files(folder)) == comparable(new) else "it finished with other files"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        complaints = {point: text for point, text in zip(points, pool.map(complaint, points), strict=True) if text}
    print(f"{len(points) - len(complaints)} of {len(points)} points pass")
    assert complaints == {}
