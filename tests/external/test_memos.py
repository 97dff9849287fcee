"""What must hold of every memo, under seeded random settings that test_claims.py does not reach."""

import os
import random
import re
from pathlib import Path

import numpy as np
import pytest
from claims.reading import SLIPS
from conftest import biomat
from scipy import ndimage

CASES = int(os.environ.get("BIOMAT_CLAIMS", 40))
UNITS = ["", "", "--scale 1e9km --time-unit century", "--scale 3nm", "--time-unit days"]
BROKEN = [r"\bNaN\b|\binf\b|\bNone\b(?! of| differed)|\bnone (never|none)|about (under|over)|\. [a-z]|  \w| [.,]( |$)"]


def series(choose, number):
    """It saves the maps."""
    rng, shape = np.random.RandomState(number), choose([(4, 5), (12, 30), (40, 40)])
    height, count = ndimage.gaussian_filter(rng.randn(*shape), choose([0, 2])), choose([1, 2, 3, 3, 4, 9])
    start, drift, noise = choose([0, 0, 1, 5]), choose([0, -0.3, 0.3, 2, -2]), choose([0.01, 0.5])
    for time in range(count):
        np.save(f"m{time}", height / height.std() + noise * rng.randn(*shape) > start + drift * time)
    days = np.cumsum([choose([7, 7, 10]) for _ in range(count)])
    dates = ",".join(str(np.datetime64("2024-01-01") + day) for day in days)
    times = choose(["", "", f"--times {dates}", f"--times {','.join(map(str, days // 7))}"])
    return f"{' '.join(f'm{time}.npy' for time in range(count))} {times} {choose(UNITS)}"


def spreading(choose):
    rates = f"--growth {choose([0, 0.002, 0.2, 0.4, 1])} --death {choose([0, 0.001, 0.1, 0.13, 1])}"
    more = choose(["", "", "--shelter 1", "--arrival 0.01", "--edges skip", "--density 0"])
    site = choose(
        ["", "--temperature spring", "--temperature spring --warming -4", "--temperature spring --warming 50"]
    )
    damage = choose(["", "--damage 3", "--damage 2 --damage-at 1 --damage-centre 4,4"])
    return f"{rates} {more} {site} {damage} --size {choose([6, 30])} --iters {choose([1, 40])} {choose(UNITS)} --seed 1"


@pytest.mark.parametrize("number", range(CASES))
@pytest.mark.parametrize("command", ["", "sweep", "measure", "fit"])
def test_a_memo_is_short_and_sound_and_opens_with_its_finding(command, number):
    choose = random.Random(number).choice
    if command == "fit":
        flags = series(choose, number) + choose([" ", " --forecast 2", " --forecast 30 --damage 2"]) + " --no-align"
    elif command == "measure":
        flags = series(choose, number) + choose(["", " --no-align"])
    else:
        flags = spreading(choose)
        flags = flags.replace("--death ", choose(["--death ", "--death 0.05,0.3,"])) if command else flags
    ran = biomat(f"{command} {flags} --out out", check=False)
    if ran.returncode:
        assert command in ("fit", "measure") and re.search("nothing to learn|--death|--align|--time", ran.stderr)
        return
    body = Path("out/MEMO.md").read_text().split("\n## Appendix")[0]
    assert len(body.split()) <= 900
    prose = "\n".join(line for line in body.splitlines() if not line.startswith(("|", "![")))
    assert not [match[0] for slip in SLIPS + BROKEN if (match := re.search(slip, prose, re.M))], prose
    opening = re.split(r"(?<=\.) (?=[A-Z\d])", body.split("## Summary\n\n")[1].splitlines()[0])
    assert not command or len(opening) == 3 and re.match("We (recommend|make no)", opening[2]), opening
