"""Options and tables at the edge of what makes sense, and what the summary says of them."""

import numpy as np
import polars as pl
import pytest

import beliefnet as bn


@pytest.mark.parametrize(
    "options",
    [
        {"required": [{"a", "c"}]},
        {"forbidden": [frozenset("ac")]},
        {"tiers": {("a",), ("c",)}},
        {"required": np.array(3)},
        {"coefficient": 10**400},
    ],
)
def test_an_option_with_no_clear_meaning_is_refused(collider, options):
    with pytest.raises(bn.BeliefnetError, match=f"The option {next(iter(options))}"):
        bn.learn(collider, "tree", **options)


def test_a_set_is_recorded_in_one_order(collider):
    net = bn.learn(collider, "tree", forbidden={("e", name) for name in "abcd"}, tiers=[set("abcd"), {"e"}])
    assert net.learned["options"]["forbidden"] == [["e", name] for name in "abcd"]
    assert net.learned["options"]["tiers"] == [list("abcd"), ["e"]]


def test_a_start_of_no_arcs_is_not_swapped_for_the_tree(collider, monkeypatch):
    monkeypatch.setattr(
        "beliefnet.learning.direct.spanning_tree", lambda task: pytest.fail("began with a tree")
    )
    net = bn.learn(collider, "tabu", start=[])
    assert net.arcs
    assert net.learned["options"]["start"] == []


@pytest.mark.parametrize("options", [{"forbidden": [("c", "d"), ("d", "c")]}, {"coefficient": 1e6}])
def test_columns_that_the_options_keep_apart_are_not_called_independent(collider, options):
    net = bn.learn(collider["c", "d"], "tabu", **options)
    assert not net.arcs
    assert "may still be dependent" in net.learned["summary"][1]


def test_the_summary_owns_up_to_rows_of_no_weight_and_to_too_few_rows(collider):
    summary = " ".join(bn.learn(collider[:30], weights=np.arange(30) % 2).learned["summary"])
    assert "Left out 15 rows of weight 0." in summary
    assert "too few rows to hold any out" in summary


def test_fit_refuses_a_column_seen_only_in_rows_of_no_weight(collider):
    net = bn.learn(collider, "tree")
    table = collider.with_columns(e=pl.when(pl.col("a") == 0).then("e"))
    with pytest.raises(bn.BeliefnetError, match="Every cell of 'e' is missing"):
        bn.fit(net, table, weights=collider["a"].to_numpy())


def test_fit_says_that_a_column_for_a_hidden_node_is_not_used(market_network):
    summary = " ".join(bn.fit(market_network, bn.sample(market_network, 50)).learned["summary"])
    assert "'factor_all'" in summary
    assert "were not used" in summary
    assert "empty cell" not in summary
