import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import beliefnet as bn

from support import full_joint, known_network, marginal, random_network


@pytest.mark.parametrize("seed", range(6))
def test_predictions_match_enumeration(seed, random_rows):
    net = random_network(seed, zeros=0.15 * (seed % 2))
    table, targets = random_rows(net, seed), ["n5", "n1"]
    for row, found in zip(table.to_dicts(), bn.predict(net, table, targets).to_dicts(), strict=True):
        seen = {
            name: np.array(net[name].states) == cell
            for name, cell in row.items()
            if cell and name not in targets
        }
        joint = full_joint(net, seen)
        if not joint.any():
            assert found.pop("problem").startswith("impossible")
            assert set(found.values()) == {None}
            continue
        for name in targets:
            expected = marginal(net, joint, name)
            assert [found[f"P({name}={state})"] for state in net[name].states] == pytest.approx(expected)
            assert found[name] == net[name].states[expected.argmax()]
            assert found[f"mean({name})"] == pytest.approx(expected @ net[name].values)


def test_by_default_it_predicts_the_columns_that_the_table_lacks(people, people_net, recwarn):
    assert_frame_equal(bn.predict(people_net, people.drop("sex")), bn.predict(people_net, people, "sex"))
    assert not recwarn


def test_fill_changes_only_gaps(people, people_net):
    filled = bn.predict(people_net, people, fill=True).drop("problem")
    assert filled.schema == people.schema
    assert not any(filled.null_count().row(0))
    for column in people:
        assert filled[column.name].filter(column.is_not_null()).equals(column.drop_nulls())
    for row, found in zip(people.head(150).drop("id").to_dicts(), filled.head(150).to_dicts(), strict=True):
        post = bn.query(people_net, {name: cell for name, cell in row.items() if cell is not None})
        assert found["weight"] == pytest.approx(row["weight"] or post["weight"].mean)
        assert found["age"] == (row["age"] or round(post["age"].mean))
        assert found["retired"] == post["retired"].states[post["retired"].probabilities.argmax()]


def test_fill_adds_a_missing_column(people, people_net):
    with pytest.warns(UserWarning, match="height"):
        filled = bn.predict(people_net, people.drop("height"), fill=True)
    assert np.corrcoef(filled["height"], people["height"])[0, 1] > 0.85


def test_fill_keeps_impossible_rows_and_unseen_labels_as_they_are():
    net = known_network("asia")
    table = (
        bn.sample(net, 2)
        .cast(pl.String)
        .with_columns(
            lung=pl.lit("yes"),
            either=pl.Series(["no", "yes"]),
            smoke=pl.Series(["yes", "pipe"]),
            xray=pl.lit(None, pl.String),
        )
    )
    filled = bn.predict(net, table, fill=True)
    assert filled.select("smoke", "xray", "problem").rows() == [
        ("yes", None, "impossible: lung=yes with either=no"),
        ("pipe", "yes", "unseen label 'pipe' in smoke"),
    ]


def test_filled_file_streams(people, people_net, tmp_path, small_batches):
    table = people.sort(
        "age", nulls_last=True
    )  # some batches have no gap in it, and the last has little else
    table.write_csv(path := tmp_path / "people.csv")
    summary = bn.predict(people_net, path, fill=True, output=tmp_path / "filled.parquet")
    assert_frame_equal(pl.read_parquet(tmp_path / "filled.parquet"), bn.predict(people_net, table, fill=True))
    assert summary.figures["filled"]["age"] == people["age"].null_count()


def test_refusals(people, people_net):
    for options, message in [
        ({}, "Name the columns"),
        ({"columns": "sexe"}, "no node 'sexe'"),
        ({"columns": 3}, "no node 3"),
        ({"columns": "sex", "fill": True}, "not both"),
        ({"fill": "yes"}, "True or False"),
    ]:
        with pytest.raises(bn.BeliefnetError, match=message):
            bn.predict(people_net, people, **options)
