"""Sites against NumPy: boards, tables, sweeps, the appendix and the memo's experiments."""

import json
import random
import shlex
from dataclasses import replace
from itertools import islice
from pathlib import Path
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
import oracle
import pandas as pd
import pytest
from conftest import biomat, code_blocks
from PIL import Image
from scipy import ndimage

OUTSIDE = (200, 202, 204)


def final():
    return np.loadtxt("output/final.csv", delimiter=",", ndmin=2)


def random_site(luck, shape, iters):
    """Writes its maps, and gives it with its flags."""
    numbers, site, flags = np.random.RandomState(luck.randrange(2**32)), oracle.Site(), []

    def save(name, values):
        if luck.random() < 0.5 or min(shape) < 3:
            np.save(name, values)
            flags.append(f"--{name} {name}.npy")
        else:
            np.savetxt(f"{name}.csv", values, "%.17g", ",")
            flags.append(f"--{name} {name}.csv")

    def marks(share):
        cells = numbers.rand(*shape) < share
        cells[0, 0] = True
        return cells

    def with_gaps(values):
        site.inside = site.inside & (known := marks(luck.choice([0.9, 1])))
        return np.where(known, values, np.nan)

    if luck.random() < 0.5:
        site.inside = marks(0.8)
        save("mask", site.inside * numbers.randint(1, 4, shape))
    ground = luck.choice(["even", "habitat", "patchy", "temperature", "spring"])
    if ground in ("habitat", "patchy"):
        site.habitat = numbers.rand(*shape) if ground == "habitat" else 1.0 * marks(0.7)
        save("habitat", with_gaps(site.habitat))
    elif ground != "even":
        degrees = oracle.spring(shape) if ground == "spring" else numbers.uniform(35, 80, shape).round(1)
        flags.append("--temperature spring") if ground == "spring" else save("temperature", with_gaps(degrees))
        warming, tolerance = luck.choice([0, 2.5, -7]), luck.choice([(40, 60, 73), (-5, 50.5, 90)])
        flags.append(f"--warming {warming} --tolerance {','.join(map(str, tolerance))}")
        site.habitat = oracle.habitat_at(degrees + warming, tolerance)
    if (damage := luck.choice(["none", "map", "disc", "moved"])) != "none":
        site.damage_at = luck.randint(0, iters)
        radius, centre = luck.choice([1, 2.5, 5]), (0, shape[1] // 3) if damage == "moved" else None
        site.damaged = marks(0.3) if damage == "map" else oracle.distances(shape, centre) <= radius
        save("damage", 1 * site.damaged) if damage == "map" else flags.append(f"--damage {radius}")
        flags.append(f"--damage-at {site.damage_at}" + (f" --damage-centre 0,{centre[1]}" if centre else ""))
    return site, " ".join(flags)


@pytest.mark.parametrize("case", range(120))
def test_any_site_gives_numpys_boards_and_its_folder_repeats_them(case, capsys):
    luck = random.Random(case)
    choose, iters = luck.choice, 6
    shape = (choose([1, 2, 5, 12]), choose([1, 3, 12, 12, 65]))[:: choose([1, -1])]
    name = choose(["spread --growth 0.9", "spread --growth 0.9", "B3/S23V", "B2/S34H", "B013/S2345"])
    rule = name if name.startswith("B") else oracle.spread(0.9)
    update, edges = choose(["in-place", "synchronous"]), choose(list(oracle.VISITED))
    synchrony = choose([1, 0.6]) if update == "synchronous" else 1
    site, flags = random_site(luck, shape, iters)
    start = choose([None, np.random.RandomState(case).randint(0, 2, shape)])
    if start is not None:
        np.save("start", start)
    flags += f" --size {shape[0]}x{shape[1]}" if start is None else " --init start.npy"
    flags += f" --rule {name} --update {update} --edges {edges} --synchrony {synchrony} --seed {case} --iters {iters}"
    flags += choose(["", "", " --scale 0.25mm", " --time-unit week"])
    record = json.loads(biomat(f"{flags} --emit stats,matrix,memo --json").stdout)

    def run(site):
        return list(islice(oracle.boards(rule, update, edges, shape, case, None, synchrony, site, start), iters + 1))

    boards = run(site)
    np.testing.assert_array_equal(final(), boards[-1])
    table = pd.read_csv("output/stats.csv", index_col="iteration").to_dict("records")
    for row, board, before in zip(table, boards, [None, *boards[:-1]], strict=True):
        assert row == pytest.approx(oracle.statistics(board, before, edges, 4, site.inside), nan_ok=True)
    if "--damage" in flags:
        spared = run(replace(site, damaged=np.False_))
        assert record["results"]["recovered_after"] == oracle.recovered_after(boards, spared, site)
        assert record["results"]["cleared"] == spared[site.damage_at][site.damaged].sum()

    for given in [*Path().glob("*.npy"), *Path().glob("*.csv")]:
        given.unlink()
    (program,), names = code_blocks("MEMO.md", "python"), {}
    with mock.patch.multiple(plt, **dict.fromkeys(["spy", "figure", "title", "pause", "show"], mock.Mock())):
        exec(program, names)
    np.testing.assert_array_equal(names["x"], boards[-1])
    assert list(map(int, capsys.readouterr().out.split())) == [board.sum() for board in boards]
    tables = Path("output/stats.csv").read_text()
    biomat(record["command"].removeprefix("biomat").replace(",memo", ""))
    assert Path("output/stats.csv").read_text() == tables


def test_a_sweep_on_a_site_has_numpys_rows():
    shape, mask = (9, 11), np.random.RandomState(1).rand(9, 11) < 0.9
    start = np.random.RandomState(2).randint(0, 2, shape)
    np.save("mask", mask), np.save("start", start)
    lists = "--rule spread,B2/S2V --death 0.1,0.5 --warming -20:0:20 --damage 0,2"
    site = "--init start.npy --mask mask.npy --temperature spring --damage-at 4 --damage-centre 2,4"
    ran = biomat(f"sweep {lists} {site} --iters 15 --replicates 6 --seed 1")
    runs, summary = pd.read_csv("sweep/runs.csv"), pd.read_csv("sweep/summary.csv")
    last = ["growth", "death", "shelter", "arrival", "warming", "damage"]
    assert list(runs.columns[-8:]) == [*last, "died_at", "recovered_after"] and list(summary.columns[-6:]) == last
    assert len(runs) == 3 * 4 * 6

    unhealed = bare = 0
    for run in runs.itertuples():
        rule = oracle.spread(death=run.death) if run.rule == "spread" else run.rule
        habitat = oracle.habitat_at(oracle.spring(shape) + run.warming)
        site = oracle.Site(mask, habitat, oracle.distances(shape, (2, 4)) <= run.damage, 4)
        boards, spared = (
            list(islice(oracle.boards(rule, "synchronous", "torus", shape, run.seed, site=one, start=start), 16))
            for one in (site, oracle.Site(mask, habitat))
        )
        expected = oracle.statistics(boards[-1], boards[-2], "torus", 4, mask)
        expected["died_at"] = next((when for when, board in enumerate(boards) if not board.any()), np.nan)
        expected["recovered_after"] = oracle.recovered_after(boards, spared, site) or np.nan
        assert {name: getattr(run, name) for name in expected} == pytest.approx(expected, nan_ok=True)
        bare += not spared[4][site.damaged].any()
        unhealed += spared[4][site.damaged].any() and np.isnan(run.recovered_after)

    means = runs.groupby(["rule", *last], sort=False, dropna=False).recovered_after.mean()
    np.testing.assert_allclose(summary["mean"][summary.measure == "recovered_after"], means)
    memo = Path("sweep/MEMO.md").read_text()
    assert f"had healed in {72 - bare - unhealed} of {72 - bare} runs" in memo
    assert f"In {bare} runs the damage killed nothing" in memo and "--damage-centre" in ran.stderr

    Path("mask.npy").unlink(), Path("start.npy").unlink()
    again, first = (shlex.split(block)[1:] for block in code_blocks("sweep/MEMO.md", "sh"))
    biomat(shlex.join([*again, "--out", "again"]))
    assert Path("again/runs.csv").read_text() == Path("sweep/runs.csv").read_text()
    last_row = json.loads(biomat(shlex.join([*first, "--json"])).stdout)["results"]["last"]
    assert (last_row["population"], last_row["morans_i"]) == (runs.population[0], pytest.approx(runs.morans_i[0]))


def test_the_memo_says_what_numpy_finds_of_warming():
    shape, degrees = (60, 60), oracle.spring((60, 60))
    biomat("--rule spread --temperature spring --size 60 --iters 150 --seed 3 --scale 2cm")
    sites = [oracle.Site(habitat=oracle.habitat_at(degrees + warming)) for warming in (0, 5)]
    runs = (
        [oracle.boards(oracle.spread(), "synchronous", "torus", shape, seed, site=site) for seed in range(3, 13)]
        for site in sites
    )
    today, warmed = (np.array([next(islice(run, 150, None)) == 1 for run in some]) for some in runs)
    change = np.bincount(degrees.astype(int).ravel(), (warmed.mean(0) - today.mean(0)).ravel())
    lost, gained = round(-change[change < 0].sum()), round(change[change > 0].sum())
    before, after = (int(mats.sum() / 10 + 0.5) for mats in (today, warmed))
    from_hottest = 2 * ndimage.distance_transform_edt(degrees < np.quantile(degrees, 0.99))
    near, far = (np.mean([from_hottest[mat].mean() for mat in mats]) for mats in (today, warmed))
    low, high = np.quantile(degrees[today[0]], [0.05, 0.95])
    memo = Path("MEMO.md").read_text()
    assert "larger" not in memo.split("## Appendix")[0]
    for said in [
        f"has {before:,} live cells today, and {after:,} when warmer",
        f"loses {lost} live cells in some and gains {gained} in others",
        f"has moved the mat about {far - near:.2g} cm away from the hottest ground",
        f"{lost / before:.0%} of today's mat is lost",
        f"lie {far:.3g} cm from the hottest 1% of the ground, instead of {near:.3g} cm",
        f"ground from {low:.0f} to {high:.0f} °C",
        f"take up {4 * today[0].sum():,} cm²",
    ]:
        assert said.replace(".0%", "%") in memo


def test_noise_in_a_map_does_not_hide_how_far_the_mat_moves():
    """Down this stream it cools by a degree in four cells, so four degrees move the mat by sixteen."""
    np.save("stream", np.linspace(78, 38, 161) + np.random.RandomState(0).randn(60, 161))
    ran = biomat("--rule spread --edges dead --temperature stream.npy --warming 4 --iters 300 --seed 1 --json")
    assert json.loads(ran.stdout)["evidence"]["warming"]["shift"] == pytest.approx(16, abs=2)


@pytest.mark.parametrize(("flag", "most", "advice"), [("habitat", 1, "from 0 to 1"), ("temperature", 100, "--degrees")])
def test_a_map_beyond_its_range_is_asked_about(flag, most, advice):
    values = np.random.RandomState(0).rand(8, 12) * most
    for highest, status in [(most, 0), (most * 1.01, 2)]:
        values[3, 4] = highest
        np.save("map", values)
        ran = biomat(f"--rule spread --{flag} map.npy --seed 1 --emit matrix", check=False)
        assert ran.returncode == status, ran.stderr
    assert "map.npy" in ran.stderr and advice in ran.stderr


def test_maps_are_reduced_with_their_photograph():
    numbers = np.random.RandomState(0)
    start, mask, habitat = numbers.rand(8, 12) < 0.5, numbers.rand(8, 12) < 0.8, numbers.randint(5, 250, (8, 12))
    noise = np.tile([[-5, 5], [5, -5]], (16, 24))
    greys = np.where(mask, 140, 110)
    greys[:4][~mask[:4]] = 5  # A mask must have some black.
    for name, cells in [("photo", np.where(start, 40, 200)), ("mask", greys), ("habitat", habitat)]:
        Image.fromarray((cells.repeat(4, 0).repeat(4, 1) + noise).astype(np.uint8)).save(f"{name}.png")
    flags = "--init photo.png --alive dark --size 12 --mask mask.png --habitat habitat.png"
    flags += " --scale 1mm --rule spread --seed 1"
    assert json.loads(biomat(f"{flags} --json").stdout)["settings"]["site"]["scale"] == "4mm"
    site = oracle.Site(mask, habitat / 255)
    boards = oracle.boards(oracle.spread(), "synchronous", "torus", (8, 12), 1, site=site, start=1 * start)
    np.testing.assert_array_equal(final(), next(islice(boards, 3, None)))


def test_what_a_mask_leaves_out_has_no_say_in_the_threshold():
    """Beside a white bank, mat and ground would both count as dark."""
    start, mask = np.random.RandomState(0).rand(20, 30) < 0.4, np.indices((20, 30))[1] < 15
    Image.fromarray(np.where(mask, np.where(start, 40, 80), 250).astype(np.uint8)).save("photo.png")
    np.save("mask", mask)
    biomat("--init photo.png --alive dark --mask mask.npy --iters 0 --emit matrix")
    np.testing.assert_array_equal(final(), start & mask)


def test_a_masked_board_is_shuffled_within_its_mask_and_drawn_grey_outside():
    mask = oracle.distances((20, 20)) < 8
    np.save("mask", mask)
    found = json.loads(biomat("--mask mask.npy --edges dead --seed 1 --json").stdout)["evidence"]["clumping"]
    board, shuffler, scores = final(), np.random.RandomState(0), []
    own, cells = oracle.morans_i(board, inside=mask), board[mask]
    for _ in range(999):
        shuffler.shuffle(cells)
        board[mask] = cells
        scores.append(oracle.morans_i(board, inside=mask))
    assert (found["morans_i"], found["shuffled_mean"]) == pytest.approx((own, np.mean(scores)))
    # The board is 640 pixels square, under a title and between margins.
    centres = np.array(Image.open("output/iteration_003.png").convert("RGB"))[148:772:32]
    centres = centres[:, (centres.shape[1] - 640) // 2 + 16 :: 32][:, :20]
    np.testing.assert_array_equal(np.ptp(centres, axis=2) < 5, ~mask | (final() == 0))
    np.testing.assert_array_equal((abs(centres.astype(int) - OUTSIDE) < 6).all(2), ~mask)
