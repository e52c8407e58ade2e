"""The tree and tabu searches, against exhaustive search with the score written out from its definition."""

from collections import Counter
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, product
from math import comb, inf, log2, prod

import numpy as np
import polars as pl
import pytest

import beliefnet as bn
from beliefnet.learning.tree import best_branching

from support import random_network

HAIR_AND_EYES = [[68, 119, 26, 7], [20, 84, 17, 94], [15, 54, 14, 10], [5, 29, 14, 16]]


def family_length(frame, child, parents, score="mdl"):
    cells = Counter(frame.select(*parents, child).rows())
    lines = Counter(row[:-1] for row in cells.elements())
    free = (frame[child].n_unique() - 1) * prod(frame[parent].n_unique() for parent in parents)
    naming = log2(frame.width * comb(frame.width, len(parents))) if score == "mdl" else 0
    fit = sum(count * log2(count / lines[cell[:-1]]) for cell, count in cells.items())
    return naming + free * log2(frame.height) / 2 - fit


def length(frame, net, score="mdl"):
    return sum(family_length(frame, node.name, node.parents, score) for node in net)


def is_acyclic(parents):
    try:
        TopologicalSorter(parents).prepare()
    except CycleError:
        return False
    return True


def shortest(frame, most_parents, score):
    names = frame.columns
    choices = [
        {
            parents: family_length(frame, child, parents, score)
            for count in range(most_parents + 1)
            for parents in combinations([name for name in names if name != child], count)
        }
        for child in names
    ]
    return min(
        sum(options[parents] for options, parents in zip(choices, chosen, strict=True))
        for chosen in product(*choices)
        if is_acyclic(dict(zip(names, chosen, strict=True)))
    )


@pytest.mark.parametrize("score", ["mdl", "bic"])
@pytest.mark.parametrize("seed", range(6))
def test_the_tree_is_the_best_of_all_forests(seed, score):
    frame = bn.sample(random_network(seed, size=5), 300, seed=seed)
    assert length(frame, bn.learn(frame, "tree", score=score), score) == pytest.approx(
        shortest(frame, 1, score)
    )


@pytest.mark.parametrize("score", ["mdl", "bic"])
@pytest.mark.parametrize("seed", range(8))
def test_tabu_finds_the_best_of_all_graphs_on_four_nodes(seed, score):
    frame = bn.sample(random_network(seed, size=4, min_states=2, max_states=3), 1500, seed=seed)
    assert length(frame, bn.learn(frame, "tabu", score=score), score) == pytest.approx(
        shortest(frame, 3, score)
    )


@pytest.mark.parametrize("seed", range(30))
def test_the_best_branching_with_one_way_arcs(seed):
    rng = np.random.default_rng(seed)
    gains = np.where(rng.random((5, 6)) < 0.3, -inf, rng.normal(1, size=(5, 6)))
    np.fill_diagonal(gains, -inf)
    gains[:, 5] = 0
    best = max(
        gains[range(5), chosen].sum()
        for chosen in product(*(np.flatnonzero(line > -inf) for line in gains))
        if is_acyclic({child: [parent] for child, parent in enumerate(chosen)})
    )
    assert gains[range(5), best_branching(gains.copy())].sum() == pytest.approx(best)


def test_hair_and_eye_colour_has_its_published_lengths():
    cells = [(f"e{eye}", f"h{hair}", HAIR_AND_EYES[eye][hair]) for eye in range(4) for hair in range(4)]
    counts = pl.DataFrame(cells, ["eye", "hair", "people"], orient="row")
    people = counts.select(pl.col("eye", "hair").repeat_by("people").explode())
    assert length(people, bn.learn(counts, "tree", weights="people")) == pytest.approx(2113.0786, abs=1e-4)
    # The arc saves 105.6 bits and costs 42.4, so it stops paying at a coefficient of 2.489.
    assert len(bn.learn(people, "tree", coefficient=2.48).arcs) == 1
    assert length(people, bn.learn(people, "tree", coefficient=2.5)) == pytest.approx(2176.2727, abs=1e-4)


def test_tabu_recovers_a_collider(collider):
    assert set(bn.learn(collider, "tabu").arcs) == {("a", "c"), ("b", "c"), ("c", "d")}


@pytest.mark.parametrize("method", ["tabu", "auto"])
def test_a_search_stays_inside_its_budget(market, method):
    free = bn.learn(market, "tabu", bins=2, coefficient=0.3, budget=inf)
    held = bn.learn(market, method, bins=2, coefficient=0.3, budget=400)
    assert bn.info(held).cells <= 400 < bn.info(free).cells / 10
    assert len(held.arcs) > market.width


@pytest.mark.parametrize("method", ["tree", "tabu"])
def test_whole_weights_are_repeated_rows(method):
    frame = bn.sample(random_network(3, min_states=2), 400)
    weights = np.random.default_rng(0).integers(0, 9, 400)
    weighted = bn.learn(frame, method, weights=weights)
    repeated = bn.learn(frame[np.repeat(np.arange(400), weights)], method)
    assert weighted.arcs == repeated.arcs
    for node in weighted:
        np.testing.assert_allclose(node.table, repeated[node.name].table)


def test_rounding_does_not_keep_a_search_going_under_huge_weights(market):
    weights = np.random.default_rng(0).integers(1, 10**9, 200)
    net = bn.learn(market[:200, :5], "tabu", bins=3, weights=weights)
    assert len(net.arcs) == 10


@pytest.mark.parametrize("method", ["tree", "tabu", "auto"])
def test_other_weights_only_compare_rows(collider, method):
    weights = np.where(collider["a"] == 1, 3e-7, 1e-7)
    net = bn.learn(collider, method, weights=weights)
    assert bn.query(net)["a"].mean == pytest.approx(np.average(collider["a"], weights=weights), abs=2e-3)
    assert bn.query(net, {"c": 1})["d"].mean == pytest.approx(0.9, abs=0.03)


@pytest.mark.parametrize("method", ["tree", "tabu", "auto"])
def test_arcs_are_found_when_no_row_is_complete(collider, method):
    blanked = np.random.default_rng(0).integers(0, 5, collider.height)
    frame = collider.select(
        pl.when(pl.Series(blanked != place)).then(pl.col(name)) for place, name in enumerate(collider.columns)
    )
    net = bn.learn(frame, method, hidden=False)
    assert {frozenset(arc) for arc in net.arcs} == {frozenset("ac"), frozenset("bc"), frozenset("cd")}
    if method != "tree":
        assert set(net["c"].parents) == {"a", "b"}
