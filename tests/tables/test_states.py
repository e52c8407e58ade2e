"""Bins, states and the columns that are left out."""

from itertools import combinations

import numpy as np
import polars as pl
import pytest

import beliefnet as bn
from beliefnet.tables import binning, discretise

from support import CORPUS, needs_corpus


def only(cells, **options):
    found = discretise({"x": cells}, **options)
    return found.nodes[0], found.codes[0]


def squares(numbers, codes):
    return sum(numbers[codes == code].var() * (codes == code).sum() for code in set(codes))


@pytest.mark.parametrize("seed", range(30))
def test_kmeans_is_the_best_split_of_the_clipped_values(seed):
    rng = np.random.default_rng(seed)
    numbers, bins = rng.choice(rng.standard_t(2, rng.integers(8, 16)), 200), int(rng.integers(2, 6))
    clipped = np.clip(numbers, *np.quantile(numbers, [0.025, 0.975], method="inverted_cdf"))
    splits = combinations(np.unique(clipped)[:-1], bins - 1)
    best = min(squares(clipped, np.searchsorted(cuts, clipped)) for cuts in splits)
    assert squares(clipped, only(numbers, bins=bins)[1]) == pytest.approx(best)


def test_kmeans_on_a_long_column_is_as_good_as_exact(monkeypatch):
    numbers = np.random.default_rng(0).lognormal(size=60_000)
    quick = only(numbers)[0]
    monkeypatch.setattr(binning, "_MOST_PLACES", len(numbers))
    assert quick.cuts == pytest.approx(only(numbers)[0].cuts, rel=0.005)


@pytest.mark.parametrize("method", ["kmeans", "frequency", "width"])
@pytest.mark.parametrize("seed", range(25))
def test_a_binned_node_describes_its_rows(method, seed):
    rng = np.random.default_rng(seed)
    numbers = rng.standard_t(3, 300) * 10.0 ** rng.integers(-12, 12) + rng.choice([0, 1e3])
    numbers = numbers.round() if seed % 3 == 0 and numbers.std() > 9 else numbers
    numbers[rng.random(300) < rng.choice([0, 0.6])] = rng.choice([0, numbers[0], np.nan])
    node, codes = only(numbers, binning=method, bins=int(rng.integers(2, 7)))
    assert [node.index(number) for number in numbers[codes >= 0]] == codes[codes >= 0].tolist()
    assert np.array_equal(codes < 0, np.isnan(numbers))
    for state in set(codes) - {-1}:
        rows = numbers[codes == state]
        assert node.table[state] == pytest.approx(len(rows) / (codes >= 0).sum())
        assert node.values[state] == pytest.approx(rows.mean(), rel=1e-9, abs=0)
        assert node.variances[state] == pytest.approx(rows.var(), rel=1e-4, abs=1e-25 * rows.mean() ** 2)
    assert all(set(label) <= set("0123456789.-e") for label in node.states[1:-1])


def test_each_column_has_its_own_binning():
    numbers = np.random.default_rng(0).permutation(100) ** 2 / 2
    frame = dict.fromkeys("abcd", numbers)
    a, b, c, d = discretise(
        frame, bins={"d": 2, "*": 4}, binning={"a": "frequency", "b": "width"}, cuts={"c": [-1, 0.25, 100]}
    ).nodes
    assert a.table.tolist() == [0.25] * 4
    assert b.cuts == pytest.approx(np.linspace(0, numbers.max(), 5)[1:-1])
    assert c.states == ("<=-1", "-1..0.25", "0.25..100", ">100") and c.table[0] == 0
    assert len(d.states) == 2


def test_default_bins_suit_the_rows():
    rows = (20, 100, 250, 1000, 1260, 10_000, 5_000_000)
    assert [binning.default_bins(count) for count in rows] == [2, 3, 4, 5, 5, 7, 8]


def test_bins_of_whole_numbers_name_what_they_hold():
    assert only([1, 2, 3, 4, 5, 6] * 2, cuts=[2, 3, 5])[0].states == ("<=2", "3", "4..5", ">5")


@pytest.mark.parametrize("method", ["kmeans", "frequency"])
@pytest.mark.parametrize("signed", [False, True])
def test_zero_gets_its_own_bin_and_the_rest_are_not_lost(method, signed):
    rng = np.random.default_rng(0)
    numbers = np.where(rng.random(1500) < 0.98, 0, rng.normal(0 if signed else 50, 9, 1500))
    node, codes = only(numbers, binning=method)
    assert np.array_equal(codes == node.index(0), numbers == 0)
    assert len(set(codes)) == 5


def test_rating_scales_are_states_while_the_rows_can_fill_them():
    rng = np.random.default_rng(0)
    node, _ = only(rng.integers(1, 8, 60).astype(float))
    assert node.states == tuple("1234567") and node.values == tuple(range(1, 8)) and node.cuts is None
    assert len(only(rng.integers(0, 11, 250))[0].states) == 4
    assert len(only(rng.integers(0, 11, 250), discrete="x")[0].values) == 11
    assert len(only(rng.integers(0, 11, 2000))[0].states) == 11
    assert only([0.1 + 0.2, 0.3, -0.0, 0.0])[0].states == ("0", "0.3")
    assert only(np.array([0.1, 0.2], np.float32))[0].values == (0.1, 0.2)


def test_infinities_and_huge_numbers():
    node, codes = only([-np.inf, *np.linspace(0, 1, 50), np.inf])
    assert (codes[0], codes[-1]) == (0, 2) and np.isfinite(node.values).all()
    assert len(only([0, np.inf, 0])[0].states) == 2
    assert len(only(np.linspace(-1, 1, 50) * 1.7e308)[0].states) == 3


def test_columns_that_are_not_nodes():
    rng = np.random.default_rng(0)
    frame = pl.DataFrame(
        {
            "n": range(1, 201),
            "patient_id": rng.integers(10**6, 10**7, 100).repeat(2),
            "store_id": rng.choice(range(100, 1300, 100), 200),
            "remark": [f"remark {at}" for at in range(200)],
            "seen": ["3 May 2024", "4 May 2024"] * 100,
            "tier": ["Market 10", "Market 11"] * 100,
            "nothing": [None] * 200,
            "same": ["a"] * 200,
            "paid": rng.normal(size=200),
            "lists": [[1]] * 200,
        }
    )
    found = discretise(frame)
    assert [node.name for node in found.nodes] == ["store_id", "tier", "same", "paid"]
    assert found.nodes[0].cuts is None and found.nodes[2].states == ("a",)
    assert all(repr(name) in " ".join(found.decisions) for name in set(frame.columns) - {"store_id", "tier"})
    found = discretise(frame, keep=["n", "seen", "remark"], ignore=["paid", "same", "tier", "store_id"])
    assert [node.name for node in found.nodes] == ["n", "remark", "seen"]
    with pytest.raises(bn.DataError, match="No column can be a node"):
        discretise(frame.select("n", "nothing"))


def test_rare_labels_are_pooled():
    cells = ["other"] * 300 + ["big"] * 400 + [f"rare {at}" for at in range(300)]
    node, codes = only(cells)
    assert node.states == ("big", "other", "other_rare") and np.bincount(codes).tolist() == [400, 300, 300]
    assert node.index("rare 7") == 2
    assert len(only(cells, max_states=400)[0].states) == 302


def test_spellings_and_order_of_labels():
    assert only(["Male", "male ", "Male", "female.", "female"])[0].states == ("female", "Male")
    assert only(["Male", "male"], keep_case="x")[0].states == ("Male", "male")
    assert len(only(["AA", "Aa", "aa"])[0].states) == 3
    assert only(["x10", "x2", "X1"])[0].states == ("X1", "x2", "x10")
    node, _ = only([">3", "-2..3", "<=-10", "-10..-2"])
    assert node.states == ("<=-10", "-10..-2", "-2..3", ">3") and node.column.ordered


def test_weights_count_as_repeated_rows():
    rng = np.random.default_rng(0)
    frame = pl.DataFrame(
        {"x": rng.normal(size=90), "k": rng.integers(0, 4, 90), "t": rng.choice(list("abc"), 90)}
    )
    weights = rng.integers(0, 9, 90)
    weighted = discretise(frame.with_columns(w=weights), weights="w").nodes
    for node, expected in zip(weighted, discretise(frame[np.arange(90).repeat(weights)]).nodes, strict=True):
        assert (node.states, node.cuts) == (expected.states, expected.cuts)
        assert node.table == pytest.approx(expected.table) and node.values == pytest.approx(expected.values)


def test_suspect_columns_are_pointed_out():
    rng = np.random.default_rng(0)
    noise = rng.normal(0, 0.01, 500)
    rating = np.where(rng.random(500) < 0.05, 99, rng.integers(1, 6, 500))
    *_, prices, stray = discretise({"level": np.exp(noise.cumsum()), "r": 5 + noise, "q": rating}).decisions
    assert "price levels" in prices and "'level'." in prices
    assert "'q'" in stray and "missing=99" in stray


def test_usual_range_leaves_out_a_wild_value():
    assert only([*range(20, 60), 390])[0].column.usual_range == (21, 59)
    assert only([*range(20, 60), *[20] * 9])[0].column.usual_range[0] == 20


@pytest.mark.parametrize(
    "options",
    [
        {"bins": 1},
        {"bins": 2.5},
        {"bins": {"y": 3}},
        {"bins": {"t": 3}},
        {"binning": "means"},
        {"cuts": {"x": [2, 1]}},
        {"cuts": {"x": "low"}},
        {"cuts": {"x": [[1, 2]]}},
        {"cuts": {"x": [1]}, "discrete": "x"},
        {"keep": "y"},
        {"keep": "x", "ignore": "x"},
        {"max_states": 1},
        {"weights": "t"},
        {"weights": [1, -1]},
        {"weights": [1]},
        {"bin": 3},
    ],
    ids=str,
)
def test_bad_options_are_refused(options):
    with pytest.raises(bn.DataError):
        discretise({"x": [1, 2], "t": ["a", "b"]}, **options)


@needs_corpus
def test_cuts_of_a_real_stock():
    returns = bn.returns(CORPUS / "tables" / "sp500_kaggle_2013_2018_close.csv.gz")
    assert returns.shape == (1258, 506)
    assert only(returns["JNJ"])[0].cuts == pytest.approx([-0.011, -0.003, 0.0035, 0.011], abs=4e-4)
