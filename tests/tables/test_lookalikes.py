"""Cells and columns that look like something they are not."""

import datetime

import numpy as np
import polars as pl
import pytest

import beliefnet as bn
from beliefnet.tables import discretise, encode, read
from beliefnet.tables.spelling import classify


def states(columns, **options):
    return {node.name: node.states for node in discretise(columns, **options).nodes}


@pytest.mark.parametrize("labels", [("AA", "Aa", "aa", "unknown"), ("AABB", "AaBb", "aabb")])
def test_genotypes_stay_apart(labels):
    assert set(states({"x": labels * 9})["x"]) == set(labels)


def test_a_dash_beside_a_plus_is_a_label():
    table = read({"test": ["+", "-"] * 15, "note": ["a", "-"] * 15, "level": ["-", *map(str, range(29))]})
    assert table.frame.row(1)[:2] == ("-", None)
    found = discretise(table)
    assert (encode(bn.Network(found.nodes), table).codes == found.codes).all()


def test_recurring_times_and_sums_to_date_are_variables():
    columns = {
        "shift": ["08:00", "12:00", "18:00"] * 20,
        "titre": ["1:20", "1:40"] * 30,
        "opens": [datetime.time(8), datetime.time(9)] * 30,
        "sales_to_date": [20_000, 35_000] * 30,
        "to_date": [20240101, 20240102] * 30,
        "day": ["2024-01-01", "2024-01-02"] * 30,
        "arrived": [f"08:{minute:02}" for minute in range(60)],
    }
    assert list(states(columns)) == ["shift", "titre", "opens", "sales_to_date"]


def test_padded_numbers_and_exponents_are_not_lost():
    plain = list(map(str, range(100, 700, 10)))
    assert read({"x": ["007", "1E5", *plain]}).frame["x"][:3].to_list() == [7, 100_000, 100]
    assert read({"x": ["1e5", "2e3"]}).frame["x"].to_list() == [100_000, 2000]
    assert states({"well": ["1E5", "1F5", "2e3"] * 9})["well"] == ("1E5", "1F5", "2e3")
    found = discretise({"wind": [f"{degrees:03}" for degrees in range(360)]}, cuts={"wind": [89, 179]})
    assert np.bincount(found.codes[0]).tolist() == [90, 90, 180]
    assert encode(bn.Network(found.nodes), {"wind": ["007", "095", "2e2"]}).codes.tolist() == [[0, 1, 2]]


def test_ordered_categories_of_equal_value_stay_apart():
    versions = ("1.1", "1.9", "1.10")
    assert states({"x": pl.Series(versions * 9, dtype=pl.Enum(versions))})["x"] == versions


def test_a_power_is_not_a_digit():
    assert states({"x": ["10²", "10³"] * 9})["x"] == ("10²", "10³")


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("# made with a, b, c\n# by hand\nx,y\n", ("x", "y")),
        ("# units: m, s\nx,y\n", ("x", "y")),
        ("#,y\n", ("#", "y")),
        ("# a note\n#x,y\n", ("#x", "y")),
    ],
)
def test_comments_are_not_the_header(top, names, tmp_path):
    (tmp_path / "t.csv").write_text(top + "1,2\n2,3\n" * 20)
    assert read(tmp_path / "t.csv").frame.equals(pl.DataFrame([(1, 2), (2, 3)] * 20, names, orient="row"))


@pytest.mark.parametrize("path", ["a\0b.csv", "~draft.csv"])
def test_odd_paths_are_refused_clearly(path):
    with pytest.raises(bn.DataError, match="Cannot read"):
        read(path)
    with pytest.raises(bn.FormatError, match="bif"):
        bn.load(f"{path}.bif")


@pytest.mark.parametrize(
    "word",
    ["Male", "s12", "NA", "n.a.", "Null", "Inf", "jan2020", "Q1 2020", "Mon 1/2/20", "May 5, 2020", "a "],
)
def test_a_word_is_read_the_same_alone_as_among_numbers(word):
    alone, among = classify(pl.Series([word])), classify(pl.Series([word, "1"]))
    assert (alone.text[0], alone.sort[0]) == (among.text[0], among.sort[0])
