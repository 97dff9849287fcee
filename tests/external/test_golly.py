"""Cell for cell against Golly's bgolly, and its pattern collection where that is installed."""

import gzip
import json
import random
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, biomat

COLLECTION = Path("/usr/share/golly/Patterns")


def golly(path, generations):
    """Golly's live cells afterwards, from the corner of their bounding box."""
    command = ["bgolly", "-q", "-q", "-m", str(generations), "-o", "golly.rle", path]
    subprocess.run(command, check=True, capture_output=True)
    body = "".join(line for line in Path("golly.rle").read_text().splitlines() if line[0] not in "#x")
    cells, row, col = [], 0, 0
    for digits, tag in re.findall(r"(\d*)([bo$])", body):
        count = int(digits or 1)
        if tag == "o":
            cells += [(row, col + step) for step in range(count)]
        row, col = (row + count, 0) if tag == "$" else (row, col + count)
    return from_corner(np.array(cells, int).reshape(-1, 2))


def from_corner(cells):
    return (cells - cells.min(0)).tolist() if len(cells) else []


def ours(flags):
    """biomat's live cells afterwards, in the same form."""
    biomat(f"{flags} --emit none --save ours.rle")
    return golly("ours.rle", 0)


@pytest.mark.parametrize("case", range(60))
def test_random_boards_on_tori_and_planes(case):
    choose = random.Random(case).choice
    suffix, most = [("", 8), ("V", 4), ("H", 6)][case % 3]
    birth, survival = ("".join(choose(["", str(count)]) for count in range(first, most + 1)) for first in (1, 0))
    size, edges = f"{choose([5, 17, 40])}x{choose([9, 64, 131])}", ["torus", "dead"][case % 2]
    flags = f"--rule B{birth}/S{survival}{suffix} --edges {edges} --size {size} --seed {case}"
    biomat(f"{flags} --iters 0 --emit none --save start.rle")
    biomat(f"{flags} --iters 12 --emit matrix")
    assert from_corner(np.argwhere(np.loadtxt("output/final.csv", delimiter=","))) == golly("start.rle", 12)


def should_run(path):
    """Whether it is RLE or Life 1.0x, under a two-state birth/survival rule, on a board that biomat has."""
    too_large = path.name == "switch-engine-ping-pong.rle"
    if too_large or not path.name.endswith((".rle", ".lif", ".rle.gz")):
        return False
    data = path.read_bytes()
    text = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode("latin-1")
    rule = re.search(r"^x.*rule\s*=\s*(\S+)", text, re.MULTILINE)
    plain = r"(life|b[1-8]*/?s\d*[vh]?|s?\d*/b?[1-8]*[vh]?)(:[tp][1-9]\d*(,[1-9]\d*)?)?"
    return not rule or bool(re.fullmatch(plain, rule[1], re.IGNORECASE))


FILES = sorted(path for path in COLLECTION.rglob("*") if path.is_file())


def test_the_collection_is_there():
    assert sum(map(should_run, FILES)) >= 150


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_each_file_of_the_collection_runs_or_is_clearly_refused(path):
    ran = biomat(f"--init '{path}' --iters 0 --emit none --json", check=should_run(path))
    if not should_run(path):
        assert ran.returncode in (1, 2) and "error: " in ran.stderr and path.name in ran.stderr
    elif json.loads(ran.stdout)["results"]["last"]["population"] < 200_000:
        assert ours(f"--init '{path}' --iters 9 --every 9") == golly(path, 9)


@pytest.mark.parametrize("path", sorted(ROOT.glob("crates/formats/patterns/*.cells")), ids=lambda path: path.stem)
def test_every_built_in_pattern_ends_with_what_golly_finds(path):
    results = json.loads(biomat(f"--init {path.stem} --until-settled --emit none --json").stdout)["results"]
    biomat(f"--init {path.stem} --iters 0 --emit none --save start.rle")

    def population(generation):
        return len(golly("start.rle", generation))

    assert results["last"]["population"] == population(results["last"]["iteration"])
    if stopped := results["stopped"]:
        since, period, gain = (stopped[key] for key in ["since", "period", "gain"])
        assert population(since + 500 * period) == population(since) + 500 * gain
        assert since == 0 or population(since - 1 + period) != population(since - 1) + gain
    elif settled := results["settled"]:
        assert golly("start.rle", settled["iteration"]) == golly("start.rle", results["last"]["iteration"])
    else:
        assert path.stem in ["glider", "lightweight-spaceship"]
