import numpy as np
import pytest

import beliefnet as bn

from support import CASES, case_evidence, known_network

YES_NO = ["yes", "no"]


def witnesses(count):
    children = [bn.Node(f"w{i}", YES_NO, [[0.9, 0.1], [0.1, 0.9]], ["root"]) for i in range(count)]
    return bn.Network([bn.Node("root", YES_NO, [0.5, 0.5], values=[1, 0]), *children])


def test_every_case_matches_enumeration(strategy):
    assert len(CASES) == 106
    for case in CASES:
        post = bn.query(known_network(case["network"]), case_evidence(case))
        for name, expected in case["posterior"].items():
            np.testing.assert_allclose(post[name].probabilities, expected, rtol=0, atol=1e-7)
        assert post.log_loss == pytest.approx(case["log_loss"], abs=1e-7)
        assert post.information_gain == pytest.approx(case["information_gain"], abs=1e-7)
        assert post.support() == pytest.approx(case["support"], abs=1e-7)


def test_jeffreys_cloth():
    net = bn.Network(
        [
            bn.Node("colour", ["green", "blue", "violet"], [0.3, 0.3, 0.4]),
            bn.Node("sold", YES_NO, [[0.4, 0.6], [0.4, 0.6], [0.8, 0.2]], ["colour"]),
        ]
    )
    seen = [0.7, 0.25, 0.05]
    assert bn.query(net, {"colour": bn.Probabilities(seen)})["sold"]["yes"] == pytest.approx(0.42)
    assert bn.query(net, {"colour": bn.Likelihood(seen)})["sold"]["yes"] == pytest.approx(0.426230, abs=1e-6)


@pytest.mark.parametrize(("count", "log_loss"), [(801, 1390.5725), (4001, 6948.8624)])
def test_hundreds_of_like_findings_do_not_underflow(count, log_loss, strategy):
    post = bn.query(witnesses(count), {f"w{i}": YES_NO[i > count // 2] for i in range(count)})
    assert post["root"]["yes"] == pytest.approx(0.9, abs=1e-9)
    assert post.log_loss == pytest.approx(log_loss, abs=1e-4)


@pytest.mark.parametrize(("count", "expected"), [(1, 0.9), (2, 0.987805), (3, 0.998630)])
def test_witnesses_add_up(count, expected):
    post = bn.query(witnesses(3), {f"w{i}": "yes" for i in range(count)})
    assert post["root"]["yes"] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "finding",
    [
        bn.Probabilities([0.25, 0.75]),
        bn.Probabilities([0.25, 0.75], fixed=True),
        bn.Mean(0.25),
        bn.Mean(0.25, fix="mean"),
        bn.Mean(0.25, method="binary", fix="mean"),
    ],
)
def test_a_state_too_improbable_for_a_float_is_still_reachable(finding):
    agreeing = {f"w{i}": "yes" for i in range(800)}
    net = witnesses(801)
    assert bn.query(net, agreeing).flat_bayes_factors[1] == pytest.approx(1 - 800 * np.log2(9))
    post = bn.query(net, agreeing | {"root": finding})
    assert post["w800"]["yes"] == pytest.approx(0.25 * 0.9 + 0.75 * 0.1, abs=1e-9)


def test_most_probable_case_of_asia():
    best = bn.most_probable(known_network("asia"), {"xray": "yes", "dysp": "yes"})
    assert [name for name, state in best.items() if state == "no"] == ["asia", "tub"]
    assert best.probability == pytest.approx(0.366965, abs=1e-6)


def test_most_probable_case_is_not_each_nodes_best_state():
    net = bn.Network(
        [
            bn.Node("a", ["0", "1"], [0.4, 0.6]),
            bn.Node("b", ["0", "1"], [[0, 1], [0.35 / 0.6, 0.25 / 0.6]], ["a"]),
        ]
    )
    assert dict(bn.most_probable(net)) == {"a": "0", "b": "1"}
    assert bn.most_probable(net).probability == pytest.approx(0.4)


def test_intervening_undoes_simpsons_paradox():
    recovery = np.array([[0.6, 0.7], [0.2, 0.3]])
    net = bn.Network(
        [
            bn.Node("sex", ["man", "woman"], [0.5, 0.5]),
            bn.Node("treated", YES_NO, [[0.75, 0.25], [0.25, 0.75]], ["sex"]),
            bn.Node("recovers", YES_NO, np.stack([recovery, 1 - recovery], -1), ["sex", "treated"]),
        ]
    )
    seen = [bn.query(net, {"treated": state})["recovers"]["yes"] for state in YES_NO]
    done = [bn.query(bn.intervene(net, {"treated": state}))["recovers"]["yes"] for state in YES_NO]
    assert seen[0] - seen[1] == pytest.approx(0.1)
    assert done[0] - done[1] == pytest.approx(-0.1)


def test_a_chain_of_5000_nodes_matches_a_matrix_power():
    step = np.array([[0.9999, 0.0001], [0.0003, 0.9997]])
    links = [bn.Node(f"x{i}", YES_NO, step, [f"x{i - 1}"]) for i in range(1, 5000)]
    post = bn.query(bn.Network([bn.Node("x0", YES_NO, [0.5, 0.5]), *links]), {"x0": "no"})
    np.testing.assert_allclose(post["x4999"].probabilities, np.linalg.matrix_power(step, 4999)[1], atol=1e-11)


def test_a_prior_too_small_for_a_float_keeps_its_measures(strategy):
    states, step = ["alive", "dead"], [[0.5, 0.5], [0, 1]]
    links = [bn.Node(f"x{i}", states, step, [f"x{i - 1}"]) for i in range(1, 1500)]
    net = bn.Network([bn.Node("x0", states, [0.5, 0.5]), *links])
    post = bn.query(net, {"x1199": "alive", "x1499": "alive"})
    assert (post.log_loss, post.information_gain) == pytest.approx((1500, 1200))
    assert post.support() == pytest.approx({"x1199": 1200, "x1499": 1200})
    assert bn.query(net, {"x1499": bn.Probabilities([0.5, 0.5])})["x1400"]["alive"] == pytest.approx(0.5)
