import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import beliefnet as bn
from beliefnet import progress

from support import full_joint, known_network, random_network


def evidence_of(row):
    return {name: cell for name, cell in row.items() if cell is not None}


def probability(net, evidence):
    return full_joint(
        net, {name: np.array(net[name].states) == cell for name, cell in evidence.items()}
    ).sum()


@pytest.mark.parametrize("seed", range(8))
def test_rows_match_query_and_enumeration(seed, random_rows):
    net = random_network(seed, zeros=0.2 * (seed % 2))
    table = random_rows(net, seed)
    for row, scored in zip(
        table.iter_rows(named=True), bn.score(net, table).iter_rows(named=True), strict=True
    ):
        evidence = evidence_of(row)
        if probability(net, evidence) == 0:
            assert scored["log_loss"] == np.inf
            assert scored["information_gain"] in (-np.inf, None)
            named = dict(
                cell.split("=") for cell in scored["problem"].removeprefix("impossible: ").split(" with ")
            )
            assert named.items() <= evidence.items()
            assert probability(net, named) == 0
            assert all(probability(net, {k: v for k, v in named.items() if k != name}) > 0 for name in named)
            continue
        post = bn.query(net, evidence)
        assert scored["problem"] is None
        assert scored["log_loss"] == pytest.approx(-np.log2(probability(net, evidence)), abs=1e-9)
        for measure in ("log_loss", "straw_log_loss", "information_gain"):
            assert scored[measure] == pytest.approx(getattr(post, measure), abs=1e-9)
        if post.information_gain < -1e-6:
            support = post.support()
            named = [
                support[cell.split("=")[0]]
                for cell in (scored["conflicting_cells"] or "").split("; ")
                if cell
            ]
            assert named == pytest.approx(
                sorted(bits for bits in support.values() if bits < -1e-7)[:3], abs=1e-6
            )
        elif post.information_gain > -1e-12:
            assert scored["conflicting_cells"] is None


def test_raw_values_score_as_they_query(people, people_net):
    scores = bn.score(people_net, people.head(30))
    assert scores["id"].equals(people["id"].head(30))
    expected = [
        bn.query(people_net, evidence_of(row)).log_loss for row in people.head(30).drop("id").to_dicts()
    ]
    assert scores["log_loss"].to_list() == pytest.approx(expected)


def test_very_improbable_row_is_not_impossible():
    children = [bn.Node(f"c{at}", ["yes", "no"], [[0.9, 0.1], [0.1, 0.9]], ["root"]) for at in range(801)]
    net = bn.Network([bn.Node("root", ["yes", "no"], [0.5, 0.5], hidden=True), *children])
    row = {node.name: ["yes" if at < 401 else "no"] for at, node in enumerate(children)}
    assert bn.score(net, row)["log_loss"][0] == pytest.approx(1390.5725, abs=1e-4)
    assert bn.predict(net, row, "root")["P(root=yes)"][0] == pytest.approx(0.9)


def test_columns_match_by_name_and_pandas_keeps_its_index(people, people_net):
    frame = people.head(50).to_pandas().set_axis(np.arange(50)[::-1] // 2)
    scores = bn.score(people_net, frame[frame.columns[::-1]])
    assert isinstance(scores, pd.DataFrame)
    assert scores.index.equals(frame.index)
    assert scores["log_loss"].tolist() == pytest.approx(
        bn.score(people_net, people.head(50))["log_loss"].to_list()
    )


def test_unseen_label_is_flagged_and_counts_as_a_gap(people, people_net):
    rows = people.head(3).with_columns(sex=pl.Series(["Male", "Mael", None]))
    scores = bn.score(people_net, rows)
    assert scores["problem"].to_list() == [None, "unseen label 'Mael' in sex", None]
    assert scores["log_loss"][1] == bn.score(people_net, rows.with_columns(sex=None))["log_loss"][1]


def test_missing_column_is_reported(people, people_net):
    with pytest.warns(UserWarning, match="no column for 'height'") as caught:
        scores = bn.score(people_net, people.drop("height"))
    assert caught[0].filename == __file__
    assert_frame_equal(scores, bn.score(people_net, people.with_columns(height=None)))


def test_label_named_like_an_answer_is_kept():
    scores = bn.score(
        known_network("asia"), bn.sample(known_network("asia"), 2).with_columns(problem=pl.lit("none yet"))
    )
    assert scores.select("problem_given", "problem").row(0) == ("none yet", None)


@pytest.mark.parametrize(("source", "target"), [("csv", "parquet"), ("parquet", "csv")])
def test_files_stream_to_the_same_answers(source, target, people, people_net, tmp_path, small_batches):
    table = people.with_columns(people["sex"].clone().scatter(2900, "Mael"))
    getattr(table, f"write_{source}")(path := tmp_path / f"people.{source}")
    summary = bn.score(people_net, path, output=(output := tmp_path / f"scores.{target}"))
    expected = bn.score(people_net, table)
    written = pl.read_csv(output, schema=expected.schema) if target == "csv" else pl.read_parquet(output)
    assert_frame_equal(written, expected)
    assert (summary.problems.rows, summary.problems.unseen) == (3000, 1)
    assert summary.problems.examples.select("row", "id").rows() == [(2900, "p2900")]
    assert summary.figures["mean_log_loss"] == pytest.approx(expected["log_loss"].mean())


@pytest.mark.parametrize("name", ["scores.csv", "scores.parquet"])
def test_interrupted_run_leaves_the_old_file(name, people, people_net, tmp_path, small_batches):
    people.write_parquet(path := tmp_path / "people.parquet")
    (output := tmp_path / name).write_text("before")

    def interrupt(stage, done, total):
        if "so far" in stage:
            raise KeyboardInterrupt

    with progress.listening(interrupt), pytest.raises(KeyboardInterrupt):
        bn.score(people_net, path, output=output)
    assert output.read_text() == "before"
    assert set(tmp_path.iterdir()) == {path, output}


def test_refusals(people, people_net, tmp_path):
    people.write_csv(path := tmp_path / "people.csv")
    for call, message in [
        (lambda: bn.score(people_net, path, output=path), "also the input"),
        (lambda: bn.score(people_net, path, output=3), "must be a path"),
        (lambda: bn.score("net.json", path), "must be a Network"),
        (lambda: bn.score(people_net, people.clear()), "no rows"),
        (lambda: bn.score(people_net, {"other": [1]}), "No column"),
        (lambda: bn.score(people_net, path, heder=False), "no option"),
    ]:
        with pytest.raises(bn.BeliefnetError, match=message):
            call()
    assert_frame_equal(pl.read_csv(path), people)


def test_rows_that_the_reader_skips_are_reported(people, people_net, small_batches, tmp_path):
    lines = people.write_csv().splitlines()
    empty = "," * (people.width - 1)
    path = tmp_path / "people.csv"
    path.write_text("\n".join([*lines[:5], empty, *lines[5:2000], empty, *lines[2000:], empty, ""]))
    with pytest.warns(UserWarning, match="Skipped 2 rows with no cells"):
        assert bn.score(people_net, path)["id"].equals(people["id"])
    assert len(bn.evaluate(people_net, path, what_if=False).problems.skipped) == 1
