"""Forecasts the last maps of real series from the earlier ones, and scores the forecasts.

Each argument is a folder of PNGs that are named for their times. Black is alive, and transparent is outside.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import RELEASE
from PIL import Image


def score(paths: list[Path], ahead: int) -> tuple[float, bool, float]:
    """The skill over the guess without neighbours, whether the band held the cover, and its width."""
    times, known = np.array([float(path.stem) for path in paths]), len(paths) - ahead
    pixels = np.array([Image.open(path).convert("LA") for path in paths])
    inside, horizon = (pixels[..., 1] > 127).all(0), times[-1] - times[known - 1]
    with tempfile.TemporaryDirectory() as out:
        np.save(f"{out}/maps", np.where(inside, pixels[:known, ..., 0] < 128, np.nan))
        flags = [f"--times={','.join(map(str, times[:known]))}", f"--forecast={round(horizon)}", "--no-align", "--json"]
        ran = subprocess.run(
            [RELEASE / "biomat", "fit", f"{out}/maps.npy", *flags, f"--out={out}/fit"], capture_output=True, check=True
        )
        chances = np.loadtxt(f"{out}/fit/forecast.csv", delimiter=",")[inside]
    cells, end = pixels[:, inside, 0] < 128, json.loads(ran.stdout)["forecast"]["curve"][-1]
    was, now = cells[: known - 1], cells[1:known]
    rates = np.array([np.sum((was == state) & (now != state)) / max(np.sum(was == state), 1) for state in (0, 1)])
    if 0 < rates.sum() < 1:
        rates *= (1 - (1 - rates.sum()) ** (horizon / np.diff(times[:known]).mean())) / rates.sum()
    guess = np.where(cells[known - 1], 1 - rates[1], rates[0])
    skill = 1 - np.mean((chances - cells[-1]) ** 2) / np.mean((guess - cells[-1]) ** 2)
    return skill, end["low"] <= cells[-1].mean() <= end["high"], end["high"] - end["low"]


def main() -> None:
    series = [sorted(Path(folder).glob("*.png"), key=lambda path: float(path.stem)) for folder in sys.argv[1:]]
    for ahead in (1, 2, 3):
        skills, held, widths = np.array([score(paths, ahead) for paths in series if len(paths) >= ahead + 2]).T
        print(
            f"{ahead} ahead: mean skill {skills.mean():.1%}, median {np.median(skills):.1%}; "
            f"the band held {held.sum():.0f} of {len(held)} at a median width of {np.median(widths):.1%}"
        )


if __name__ == "__main__":
    main()
