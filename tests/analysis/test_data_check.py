import numpy as np
import polars as pl
import pytest

import beliefnet as bn
from beliefnet.views import to_text

from support import known_network

ASIA = known_network("asia")


@pytest.fixture(scope="module")
def market():
    rng = np.random.default_rng(0)
    table = pl.DataFrame(rng.normal(size=(2000, 1)) + rng.normal(size=(2000, 3)), schema=list("abc"))
    return bn.learn(table, method="tree", bins=4), table


def test_hard_findings_filter_the_raw_rows(market):
    net, table = market
    post = bn.query(net, {"a": 9}, data=table, sums={"spread": {"b": 1, "c": -1}})
    kept = table.filter(pl.col("a") > net["a"].cuts[-1])
    assert post.data.effective_rows == kept.height
    assert post.data["b"].mean == pytest.approx(kept["b"].mean())
    assert post.data["b"].probabilities[0] == pytest.approx((kept["b"] <= net["b"].cuts[0]).mean())
    assert post.data.sum(post.sums["spread"].terms).std == pytest.approx((kept["b"] - kept["c"]).std(ddof=0))
    assert post.to_frame().filter(node="b")["in_data"].to_list() == post.data["b"].probabilities.tolist()
    assert np.array_equal(post["b"].probabilities, bn.query(net, {"a": 9})["b"].probabilities)


def test_a_likelihood_weighs_rows():
    table = pl.DataFrame({"smoke": ["yes", "yes", "no", "no"], "lung": ["yes", "no", "no", "no"]})
    check = bn.query(ASIA, {"smoke": bn.Likelihood([3, 1])}, data=table).data
    assert check["lung"].probabilities == pytest.approx([3 / 8, 5 / 8])
    assert check.effective_rows == pytest.approx(8**2 / (9 + 9 + 1 + 1))
    assert check["xray"] is None


def test_means_and_probabilities_are_met_in_the_rows_themselves(market):
    net, table = market
    skewed, q = table.filter(pl.col("c") > 0), [0.4, 0.3, 0.2, 0.1]
    evidence = {"a": bn.Mean(1, fix="mean"), "b": bn.Probabilities(q, fixed=True), "c": bn.Not(9)}
    check = bn.query(net, evidence, data=skewed).data
    assert check["a"].probabilities @ net["a"].values == pytest.approx(1)
    assert check["b"].probabilities == pytest.approx(q)
    assert check["c"].probabilities[-1] == 0


def test_too_few_rows_and_none_are_said(market):
    net, table = market
    few = bn.query(net, {"a": 9, "b": -9}, data=table)
    assert few.data.too_few
    assert "Too few rows" in to_text(few, width=500)
    for finding in (9, bn.Mean(1.5)):
        none = bn.query(net, {"a": finding}, data=table.filter(pl.col("a") < 0), sums="all")
        assert (none.data.effective_rows, none.data["b"]) == (0, None)
        assert "cannot check" in to_text(none, width=500)


def test_gaps_are_left_out_and_counted():
    table = pl.DataFrame(
        {"smoke": ["yes", "yes", None, "yes", "often"], "lung": ["yes", None, "no", "no", "no"]}
    )
    check = bn.query(ASIA, {"smoke": "yes"}, data=table).data
    assert (check.left_out, check.unseen_cells, check.effective_rows) == (2, 1, 3)
    assert (check["lung"].effective_rows, check["lung"].probabilities[0]) == (2, 0.5)


@pytest.mark.parametrize("finding", ["yes", bn.Probabilities([0.8, 0.2])])
def test_a_finding_with_no_column_acts_through_the_network(finding):
    post = bn.query(ASIA, {"bronc": finding}, data=bn.sample(ASIA, 20_000).drop("bronc"))
    assert post.data.inferred == ("bronc",)
    assert post.data["dysp"].probabilities == pytest.approx(post["dysp"].probabilities, abs=0.015)
    assert "not independent" in to_text(post, width=500)


def test_the_verdict_tells_a_good_network_from_a_bad_one(market):
    asked = {"smoke": "yes"}
    assert "bear the answer out" in to_text(bn.query(ASIA, asked, data=bn.sample(ASIA, 5000)), width=500)
    net, table = market
    assert "rows differ" in to_text(
        bn.query(net, {"a": 9}, data=table.with_columns(pl.col("a").reverse())), width=500
    )


def test_a_true_network_is_seldom_faulted():
    checks = (
        bn.query(ASIA, {"dysp": "yes"}, data=bn.sample(ASIA, 1000, seed=seed)).data for seed in range(60)
    )
    assert sum(check.to_frame()["differs"].any() for check in checks) <= 3
