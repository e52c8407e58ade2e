import numpy as np
import pytest

import beliefnet as bn

from support import full_joint, known_network, marginal, random_network


def divergence(p, q):
    return float(np.sum(p[p > 0] * np.log2(p[p > 0] / q[p > 0])))


def test_asia():
    result = bn.forces(known_network("asia"))
    found = {(parent, child): force for parent, child, force, *_ in result.arcs.iter_rows()}
    known = {
        ("bronc", "dysp"): 0.372895,
        ("lung", "either"): 0.304073,
        ("tub", "either"): 0.078845,
        ("asia", "tub"): 0.000584,
    }
    assert {arc: found[arc] for arc in known} == pytest.approx(known, abs=1e-6)
    tub = result.nodes.filter(node="tub").row(0, named=True)
    assert (tub["incoming"], tub["outgoing"], tub["force"]) == pytest.approx(
        (0.000584, 0.078845, 0.079429), abs=2e-6
    )
    assert result.arcs["pearson"].null_count() == 8


def test_exclusive_or_has_force_without_mutual_information():
    bits = [bn.Node(name, ["0", "1"], [0.5, 0.5]) for name in "ab"]
    xor = bn.Node("xor", ["0", "1"], [[[1, 0], [0, 1]], [[0, 1], [1, 0]]], ["a", "b"])
    arcs = bn.forces(bn.Network([*bits, xor])).arcs
    assert arcs["force"].to_list() == pytest.approx([1, 1])
    assert arcs["mutual_information"].to_list() == pytest.approx([0, 0])


def test_hair_and_eye_colour():
    counts = np.array([[68, 119, 26, 7], [20, 84, 17, 94], [15, 54, 14, 10], [5, 29, 14, 16]])
    eye = bn.Node("eye", list("abcd"), counts.sum(axis=1) / 592)
    hair = bn.Node("hair", list("abcd"), counts / counts.sum(axis=1, keepdims=True), ["eye"])
    assert bn.forces(bn.Network([eye, hair])).arcs["mutual_information"][0] == pytest.approx(
        0.178440, abs=1e-6
    )


@pytest.mark.parametrize("zeros", [0.0, 0.4])
@pytest.mark.parametrize("seed", range(15))
def test_forces_match_enumeration(seed, zeros):
    net = random_network(seed, zeros=zeros)
    joint, arcs = full_joint(net), bn.forces(net).arcs
    assert set(arcs.select("parent", "child").iter_rows()) == set(net.arcs)
    for parent, child, force, information, pearson in arcs.iter_rows():
        node = net[child]
        others = [name for name in node.parents if name != parent]
        family = marginal(net, joint, *others, child) + 1e-300
        cut = bn.Node(child, node.states, family / family.sum(axis=-1, keepdims=True), others)
        nearest = bn.Network([cut if other is node else other for other in net])
        assert force == pytest.approx(divergence(joint, full_joint(nearest)), abs=1e-10)
        pair = marginal(net, joint, parent, child)
        assert information == pytest.approx(divergence(pair, np.outer(pair.sum(1), pair.sum(0))), abs=1e-10)
        if min(np.count_nonzero(pair.sum(axis)) for axis in (0, 1)) < 2:
            assert pearson is None
            continue
        x, y = np.meshgrid(net[parent].values, node.values, indexing="ij")
        moments = np.cov(x.ravel(), y.ravel(), aweights=pair.ravel(), ddof=0)
        assert pearson == pytest.approx(moments[0, 1] / np.sqrt(moments[0, 0] * moments[1, 1]), abs=1e-9)
