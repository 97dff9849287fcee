"""The model again, compiled by Numba: checking one memo can take a million iterations."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numba
import numpy as np
from oracle import STENCILS, VISITED, morans_i, side_by_side

STREAM = np.random.RandomState()


@numba.njit
def step(x, w, bits, wraps, in_place, acts):
    rows, cols = x.shape
    p = np.zeros((rows + 2, cols + 2), np.uint8)
    for i in range(rows):
        for j in range(cols):
            p[i + 1, j + 1] = x[i, j]
    if wraps:
        for i in range(rows + 2):
            p[i, 0], p[i, cols + 1] = p[i, cols], p[i, 1]
        for j in range(cols + 2):
            p[0, j], p[rows + 1, j] = p[rows, j], p[1, j]
    new = np.empty_like(x)
    falling, rising = w[0, 0], w[0, 2]
    for i in range(rows):
        a, b, c, out, act = p[i], p[i + 1], p[i + 2], new[i], acts[i]
        if not in_place:
            for j in range(cols):
                n = a[j + 1] + b[j] + b[j + 2] + c[j + 1] + falling * (a[j] + c[j + 2]) + rising * (a[j + 2] + c[j])
                out[j] = (bits >> (n + 9 * b[j + 1])) & 1 if act[j] else b[j + 1]
            continue
        for j in range(cols):
            n = a[j + 1] + b[j] + b[j + 2] + c[j + 1] + falling * (a[j] + c[j + 2]) + rising * (a[j + 2] + c[j])
            out[j] = b[j + 1] = (bits >> (n + 9 * b[j + 1])) & 1 if act[j] else b[j + 1]
            if wraps and (i == 0 or j == 0 or i == rows - 1 or j == cols - 1):
                for u in (i + 1 - rows, i + 1, i + 1 + rows):
                    for v in (j + 1 - cols, j + 1, j + 1 + cols):
                        if 0 <= u < rows + 2 and 0 <= v < cols + 2:
                            p[u, v] = out[j]
    return new


@numba.njit
def label(x, wraps, corners):
    """Like ndimage.label, but it can wrap."""
    rows, cols = x.shape
    labels, count = np.zeros(x.shape, np.int64), 0
    for first in np.ndindex(rows, cols):
        if x[first] and not labels[first]:
            count += 1
            labels[first], stack = count, [first]
            while stack:
                i, j = stack.pop()
                for u in range(i - 1, i + 2):
                    for v in range(j - 1, j + 2):
                        if (corners or u == i or v == j) and (wraps or (0 <= u < rows and 0 <= v < cols)):
                            cell = (u % rows, v % cols)
                            if x[cell] and not labels[cell]:
                                labels[cell] = count
                                stack.append(cell)
    return labels


def draw(shape, seed, density):
    """A random start. STREAM goes on from there."""
    STREAM.seed(seed)
    return (STREAM.randint(0, 2, shape) if density is None else STREAM.rand(*shape) < density).astype(np.uint8)


def placed(x, shape, corner=None):
    """`x` on a larger board, by default centred, and where it lies."""
    corner = corner or [n // 2 - m // 2 for m, n in zip(x.shape, shape, strict=True)]
    place = tuple(slice(first, first + m) for first, m in zip(corner, x.shape, strict=True))
    board = np.zeros(shape, np.uint8)
    board[place] = x
    return board, place


def nth(sequence, n):
    return next(islice(sequence, int(n), None))


class Colony:
    """Live cells on the infinite plane: a cropped array, or if there are few, a sorted list of places."""

    ROW = 1 << 24

    def __init__(self, corner, x=None, places=None):
        if x is not None and np.count_nonzero(x) < 2000:
            x, places = None, np.argwhere(x) @ (self.ROW, 1)
        if x is None:
            cells = np.stack(np.divmod(places, self.ROW))
            low, high = (cells.min(1), cells.max(1)) if places.size else (-np.array(corner),) * 2
            self.places, self.population = places - low @ (self.ROW, 1), places.size
        else:
            low, high = np.array([np.flatnonzero(x.max(axis))[[0, -1]] for axis in (1, 0)]).T
            self.x, self.places = x[low[0] : high[0] + 1, low[1] : high[1] + 1], None
            self.population = np.count_nonzero(x)
        self.corner, self.shape = tuple(map(int, low + corner)), tuple(map(int, high - low + 1))

    @cached_property
    def x(self):
        x = np.zeros(self.shape, np.uint8)
        x[np.divmod(self.places, self.ROW)] = 1
        return x

    @cached_property
    def form(self):
        if self.places is not None and self.population < 2000:
            return hash(self.places.tobytes())
        return hash((self.shape, np.packbits(self.x).tobytes()))

    def cells(self):
        cells = np.argwhere(self.x) if self.places is None else np.stack(np.divmod(self.places, self.ROW), 1)
        return set(map(tuple, (cells + self.corner).tolist()))

    def next(self, model):
        corner = np.subtract(self.corner, 1)
        if self.places is None or 60 * self.population > self.shape[0] * self.shape[1] > 2000:
            x = np.pad(self.x, 1)
            return Colony(corner, step(x, model.stencil, model.bits, False, False, np.ones(x.shape, bool)))
        weights = model.stencil + np.diag([0, 9, 0])
        offsets = np.repeat(np.argwhere(weights) @ (self.ROW, 1), weights[weights > 0])
        places, totals = np.unique(offsets[:, None] + self.places, return_counts=True)
        return Colony(corner, places=places[model.bits >> totals & 1 == 1])


@dataclass(frozen=True)
class Model:
    rule: str
    update: str
    edges: str
    synchrony: float = 1
    connectivity: int = 4

    birth = cached_property(lambda self: [n for n in range(9) if str(n) in self.rule.split("/")[0]])
    survival = cached_property(lambda self: [n for n in range(9) if str(n) in self.rule.split("/")[1]])
    stencil = cached_property(lambda self: STENCILS[self.rule.lstrip("BS/012345678")])
    neighbours = cached_property(lambda self: int(self.stencil.sum()))
    bits = cached_property(lambda self: sum(1 << n for n in self.birth) + sum(512 << n for n in self.survival))

    def updated(self, shape):
        mask = np.zeros(shape, bool)
        mask[VISITED.get(self.edges, ...)] = True
        return mask

    def step(self, x, acts):
        wraps = self.edges in ("torus", "skip-last")
        return step(x, self.stencil, self.bits, wraps, self.update == "in-place", acts)

    def is_frozen(self, x):
        return self.step(x, self.updated(x.shape)).tobytes() == x.tobytes()

    def boards(self, x):
        """On infinite edges, each is cropped. Random updates draw from STREAM."""
        if self.edges == "infinite":
            yield from (colony.x for colony in self.colonies(x))
        mask = self.updated(x.shape)
        while True:
            yield x
            x = self.step(x, mask & (STREAM.rand(*x.shape) < self.synchrony) if self.synchrony < 1 else mask)

    def colonies(self, x, corner=(0, 0)):
        colony = Colony(corner, x)
        while True:
            yield colony
            colony = colony.next(self)

    def settle(self, x, cap):
        """The first iteration whose board comes back, its period and that board; or None, None and the last."""
        seen, endless = {}, self.edges == "infinite"
        for t, now in enumerate(islice(self.colonies(x) if endless else self.boards(x), cap + 1)):
            if self.synchrony < 1:
                if self.is_frozen(now):
                    return t, 1, now
            elif (since := seen.setdefault((now.form, now.corner) if endless else hash(now.tobytes()), t)) < t:
                return since, t - since, now.x if endless else now
        if not endless:
            return (cap, 1, now) if self.is_frozen(now) else (None, None, now)
        after = now.next(self)
        return (cap, 1, now.x) if (after.form, after.corner) == (now.form, now.corner) else (None, None, now.x)

    def labels(self, x):
        return label(np.ascontiguousarray(x), self.edges == "torus", self.connectivity == 8)

    def sizes(self, x):
        return np.sort(np.bincount(self.labels(x).ravel())[1:])[::-1]

    def score(self, x):
        return morans_i(x, self.edges == "torus")

    def measures(self, x):
        sizes = self.sizes(x)
        return {
            "clumping score": self.score(x),
            "cover": x.mean(),
            "outline per cell": np.not_equal(*side_by_side(x, self.edges == "torus")).sum() / x.size,
            "patches": len(sizes),
            "largest patch": sizes.max(initial=0),
        }
