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


def script_of(page):
    lines = "\n".join(code_blocks(page, "sh")).splitlines()
    return "\n".join(line for line in lines if line.strip() and not line.startswith("#") and not ELSEWHERE.search(line))


def save_a_photograph_and_its_marks():
    height = np.add.outer(np.sin(np.arange(300) / 20), np.sin(np.arange(400) / 30))
    colours = np.where(height[..., None] < 0, (70, 85, 40), (190, 180, 160))
    pixels = (colours + np.random.default_rng(0).normal(0, 5, (*height.shape, 1))).astype(np.uint8)
    Image.fromarray(pixels).save("mat.jpg")
    lines = np.arange(300)[:, None] % 60 < 5
    pixels[lines & (height < -0.5)], pixels[lines & (height > 0.5)] = (255, 0, 0), (0, 0, 255)
    Image.fromarray(pixels).save("marks.png")


@pytest.mark.parametrize("page", list(filter(script_of, PAGES)), ids=lambda page: page.name)
def test_shown_commands_run(page):
    save_a_photograph_and_its_marks()
    Path("class").mkdir()
    for name in ["my_matrix.csv", "class/one.csv", "class/two.csv"]:
        biomat(f"--seed 42 --emit none --save {name}")
    if page.name == "README.md":
        for month, iterations in [("june", 30), ("july", 31), ("august", 32)]:
            biomat(f"--rule spread --size 60 --iters {iterations} --seed 1 --emit none --save {month}.png")
    environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "HOME": os.getcwd()}
    subprocess.run(["bash", "-euxc", script_of(page)], check=True, env=environment, stdin=subprocess.DEVNULL)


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
