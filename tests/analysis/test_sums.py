import numpy as np
import polars as pl
import pytest

import beliefnet as bn

from support import full_joint, known_network, random_network


@pytest.mark.parametrize("zeros", [0.0, 0.4])
@pytest.mark.parametrize("seed", range(12))
def test_moments_match_enumeration(seed, zeros):
    rng = np.random.default_rng(seed)
    net = bn.Network(
        bn.Node(n.name, n.states, n.table, n.parents, n.values, variances=rng.random(len(n.states)))
        for n in random_network(seed, zeros=zeros)
    )
    weights = dict(zip(net.names[1:], rng.normal(size=6).tolist(), strict=True))
    evidence = {node.name: bn.Likelihood(rng.random(len(node.states))) for node in net.nodes[:2]}
    post = bn.query(net, evidence, sums={"total": weights}, nodes=net.names[:1] if seed % 2 else None)
    for total, likelihoods in ((post.sums["total"], post.likelihoods), (post.sums["total"].prior, None)):
        joint = full_joint(net, likelihoods)
        p, codes = joint.ravel() / joint.sum(), np.indices(joint.shape).reshape(len(net), -1)
        sums = sum(w * np.array(net[name].values)[codes[net.index(name)]] for name, w in weights.items())
        inside = sum(
            w**2 * np.array(net[name].variances)[codes[net.index(name)]] for name, w in weights.items()
        )
        assert total.mean == pytest.approx(p @ sums, abs=1e-10)
        assert total.std**2 == pytest.approx(p @ ((sums - p @ sums) ** 2 + inside), abs=1e-10)
    assert total.samples.mean() == pytest.approx(total.mean, abs=0.02 * total.std)
    assert total.samples.std() == pytest.approx(total.std, rel=0.02)


def test_quantiles_follow_the_column_inside_its_bins():
    column = np.random.default_rng(0).standard_t(5, 20_000)
    net = bn.learn(pl.DataFrame({"x": column}), method="tree", bins=5)
    total = bn.query(net, sums="all").sums["average"]
    assert list(total.quantiles.values()) == pytest.approx(
        np.quantile(column, list(total.quantiles)), abs=0.2
    )
    assert total.probability_below(-2) == pytest.approx(np.mean(column < -2), abs=0.01)
    top = bn.query(net, {"x": 9}, sums={"x": 1}).sums["sum"]
    assert top.quantile(0) >= net["x"].cuts[-1] - 1e-12


def test_points_for_states_make_a_score_without_values():
    asia = known_network("asia")
    post = bn.query(asia, {"smoke": "yes"}, sums={"score": {"lung": {"yes": 2}, "bronc": {"yes": 1}}})
    score = post.sums["score"]
    assert (score.mean, score.std**2) == pytest.approx((0.2 + 0.6, 4 * 0.09 + 0.24))
    assert score.change == pytest.approx(0.8 - 0.11 - 0.45)
    assert (score.quantile(0.2), score.quantile(0.5), score.quantile(0.99)) == (0, 1, 3)


def test_a_list_is_averaged():
    post = bn.query(known_network("random0"), sums={"pair": ["n0", "n1"]})
    assert post.sums["pair"].mean == pytest.approx((post["n0"].mean + post["n1"].mean) / 2)


@pytest.mark.parametrize(
    ("sums", "message"),
    [
        ("all", "nothing to average"),
        ({"lung": 1}, "no state values"),
        ({"lungs": 1}, "no node"),
        ({"s": {"lung": "much"}}, "finite number"),
        ({"s": {"lung": {"yes": float("nan")}}}, "finite number"),
        ({"s": []}, "no nodes"),
        (3, "needs 'all'"),
    ],
)
def test_refusals(sums, message):
    with pytest.raises(bn.BeliefnetError, match=message):
        bn.query(known_network("asia"), sums=sums)
