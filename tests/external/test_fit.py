"""`biomat fit` against NumPy and SciPy, on mats that NumPy made."""

import json
import random
from itertools import islice
from pathlib import Path

import numpy as np
import oracle
import pandas as pd
import pytest
from conftest import biomat, code_blocks
from scipy import ndimage, optimize, stats


def fit(boards, flags=""):
    for index, board in enumerate(boards):
        np.save(f"b{index}", board)
    return json.loads(biomat(f"fit {' '.join(f'b{i}.npy' for i in range(len(boards)))} {flags} --json").stdout)


def stepped(board, table, numbers, habitat=1):
    counts = ndimage.correlate(board, oracle.STENCILS["V"], mode="wrap")
    return 1 * (numbers.rand(*board.shape) < table[board, counts] * np.where(board, 1, habitat))


def mats(table, side, times, seed, habitat=1):
    """From NumPy's own random numbers, which biomat does not share."""
    numbers, boards = np.random.RandomState(seed), []
    board = numbers.randint(0, 2, (side, side))
    for time in range(times[-1] + 1):
        boards += [board] * (time in times)
        board = stepped(board, table, numbers, habitat)
    return boards


def holds(found, **truth):
    return all(found["estimates"][name]["low"] <= truth[name] <= found["estimates"][name]["high"] for name in truth)


@pytest.mark.parametrize("has_site", [False, True])
def test_counting_gives_scipys_maximum_and_its_likelihood_ratio_intervals(has_site):
    numbers = np.random.RandomState(0)
    habitat = numbers.randint(64, 257, (90, 90)) / 256 if has_site else np.ones((90, 90))
    mask = oracle.distances((90, 90)) < (44 if has_site else 99)
    boards = mats(oracle.spread(0.5, 0.2, 0.4, 0.02), 90, [20, 21, 22], 1, habitat)
    np.save("habitat", habitat), np.save("mask", mask)
    found = fit(boards, "--habitat habitat.npy --mask mask.npy" * has_site)

    known = ndimage.binary_erosion(mask)
    was, now = (np.concatenate([board[known] for board in some]) for some in (boards[:-1], boards[1:]))
    counts = np.concatenate([ndimage.correlate(board, oracle.STENCILS["V"])[known] for board in boards[:-1]])
    table = pd.DataFrame({"state": was, "neighbours": counts, "now": now}).groupby(["state", "neighbours"]).now
    expected = table.agg(cells="size", alive_next="sum").reset_index()
    pd.testing.assert_frame_equal(pd.read_csv("fit/transitions.csv"), expected, check_dtype=False)

    def misfit(values):
        chance = oracle.spread(*values)[was, counts] * np.where(was, 1, np.tile(habitat[known], 2))
        return -stats.bernoulli.logpmf(now, chance.clip(1e-9, 1 - 1e-9)).sum()

    def lowest(bounds):
        start = [np.clip(value, *ends) for value, ends in zip(best, bounds, strict=True)]
        return optimize.minimize(misfit, start, method="L-BFGS-B", bounds=bounds, tol=1e-13)

    names, best, free = ["growth", "death", "shelter", "arrival"], [0.4, 0.1, 0.1, 0.01], [(1e-3, 0.7)] * 4
    peak = lowest(free)
    best = peak.x
    assert [found["estimates"][name]["value"] for name in names] == pytest.approx(best, abs=2e-4)
    np.testing.assert_allclose(pd.read_csv("fit/rule.csv").values[:, 1:].T, oracle.spread(*best), atol=3e-4)
    for place, name in enumerate(names):
        for end in (found["estimates"][name][side] for side in ("low", "high")):
            drop = lowest([*free[:place], (end, end), *free[place + 1 :]]).fun - peak.fun
            assert 1.91 < drop < 1.93 * found["widening"] ** 2
    assert found["adequate"] and found["exact_rule"] is None and found["widening"] < 1.3


def test_cells_that_share_their_luck_widen_the_intervals():
    """Each cell of a small mat becomes 4 x 4 in a large one, which has 16 times the cells and no more to tell."""
    numbers = np.random.RandomState(0)
    before = 1 * (numbers.rand(160, 160) < 0.5)
    dies = (numbers.rand(40, 40) < 0.2).repeat(4, 0).repeat(4, 1)
    death = fit([before, before * ~dies], "--shelter 0")["estimates"]["death"]
    assert death["high"] - death["low"] == pytest.approx(2 * 1.96 * np.sqrt(0.2 * 0.8 / 1600), rel=0.25)


@pytest.mark.parametrize("case", range(30))
def test_any_life_like_rule_is_named_with_what_was_never_tested(case):
    choose = random.Random(case).choice
    suffix, most = choose([("V", 4), ("H", 6), ("", 8)])
    birth, survival = ("".join(choose(["", str(count)]) for count in range(most + 1)) for _ in range(2))
    rule, update = f"B{birth}/S{survival}{suffix}", choose(["in-place", "synchronous"])
    if case < 2:
        rule, update = [("B3/S23V", "in-place"), ("B3/S23", "synchronous")][case]
    boards = list(islice(oracle.boards(rule, update, choose(list(oracle.VISITED)), (64, 64), case, 0.4), 5))
    # B023/S34V in place carries the pattern along, which looks like a shift and would be asked about.
    found = fit(boards[:2], "--forecast 3" + " --no-align" * (case == 4))
    assert found["adequate"] and found["exact_rule"]["update"] == update

    stencil, seen = oracle.STENCILS[rule.lstrip("BS/012345678")], set()
    earlier = (np.arange(9) < 4).reshape(3, 3) * (update == "in-place")
    counts = ndimage.correlate(boards[1], stencil * earlier) + ndimage.correlate(boards[0], stencil * (1 - earlier))
    seen = set(zip(boards[0][1:-1, 1:-1].flat, counts[1:-1, 1:-1].flat, strict=True))
    untested = [[state, count] for state in (0, 1) for count in range(stencil.sum() + 1) if (state, count) not in seen]
    halves = [
        "".join(sign for sign in half if not sign.isdigit() or [state, int(sign)] not in untested)
        for state, half in enumerate(rule.split("/"))
    ]
    assert found["exact_rule"] == {"rule": "/".join(halves), "update": update, "untested": untested}
    if "/".join(halves) == rule:
        np.testing.assert_array_equal(np.loadtxt("fit/forecast.csv", delimiter=","), boards[4])
    if case < 2:
        assert ["the Yellowstone rule", "Conway's Game of Life"][case] in Path("fit/MEMO.md").read_text()


def test_boards_far_apart_are_fitted_and_the_last_is_forecast_from_the_others():
    boards = mats(oracle.spread(0.3, 0.1, 0.3), 96, [30, 37, 51], 2)
    found = fit(boards, "--times 0,7,21")
    assert holds(found, growth=0.3, death=0.1, shelter=0.3, arrival=0) and found["adequate"]
    assert not Path("fit/transitions.csv").exists()
    assert found["hold_out"]["unchanged_error"] == pytest.approx((boards[1] != boards[2]).mean())
    assert found["hold_out"]["error"] < found["hold_out"]["unchanged_error"]
    biomat(code_blocks("fit/MEMO.md", "sh")[1].removeprefix("biomat") + " --emit none")


def test_one_board_gives_growth_per_death():
    (board,) = mats(oracle.spread(0.19, 0.1), 128, [400], 3)
    found = fit([board])
    ratio = found["estimates"]["growth_per_death"]
    assert holds(found, growth_per_death=1.9, shelter=0) and ratio["high"] - ratio["low"] < 0.2 * 1.9
    assert set(found["estimates"]) == {"growth_per_death", "shelter"} and found["assumed"]["death"] == 0.1
    assert found["adequate"] and "assumes" in Path("fit/MEMO.md").read_text()


def test_noise_is_not_credited_to_neighbours_and_a_copy_is_noticed():
    noise = list(np.random.RandomState(0).randint(0, 2, (3, 64, 64)))
    found = fit(noise)
    assert found["adequate"] and found["verdicts"]["skill"] == "only-by-chances" and found["warnings"] == []
    assert "no sign in the three maps that neighbours matter" in Path("fit/MEMO.md").read_text()
    assert "b1.npy has no live cell" in fit([noise[0], 0 * noise[0], noise[1]])["warnings"][0]
    assert "b2.npy is the same as the file before" in fit([*noise[:2], noise[1]])["warnings"][0]


ROWS, COLS = np.indices((96, 96))
BLOBS = ndimage.gaussian_filter(np.random.RandomState(0).randn(96, 96), 4)


@pytest.mark.parametrize(
    ("boards", "advice"),
    [
        ([COLS // 3 % 2], "direction"),
        ([(ROWS + COLS) % 2], "avoid each other"),
        ([BLOBS > 0.02], "patches are wider"),
        ([BLOBS > 0.02, np.roll(BLOBS.T, 9) > 0], "patches are wider"),
    ],
)
def test_it_says_when_the_model_is_wrong(boards, advice):
    assert not fit(boards, "--death 0.2 --forecast 2 --rule spread")["adequate"]
    memo = Path("fit/MEMO.md").read_text()
    assert advice in memo and "likeness.png" in memo and "We recommend" not in memo and "We expect" not in memo
    assert "should not be relied on" in memo and "--size" not in memo


def test_a_forecast_has_numpys_chances_up_to_the_border():
    """The plot is the middle of a larger mat, whose futures NumPy simulates."""
    table, numbers, plot = oracle.spread(0.5, 0.2), np.random.RandomState(0), np.s_[20:100, 20:100]
    boards = mats(table, 120, [40, 41], 4)
    held = "--growth 0.5 --death 0.2 --shelter 0 --arrival 0"
    found = fit([board[plot] for board in boards], f"{held} --forecast 6 --damage 9 --damage-at 2")
    futures, disc = [], oracle.distances((120, 120)) <= 9
    for _ in range(400):
        board = boards[-1]
        for time in range(1, 7):
            board = stepped(board, table, numbers) * ~(disc & (time == 2))
        futures.append(board[plot])
    chances, expected = np.loadtxt("fit/forecast.csv", delimiter=","), np.mean(futures, 0)
    assert np.sqrt(np.mean((chances - expected)[6:-6, 6:-6] ** 2)) < 0.035 and chances[40, 40] == 0
    border = ~ndimage.binary_erosion(np.ones((80, 80)))
    assert chances[border].mean() == pytest.approx(expected[border].mean(), abs=0.03)
    end, covers = found["forecast"]["curve"][-1], np.mean(futures, (1, 2))
    assert [end["low"], end["high"]] == pytest.approx(np.quantile(covers, [0.025, 0.975]), abs=0.005)
    assert found["forecast"]["untouched"][-1]["mean"] > end["mean"] + 0.01
    assert 0.05 < found["forecast"]["regrown"] < 0.5 and found["forecast"]["died_out"] == 0


def test_warming_acts_on_the_forecast_alone():
    habitat = oracle.habitat_at(oracle.spring((80, 80)))
    boards = mats(oracle.spread(), 80, [60, 61, 62], 5, habitat)
    plain, warmed = (fit(boards, f"--temperature spring --forecast 60 {more}") for more in ("", "--warming 12"))
    assert plain["estimates"] == warmed["estimates"] and holds(plain, growth=0.4, death=0.1)
    assert warmed["forecast"]["untouched"] == plain["forecast"]["curve"]
    assert np.loadtxt("fit/forecast.csv", delimiter=",")[oracle.spring((80, 80)) > 61].mean() < 0.01
