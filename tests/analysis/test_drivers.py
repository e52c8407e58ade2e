import pickle

import numpy as np
import polars as pl
import pytest

import beliefnet as bn
from beliefnet.views import to_text

from support import CORPUS, full_joint, known_network, marginal, needs_corpus, random_network


def simpson(values=None):
    return bn.Network(
        [
            bn.Node("man", ["no", "yes"], [0.5, 0.5], values=values),
            bn.Node("treated", ["no", "yes"], [[0.75, 0.25], [0.25, 0.75]], ["man"], values=values),
            bn.Node(
                "recovered",
                ["no", "yes"],
                [[[0.7, 0.3], [0.8, 0.2]], [[0.3, 0.7], [0.4, 0.6]]],
                ["man", "treated"],
                values=values,
            ),
        ]
    )


def row_of(result, name):
    return result.filter(node=name).row(0, named=True)


@pytest.mark.parametrize("values", [None, [0, 1]])
def test_simpsons_paradox(values):
    result = bn.drivers(simpson(values), "recovered", ["treated", "man"])
    assert row_of(result, "treated")["total_effect"] == pytest.approx(0.1)
    assert row_of(result, "treated")["held_effect"] == pytest.approx(-0.1)
    assert "reverses the effect of treated" in to_text(result, width=500)
    assert "associations, not causes" in to_text(result, width=500)


@pytest.mark.parametrize("zeros", [0.0, 0.4])
@pytest.mark.parametrize("seed", range(15))
def test_effects_match_enumeration(seed, zeros):
    net = random_network(seed, zeros=zeros, min_states=1 + seed % 2)
    target, *named = net.names[:5]
    joint, result = full_joint(net), bn.drivers(net, target, named)
    p = joint[joint > 0]
    codes = dict(zip(net.names, np.nonzero(joint), strict=True))
    values = {node.name: np.array(node.values)[codes[node.name]] for node in net}

    def slope(name, held):
        states = [codes[other] == state for other in held for state in range(len(net[other].states))]
        design = np.column_stack([np.ones(len(p)), *states]) * np.sqrt(p)[:, None]
        x = values[name] * np.sqrt(p)
        x -= design @ np.linalg.lstsq(design, x, rcond=1e-10)[0]
        return pytest.approx(x @ (values[target] * np.sqrt(p)) / (x @ x), abs=1e-6) if x @ x > 1e-16 else None

    assert result["mutual_information"].round(11).is_sorted(descending=True)
    for name in named:
        row, pair = row_of(result, name), marginal(net, joint, target, name)
        ratios = pair[pair > 0] / np.outer(pair.sum(1), pair.sum(0))[pair > 0]
        assert row["mutual_information"] == pytest.approx(pair[pair > 0] @ np.log2(ratios), abs=1e-10)
        assert row["total_effect"] == slope(name, [])
        assert row["held_effect"] == slope(name, set(named) - {name})


def test_effects_and_curves_are_what_queries_give():
    net, step = random_network(3, min_states=3), 1e-4
    target = max(net, key=lambda node: len(node.parents))
    name, *others = target.parents
    result, prior = bn.drivers(net, target.name, target.parents), bn.query(net)
    held = {other: bn.Probabilities(prior[other].probabilities, fixed=True) for other in others}
    row = row_of(result, name)
    for effect, fixed in (("total_effect", {}), ("held_effect", held)):
        down, up = (bn.query(net, fixed | {name: bn.Mean(change=d)})[target.name].mean for d in (-step, step))
        assert row[effect] == pytest.approx((up - down) / (2 * step), abs=1e-4)
    spreads = prior[name].std / prior[target.name].std
    assert row["standardised_effect"] == pytest.approx(row["total_effect"] * spreads)
    for x, y in result.curve(name).iter_rows():
        assert y == pytest.approx(bn.query(net, {name: bn.Mean(x)})[target.name].mean)


def test_without_values_effects_are_on_a_state():
    asia = known_network("asia")
    assert row_of(bn.drivers(asia, "lung"), "smoke")["total_effect"] == pytest.approx(0.09)
    smoke = row_of(bn.drivers(asia, "lung", state="no"), "smoke")
    assert (smoke["total_effect"], smoke["effect_of"]) == (pytest.approx(-0.09), "yes")
    assert (smoke["lowest_state"], smoke["lowest_mean"]) == ("yes", pytest.approx(0.9))


def test_hidden_factors_rank_only_when_named():
    factor = bn.Node("factor", ["a", "b"], [0.5, 0.5], hidden=True)
    signs = [bn.Node(name, ["a", "b"], [[0.9, 0.1], [0.1, 0.9]], ["factor"]) for name in "xyz"]
    net = bn.Network([factor, *signs])
    result = bn.drivers(net, "x", data=bn.sample(net, 200).select(*"xyz"), exclude="z")
    assert result.select("node", "rank").rows() == [("y", 1), ("factor", None)]
    assert result["total_effect_low"].null_count() == 0
    assert bn.drivers(net, "x", ["y", "factor"])["node"].to_list() == ["factor", "y"]


@pytest.mark.parametrize("rows", [300, 3000])
def test_intervals_cover_the_truth_and_have_the_textbook_width(rows):
    net, covered, widths = simpson([0, 1]), [], []
    for seed in range(30):
        data = bn.sample(net, rows, seed=seed)
        result = bn.drivers(bn.fit(net, data), "recovered", ["treated", "man"], data=data, resamples=100)
        row = row_of(result, "treated")
        covered += [row["total_effect_low"] < 0.1 < row["total_effect_high"]]
        covered += [row["held_effect_low"] < -0.1 < row["held_effect_high"]]
        widths.append(row["total_effect_high"] - row["total_effect_low"])
    assert np.mean(covered) > 0.85
    assert np.mean(widths) == pytest.approx(2 * 1.96 * np.sqrt((0.25 + 0.24) / (rows / 2)), rel=0.1)


def test_rows_expose_an_arc_that_the_network_lacks():
    apart = bn.Network([bn.Node(name, ["no", "yes"], [0.5, 0.5]) for name in ("man", "recovered")])
    result = bn.drivers(apart, "recovered", data=bn.sample(simpson(), 2000))
    assert result["total_effect"][0] == 0
    assert result["effect_in_data"][0] == pytest.approx(0.35, abs=0.06)
    assert "a stronger effect" in to_text(result, width=500)


def test_gaps_widen_only_their_own_interval():
    net = simpson([0, 1])
    data = bn.sample(net, 2000)
    holed = data.with_columns(pl.when(pl.int_range(2000) < 200).then("treated").alias("treated"))

    def widths(table):
        result = bn.drivers(net, "recovered", data=table).sort("node")
        return (result["total_effect_high"] - result["total_effect_low"]).to_numpy()

    assert widths(holed) / widths(data) == pytest.approx([1, np.sqrt(10)], rel=0.2)


def test_the_result_is_a_frame_and_what_derives_from_it_is_plain():
    result = bn.drivers(simpson(), "recovered")
    assert isinstance(result, pl.DataFrame)
    assert result.clear(2).shape == result.shape
    for derived in (result.head(1), result[["node"]], result.clone(), pickle.loads(pickle.dumps(result))):
        assert type(derived) is pl.DataFrame
        assert derived["node"][0] == "man"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"nodes": ["recovered"]}, "at least one other node"),
        ({"nodes": 3}, "no node"),
        ({"state": "maybe"}, "no state"),
        ({"resamples": 2.5}, "resamples"),
        ({"sheet": "a"}, "not an option"),
        ({"data": pl.DataFrame({"man": ["yes"], "recovered": ["no"]})}, "Intervals need"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(bn.BeliefnetError, match=message):
        bn.drivers(simpson(), "recovered", **options)


@needs_corpus
def test_the_bank_survey_gets_a_ranked_table_with_intervals():
    path = CORPUS / "tables" / "survey_bank_satisfaction.csv"
    result = bn.drivers(bn.learn(path, method="tree"), "sat1", data=path)
    assert result["rank"].to_list() == list(range(1, 28))
    for measure in ("rank", "mutual_information", "total_effect", "standardised_effect"):
        assert result[measure].is_between(result[f"{measure}_low"], result[f"{measure}_high"]).all()
    assert result["total_effect_low"][0] > 0
