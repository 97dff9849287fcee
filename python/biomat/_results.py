"""What the functions return."""

from __future__ import annotations

import base64
import html
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _given, _native
from ._arrays import Board, Table
from ._call import Call

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _keywords


class _Summarised:
    _summary: str

    def __repr__(self) -> str:
        return self._summary

    def _summary_html(self) -> str:
        return f'<pre style="white-space: pre-wrap">{html.escape(self._summary)}</pre>'


def _framed(page: str) -> str:
    """A frame keeps two styles apart. An untrusted notebook drops it, so the summary goes beside it."""
    style = "width: 100%; height: 42rem; border: 1px solid #dde1e6; background: #fff; resize: vertical"
    return f'<iframe title="Memo" sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


class Folder(_Summarised):
    """What `write` wrote. It can be used as a path, and a notebook shows its memo.

    Attributes:
        path: The folder.
        record: What its JSON file holds, such as `run.json`.
        notes: What the command would have said, of backups for example.
    """

    def __init__(self, path: Path, fields: dict[str, Any], notes: list[str]) -> None:
        self.path = path
        self.record: dict[str, Any] = fields["record"]
        self.notes = notes
        self._summary = fields["summary"].rstrip()

    def __fspath__(self) -> str:
        return str(self.path)

    def _repr_html_(self) -> str | None:
        if all(file["name"] != "memo.html" for file in self.record.get("files", [])):
            return None
        return self._summary_html() + _framed((self.path / "memo.html").read_text("utf-8"))


class _Result(_Summarised):
    def __init__(self, call: Call, fields: dict[str, Any]) -> None:
        self.notes = list(call.notes)
        self._call = call
        self._summary = fields["summary"].rstrip()
        self._page: str | None = None

    def write(self, out: str | os.PathLike[str] | None = None, **keywords: Unpack[_keywords.Write]) -> Folder:
        """Writes the files that the command writes, byte for byte, and as carefully.

        Args:
            out: The folder. Without it, files go where the command puts them.

        Keyword Args:
            force: Go ahead when files are in the way, keeping them as numbered backups.
            emit: Which files to write, such as `["stats", "svg"]`.
            memo: Where the memo of a run or a sweep goes.
            save: A file for a run's last board.
            author, to, date: The memo's heading.
            threads: How many to use.

        Raises:
            FileExistsError: A file is in the way that biomat did not write, or that was edited.
        """
        given = _given.keywords(self._call.function, {"out": out, **keywords}, writing=True)
        fields, notes = self._call.later("write", given)
        return Folder(Path(fields["out"] if out is None else os.fsdecode(out)).absolute(), fields, notes)

    def _repr_html_(self) -> str:
        if self._page is None:
            self._page = _framed(self._call.later("show", [])[0])
        return self._summary_html() + self._page


class Run(_Result):
    """One run. A notebook shows its memo.

    Attributes:
        board: The last board, as uint8. It is masked if some cells are outside the study area.
        stats: The columns of `stats.csv` by name, as `pandas.DataFrame` takes them.
        seed: The seed that was given or drawn, or None if nothing is random.
        settings, results: As in `run.json`. `results["settled"]` needs `until_settled=True`.
        notes: What the command would have said of how it read the files, and its warnings.
    """

    def __init__(self, call: Call, fields: dict[str, Any]) -> None:
        super().__init__(call, fields)
        self.board: Board = _arrays.board(*fields["board"])
        self.stats: Table = fields["stats"]
        self.settings: dict[str, Any] = fields["settings"]
        self.results: dict[str, Any] = fields["results"]
        self.seed: int | None = self.settings["seed"]
        self._last: int = self.results["last"]["iteration"]

    def boards(self) -> Iterator[Board]:
        """The start and then every iteration's board, computed again one at a time."""
        replay = _native.Replay(self._call.kept())
        for iteration in range(self._last + 1):
            yield _arrays.board(*replay.board_at(iteration))


class Sweep(_Result):
    """Many runs. A notebook shows their memo.

    Attributes:
        runs, summary: The columns of `runs.csv` and `summary.csv` by name, as `pandas.DataFrame` takes them.
        seed: That of the first replicate, as given or drawn.
        settings: As in `sweep.json`.
        notes: What the command would have said, and its warnings.
    """

    def __init__(self, call: Call, fields: dict[str, Any]) -> None:
        super().__init__(call, fields)
        self.runs: Table = fields["runs"]
        self.summary: Table = fields["means"]
        self.settings: dict[str, Any] = fields["settings"]
        self.seed: int = self.settings["seed"]


class Measurement(_Result):
    """Boards and photographs, measured. A notebook shows their memo.

    Attributes:
        table, patches: The columns of `measures.csv` and `patches.csv` by name, as `pandas.DataFrame` takes them.
        changes: Those of `changes.csv`, or None if the files are no series.
        verdicts: What the memo concludes, as in `measure.json`.
        unreadable: The names of those that could not be read, and have no row.
        notes: What the command would have said of how it read the files, and its warnings.
    """

    def __init__(self, call: Call, fields: dict[str, Any]) -> None:
        super().__init__(call, fields)
        self.table: Table = fields["table"]
        self.patches: Table = fields["patches"]
        self.changes: Table | None = fields["changes"]
        self.verdicts: dict[str, Any] = fields["verdicts"]
        self.unreadable: list[str] = fields["unreadable"]


class Fit(_Result):
    """A fitted rule. A notebook shows its memo.

    If `spread` was left out, `estimates`, `adequate` and `rule` are None, and the summary says why.

    Attributes:
        estimates: For each free parameter, its `value` and the `low` and `high` of its 95% interval,
            or None if the data cannot tell.
        adequate: Whether the mats of the fitted `spread` look like the data. If not, do not rely on `estimates`
            or `rule`.
        exact_rule: The Life-like rule that explains every change, if there is one.
        rule: The chances of birth (row 0) and survival (row 1) by live neighbours, as `rule=` takes them.
            It holds no site, so give any `temperature=` or `habitat=` again.
        boards: Each file's cells as they were fitted, after any alignment.
        transitions: The columns of `transitions.csv` by name.
        forecast: With `forecast=N`, each cell's chance of being alive N iterations after the last file.
            It is masked where the boards are. `results["forecast"]` has the `rule` that made it, and the
            `curve` of the cover over time.
        results: All the findings, as in `fit.json`.
        notes: What the command would have said of how it read the files, and its warnings.
    """

    def __init__(self, call: Call, fields: dict[str, Any]) -> None:
        super().__init__(call, fields)
        self.results: dict[str, Any] = fields["results"]
        self.estimates: dict[str, dict[str, float] | None] = self.results["estimates"]
        self.adequate: bool = self.results["adequate"]
        self.exact_rule: dict[str, Any] | None = self.results["exact_rule"]
        rule = fields["rule"]
        self.rule: NDArray[np.float64] = rule and np.array([rule["birth"], rule["survival"]], float)
        self.transitions: Table = fields["transitions"]
        self.boards: list[Board] = [_arrays.board(*board) for board in fields["boards"]]
        self.forecast: NDArray[np.float64] | None = None
        if fields["forecast"] is not None:
            self.forecast = fields["forecast"].reshape(self.boards[-1].shape)
            if np.ma.is_masked(self.boards[-1]):
                self.forecast = np.ma.masked_array(self.forecast, np.ma.getmask(self.boards[-1]), fill_value=0)


class Check(_Summarised):
    """The verdict on one board or run. It is true if that matches, and a notebook shows its differences.

    Attributes:
        file: The board's name.
        verdict: "right", "wrong", "unknown" or "unreadable".
        matches: Whether it is right.
        unknown: Whether it began from another start, or is a picture that cannot be read with confidence.
        differences: How many cells differ, or None if its shape or place is wrong, or it is unknown or unreadable.
        slips: The usual mistakes that reproduce it exactly, such as "transposed".
        unreadable: Whether it could not be read. Of one board alone, that is an error instead.
    """

    def __init__(self, fields: dict[str, Any]) -> None:
        self.file: str = fields["file"]
        self.verdict: str = fields.get("verdict", "unreadable")
        self.matches: bool = self.verdict == "right"
        self.unknown: bool = self.verdict == "unknown"
        self.differences: int | None = fields.get("differences")
        self.slips: list[str] = fields.get("slips", [])
        self.unreadable: bool = self.verdict == "unreadable"
        self._summary = fields["summary"].rstrip()
        self._png: bytes | None = fields.get("picture")

    def __bool__(self) -> bool:
        return self.matches

    def _repr_html_(self) -> str:
        source = self._png and f"data:image/png;base64,{base64.b64encode(self._png).decode()}"
        picture = f'<img src="{source}" alt="The cells that differ" style="max-height: 26rem">' if source else ""
        return self._summary_html() + picture
