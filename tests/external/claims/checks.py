"""The checks of a run's memo that are too long for a line of its tables."""

from itertools import islice

import numpy as np

from .facts import TIE, standing
from .reading import compiled, items, values

MEASURES = {"number of patches": "patches", "size of its largest patch": "largest patch"}


def began(r, origin):
    return origin == {0: "bare ground", 1: "a solid mat"}.get(r.start.mean(), "a random scatter of microbes")


def turned(r, neighbours, origin, n):
    return (neighbours, n) == (r.model.neighbours, r.n) and began(r, origin) and r.gathered and r.sizes[0] >= 10


def is_bare(r, border):
    return not r.last[r.updated].any() and bool(border) == r.last.any()


def ever_lived(r):
    return any(x[r.model.updated(x.shape)].any() for x in r.boards)


def is_lucky(r):
    return r.model.synchrony < 1 or (r.case.given is None and r.case.density not in (0, 1))


def ends(r, rows, cols, since, period):
    since, period = int(since or 0), int(period)
    return (rows is None or (rows, cols) == r.case.shape) and r.ending(since + period)[:2] == (since, period)


def dies_out(r, rows, cols, t):
    return ends(r, rows, cols, t, 1) and not r.ending(t + 1)[2].any()


def recurs(r, since, period, down=0, right=0):
    since, period = int(since or 0), int(period or 1)
    return r.recurrence(since + period) == (since, period, down, right) and r.follow(since).population[since] > 0


def travels(r, since, rows, vertical, cols, horizontal, period):
    return recurs(
        r,
        since,
        period,
        (rows or 0) * (-1 if vertical == "up" else 1),
        (cols or 0) * (-1 if horizontal == "left" else 1),
    )


def is_gun(r, since, period, shot):
    if not (ship := r.emitted(since, period or 1)):
        return False
    again = [c for c in islice(r.model.colonies(ship.x), 1, 200) if c.form == ship.form]
    is_glider = ship.population == 5 and r.model.rule == "B3/S23"
    flies = again and again[0].corner != (0, 0)
    return flies and is_glider == ("glider" in shot) and r.trend(since, period, ship.population)


def scatters(r, cells, period, since):
    life = r.follow(*r.memo.counts("followed it to [cycle|iteration] #"))
    spreads = life.reach.iloc[-1] > life.reach[int(since)] + 20
    return r.trend(since, period, 0) and spreads and (cells is None or cells == life.population.iloc[-1])


def differs_from_conway(r, name, text):
    m = r.model
    truths = {
        "counts eight neighbours": m.neighbours != 8,
        "allows growth only at a count of 3 (survival at 2 or 3)": (m.birth, m.survival) != ([3], [2, 3]),
        "changes all cells at once": m.update == "in-place" or m.synchrony < 1,
        "has no rim": r.has_rim,
    }
    is_named = name == "game" or m.rule == "B3/S23V"
    return is_named and text.replace(" and ", ", ") == ", ".join(part for part, holds in truths.items() if holds)


def first_iteration(r, deaths, only, each, births):
    causes = [values(compiled("# ...").fullmatch(part)) for part in items(each)] if each else [(deaths, only)]
    counted = all(n == r.deaths.count(cause) for n, cause in causes if cause)
    return counted and (births, deaths) == r.changes(1) and deaths == sum(n for n, _ in causes)


def ranked(r, which, size):
    is_tied = len(r.sizes) > 1 and r.sizes[0] == r.sizes[1]
    fits = len(r.sizes) == 1 if which == "It" else is_tied == (which in ("One of the largest", "Another"))
    return fits and size == r.sizes[int(which in ("Another", "The next"))]


def lies(r, which, size, where):
    """Its centre is off the plot's by a tenth of the plot in each direction named, and by under a fifth in others."""

    def fits(cells, shape):
        offsets = (cells.mean(0) + 0.5) / shape - 0.5
        signs = [("bottom" in where) - ("top" in where), ("right" in where) - ("left" in where)]
        return all(sign * off > 0.1 if sign else abs(off) < 0.2 for sign, off in zip(signs, offsets, strict=True))

    return ranked(r, which, size) and any(fits(*patch) for patch in r.patches_of(size))


def crosses(r, which, size):
    def fits(cells, shape):
        x = np.zeros(shape, np.uint8)
        x[tuple(cells.T)] = 1
        across = [np.roll(x, 1, axis).take([0, 1], axis) for axis in (0, 1)]
        return any(
            len(r.model.sizes(y)) < sum(len(r.model.sizes(z)) for z in np.split(y, 2, a)) for a, y in enumerate(across)
        )

    return r.model.edges == "torus" and ranked(r, which, size) and any(fits(*patch) for patch in r.patches_of(size))


def stretches(r, which, size, *extent):
    extents = [tuple(len(set(axis)) for axis in cells.T) for cells, _ in r.patches_of(size)]
    return ranked(r, which, size) and extent in extents


def in_the_rim(r, patches, n, verb, other_verb):
    labels = r.model.labels(r.last)
    inside = len(set(labels[r.updated]) - {0})
    agrees = (verb, other_verb) == (("lies", "is") if n < 2 else ("lie", "are"))
    return agrees and (patches, n) == (len(r.sizes), len(r.sizes) - inside)


def table_row(r, t, *shown):
    x = r.boards[int(t)]
    m = r.model.measures(x)
    truths = (x.sum(), *r.changes(int(t)), m["cover"], m["patches"], m["largest patch"], m["clumping score"])
    return all(a == b for a, b in zip(shown, truths, strict=True) if a is not None)


def ran_as_asked(r):
    return r.n == r.case.iters or (r.case.until_settled and r.n < r.case.iters and r.ending(r.n)[1])


def are_on_the_way(r, iterations):
    """They are equal steps from the start, and at most one more step leads to the last."""
    steps = np.diff([0, *iterations, r.n])
    return len(set(steps[:-1])) <= 1 and 0 < steps[-1] <= steps[0]


def differs(r, of, text):
    named = [part.rstrip(")").split(" (") for part in items(text)]
    return {MEASURES.get(name, name): side for name, side in named} == r.differences(of)


def is_closest(r, _):
    """No density in steps of a tenth is plainly better."""

    def miss(mats):
        score = np.nan_to_num(abs(mats["clumping score"].mean() - r.own["clumping score"]))
        return abs(mats.cover.mean() - r.own["cover"]) + 0.1 * score

    return miss(r.imitations) <= min(miss(r.imitate(n / 10, 40)) for n in range(1, 10)) + 0.03


def compared(r, name, *shown):
    return shown == (r.own[name.lower()], *r.imitations[name.lower()].quantile([0.025, 0.975]))


def counts_by_method(r, _rows, _cols, text):
    for part in text.replace(", and ", ", ").split(", "):
        also, n, moved, name = values(compiled("{also |}#{ (in other places)|} ...").fullmatch(part))
        ours, theirs = r.methods[""], r.methods[name]
        if not (n == len(theirs) and bool(also) == (len(ours) == len(theirs))):
            return False
        if also and bool(moved) == (ours == theirs):
            return False
    return True


def extreme(r, density, cover, pick):
    means = r.curve[0]
    best = pick(means)
    return cover == best and any(density == start for start in means.index[abs(means - best) < TIE])


def stays_in_bounds(r):
    """Beside a rectangle, a cell sees at most one row of its neighbours. And this run bears it out."""
    cells = np.array([*r.cells(0)] or [(0, 0)])
    later = np.array([cell for t in range(r.n + 1) for cell in r.cells(t)] or [(0, 0)])
    is_borne_out = (later.min(0) == cells.min(0)).all() and (later.max(0) == cells.max(0)).all()
    return is_borne_out and all(n > r.model.stencil[0].sum() for n in r.model.birth)


def is_standing(r, where):
    return standing(*r.peers) == where


def is_area(r, rows, cols):
    return not r.endless if rows is None else (rows, cols) == r.case.shape


def befell(r, fate):
    return (r.example in r.cells(1)) == (fate in ("survives", "comes alive"))
