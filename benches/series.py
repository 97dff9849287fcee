"""Times `biomat measure` on a series of made-up 12-megapixel JPEGs, with and without lining them up."""

import json
import math
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from measure import COLS, GROUND, MAT, RELEASE, ROWS, Command, arguments, cost_of
from PIL import Image

MARGIN = 400
# One pixel at 1,000 across.
MOST_ERROR = COLS / 1000


def camera(visit: int) -> tuple[complex, complex]:
    """The turn and scale about the middle, and the shift, with columns as the real part."""
    rng = np.random.default_rng(visit)
    turn, scale, right, down = rng.uniform(-1, 1, 4) * (0.07, 0.04, 100, 100) * (visit > 0)
    return (1 + scale) * np.exp(1j * turn), complex(right, down)


def photograph(path: Path, visit: int) -> None:
    """A mat that spreads over rough ground."""
    rng, rows, cols = np.random.default_rng(0), ROWS + 2 * MARGIN, COLS + 2 * MARGIN

    def field(grain: int) -> np.ndarray:
        coarse = Image.fromarray(rng.standard_normal((rows // grain, cols // grain), np.float32))
        return np.asarray(coarse.resize((cols, rows), Image.Resampling.BICUBIC))

    share = np.clip(3 * (field(200) + 0.2 * field(20) - 0.8 + 0.05 * visit), 0, 1)[..., None]
    colours = GROUND.astype(np.float32) + share * (MAT - GROUND).astype(np.float32) + 9 * field(12)[..., None]
    factor, shift = camera(visit)
    back = 1 / factor
    origin = complex(cols, rows) / 2 - back * (complex(COLS, ROWS) / 2 + shift)
    matrix = (back.real, -back.imag, origin.real, back.imag, back.real, origin.imag)
    scene = Image.fromarray(colours.clip(0, 255).astype(np.uint8))
    seen = np.asarray(scene.transform((COLS, ROWS), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR))
    noise = 5 * np.random.default_rng(visit).standard_normal((ROWS, COLS, 1), np.float32)
    Image.fromarray((seen + noise).clip(0, 255).astype(np.uint8)).save(path, quality=90)


def worst_error(out: Path) -> float:
    """How far a corner lies from where it should, in pixels."""
    errors = []
    for visit, row in enumerate(json.loads((out / "measure.json").read_text())["measures"]):
        moved = row["source"]["moved"] or {"scale": 1, "turn": 0, "right": 0, "down": 0}
        factor, shift = camera(visit)
        factor -= moved["scale"] * np.exp(1j * math.radians(moved["turn"]))
        shift -= complex(moved["right"], moved["down"])
        errors += [abs(factor * complex(x * COLS, y * ROWS) / 2 + shift) for x in (-1, 1) for y in (-1, 1)]
    return float(max(errors))


def main() -> None:
    args = arguments(__doc__, files=20)
    with tempfile.TemporaryDirectory() as scratch:
        folder, out = args.photos or Path(scratch), Path(scratch, "out")
        folder.mkdir(exist_ok=True)
        paths = [folder / f"visit{visit:03}.jpg" for visit in range(args.files)]
        with ProcessPoolExecutor() as pool:
            for job in [pool.submit(photograph, path, visit) for visit, path in enumerate(paths) if not path.exists()]:
                job.result()
        biomat: Command = [RELEASE / "biomat", "measure", "--alive", "dark", "--series", "--out", out, "--quiet"]
        sides = {
            f"{args.files}, as they lie": [*biomat, *paths, "--no-align"],
            f"{args.files // 2}, lined up": [*biomat, *paths[: args.files // 2]],
            f"{args.files}, lined up": [*biomat, *paths],
        }
        rounds = [[cost_of(command, out) for command in sides.values()] for _ in range(args.repeats)]
        error = worst_error(out)
    if error > MOST_ERROR:
        sys.exit(f"a photograph is {error:.1f} pixels out of line")
    costs = list(map(min, zip(*rounds, strict=True)))
    print("| Photographs | Seconds | Peak MB | Times the first row |\n|---|--:|--:|--:|")
    for name, cost in zip(sides, costs, strict=True):
        print(f"| {name} | {cost.seconds:.1f} | {cost.megabytes:.0f} | {cost.seconds / costs[0].seconds:.2f} |")
    print(f"\nNo corner is more than {error:.2f} pixels out of line.")


if __name__ == "__main__":
    main()
