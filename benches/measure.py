"""Times `biomat measure` beside measure_peer.py on made-up 12-megapixel JPEGs, and checks that they agree."""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

RELEASE = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[1] / "target")).resolve() / "release"
PEER = Path(__file__).resolve().with_name("measure_peer.py")
ROWS, COLS = 3000, 4000
MAT, GROUND = np.array([70, 85, 40]), np.array([190, 180, 160])
# The script rounds shades to 8 bits and biomat to 16, so a few cells at the threshold differ.
AGREEMENT = {"cover": 0.02, "morans_i": 0.02, "correlation_length": 0.05, "block_variance": 0.02, "patches": 0.15}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def photograph(path: Path, seed: int) -> None:
    """Dark patches with ragged edges on pale ground, with a camera's noise."""
    rng = np.random.default_rng(seed)

    def field(grain: int) -> np.ndarray:
        coarse = Image.fromarray(rng.standard_normal((ROWS // grain, COLS // grain), np.float32))
        return np.asarray(coarse.resize((COLS, ROWS), Image.Resampling.BICUBIC))

    height = field(40) + 0.4 * field(8) + np.float32(rng.uniform(-0.6, 0.6))
    share = np.clip(0.5 + 3 * height, 0, 1)[..., None]
    colours = GROUND.astype(np.float32) + share * (MAT - GROUND).astype(np.float32) + 6 * field(1)[..., None]
    Image.fromarray(colours.clip(0, 255).astype(np.uint8)).save(path, quality=90)


def cost_of(command: list[str | Path], out: Path) -> Cost:
    shutil.rmtree(out, ignore_errors=True)
    began = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def check_agreement(ours: Path, theirs: Path) -> None:
    tables = [csv.DictReader((out / "measures.csv").read_text().splitlines()) for out in (ours, theirs)]
    for own, other in zip(*tables, strict=True):
        for column, tolerance in AGREEMENT.items():
            if abs(float(own[column]) / float(other[column]) - 1) > tolerance:
                sys.exit(f"{own['file']}: biomat has {column} {own[column]}, and the script {other[column]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=50)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--photos", type=Path, help="a folder in which to keep the photographs for the next time")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, ours, theirs = args.photos or Path(scratch), Path(scratch, "ours"), Path(scratch, "theirs")
        folder.mkdir(exist_ok=True)
        paths = [folder / f"plot{seed:03}.jpg" for seed in range(args.files)]
        # In other processes, since a child's peak memory starts from that of its parent.
        with ProcessPoolExecutor() as pool:
            made = [pool.submit(photograph, path, seed) for seed, path in enumerate(paths) if not path.exists()]
            for job in made:
                job.result()
        biomat: list[str | Path] = [RELEASE / "biomat", "measure", *paths, "--out", ours, "--quiet"]
        sides = {
            "biomat": (biomat, ours),
            "biomat --threads 1": ([*biomat, "--threads", "1"], ours),
            "Pillow, NumPy and SciPy": ([sys.executable, PEER, theirs, *paths], theirs),
        }
        rounds = [[cost_of(*side) for side in sides.values()] for _ in range(args.repeats)]
        check_agreement(ours, theirs)
    best = [min(costs) for costs in zip(*rounds, strict=True)]
    print(f"| {args.files} photographs | Seconds | CPU seconds | Peak MB | Share of the script's time |")
    print("|---|--:|--:|--:|--:|")
    for name, (seconds, cpu_seconds, megabytes) in zip(sides, best, strict=True):
        print(f"| {name} | {seconds:.1f} | {cpu_seconds:.1f} | {megabytes:.0f} | {seconds / best[-1].seconds:.2f} |")


if __name__ == "__main__":
    main()
