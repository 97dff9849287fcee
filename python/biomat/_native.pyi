from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self

__all__ = ["VERSION", "Array", "Kept", "Replay", "call", "keywords_of", "main"]

_Value: TypeAlias = Literal[True] | str | Array | tuple[str, str, bytes | None]

VERSION: str

@final
class Array:
    def __new__(cls, name: str, dtype: str, shape: Sequence[int], data: NDArray[np.uint8]) -> Self: ...
    def __getnewargs__(self) -> tuple[str, str, list[int], NDArray[np.uint8]]: ...

@final
class Kept: ...

@final
class Replay:
    def __new__(cls, kept: Kept) -> Self: ...
    def board_at(self, iteration: int) -> tuple[NDArray[np.uint8], NDArray[np.uint8] | None]: ...

def call(
    function: str,
    step: Literal["compute", "show", "write"],
    given: Sequence[tuple[str, _Value]],
    kept: Kept | None,
    remarks: list[tuple[bool, str]],
) -> Any: ...
def keywords_of(function: str) -> list[dict[str, Any]]: ...
def main(program: str, args: Sequence[str]) -> int: ...
