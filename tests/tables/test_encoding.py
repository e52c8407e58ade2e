"""A second table is read as the first was, and what is written is read back."""

import csv

import numpy as np
import pandas as pd
import polars as pl
import pytest

import beliefnet as bn
from beliefnet.tables import discretise, encode, like, read, writing

from support import known_network


@pytest.fixture(scope="module")
def first():
    rng = np.random.default_rng(0)
    return pl.DataFrame(
        {
            "id": range(600),
            "net income": np.where(rng.random(600) < 0.1, -200, rng.normal(0, 0.01, 600)),
            "age": rng.integers(18, 90, 600),
            "stars": rng.choice(["1", "2", "3", "NA"], 600),
            "town": ["Oslo", "Oslo", "NA", "Bergen", "Oslo"] * 100 + [f"farm {at}" for at in range(100)],
            "rate": rng.choice(["5%", "10%", "none"], 600),
            "paid": rng.random(600) < 0.5,
        }
    )


@pytest.fixture(scope="module")
def found(first):
    return discretise(read(first, missing=-200))


@pytest.fixture(scope="module")
def net(found):
    return bn.Network(found.nodes)


def states(net, cells):
    encoded = encode(net, cells)
    node = next(node for node in net if node.name not in encoded.missing_columns)
    return [node.states[code] if code >= 0 else None for code in encoded.codes[net.index(node.name)]]


def test_the_first_table_encodes_as_it_was_learned(first, found, net, tmp_path):
    bn.save(net, tmp_path / "net.json")
    encoded = encode(bn.load(tmp_path / "net.json"), first)
    assert np.array_equal(encoded.codes, found.codes)
    assert encoded.unseen.is_empty() and encoded.labels.columns == ["id"]
    for row in range(0, 600, 41):
        assert np.array_equal(encode(net, first[row]).codes[:, 0], found.codes[:, row])


def test_spellings_markers_and_pooled_labels(net):
    assert states(net, {"town": [" OSLO", "Farm 3", "NA", "?"]}) == ["Oslo", "other", None, None]
    assert states(net, {"stars": [1.0, 3.0, None]}) == ["1", "3", None]
    assert states(net, {"rate": ["5%", "10%"]}) == ["5%", "10%"]
    assert states(net, {"paid": ["true", "FALSE"]}) == states(net, {"paid": [1, 0]}) == ["True", "False"]
    low, *_, high = net["net income"].states
    assert states(net, {"Net_Income": [low, "-200.0", "9", "n/a"]}) == [low, None, high, None]


def test_a_state_named_like_a_marker_stays_a_state():
    net = bn.Network(discretise({"region": ["NA", "EU"], "n": [1, 2]}).nodes)
    assert encode(net, {"region": ["NA", "NA"], "n": ["NA", "2"]}).codes.tolist() == [[1, 1], [-1, 1]]


def test_unseen_cells_are_listed_and_count_as_gaps(net):
    encoded = encode(net, {"town": ["Oslo", "Olso", "Oslo"], "stars": [7, 1, 1], "age": ["30", "40", "old"]})
    assert encoded.unseen.rows() == [(0, "stars", "7"), (1, "town", "Olso"), (2, "age", "old")]
    assert encoded.codes.min() == -1 and encoded.missing_columns == ("net income", "rate", "paid")
    with pytest.raises(bn.DataError, match="No column is named after a node"):
        encode(net, {"x": [1]})


def test_a_network_that_was_not_learned():
    asia = known_network("asia")
    assert states(asia, {"Smoke": ["YES", "no", None]}) == ["yes", "no", None]
    nodes = [bn.Node("a", ["2", "1"], [0.5, 0.5], values=[1, 2]), bn.Node("h", ["x"], [1], hidden=True)]
    assert encode(bn.Network(nodes), {"a": [1, 2], "h": ["x", "x"]}).codes.tolist() == [[1, 0], [-1, -1]]


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.CSV.gz", "t.parquet"])
def test_sampled_labels_come_back_as_their_states(name, net, tmp_path):
    sample = bn.sample(net, 300)
    with writing(tmp_path / name) as append:
        append(sample[:100])
        append(sample[100:])
    expected = [[node.states.index(label) for label in sample[node.name]] for node in net]
    assert encode(net, tmp_path / name).codes.tolist() == expected
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_text_is_no_formula_and_is_read_back(tmp_path):
    texts = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "'=kept", "it's", "-0.5..-0.1", 'a "b", c']
    frame = pl.DataFrame({"=name": texts, "n": [-1.5] * 8})
    with writing(tmp_path / "t.csv") as append:
        append(frame)
    cells = [row[0] for row in csv.reader((tmp_path / "t.csv").read_text().splitlines())]
    assert [cell for cell in cells if cell[0] in "=+-@"] == ["-0.5..-0.1"]
    assert read(tmp_path / "t.csv").frame.equals(frame)


@pytest.mark.parametrize("name", ["t.csv", "t.parquet"])
def test_an_interrupted_write_changes_nothing(name, tmp_path):
    (tmp_path / name).write_text("before")
    with pytest.raises(KeyboardInterrupt), writing(tmp_path / name) as append:
        append(pl.DataFrame({"x": [1]}))
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["before"]


def test_places_that_cannot_be_written(tmp_path):
    for path in (tmp_path / "t.xlsx", tmp_path / "absent" / "t.csv"):
        with pytest.raises(bn.BeliefnetError, match="Cannot write"), writing(path):
            pass


def test_results_for_pandas_keep_its_index_and_its_empty_rows():
    source = pd.DataFrame({"x": [1, None, 2]}, index=["a", "b", "b"])
    assert like(source, read(source).frame).equals(source)
