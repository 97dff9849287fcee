"""Dates, stacks and lining up, from Python."""

import datetime
import math

import numpy as np
import pandas as pd
import pytest
from conftest import spreading
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import biomat

DAYS = ["2024-06-25", "2024-07-05", "2024-07-15"]


def discs(*radii):
    return np.stack([np.hypot(*(np.indices((200, 200)) - 99.5)) < radius for radius in radii])


@pytest.mark.parametrize(
    "times",
    [
        DAYS,
        ",".join(DAYS),
        [datetime.date.fromisoformat(day) for day in DAYS],
        np.array(DAYS, "datetime64[D]"),
        np.array(DAYS, "datetime64[ns]"),
        pd.to_datetime(DAYS),
        pd.Series(pd.to_datetime(DAYS)),
    ],
    ids=lambda times: type(times).__name__,
)
def test_dates_of_any_type_give_the_speed_of_a_growing_disc(times):
    stack = discs(30, 40, 60)
    changes = biomat.measure(stack, times=times, scale="2mm").changes
    assert list(changes["from"]) == DAYS[:2] and list(changes["to"]) == DAYS[1:]
    assert_array_equal(changes["elapsed"], [10, 10])
    assert_allclose(changes["edge_speed"], [2, 4], rtol=0.02)
    cells = stack.sum((1, 2))
    assert_allclose(changes["gained"], 4 * np.diff(cells))
    assert_allclose(changes["doubling_time"], 10 * math.log(2) / np.diff(np.log(cells)))


def test_a_fit_takes_the_rule_that_forecasts():
    fit = biomat.fit(spreading(), forecast=2, rule="surroundings")
    assert (fit.results["forecast"]["rule"], fit.estimates, fit.rule) == ("surroundings", None, None)
    assert fit.forecast.mean() == pytest.approx(fit.results["forecast"]["curve"][-1]["mean"])
    assert 'rule="surroundings"' in str(fit).replace("'", '"')


def test_a_stack_is_a_series_and_a_list_is_not():
    stack = discs(30, 40)
    assert_array_equal(biomat.measure(stack).changes["gained"], [(stack[1] > stack[0]).sum()])
    assert biomat.measure(list(stack)).changes is None


def test_boards_that_seem_shifted_are_asked_about():
    wide = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=(120, 130)), 2) > 0
    pair = [wide[:, :120], wide[:, 7:127]]
    with pytest.raises(ValueError, match=r"7 cells left.*align=True.*no_align=True"):
        biomat.measure(pair, series=True)
    assert biomat.measure(pair, align=True).changes["gained"] == [0]
    assert biomat.measure(pair, no_align=True).changes["gained"] == [(pair[1] > pair[0]).sum()]


def test_a_photograph_that_was_turned_is_turned_back():
    height = ndimage.gaussian_filter(np.random.default_rng(2).normal(size=(300, 300)), 4)
    photo = np.where(height[..., None] > 0, (70, 85, 40), (190, 180, 160)).astype(np.uint8)
    assert biomat.measure([photo, np.rot90(photo)], alive="dark", series=True).changes["gained"] < 100


def test_a_forecast_to_a_date_is_that_of_so_many_iterations():
    boards = spreading()
    dated = biomat.fit(boards, times=DAYS, forecast=datetime.date(2024, 8, 24))
    assert_array_equal(dated.forecast, biomat.fit(boards, forecast=4).forecast)


def test_gaps_that_are_no_whole_iterations_give_no_estimates():
    fit = biomat.fit(spreading(), times=[0, 1.5, 3])
    assert (fit.estimates, fit.adequate, fit.rule) == (None, None, None)
    assert "0,3,6" in str(fit).replace(" ", "")


def test_a_map_in_fahrenheit_is_asked_about_and_converted():
    celsius = np.tile(np.arange(35, 85, 5.0).repeat(3), (30, 1))
    model = {"rule": "spread", "iters": 20, "seed": 1}
    with pytest.raises(ValueError, match="degrees="):
        biomat.run(temperature=celsius * 1.8 + 32, **model)
    converted = biomat.run(temperature=celsius * 1.8 + 32, degrees="F", **model)
    assert_array_equal(converted.board, biomat.run(temperature=celsius, **model).board)
