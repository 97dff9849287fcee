"""The keywords that say what is alive, and the forms that a picture may take."""

import io
import json
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from conftest import command, files
from numpy.testing import assert_array_equal
from PIL import Image
from scipy import ndimage

import biomat

SHAPE = (90, 120)
MAT, GROUND = (70, 85, 40), (190, 180, 160)
ORIENTATION = 0x112


def patches(seed, blur=5):
    return ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=SHAPE), blur) > 0.01


def photograph(truth):
    noise = np.random.default_rng(int(truth.sum())).normal(0, 4, (*truth.shape, 3))
    return (np.where(truth[..., None], MAT, GROUND) + noise).astype(np.uint8)


def marked(truth):
    """A copy of the photograph, with strokes that keep clear of the edges of patches."""
    pixels, lines = photograph(truth), np.arange(SHAPE[0])[:, None] % 20 < 4
    for kind, paint in [(truth, (255, 0, 0)), (~truth, (0, 0, 255))]:
        pixels[lines & ndimage.binary_erosion(kind, iterations=3)] = paint
    return pixels


def saved(name, pixels, **options):
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(name, **options)
    return name


def board_in(folder, stem):
    return np.array(Image.open(f"{folder}/boards/{stem}.png").convert("L")) == 0


TRUTH, OTHER, THIRD = patches(1), patches(2), patches(3)
PHOTO = photograph(TRUTH)


@pytest.mark.parametrize(("side", "right"), [("dark", TRUTH), ("light", ~TRUTH)])
def test_a_side_says_what_is_alive(side, right):
    for given in [PHOTO, PHOTO / 255, Image.fromarray(PHOTO), Image.fromarray(~TRUTH), saved("mat.png", PHOTO)]:
        assert_array_equal(biomat.load(given, alive=side), right)
        assert_array_equal(biomat.run(init=given, alive=side, iters=0).board, right)
        assert biomat.measure(given, alive=side).table["population"].tolist() == [right.sum()]


@pytest.mark.parametrize(
    "call",
    [biomat.load, biomat.measure, biomat.fit, biomat.evolve, lambda given: biomat.run(init=given)],
    ids=["load", "measure", "fit", "evolve", "run"],
)
def test_a_picture_with_no_side_raises_the_keywords_to_try_and_writes_nothing(call):
    for given in [PHOTO, Image.fromarray(~TRUTH), saved("mat.png", PHOTO)]:
        with pytest.raises(ValueError) as raised:
            call(given)
        message = str(raised.value)
        assert "teach=" in message and "--" not in message and "choices.png" not in message
        covers = dict(re.findall(r'alive="(dark|light)" \(cover (\S+)%\)', message))
        expected = {"dark": 100 * TRUTH.mean(), "light": 100 - 100 * TRUTH.mean()}
        assert {side: float(cover) for side, cover in covers.items()} == pytest.approx(expected, abs=0.05)
    assert [path.name for path in Path().iterdir()] == ["mat.png"]


def test_the_keywords_that_are_offered_work_as_printed():
    framed = np.pad(PHOTO, [(6, 6), (6, 6), (0, 0)], constant_values=255)
    with pytest.raises(ValueError) as raised:
        biomat.load(framed)
    choices = re.findall(r"(?:Give|; or) ([^;]*) \(cover (\S+)%\)", str(raised.value))
    assert any("crop=" in keywords for keywords, _ in choices)
    for keywords, cover in choices:
        board = biomat.load(framed, **eval(f"dict({keywords})"))
        assert 100 * board.mean() == pytest.approx(float(cover), abs=0.05), keywords


FORMS = {"names": str, "paths": Path, "arrays": lambda name: np.array(Image.open(name)), "images": Image.open}


def lesson(form, count):
    """It saves so many photographs with their marks. Several pairs come in a list."""
    pairs = [
        (FORMS[form](saved(f"photo{n}.png", photograph(truth))), FORMS[form](saved(f"marks{n}.png", marked(truth))))
        for n, truth in enumerate([TRUTH, OTHER][:count])
    ]
    return pairs if count > 1 else pairs[0]


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("form", FORMS)
def test_a_lesson_in_any_form_gives_the_commands_board(form, count):
    teach, name = lesson(form, count), saved("new.png", photograph(THIRD))
    command(f"measure {name} --out right " + " ".join(f"--teach photo{n}.png marks{n}.png" for n in range(count)))
    right = board_in("right", "new")
    assert (right == THIRD).mean() > 0.98
    assert_array_equal(biomat.load(FORMS[form](name), teach=teach), right)
    biomat.measure(name, teach=teach).write("found")
    assert_array_equal(board_in("found", "new"), right)


TAUGHT = {
    "measure": lambda given, teach: biomat.measure(given, teach=teach),
    "fit": lambda given, teach: biomat.fit(given, teach=teach, forecast=2, seed=1),
}


@pytest.mark.filterwarnings("ignore::biomat.BiomatWarning")
@pytest.mark.parametrize("function", TAUGHT)
@pytest.mark.parametrize("form", ["paths", "arrays", "images"])
def test_a_taught_result_outlives_its_lesson_and_its_folder_repeats_itself(form, function):
    visits = [saved("before.png", photograph(THIRD)), saved("after.png", photograph(ndimage.binary_dilation(THIRD)))]
    result = TAUGHT[function](visits, lesson(form, 2))
    pickled = pickle.dumps(result)
    for path in [*Path().glob("photo*"), *Path().glob("marks*")]:
        path.unlink()
    right = files(result.write("first"))
    Path("first").rename("kept")
    assert files(pickle.loads(pickled).write("first")) == right

    repeat = json.loads(Path(f"first/{function}.json").read_text())["command"].removeprefix("biomat ")
    assert repeat.count("--teach first/") == 2
    command(f"{repeat.replace('--out first', '')} --out again")
    tables = [name for name in right if name.endswith(".csv")]
    assert len(tables) >= 2 and all(Path("again", name).read_bytes() == right[name] for name in tables)


@pytest.mark.parametrize("teach", ["photo.png", PHOTO, [], (PHOTO,), (PHOTO,) * 3])
def test_a_lesson_is_pairs(teach):
    with pytest.raises(TypeError, match="teach="):
        biomat.load(PHOTO, teach=teach)


@pytest.mark.parametrize("least", [0, 2, 12])
def test_min_patch_removes_patches_and_then_fills_holes(least):
    cells = patches(4, 1)
    right = cells.copy()
    for kind in (True, False):
        labels, _ = ndimage.label(right == kind)
        right[(labels > 0) & (np.bincount(labels.ravel())[labels] < least)] = not kind
    assert (right != cells).any() == bool(least)
    assert_array_equal(biomat.load(cells, min_patch=least), right)
    measured = biomat.measure(photograph(cells), alive="dark", min_patch=least)
    assert measured.table["patches"].tolist() == [ndimage.label(right)[1]]


def with_palette():
    """Its lower code is its lighter colour."""
    image = Image.fromarray(np.where(TRUTH, 2, 1).astype(np.uint8))
    image.putpalette([0, 0, 255, *GROUND, *MAT])
    return image


def turned():
    image = Image.fromarray(np.rot90(PHOTO).copy())
    image.getexif()[ORIENTATION] = 6
    return image


IMAGES = {
    "palette.png": with_palette,
    "palette.gif": with_palette,
    "grey.png": lambda: Image.fromarray(PHOTO).convert("L"),
    "grey.tif": lambda: Image.fromarray(PHOTO).convert("L"),
    "wide.png": lambda: Image.fromarray(PHOTO[..., 1] * np.uint16(257)),
    "one-bit.png": lambda: Image.fromarray(~TRUTH),
    "cmyk.tif": lambda: Image.fromarray(PHOTO).convert("CMYK"),
    "turned.png": turned,
    "turned.jpg": turned,
}


@pytest.mark.parametrize("name", IMAGES)
def test_an_image_is_read_as_its_file_is(name):
    made = IMAGES[name]()
    saved(name, made, quality=95, **({"exif": made.getexif()} if "turned" in name else {}))
    from_bytes = Image.open(io.BytesIO(Path(name).read_bytes()))
    for given in [name, Image.open(name), from_bytes, Image.open(name).copy(), made]:
        assert_array_equal(biomat.load(given, alive="dark"), TRUTH)
        assert_array_equal(biomat.load(given, threshold=0.5, alive="light"), ~TRUTH)


def test_a_palette_image_keeps_its_codes():
    for given in [with_palette(), Image.open(saved("classes.png", with_palette()))]:
        assert_array_equal(biomat.load(given, alive=2), TRUTH)


def test_an_image_is_read_as_it_now_is_and_not_as_it_was_opened():
    painted, shrunk, replaced, removed = (Image.open(saved(f"{n}.png", PHOTO)) for n in range(4))
    painted.paste(MAT, (0, 0, 30, SHAPE[0]))
    assert_array_equal(biomat.load(painted, threshold=0.5), TRUTH | (np.arange(SHAPE[1]) < 30))
    shrunk.thumbnail((40, 30), Image.Resampling.NEAREST, reducing_gap=None)
    assert_array_equal(biomat.load(shrunk, threshold=0.5), TRUTH[1::3, 1::3])

    recoloured = Image.open(saved("palette.png", with_palette()))
    recoloured.putpalette([0, 0, 255, *MAT, *GROUND])
    assert_array_equal(biomat.load(recoloured, alive="dark"), ~TRUTH)

    replaced.load(), removed.load()
    saved("2.png", photograph(OTHER))
    Path("3.png").unlink()
    for given in [replaced, removed]:
        assert_array_equal(biomat.load(given, alive="dark"), TRUTH)


def test_the_ringing_of_a_jpeg_mask_is_not_inside():
    name = saved("mask.jpg", Image.fromarray(OTHER).convert("L"), quality=80)
    assert ((np.array(Image.open(name)) > 0) != OTHER).any()
    for mask in [name, Image.open(name)]:
        biomat.measure(np.ones(SHAPE, bool), mask=mask).write("out")
        assert_array_equal(np.array(Image.open("out/boards/array.png").convert("LA"))[..., 1] > 0, OTHER)


@pytest.mark.parametrize("axis", [0, -1], ids=["first", "last"])
def test_one_band_is_that_band(axis):
    index = np.where(TRUTH, 0.6, -0.1)
    for band, keywords in [(TRUTH, {}), (index, {"threshold": 0.3, "alive": "high"})]:
        given = np.expand_dims(band, axis)
        assert_array_equal(biomat.load(given, **keywords), TRUTH)
        table = biomat.measure(given, **keywords).table
        assert [table[name].tolist() for name in ["rows", "cols", "population"]] == [[90], [120], [TRUTH.sum()]]


@pytest.mark.parametrize("keywords", [{}, {"alive": "dark"}, {"colour": "green"}], ids=str)
def test_a_photograph_with_its_channels_first_is_refused(keywords):
    for function, advice in [(biomat.load, "rows x columns x 3"), (biomat.measure, "moveaxis")]:
        with pytest.raises(ValueError, match=advice):
            function(np.moveaxis(PHOTO, -1, 0), **keywords)


def test_three_boards_are_not_taken_for_channels():
    stack = np.array([TRUTH, OTHER, THIRD])
    assert biomat.measure(stack).table["population"].tolist() == stack.sum((1, 2)).tolist()


class Wrapped:
    """Like a tensor of another library, with no shape of its own."""

    def __init__(self, array):
        self._array = array

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self._array, dtype)

    def __iter__(self):
        return map(Wrapped, self._array)


def test_anything_with_an_array_is_one_array():
    for given, keywords in [(Wrapped(TRUTH), {}), (Wrapped(PHOTO), {"alive": "dark"})]:
        assert_array_equal(biomat.load(given, **keywords), TRUTH)
        assert biomat.measure(given, **keywords).table["population"].tolist() == [TRUTH.sum()]
    assert biomat.check(Wrapped(TRUTH), init=TRUTH, iters=0).matches
    stack = np.array([TRUTH, OTHER])
    assert biomat.measure(Wrapped(stack)).table["population"].tolist() == stack.sum((1, 2)).tolist()
