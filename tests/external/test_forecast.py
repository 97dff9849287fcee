"""The choice of a rule, and forecasts by `surroundings`, against NumPy and against mats whose future is known."""

import re
import sys
from pathlib import Path

import numpy as np
import oracle
import pytest
from conftest import biomat
from PIL import Image
from scipy import ndimage
from test_fit import fit, mats, stepped

sys.path.append(str(Path(__file__).parents[2] / "benches"))
import forecast_peer


def patches(count, shape=(90, 110), seed=0):
    """They spread and wander, as `spread`'s never do."""
    numbers, height, maps = np.random.RandomState(seed), 0, []
    for time in range(count):
        fresh = ndimage.gaussian_filter(numbers.randn(*shape), 3)
        height = 0.95 * height + (0.3 if time else 1) * fresh / fresh.std()
        maps.append(1.0 * (height > 0.7 - 0.08 * time))
    return maps


def colony(time):
    return 1 * (oracle.distances((200, 200)) < 15 + 3 * time)


def chances():
    return np.loadtxt("fit/forecast.csv", delimiter=",")


def memo():
    return " ".join(Path("fit/MEMO.md").read_text().replace("\\", "").split())


@pytest.mark.parametrize("count", [2, 5])
def test_the_chances_and_the_band_are_numpys(count):
    maps = np.where(oracle.distances((60, 70)) < 33, patches(count, (60, 70)), np.nan)
    end = fit(maps, "--rule surroundings --forecast 1 --no-align")["forecast"]["curve"][-1]
    expected, low, high = forecast_peer.forecast(maps)
    # NumPy's distances are exact, and biomat's are not quite.
    assert abs(chances() - expected).max() < 0.03 and abs(chances() - expected).mean() < 0.002
    assert [end["low"], end["mean"], end["high"]] == pytest.approx(
        [low, expected.sum() / np.isfinite(maps[0]).sum(), high], abs=0.002
    )


def test_the_hold_out_scores_the_forecast_that_the_earlier_files_give():
    maps = patches(5)
    end = fit(maps[:-1], "--forecast 1")["forecast"]["curve"][-1]
    given, (before, after) = chances(), maps[-2:]
    found = fit(maps, "--forecast 1")["hold_out"]
    was, now = np.array(maps[:-2]), np.array(maps[1:-1])
    guess = np.where(before, now[was == 1].mean(), now[was == 0].mean())
    errors = [np.mean((own - after) ** 2) for own in (given, before, guess)]
    assert [found[key] for key in ["error", "unchanged_error", "no_neighbours_error"]] == pytest.approx(errors, 1e-3)
    assert found["cover"] == end and errors[0] < 0.9 * errors[2]

    hits = expected = 0
    for state in (0, 1):
        odds, changed = abs(given - state)[before == state], (after != before)[before == state]
        hits += changed[np.argsort(-odds)[: round(odds.sum())]].sum()
        expected += round(odds.sum())
    assert found["figure_of_merit"] == pytest.approx(hits / (np.sum(before != after) + expected - hits), abs=0.005)
    less = [round(100 * (1 - errors[0] / other)) for other in errors[1:]]
    assert re.findall(r"\((\d+)% less error", memo()) == [str(margin) for margin in less]


def test_spread_forecasts_only_what_it_has_passed_every_test_on():
    steady, numbers = mats(oracle.spread(0.4, 0.15), 128, range(20, 24), 1), np.random.RandomState(1)
    varying = [steady[0]]
    for growth in [0.3, 0.5, 0.4]:
        varying.append(stepped(varying[-1], oracle.spread(growth, 0.15), numbers))
    for maps, flags, rule, reason in [
        (steady, "", "spread", "passed"),
        (steady[:2], "", "surroundings", "one-interval"),
        (varying, "", "surroundings", "unlike-intervals"),
        (patches(4), "", "surroundings", "rejected"),
        (steady, "--times 0,1,2,3.5", "surroundings", "left-out"),
        (steady, "--rule surroundings", "surroundings", "asked"),
        (varying, "--rule spread", "spread", "asked"),
        (varying, "--shelter 0", "spread", "asked"),
    ]:
        found = fit(maps, f"--forecast 1 {flags}")
        assert (found["forecast"]["rule"], found["verdicts"]["reason"]) == (rule, reason)
        assert len(maps) == 2 or found["hold_out"]["rule"] == rule
        is_left_out = reason == "left-out" or "surroundings" in flags
        assert (found["estimates"] is None, Path("fit/rule.csv").exists()) == (is_left_out, not is_left_out)
        end = found["forecast"]["curve"][-1]
        assert (end["high"] - end["low"] < 0.04) == (reason == "passed"), (reason, end)


def test_a_rejected_rule_gives_no_findings_and_one_file_no_forecast():
    found = fit(patches(3), "--forecast 1")
    summary = memo().split("## ")[1]
    assert not found["adequate"] and summary.startswith("Summary We expect the living cover")
    assert not re.search(r"--size|Shelter|Arrival", memo()) and "likeliest within" in summary
    assert "growth" not in biomat("fit b0.npy b1.npy b2.npy").stdout
    ran = biomat("fit b0.npy --death 0.2 --forecast 2 --out one", check=False)
    assert ran.returncode == 2 and "--rule spread" in ran.stderr and not Path("one/MEMO.md").exists()


def test_a_forecast_that_did_no_better_says_so():
    fit(list(np.random.RandomState(0).randint(0, 2, (4, 64, 64))), "--forecast 1")
    assert "no better than a guess without neighbours" in memo().split("## ")[1]


def test_a_few_cells_and_a_mat_that_died_are_no_exact_rule():
    assert fit([np.pad([[1, 0], [0, state]], 1) for state in (0, 1)])["exact_rule"] is None
    assert fit([patches(1)[0], np.zeros((90, 110))])["exact_rule"] is None and "program" not in memo()


@pytest.mark.parametrize(
    ("times", "ahead"), [([0, 2, 4, 6], 2), ([0, 2.5, 7, 9.7], 3), ([0, 4, 8], 1), ([0, 3, 6], 12)]
)
def test_a_front_goes_on_at_its_speed_whatever_the_gaps(times, ahead):
    found = fit(
        [colony(time) for time in times], f"--times {','.join(map(str, times))} --forecast {ahead} --rule surroundings"
    )
    now, truth, end = colony(times[-1]), colony(times[-1] + ahead), found["forecast"]["curve"][-1]
    assert end["mean"] == pytest.approx(chances().mean(), abs=1e-4) and end["low"] < truth.mean() < end["high"]
    assert end["mean"] - now.mean() == pytest.approx(truth.mean() - now.mean(), rel=0.2)
    assert np.mean((chances() - truth) ** 2) < 0.3 * np.mean(now != truth)


def test_a_short_step_to_a_date_between_iterations_moves_a_front_a_little():
    found = fit([colony(time) for time in (0, 6, 12)], "--times 2024-01-01,2024-03-01,2024-04-30 --forecast 2024-05-20")
    assert found["forecast_date"] == "2024-05-20" and found["forecast"]["elapsed"] == pytest.approx(1 / 3)
    assert np.mean((chances() - colony(14)) ** 2) < 0.3 * np.mean(colony(12) != colony(14))


def test_damage_to_a_few_cells_changes_next_to_nothing():
    found = fit(patches(6), "--rule surroundings --forecast 5 --damage 1 --damage-at 2")["forecast"]
    assert found["curve"][-1]["mean"] == pytest.approx(found["untouched"][-1]["mean"], abs=0.001)


def test_a_forecast_far_beyond_the_record_says_what_it_is_worth():
    fit(patches(3), "--forecast 60")
    assert "We cannot usefully forecast so far" in memo() and "further ahead than the maps reach back" in memo()


def test_the_band_widens_with_the_horizon():
    def widths(ahead):
        curve = fit(patches(5), f"--rule surroundings --forecast {ahead}")["forecast"]["curve"]
        return np.array([point["high"] - point["low"] for point in curve])

    assert np.all(np.diff([widths(ahead)[-1] for ahead in (1, 2, 3, 9)]) > 0.01)
    assert np.all(np.diff(widths(9)) >= 0) and widths(9)[:3] == pytest.approx(widths(2))


@pytest.mark.parametrize("at", [0, 1, 2])
def test_damage_heals_from_its_edge(at):
    maps, centre = [colony(time) for time in range(8, 12)], oracle.distances((200, 200))
    found = fit(maps, f"--rule surroundings --forecast 2 --damage 20 --damage-at {at}")["forecast"]
    healed = 1 - ((20 - 3 * (2 - at)) / 20) ** 2
    assert found["regrown"] == pytest.approx(healed, abs=0.08) and chances()[centre < 10].max() < 0.05
    lost = [plain["mean"] - own["mean"] for plain, own in zip(found["untouched"], found["curve"], strict=True)]
    assert lost[: at + 1] == pytest.approx([0] * at + [np.mean(centre <= 20)], abs=0.004)


def test_the_summary_says_where_and_in_the_users_units():
    maps = [np.pad(colony(time)[::2, ::2], [(0, 200), (200, 0)]) for time in (2, 4, 6)]
    fit(maps, "--times 2024-03-01,2024-03-08,2024-03-15 --time-unit week --scale 1cm --forecast 2024-03-22")
    before, after = (int(area.replace(",", "")) for area in re.findall(r"% \(([\d,]+) cm²\)", memo()))
    assert before == maps[-1].sum() and after == pytest.approx(chances().sum(), abs=0.5 + 5e-5 * maps[0].size)
    assert re.search(r"by 2024-03-22, .* Gains are likeliest within [34] cm .* the top right of", memo())


def test_the_maps_are_drawn_over_the_last_photograph():
    def figure(shade):
        for time in range(3):
            pixels = np.where(colony(time), 30, 200).astype("uint8")
            pixels[:40] = shade if time == 2 else 200
            Image.fromarray(pixels).save(f"{time}.png")
        biomat("fit 0.png 1.png 2.png --alive dark --threshold 0.3 --no-align --rule surroundings --forecast 1")
        return chances(), np.asarray(Image.open("fit/forecast.png"))

    (first, plain), (second, shaded) = figure(200), figure(120)
    assert np.array_equal(first, second) and np.any(plain != shaded, 2).sum() == pytest.approx(2 * 120 * 600, 0.02)


def test_a_photograph_that_reads_as_bare_between_live_ones_is_asked_about():
    for time, shade in enumerate([30, 120, 30]):
        pixels = np.where(colony(time), shade, 200) + np.random.RandomState(time).randint(0, 9, (200, 200))
        Image.fromarray(pixels.astype("uint8")).save(f"{time}.png")
    ran = biomat("fit 0.png 1.png 2.png --alive dark --threshold 0.3 --no-align --forecast 1", check=False)
    assert ran.returncode == 2 and "1.png has no live cell" in ran.stderr and not Path("fit/MEMO.md").exists()


def test_too_much_work_leaves_spread_out_or_is_refused_with_a_way_that_is_not():
    boards = mats(oracle.spread(), 128, range(20, 24), 1)
    found = fit(boards, "--times 0,1000,2000,3000 --forecast 1000")
    assert found["estimates"] is None and "more than a minute" in found["unfitted"] and "--rule spread" in memo()
    ran = biomat("fit b0.npy b1.npy b2.npy b3.npy --times 0,1000,2000,3000 --shelter 0 --forecast 5", check=False)
    assert ran.returncode == 2 and "--rule spread" in ran.stderr
    ran = biomat("fit b0.npy b1.npy b2.npy b3.npy --forecast 1000000", check=False)
    assert ran.returncode == 2 and 1000 < int(re.search(r"--forecast (\d+)", ran.stderr)[1]) < 100_000
