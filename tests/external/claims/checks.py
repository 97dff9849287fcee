"""The checks of a run's memo that are too long for a line of its tables."""

from itertools import islice

import numpy as np

from .facts import standing
from .reading import compiled, values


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
    life = r.follow(*r.memo.counts("followed it to iteration #"))
    spreads = life.reach.iloc[-1] > life.reach[int(since)] + 20
    return r.trend(since, period, 0) and spreads and (cells is None or cells == life.population.iloc[-1])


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


def is_closest(r, _):
    """No density in steps of a tenth is plainly better."""

    def miss(mats):
        score = np.nan_to_num(abs(mats["clumping score"].mean() - r.own["clumping score"]))
        return abs(mats.cover.mean() - r.own["cover"]) + 0.1 * score

    return miss(r.imitations) <= min(miss(r.imitate(n / 10, 40)) for n in range(1, 10)) + 0.03


def compared(r, name, *shown):
    return shown == (r.own[name.lower()], *r.imitations[name.lower()].quantile([0.025, 0.975]))


def counts_by_method(r, _rows, _cols, text):
    parts = (values(compiled("# ...").fullmatch(part)) for part in text.replace(", and ", ", ").split(", "))
    return all(n == len(r.methods[name]) for n, name in parts)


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
