"""The commands and code that the README and the docs show really work."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import PROGRAM, ROOT, biomat, code_blocks
from PIL import Image

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These need a terminal, a cluster, a compiler or the Python package. Other tests and .ci/run cover them.
ELSEWHERE = re.compile(
    r"biomat play|biomat torus *(#|$)|--slurm(?!.*--dry-run)|^cargo |^benches/|^\.ci/|^pip |^python "
)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_shown_commands_run(page):
    shade = np.add.outer(np.sin(np.arange(300) / 20), np.sin(np.arange(400) / 30)) * 50 + 128
    Image.fromarray(shade.astype(np.uint8)).save("mat.jpg")
    Path("class").mkdir()
    for name in ["my_matrix.csv", "class/one.csv", "class/two.csv"]:
        biomat(f"--seed 42 --emit none --save {name}")
    if page.name == "README.md":
        for month, iterations in [("june", 30), ("july", 31), ("august", 32)]:
            biomat(f"--rule spread --size 60 --iters {iterations} --seed 1 --emit none --save {month}.png")
    environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "HOME": os.getcwd()}
    lines = "\n".join(code_blocks(page, "sh")).splitlines()
    script = "\n".join(line for line in lines if not ELSEWHERE.search(line))
    subprocess.run(["bash", "-euxc", script], check=True, env=environment, stdin=subprocess.DEVNULL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#]+)", page.read_text())
    assert [link for link in links if "://" not in link and not (page.parent / link).exists()] == []


def test_other_libraries_give_the_same_statistics():
    biomat("--iters 3 --size 20 --seed 42")
    found = {}
    for block in code_blocks(ROOT / "docs/statistics.md", "python"):
        exec(block, found)
    last = pd.read_csv("output/stats.csv").iloc[-1]
    for library, names in [
        ("from_scipy", ["patches", "largest_patch", "spanning"]),
        ("from_pylandstats", ["cover", "patches", "largest_patch", "edge_density"]),
        ("from_esda", ["morans_i"]),
    ]:
        assert found[library] == pytest.approx({name: last[name] for name in names}, abs=1e-12)
