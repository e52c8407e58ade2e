import numpy as np
import pytest

from beliefnet.views.layout import blanket_arcs, label_width, positions
from beliefnet.views.monitors import graph_around

from support import known_network, random_network


def forest(size, seed=0):
    rng = np.random.default_rng(seed)
    names = [f"node {number}" for number in range(size)]
    return names, [(names[rng.integers(child)], names[child]) for child in range(1, size) if child % 50]


def overlapping(places):
    points, widths = np.array(list(places.values())), np.array(list(map(label_width, places)))
    across, down = np.abs(points[:, None] - points).transpose(2, 0, 1)
    return np.triu((across < (widths[:, None] + widths) / 2) & (down < 22), 1).sum()


def crossings(places, arcs):
    start, end = (np.array([complex(*places[arc[side]]) for arc in arcs]) for side in (0, 1))
    sides = [
        ((point - start[:, None]) * np.conj(end - start)[:, None]).imag.round(6) for point in (start, end)
    ]
    straddles = sides[0] * sides[1] < 0
    return (straddles & straddles.T).sum() // 2


@pytest.mark.parametrize("seed", range(10))
def test_small_networks_have_parents_above_children_and_no_overlap(seed):
    net = random_network(seed, size=14)
    places = positions(net.names, net.arcs)
    assert all(places[parent][1] < places[child][1] for parent, child in net.arcs)
    assert not overlapping(places)


def test_asia_has_no_crossing():
    net = known_network("asia")
    assert not crossings(positions(net.names, net.arcs), net.arcs)


def test_a_large_forest_is_repeatable_and_tidy():
    names, arcs = forest(500)
    places = positions(names, arcs)
    assert places == positions(names, arcs)
    assert not overlapping(places)
    assert crossings(places, arcs) < len(arcs) / 10


@pytest.mark.parametrize("size", [1, 2, 60, 300])
@pytest.mark.parametrize("shape", ["no arcs", "chain", "star", "dense"])
def test_extreme_shapes(size, shape):
    names = [f"a rather long name {number}" for number in range(size)]
    parents = {"no arcs": lambda n: [], "chain": lambda n: [n - 1], "star": lambda n: [0], "dense": range}[
        shape
    ]
    places = positions(
        names, [(names[up], names[n]) for n in range(1, size) for up in list(parents(n))[-20:]]
    )
    assert list(places) == names
    assert np.isfinite(list(places.values())).all()
    assert not overlapping(places)


def test_the_graph_around_two_nodes_holds_the_path_between_them():
    graph = graph_around(known_network("asia"), ["asia", "xray"], most=5)
    assert set(graph.nodes) == {"asia", "tub", "either", "xray"}
    assert len(graph.arcs) == 3


def test_a_parent_of_everything_does_not_tangle_the_rest():
    names, arcs = forest(300)
    places = positions([*names, "hub"], arcs + [("hub", name) for name in names])
    assert crossings(places, arcs) < len(arcs) / 10


def test_a_star_keeps_its_arcs_when_a_few_children_have_another_parent():
    arcs = [("sector", f"n{number}") for number in range(25)] + [("market", "n0"), ("market", "n1")]
    assert not blanket_arcs(27, arcs)
