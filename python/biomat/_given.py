"""From Python's values to what a flag would be given. What they mean is the extension's business."""

import datetime
import difflib
import math
import numbers
import os
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cache
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from . import _arrays, _images, _native


class File(NamedTuple):
    given: str
    place: str
    contents: bytes | None


class Unsaved(NamedTuple):
    name: str
    extension: str
    contents: bytes


Value: TypeAlias = Literal[True] | str | _native.Array | File | Unsaved
Given: TypeAlias = list[tuple[str, Value]]


class Keyword(NamedTuple):
    name: str
    kind: str
    help: str


PATH = (str, bytes, os.PathLike)
STANDARD_INPUT = "-"
# Far more than a sweep may have conditions, and few enough to spell out.
MOST_VALUES = 1 << 20


@cache
def catalogue(function: str, writing: bool = False) -> dict[str, Keyword]:
    """The keywords of a function or of its result's `write`, under each of their spellings."""
    return {
        spelling: Keyword(one["name"], one["kind"], one["help"])
        for one in _native.keywords_of(function)
        if one["is_for_writing" if writing else "is_for_call"]
        for spelling in (one["name"], *one["aliases"])
    }


def keywords(function: str, values: Mapping[str, Any], writing: bool = False) -> Given:
    known = catalogue(function, writing)
    given: dict[str, Value] = {}
    lesson: Given = []
    for spelling, value in values.items():
        if spelling not in known:
            raise _unknown(function, spelling, writing)
        name, kind, _ = known[spelling]
        if value is None:
            continue
        if name in given:
            raise TypeError(f"{name}= is given twice, in two spellings")
        if kind == "switch":
            if not isinstance(value, bool | np.bool_):
                raise TypeError(f"{name}= takes True or False, not {value!r}")
            if value:
                given[name] = True
        elif kind == "pairs":
            lesson = [(name, one) for one in _lesson(value)]
        elif kind == "input" and not (name == "damage" and _is_radius(value)):
            given[name] = one_input(f"{name}=", value, f"{name}_array")
        elif math.prod(_arrays.shape_of(value)) > MOST_VALUES:
            raise ValueError(f"{name}= is past the limit of {MOST_VALUES:,} values; give fewer")
        elif name == "size" and function != "sweep" and _is_row(value):
            given[name] = _text(name, tuple(value))
        else:
            given[name] = _text(name, value)
    return [*given.items(), *lesson]


def _lesson(value: Any) -> list[Value]:
    """A photograph and its marks, or several such pairs, in turn."""
    pairs = list(value) if isinstance(value, list | tuple) else []
    if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
        pairs = [pairs]
    if not pairs or len(pairs[0]) != 2:
        raise TypeError("teach= takes (photo, marks), or a list of such pairs")
    return [
        one_input("teach=", one, f"{kind}_{number}")
        for number, pair in enumerate(pairs, 1)
        for kind, one in zip(("photo", "marks"), pair, strict=True)
    ]


def _unknown(function: str, name: str, writing: bool) -> TypeError:
    if name in catalogue(function, not writing):
        advice = f"; give it to {function}()" if writing else "; give it to the result's write()"
    else:
        guesses = difflib.get_close_matches(name, catalogue(function, writing), 1)
        advice = f"; did you mean {guesses[0]}=?" if guesses else f"; see help(biomat.{function})"
    return TypeError(f"{'write' if writing else function}() has no keyword {name}={advice}")


def one_input(label: str, value: Any, name: str) -> Value:
    """`label` is what an error calls the argument, and `name` what results call an array."""
    if _images.is_image(value):
        _arrays.check_size(label, value)
        return Unsaved(name, *_images.file_of(value))
    if type(value) is np.ndarray or not isinstance(value, PATH):
        return _arrays.copy(name, _arrays.numbers(label, value))
    path = _checked(label, os.fsdecode(value))
    return path if path == STANDARD_INPUT else File(path, os.path.join(os.getcwd(), path), None)


def is_several(value: Any) -> bool:
    """Whether it is a collection of boards, and not one path, board or photograph."""
    if hasattr(value, "ndim") or hasattr(value, "__array__"):
        shape = np.shape(value)
        is_paths = len(shape) == 1 and all(isinstance(item, PATH) for item in np.asarray(value))
        return is_paths or len(shape) == 4 or len(shape) == 3 and shape[2] not in (1, 3, 4)
    if isinstance(value, (*PATH, Mapping, Set)) or not isinstance(value, Iterable):
        return False
    return not (isinstance(value, Sequence) and len(value) > 0 and _is_row(value[0]))


def is_stack(value: Any) -> bool:
    return hasattr(value, "__array__") and len(_arrays.shape_of(value)) > 2 and is_several(value)


def check_channels(value: Any, keywords: Mapping[str, Any], is_series: bool) -> None:
    """Three or four layers may be as many maps, or the channels of one photograph, as rasterio and torch give them."""
    shape = _arrays.shape_of(value) if hasattr(value, "__array__") else ()
    if len(shape) != 3 or shape[0] not in (3, 4) or shape[2] in (1, 3, 4):
        return
    has = {name for name, one in keywords.items() if one is not None and one is not False}
    alive = keywords.get("alive")
    names_values = alive is not None and not (isinstance(alive, str) and alive in ("dark", "light", "low", "high"))
    if not has & {"colour", "color"}:
        if is_series or names_values or has & {"series", "times", "time_unit", "align", "no_align"}:
            return
        layers = _arrays.numbers("files", value)
        if (np.isin(layers, (0, 1, 255)) | (layers != layers)).all():
            return
    raise ValueError(
        f"files has the shape {shape}. If it is one photograph with its channels first, give "
        "np.moveaxis(x, 0, -1); if it is several maps, give list(x)"
    )


def files(value: Any) -> Given:
    items = [value]
    if is_several(value):
        if max(_arrays.shape_of(value)[:1], default=0) > MOST_VALUES:
            raise ValueError(f"files is past the limit of {MOST_VALUES:,} boards; give fewer at a time")
        items = list(value if hasattr(value, "ndim") or not hasattr(value, "__array__") else np.asarray(value))
    names = ["array"] if len(items) == 1 else [f"array_{number}" for number in range(1, len(items) + 1)]
    inputs = [one_input("files", item, name) for item, name in zip(items, names, strict=True)]
    for file in inputs:
        if isinstance(file, File):
            # The command goes on without a missing file, which in a script would pass unnoticed.
            os.stat(file.given)
    return [("files", one) for one in inputs]


def run(value: Any) -> Given | None:
    """A stack or a list of boards as one input, if it is that."""
    is_list = isinstance(value, list | tuple) and is_several(value)
    if is_list and all(isinstance(item, np.ndarray) and item.ndim == 2 for item in value):
        for item in value:
            _arrays.check_size("files", item)
        if len({item.shape for item in value}) > 1:
            raise ValueError("the boards of a run must all have one shape")
        value = np.stack(value)
    return [("files", one_input("files", value, "array"))] if is_stack(value) else None


def _is_row(value: Any) -> bool:
    if hasattr(value, "ndim"):
        return bool(value.ndim == 1)
    if isinstance(value, range):
        return True
    is_number = (numbers.Real, np.bool_, type(None))
    return isinstance(value, list | tuple) and all(isinstance(item, is_number) for item in value)


def _is_radius(value: Any) -> bool:
    if isinstance(value, str):
        return not os.path.isfile(value) and not re.search(r"\.[A-Za-z]\w*$", value)
    return isinstance(value, numbers.Real) or _is_row(value)


def _text(name: str, value: Any) -> str:
    if type(value) is int:
        return str(value)
    if type(value) is float:
        return repr(value).removesuffix(".0") if abs(value) < 1e16 else f"{value:.0f}"
    if isinstance(value, PATH):
        return _checked(f"{name}=", os.fsdecode(value))
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0 and value.dtype.kind in "iuf":
        # By way of its digits, a 32-bit 0.3 stays 0.3.
        return _text(name, float(str(value)) if value.dtype.kind == "f" else int(value))
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return _text(name, float(value))
    if name == "date" and isinstance(value, datetime.date):
        return f"{value:%Y-%m-%d}"
    if name in ("times", "forecast") and isinstance(value, datetime.date | np.datetime64):
        return value.isoformat() if isinstance(value, datetime.date) else str(value.astype("datetime64[s]"))
    if name == "rule" and _is_table(value):
        return _table("table", value)
    if isinstance(value, Mapping | Set) or not np.iterable(value):
        advice = f"its .{name}" if hasattr(value, name) else "a number, a string or a list, as its help says"
        raise TypeError(f"{name}= cannot be of the type {type(value).__name__}; give {advice}")
    items = list(value)
    if not items:
        raise ValueError(f"{name}= is empty; give a value, or leave it out")
    if name == "size" and isinstance(value, tuple):
        if len(items) != 2:
            raise ValueError(f"size={value!r}: a tuple is (rows, cols); a sweep takes several sizes as a list")
        return "x".join(_text(name, side) for side in items)
    return ",".join(
        _table(f"table_{number}", item) if name == "rule" and _is_table(item) else _text(name, item)
        for number, item in enumerate(items, 1)
    )


def _is_table(value: Any) -> bool:
    is_nested = isinstance(value, list | tuple) and len(value) > 0 and _is_row(value[0])
    return is_nested or isinstance(value, Mapping) or getattr(value, "ndim", 0) == 2


def _table(name: str, value: Any) -> str:
    """A table of chances, as a saved board spells it."""
    if hasattr(value, "keys"):
        if not all(column in value for column in ("birth", "survival")):
            raise ValueError("rule= needs the columns birth and survival")
        for counts in (list(value[column]) for column in ("neighbours", "neighbors") if column in value):
            if counts != list(range(len(counts))):
                raise ValueError("rule= needs its rows in the order of neighbours, from 0")
        value = [value["birth"], value["survival"]]
    chances = _arrays.numbers("rule=", value)
    if chances.ndim != 2 or len(chances) != 2:
        raise ValueError(f"rule= has the shape {chances.shape}; give two rows, birth and survival, by neighbours")
    return f"table:{name}:" + ":".join("/".join(str(float(chance)) for chance in row) for row in chances)


def _checked(label: str, text: str) -> str:
    if not text or "\0" in text:
        raise ValueError(f"{label} cannot be empty, or hold a null character")
    return text
