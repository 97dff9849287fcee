"""Arrays of any ordinary kind are read rightly, go wherever a file does, and are never changed."""

import copy
import itertools
from pathlib import Path

import numpy as np
import oracle
import pandas as pd
import pytest
from conftest import expected_boards, painted, spreading
from numpy.testing import assert_array_equal
from PIL import Image
from scipy import ndimage, sparse

import biomat

START = np.random.default_rng(1).integers(0, 2, (13, 70))


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


TYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "g", ">i8", ">f4", "O"]
FORMS = {
    **{dtype: START.astype(dtype) for dtype in TYPES},
    "0 and 255": (255 * START).astype(np.uint8),
    "transposed": START.T.copy().T,
    "sliced": START.repeat(2, 0).repeat(3, 1)[::2, 1::3],
    "backwards": START[::-1, ::-1].copy()[::-1, ::-1],
    "read-only": read_only(START),
    "masked nowhere": np.ma.masked_array(START, False),
    "lists": START.tolist(),
    "tuples of bools": tuple(map(tuple, (START == 1).tolist())),
    "list of rows": list(START),
    "frame": pd.DataFrame(START),
    "nullable frame": pd.DataFrame(START).astype("Int64"),
    "mixed frame": pd.DataFrame(START).astype({0: bool, 1: float}),
    "sparse": sparse.csr_array(START),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_type_and_layout_is_read_and_left_alone(form):
    given, before = FORMS[form], copy.deepcopy(FORMS[form])
    right = expected_boards(4, start=START)[-1]
    found = biomat.evolve(given)
    assert type(found) is np.ndarray and found.dtype == np.uint8 and found.flags.writeable
    assert_array_equal(found, right)
    assert_array_equal(biomat.run(init=given).board, right)
    assert biomat.measure(given).table["patches"].tolist() == [ndimage.label(START)[1]]
    assert biomat.check(given, init=START, iters=0).matches
    assert_array_equal(*(one.toarray() if form == "sparse" else np.array(one) for one in (given, before)))


@pytest.mark.parametrize("cols", [1, 7, 8, 63, 64, 65, 512, 513])
def test_every_width_comes_back(cols):
    board = np.random.default_rng(cols).integers(0, 2, (3, cols), np.uint8)
    assert_array_equal(biomat.load(board), board)


@pytest.mark.parametrize("start", [START, np.ones_like(START)], ids=["mixed", "all alive"])
def test_masked_and_missing_cells_are_outside(start):
    inside = oracle.distances(start.shape) < 20
    right = expected_boards(4, start=start, site=oracle.Site(inside=inside))[-1]
    with_nan = np.where(inside, start, np.nan)
    masked = np.ma.masked_array(np.where(inside, start, 7), ~inside)
    for given in [masked, list(masked), with_nan, pd.DataFrame(with_nan).astype("Int8"), masked.tolist()]:
        found = biomat.evolve(given)
        assert_array_equal(found.data, right)
        assert_array_equal(found.mask, ~inside)
        assert biomat.measure(given).table["outside"].tolist() == [(~inside).sum()]


def test_maps_are_arrays_too():
    rng, shape, chances = np.random.default_rng(2), (24, 30), oracle.spread(0.7, 0.05)
    inside, damaged, degrees = rng.random(shape) < 0.9, rng.random(shape) < 0.3, rng.uniform(35, 80, shape)
    for keywords, habitat in [
        ({"temperature": degrees, "warming": -2}, oracle.habitat_at(degrees - 2)),
        ({"habitat": pd.DataFrame(degrees / 80)}, degrees / 80),
    ]:
        site = oracle.Site(inside, habitat, damaged, 2)
        right = expected_boards(6, chances, "synchronous", "torus", shape, 5, site=site)
        run = biomat.run(growth=0.7, death=0.05, mask=inside, damage=damaged, damage_at=2, seed=5, iters=5, **keywords)
        assert_array_equal([board.data for board in run.boards()], right)
        assert_array_equal(run.board.mask, ~inside)


@pytest.mark.parametrize("others", [{}, {"time_unit": "day"}], ids=["usual keywords alone", "with another"])
def test_evolve_takes_the_model(others):
    for keywords, model in [
        ({"rule": "classic"}, ("B3/S23", "synchronous", "torus")),
        ({"rule": "B36/S23", "update": "in-place", "edges": "dead"}, ("B36/S23", "in-place", "dead")),
        ({"growth": 0.7, "shelter": 0.5, "seed": 42}, (oracle.spread(0.7, shelter=0.5), "synchronous", "torus")),
    ]:
        right = expected_boards(6, *model, start=START)[-1]
        assert_array_equal(biomat.evolve(START, 5, **keywords, **others), right)
    with pytest.raises(ValueError, match="growth=2"):
        biomat.evolve(START, growth=2, **others)


def test_a_table_of_chances_is_a_rule():
    chances = np.random.default_rng(3).random((2, 9))
    right = expected_boards(4, chances, "synchronous", "torus")[-1]
    frame = pd.DataFrame({"neighbours": range(9), "birth": chances[0], "survival": chances[1]})
    frame.to_csv("rule.csv", index=False)
    for rule in [chances, chances.tolist(), frame, frame.to_dict("list"), Path("rule.csv")]:
        assert_array_equal(biomat.run(rule=rule, seed=42).board, right)
    runs = biomat.sweep(rule=["classic", chances, chances / 2], seed=42, replicates=1).runs
    assert runs["rule"].tolist() == ["classic", "table_2", "table_3"] and runs["population"][1] == right.sum()


def test_a_photograph_is_read_in_any_range_as_its_file_is():
    board = spreading(1)[0]
    photo = painted(board)
    Image.fromarray(photo).save("mat.png")
    opaque = np.dstack([photo, np.full(photo.shape[:2], 255, np.uint8)])
    forms = [photo, opaque, photo / 255, photo / 256, photo.astype(float), photo.astype(int), photo * np.uint16(257)]
    np.save("by_columns.npy", np.asfortranarray(photo))
    for given in [*forms, Image.open("mat.png"), Path("mat.png"), "by_columns.npy"]:
        assert_array_equal(biomat.load(given, colour="orange", size=48), board)
    opaque[:6, :, 3] = 0
    for given in [opaque, np.ma.masked_array(photo, np.dstack([opaque[..., 3] == 0] * 3))]:
        assert_array_equal(biomat.load(given, color="orange", size=48).mask.all(1), np.arange(48) < 2)


def test_other_values_need_a_side_or_classes():
    values, classes = np.random.default_rng(4).uniform(-1, 5, (9, 9)), np.arange(81).reshape(9, 9) % 4
    assert_array_equal(biomat.load(values, threshold=0.3, alive="low"), values < 0.3)
    assert_array_equal(biomat.load(values, threshold=-0.3, alive="high"), values >= -0.3)
    assert_array_equal(biomat.load(values, threshold=3, invert=True), values >= 3)
    assert_array_equal(biomat.load(classes, alive=[1, 3]), np.isin(classes, [1, 3]))
    with pytest.raises(ValueError, match="alive=.high., threshold=0.3"):
        biomat.load(values, threshold=0.3)
    with pytest.raises(ValueError, match="alive=1"):
        biomat.load(classes)


def test_several_boards_come_in_any_collection():
    boards = spreading()
    for number, board in enumerate(boards):
        np.save(f"{number}.npy", board)
    paths = sorted(Path().glob("*.npy"))
    lists = [board.tolist() for board in boards]
    for given in [boards, np.array(boards), iter(boards), lists, paths, pd.Series(paths), [boards[0], *paths[1:]]]:
        assert biomat.measure(given).table["population"].tolist() == [board.sum() for board in boards]
    photos = np.array([painted(board) for board in boards])
    gained = biomat.measure(photos, colour="orange", size=48, times=np.arange(3)).table["gained"]
    assert gained[1:].tolist() == [(after > before).sum() for before, after in itertools.pairwise(boards)]


def test_numbers_may_be_numpys():
    right = expected_boards(3, shape=(9, 11), density=0.3)[-1]
    for size in [right.shape, [9, 11], np.array([9, 11]), "9x11"]:
        run = biomat.run(size=size, density=np.float32(0.3), seed=np.uint32(42), iters=2.0, every=None)
        assert_array_equal(run.board, right)
        assert run.settings["density"] == 0.3
    runs = biomat.sweep(size=[5, (6, 7)], density=np.linspace(0, 1, 2), replicates=1).runs
    assert list(zip(runs["rows"], runs["cols"], runs["density"], strict=True)) == [
        (5, 5, 0),
        (5, 5, 1),
        (6, 7, 0),
        (6, 7, 1),
    ]
