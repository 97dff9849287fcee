"""Rules with chances against NumPy: boards, sweeps and the memo's experiments."""

import json
import random
from itertools import islice
from pathlib import Path

import numpy as np
import oracle
import pandas as pd
import pytest
from conftest import biomat
from scipy import ndimage


def test_the_oracles_generator_is_splitmix64():
    """The first output of Vigna's splitmix64.c from the state 0."""
    assert oracle.splitmix(0x9E3779B97F4A7C15) == 0xE220A8397B1DCDAF


@pytest.mark.parametrize("case", range(120))
def test_any_chances_give_numpys_boards(case):
    luck = random.Random(case)
    choose = luck.choice

    def chance():
        return choose([0, 1, 0.5, luck.random(), luck.random()])

    if case % 2:
        values = {name: chance() for name in luck.sample(["growth", "death", "shelter", "arrival"], choose([1, 2, 4]))}
        table, rule = oracle.spread(**values), " ".join(f"--{name} {value}" for name, value in values.items())
    else:
        table, rule = np.array([[chance(), chance()] for _ in range(choose([5, 7, 9]))], float).T, "--rule table.csv"
        pd.DataFrame(table.T, columns=["birth", "survival"]).to_csv("table.csv", index_label="neighbours")
    update, edges = choose(["in-place", "synchronous"]), choose(list(oracle.VISITED))
    shape = (choose([1, 2, 3, 8]), choose([1, 2, 5, 63, 64, 65, 257, 513]))[:: choose([1, 1, -1])]
    seed, synchrony = choose([0, case, 2**32 - 1]), choose([1, 0.6]) if update == "synchronous" else 1
    model = f"{rule} --update {update} --edges {edges} --synchrony {synchrony}"
    biomat(f"{model} --size {shape[0]}x{shape[1]} --seed {seed} --emit stats,matrix")

    boards = list(islice(oracle.boards(table, update, edges, shape, seed, None, synchrony), 4))
    np.testing.assert_array_equal(np.loadtxt("output/final.csv", delimiter=",", ndmin=2), boards[-1])
    assert list(pd.read_csv("output/stats.csv").population) == [board.sum() for board in boards]


@pytest.mark.parametrize("iters", [0, 9, 40])
def test_a_sweep_knows_when_each_mat_died(iters):
    biomat(
        f"sweep --rule spread,B/S2 --death 0.3,0.8 --arrival 0,0.001 --size 6 --iters {iters} --replicates 15 --seed 1"
    )
    runs, summary = pd.read_csv("sweep/runs.csv"), pd.read_csv("sweep/summary.csv")
    assert list(runs.columns[-6:]) == ["spanning", "growth", "death", "shelter", "arrival", "died_at"]
    assert list(summary.columns[-5:]) == ["ci95_high", "growth", "death", "shelter", "arrival"]
    assert len(runs) == 5 * 15 and runs.growth[runs.rule != "spread"].isna().all()
    for run in runs.itertuples():
        rule = oracle.spread(run.growth, run.death, run.shelter, run.arrival) if run.rule == "spread" else run.rule
        boards = list(islice(oracle.boards(rule, "synchronous", "torus", (6, 6), run.seed), iters + 1))
        expected = oracle.statistics(boards[-1], boards[-2] if iters else None, "torus", 4)
        expected["died_at"] = next((when for when, board in enumerate(boards) if not board.any()), np.nan)
        assert {name: getattr(run, name) for name in expected} == pytest.approx(expected, nan_ok=True)
    died = runs.died_at.notna().sum()
    assert summary.n[summary.measure == "died_at"].sum() == died
    said = f"{died} of the 75 mats were bare at some time" if died else "No mat was bare at any time"
    assert said in Path("sweep/MEMO.md").read_text()


def test_the_memo_of_a_spreading_mat_says_what_numpy_finds():
    shape, table = (12, 14), oracle.spread(0.5, 0.15)
    found = json.loads(biomat("--growth 0.5 --death 0.15 --size 12x14 --seed 3 --json").stdout)["evidence"]
    found, memo = found["persistence"], Path("MEMO.md").read_text()

    def board_at(iteration, table=table, seed=3, start=None):
        return next(islice(oracle.boards(table, "synchronous", "torus", shape, seed, start=start), iteration, None))

    ends = [board_at(1000, seed=seed).mean() for seed in range(3, 13)]
    assert min(ends) > 0 and f"covered {np.mean(ends):.1%} of the ground, on average over 10 trials" in memo

    def cover_under(factor):
        harsher = np.array([table[0], np.maximum(0, 1 - factor * (1 - table[1]))])
        return np.mean([board_at(1000, harsher, seed, board_at(1000, seed=seed)).mean() for seed in range(3, 8)])

    halved = found["halved"]
    milder = max(own["factor"] for own in found["harsher"] if own["factor"] < halved)
    assert cover_under(halved) < np.mean(ends) / 2 <= cover_under(milder) and halved / milder < 1.05
    assert f"deaths are about {halved - 1:.0%} more likely" in memo

    def healing(seed):
        spared, after = board_at(500, seed=seed), 0
        live = np.argwhere(spared)
        centre = live[np.argmin(((2 * live + 1 - shape) ** 2).sum(1))]
        disc = ((np.indices(shape).T - centre) ** 2).sum(2).T <= 4
        pair = [spared * ~disc, spared]
        while not 0 < 0.9 * pair[1][disc].sum() <= pair[0][disc].sum():
            after += 1
            luck = oracle.draws(seed, 500 + after, shape)
            pair = [1 * (luck < table[x, ndimage.correlate(x, oracle.STENCILS["V"], mode="wrap")]) for x in pair]
        return after

    times = sorted(map(healing, range(3, 13)))
    assert f"healed in about {times[5]} iterations ({times[0]} to {times[-1]} in 10 trials)" in memo
