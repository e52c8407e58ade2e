import tracemalloc
from itertools import combinations

import numpy as np
import pytest

import beliefnet as bn

from support import known_network, random_network

ASIA = known_network("asia")


@pytest.fixture
def linked_roots():
    """40 roots with a child for each pair, and a node apart from them."""
    roots = [bn.Node(f"r{i}", ["0", "1"], [0.5, 0.5]) for i in range(40)]
    table = [[[0.9, 0.1], [0.3, 0.7]], [[0.4, 0.6], [0.8, 0.2]]]
    children = [
        bn.Node(f"c{a}_{b}", ["0", "1"], table, [f"r{a}", f"r{b}"]) for a, b in combinations(range(40), 2)
    ]
    return bn.Network([*roots, *children, bn.Node("apart", ["0", "1"], [0.25, 0.75])]), [
        c.name for c in children
    ]


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ({"smoek": "yes"}, "no node 'smoek'.*'smoke'"),
        ({"smoke": "Yes"}, "no state 'Yes'.*'yes', 'no'"),
        ({"smoke": None}, "no state None"),
        ({"smoke": float("nan")}, "no state nan"),
        ({"smoke": [0.5, 0.5]}, "Likelihood"),
        ({"smoke": bn.Likelihood([1, 2, 3])}, "2 states.*3 numbers"),
        ({"smoke": bn.Probabilities({"maybe": 1})}, "no state 'maybe'"),
        ({"smoke": bn.Mean(0.5)}, "no values"),
        ({"smoke": bn.Not("yes", "no")}, "all of its states"),
        (["smoke"], "maps node names"),
    ],
)
def test_a_mistaken_finding_says_what_is_wrong(evidence, message):
    with pytest.raises(bn.EvidenceError, match=message):
        bn.query(ASIA, evidence)


@pytest.mark.parametrize(
    "make",
    [
        lambda: bn.Likelihood([0, 0]),
        lambda: bn.Likelihood([-1, 2]),
        lambda: bn.Likelihood([np.inf, 2]),
        lambda: bn.Probabilities([0.5, 0.6]),
        lambda: bn.Probabilities([0.5, 0.5], fixed="no"),
        lambda: bn.Likelihood({1, 2}),
        lambda: bn.Mean(10**400),
        lambda: bn.Mean(),
        lambda: bn.Mean(1, change=1),
        lambda: bn.Mean(np.nan),
        lambda: bn.Mean(1, method="nearest"),
        lambda: bn.Mean(1, fix=True),
        lambda: bn.OneOf([]),
    ],
)
def test_a_malformed_finding_cannot_be_made(make):
    with pytest.raises(bn.EvidenceError):
        make()


def test_an_unknown_name_among_many_gets_the_nearest():
    with pytest.raises(bn.EvidenceError, match="nearest are 'n17'"):
        bn.query(random_network(0, size=30), nodes=["N17"])


@pytest.mark.parametrize("nodes", [3, [["lung"]]])
def test_nodes_must_be_names(nodes):
    with pytest.raises(bn.EvidenceError, match="no node"):
        bn.query(ASIA, nodes=nodes)


def test_a_mean_out_of_reach_gives_the_range():
    with pytest.raises(bn.EvidenceError, match="from 9 to 82"):
        bn.query(known_network("age"), {"age": bn.Mean(90)})


@pytest.mark.parametrize(
    "either",
    ["no", bn.Probabilities([0.5, 0.5]), bn.Probabilities([0.5, 0.5], fixed=True), bn.Likelihood([0, 1])],
)
def test_impossible_evidence_names_only_the_findings_that_clash(either, strategy):
    evidence = {
        "asia": "yes",
        "lung": "yes",
        "smoke": "no",
        "either": either,
        "xray": bn.Probabilities([0.4, 0.6]),
    }
    with pytest.raises(bn.ImpossibleEvidence, match="'lung', 'either'") as refusal:
        bn.query(ASIA, evidence, nodes=["bronc"])
    assert refusal.value.nodes == ("lung", "either")


@pytest.mark.parametrize("either", [0.2, 0.5 - 1e-5])
def test_holds_that_cannot_all_be_met(either):
    shares = {"smoke": 0.9, "lung": 0.5, "either": either, "dysp": 0.1}
    with pytest.raises(bn.ImpossibleEvidence, match="cannot all be met") as refusal:
        bn.query(ASIA, {name: bn.Probabilities([p, 1 - p], fixed=True) for name, p in shares.items()})
    assert refusal.value.nodes == ("lung", "either")


def test_too_complex_is_raised_before_allocating(linked_roots):
    net, children = linked_roots
    bn.info(net)  # compiling allocates too
    tracemalloc.start()
    with pytest.raises(bn.TooComplex, match=r"needs about [\d.]+ TB.*fewer nodes.*set_memory_budget"):
        bn.query(net, dict.fromkeys(children, "1"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_a_network_too_large_as_a_whole_answers_smaller_questions(linked_roots):
    net, children = linked_roots
    assert bn.query(net, {"c0_1": "1"}, nodes=["r0"])["r0"]["1"] == pytest.approx(0.5)
    assert bn.query(net, dict.fromkeys(children, "1"), nodes=["apart"])["apart"]["1"] == pytest.approx(0.75)
    post = bn.query(net, {"r0": "0"})
    assert (post["c0_39"]["0"], post["c38_39"]["0"]) == pytest.approx((0.6, 0.6))


def test_the_memory_budget_holds_for_a_network_that_was_already_planned():
    bn.query(ASIA, {"dysp": "yes"})
    previous = bn.set_memory_budget("0.1 kB")
    try:
        with pytest.raises(bn.TooComplex, match="budget is 100 B"):
            bn.query(ASIA, {"dysp": "yes"})
    finally:
        bn.set_memory_budget(previous)
    with pytest.raises(bn.BeliefnetError, match="8GB"):
        bn.set_memory_budget("plenty")


def test_only_a_network_can_be_queried():
    with pytest.raises(bn.BeliefnetError, match="Expected a Network"):
        bn.query("asia.bif")
