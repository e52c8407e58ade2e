"""What comes back beside an answer is what went in."""

import datetime
import decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import beliefnet as bn


@pytest.fixture(scope="module")
def net():
    rng = np.random.default_rng(0)
    size = rng.normal(0.3, 1, 300)
    wait = pd.to_timedelta(100 + 10 * size, "s")
    table = pd.DataFrame({"size": size, "large": size > 0.3, "wait": wait, "rank": (size > 1).astype(int)})
    return bn.learn(table, method="tree")


def test_a_pandas_frame_gets_its_other_columns_back_untouched(net):
    others = pd.DataFrame(
        {
            "when": pd.date_range("2020", periods=3, tz="Asia/Tokyo"),
            "id": pd.array([2**60 + 1, None, 3], "Int64"),
            "district": ["01", "02", "10"],
            "note": [" a ", "?", "NA"],
            "flag": [True, False, True],
        }
    ).set_axis(["b", "a", "a"])
    table = others.assign(size=[2.0, None, -1.0], large=pd.array([None, False, None], "boolean"))
    with pytest.warns(UserWarning, match="no column"):
        filled, scores = bn.predict(net, table, fill=True), bn.score(net, table)
    pd.testing.assert_frame_equal(filled[others.columns], others)
    pd.testing.assert_frame_equal(scores[["when", "id"]], others[["when", "id"]])
    assert filled["large"].tolist() == [True, False, False]
    assert filled["rank"].dtype == np.int64


def test_a_parquet_file_keeps_its_types_when_filled(net, tmp_path):
    second = datetime.timedelta(seconds=1)
    table = pl.DataFrame(
        {
            "size": [2.0, -1.0],
            "large": [None, False],
            "wait": [None, 90 * second],
            "rank": [1, 0],
            "flag": [True, None],
            "price": [decimal.Decimal("1.10"), None],
        }
    )
    table.write_parquet(tmp_path / "in.parquet")
    bn.predict(net, tmp_path / "in.parquet", fill=True, output=tmp_path / "out.parquet")
    filled = pl.read_parquet(tmp_path / "out.parquet").drop("problem")
    assert filled.schema == table.schema
    assert_frame_equal(filled.drop("large", "wait"), table.drop("large", "wait"))
    assert filled["large"].to_list() == [True, False]
    assert 110 * second < filled["wait"][0] < 130 * second


@pytest.mark.parametrize("other", ["", "1"])
def test_a_fraction_is_not_rounded_because_its_column_shows_none(net, tmp_path, other):
    (path := tmp_path / "in.csv").write_text(f"size,large,wait,rank\n,True,,0\n{other},True,,0\n")
    mean = bn.predict(net, path, "size")["mean(size)"][0]
    assert bn.predict(net, path, fill=True)["size"][0] == pytest.approx(mean)


@pytest.mark.filterwarnings("ignore:The table has no column")
def test_cells_that_hold_lists_and_long_identifiers_reach_the_file(net, tmp_path):
    ids = pd.array([2**60 + 1, None], "Int64")
    table = pd.DataFrame({"size": [1.0, None], "tags": [["a", "b"], {"c": 1}], "id": ids})
    for name, read in (("out.csv", pl.read_csv), ("out.parquet", pl.read_parquet)):
        bn.predict(net, table, fill=True, output=tmp_path / name)
        assert read(tmp_path / name).select("tags", "id").rows() == [("a; b", 2**60 + 1), ("{'c': 1}", None)]
    nested = pl.DataFrame({"size": [1.0], "grid": [[[1], [2]]], "pair": [{"a": 1}]})
    bn.predict(net, nested, fill=True, output=tmp_path / "out.csv")
    assert pl.read_csv(tmp_path / "out.csv").select("grid", "pair").row(0) == ("[1]; [2]", "{'a': 1}")
