from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, final

__all__ = ["VERSION", "Kept", "Replay", "call", "keywords_of", "main"]

_Value: TypeAlias = Literal[True] | str | tuple[str, bytes] | tuple[str, str, bytes | None]

VERSION: str

@final
class Kept: ...

@final
class Replay:
    def board_at(self, iteration: int) -> tuple[int, int, bytes, bytes | None]: ...

def call(
    function: str,
    step: Literal["compute", "show", "write", "replay"],
    given: Sequence[tuple[str | None, _Value]],
    kept: Kept | None,
    remarks: list[tuple[bool, str]],
) -> Any: ...
def keywords_of(function: str) -> list[tuple[str, list[str], Literal["switch", "input", "text"], str, bool, bool]]: ...
def main(program: str, args: Sequence[str]) -> int: ...
