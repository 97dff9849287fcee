"""The claims that a run's memo makes of how an image was read."""

import re

from .reading import items

COVER = "{Microbes|As it was read, microbes} cover # of the photograph, if "
PART = "At the start, a cell is alive if its part of the photograph is "
REMEDIES = {"one-kind": "threshold", "surround": "threshold", "frame": "crop", "uneven-light": "flatten"}


def flag(r, name):
    given = re.search(rf"--{name} '?([^ ']+)", r.case.more)
    return given and given[1]


def is_inverted(r):
    return "--invert" in r.case.more


def covers(r, opening, cover):
    return cover == r.case.given.mean() and (opening == "Microbes") == (not r.case.doubt)


def are_alive(r, values):
    alive = flag(r, "alive") or "1"
    return items(values) == (["anything but 0"] if alive == "nonzero" else alive.split(","))


def is_colour(r, colour):
    return colour.replace("\\", "") == flag(r, "colour")


def is_remedy(r, advice):
    doubt = r.case.photo["doubt"]
    values = [str(value) for key, value in doubt.items() if key != "kind"]
    return advice.split() == ["--" + REMEDIES.get(r.case.doubt, "colour"), *values]


# fmt: off
SUMMARY = {
    COVER + "its {dark|light|black|white} parts are microbes (@).":
        lambda r, opening, cover, side: covers(r, opening, cover) and (side in ["light", "white"]) == is_inverted(r),
    COVER + "its {low|high} values are microbes (@).":
        lambda r, opening, cover, side: covers(r, opening, cover) and (side == "high") == is_inverted(r),
    COVER + "the parts that are {not |}... are microbes (@).":
        lambda r, opening, cover, side, colour:
        covers(r, opening, cover) and bool(side) == is_inverted(r) and is_colour(r, colour),
    COVER + "the cells that hold ... are microbes (@).":
        lambda r, opening, cover, values: covers(r, opening, cover) and are_alive(r, values),
    "We could not tell microbes from ground in this photograph with confidence.": lambda r: r.case.doubt,
    "We draw no conclusion about their pattern.": lambda r: r.case.doubt,
    "Its {shades|colours} do not fall into two groups, so it may show only one kind of ground.":
        lambda r, what: r.case.doubt == "one-kind" and (what == "colours") == bool(flag(r, "colour")),
    "It has a plain frame or border, which was read as ground.": lambda r: r.case.doubt == "frame",
    "Its shades fall into three groups, one of which surrounds the others.": lambda r: r.case.doubt == "surround",
    "Its light is uneven, so shadow may be taken for dark ground.": lambda r: r.case.doubt == "uneven-light",
    "Its colours fall into two groups more clearly than its shades do.": lambda r: r.case.doubt == "colour-is-better",
    "It should be read again with `...` before any number here is used.": is_remedy,
}

ALGORITHM = {
    PART + "{darker than|at least as light as} #, on a scale from 0 (black) to 1 (white).":
        lambda r, side, level: float(level) == r.case.threshold and ("light" in side) == is_inverted(r),
    PART + "{less than|at least} # from ..., on a scale from 0 (that colour) to 1 (none of it).":
        lambda r, side, level, colour:
        float(level) == r.case.threshold and (side == "at least") == is_inverted(r) and is_colour(r, colour),
    "At the start, a cell is alive if its value is {below|at least} #, on a scale from 0 (a value of #) to 1 (a value"
    " of #).": lambda r, side, level, black, white: (side == "at least") == is_inverted(r)
        and (((r.case.values < black + level * (white - black)) != is_inverted(r)) == r.case.given).all(),
    "The light was evened out first.": lambda r: "--flatten" in r.case.more,
    "Its cells that hold ... are taken as alive.": are_alive,
    "Black is taken as alive; if white marks the microbes, it should be read again with `--invert`.":
        lambda r: ((r.case.values == 0) == r.case.given).all(),
    "White is taken as alive, as `--invert` asks.":
        lambda r: is_inverted(r) and ((r.case.values > 0) == r.case.given).all(),
    "Only # x # of its pixels are used, from row # and column #.":
        lambda r, rows, cols, top, left: flag(r, "crop") == ",".join(n.text for n in [top, left, rows, cols]),
}
