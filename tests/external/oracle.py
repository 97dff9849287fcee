"""The model and its statistics in NumPy and SciPy, sharing nothing with the Rust."""

import numpy as np
from scipy import ndimage
from scipy.cluster.hierarchy import DisjointSet

STENCILS = {
    "V": np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]]),
    "H": np.array([[1, 1, 0], [1, 0, 1], [0, 1, 1]]),
    "": np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]]),
}
VISITED = {"skip": np.s_[1:-1, 1:-1], "skip-last": np.s_[:-1, :-1], "torus": np.s_[:, :], "dead": np.s_[:, :]}


def boards(rule, update, edges, shape, seed, density=None, synchrony=1):
    """The start, then every later board."""
    stencil = STENCILS[rule.lstrip("BS/012345678")]
    table = np.array([[str(count) in half for count in range(9)] for half in rule.split("/")], int)
    visited = np.zeros(shape, bool)
    visited[VISITED[edges]] = True
    np.random.seed(seed)
    x = np.random.randint(0, 2, shape) if density is None else 1 * (np.random.rand(*shape) < density)
    while True:
        yield x.copy()
        if update == "synchronous":
            acts = visited & (np.random.rand(*shape) < synchrony) if synchrony < 1 else visited
            counts = ndimage.correlate(x, stencil, mode="constant" if edges == "dead" else "wrap")
            x = np.where(acts, table[x, counts], x)
            continue
        for i, j in np.argwhere(visited):
            rows, cols = np.arange(i - 1, i + 2), np.arange(j - 1, j + 2)
            around = x.take(rows, 0, mode="wrap").take(cols, 1, mode="wrap")
            if edges == "dead":
                around *= np.outer(rows % shape[0] == rows, cols % shape[1] == cols)
            x[i, j] = table[x[i, j], (around * stencil).sum()]


def side_by_side(x, torus):
    """The two ends of every pair of cells that share a side."""
    if torus:
        return np.tile(x.ravel(), 2), np.append(np.roll(x, 1, 0), np.roll(x, 1, 1))
    return np.append(x[1:], x[:, 1:]), np.append(x[:-1], x[:, :-1])


def morans_i(x, torus=False):
    a, b = side_by_side(x - x.mean(), torus)
    return np.nan if x.min() == x.max() else (a * b).mean() / x.var()


def statistics(x, before, edges, connectivity):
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
    inner = x[VISITED[edges]]
    return {
        "population": x.sum(),
        "cover": x.mean(),
        "interior_cover": inner.mean() if inner.size else np.nan,
        "births": np.nan if before is None else (x & ~before).sum(),
        "deaths": np.nan if before is None else (before & ~x).sum(),
        "patches": len(sizes),
        "largest_patch": max(sizes, default=0),
        "edge_density": np.not_equal(*side_by_side(x, edges == "torus")).sum() / x.size,
        "morans_i": morans_i(x, edges == "torus"),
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
