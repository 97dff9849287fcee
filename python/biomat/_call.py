"""A call to the extension, and what it takes to make the same call later or elsewhere."""

import contextlib
import logging
import os
import sys
import warnings
from collections.abc import Container
from types import FrameType
from typing import Any, Literal, TypeAlias

from . import _native
from ._given import File, Given

Step: TypeAlias = Literal["compute", "show", "write"]

# A call keeps this much of the files that it read. The rest must stay where and as they are.
MOST_KEPT_BYTES = 64 << 20
LOG = logging.getLogger("biomat")


class BiomatWarning(UserWarning):
    """The result may not be what was meant."""


def perform(
    function: str, given: Given, step: Step = "compute", kept: _native.Kept | None = None, told: Container[str] = ()
) -> tuple[Any, list[str]]:
    """Returns the answer, and its notes and warnings. Those that were not `told` before are told now."""
    remarks: list[tuple[bool, str]] = []
    try:
        return _native.call(function, step, given, kept, remarks), [text for _, text in remarks]
    finally:
        for is_warning, text in remarks:
            if text in told:
                continue
            if is_warning:
                warnings.warn(text, BiomatWarning, stacklevel=_depth_of_caller())
            else:
                LOG.info("%s", text)


def _depth_of_caller() -> int:
    frame: FrameType | None = sys._getframe(1)
    depth = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, depth = frame.f_back, depth + 1
    return depth


class Call:
    """What a result was made from. What the extension keeps does not pickle, and is then computed again."""

    def __init__(self, function: str, given: Given) -> None:
        self.function = function
        self.given: Given = []
        self.stamps: dict[str, tuple[int, int]] = {}
        self._kept: _native.Kept | None = None
        self.notes: list[str] = []
        room = MOST_KEPT_BYTES
        for keyword, value in given:
            if isinstance(value, File) and os.path.isfile(value.place):
                size, _ = stamp = _stamp(value.place)
                if size > room:
                    self.stamps[value.place] = stamp
                else:
                    # The extension reports a file that cannot be read.
                    with contextlib.suppress(OSError), open(value.place, "rb") as file:
                        value, room = value._replace(contents=file.read()), room - size
            self.given.append((keyword, value))

    def compute(self) -> Any:
        (self._kept, fields), self.notes = perform(self.function, self.given, told=self.notes)
        self.given = self._with(fields.get("pinned", []))
        return fields

    def kept(self) -> _native.Kept:
        if self._kept is None or self.function == "measure":
            self._check_files()
        if self._kept is None:
            self.compute()
        assert self._kept is not None
        return self._kept

    def later(self, step: Step, more: Given) -> tuple[Any, list[str]]:
        kept = self.kept()
        return perform(self.function, self._with(more), step, kept, self.notes)

    def _with(self, more: Given) -> Given:
        replaced = dict(more)
        return [(keyword, value) for keyword, value in self.given if keyword not in replaced] + more

    def _check_files(self) -> None:
        for place, stamp in self.stamps.items():
            if _stamp(place) != stamp:
                raise ValueError(f"{place} has changed since this result was made; call {self.function}() again")

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_kept": None}


def _stamp(place: str) -> tuple[int, int]:
    found = os.stat(place)
    return found.st_size, found.st_mtime_ns
