"""No sentence of a memo is false: each is recomputed, or is listed as claiming nothing. An unknown one fails.

BIOMAT_CLAIMS=400 checks that many random runs, and a quarter as many sweeps. From 300, it adds large boards.
"""

import os
import re
from pathlib import Path

import numpy as np
import oracle
import pytest
from claims import of_runs, of_sweeps
from claims.cases import Case, built_in, random_run, random_sweep
from claims.engine import Model, draw, nth
from claims.facts import Run
from claims.reading import Memo
from conftest import biomat

CASES = int(os.environ.get("BIOMAT_CLAIMS", 40))
HEADLINE = Case(Model("B3/S23V", "in-place", "skip"), seed=42)
RARE = [
    Case(Model("B0/S2H", "synchronous", "torus"), seed=1, density=0.99, iters=7),
    Case(Model("B3/S23", "synchronous", "torus"), (24, 24), seed=1, iters=100_000, until_settled=True),
    Case(Model("B1/S012345678", "synchronous", "infinite"), (2, 2), density=1, iters=1),
    Case(Model("B1234/S01234V", "synchronous", "dead"), (8, 8), density=1),
]
LARGE = [Case(HEADLINE.model, (210, 230)), Case(Model("B3/S23", "synchronous", "torus"), (260, 300), iters=150)]


def faults_of_run(case, text):
    memo = Memo(text)
    return list(memo.faults(of_runs.TABLES, Run(case, memo)))


def faults_of_sweep(sweep):
    biomat(f"{sweep.flags} --out out")
    return list(Memo(Path("out/MEMO.md").read_text()).faults(of_sweeps.TABLES, sweep))


def require_none(faults, flags):
    if faults:
        pytest.fail("\n".join([f"biomat {flags}", *(f"{fault}: {text}" for fault, text in faults)]), pytrace=False)


@pytest.mark.parametrize("number", range(CASES))
def test_a_random_run(number):
    case = random_run(number)
    require_none(faults_of_run(case, case.write_memo()), case.flags)


@pytest.mark.parametrize("name", ["block", "pulsar", "glider", "gosper-gun", "r-pentomino"])
def test_a_famous_pattern(name):
    case = Case(Model("B3/S23", "synchronous", "infinite"), built_in()[name].shape, init=name, given=built_in()[name])
    require_none(faults_of_run(case, case.write_memo()), case.flags)


@pytest.mark.parametrize("case", RARE + LARGE * (CASES >= 300), ids=lambda case: case.flags)
def test_a_rare_kind_of_run(case):
    require_none(faults_of_run(case, case.write_memo()), case.flags)


@pytest.mark.parametrize("number", range(CASES // 4))
def test_a_random_sweep(number):
    sweep = of_sweeps.Sweep(*random_sweep(number))
    require_none(faults_of_sweep(sweep), sweep.flags)


def test_the_headline_memo_is_true_and_no_corruption_of_it_is():
    text = HEADLINE.write_memo()
    memo = Memo(text)
    run = Run(HEADLINE, memo)
    require_none(list(memo.faults(of_runs.TABLES, run)), HEADLINE.flags)

    def is_rejected(corrupt):
        assert corrupt != text
        return any(Memo(corrupt).faults(of_runs.TABLES, run))

    for true, false in [
        ("is more clumped than a", "cannot be told from a"),
        ("cover is typical of", "cover is higher than that of nearly all of"),
        ("stops changing at iteration", "dies out at iteration"),
        ("so here it survives", "so here it dies"),
        ("## Results\n", "## Results\n\nThe mat is green.\n"),
    ]:
        assert is_rejected(text.replace(true, false)), false

    # The last digit of every number, but for those that say how an experiment was designed.
    design = r"Date.*|(?s:## Appendix: the code.*?```sh.*?```)|<!--.*"
    design += r"|We started .*|We ran 1,000 .*?\(|at row \d+, column \d+|!\[.*?\)|\n\| \d+"
    masked = re.sub(design, lambda match: " " * len(match[0]), text)
    for match in re.finditer(r"\d(?![.,]?\d)", masked):
        digit = int(match[0])
        corrupt = f"{text[: match.start()]}{digit + 2 if digit < 2 else digit - 2}{text[match.end() :]}"
        before = text[match.start() - 40 : match.end()]
        assert re.search(r"(Figure|Table) \d$", before) or is_rejected(corrupt), before


@pytest.mark.parametrize("edges", oracle.VISITED)
@pytest.mark.parametrize(("update", "synchrony"), [("in-place", 1), ("synchronous", 1), ("synchronous", 0.5)])
def test_the_compiled_model_is_the_oracles(edges, update, synchrony):
    for rule, shape in [("B36/S23", (9, 7)), ("B02/S34H", (2, 6)), ("B13/S12V", (5, 1))]:
        model = Model(rule, update, edges, synchrony, connectivity=8)
        x = nth(oracle.boards(rule, update, edges, shape, 1, None, synchrony), 4)
        np.testing.assert_array_equal(nth(model.boards(draw(shape, 1, None)), 4), x)
        assert len(model.sizes(x.astype(np.uint8))) == oracle.statistics(x, None, edges, 8)["patches"]
