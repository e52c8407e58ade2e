import numpy as np
import pytest

import beliefnet as bn
from beliefnet.inference import row_blocks
from beliefnet.inference.engine import engine_for
from beliefnet.inference.rows import Rows

from support import full_joint, marginal, random_network


@pytest.fixture(params=["side by side", "one at a time"])
def path(request, monkeypatch):
    if request.param == "one at a time":
        monkeypatch.setattr(row_blocks, "_ROW_PLANNING_TERMS", 0)


def random_rows(net, seed, count):
    """Some columns are complete, some have gaps and some are all gaps."""
    rng = np.random.default_rng(seed)
    codes = np.array([rng.integers(len(node.states), size=count) for node in net.nodes], np.int16)
    codes[rng.random(codes.shape) < rng.choice([0, 0, 0.3, 1], (len(net), 1))] = -1
    return codes


def likelihoods_of(net, row, without=None):
    pairs = zip(net.nodes, row, strict=True)
    return {
        node.name: np.eye(len(node.states))[code] for node, code in pairs if code >= 0 and node is not without
    }


def test_rows_match_enumeration(path):
    for seed in range(30):
        net = random_network(seed, size=6, zeros=0.2 * (seed % 2))
        engine, codes = engine_for(net), random_rows(net, seed, 12)
        rows, weights = Rows(engine.layout, codes), np.arange(12.0)
        asked = [4, 1]
        log_loss, posteriors = rows.posteriors(engine.tables, asked)
        rests, counts = rows.given_rest(engine.tables)[1], rows.expected_counts(engine.tables, weights)[1]
        np.testing.assert_allclose(rows.log_loss(engine.tables), log_loss, atol=1e-12)
        expected_counts = np.zeros_like(counts)
        for index, row in enumerate(codes.T):
            joint = full_joint(net, likelihoods_of(net, row))
            if not joint.any():
                assert log_loss[index] == np.inf
                assert not posteriors[:, index].any()
                continue
            assert log_loss[index] == pytest.approx(-np.log2(joint.sum()), abs=1e-10)
            expected = np.concatenate([marginal(net, joint, net.names[node]) for node in asked])
            np.testing.assert_allclose(posteriors[:, index], expected, atol=1e-12)
            expected = [
                marginal(net, full_joint(net, likelihoods_of(net, row, node)), node.name) for node in net
            ]
            np.testing.assert_allclose(rests[:, index], np.concatenate(expected), atol=1e-12)
            families = [marginal(net, joint, *node.parents, node.name) for node in net]
            expected_counts += weights[index] * np.concatenate(families, axis=None)
        np.testing.assert_allclose(counts, expected_counts, atol=1e-10)


def test_many_rows_equal_the_same_rows_in_small_lots():
    net = random_network(5, size=30, min_states=2)
    engine, codes = engine_for(net), random_rows(net, 5, 3001)
    log_loss, counts = Rows(engine.layout, codes).expected_counts(engine.tables)
    lots = [
        Rows(engine.layout, lot).expected_counts(engine.tables) for lot in np.array_split(codes, 100, axis=1)
    ]
    np.testing.assert_allclose(log_loss, np.concatenate([lot[0] for lot in lots]))
    np.testing.assert_allclose(counts, sum(lot[1] for lot in lots))


def test_complete_rows_of_a_network_too_dense_to_open():
    net = random_network(1, size=150, max_parents=6, min_states=2, max_states=3)
    engine, codes = engine_for(net), bn.query(net, nodes=[]).sample_codes(3)
    assert bn.info(net).memory > 1e12
    rests = Rows(engine.layout, codes).given_rest(engine.tables)[1]
    row = {node.name: node.states[code] for node, code in zip(net.nodes, codes[:, 2], strict=True)}
    del row["n5"]
    assert rests[engine.layout.spans[net.index("n5")], 2] == pytest.approx(
        bn.query(net, row)["n5"].probabilities
    )


def test_rows_whose_findings_pull_far_one_way_and_then_back():
    children = [bn.Node(f"w{i}", ["yes", "no"], [[0.9, 0.1], [0.1, 0.9]], ["root"]) for i in range(801)]
    engine = engine_for(bn.Network([bn.Node("root", ["yes", "no"], [0.5, 0.5]), *children]))
    for row, log_loss, belief in [
        ([0] * 401 + [1] * 400, 1390.5725, 0.9),
        ([0] * 801, 1 - 801 * np.log2(0.9), 1),
    ]:
        rows = Rows(engine.layout, np.array([[-1, *row]], np.int16).T)
        assert rows.log_loss(engine.tables)[0] == pytest.approx(log_loss, abs=1e-4)
        assert rows.posteriors(engine.tables, [0])[1][0, 0] == pytest.approx(belief, abs=1e-9)
        assert rows.expected_counts(engine.tables)[1][0] == pytest.approx(belief, abs=1e-9)


def test_table_entries_too_small_to_multiply():
    root = bn.Node("a", ["0", "1"], [1, 1e-200])
    engine = engine_for(bn.Network([root, bn.Node("b", ["0", "1"], [[1, 0], [1, 1e-200]], ["a"])]))
    for codes in ([[1, 0], [1, 0]], [[-1, -1], [1, 0]], [[-1, 0], [1, -1]]):
        log_loss = Rows(engine.layout, np.array(codes, np.int16)).log_loss(engine.tables)
        assert log_loss == pytest.approx([400 * np.log2(10), 0])
