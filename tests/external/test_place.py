"""Where rasters lie on the ground. rasterio writes the files, lays one on another, and reads what comes back."""

import json
import resource
import subprocess
from itertools import islice
from pathlib import Path

import numpy as np
import oracle
import pandas as pd
import pytest
import rasterio
from conftest import PROGRAM, biomat
from numpy.testing import assert_allclose, assert_array_equal
from rasterio import Affine, warp
from rasterio.crs import CRS
from rasterio.transform import xy
from scipy import ndimage

pytestmark = pytest.mark.filterwarnings("ignore:::rasterio")

SHAPE, UTM, GRID = (24, 36), "EPSG:32612", Affine(2, 0, 5e5, 0, -2, 49e5)
CUSTOM = "+proj=laea +lat_0=44.5 +lon_0=-110.8 +datum=WGS84 +units=m"
DRIVERS = {".tif": "GTiff", ".png": "PNG", ".asc": "AAIGrid"}
# From a file's columns and rows to those of one with north up, for a file of that many rows and columns.
DIRECTIONS = {
    "north-up": lambda rows, cols: Affine.identity(),
    "south-up": lambda rows, cols: Affine(1, 0, 0, 0, -1, rows),
    "east-west": lambda rows, cols: Affine(-1, 0, cols, 0, 1, 0),
    "half-turn": lambda rows, cols: Affine(-1, 0, cols, 0, -1, rows),
    "transposed": lambda rows, cols: Affine(0, 1, 0, 1, 0, 0),
    "quarter-turn": lambda rows, cols: Affine(0, -1, rows, 1, 0, 0),
    "oblique": lambda rows, cols: Affine.rotation(20),
}


def board(seed, shape=SHAPE):
    return (np.random.default_rng(seed).random(shape) < 0.4).astype("uint8")


def moved(cols, rows):
    return GRID @ Affine.translation(cols, rows)


def write(name, values, transform=GRID, crs=UTM, then=None, **options):
    """`then` is called on the open raster."""
    layout = {"count": 1, "height": values.shape[0], "width": values.shape[1], "dtype": values.dtype}
    with rasterio.open(name, "w", DRIVERS[Path(name).suffix], transform=transform, crs=crs, **layout, **options) as out:
        out.write(values, 1)
        if then:
            then(out)
    return name


def with_prj(name, values, transform, crs, dialect="WKT1_ESRI"):
    write(name, values, transform, None)
    Path(name).with_suffix(".prj").write_text(CRS.from_user_input(crs).to_wkt(version=dialect))
    return name


def read(name):
    """GDAL's values, with NaN where there are none."""
    with rasterio.open(name) as raster:
        return (raster.read(1, masked=True).astype(float) * raster.scales[0] + raster.offsets[0]).filled(np.nan)


def laid(name, on="a.tif"):
    with rasterio.open(name) as own, rasterio.open(on) as grid:
        values = np.full(grid.shape, np.nan)
        places = {"src_transform": own.transform, "dst_transform": grid.transform, "src_crs": UTM, "dst_crs": UTM}
        warp.reproject(read(name), values, **places, dst_nodata=np.nan, resampling=warp.Resampling.nearest)
    return values


def assert_measured(names, flags="", boards=None):
    """The boards are by default the files as rasterio lays them on the first."""
    boards = boards or [laid(name, names[0]) for name in names]
    rows = json.loads(biomat(f"measure {' '.join(names)} {flags} --json").stdout)["measures"]
    for name, row, cells, before in zip(names, rows, boards, [None, *boards[:-1]], strict=True):
        assert_array_equal(read(f"measure/boards/{Path(name).stem}.tif"), cells, name)
        assert (row["population"], row["outside"]) == (np.nansum(cells), np.isnan(cells).sum())
        if before is not None:
            assert (row["gained"], row["lost"]) == ((cells > before).sum(), (cells < before).sum())
    return rows


def assert_refused(flags, *words):
    ran = biomat(flags, check=False)
    assert ran.returncode in (1, 2) and all(word in ran.stderr for word in words), ran.stderr


@pytest.mark.parametrize("case", range(2 * len(DIRECTIONS)))
def test_a_series_is_laid_on_its_first_file(case):
    luck, directions, names = np.random.default_rng(case), list(DIRECTIONS.values()), ["a.tif", "b.tif", "c.tif"]
    turns = [
        directions[case % 6 * (case >= len(directions))],
        directions[case % len(directions)],
        luck.choice(directions),
    ]
    for name, turn in zip(names, turns, strict=True):
        shape, origin = luck.integers(20, 45, 2), luck.integers(-6, 7, 2) + luck.choice([0, 0.2, -0.45, 0.7], 2)
        cells, kind = board(luck, shape), luck.choice(["Area", "Point"])
        cells[5:8, 9:14] = 255
        place = moved(*origin * (name != "a.tif")) @ turn(*shape)
        write(name, cells, place, nodata=255, then=lambda out, kind=kind: out.update_tags(AREA_OR_POINT=kind))
    rows = assert_measured(names, "--series" + " --no-align" * (case % 3 == 0))
    changes = pd.read_csv("measure/changes.csv")[["gained", "lost"]]
    assert_allclose(changes, [[4 * row["gained"], 4 * row["lost"]] for row in rows[1:]])


@pytest.mark.parametrize("origin", [(0.5, 0.5), (-3.5, 2.5), (35, 0), (-30, -20)])
def test_half_cells_and_slivers(origin):
    assert_measured([write("a.tif", board(1)), write("b.tif", board(2), moved(*origin))], "--series")


def test_coordinates_are_trusted_where_the_boards_look_shifted():
    cells = (ndimage.gaussian_filter(np.random.default_rng(1).normal(size=(80, 80)), 2) > 0).astype("uint8")
    assert_measured([write("a.tif", cells), write("b.tif", cells, moved(4, 3))], "--series")


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_masks_and_maps_are_laid_on_their_board(direction):
    shape = SHAPE if direction in ("north-up", "south-up") else (41, 29)
    place = DIRECTIONS[direction](*shape)
    names = [write("a.tif", board(1)), write("b.tif", board(2), moved(2, -3))]
    inside = laid(write("mask.tif", board(3, shape) | board(4, shape), moved(5.3, -4) @ place)) == 1
    assert_measured(names, "--series --mask mask.tif", [np.where(inside, laid(name), np.nan) for name in names])

    habitat = laid(write("map.tif", np.random.default_rng(5).random(shape), moved(-2, 3.8) @ place))
    ran = biomat("--init a.tif --habitat map.tif --mask mask.tif --rule spread --seed 1 --emit matrix --json")
    site = oracle.Site(inside & ~np.isnan(habitat), np.nan_to_num(habitat))
    assert json.loads(ran.stdout)["settings"]["site"]["outside"] == (~site.inside).sum()
    assert_run_is_that_of(site)


def assert_run_is_that_of(site):
    boards = oracle.boards(oracle.spread(), "synchronous", "torus", SHAPE, 1, site=site, start=board(1).astype(int))
    assert_array_equal(np.loadtxt("output/final.csv", delimiter=","), next(islice(boards, 3, None)))


@pytest.mark.parametrize("world", ["b.tfw", "b.TFW", "b.tifw", "b.wld", "b.pgw"])
def test_world_files(world):
    direction = "quarter-turn" if world in ("b.tifw", "b.pgw") else "north-up"
    name, options = ("b.png", {"worldfile": "yes"}) if "pgw" in world else ("b.tif", {"tfw": "yes"})
    with rasterio.Env(GDAL_PAM_ENABLED=False):
        write(name, board(2), moved(4, -3) @ DIRECTIONS[direction](*SHAPE), profile="baseline", **options)
    next(Path().glob("b.*w*")).rename(world)
    assert_measured([write("a.tif", board(1)), name], "--series --alive 1")


@pytest.mark.parametrize("kind", ["aux.xml", "png", "overruled", "msk", "internal mask", "asc", "asc of centres"])
def test_coordinates_and_gaps_wherever_they_are_kept(kind):
    known, place = board(3) | board(4) == 1, moved(-5, 2)
    cells, name = np.where(known, board(2), 7), {"png": "b.png", "asc": "b.asc"}.get(kind[:3], "b.tif")
    if kind in ("msk", "internal mask"):
        with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=kind != "msk"):
            write(name, board(2), place, then=lambda out: out.write_mask(known))
    elif kind in ("aux.xml", "overruled"):
        beside = Path(write(name, cells, place, profile="baseline") + ".aux.xml").read_text()
        if kind == "overruled":
            write(name, cells, moved(9, 9), nodata=1)
        # rasterio would put NoData inside the TIFF.
        band = '<PAMRasterBand band="1"><NoDataValue>7</NoDataValue></PAMRasterBand>'
        Path("b.tif.aux.xml").write_text(beside.replace("</PAMDataset>", f"{band}</PAMDataset>"))
    else:
        write(name, cells, place, nodata=7)
    if kind == "asc of centres":
        Path(name).write_text(Path(name).read_text().replace("llcorner", "llcenter"))
    assert Path("b.tif.msk").exists() == (kind == "msk") and np.isnan(read(name)).sum() == (~known).sum()
    assert_measured([write("a.tif", board(1)), name], "--series")


@pytest.mark.parametrize("profile", ["gdalgeotiff", "baseline"], ids=["inside", "aux.xml"])
@pytest.mark.parametrize(("scale", "offset"), [(0.01, 0), (1, -2000), (-0.02, 150)])
def test_scale_and_offset(profile, scale, offset):
    def calibrate(out):
        out.scales, out.offsets = [scale], [offset]

    stored = np.round((np.random.default_rng(1).uniform(35, 80, SHAPE) - offset) / scale).astype("int16")
    stored[3:6] = 12345
    degrees = laid(write("a.tif", stored, nodata=12345, profile=profile, then=calibrate))
    known = ~np.isnan(degrees)
    assert_measured(["a.tif"], "--alive high --threshold 60.005", [np.where(known, degrees > 60.005, np.nan)])
    biomat(f"--init {write('start.tif', board(1))} --temperature a.tif --rule spread --seed 1 --emit matrix")
    assert_run_is_that_of(oracle.Site(known, oracle.habitat_at(np.nan_to_num(degrees))))


@pytest.mark.parametrize("photometric", ["palette", "minisblack"])
def test_a_colour_table_is_seen_only_by_the_flags_of_pictures(photometric):
    """A table that is added after the cells leaves the TIFF marked as grey. GDAL still uses it."""
    table = {45: (255, 255, 255), 55: (10, 10, 60), 65: (240, 240, 200)}
    codes = np.random.default_rng(1).choice(list(table), SHAPE).astype("uint8")
    write("a.tif", codes, photometric=photometric, then=lambda out: out.write_colormap(1, table))
    for alive, cells in {"45,55": codes < 60, "dark": codes == 55, "light": codes != 55}.items():
        assert_measured(["a.tif"], f"--alive {alive}", [cells])
    biomat(f"--init {write('start.tif', board(1))} --temperature a.tif --rule spread --seed 1 --emit matrix")
    assert_run_is_that_of(oracle.Site(habitat=oracle.habitat_at(codes.astype(float))))


@pytest.mark.parametrize("command", ["measure --series a.tif", "fit a.tif", "--init a.tif --habitat"])
@pytest.mark.parametrize(
    ("transform", "crs", "words"),
    [
        (moved(36, 0), UTM, ["no ground", "500000", "500144"]),
        (GRID @ Affine.scale(1.5), UTM, ["cell size", "2 by 2", "3 by 3"]),
        (GRID, "EPSG:32613", ["projection", "32612", "32613"]),
        (Affine(1e-5, 0, -111, 0, -1e-5, 44.25), "EPSG:4326", ["projection", "32612", "4326"]),
    ],
)
def test_refusals_name_both_sides(command, transform, crs, words):
    write("a.tif", board(1))
    assert_refused(f"{command} {write('b.tif', board(2), transform, crs)}", "a.tif", "b.tif", *words)


@pytest.mark.parametrize("dialect", ["WKT1_ESRI", "WKT1_GDAL", "WKT2_2019"])
@pytest.mark.parametrize("crs", [UTM, "EPSG:3857", "EPSG:5070", "EPSG:2222", CUSTOM])
def test_one_projection_written_in_two_ways(crs, dialect):
    names = [write("a.tif", board(1), crs=crs), with_prj("b.asc", board(2), moved(3, 1), crs, dialect)]
    first, second = assert_measured(names, "--series")
    assert first["cell_size"] == pytest.approx(second["cell_size"], rel=1e-4)


@pytest.mark.parametrize("name", ["b.tif", "b.asc"])
@pytest.mark.parametrize(
    ("first", "second"),
    [(UTM, "EPSG:26912"), (UTM, "EPSG:5070"), ("EPSG:2222", "EPSG:26948"), (UTM, CUSTOM)]
    + [(CUSTOM, CUSTOM.replace("44.5", "45")), (CUSTOM, CUSTOM.replace("laea", "ortho"))],
    ids=["datum", "albers", "feet", "custom", "parameter", "method"],
)
def test_two_projections_are_refused_even_where_their_numbers_overlap(first, second, name):
    write("a.tif", board(1), crs=first), write(name, board(2), crs=second)
    assert_refused(f"measure a.tif {name} --series", "projection", "a.tif", name)


def test_rasters_far_apart_are_refused_under_a_memory_cap():
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (500 << 20, 500 << 20))

    command = [PROGRAM, "measure", write("a.tif", board(1)), write("b.tif", board(2), moved(2e9, -2e9)), "--series"]
    ran = subprocess.run([*command, "--threads", "1"], capture_output=True, text=True, preexec_fn=cap, timeout=5)
    assert ran.returncode == 2 and "no ground" in ran.stderr, ran.stderr


@pytest.mark.parametrize("name", ["a.tif", "a.asc"])
@pytest.mark.parametrize(
    ("crs", "longitude", "latitude"),
    [("EPSG:3857", -110, latitude) for latitude in (2, 44.5, -70)]
    + [("EPSG:3395", 20, 64), ("EPSG:3994", 170, -30), ("+proj=merc +lat_ts=30 +y_0=1e6 +datum=WGS84", 5, 50)]
    + [("EPSG:2222", -110, 33), ("EPSG:2263", -74, 40.7), ("+proj=utm +zone=12 +datum=WGS84 +units=ft", -110, 44)],
)
def test_lengths_and_areas_are_those_on_the_ground(crs, longitude, latitude, name):
    (x,), (y,) = warp.transform("EPSG:4326", crs, [longitude], [latitude])
    place = Affine(10, 0, x, 0, -10, y)
    local = f"+proj=laea +lat_0={latitude} +lon_0={longitude} +datum=WGS84"
    corners = np.array(warp.transform(crs, local, *xy(place, [12, 12, 13], [18, 19, 18])))
    area = abs(np.linalg.det(corners[:, 1:] - corners[:, :1]))
    (row,) = assert_measured([write(name, board(1), place, crs)])
    assert row["unit"] == "m" and row["cell_size"] == pytest.approx(area**0.5, rel=1e-3)
    assert row["live_area"] == pytest.approx(area * board(1).sum(), rel=2e-3)


@pytest.mark.parametrize(
    ("flags", "corner", "zoom"),
    [("", 0, 1), ("--size 24x36", 0, 2), ("--crop 4,4,40,60", 4, 1), ("--crop 4,4,40,60 --size 20x30", 4, 2)],
)
@pytest.mark.parametrize(
    ("kind", "crs", "direction"),
    [("tif", UTM, "north-up"), ("tif", CUSTOM, "south-up"), ("tif", "EPSG:2222", "oblique")]
    + [("asc", "EPSG:5070", "north-up")],
)
def test_boards_patches_and_forecasts_come_back_in_place(kind, crs, direction, flags, corner, zoom):
    # Blocks of two by two are reduced without loss.
    place, names = GRID @ DIRECTIONS[direction](48, 72), [f"a.{kind}", f"b.{kind}"]
    for name, origin in zip(names, [(0, 0), (8, -6)], strict=True):
        write(name, board(origin[0]).repeat(2, 0).repeat(2, 1), place @ Affine.translation(*origin), crs)
    part = np.s_[4:44:zoom, 4:64:zoom] if corner else np.s_[::zoom, ::zoom]
    boards = [laid(name, names[0])[part] for name in names]
    assert_measured(names, f"--series {flags}", boards)
    biomat(f"fit {' '.join(names)} --forecast 1 {flags}")

    expected = place @ Affine.translation(corner, corner) @ Affine.scale(zoom)
    for name in ["measure/boards/a.tif", "measure/boards/b.tif", "fit/forecast.tif"]:
        with rasterio.open(name) as raster, rasterio.open(names[0]) as first:
            assert raster.transform.almost_equals(expected, 1e-6) and raster.nodata is not None
            assert raster.crs in (first.crs, CRS.from_user_input(crs))
    chances = np.loadtxt("fit/forecast.csv", delimiter=",")
    assert_allclose(read("fit/forecast.tif"), np.where(np.isnan(boards[1]), np.nan, chances), atol=6e-5)

    patches = pd.read_csv("measure/patches.csv")
    assert list(patches.columns[-2:]) == ["x", "y"]
    for name, cells in zip(names, boards, strict=True):
        labels, count = ndimage.label(cells == 1)
        centres = np.transpose(ndimage.center_of_mass(cells == 1, labels, range(1, count + 1)))
        assert_allclose(patches[patches.file == name][["x", "y"]].T, xy(expected, *centres), rtol=0, atol=1e-3)

    Path("measure").rename("first")
    assert_measured(["first/boards/b.tif"], boards=boards[1:])


@pytest.mark.parametrize("cells", [0 * board(1), 0 * board(1) + 1], ids=["bare", "full"])
def test_a_uniform_board_with_an_outside_reads_back_as_it_was(cells):
    write("a.tif", cells), write("mask.tif", board(2))
    boards = [np.where(board(2), cells, np.nan)]
    assert_measured(["a.tif"], "--mask mask.tif", boards)
    Path("measure").rename("first")
    assert_measured(["first/boards/a.tif"], boards=boards)


@pytest.mark.parametrize(("unit", "scale", "zero"), [("C", 1, 0), ("F", 1.8, 32), ("K", 1, 273.15)])
def test_degrees_in_any_unit(unit, scale, zero):
    degrees = np.random.default_rng(1).uniform(35, 105, SHAPE)
    write("a.tif", board(1)), write("map.tif", degrees * scale + zero)
    flags = "--init a.tif --temperature map.tif --warming 2 --rule spread --seed 1 --emit matrix"
    assert_refused(flags, "map.tif", f"--degrees {unit}")
    biomat(f"{flags} --degrees {unit}")
    assert_run_is_that_of(oracle.Site(habitat=oracle.habitat_at(degrees + 2)))
