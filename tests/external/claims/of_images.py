"""The claims that a run's memo makes of how an image was read."""

import re

import numpy as np
from PIL import Image

from .reading import items

COVER = "Microbes cover # of the photograph, if "
PART = "At the start, a cell is alive if its part of the photograph is "


def flag(r, name):
    given = re.search(rf"--{name} '?([^ ']+)", r.case.more)
    return given and given[1]


def is_inverted(r):
    return "--invert" in r.case.more or flag(r, "alive") in ["light", "high"]


def covers(r, cover):
    return cover == r.case.given.mean()


def are_alive(r, values):
    alive = flag(r, "alive") or "1"
    return items(values) == (["anything but 0"] if alive == "nonzero" else alive.split(","))


def is_colour(r, colour):
    return colour.replace("\\", "") == flag(r, "colour")


# fmt: off
SUMMARY = {
    COVER + "its {dark|light} parts are microbes (@).":
        lambda r, cover, side: covers(r, cover) and (side == "light") == is_inverted(r),
    COVER + "its {low|high} values are microbes (@).":
        lambda r, cover, side: covers(r, cover) and (side == "high") == is_inverted(r),
    COVER + "the parts that look like the marked ones are microbes (@).":
        lambda r, cover: covers(r, cover) and flag(r, "teach"),
    COVER + "the parts that are {not |}... are microbes (@).":
        lambda r, cover, side, colour: covers(r, cover) and bool(side) == is_inverted(r) and is_colour(r, colour),
}

ALGORITHM = {
    PART + "{darker than|at least as light as} #, on a scale from 0 (black) to 1 (white).":
        lambda r, side, level: float(level) == r.case.threshold and ("light" in side) == is_inverted(r),
    PART + "{less than|at least} # from ..., on a scale from 0 (that colour) to 1 (none of it).":
        lambda r, side, level, colour:
        float(level) == r.case.threshold and (side == "at least") == is_inverted(r) and is_colour(r, colour),
    "At the start, a cell is alive if its value is {below|at least} #.":
        lambda r, side, level: (side == "at least") == is_inverted(r)
        and (((r.case.values < float(level)) != is_inverted(r)) == r.case.given).all(),
    "At the start, a cell is alive if its part of the photograph looks like the ground that was marked as alive.":
        lambda r: flag(r, "teach"),
    "The lesson that was learned from the marks reads # of them as they were marked.":
        lambda r, share: share == np.mean((np.array(Image.open("marks.png")) > 0) == r.case.given),
    "The light was evened out first.": lambda r: "--flatten" in r.case.more,
    "Its cells that hold ... are taken as alive.": are_alive,
    "Black is taken as alive.": lambda r: not is_inverted(r) and ((r.case.values == 0) == r.case.given).all(),
    "White is taken as alive.": lambda r: is_inverted(r) and ((r.case.values > 0) == r.case.given).all(),
    "Only # x # of its pixels are used, from row # and column #.":
        lambda r, rows, cols, top, left: flag(r, "crop") == ",".join(n.text for n in [top, left, rows, cols]),
}
