import itertools

import numpy as np
import pytest

import beliefnet as bn
from beliefnet.views import to_text

from support import CASES, case_evidence, full_joint, known_network, marginal, random_network

ASIA = known_network("asia")
SCENARIOS = [(seed, zeros) for seed in range(15) for zeros in (0.0, 0.4)]


def scenario(seed, zeros, size=5):
    """Findings of several kinds that one drawn case meets, and a node that has none."""
    net, rng = random_network(seed, 8, zeros, min_states=1 + seed % 2), np.random.default_rng(seed)
    joint = full_joint(net)
    case = np.unravel_index(rng.choice(joint.size, p=joint.ravel()), joint.shape)
    *observed, spare = rng.permutation(len(net))[: size + 1]
    evidence = {}
    for kind, position in enumerate(observed):
        node = net.nodes[position]
        label = node.states[case[position]]
        evidence[node.name] = [
            label,
            bn.Likelihood(rng.random(len(node.states)) + 0.01),
            bn.OneOf([label, node.states[0]]),
            label,
            bn.Mean(change=0),
        ][kind]
    return net, evidence, net.names[spare]


def gain(net, likelihoods):
    alone = sum(np.log2(full_joint(net, {name: weights}).sum()) for name, weights in likelihoods.items())
    return np.log2(full_joint(net, likelihoods).sum()) - alone


def without(likelihoods, name):
    return {other: weights for other, weights in likelihoods.items() if other != name}


def information(pair):
    independent = np.outer(pair.sum(axis=1), pair.sum(axis=0))
    return float(np.sum(pair[pair > 0] * np.log2(pair[pair > 0] / independent[pair > 0])))


def test_support_matches_every_known_case():
    for case in CASES:
        result = bn.explain(known_network(case["network"]), case_evidence(case))
        found = dict(result.findings.select("node", "support").iter_rows())
        assert found == pytest.approx(case["support"], abs=1e-7)
        assert result.information_gain == pytest.approx(case["information_gain"], abs=1e-7)


@pytest.mark.parametrize(("seed", "zeros"), SCENARIOS)
def test_findings_and_pairs_match_enumeration(seed, zeros):
    net, evidence, _ = scenario(seed, zeros)
    result = bn.explain(net, evidence)
    likelihoods = result.posterior.likelihoods
    assert result.findings["node"].to_list() == list(evidence)
    for row in result.findings.iter_rows(named=True):
        rest = without(likelihoods, row["node"])
        expected = marginal(net, full_joint(net, rest), row["node"])
        assert row["support"] == pytest.approx(gain(net, likelihoods) - gain(net, rest), abs=1e-9)
        assert result.expected[row["node"]] == pytest.approx(expected, abs=1e-10)
        assert row["expected_mean"] == pytest.approx(expected @ net[row["node"]].values, abs=1e-10)
    pairs = {
        frozenset(pair): gain(net, {name: likelihoods[name] for name in pair})
        for pair in itertools.combinations(evidence, 2)
    }
    found = {frozenset((first, second)): bits for first, second, bits in result.pairs.iter_rows()}
    assert found == pytest.approx({pair: bits for pair, bits in pairs.items() if bits < -1e-9}, abs=1e-9)
    assert result.pairs["information_gain"].is_sorted()


@pytest.mark.parametrize(("seed", "zeros"), SCENARIOS)
def test_hypotheses_match_enumeration(seed, zeros):
    net, evidence, _ = scenario(seed, zeros)
    result = bn.explain(net, evidence)
    likelihoods = result.posterior.likelihoods
    before, after, resolving = full_joint(net), full_joint(net, likelihoods), set()
    assert set(result.hypotheses["node"]) == set(net.names) - set(evidence)
    for name, state, prior, posterior, factor, consistency in result.hypotheses.iter_rows():
        p, q = (marginal(net, joint, name)[net[name].index(state)] for joint in (before, after))
        assert (prior, posterior) == pytest.approx((p, q), abs=1e-10)
        if not q:
            assert factor == consistency == (-np.inf if p else None)
            continue
        assert factor == pytest.approx(np.log2(q / p), abs=1e-9)
        assert consistency == pytest.approx(gain(net, likelihoods) + np.log2(q / p), abs=1e-9)
        if consistency > 1e-9 and gain(net, likelihoods) < -1e-9:
            resolving.add((name, state))
    assert set(result.resolutions.select("node", "state").iter_rows()) == resolving


@pytest.mark.parametrize("size", [1, 5])
@pytest.mark.parametrize(("seed", "zeros"), SCENARIOS)
def test_target_matches_enumeration(seed, zeros, size):
    net, evidence, target = scenario(seed, zeros, size)
    result = bn.explain(net, evidence, target=target)
    likelihoods = result.posterior.likelihoods
    joint = full_joint(net, likelihoods)
    assert set(result.target_effects["node"]) == set(evidence)
    for effect in result.target_effects.iter_rows(named=True):
        rest = marginal(net, full_joint(net, without(likelihoods, effect["node"])), target)
        change = marginal(net, joint, target) - rest
        assert effect["shift"] == pytest.approx(np.abs(change).sum() / 2, abs=1e-10)
        assert effect["without"] == pytest.approx(rest[net[target].index(effect["state"])], abs=1e-10)
        assert effect["mean_change"] == pytest.approx(change @ net[target].values, abs=1e-10)
    open_nodes = set(net.names) - {target, *evidence}
    assert dict(result.next_to_observe.select("node", "mutual_information").iter_rows()) == pytest.approx(
        {name: information(marginal(net, joint, target, name)) for name in open_nodes}, abs=1e-10
    )


def test_a_finding_that_rules_the_target_out_is_credited():
    result = bn.explain(ASIA, {"either": "no", "smoke": "yes", "asia": "yes"}, target="lung")
    effects = {row["node"]: row["shift"] for row in result.target_effects.iter_rows(named=True)}
    assert effects == pytest.approx({"either": 0.1, "smoke": 0, "asia": 0}, abs=1e-12)


def test_rarity_is_near_the_share_by_enumeration():
    evidence = {"xray": "yes", "dysp": "no", "smoke": "yes"}
    result = bn.explain(ASIA, evidence)
    joint = marginal(ASIA, full_joint(ASIA), *evidence)
    straw = np.einsum("a,b,c->abc", *(marginal(ASIA, full_joint(ASIA), name) for name in evidence))
    share = joint[np.log2(joint / straw) <= result.information_gain + 1e-9].sum()
    assert result.rarity.share == pytest.approx(share, abs=4 * np.sqrt(share / result.rarity.cases))
    assert result.rarity == bn.explain(ASIA, evidence).rarity
    assert bn.explain(ASIA, evidence | {"xray": bn.Likelihood([9, 1])}).rarity is None


def test_hidden_nodes_are_not_proposed_for_observation():
    root = bn.Node("cause", ["a", "b"], [0.5, 0.5], hidden=True)
    signs = [bn.Node(name, ["a", "b"], [[0.9, 0.1], [0.1, 0.9]], ["cause"]) for name in "xyz"]
    assert bn.explain(bn.Network([root, *signs]), {"x": "a"}, target="y").next_to_observe[
        "node"
    ].to_list() == ["z"]


def test_one_wrong_entry_among_hundreds_is_singled_out():
    root = bn.Node("root", ["yes", "no"], [0.5, 0.5])
    signs = [bn.Node(f"c{i}", ["yes", "no"], [[0.9999, 0.0001], [0.1, 0.9]], ["root"]) for i in range(400)]
    evidence = {node.name: "yes" for node in signs} | {"c7": "no"}
    result = bn.explain(bn.Network([root, *signs]), evidence, target="root")
    assert result.pairs.height == 399
    assert set(result.pairs["first"]) == {"c7"}
    assert "c7 stands out" in to_text(result, width=500)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"target": "xray"}, "finding of its own"), ({"target": "lungs"}, "no node"), ({"seed": -1}, "seed")],
)
def test_refusals(options, message):
    with pytest.raises(bn.BeliefnetError, match=message):
        bn.explain(ASIA, {"xray": "yes"}, **options)
