"""The model and its statistics in NumPy and SciPy, sharing nothing with the Rust."""

import itertools
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.cluster.hierarchy import DisjointSet

STENCILS = {
    "V": np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]]),
    "H": np.array([[1, 1, 0], [1, 0, 1], [0, 1, 1]]),
    "": np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]]),
}
VISITED = {"skip": np.s_[1:-1, 1:-1], "skip-last": np.s_[:-1, :-1], "torus": np.s_[:, :], "dead": np.s_[:, :]}


@dataclass
class Site:
    inside: np.ndarray = np.True_
    habitat: np.ndarray | None = None
    damaged: np.ndarray = np.False_
    damage_at: int = 0


def distances(shape, centre=None):
    row, col = centre or (np.array(shape) - 1) / 2
    return np.sqrt(np.add.outer((np.arange(shape[0]) - row) ** 2, (np.arange(shape[1]) - col) ** 2))


def spring(shape):
    return 85 - 100 * distances(shape) / min(shape)


def habitat_at(degrees, tolerance=(40, 60, 73)):
    return np.interp(degrees, tolerance, (0, 1, 0))


def recovered_after(damaged_boards, spared_boards, site):
    pairs = list(zip(damaged_boards, spared_boards, strict=True))[site.damage_at :]
    counts = [[int(board[site.damaged].sum()) for board in pair] for pair in pairs]
    return next((after for after, (own, spared) in enumerate(counts) if 0 < 9 * spared <= 10 * own), None)


def boards(rule, update, edges, shape, seed, density=None, synchrony=1, site=None, start=None):
    """The start, then every later board. The rule is a string, or chances by state and count."""
    site = site or Site()
    if isinstance(rule, str):
        stencil = STENCILS[rule.lstrip("BS/012345678")]
        table = np.array([[str(count) in half for count in range(9)] for half in rule.split("/")], int)
    else:
        stencil, table = STENCILS[{5: "V", 7: "H", 9: ""}[rule.shape[1]]], rule
    visited = np.zeros(shape, bool)
    visited[VISITED[edges]] = True
    np.random.seed(seed)
    x = np.random.randint(0, 2, shape) if density is None else 1 * (np.random.rand(*shape) < density)
    if start is not None:
        x = start.copy()
        np.random.seed(seed)
    x = x * site.inside
    for iteration in itertools.count(1):
        if iteration - 1 == site.damage_at:
            x = x * ~site.damaged
        yield x.copy()
        fertile = site.inside & np.ones(shape, bool)
        if site.habitat is not None:
            fertile &= 256 * draws(seed, iteration, shape, 1) < np.floor(256 * site.habitat + 0.5)
        luck = np.zeros(shape) if isinstance(rule, str) else draws(seed, iteration, shape)
        if update == "synchronous":
            acts = visited & (np.random.rand(*shape) < synchrony) if synchrony < 1 else visited
            counts = ndimage.correlate(x, stencil, mode="constant" if edges == "dead" else "wrap")
            x = np.where(acts, (luck < table[x, counts]) & (fertile | (x == 1)), x)
            continue
        for i, j in np.argwhere(visited):
            rows, cols = np.arange(i - 1, i + 2), np.arange(j - 1, j + 2)
            around = x.take(rows, 0, mode="wrap").take(cols, 1, mode="wrap")
            if edges == "dead":
                around *= np.outer(rows % shape[0] == rows, cols % shape[1] == cols)
            x[i, j] = luck[i, j] < table[x[i, j], (around * stencil).sum()] and (x[i, j] or fertile[i, j])


def splitmix(state):
    """SplitMix64's output, in Python's own integers."""
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)]:
        state = (state ^ state >> shift) * factor % 2**64
    return state ^ state >> 31


def draws(seed, iteration, shape, which=0):
    words = -(-shape[1] // 64)
    first = ((iteration - 1) * 64 + 32 * which) * shape[0] * words + 1
    states = splitmix(seed) + 0x9E3779B97F4A7C15 * np.arange(first, first + 32 * shape[0] * words).astype(object)
    planes = splitmix(states % 2**64).astype(np.uint64).reshape(32, shape[0], words)
    cols = np.arange(shape[1], dtype=np.uint64)
    digits = planes[:, :, cols // 64] >> cols % 64 & 1
    return (digits * 0.5 ** np.arange(1, 33)[:, None, None]).sum(0)


def spread(growth=0.4, death=0.1, shelter=0, arrival=0):
    q = np.arange(5) / 4
    return np.array([np.minimum(1, arrival + growth * q), 1 - death * (1 - shelter * q)])


def side_by_side(x, torus):
    """The two ends of every pair of cells that share a side."""
    if torus:
        return np.tile(x.ravel(), 2), np.append(np.roll(x, 1, 0), np.roll(x, 1, 1))
    return np.append(x[1:], x[:, 1:]), np.append(x[:-1], x[:, :-1])


def morans_i(x, torus=False, inside=None):
    inside = np.ones(x.shape, bool) if inside is None else inside
    a, b = side_by_side(np.where(inside, x - x[inside].mean(), np.nan), torus)
    products = (a * b)[np.isfinite(a * b)]
    return np.nan if x[inside].var() == 0 or not products.size else products.mean() / x[inside].var()


def statistics(x, before, edges, connectivity, inside=np.True_):
    inside = inside & np.ones(x.shape, bool)
    structure = ndimage.generate_binary_structure(2, connectivity // 4)
    labels, count = ndimage.label(x, structure)
    patches = DisjointSet(range(1, count + 1))
    for down, right in np.argwhere(structure) - 1 if edges == "torus" else []:
        shifted = np.roll(labels, (down, right), (0, 1))
        for a, b in set(zip(labels.ravel().tolist(), shifted.ravel().tolist(), strict=True)):
            if a and b:
                patches.merge(a, b)
    cells = np.bincount(labels.ravel())
    sizes = [cells[list(patch)].sum() for patch in patches.subsets()]
    inner = x[VISITED[edges]][inside[VISITED[edges]]]
    a, b = side_by_side(np.where(inside, x, np.nan), edges == "torus")
    return {
        "population": x.sum(),
        "cover": x[inside].mean(),
        "interior_cover": inner.mean() if inner.size else np.nan,
        "births": np.nan if before is None else (x & ~before).sum(),
        "deaths": np.nan if before is None else (before & ~x).sum(),
        "patches": len(sizes),
        "largest_patch": max(sizes, default=0),
        "edge_density": (a + b == 1).sum() / inside.sum(),
        "morans_i": morans_i(x, edges == "torus", inside),
        "spanning": int(np.intersect1d(labels[0], labels[-1]).any()),
    }


def first_repeat(sequence, cap):
    """The first iteration whose board comes back within `cap`, and how much later."""
    seen = {}
    for iteration, board in zip(range(cap + 1), sequence, strict=False):
        first = seen.setdefault(board.tobytes(), iteration)
        if first < iteration:
            return first, iteration - first
    return np.nan, np.nan


def is_reduction(cells, pixels):
    """Whether the fullest cells are alive, as many as keep the cover. Any way of breaking ties will do."""
    (rows, cols), cells = cells.shape, cells.astype(bool)
    shares = pixels.reshape(rows, -1, cols, pixels.shape[1] // cols).mean((1, 3))
    keeps_cover = abs(cells.sum() - shares.sum()) <= 0.5 + 1e-9
    return keeps_cover and shares[cells].min(initial=1) >= shares[~cells].max(initial=0)
