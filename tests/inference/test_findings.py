import numpy as np
import pytest
from scipy.optimize import linprog

import beliefnet as bn

from support import full_joint, known_network, marginal, random_network

METHODS = ["minxent", "binary", "shift"]
FIXES = [None, "mean", "probabilities"]


def single(table, values, **more):
    return bn.Network([bn.Node("x", [f"s{i}" for i in range(len(table))], table, values=values, **more)])


def shown(net, finding):
    return bn.query(net, {"x": finding})["x"].probabilities


def test_a_number_picks_the_bin_that_is_closed_on_the_right():
    net = single([0.2, 0.3, 0.5], [-2, 0, 2], cuts=[-1, 1])
    assert [shown(net, number).argmax() for number in (-9, -1, -0.99, 1, 1.01, np.inf)] == [0, 0, 1, 1, 2, 2]


def test_a_label_or_a_value_is_never_a_position():
    net = bn.Network([bn.Node("x", ["2", "0", "1"], [0.2, 0.3, 0.5])])
    assert [shown(net, state).argmax() for state in ("0", 0, 2.0, True)] == [1, 1, 0, 2]
    assert shown(single([0.5, 0.5], [1, 0]), 1).argmax() == 0
    with pytest.raises(bn.EvidenceError):
        shown(single([0.5, 0.5], None), 1)


def test_sets_of_states_and_weights_by_label():
    net = single([0.2, 0.3, 0.5], None)
    for finding in (bn.OneOf(["s0", "s1"]), bn.Not("s2"), bn.Not(["s2"]), bn.Likelihood({"s1": 7, "s0": 7})):
        assert shown(net, finding) == pytest.approx([0.4, 0.6, 0])
        assert bn.query(net, {"x": finding}).likelihoods["x"].tolist() == [1, 1, 0]


def test_the_spread_inside_bins_counts_in_the_standard_deviation():
    x = bn.query(single([0.5, 0.5], [-1, 1], variances=[1, 5]))["x"]
    assert (x.mean, x.std) == pytest.approx((0, 2))


@pytest.mark.parametrize("fix", FIXES)
@pytest.mark.parametrize("method", METHODS)
def test_means_with_unsorted_tied_and_impossible_values(method, fix):
    values = np.array([3, -1, 9, 0, 3, 1])
    net = single([0.1, 0.2, 0, 0.4, 0.3, 0], values)
    for m in (-1 + 1e-9, -0.3, 0, 1, 2.9999):
        assert shown(net, bn.Mean(m, method, fix)) @ values == pytest.approx(m, abs=1e-9)
    assert shown(net, bn.Mean(-1, method, fix)).tolist() == [0, 1, 0, 0, 0, 0]
    assert shown(net, bn.Mean(3, method, fix)) == pytest.approx([0.25, 0, 0, 0, 0.75, 0])
    assert shown(net, bn.Mean(change=0.5, method=method, fix=fix)) @ values == pytest.approx(1.5)
    with pytest.raises(bn.EvidenceError, match="from -1 to 3"):
        shown(net, bn.Mean(4, method, fix))


@pytest.mark.parametrize("method", ["minxent", "shift"])
def test_the_current_mean_changes_nothing(method):
    post = bn.query(single([0.2, 0.3, 0.5], [0.3, -1, 2]), {"x": bn.Mean(change=0, method=method)})
    assert post.likelihoods["x"] == pytest.approx([1, 1, 1], abs=1e-12)


def test_binary_at_a_states_value_is_hard_evidence():
    assert shown(single([0.2, 0.3, 0.5], [0, 0.3, 2]), bn.Mean(0.1 + 0.2, "binary")).tolist() == [0, 1, 0]


def test_a_change_starts_from_the_mean_after_earlier_findings():
    net = known_network("random0")
    before = bn.query(net, {"n0": "s0"})["n1"].mean
    assert bn.query(net, {"n0": "s0", "n1": bn.Mean(change=-0.2)})["n1"].mean == pytest.approx(before - 0.2)


def test_held_findings_are_met_exactly_when_some_distribution_meets_them(strategy):
    outcomes = []
    for seed in range(120):
        rng = np.random.default_rng(seed)
        net = random_network(seed, size=5, zeros=0.5 * (seed % 3 > 0), min_states=2)
        prior, evidence, constraints = full_joint(net), {}, []
        cases = np.argwhere(prior > 0)
        for position in rng.permutation(5)[:4]:
            node = net.nodes[position]
            q = rng.dirichlet(np.ones(len(node.states))) * (marginal(net, prior, node.name) > 0)
            q /= q.sum()
            features = np.eye(len(q)) if rng.random() < 0.5 else np.array([node.values])
            held = (
                bn.Mean(q @ node.values, fix="mean")
                if len(features) == 1
                else bn.Probabilities(q, fixed=True)
            )
            evidence[node.name] = held
            constraints += [
                (node.name, feature, feature @ q, feature[cases[:, position]]) for feature in features
            ]
        rows, sides = [np.ones(len(cases)), *(c[3] for c in constraints)], [1, *(c[2] for c in constraints)]
        outcomes.append(linprog(np.zeros(len(cases)), A_eq=rows, b_eq=sides).success)
        if not outcomes[-1]:
            with pytest.raises(bn.EvidenceError):
                bn.query(net, evidence)
            continue
        # A tilt that meets the constraints is the nearest distribution that does.
        tilted = full_joint(net, bn.query(net, evidence).likelihoods)
        for name, feature, target, _ in constraints:
            assert marginal(net, tilted, name) @ feature == pytest.approx(target, abs=1e-9)
    assert 15 < sum(outcomes) < 105


def test_holds_that_force_a_zero_are_still_met():
    evidence = {
        "lung": bn.Probabilities([0.3, 0.7], fixed=True),
        "either": bn.Probabilities([0.3, 0.7], fixed=True),
    }
    post = bn.query(known_network("asia"), evidence)
    assert (post["lung"]["yes"], post["either"]["yes"]) == pytest.approx((0.3, 0.3), abs=1e-9)


def test_two_hundred_held_means_under_one_common_cause():
    rng, values = np.random.default_rng(0), np.linspace(-2, 2, 5)
    table = np.exp(-((values[:, None] - values) ** 2) / 2)
    table /= table.sum(axis=1, keepdims=True)
    children = [bn.Node(f"x{i}", list("abcde"), table, ["cause"], values) for i in range(200)]
    net = bn.Network([bn.Node("cause", list("abcde"), np.full(5, 0.2)), *children])
    targets = {node.name: rng.uniform(-0.5, 1) for node in children}
    post = bn.query(net, {name: bn.Mean(m, fix="mean") for name, m in targets.items()})
    assert {name: post[name].mean for name in targets} == pytest.approx(targets, abs=1e-9)


def test_intervening_imposes_a_state_that_never_occurs_or_reshapes_the_prior():
    net = single([0.5, 0.5, 0], [0, 1, 2])
    for finding in ("s2", bn.Not("s0", "s1")):
        assert bn.intervene(net, {"x": finding})["x"].table.tolist() == [0, 0, 1]
    assert bn.intervene(net, {"x": bn.Mean(change=0.25)})["x"].table == pytest.approx([0.25, 0.75, 0])
