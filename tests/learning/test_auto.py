"""The default method."""

import os
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from scipy.sparse.csgraph import connected_components

import beliefnet as bn
from beliefnet import progress

from support import CORPUS, needs_corpus


def factors(net):
    return [node for node in net if node.hidden]


def test_each_sector_gets_a_factor_named_after_it(market_network):
    sectors = ["bank", "oil", "drug", "chip"]
    assert {node.name for node in factors(market_network)} == {f"factor_{n}" for n in [*sectors, "all"]}
    for sector in sectors:
        members = {child for parent, child in market_network.arcs if parent == f"factor_{sector}"}
        assert {name for name in members if "factor" not in name} == {f"{sector}{i}" for i in range(6)}


def test_a_factor_is_ordered_and_in_its_members_unit(market_network):
    factor = market_network["factor_oil"]
    assert list(factor.values) == sorted(factor.values)
    answer = bn.query(market_network, {"factor_oil": "high"})
    members = np.mean([answer[f"oil{i}"].mean for i in range(6)])
    assert 0 < members == pytest.approx(factor.values[factor.index("high")], rel=0.02)


def test_what_if_answers_match_the_data_where_the_tree_fades(market, market_network):
    top = market_network["bank0"].cuts[-1]
    others = [name for name in market.columns if not name.startswith("bank")]
    in_data = market.filter(pl.col("bank0") > top).select(others).to_numpy().mean()

    def share(net):
        answer = bn.query(net, {"bank0": 1.0})
        return np.mean([answer[name].mean for name in others]) / in_data

    assert share(bn.learn(market, "tree")) < 0.3
    assert share(market_network) == pytest.approx(1, abs=0.2)


def test_the_summary_compares_with_the_tree(market_network):
    held_out, summary = (market_network.learned[key] for key in ("held_out", "summary"))
    assert held_out["information_gain"] > 1.3 * held_out["tree_information_gain"] > 0
    assert f"the tree's {held_out['tree_information_gain']:.2f}" in " ".join(summary)


def test_factors_can_be_turned_off(market):
    assert not factors(bn.learn(market, hidden=False))


def test_a_column_can_answer_to_two_factors(market):
    rng = np.random.default_rng(1)
    blend = market.select(pl.sum_horizontal("^(oil|chip).$")).to_series() / 6 + rng.normal(size=1000) / 100
    net = bn.learn(market.with_columns(blend=blend))
    for sector in ("oil", "chip"):
        rest = dict.fromkeys(market.columns, 0.0)
        answer = bn.query(net, rest | {name: 0.02 for name in rest if name.startswith(sector)})
        assert answer["blend"].mean > 0.01


def test_direct_arcs_join_what_the_factors_leave_out(market):
    echo = market["oil0"].abs() > 0.01
    labels = np.where(echo, "wild", np.where(market["oil0"] > 0, "up", "down"))
    net = bn.learn(market.with_columns(mood=labels))
    assert factors(net)
    assert bn.query(net, {"oil0": 0.05})["mood"].probabilities[net["mood"].index("wild")] > 0.95


def test_unordered_columns_get_latent_classes():
    rng = np.random.default_rng(0)
    kind = rng.integers(0, 4, 1500)
    shown = np.where(rng.random((12, 1500)) < 0.5, kind, rng.integers(0, 4, (12, 1500)))
    labels = [rng.permutation(["ash", "elm", "oak", "yew"]) for _ in shown]
    net = bn.learn(pl.DataFrame({f"q{i}": labels[i][line] for i, line in enumerate(shown)}))
    assert factors(net)
    assert all(node.values is None for node in factors(net))
    answer = bn.query(net, {"q0": labels[0][2]})
    agreement = [answer[f"q{i}"].probabilities[net[f"q{i}"].index(labels[i][2])] for i in range(1, 12)]
    assert np.mean(agreement) == pytest.approx(0.625**2 + 3 * 0.125**2, abs=0.03)


@pytest.mark.parametrize("rows", [100, 2000])
def test_coin_flips_give_no_factors_and_almost_no_arcs(rows):
    net = bn.learn(pl.DataFrame(np.random.default_rng(0).integers(0, 2, (rows, 200))))
    assert not factors(net)
    assert len(net.arcs) <= 10


def test_the_same_data_gives_the_same_file_on_any_number_of_threads(market, tmp_path):
    market.with_columns(pl.when(pl.col("oil0") > 0).then("oil1")).write_parquet(tmp_path / "in.parquet")
    for threads in "13":
        names = ("NUMBA_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS", "PYTHONHASHSEED")
        command = [sys.executable, "-m", "beliefnet", "learn", "in.parquet", "-o", f"{threads}.json"]
        subprocess.run(command, cwd=tmp_path, env=os.environ | dict.fromkeys(names, threads), check=True)
    assert (tmp_path / "1.json").read_bytes() == (tmp_path / "3.json").read_bytes()


def test_it_reports_progress(collider):
    stages = set()
    with progress.listening(lambda stage, done, total: stages.add(stage)):
        bn.learn(collider)
    assert {"Comparing the columns", "Searching for arcs", "Looking for hidden factors"} <= stages


@pytest.mark.parametrize("method", ["tree", "tabu", "auto"])
@pytest.mark.parametrize("seed", range(12))
def test_awkward_little_tables_give_a_network_that_allows_their_rows(method, seed):
    rng = np.random.default_rng(seed)
    rows, shared = [1, 2, 7, 21, 40, 120][seed % 6], rng.integers(0, 3, 120)
    columns = {
        "first": shared,
        "twin": shared,
        "same": shared * 0,
        "rare": np.arange(120) == 0,
        "x": rng.random(120),
    }
    frame = pl.DataFrame(columns)[:rows, : 5 if seed % 4 else 1]
    if seed % 2:
        frame = frame.with_columns(
            pl.when(pl.Series((rng.random(rows) < 0.6) | (np.arange(rows) == 0))).then(name)
            for name in frame.columns
        )
    net = bn.learn(frame, method, smoothing=[None, 0, 2][seed % 3])
    assert np.isfinite(bn.score(net, frame)["log_loss"].to_numpy()).all()


@needs_corpus
@pytest.mark.parametrize("survey", ["survey_bank_satisfaction.csv", "survey_mobile_ecsi.csv"])
def test_a_small_survey_gives_a_connected_network_that_beats_the_tree(survey):
    net = bn.learn(CORPUS / "tables" / survey)
    links = [[parent in node.parents for parent in net.names] for node in net]
    assert connected_components(np.array(links), directed=False)[0] == 1
    assert (
        net.learned["held_out"]["information_gain"] > 1.1 * net.learned["held_out"]["tree_information_gain"]
    )
