import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import beliefnet as bn

from support import known_network

# Hair colour by eye colour, from Snee (1974).
SNEE = np.array([[68, 119, 26, 7], [20, 84, 17, 94], [15, 54, 14, 10], [5, 29, 14, 16]])


def test_hair_and_eye_colour():
    eyes, hair = np.divmod(np.repeat(np.arange(16), SNEE.ravel()), 4)
    states = np.array(["a", "b", "c", "d"])
    root = bn.Node("eye", states, SNEE.sum(axis=1) / 592)
    apart = bn.Network([root, bn.Node("hair", states, SNEE.sum(axis=0) / 592)])
    joined = bn.Network([root, bn.Node("hair", states, SNEE / SNEE.sum(axis=1, keepdims=True), ["eye"])])
    result = bn.evaluate({"apart": apart, "joined": joined}, {"eye": states[eyes], "hair": states[hair]})
    assert result["apart"].deviance == pytest.approx(146.4436, abs=1e-4)
    assert result["apart"].contingency_table_fit == pytest.approx(0, abs=1e-9)
    assert result["joined"].deviance == pytest.approx(0, abs=1e-9)
    assert result["joined"].contingency_table_fit == pytest.approx(100)
    assert result["joined"].mean_information_gain == pytest.approx(0.178440, abs=1e-6)
    assert result["joined"].what_if_gain == {1: pytest.approx(0.178440, abs=0.03)}
    assert not result["joined"].rows_mostly_differ
    assert "joined fits the rows best" in str(result)


def test_gain_of_a_tree_is_the_sum_of_its_forces(people):
    table = people.drop_nulls()
    tree = bn.learn(table, method="tree", smoothing=0)
    assert bn.evaluate(tree, table).mean_information_gain == pytest.approx(
        bn.forces(tree).arcs["force"].sum()
    )


def test_figures_agree_with_the_scores_of_the_rows(people, people_net):
    result, scores = bn.evaluate(people_net, people), bn.score(people_net, people).with_row_index("row")
    for name in ("log_loss", "information_gain"):
        spread, column = getattr(result, name), scores[name]
        expected = column.mean(), column.std(ddof=0), column.min(), column.max()
        assert (spread.mean, spread.std, spread.min, spread.max) == pytest.approx(expected)
    assert result.conflict_share == (scores["information_gain"] < 0).mean()
    assert result.complete_rows == len(people.drop_nulls())
    assert result.most_improbable["log_loss"].to_list() == pytest.approx(
        scores["log_loss"].sort(descending=True)[:20].to_list()
    )
    worst = scores.sort("information_gain", "row").row(0, named=True)
    assert result.most_contradictory.select("row", "id", "cells").row(0) == (
        worst["row"],
        worst["id"],
        worst["conflicting_cells"],
    )


def test_batches_make_no_difference(people, people_net, tmp_path, request):
    whole = bn.evaluate(people_net, people)
    request.getfixturevalue("small_batches")
    people.write_parquet(path := tmp_path / "people.parquet")
    streamed = bn.evaluate(people_net, path)
    assert streamed.figures == pytest.approx(whole.figures)
    assert_frame_equal(streamed.most_improbable, whole.most_improbable)
    assert_frame_equal(streamed.most_contradictory, whole.most_contradictory)


def test_impossible_rows_are_counted_and_the_rest_scored():
    net = known_network("asia")
    good = bn.sample(net, 200).cast(pl.String)
    bad = good.head(30).with_columns(lung=pl.lit("yes"), either=pl.lit("no"))
    result = bn.evaluate(net, pl.concat([good, bad]), test=bad)
    assert (result.rows, result.problems.impossible) == (230, 30)
    assert result.mean_log_loss == pytest.approx(bn.evaluate(net, good).mean_log_loss)
    assert result.test.deviance is None
    assert "Every test row is impossible" in str(result)


def test_cross_validation_learns_without_each_fold(people):
    table = people.select("sex", "role", "married", "retired").head(24)
    result = bn.evaluate(bn.learn(table, method="tree", smoothing=2), table, folds=24)
    left_out = [
        bn.score(bn.learn(table.filter(np.arange(24) != row), method="tree", smoothing=2), table[row])[
            "log_loss"
        ][0]
        for row in range(24)
    ]
    assert result.test.mean_log_loss == pytest.approx(np.mean(left_out))
    assert result.test.most_improbable["row"][0] == np.argmax(np.round(left_out, 6))


def test_cross_validation_exposes_overfitting(people):
    table = people.head(200)
    ways = {"tree": {"method": "tree"}, "dense": {"method": "tabu", "coefficient": 0}}
    result = bn.evaluate({name: bn.learn(table, **way) for name, way in ways.items()}, table, folds=3)
    assert result["dense"].mean_log_loss < result["tree"].mean_log_loss
    assert result["dense"].test.mean_log_loss > result["tree"].test.mean_log_loss
    assert "overfits" in str(result["dense"])
    assert result.to_frame()["rows"].to_list() == [200] * 4


def test_cross_validation_of_a_given_structure_a_start_and_the_default():
    net = known_network("asia")
    table = bn.sample(net, 2000)
    for way in (net, bn.learn(table, method="tabu", start=net), bn.learn(table)):
        result = bn.evaluate(way, table, folds=2, what_if=False)
        assert result.test.mean_log_loss == pytest.approx(result.mean_log_loss, abs=0.05)


def test_networks_with_other_bins_are_not_ranked(people):
    result = bn.evaluate([bn.learn(people, method="tree", bins=bins) for bins in (2, 6)], people)
    assert not result.comparable
    assert "cannot be ranked" in str(result)


def test_refusals(people, people_net):
    for net, options, message in [
        (people_net, {"folds": 1}, "folds must be"),
        (people_net, {"folds": 2.5}, "folds must be"),
        (people_net, {"folds": 2, "test": people}, "no test table"),
        (people_net, {"seed": -1}, "seed"),
        ([], {}, "must be a Network"),
        ({"a": None}, {}, "must be a Network"),
    ]:
        with pytest.raises(bn.BeliefnetError, match=message):
            bn.evaluate(net, people, **options)


def test_what_if_gain_leaves_out_impossible_rows():
    net = bn.Network([bn.Node("a", ["x", "y"], [0.5, 0.5]), bn.Node("b", ["x", "y"], np.eye(2), ["a"])])
    assert bn.evaluate(net, {"a": ["x", "x"], "b": ["x", "y"]}).what_if_gain == {1: pytest.approx(1)}
    assert bn.evaluate(net, {"a": ["x"], "b": ["y"]}).what_if_gain == {}
