"""Seeded random flags, with the starts that they name."""

import json
import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import oracle
from conftest import biomat
from PIL import Image
from scipy import ndimage

from .engine import Model

FAMOUS = ["B3/S23V"] * 5 + ["B3/S23"] * 4
FAMOUS += ["B36/S23", "B2/S", "B3678/S34678", "B5678/S45678", "B4678/S35678", "B3/S12345", "B1357/S1357"]
FAMOUS += ["B2/S34H", "B34/S234V", "B0/S2H", "B0123478/S01234678", "B/S8", "B/S012345678"]
EDGES = ["skip", "skip", "skip-last", "torus", "torus", "dead", "infinite"]


@dataclass
class Case:
    model: Model
    shape: tuple = (20, 20)
    seed: int = 0
    density: float | None = None
    iters: int = 3
    until_settled: bool = False
    init: str | None = None
    given: np.ndarray | None = None
    corner: tuple | None = None
    grey: np.ndarray | None = None
    more: str = ""
    photo: dict | None = None
    values: np.ndarray | None = None

    @property
    def flags(self):
        m = self.model
        flags = f"--rule {m.rule} --update {m.update} --edges {m.edges} --iters {self.iters} --seed {self.seed}"
        optional = {
            f"--synchrony {m.synchrony}": m.synchrony < 1,
            "--connectivity 8": m.connectivity == 8,
            "--size {}x{}".format(*self.shape): self.given is None or self.given.shape != self.shape,
            f"--density {self.density}": self.density is not None,
            "--until-settled": self.until_settled,
            f"--init {self.init}": self.init,
            self.more: self.more,
        }
        return " ".join([flags, *(flag for flag, is_wanted in optional.items() if is_wanted)])

    def write_memo(self):
        biomat(f"{self.flags} --out out --emit memo")
        if self.grey is not None:
            self.photo = json.loads(Path("out/run.json").read_text())["settings"]["init"]["image"]
            self.threshold = self.photo["threshold"]
            # Ties among the fullest cells are biomat's to break, so its start is taken, and then checked.
            reading = "--init {} --size {}x{} {}".format(self.init, *self.shape, self.more)
            biomat(f"{reading} --iters 0 --emit none --save start.npy --force")
            self.given = np.load("start.npy").astype(np.uint8)
            assert oracle.is_reduction(self.given, (self.grey < self.threshold) != ("--invert" in self.more))
        return Path("out/MEMO.md").read_text()


@cache
def built_in():
    drawings = re.findall(r"^(\S+)  \(.*\n((?: +[.O]+\n)+)", biomat("patterns").stdout, re.M)
    return {name: (np.array([list(row) for row in rows.split()]) == "O").astype(np.uint8) for name, rows in drawings}


def random_rule(choose):
    suffix, most = choose([("V", 4), ("H", 6), ("", 8)])
    birth = "".join(choose(["", "", str(n)]) for n in range(choose([0, 1, 2, 2]), most + 1))
    survival = "".join(choose(["", str(n)]) for n in range(most + 1))
    return choose([choose(FAMOUS), choose(FAMOUS), f"B{birth}/S{survival}{suffix}"])


def random_run(number):
    """It writes the file that the run starts from, if there is one."""
    choose, stream = random.Random(number).choice, np.random.RandomState(number)
    kind = choose(["random"] * 6 + ["matrix"] * 2 + ["built-in"] * 2 + ["list", "photograph"])
    rule = choose(["B3/S23", random_rule(choose)]) if kind == "built-in" else random_rule(choose)
    edges = choose(EDGES + ["infinite"] * 4 * (kind == "built-in"))
    edges = "torus" if edges == "infinite" and "B0" in rule else edges
    orders = [("in-place", 1)] * 2 + [("synchronous", 1)] * 3 + [("synchronous", choose([0.1, 0.5, 0.9]))]
    update, synchrony = ("synchronous", 1) if edges == "infinite" else choose(orders)
    case = Case(Model(rule, update, edges, synchrony, choose([4, 4, 8])), seed=choose([number] * 9 + [2**32 - 3]))
    case.shape = choose([(choose([1, 2, 3, 4, 7]), choose([1, 2, 3, 5, 65])), (8, 8), (12, 17), (20, 20), (36, 28)])
    case.iters, case.until_settled = choose([(n, False) for n in [0, 1, 2, 3, 3, 3, 8, 25]] + [(8, True), (60, True)])
    case.more = choose(["", "", "", "--every 2", "--every 7"])
    noise = stream.rand(*case.shape)
    if kind == "random":
        case.density = choose([None] * 5 + [0, 1, 0.02, 0.1, 0.3, 0.4, 0.6, 0.8, 0.97])
    elif kind == "photograph":
        rows, cols = case.shape = choose([(12, 16), (20, 20), (32, 24)])
        shades = ndimage.gaussian_filter(stream.rand(3 * rows, 3 * cols), choose([0.5, 2, 5]))
        reading = choose(["--alive dark", "--alive dark", "--invert", "--threshold 0.3037"])
        shades = (shades - shades.min()) / np.ptp(shades)
        if "--threshold" not in reading:  # biomat chooses one only between two kinds of ground.
            shades = np.where(shades < np.median(shades), 0.2, 0.7) + 0.1 * stream.rand(*shades.shape)
        pixels = (255 * shades).astype(np.uint8)
        Image.fromarray(pixels).save("photo.png")
        case.init, case.grey, case.more = "photo.png", pixels / 255, f"{case.more} {reading}"
    elif kind == "list":
        case.init, case.shape = "cells.txt", (20, 20)
        cells = np.unique([(5, 6), *stream.randint(choose([0, 4]), choose([8, 19]), (choose([1, 8, 150]), 2))], axis=0)
        np.savetxt(case.init, cells, "%d")
        case.given = np.zeros(np.ptp(cells, axis=0) + 1, np.uint8)
        case.given[tuple((cells - cells.min(0)).T)] = 1
        case.corner = tuple(cells.min(0))
    else:
        if kind == "matrix":
            smooth, chequer = ndimage.gaussian_filter(noise, 1), np.indices(case.shape).sum(0) % 2
            case.init = "mat.csv"
            case.given = choose([noise < 0.5, noise < 0.03, noise < 0.9, smooth < 0.5, chequer > noise**9]).astype("u1")
            np.savetxt(case.init, case.given, "%d", ",")
            case.more += " --format matrix"
        else:
            case.init = choose([*built_in(), *["glider", "gosper-gun", "r-pentomino", "lightweight-spaceship"] * 3])
            case.given = built_in()[case.init]
        padding = 0 if edges == "infinite" else choose([0, 0, 3, 10] if kind == "matrix" else [1, 4, 13])
        case.shape = tuple(n + padding for n in case.given.shape)
    return case


def random_sweep(number):
    """Each flag's list of values."""
    chance = random.Random(number)
    choose = chance.choice
    pools = {
        "rule": list({"yellowstone": 0, "classic": 0, "B36/S23": 0, random_rule(choose).replace("B3/S23", "B3/S2"): 0}),
        "update": ["in-place", "synchronous"],
        "edges": ["skip", "skip-last", "torus", "dead"],
        "synchrony": [0.3, 0.8, 1],
        "size": ["2x5", "6x6", "12x9", "20x20"],
        "density": [0, 0.1, 0.3, 0.5, 0.52, 0.8, 1],
    }
    del pools[choose(["update", "synchrony"])]
    varied = chance.sample(list(pools), choose([0, 1, 1, 2, 2, 3]))
    lists = {name: chance.sample(pool, min(len(pool), choose([2, 3]))) for name, pool in pools.items()}
    lists = {
        name: some if name in varied else some[:1] for name, some in lists.items() if name in varied or choose([0, 1])
    }
    if number % 8 == 7:
        lists = {"rule": ["classic"], "edges": ["infinite", "dead"], "size": ["8x8"]}
    return lists, choose([0, 1, 3, 3, 12]), choose([False, False, True]), choose([1, 2, 5, 30]), number
