import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import beliefnet as bn

from support import CORPUS, known_network, needs_corpus


def changed(table, cells):
    table = table.clone()
    for cell, value in cells.items():
        table[cell] = value
    return table


def copies(count, fidelity):
    """A hidden fair bit, and columns that copy it."""
    table = [[fidelity, 1 - fidelity], [1 - fidelity, fidelity]]
    columns = [bn.Node(f"c{at}", ["on", "off"], table, ["bit"]) for at in range(count)]
    return bn.Network([bn.Node("bit", ["on", "off"], [0.5, 0.5], hidden=True), *columns])


@pytest.mark.parametrize("error_rate", [0.01, 0.05])
def test_probability_is_that_of_a_noisy_channel(error_rate):
    """The answer of a network in which each cell is a faulty reading of its node."""
    net, row = copies(4, 0.99), {"c0": "off", "c1": "on", "c2": "on", "c3": "on"}
    flips = [[1 - error_rate, error_rate], [error_rate, 1 - error_rate]]
    readings = [bn.Node(f"read {name}", ["on", "off"], flips, [name]) for name in row]
    exact = bn.query(bn.Network([*net, *readings]), {f"read {name}": cell for name, cell in row.items()})
    sheet = bn.audit(net, pl.DataFrame([row]), error_rate=error_rate)
    assert sheet.select("column", "value", "expected").rows() == [("c0", "off", "on")]
    assert sheet["probability"][0] == pytest.approx(exact["c0"].probabilities[0], abs=0.01)


def test_one_fault_is_listed_once_and_shares_its_probability():
    sheet = bn.audit(copies(2, 0.99999), {"c0": ["on", "on"], "c1": ["on", "off"]})
    assert sheet.select("row", "column", "contradicted_by").rows() == [(1, "c0", "c1=off")]
    assert sheet["probability"][0] == pytest.approx(0.5, abs=0.01)


def test_two_faults_in_an_impossible_row_are_both_found():
    sheet = bn.audit(copies(7, 1), {f"c{at}": ["off" if at in (2, 5) else "on"] for at in range(7)})
    assert sorted(sheet["column"]) == ["c2", "c5"]


def test_impossible_row():
    row = dict.fromkeys(known_network("asia").names, "no") | {"lung": "yes"}
    found = bn.audit(known_network("asia"), pl.DataFrame([row])).row(0, named=True)
    assert (found["column"], found["expected"], found["reason"]) == ("lung", "no", "impossible")
    assert found["contradicted_by"].startswith("either=no")


@pytest.mark.parametrize("learned_from_it", [False, True])
def test_each_kind_of_fault(learned_from_it, people, people_net):
    husband = people["role"].to_list().index("Husband", 100)
    faults = {(5, "age"): 390, (7, "sex"): "Mael", (9, "height"): 1.75, (husband, "sex"): "Female"}
    table = changed(people, faults)
    before = table.clone()
    net = bn.learn(table, method="tabu") if learned_from_it else people_net
    sheet = bn.audit(net, table, refit=learned_from_it)
    top = {(line["row"], line["column"]): line for line in sheet.head(4).to_dicts()}
    assert top.keys() == faults.keys()
    assert (top[5, "age"]["value"], top[5, "age"]["reason"], top[5, "age"]["id"]) == (
        "390",
        "out of range",
        "p5",
    )
    assert top[7, "sex"]["expected"] == "Male"
    assert top[7, "sex"]["reason"] == ("near-duplicate label" if learned_from_it else "unseen label")
    assert "role=Husband" in top[husband, "sex"]["contradicted_by"]
    assert (
        sheet["probability"].to_numpy().round(6).tolist()
        == sorted(sheet["probability"].to_numpy().round(6))[::-1]
    )
    assert_frame_equal(table, before)


def test_rare_labels_that_differ_on_purpose_are_no_slips():
    common, rare = ["type A", "10th", "BBB", "Female"], ["type B", "11th", "BBB-", "Male"]
    table = pl.DataFrame({"label": common * 500 + rare + ["Femael"], "other": ["x"] * 2005})
    sheet = bn.audit(bn.learn(table, method="tree"), table)
    assert sheet.select("value", "expected").rows() == [("Femael", "Female")]


def test_a_skewed_column_keeps_its_long_tail():
    rng = np.random.default_rng(1)
    table = pl.DataFrame({"income": rng.lognormal(0, 1, 5000), "pulse": rng.normal(70, 8, 5000)})
    table[3, "pulse"] = 170
    sheet = bn.audit(bn.learn(table, method="tree"), table)
    assert sheet.filter(pl.col("probability") > 0.9).select("row", "column").rows() == [(3, "pulse")]


def test_a_repeated_odd_value_is_one_line(people, people_net, small_batches):
    table = changed(people, {(row, "height"): -200 for row in range(0, 3000, 50)})
    sheet = bn.audit(people_net, table, refit=False).filter(value="-200")
    assert sheet.select("column", "times").rows() == [("height", 60)]


def test_refitting_finds_errors_that_the_network_has_learned(people):
    rows = np.random.default_rng(2).choice(3000, 40, replace=False).tolist()
    table = changed(
        people, {(row, "sex"): "Male" if people[row, "sex"] == "Female" else "Female" for row in rows}
    )
    net = bn.learn(table, method="tabu")

    def found(sheet):
        return len(sheet.filter(pl.col("row").is_in(rows), pl.col("probability") > 0.8, column="sex"))

    assert found(bn.audit(net, table)) > max(found(bn.audit(net, table, refit=False)), 25)
    assert_frame_equal(bn.audit(net, table.head(2000)), bn.audit(net, table.head(2000), refit=False))


def test_batches_make_no_difference(people, people_net, tmp_path, request):
    table = changed(people, {(2500, "age"): 390, (1700, "sex"): "Mael"})
    whole = bn.audit(people_net, table, top=15)
    request.getfixturevalue("small_batches")
    table.write_parquet(path := tmp_path / "people.parquet")
    assert_frame_equal(bn.audit(people_net, path, top=15, refit=True), whole)


def test_pandas_index_names_the_rows(people, people_net):
    frame = changed(people.head(20), {(5, "age"): 390}).to_pandas().set_index("id")
    assert bn.audit(people_net, frame).select("row", "id").row(0) == (5, "p5")
    assert bn.audit(
        copies(2, 0.9), pl.DataFrame({"c0": ["on"], "c1": ["on"]}).to_pandas().set_axis(["a"])
    ).is_empty()


@pytest.mark.parametrize("options", [{"error_rate": 0}, {"error_rate": "1%"}, {"top": 0}, {"refit": "no"}])
def test_refusals(options, people, people_net):
    with pytest.raises(bn.BeliefnetError, match="must be"):
        bn.audit(people_net, people, **options)


@needs_corpus
def test_bad_price_among_real_returns():
    returns = bn.returns(CORPUS / "tables" / "sp500_kaggle_2013_2018_close.csv.gz")
    sheet = bn.audit(bn.learn(returns, method="tree"), returns, top=50, refit=False)
    assert ("2016-05-19", "LNT") in sheet.select(pl.nth(1).cast(pl.String), "column").rows()
