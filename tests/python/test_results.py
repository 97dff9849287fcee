"""Results hold what the command line writes, and write the same bytes."""

import html
import json
import os
import pickle
import re
import shutil
from pathlib import Path

import numpy as np
import oracle
import pandas as pd
import pytest
from conftest import command, expected_boards, files, painted, spreading
from numpy.testing import assert_array_equal
from PIL import Image

import biomat

PHOTOS = ["june.png", "july.png", "august.png"]
CASES = {
    "headline": ("--seed 42", lambda: biomat.run(seed=42), {"stats": "stats.csv"}),
    "site": (
        "--init june.png --colour orange --size 48 --rule rule.csv --temperature spring --mask mask.npy --damage 5"
        " --damage-centre 20,20 --iters 12 --every 5 --seed 3 --scale 2mm --author Ann",
        lambda: biomat.run(
            init=Path("june.png"),
            colour="orange",
            size=48,
            rule="rule.csv",
            temperature="spring",
            mask="mask.npy",
            damage=5,
            damage_centre=(20, 20),
            iters=12,
            every=5,
            seed=3,
            scale="2mm",
            author="Ann",
        ),
        {"stats": "stats.csv"},
    ),
    "settling": (
        "--rule classic --size 12 --seed 2 --until-settled",
        lambda: biomat.run(rule="classic", size=12, seed=2, until_settled=True),
        {"stats": "stats.csv"},
    ),
    "sweep": (
        "sweep --growth 0.2,0.5 --damage 2,4 --replicates 20 --iters 20 --seed 1 --threads 1",
        lambda: biomat.sweep(growth=[0.2, 0.5], damage=range(2, 5, 2), replicates=20, iters=20, seed=1, threads=1),
        {"runs": "runs.csv", "summary": "summary.csv"},
    ),
    "measure": (
        "measure june.png july.png august.png --colour orange --scale 0.5mm --series",
        lambda: biomat.measure(PHOTOS, colour="orange", scale="0.5mm", series=True),
        {"table": "measures.csv", "patches": "patches.csv"},
    ),
    "fit": (
        "fit june.png july.png august.png --colour orange --size 48 --forecast 4 --time-unit month",
        lambda: biomat.fit(PHOTOS, colour="orange", size=48, forecast=4, time_unit="month"),
        {"transitions": "transitions.csv"},
    ),
}
USUAL_FOLDERS = {biomat.Run: "output", biomat.Sweep: "sweep", biomat.Measurement: "measure", biomat.Fit: "fit"}


@pytest.fixture
def inputs():
    for name, board in zip(PHOTOS, spreading(), strict=True):
        Image.fromarray(painted(board)).save(name)
    np.save("mask.npy", oracle.distances((48, 40)) < 22)
    Path("rule.csv").write_text("neighbours,birth,survival\n0,0,.8\n1,.2,.9\n2,.4,.9\n3,.6,1\n4,.8,1\n")


def shown_page(result):
    shown = re.fullmatch('<pre [^>]*>([^<]*)</pre><iframe [^>]* srcdoc="([^"]*)"></iframe>', result._repr_html_())
    # An untrusted notebook drops the frame, and shows only this.
    assert html.unescape(shown[1]) == repr(result)
    return html.unescape(shown[2])


@pytest.mark.parametrize("case", CASES)
def test_a_result_holds_shows_and_writes_what_the_command_writes(case, inputs):
    flags, call, tables = CASES[case]
    before = files(".")
    result = call()
    page = shown_page(result)
    assert files(".") == before

    out = Path(USUAL_FOLDERS[type(result)])
    printed = command(f"{flags} --out {out}")
    right = files(out)
    for name, file in tables.items():
        frame = pd.read_csv(out / file)
        pd.testing.assert_frame_equal(pd.DataFrame(getattr(result, name)), frame, check_exact=True, check_dtype=False)
    assert page == right["memo.html"].decode() and "data:image/png" in page
    assert repr(result).splitlines()[:4] == printed.splitlines()[:4]

    for one in [result, pickle.loads(pickle.dumps(result))]:
        shutil.rmtree(out)
        folder = one.write(out)
        assert files(folder) == right
    assert shown_page(folder) == page and folder.record == json.loads(next(out.glob("*.json")).read_text())


def test_a_column_has_one_type_whatever_it_holds():
    def types(table):
        return {name: column.dtype.kind for name, column in table.items()}

    settled, unsettled = (biomat.sweep(iters=iters, replicates=3, seed=1) for iters in (200, 0))
    assert not np.isnan(settled.runs["period"]).any() and np.isnan(unsettled.runs["period"]).all()
    assert (types(settled.runs), types(settled.summary)) == (types(unsettled.runs), types(unsettled.summary))
    assert [types(settled.runs)[name] for name in ("rule", "seed", "period", "cover")] == ["O", "i", "f", "f"]

    assert types(settled.runs)["settled_at"] == "f"

    bare, covered = biomat.measure(np.zeros((3, 3), bool)), biomat.measure(np.eye(3))
    assert len(bare.patches["row"]) == 0 and len(covered.patches["row"]) == 3
    assert (types(bare.table), types(bare.patches)) == (types(covered.table), types(covered.patches))


def test_a_run_too_long_to_keep_writes_the_same_files():
    command("--size 1500 --iters 40 --seed 1 --emit stats,matrix")
    right = files("output")
    shutil.rmtree("output")
    assert files(biomat.run(size=1500, iters=40, seed=1).write(emit="stats,matrix")) == right


def test_writing_takes_the_flags_for_output():
    command("--seed 1 --emit stats,svg,memo --memo notes.md --save last.rle --to Rangers")
    right = files(".")
    shutil.rmtree("output"), os.remove("notes.md"), os.remove("last.rle")
    run = biomat.run(seed=1, to="Nobody")
    run.write(emit=["stats", "svg", "memo"], memo=Path("notes.md"), save="last.rle", to="Rangers")
    assert files(".") == right

    Path("output/stats.csv").write_text("my own")
    with pytest.raises(FileExistsError, match="force=True"):
        run.write("output")
    assert "stats.backup-1.csv" in " ".join(run.write("output", force=True).notes)
    assert run.write("output", emit="stats")._repr_html_() is None


def test_a_run_is_numpys():
    run, right = biomat.run(size=20, seed=42, iters=3), expected_boards(4)
    assert_array_equal(list(run.boards()), right)
    assert_array_equal(run.board, right[-1])
    for name, value in oracle.statistics(right[3], right[2], "skip", 4).items():
        assert run.stats[name][-1] == pytest.approx(value)


def test_a_drawn_seed_is_kept():
    run, sweep = pickle.loads(pickle.dumps([biomat.run(), biomat.sweep(replicates=2)]))
    assert_array_equal(list(run.boards()), expected_boards(4, seed=run.seed))
    assert run.write().record["settings"]["seed"] == run.seed
    assert pd.read_csv(sweep.write().path / "runs.csv")["seed"].tolist() == [sweep.seed, sweep.seed + 1]


def test_a_fit_holds_its_record(inputs):
    command(CASES["fit"][0])
    fit, record = CASES["fit"][1](), json.loads(Path("fit/fit.json").read_text())
    assert (fit.estimates, fit.adequate, fit.exact_rule) == (record["estimates"], record["adequate"], None)
    assert fit.forecast == pytest.approx(np.loadtxt("fit/forecast.csv", delimiter=","), abs=5e-5)
    assert_array_equal(fit.rule, np.loadtxt("fit/rule.csv", delimiter=",", skiprows=1).T[1:])


def test_a_fit_gives_its_boards_and_masks_its_forecast():
    boards = np.array(list(biomat.run(growth=0.4, size=40, iters=2, seed=1).boards()))
    inside = np.indices((40, 40))[1] < 25
    fit = biomat.fit(boards, mask=inside, forecast=3)
    assert_array_equal([board.filled(9) for board in fit.boards], np.where(inside, boards, 9))
    assert fit.forecast.mean() == pytest.approx(fit.results["forecast"]["curve"][-1]["mean"])
    with pytest.raises(TypeError, match=r"rule= cannot be of the type Fit; give its \.rule$"):
        biomat.evolve(fit.boards[-1], rule=fit)


def test_check_names_the_slip():
    right, at_once = expected_boards(4)[-1], expected_boards(4, update="synchronous")[-1]
    assert biomat.check(right, seed=42).matches
    with pytest.warns(biomat.BiomatWarning, match="array_4"):
        verdicts = biomat.check([right, at_once, right[1:], right * 2], seed=42)
    assert [(bool(one), one.differences, one.unreadable) for one in pickle.loads(pickle.dumps(verdicts))] == [
        (True, 0, False),
        (False, (right != at_once).sum(), False),
        (False, None, False),
        (False, None, True),
    ]
    assert verdicts[1].slips == ["other-update-order"] and "data:image/png" in verdicts[1]._repr_html_()

    np.save("mine.npy", right)
    command("check mine.npy --seed 42 --diff right.png")
    biomat.check("mine.npy", seed=42, diff="found.png")
    assert Path("found.png").read_bytes() == Path("right.png").read_bytes()


def test_check_has_four_verdicts_and_takes_a_run():
    boards, other = expected_boards(4), np.random.default_rng(42).integers(0, 2, (20, 20))
    with pytest.warns(biomat.BiomatWarning):
        verdicts = biomat.check([boards[-1], boards[-2], other, other * 2], seed=42)
    assert [one.verdict for one in verdicts] == ["right", "wrong", "unknown", "unreadable"]
    assert [one.unknown for one in verdicts] == [False, False, True, False]
    assert not verdicts[2] and verdicts[2].differences is None and "ask for" in repr(verdicts[2])
    assert biomat.check(np.stack(boards)).matches and biomat.check([boards[0], boards[-1]]).matches
    assert biomat.check(np.stack(expected_boards(4, update="synchronous"))).slips == ["other-update-order"]
    with pytest.raises(ValueError, match="seed="):
        biomat.check(boards[-1])


AREA, HABITAT = oracle.distances((48, 40)) < 22, np.linspace(0.5, 1, 48 * 40).reshape(48, 40)
FROM_ARRAYS = {
    "run": lambda x: biomat.run(init=x[0], growth=0.5, mask=AREA, habitat=HABITAT, damage=HABITAT > 0.8),
    "sweep": lambda x: biomat.sweep(init=x[0], growth=[0.3, 0.5], mask=AREA, habitat=HABITAT, replicates=3),
    "measure": lambda x: biomat.measure([painted(board) for board in x], colour="orange", size=48, mask=AREA),
    "fit": lambda x: biomat.fit(x, mask=AREA, habitat=HABITAT, damage=HABITAT > 0.8, forecast=2),
}


@pytest.mark.parametrize("function", FROM_ARRAYS)
def test_a_folder_made_from_arrays_repeats_itself(function):
    boards = spreading()
    result = FROM_ARRAYS[function](boards)
    for board in boards:
        board[:] = 0
    result.write("first")
    memo = Path("first/MEMO.md").read_text()
    repeat = re.search(r"^ *biomat (.*first/.*)", memo.replace("\\\n", ""), re.M)[1]
    command(f"{repeat.replace('--out first', '')} --out again")
    tables = list(Path("first").glob("*.csv"))
    assert len(tables) >= 2
    for table in tables:
        again = re.sub(r"first/arrays/(\w+)\.npy", r"\1", Path("again", table.name).read_text())
        assert again == table.read_text()


def test_a_result_outlives_its_files_and_its_folder(inputs, monkeypatch):
    results = [CASES[case][1]() for case in ("site", "measure")]
    right = [files(result.write(f"out{number}")) for number, result in enumerate(results)]
    for name in [*PHOTOS, "rule.csv", "mask.npy"]:
        os.remove(name)
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    results = pickle.loads(pickle.dumps(results))
    assert [files(result.write(f"out{number}")) for number, result in enumerate(results)] == right


def test_a_file_too_large_to_keep_must_not_change(inputs, monkeypatch):
    monkeypatch.setattr("biomat._call.MOST_KEPT_BYTES", 0)
    measured = biomat.measure("june.png", colour="orange")
    measured.write()
    shutil.copy("mask.npy", "june.png")
    with pytest.raises(ValueError, match="june.png has changed"):
        measured.write()
