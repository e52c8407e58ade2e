"""Tables by counting and by EM, against formulas and enumeration."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import beliefnet as bn
from beliefnet.inference.engine import engine_for
from beliefnet.learning.cases import Cases
from beliefnet.learning.completion import complete
from beliefnet.learning.parameters import Model, smoothed
from beliefnet.learning.shrinkage import Shrinkage
from beliefnet.learning.what_if import what_if_gain

from support import full_joint, known_network, marginal, random_network

PAIR = bn.Network([bn.Node("x", ["a", "b"], [0.5, 0.5]), bn.Node("y", ["u", "v"], [[0.5, 0.5]] * 2, ["x"])])


def pairs(**counts):
    """Rows such as au=3, where _ is a gap."""
    rows = [
        [None if cell == "_" else cell for cell in cells] for cells, n in counts.items() for _ in range(n)
    ]
    return pl.DataFrame(rows, ["x", "y"], orient="row")


def test_no_smoothing_is_maximum_likelihood_and_the_default_leaves_no_zero():
    frame = pairs(au=30, av=10, bv=60)
    np.testing.assert_allclose(bn.fit(PAIR, frame, smoothing=0)["y"].table, [[0.75, 0.25], [0, 1]])
    assert 0 < bn.fit(PAIR, frame)["y"].table[1, 0] < 0.01


@pytest.mark.parametrize("route", ["fit", "learn"])
def test_em_reaches_the_closed_form_for_a_parent_missing_at_random(route):
    """With y always seen, P(y) comes from all rows and P(x | y) from the complete ones."""
    frame = pairs(au=30, av=10, bu=10, bv=50, _u=100)
    net = bn.fit(PAIR, frame, smoothing=0) if route == "fit" else bn.learn(frame, "tree", smoothing=0)
    expected = np.array([[30 / 40, 10 / 60], [10 / 40, 50 / 60]]) * [140 / 200, 60 / 200]
    np.testing.assert_allclose(marginal(net, full_joint(net), "x", "y"), expected, atol=1e-5)


def test_fit_recovers_the_network_that_made_the_rows():
    asia = known_network("asia")
    fitted = bn.fit(asia, bn.sample(asia, 50_000))
    assert fitted.arcs == asia.arcs
    assert np.abs(full_joint(fitted) - full_joint(asia)).sum() < 0.03


@pytest.mark.parametrize("knows_the_tables", [True, False])
def test_fit_estimates_a_hidden_cause(knows_the_tables):
    signs = [bn.Node(f"s{i}", ["n", "y"], [[0.9, 0.1], [0.2, 0.8]], ["cause"]) for i in range(4)]
    truth = bn.Network([bn.Node("cause", ["off", "on"], [0.7, 0.3], hidden=True), *signs])
    guess = [[0.6, 0.4], [0.4, 0.6]] if knows_the_tables else [[0.5, 0.5]] * 2
    blank = bn.Network([replace(truth["cause"], table=[0.5, 0.5]), *(replace(s, table=guess) for s in signs)])
    fitted = bn.fit(blank, bn.sample(truth, 10_000).drop("cause", strict=False))
    assert np.abs(full_joint(fitted).sum(axis=0) - full_joint(truth).sum(axis=0)).sum() < 0.04
    if knows_the_tables:
        assert fitted["cause"].table[1] == pytest.approx(0.3, abs=0.02)


def test_fit_smooths_a_network_of_factors_as_it_was_learned(market, market_network):
    default, plain = (bn.fit(market_network, market[:300], smoothing=given) for given in (None, 1))
    losses = [bn.score(net, market[300:])["log_loss"].mean() for net in (default, plain)]
    assert losses[0] < losses[1] - 1


def test_fit_refuses_a_table_that_does_not_match():
    with pytest.raises(bn.DataError, match="no column for 'y'"):
        bn.fit(PAIR, pairs(au=3).drop("y"))
    with pytest.raises(bn.DataError, match="no state for 5 cells of 'y', such as 'w'"):
        bn.fit(PAIR, pairs(au=5, aw=5))
    with pytest.raises(bn.BeliefnetError, match="takes a Network"):
        bn.fit("net.json", pairs(au=3))
    assert "count as gaps" in " ".join(bn.fit(PAIR, pairs(au=99, aw=1)).learned["summary"])


def test_completed_rows_follow_the_joint_posterior():
    net = random_network(5, size=5, min_states=2, max_states=3)
    parents, tables = [tuple(map(net.index, node.parents)) for node in net], [node.table for node in net]
    codes = np.full((5, 20_000), -1, np.int16)
    codes[0] = 1
    whole = complete(
        Cases.of(net.nodes, codes, None), Model(parents, tables, tables), np.random.default_rng(0)
    )
    exact = full_joint(net)[1]
    assert np.abs(whole.count(range(5))[1] / 20_000 - exact / exact.sum()).sum() < 0.06


@pytest.mark.parametrize(("shape", "rows"), [("additive", 300), ("parity", 20_000)])
def test_shrinkage_suits_both_smooth_and_jagged_tables(shape, rows):
    first, second, own = np.indices((7, 7, 5))
    odds = np.exp(
        (first + second - 6) * (own - 2) / 6 if shape == "additive" else 3 * ((first + second + own) % 2)
    )
    truth = odds / odds.sum(axis=-1, keepdims=True)
    counts = np.random.default_rng(0).multinomial(rows // 49, truth).astype(float)
    *_, shrunk = Shrinkage(np.ones(3, bool))([(), (), (0, 1)], [np.ones(7), np.ones(7), counts])
    ours, plain = ((truth * np.log(truth / table)).sum() for table in (shrunk, smoothed(counts, 1)))
    assert ours < plain * (0.2 if shape == "additive" else 1.1)


def test_what_if_gain_from_one_finding_is_the_mean_mutual_information():
    net = random_network(2, size=4, min_states=2)
    joints = [marginal(net, full_joint(net), a, b) for a in net.names for b in net.names if a < b]
    expected = np.mean([(p * np.log2(p / np.outer(p.sum(1), p.sum(0)))).sum() for p in joints])
    engine, codes = engine_for(net), bn.query(net).sample_codes(4000, 0)
    gains = [what_if_gain(engine.layout, engine.tables, codes, 1, seed) for seed in range(8)]
    assert np.mean(gains) == pytest.approx(expected, abs=0.01)
    assert expected > 0.03
    assert np.isnan(what_if_gain(engine.layout, engine.tables, codes, 4))
