"""Anything like an array, as the extension takes it, and the boards that it gives."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

Board: TypeAlias = NDArray[np.uint8]
Table: TypeAlias = dict[str, NDArray[Any]]

# The program's limits. A sparse, lazy or broadcast array must meet them before it is made dense.
MAX_SIDE = 1 << 20
MAX_CELLS = 1 << 32
MAX_PIXELS = 1 << 28


def shape_of(value: Any) -> tuple[int, ...]:
    """The shape that an array-like claims, without reading its values. Nested lists are judged by their first items."""
    sides: list[int] = []
    # NumPy has at most 64 dimensions, and a list may hold itself.
    while isinstance(value, list | tuple | range) and len(sides) < 64:
        sides.append(len(value))
        value = value[0] if value else None
    if hasattr(value, "getbands"):  # Pillow
        bands = len(value.getbands())
        return (*sides, value.height, value.width, bands) if bands > 1 else (*sides, value.height, value.width)
    shape = getattr(value, "shape", ())
    if not isinstance(shape, tuple):
        return tuple(sides)
    # Dask gives NaN for a side that it has yet to work out.
    return (*sides, *(int(side) for side in shape if isinstance(side, int | np.integer)))


def check_size(name: str, value: Any) -> None:
    shape = shape_of(value)
    is_photograph = len(shape) == 3 and shape[2] in (3, 4)
    if max(shape, default=0) > MAX_SIDE:
        limit = f"{MAX_SIDE:,} cells on a side"
    elif is_photograph and shape[0] * shape[1] > MAX_PIXELS:
        limit = f"{MAX_PIXELS:,} pixels"
    elif math.prod(shape) > MAX_CELLS:
        limit = f"{MAX_CELLS:,} cells"
    else:
        return
    raise ValueError(f"{name} has the shape {shape}, which is past the limit of {limit}; shrink or crop it")


def numbers(name: str, value: Any) -> NDArray[Any]:
    """Any array-like as a plain array, with NaN where it is masked or missing."""
    check_size(name, value)
    try:
        array = value if type(value) is np.ndarray else _unmasked(value)
        if array.ndim > 0 and (array.dtype.kind == "O" or array.dtype.kind == "f" and array.itemsize > 8):
            # pandas keeps its missing values, and columns of several types, as objects.
            frame = hasattr(value, "to_numpy") and hasattr(value, "isna")
            array = value.to_numpy(float, na_value=np.nan) if frame else array.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be rows of numbers, all of one length ({error})") from None
    if array.ndim == 0 or array.dtype.kind not in "biuf":
        found = f"an array of {array.dtype}" if array.ndim else type(value).__name__
        raise TypeError(f"{name} takes an array of numbers or a path, not {found}")
    return array


def _unmasked(value: Any) -> NDArray[Any]:
    # SciPy's sparse arrays do not convert by themselves.
    array = np.ma.asarray(value.toarray() if hasattr(value, "toarray") else value)
    if np.ma.is_masked(array):
        return np.asarray(np.ma.filled(array.astype(float), np.nan))
    return np.asarray(array)


def copy(name: str, array: NDArray[Any]) -> _native.Array:
    return _native.Array(name, array.dtype.str, array.shape, array.ravel().view(np.uint8))


def board(cells: Board, inside: Board | None) -> Board:
    return cells if inside is None else np.ma.masked_array(cells, inside == 0, fill_value=0)
