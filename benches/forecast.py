"""Times the whole of `biomat fit --rule surroundings` beside one forecast by forecast_peer.py, on made-up maps."""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from measure import RELEASE, Command, cost_of
from scipy import ndimage

SIDE, MAPS, REPEATS = 1000, 6, 5
PEER = Path(__file__).resolve().with_name("forecast_peer.py")


def save_maps(paths: list[Path]) -> None:
    """Patches that spread and wander."""
    rng, height = np.random.default_rng(0), np.zeros((SIDE, SIDE))
    for time, path in enumerate(paths):
        fresh = ndimage.gaussian_filter(rng.standard_normal(height.shape), 4)
        height = 0.95 * height + (0.3 if time else 1) * fresh / fresh.std()
        np.save(path, (height > 0.8 - 0.1 * time).astype(np.uint8))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        out, theirs = Path(scratch, "fit"), Path(scratch, "chances.npy")
        paths = [Path(scratch, f"{time}.npy") for time in range(MAPS)]
        # A child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(save_maps, paths).result()
        ours: Command = [RELEASE / "biomat", "fit", *paths, "--rule=surroundings", "--forecast=1", "-q", "--out", out]
        commands: dict[str, Command] = {"NumPy and SciPy": [sys.executable, PEER, theirs, *paths], "biomat": ours}
        rounds = [[cost_of(command, out) for command in commands.values()] for _ in range(REPEATS)]
        if abs(np.loadtxt(out / "forecast.csv", delimiter=",") - np.load(theirs)).mean() > 0.005:
            sys.exit("the two forecasts differ")
    costs = [min(own) for own in zip(*rounds, strict=True)]
    for name, cost in zip(commands, costs, strict=True):
        print(
            f"{name}: {cost.seconds:.2f} s, {cost.megabytes:.0f} MB, {cost.seconds / costs[0].seconds:.2f} of the time"
        )


if __name__ == "__main__":
    main()
