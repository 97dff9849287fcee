"""The program in a memo's appendix makes the run's boards, counts and plots."""

import random
import subprocess
import sys
from pathlib import Path
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from conftest import biomat, code_blocks


def random_flags(case):
    choose = random.Random(case).choice
    suffix, most = choose([("V", 4), ("H", 6), ("", 8)])
    edges = choose(["skip", "skip-last", "torus", "dead", "infinite"])
    counts = [range(edges == "infinite", most + 1), range(most + 1)]
    birth, survival = ("".join(choose(["", str(count)]) for count in some) for some in counts)
    order = "" if edges == "infinite" else choose(["--update in-place", "--update synchronous", "--synchrony 0.6"])
    size = f"--size {choose([1, 2, 3, 9, 20])}x{choose([1, 2, 5, 20, 70])}"
    start = choose([size, f"{size} --density {choose([0, 0.2, 0.7, 1])}", "--init acorn", "--init small.csv"])
    length = choose(["", "--iters 0", "--iters 7 --every 3", "--iters 25", "--until-settled --iters 12"])
    return f"--rule B{birth}/S{survival}{suffix} --edges {edges} {order} {start} {length} --seed {case}"


CHOSEN = [
    "--iters 3 --size 20 --seed 42",
    "--init glider --size 5x13 --until-settled",
    "--init gosper-gun --iters 60 --every 30 --at=-7,3",
    "--init block --rule B/S",
    "--init small.csv --size 30 --synchrony 0.5 --seed 2",
    "--init saved.rle",
    "--init large.csv",
    "--init large.csv --rule classic --edges infinite",
    "--rule spread --size 30x70 --iters 5 --seed 1",
    "--shelter 0.5 --arrival 0.1 --update in-place --edges dead --size 9x65 --seed 2",
    "--rule table:t:0/0.1/0.2/1/0/0/0.5:0/0/1/0.9/0.3/0/0 --edges skip-last --synchrony 0.5 --seed 3",
    "--init spread.rle",
    "--rule spread --size 700x900 --iters 9 --every 9 --seed 1 --edges dead --synchrony 0.5",
    "--rule spread --size 700x900 --iters 9 --every 9 --seed 1 --edges skip",
    "--rule spread --temperature spring --size 120 --iters 20 --seed 42",
    "--init glider --temperature spring --damage 3 --damage-at 2 --seed 1",
    "--init spread.rle --temperature spring",
    # So large that the program counts with whole arrays.
    "--rule spread --size 700x900 --iters 9 --every 9 --seed 1 --edges dead --temperature spring --damage 200",
    "--rule classic --size 700x900 --iters 9 --every 9 --seed 1 --edges skip --temperature spring",
    "--init r-pentomino --iters 1103 --every 600",
    *(
        f"--rule B2/S34H --size 700x900 --iters 9 --every 9 --seed 1 --edges {edges} --synchrony {synchrony}"
        for edges, synchrony in [("skip", 1), ("skip-last", 0.5), ("torus", 1), ("dead", 0.5)]
    ),
]


@pytest.mark.parametrize("flags", CHOSEN + [random_flags(case) for case in range(150)])
def test_it_makes_the_runs_boards_counts_and_plots(flags, capsys):
    np.savetxt("small.csv", np.random.RandomState(1).rand(7, 12) < 0.5, "%d", ",")
    np.savetxt("large.csv", np.random.RandomState(2).rand(70, 110) < 0.5, "%d", ",")
    biomat("--synchrony 0.7 --seed 3 --iters 2000 --emit none --save saved.rle --rule classic")
    biomat("--rule spread --seed 3 --emit none --save spread.rle")
    biomat(f"{flags} --emit plots,stats,matrix,memo")
    (program,) = code_blocks("MEMO.md", "python")
    names, drawn = {}, []
    with mock.patch.multiple(
        plt,
        spy=lambda board, markersize: drawn.append(board.sum()),
        **dict.fromkeys(["figure", "title", "pause", "show"], mock.Mock()),
    ):
        exec(program, names)

    populations = pd.read_csv("output/stats.csv", index_col="iteration").population
    plotted = sorted(int(plot.stem.split("_")[1]) for plot in Path("output").glob("iteration_*.png"))
    np.testing.assert_array_equal(names["x"], np.loadtxt("output/final.csv", delimiter=",", ndmin=2))
    assert list(map(int, capsys.readouterr().out.split())) == list(populations)
    assert drawn == list(populations[plotted])


@pytest.mark.parametrize(("flags", "windows"), [("--seed 42", 4), ("--init glider --iters 24", 1)])
def test_it_runs_with_the_real_matplotlib(flags, windows):
    biomat(flags)
    (program,) = code_blocks("MEMO.md", "python")
    report = "print('windows', len(plt.get_fignums()), plt.gca().get_title(), len(plt.gca().lines[0].get_xdata()))"
    command = [sys.executable, "-c", f"import matplotlib; matplotlib.use('agg')\n{program}\n{report}"]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    last = pd.read_csv("output/stats.csv").iloc[-1]
    assert printed.endswith(f"windows {windows} Biomat Iteration# {last.iteration:.0f} {last.population:.0f}\n")


def test_the_headline_program_has_the_exercises_form():
    biomat("--seed 42")
    (program,) = code_blocks("MEMO.md", "python")
    for part in [
        "numX, numY = 20, 20",
        "numpy.random.randint(0, 2, (numX, numY))",
        "neighbors = x[I-1,J] + x[I+1,J] + x[I,J-1] + x[I,J+1]",
        "plt.spy(x, markersize=10)",
    ]:
        assert part in program
