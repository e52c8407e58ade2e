"""Required and forbidden arcs, tiers, a starting network, and options that make no sense."""

from itertools import permutations

import numpy as np
import polars as pl
import pytest

import beliefnet as bn

every_method = pytest.mark.parametrize("method", ["tree", "tabu", "auto"])


@every_method
def test_required_and_forbidden_arcs_are_obeyed(collider, method):
    net = bn.learn(collider, method, required=[("e", "a")], forbidden=[("c", "d"), ("d", "c")])
    assert ("e", "a") in net.arcs
    assert not {("c", "d"), ("d", "c")} & set(net.arcs)
    assert net.learned["options"]["required"] == [["e", "a"]]


@every_method
def test_no_arc_leads_to_an_earlier_tier(collider, method):
    tier = {"d": 0, "c": 1, "a": 2, "b": 2}
    net = bn.learn(collider, method, tiers=[["d"], ["c"], ["a", "b"]], hidden=False)
    assert ("d", "c") in net.arcs
    assert all(tier[parent] <= tier[child] for parent, child in net.arcs if "e" not in (parent, child))


def test_knowledge_holds_beside_factors(market):
    twins = market.with_columns(twin=pl.col("oil0") + pl.col("bank0"))
    required = [("chip0", "drug0"), ("chip1", "drug0")]
    forbidden = list(permutations(["twin", "oil0", "bank0"], 2))
    net = bn.learn(twins, bins=3, required=required, forbidden=forbidden)
    assert any(node.hidden for node in net)
    assert set(required) <= set(net.arcs)
    assert not set(forbidden) & set(net.arcs)


@pytest.mark.parametrize("method", ["tabu", "auto"])
def test_a_search_begins_at_the_starting_network(method):
    """No single arc hints at parity, so only a search that starts there keeps it."""
    bits = np.random.default_rng(0).integers(0, 2, (12, 1000))
    frame = pl.DataFrame({f"x{i}": line for i, line in enumerate([*bits, bits[:5].sum(axis=0) % 2])})
    causes = [bn.Node(f"x{i}", ["0", "1"], [0.5, 0.5]) for i in range(5)]
    start = bn.Network([*causes, bn.Node("x12", ["0", "1"], np.full([2] * 6, 0.5), [n.name for n in causes])])
    assert not bn.learn(frame, method).arcs
    net = bn.learn(frame, method, start=start)
    assert bn.query(net, {node.name: 1 for node in causes})["x12"].mean > 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "hill"}, "no method 'hill'"),
        ({"score": "aic"}, "no score"),
        ({"smoothing": -1}, "smoothing must be a number"),
        ({"smoothing": float("nan")}, "smoothing must be a number"),
        ({"coefficient": "1"}, "coefficient must be a number"),
        ({"hidden": "no"}, "True or False"),
        ({"seed": 1.5}, "seed"),
        ({"smothing": 1}, "'smoothing'"),
        ({"budget": 3}, "budget of 3 cells"),
        ({"method": "tree", "budget": 11}, "budget of 11 cells"),
        ({"required": ("a", "b")}, "pairs of names"),
        ({"tiers": ["a", "b"]}, "lists of names"),
        ({"required": [("a", "z")]}, "'z', which is not a node"),
        ({"required": [("a", "a")]}, "cycle"),
        ({"required": [("a", "b"), ("b", "c"), ("c", "a")]}, "cycle"),
        ({"required": [("a", "b")], "forbidden": [("a", "b")]}, "is forbidden"),
        ({"required": [("a", "b")], "tiers": [["b"], ["a"]]}, "earlier tier"),
        ({"tiers": [["a"], ["a"]]}, "two tiers"),
        ({"method": "tree", "required": [("a", "c"), ("b", "c")]}, "two parents"),
        ({"method": "tree", "start": bn.Network([bn.Node("a", ["0"], [1])])}, "not from a start"),
        ({"start": bn.Network([bn.Node("h", ["0"], [1], hidden=True)])}, "hidden nodes"),
        ({"start": bn.Network([bn.Node("z", ["0"], [1])])}, "'z'"),
        ({"start": "net.json"}, "takes a Network"),
        ({"weights": [1, 2]}, "one for each row"),
    ],
)
def test_refusals_name_the_cause(collider, options, message):
    with pytest.raises(bn.BeliefnetError, match=message):
        bn.learn(collider, **options)
