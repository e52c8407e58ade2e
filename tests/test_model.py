import pickle

import numpy as np
import pytest

import beliefnet as bn

from support import random_network

COIN = [0.5, 0.5]


def coin(name, *parents):
    return bn.Node(name, ["h", "t"], np.full((2,) * (len(parents) + 1), 0.5), parents)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: bn.Node("", ["h", "t"], COIN), "name"),
        (lambda: bn.Node("a", "ht", COIN), "text labels"),
        (lambda: bn.Node("a", {"h", "t"}, COIN), "list of text labels"),
        (lambda: bn.Node("a", [0, 1], COIN), "text labels"),
        (lambda: bn.Node("a", ["h", "h"], COIN), "twice"),
        (lambda: bn.Node("a", ["h", "t"], [0.5, 0.6]), "sums to 1.1"),
        (lambda: bn.Node("a", ["h", "t"], [1.5, -0.5]), "not a probability"),
        (lambda: bn.Node("a", ["h", "t"], [np.nan, 1]), "not a probability"),
        (lambda: bn.Node("a", ["h", "t"], [COIN, [1]], ["b"]), "regular array"),
        (lambda: bn.Node("a", ["h", "t"], COIN, ["b"]), "shape"),
        (lambda: bn.Node("a", ["h", "t"], COIN, values=[1]), "2 finite values"),
        (lambda: bn.Node("a", ["x", "y", "z"], [1, 0, 0], cuts=[1, 1]), "rise"),
        (lambda: bn.Network([]), "one or more"),
        (lambda: bn.Network([coin("a"), coin("a")]), "Two nodes"),
        (lambda: bn.Network([coin("a", "b")]), "unknown parent"),
        (lambda: bn.Network([coin("a", "b"), coin("b", "a")]), "cycle: a -> b -> a"),
        (
            lambda: bn.Network([coin("d", "b", "a"), coin("a", "c"), coin("b", "a"), coin("c", "b")]),
            "a -> b -> c -> a",
        ),
        (lambda: bn.Network([coin("a", "b"), bn.Node("b", ["only"], [1])]), "has 1 states"),
    ],
)
def test_an_invalid_model_cannot_be_built(build, message):
    with pytest.raises(bn.ModelError, match=message):
        build()


def test_a_network_cannot_be_changed():
    table, learned = np.array(COIN), {"summary": ["kept"]}
    net = bn.Network([bn.Node("a", ["h", "t"], table)], learned=learned)
    table[0] = 9
    learned["summary"].clear()
    net.learned["summary"].clear()
    assert (net["a"].table.tolist(), net.learned) == (COIN, {"summary": ["kept"]})
    with pytest.raises(ValueError, match="read-only"):
        net["a"].table[0] = 1
    for target, field in ((net, "nodes"), (net["a"], "name")):
        with pytest.raises(AttributeError):
            setattr(target, field, None)


def test_a_network_pickles_without_its_plans():
    net = random_network(0)
    before = pickle.dumps(net)
    bn.query(net)
    assert pickle.dumps(net) == before
    assert pickle.loads(before) == net
    assert not pickle.loads(before).nodes[0].table.flags.writeable
