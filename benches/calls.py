"""What a call from Python costs. Needs the installed package: `pip install . && python benches/calls.py`."""

import statistics
import timeit
from collections.abc import Callable

import numpy as np

import biomat


def microseconds(call: Callable[[], object]) -> float:
    """The median of nine rounds, each of at least 0.2 s."""
    timer = timeit.Timer(call)
    calls, _ = timer.autorange()
    return 1e6 * statistics.median(timer.repeat(9, calls)) / calls


def main() -> None:
    rng = np.random.default_rng(0)
    small, large = rng.integers(0, 2, (20, 20)), rng.integers(0, 2, (4096, 4096), np.uint8)
    floats = small.astype(float).T
    cases: dict[str, Callable[[], object]] = {
        "evolve, 20 x 20": lambda: biomat.evolve(small),
        'evolve, 20 x 20, iters=3, rule="classic"': lambda: biomat.evolve(small, iters=3, rule="classic"),
        "evolve, 20 x 20 floats, transposed": lambda: biomat.evolve(floats),
        "evolve, 20 x 20, growth=0.4, seed=1": lambda: biomat.evolve(small, growth=0.4, seed=1),
        "evolve, 4096 x 4096 uint8, iters=1": lambda: biomat.evolve(large, iters=1),
        "evolve, 4096 x 4096 uint8, iters=1000": lambda: biomat.evolve(large, iters=1000),
        "run, 20 x 20": lambda: biomat.run(seed=42),
    }
    for name, call in cases.items():
        print(f"{name:<44}{microseconds(call):>12,.1f} µs")


if __name__ == "__main__":
    main()
