"""The keywords' types, for type checkers alone. A test holds their names equal to the flags'."""

import datetime
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

Path: TypeAlias = str | os.PathLike[str]
Input: TypeAlias = Path | ArrayLike
Rule: TypeAlias = Path | ArrayLike | Mapping[str, Any]
Size: TypeAlias = int | Sequence[int] | str
Date: TypeAlias = str | datetime.date | np.datetime64
Numbers: TypeAlias = float | Iterable[float] | str


class _Heading(TypedDict, total=False):
    author: str | None
    to: str | None
    date: str | datetime.date | None
    threads: int | None


class _Reading(TypedDict, total=False):
    format: str | None
    one_based: bool
    threshold: float | None
    invert: bool
    colour: str | None
    color: str | None
    flatten: bool
    crop: Sequence[int] | str | None
    alive: Numbers | None
    teach: tuple[Input, Input] | Sequence[Input] | Sequence[tuple[Input, Input]] | None
    min_patch: int | None
    mask: Input | None


class _Units(TypedDict, total=False):
    scale: str | None
    time_unit: str | None


class _Ground(_Units, total=False):
    temperature: Input | None
    degrees: str | None
    tolerance: Sequence[float] | str | None
    habitat: Input | None
    damage: Input | None
    damage_at: int | None
    damage_centre: Sequence[float] | str | None
    damage_center: Sequence[float] | str | None


class _Chances(TypedDict, total=False):
    growth: float | None
    death: float | None
    shelter: float | None
    arrival: float | None
    warming: float | None


class _Plots(_Reading, _Units, _Heading, total=False):
    size: Size | None
    series: bool
    times: Numbers | Iterable[Date] | None
    align: bool
    no_align: bool


class Load(_Reading, total=False):
    size: Size | None
    at: Sequence[int] | str | None


class Evolve(Load, _Ground, _Chances, total=False):
    rule: Rule | None
    update: str | None
    edges: str | None
    synchrony: float | None
    seed: int | None


class _Experiment(Evolve, total=False):
    init: Input | None
    density: float | None
    iters: int | None


class Run(_Experiment, _Heading, total=False):
    until_settled: bool
    every: int | None
    connectivity: int | None


class Check(_Experiment, total=False):
    diff: Path | None
    force: bool


class Measure(_Plots, total=False):
    connectivity: int | None


class Fit(_Plots, _Ground, _Chances, total=False):
    forecast: int | Date | None
    rule: str | None
    seed: int | None


class Sweep(_Reading, _Ground, _Heading, total=False):
    rule: Rule | Iterable[Rule] | None
    update: str | Iterable[str] | None
    edges: str | Iterable[str] | None
    synchrony: Numbers | None
    size: Size | Iterable[Size] | None
    density: Numbers | None
    growth: Numbers | None
    death: Numbers | None
    shelter: Numbers | None
    arrival: Numbers | None
    warming: Numbers | None
    init: Input | None
    at: Sequence[int] | str | None
    iters: int | None
    until_settled: bool
    connectivity: int | None
    replicates: int | None
    seed: int | None


class Write(_Heading, total=False):
    emit: str | Iterable[str] | None
    memo: Path | None
    save: Path | None
    force: bool
