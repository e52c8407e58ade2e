"""Random networks with zeros, one-state nodes and separate parts, against the full joint."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import beliefnet as bn

from support import full_joint, marginal, random_network


def scenarios(count, **shape):
    """Networks with hard and soft evidence, its likelihoods, and the joint that they weigh."""
    for seed in range(count):
        rng = np.random.default_rng(seed)
        options = {"zeros": 0.35 * (seed % 2), "max_states": (4, 4, 9)[seed % 3], "size": (8, 7, 5)[seed % 3]}
        net = random_network(seed, **options | shape)
        evidence, likelihoods = {}, {}
        for position in rng.permutation(len(net))[: rng.integers(0, 5)]:
            node = net.nodes[position]
            state = rng.integers(len(node.states))
            weights = np.eye(len(node.states))[state]
            evidence[node.name] = node.states[state]
            if rng.random() < 0.4:
                weights = np.maximum(weights, rng.random(len(weights)) * (rng.random(len(weights)) < 0.8))
                evidence[node.name] = bn.Likelihood(3 * weights)
            likelihoods[node.name] = weights
        yield net, evidence, likelihoods, full_joint(net, likelihoods)


def possible_scenarios(count, **shape):
    return (scenario for scenario in scenarios(count, **shape) if scenario[-1].any())


def test_marginals_and_measures(strategy):
    for net, evidence, likelihoods, joint in possible_scenarios(150):
        post, prior = bn.query(net, evidence), full_joint(net)
        for name in net.names:
            np.testing.assert_allclose(post[name].probabilities, marginal(net, joint, name), atol=1e-12)
            np.testing.assert_allclose(post[name].prior, marginal(net, prior, name), atol=1e-12)
        straw = sum(np.log2(marginal(net, prior, name) @ weights) for name, weights in likelihoods.items())
        assert post.log_loss == pytest.approx(-np.log2(joint.sum()), abs=1e-10)
        assert post.information_gain == pytest.approx(np.log2(joint.sum()) - straw, abs=1e-10)


def test_asking_about_a_few_nodes(strategy):
    for net, evidence, _, joint in possible_scenarios(100):
        post = bn.query(net, evidence, nodes=net.names[:1])
        assert post.to_frame()["posterior"].to_numpy() == pytest.approx(marginal(net, joint, net.names[0]))
        assert post.log_loss == pytest.approx(-np.log2(joint.sum()), abs=1e-10)
        assert post[net.names[1]].probabilities == pytest.approx(marginal(net, joint, net.names[1]))


def test_impossible_evidence_names_a_set_with_none_to_spare(strategy):
    refused = 0
    for net, evidence, likelihoods, joint in scenarios(200, zeros=0.8):
        if not joint.any():
            with pytest.raises(bn.ImpossibleEvidence) as refusal:
                bn.query(net, evidence, nodes=net.names[:1])
            clash = {name: likelihoods[name] for name in refusal.value.nodes}
            assert not full_joint(net, clash).any()
            for spared in clash:
                assert full_joint(net, {name: clash[name] for name in clash if name != spared}).any()
            refused += 1
    assert refused > 40


def test_each_node_given_the_other_findings(strategy):
    for net, evidence, likelihoods, _ in possible_scenarios(60):
        for name, shown in bn.query(net, evidence).given_others().items():
            others = full_joint(net, {other: likelihoods[other] for other in likelihoods if other != name})
            np.testing.assert_allclose(shown, marginal(net, others, name), atol=1e-12)


def test_joints_families_and_sums(strategy):
    for net, evidence, _, joint in possible_scenarios(60):
        post, names = bn.query(net, evidence), net.names[3:0:-1]
        np.testing.assert_allclose(post.joint(names), marginal(net, joint, *names), atol=1e-12)
        for node, family in zip(net.nodes, post.families(), strict=True):
            np.testing.assert_allclose(family, marginal(net, joint, *node.parents, node.name), atol=1e-12)
        sums, p = sum(np.ix_(*(net[name].values for name in names))), marginal(net, joint, *names)
        mean = (p * sums).sum()
        moments = post.sum_moments({name: net[name].values for name in names})
        assert moments == pytest.approx((mean, (p * (sums - mean) ** 2).sum()), abs=1e-11)


def test_most_probable(strategy):
    for net, evidence, _, joint in possible_scenarios(80):
        best = bn.most_probable(net, evidence)
        assert joint[tuple(node.index(best[node.name]) for node in net.nodes)] == pytest.approx(joint.max())
        assert best.probability == pytest.approx(joint.max() / joint.sum())


def test_samples_follow_the_joint():
    for net, evidence, _, joint in possible_scenarios(40, size=5, max_states=3):
        rows = bn.sample(net, 20_000, evidence, seed=1)
        counts = np.zeros(joint.shape)
        np.add.at(counts, tuple(column.to_physical().to_numpy() for column in rows), 1)
        expected = joint / joint.sum() * len(rows)
        assert not counts[joint == 0].any()
        assert (np.abs(counts - expected) < 5 * np.sqrt(expected) + 3).all()
    assert rows.equals(bn.sample(net, 20_000, evidence, seed=1))
    assert not rows.equals(bn.sample(net, 20_000, evidence, seed=2))


def test_tiny_likelihoods_are_exact(strategy):
    for net, evidence, likelihoods, _ in possible_scenarios(40, zeros=0, min_states=2):
        first = net.nodes[0]
        faint = np.array([1, *[1e-200] * (len(first.states) - 1)])
        post = bn.query(net, evidence | {first.name: bn.Likelihood(faint)})
        joint = full_joint(net, likelihoods | {first.name: faint})
        for name in net.names:
            np.testing.assert_allclose(post[name].probabilities, marginal(net, joint, name), rtol=1e-10)


def test_large_tables_agree_with_einsum(strategy):
    for seed in range(6):
        net = random_network(seed, size=11, max_parents=6, min_states=2, max_states=5)
        post, joint = (
            bn.query(net, {"n10": "s1"}),
            full_joint(net, {"n10": np.arange(len(net["n10"].states)) == 1}),
        )
        for name in net.names:
            np.testing.assert_allclose(post[name].probabilities, marginal(net, joint, name), atol=1e-12)


def test_threads_and_earlier_calls_change_nothing(strategy):
    def fresh():
        return random_network(3, size=40, min_states=2)

    questions = [
        {f"n{i % 40}": "s0", f"n{(7 * i + 1) % 40}": bn.Likelihood({"s0": 1, "s1": i})} for i in range(60)
    ]
    shared = fresh()
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda evidence: bn.query(shared, evidence).flat, questions))
    for evidence, answer in list(zip(questions, answers, strict=True))[::6]:
        np.testing.assert_array_equal(answer, bn.query(fresh(), evidence).flat)
