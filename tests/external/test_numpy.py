"""Runs, evidence and sweeps against NumPy, SciPy and pandas."""

import json
import random
import subprocess
from itertools import islice
from pathlib import Path

import numpy as np
import oracle
import pandas as pd
import pytest
from conftest import biomat
from PIL import Image
from scipy import stats

YELLOWSTONE = ("B3/S23V", "in-place", "skip")


def final_board():
    return np.loadtxt("output/final.csv", int, delimiter=",", ndmin=2)


@pytest.mark.parametrize("case", range(200))
def test_any_flags_give_numpys_boards_and_statistics(case):
    choose = random.Random(case).choice
    suffix, most = choose([("V", 4), ("H", 6), ("", 8)])
    birth, survival = ("".join(choose(["", str(count)]) for count in range(most + 1)) for _ in "BS")
    rule = choose([f"B{birth}/S{survival}{suffix}", f"B3/S23{suffix}"])
    update, edges = choose(["in-place", "synchronous"]), choose(list(oracle.VISITED))
    shape = (choose([1, 2, 3, 8]), choose([1, 2, 5, 63, 64, 65, 255, 256, 257, 513]))[:: choose([1, 1, -1])]
    seed, density, connectivity = choose([0, case, 2**32 - 1]), choose([None, None, 0, 0.3, 0.6, 1]), choose([4, 8])
    synchrony = choose([1, 0.6]) if update == "synchronous" else 1
    biomat(
        f"--rule {rule} --update {update} --edges {edges} --size {shape[0]}x{shape[1]} --seed {seed} "
        f"--synchrony {synchrony} --connectivity {connectivity} --emit stats,matrix "
        + ("" if density is None else f"--density {density}")
    )

    boards = list(islice(oracle.boards(rule, update, edges, shape, seed, density, synchrony), 4))
    rows = [
        oracle.statistics(x, before, edges, connectivity)
        for x, before in zip(boards, [None, *boards[:-1]], strict=True)
    ]
    found = pd.read_csv("output/stats.csv", index_col="iteration")
    pd.testing.assert_frame_equal(found, pd.DataFrame(rows), check_dtype=False, check_names=False, rtol=0, atol=1e-12)
    assert (final_board() == boards[-1]).all()


def test_the_evidence_is_what_numpy_finds():
    evidence = json.loads(biomat("--seed 5 --size 8x9 --iters 1 --json").stdout)["evidence"]

    x, shuffler, shuffled = final_board(), np.random.RandomState(0), []
    own, cells = oracle.morans_i(x), x[1:-1, 1:-1].flatten()
    for _ in range(999):
        shuffler.shuffle(cells)
        x[1:-1, 1:-1] = cells.reshape(6, 7)
        shuffled.append(oracle.morans_i(x))
    assert evidence["clumping"]["shuffled_mean"] == pytest.approx(np.mean(shuffled))
    assert evidence["clumping"]["p_clumped"] == (1 + np.sum(np.array(shuffled) >= own - 1e-12)) / 1000

    covers = [list(islice(oracle.boards(*YELLOWSTONE, (8, 9), seed), 2))[1].mean() for seed in range(6, 1006)]
    (peers,) = evidence["peers"]["comparisons"]
    assert [peers["mean"], peers["low"], peers["high"]] == pytest.approx(
        [np.mean(covers), *np.quantile(covers, [0.025, 0.975])]
    )

    ends = []
    for seed in range(20):
        first, _ = oracle.first_repeat(oracle.boards(*YELLOWSTONE, (8, 9), seed, 0.6), 100)
        ends.append(next(islice(oracle.boards(*YELLOWSTONE, (8, 9), seed, 0.6), first, None))[1:-1, 1:-1].mean())
    assert evidence["density"]["points"][12]["mean"] == pytest.approx(np.mean(ends))


def test_sweep_tables_equal_numpy_and_scipy():
    biomat("sweep --rule B3/S23V,classic --density 0,0.4 --size 7x9 --iters 25 --replicates 60 --seed 3")
    runs, summary = pd.read_csv("sweep/runs.csv"), pd.read_csv("sweep/summary.csv")
    assert len(runs) == 240 and runs.period.max() > 1 and runs.period.isna().any()
    for run in runs.itertuples():
        rule = run.rule.replace("classic", "B3/S23")
        boards = list(islice(oracle.boards(rule, run.update, run.edges, (7, 9), run.seed, run.density), 26))
        expected = oracle.statistics(boards[-1], boards[-2], run.edges, 4)
        expected["settled_at"], expected["period"] = oracle.first_repeat(boards, 25)
        assert {name: getattr(run, name) for name in expected} == pytest.approx(expected, nan_ok=True)

    assert len(summary) == 4 * 12
    for row in summary.itertuples():
        values = runs[(runs.rule == row.rule) & (runs.density == row.density)][row.measure].dropna()
        half_width = stats.t.ppf(0.975, len(values) - 1) * values.sem()
        expected = [len(values), values.mean(), values.std(), values.mean() - half_width, values.mean() + half_width]
        if row.measure == "spanning":
            expected[3:] = stats.binomtest(int(values.sum()), len(values)).proportion_ci(method="wilson")
        assert [row.n, row.mean, row.sd, row.ci95_low, row.ci95_high] == pytest.approx(expected, 1e-10, nan_ok=True)


SAVERS = {
    "savetxt": lambda x, f: np.savetxt(f, x),
    "savetxt with a header": lambda x, f: np.savetxt(f, x, "%d", ",", header="my board"),
    "print": lambda x, f: f.write(str(x).encode()),
    "print of floats": lambda x, f: f.write(str(x * 1.0).encode()),
    "repr": lambda x, f: f.write(repr(x.astype(np.uint8)).encode()),
    "json": lambda x, f: f.write(json.dumps(x.tolist(), indent=2).encode()),
    "to_csv": lambda x, f: pd.DataFrame(x).to_csv(f),
    "to_csv of booleans": lambda x, f: pd.DataFrame(x > 0).to_csv(f, index=False, encoding="utf-16"),
    "European to_csv": lambda x, f: pd.DataFrame(x * 1.0).to_csv(f, sep=";", decimal=",", header=False),
    "to_string": lambda x, f: f.write(pd.DataFrame(x).to_string().encode()),
    "npy by columns": lambda x, f: np.save(f, np.asfortranarray(x, ">f4")),
    "npy of halves": lambda x, f: np.save(f, x.astype(np.float16)),
    "one-bit TIFF": lambda x, f: Image.fromarray(x == 0).save(f, "tiff"),
    "LZW TIFF": lambda x, f: Image.fromarray(x == 0).convert("RGB").save(f, "tiff", compression="tiff_lzw"),
    "16-bit PNG": lambda x, f: Image.fromarray((3000 - 100 * x).astype(np.uint16)).save(f, "png"),
    "palette PNG": lambda x, f: Image.fromarray(x == 0).convert("P").save(f, "png"),
    "progressive JPEG": lambda x, f: Image.fromarray(x == 0).convert("RGB").save(f, "jpeg", progressive=True),
}


@pytest.mark.parametrize("saver", SAVERS)
def test_boards_saved_from_python_load(saver):
    x = np.random.RandomState(1).randint(0, 2, (9, 45))
    with open("board", "wb") as file:
        SAVERS[saver](x, file)
    biomat("--init board --iters 0 --emit matrix" + " --alive dark" * saver.endswith(("TIFF", "PNG", "JPEG")))
    np.testing.assert_array_equal(final_board(), x)


def test_python_loads_what_biomat_saves():
    x = list(islice(oracle.boards(*YELLOWSTONE, (9, 70), 4), 4))[3]
    for name in ["b.npy", "b.png", "b.txt"]:
        biomat(f"--seed 4 --size 9x70 --emit none --save {name}")
    np.testing.assert_array_equal(np.load("b.npy"), x)
    np.testing.assert_array_equal(~np.array(Image.open("b.png")), x)
    np.testing.assert_array_equal(np.loadtxt("b.txt"), np.argwhere(x))


def test_checksums_are_those_of_sha256sum():
    files = json.loads(biomat("--seed 1 --json").stdout)["files"]
    Path("sums").write_text("".join(f"{file['sha256']}  output/{file['name']}\n" for file in files))
    subprocess.run(["sha256sum", "--check", "--quiet", "sums"], check=True)
