"""What a NumPy user would write instead of biomat. Each job imports only what it needs.

As a program: peers.py stats | sweep RUNS | plots COUNT
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

Board = np.ndarray[Any, Any]


def yellowstone_step(x: Board) -> None:
    for i in range(1, x.shape[0] - 1):
        for j in range(1, x.shape[1] - 1):
            count = x[i - 1, j] + x[i + 1, j] + x[i, j - 1] + x[i, j + 1]
            x[i, j] = (count == 3) | ((count == 2) & (x[i, j] == 1))


def compiled_step() -> Callable[[Board], None]:
    import numba

    step: Callable[[Board], None] = numba.njit(cache=True)(yellowstone_step)
    return step


def spread_step(old: Board, new: Board, key: int) -> None:
    """`spread` at its defaults on a torus, with a hash for each draw so that the loop vectorises."""
    u32, side = np.uint32, len(old)
    per_neighbour, survival = u32(0.1 * 2**32), u32(0.9 * 2**32)
    wrapped = np.empty(side + 2, np.uint8)
    for i in range(side):
        above, below, out, first = old[i - 1], old[(i + 1) % side], new[i], u32((key * side + i) * side)
        wrapped[0], wrapped[-1] = old[i, -1], old[i, 0]
        for j in range(side):
            wrapped[j + 1] = old[i, j]
        for j in range(side):
            # MurmurHash3's finaliser.
            draw = u32(first + u32(j))
            draw = u32(u32(draw ^ u32(draw >> u32(16))) * u32(0x85EBCA6B))
            draw = u32(u32(draw ^ u32(draw >> u32(13))) * u32(0xC2B2AE35))
            birth = u32(u32(above[j] + below[j] + wrapped[j] + wrapped[j + 2]) * per_neighbour)
            out[j] = u32(draw ^ u32(draw >> u32(16))) < (survival if wrapped[j + 1] else birth)


def compiled_spread() -> Callable[[Board, Board, int], None]:
    import numba

    step: Callable[[Board, Board, int], None] = numba.njit(cache=True)(spread_step)
    return step


def start(side: int, seed: int) -> Board:
    np.random.seed(seed)
    return np.random.randint(0, 2, (side, side)).astype(np.uint8)


def measure(x: Board, before: Board) -> list[Any]:
    """The columns of stats.csv, by counting rather than by slower floating-point sums."""
    from scipy import ndimage

    labels, patches = ndimage.label(x)
    count = np.count_nonzero
    live, cells = count(x), x.size
    pairs = 2 * cells - sum(x.shape)
    mixed = count(x[1:] != x[:-1]) + count(x[:, 1:] != x[:, :-1])
    both = count(x[1:] & x[:-1]) + count(x[:, 1:] & x[:, :-1])
    p = live / cells
    covariance = both * (1 - p) ** 2 - mixed * p * (1 - p) + (pairs - both - mixed) * p * p
    return [
        live,
        p,
        count(x[1:-1, 1:-1]) / x[1:-1, 1:-1].size,
        count(x > before),
        count(x < before),
        patches,
        np.bincount(labels.ravel())[1:].max(initial=0),
        mixed / cells,
        covariance / pairs / (p * (1 - p)),
        int(bool(set(labels[0].tolist()) & set(labels[-1].tolist()) - {0})),
    ]


def stats() -> None:
    step, x = compiled_step(), start(4096, 1)
    print(0, *measure(x, x), sep=",")
    for iteration in range(1, 21):
        before = x.copy()
        step(x)
        print(iteration, *measure(x, before), sep=",")


def sweep(runs: int) -> None:
    step = compiled_step()
    for seed in range(runs):
        x = start(20, seed)
        step(x)
        step(x)
        before = x.copy()
        step(x)
        print(seed, *measure(x, before), sep=",")


def plots(count: int) -> None:
    import matplotlib

    matplotlib.use("Agg")
    import matplotlib.pyplot as plt

    x = start(20, 42)
    for iteration in range(1, count + 1):
        yellowstone_step(x)
        plt.figure()
        plt.spy(x, markersize=10)
        plt.title(f"Biomat Iteration# {iteration}")
        plt.savefig(f"spy_{iteration}.png")
        plt.close()


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["stats"]:
            stats()
        case ["sweep", runs]:
            sweep(int(runs))
        case ["plots", count]:
            plots(int(count))
        case _:
            sys.exit(__doc__)
