"""What is true of a run. Only the design of each experiment, such as its number of seeds, is read from the memo."""

import re
from dataclasses import replace
from functools import cached_property
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pandas as pd

from .engine import STREAM, Colony, Model, draw, nth, placed

TIE = 1e-12


def standing(own, others):
    low, high = np.nanpercentile(others, [2.5, 97.5])
    return "below" if own < low - TIE else "above" if own > high + TIE else "inside"


class Run:
    def __init__(self, case, memo):
        self.case, self.memo, self.model = case, memo, case.model
        self.endless, self.has_rim = case.model.edges == "infinite", case.model.edges.startswith("skip")
        self.rows = [int(t.replace(",", "")) for t in re.findall(r"^\| ([\d,]+) \|", memo.body, re.M)]
        self.n = self.rows[-1]
        self.start = self.begin()
        if self.endless:
            self.colonies = list(islice(self.model.colonies(self.start), self.n + 2))
            self.boards = [colony.x for colony in self.colonies[:-1]]
        else:
            self.boards = list(islice(self.model.boards(self.start), self.n + 1))
        self.first, self.last = self.boards[0], self.boards[-1]
        self.population = [int(x.sum()) for x in self.boards]
        self.updated = self.model.updated(self.last.shape)
        self.sizes = self.model.sizes(self.last)
        self.is_padded = case.given is not None and case.given.shape != case.shape and not self.endless
        self.tested = self.first if self.endless else case.given
        self.followed, self.follower = [], self.model.colonies(self.start)

    def begin(self):
        """The start, with STREAM where the run has it."""
        if self.case.given is None:
            return draw(self.case.shape, self.case.seed, self.case.density)
        STREAM.seed(self.case.seed)
        return placed(self.case.given, self.case.shape, self.case.corner)[0]

    def padded(self, x):
        return x if self.endless else placed(x, self.case.shape, self.case.corner)[0]

    def cells(self, t):
        return self.colonies[t].cells() if self.endless else set(map(tuple, np.argwhere(self.boards[t]).tolist()))

    def changes(self, t):
        """Births and deaths."""
        now, before = self.cells(t), self.cells(max(t - 1, 0))
        return (len(now - before), len(before - now)) if t else (np.nan, np.nan)

    def count(self, cell, in_its_turn=False):
        """A cell's live neighbours in the first iteration."""
        before, after = self.first_two
        total = 0
        for step in np.argwhere(self.model.stencil) - 1:
            other = step + cell
            other = tuple(other % self.case.shape if self.model.edges in ("torus", "skip-last") else other)
            total += other in (after if in_its_turn and other < cell else before)
        return total

    first_two = cached_property(lambda self: (self.cells(0), self.cells(1)))
    example = cached_property(lambda self: tuple(self.memo.counts("cell at row #, column #,")))

    def fate(self, count):
        if self.example in self.cells(0):
            return "survives" if count in self.model.survival else "dies"
        return "comes alive" if count in self.model.birth else "stays empty"

    def cause(self, count):
        survival = self.model.survival
        if survival and not min(survival) < count < max(survival):
            return "of isolation" if count < min(survival) else "of starvation"
        return "at other counts"

    def fatal(self, cause):
        counts = range(self.model.neighbours + 1)
        return [n for n in counts if n not in self.model.survival and self.cause(n) == cause]

    @cached_property
    def deaths(self):
        dead = self.cells(0) - self.cells(1)
        return [self.cause(self.count(cell, self.model.update == "in-place")) for cell in dead]

    @cached_property
    def shuffled(self):
        """The tested board beside its shuffles."""
        if self.case.given is None:
            x, free = self.last, self.updated
        else:
            x, free = self.first, self.padded(np.ones_like(self.tested)) == 1
        model = self.model
        if window := self.memo.counts("cells of a[n] # x # part"):
            middle = tuple(slice((n - m) // 2, (n - m) // 2 + m) for m, n in zip(window, x.shape, strict=True))
            x, free, model = x[middle], free[middle], replace(model, edges="dead")
        cells, y, stream, scores, patches = x[free], x.copy(), np.random.RandomState(0), [], []
        for _ in range(999):
            stream.shuffle(cells)
            y[free] = cells
            scores.append(model.score(y))
            patches.append(model.labels(y).max())
        scores, own = np.array(scores), model.score(x)
        ties = {"high": (scores >= own - TIE).sum(), "low": (scores <= own + TIE).sum()}
        rarer = min(cells.sum(), cells.size - cells.sum())
        texture = "clumped" if ties["high"] < 50 else "dispersed" if ties["low"] < 50 else "chance"
        if rarer < 10 or (texture == "clumped" and own <= 0) or (texture == "dispersed" and own >= 0):
            texture = "untestable"
        return SimpleNamespace(
            sizes=model.sizes(x), own=own, scores=scores, patches=patches, ties=ties, texture=texture, rarer=rarer
        )

    texture = property(lambda self: self.shuffled.texture)
    rise = property(lambda self: self.model.score(self.last) - np.nan_to_num(self.model.score(self.first)))
    gathered = property(lambda self: self.texture == "clumped" and self.rise >= 0.05)

    @cached_property
    def peers(self):
        """The covers of this run and of the runs from the next seeds."""
        (seeds,) = self.memo.counts("We ran # other seeds")
        *shape, n = self.memo.counts("seeds on # x # boards for # iter")
        inner = self.memo.said("Their cover inside the rim") is not None

        def cover(x):
            return x[self.model.updated(x.shape)].mean() if inner else x.mean()

        first = self.case.seed + 1 if self.case.seed + seeds < 2**32 else self.case.seed - seeds
        starts = (draw(shape, first + k, self.case.density) for k in range(seeds))
        return cover(self.last), np.array([cover(nth(self.model.boards(x), n)) for x in starts])

    def imitate(self, density, seeds):
        (n,) = self.memo.counts("cells for # iteration")
        model = replace(self.model, edges="dead") if self.endless else self.model
        starts = (draw(self.tested.shape, 1 + k, density) for k in range(seeds))
        return pd.DataFrame(model.measures(self.padded(nth(model.boards(x), n))) for x in starts)

    own = cached_property(lambda self: self.model.measures(self.first))

    @cached_property
    def imitations(self):
        (density,), (seeds,) = self.memo.said("They began at # cover"), self.memo.counts("We ran # random starts of")
        return self.imitate(round(density, 4), seeds)

    def differences(self, of):
        """The measures in which the start lies beyond "most" or "all" of the simulated mats."""
        found = {}
        for name, others in self.imitations.items():
            low, high = others.quantile([0.025, 0.975] if of == "most" else [0, 1])
            margin = TIE + 0.01 * (of == "all" and name == "cover")
            if self.own[name] < low - margin or self.own[name] > high + margin:
                found[name] = "lower" if self.own[name] < low else "higher"
        return found

    likeness = property(lambda s: "unlike" if s.differences("all") else "near" if s.differences("most") else "alike")

    def ending(self, cap):
        return self.model.settle(self.begin(), int(cap))

    @cached_property
    def end(self):
        """The ending, sought as far as the memo says that it looked."""
        return self.ending(*self.memo.counts("at iteration #, where we stopped") or [100_000])

    def follow(self, n):
        """The start on the infinite plane, up to iteration n."""
        for colony in islice(self.follower, max(0, int(n) + 1 - len(self.followed))):
            self.followed.append((colony.population, colony.form, *colony.corner, sum(colony.shape)))
        return pd.DataFrame(self.followed[: int(n) + 1], columns=["population", "form", "top", "left", "reach"])

    def recurrence(self, n):
        """When a shape first appears that comes back by iteration n, its period, and how far down and right it goes."""
        life = self.follow(n)
        for t in np.flatnonzero(life.form.duplicated())[:1]:
            since = int(np.argmax(life.form == life.form[t]))
            return since, t - since, life.top[t] - life.top[since], life.left[t] - life.left[since]
        return None

    def trend(self, since, period, gain):
        """Whether the population gains so much in every period from then on, and from no sooner."""
        since, period = int(since or 0), int(period or 1)
        (n,) = self.memo.counts("followed it to iteration #") or [since + max(600, 8 * period)]
        population = self.follow(n).population.to_numpy()
        holds = population[period:] - population[:-period] == int(gain)
        return n >= since + 2 * period and holds[since:].all() and not (since and holds[since - 1])

    def emitted(self, since, period):
        """The cells that a late period adds, as a colony, if it takes none away."""
        t = int(since or 0) + 8 * int(period)
        before, after = (
            c.cells() for c in islice(self.model.colonies(self.start), t, t + int(period) + 1, int(period))
        )
        if not before < after:
            return None
        added = np.array(sorted(after - before))
        return Colony((0, 0), places=(added - added.min(0)) @ (Colony.ROW, 1))

    @cached_property
    def methods(self):
        """The last board under each method that a memo may name. Ours is under ""."""
        (n,) = self.memo.counts("leaves # live cell~ after # iter")[1:]
        shape = self.memo.counts("On a[n] # x # board, the count") or self.case.shape
        ours = replace(self.model, edges="dead") if self.endless else self.model
        models = {
            "if all cells change at once": replace(ours, update="synchronous", synchrony=1),
            "if the board is rewritten as it goes": replace(ours, update="in-place", synchrony=1),
            "under Conway's rule with opposite edges joined": Model("B3/S23", "synchronous", "torus"),
            "if opposite edges are joined": replace(ours, edges="torus"),
            "if only the last row and column are held fixed": replace(ours, edges="skip-last"),
            "if the whole outer ring is held fixed": replace(ours, edges="skip"),
        }
        boards = {name: nth(model.boards(placed(self.begin(), shape)[0]), n) for name, model in models.items()}
        corner = [part.start for part in placed(self.start, shape)[1]]
        found = {name: Colony(np.negative(corner), x).cells() for name, x in boards.items() if name in self.memo.body}
        return {"": self.cells(n), **found}

    method_matters = property(lambda self: any(cells != self.methods[""] for cells in self.methods.values()))

    @property
    def details_matter(self):
        """Conway's rule is another game, and no detail of this one, unless this one has his rule."""
        is_detail = {name: "Conway" not in name or self.model.rule == "B3/S23" for name in self.methods}
        return any(cells != self.methods[""] for name, cells in self.methods.items() if is_detail[name])

    @cached_property
    def curve(self):
        """Mean final cover among the updated cells by starting density, and whether every run settled."""
        (seeds,), shape = self.memo.counts("We started # mats"), self.memo.counts("100% cover, on a[n] # x # board")
        (cap,) = self.memo.counts("for up to # iteration")
        mask, means, settled = self.model.updated(shape), {}, True
        for density in np.arange(1, 20) / 20:
            ends = [self.model.settle(draw(shape, seed, density), cap) for seed in range(seeds)]
            means[density] = np.mean([x[mask].mean() for *_, x in ends])
            settled &= all(period for _, period, _ in ends)
        return pd.Series(means), settled
