import math
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest

import beliefnet as bn

PRICES = [100.0, 110.0, 99.0, 120.0]
RETURNS = [math.log(1.1), math.log(0.9), math.log(120 / 99)]
DAYS = [datetime(2023, 12, 29, 9) + timedelta(days=day, hours=2 * day) for day in range(4)]


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%y",
        "%d-%b-%Y",
        "%a, %B %d, %Y",
        "%Y%m%d",
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y-%m-%d %H:%M:%S-05:00",
        "%m/%d/%Y %I:%M %p",
    ],
)
@pytest.mark.parametrize("rows", [[0, 1, 2, 3], [3, 2, 1, 0], [2, 0, 3, 1]])
def test_returns_run_from_the_oldest_date(spelling, rows):
    table = pl.DataFrame({"Date": [day.strftime(spelling) for day in DAYS], "A": PRICES})
    result = bn.returns(table[rows])
    assert result["A"].to_list() == pytest.approx(RETURNS)
    assert str(result["Date"][0]).replace("-", "").startswith("20231230")


@pytest.mark.parametrize(
    "labels",
    [
        {"Month": ["2024-02", "2024-01", "2023-12", "2023-11"]},
        {"Month": ["Feb 2024", "Jan 2024", "Dec 2023", "Nov 2023"]},
        {"Quarter": ["Q2 2024", "Q1 2024", "Q4 2023", "Q3 2023"]},
        {"Date": ["01/04/2024", "01/03/2024", "01/02/2024", "01/01/2024"]},
        {"Date": ["2024-01-02"] * 2 + ["2024-01-01"] * 2, "Time": ["10.00.00", "09.00.00"] * 2},
    ],
)
def test_other_periods_newest_first(labels):
    assert bn.returns({**labels, "A": PRICES[::-1]})["A"].to_list() == pytest.approx(RETURNS)


def test_a_gap_costs_two_returns():
    assert bn.returns({"A": [1, None, 2, 4]})["A"].to_list() == [None, None, pytest.approx(math.log(2))]


def test_pandas_keeps_its_dates():
    prices = pd.DataFrame({"A": PRICES}, index=pd.DatetimeIndex(DAYS))
    pd.testing.assert_frame_equal(bn.returns(prices[::-1]), np.log(prices).diff()[1:])
    assert bn.returns(prices.set_axis(prices.index.astype(str))[::-1])["A"].tolist() == pytest.approx(RETURNS)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"A": [1, 0, 2]}, "missing=0"),
        ({"A": [1]}, "two rows"),
        ({"A": ["x", "y"]}, "column of numbers"),
        ({"A": [*map(str, range(50, 90)), "halted"]}, "'halted'"),
        ({"Date": ["2024-01-01"] * 2, "A": [1, 2]}, "more than once"),
        ({"Date": ["2024-01-01", None], "A": [1, 2]}, "Row 2 has no"),
        ({"Date": ["2024-02-30", "2024-03-01"], "A": [1, 2]}, "real dates"),
        ({"Date": ["02/02/2024", "01/01/2024", "03/01/2024", "01/03/2024"], "A": PRICES}, "month first"),
    ],
)
def test_refusals(table, cause):
    with pytest.raises(bn.DataError, match=cause):
        bn.returns(table)


@pytest.mark.parametrize(
    "dates",
    [
        {"Year": [2024, 2023, 2022]},
        {"Day": [20240201, 20240131, 20240130]},
        {"day": [1, 31, 30], "month": [1, 12, 12], "year": [2024, 2023, 2023]},
        {"day": [0, 6, 5], "date": ["2024-01-08", "2024-01-07", "2024-01-06"]},
    ],
)
def test_parts_of_dates_are_not_prices(dates):
    found = bn.returns({**dates, "A": [8, 2, 1]})
    assert found["A"].to_list() == pytest.approx(np.log([2, 4]))
    name = next(iter(dates))
    assert found[name].to_list() == dates[name][1::-1]
