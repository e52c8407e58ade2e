"""Ties, cancellations and degenerate networks, where a report could say something untrue."""

import json

import polars as pl
import pytest

import beliefnet as bn
from beliefnet import views
from beliefnet.cli import main
from beliefnet.cli.sums import parse_sums
from beliefnet.views.blocks import Graph, Verdict

from support import known_network

ASIA = known_network("asia")
YES_NO, AGREES = ["yes", "no"], [[0.9, 0.1], [0.1, 0.9]]


def said(result):
    verdicts = (block for block in views.to_document(result).blocks if isinstance(block, Verdict))
    return " ".join(text for verdict in verdicts for text in (verdict.headline, *verdict.sentences))


def star(children):
    leaves = (bn.Node(f"c{i}", YES_NO, AGREES, ["root"]) for i in range(children))
    return bn.Network([bn.Node("root", YES_NO, [0.5, 0.5]), *leaves])


def test_findings_on_nodes_that_cannot_vary():
    net = bn.Network([bn.Node("a", ["only"], [1]), bn.Node("b", ["only"], [1])])
    assert bn.explain(net, {"a": "only", "b": "only"}).pairs.is_empty()


def test_a_mean_that_stays_is_not_said_to_move():
    spread = bn.Node("y", list("lmh"), [[0.4, 0.2, 0.4], [0.1, 0.8, 0.1]], ["x"], values=[-1, 0, 1])
    net = bn.Network([bn.Node("x", YES_NO, [0.5, 0.5]), spread])
    assert "probability of m rises from 50.0% to 80.0%" in said(bn.explain(net, {"x": "no"}, target="y"))


def test_ties_are_owned_up_to():
    evidence = dict.fromkeys(["c0", "c1", "c2"], "yes")
    assert "most is c0 = yes, level with c1 and c2" in said(bn.explain(star(3), evidence, target="root"))
    assert "level with root → c1" in said(bn.forces(star(2)))
    assert "about root, level with c1." in said(bn.drivers(star(2), "root"))


def test_minute_probabilities_are_told_apart():
    rare = bn.Node("b", YES_NO, [[1e-60, 1], [1e-20, 1]], ["a"])
    net = bn.Network([bn.Node("a", YES_NO, [0.5, 0.5]), rare])
    assert "1e-60, against 5e-21" in said(bn.explain(net, {"a": "yes", "b": "yes"}))


def test_the_largest_effect_is_the_node_that_moved_most():
    scattered = bn.Node("many", list("abcd"), [[0.45, 0.45, 0.05, 0.05], [0.05, 0.05, 0.45, 0.45]], ["x"])
    two = bn.Node("two", YES_NO, [[0.8, 0.2], [0.2, 0.8]], ["x"])
    net = bn.Network([bn.Node("x", YES_NO, [0.5, 0.5]), two, scattered])
    assert "largest effect is on many" in said(bn.explain(net, {"x": "yes"}))


def test_query_and_explain_give_the_same_headline_and_the_sign():
    for evidence in ({"asia": "yes", "xray": "no"}, {"smoke": "yes", "dysp": "yes"}):
        first, second = (views.to_document(verb(ASIA, evidence)).blocks[0] for verb in (bn.query, bn.explain))
        assert first.headline == second.headline
    for verb in (bn.query, bn.explain):
        result = verb(ASIA, {"xray": "yes"})
        assert "negative Information Gain" in said(result)
        assert "conflict" in json.loads(views.to_json(result))["sign"]


def test_only_events_have_a_joint_probability():
    assert "Joint probability" in str(bn.query(ASIA, {"smoke": bn.Not("no")}))
    assert "Joint probability" not in str(bn.query(ASIA, {"smoke": bn.Probabilities([0.9, 0.1])}))


def test_retracting_a_finding_gives_the_whole_query():
    report = bn.explain(ASIA, {"xray": "yes", "dysp": "no"})
    assert report.without("dysp").to_frame().equals(bn.query(ASIA, {"xray": "yes"}).to_frame())
    with pytest.raises(bn.EvidenceError, match="no finding on 'lung'"):
        report.without("lung")


def test_the_graph_holds_the_target():
    blocks = views.to_document(bn.explain(star(80), {"c0": "yes"}, target="c79")).blocks
    assert "c79" in next(block for block in blocks if isinstance(block, Graph)).nodes


def test_arcs_without_force_have_no_strongest():
    net = bn.Network([bn.Node("a", YES_NO, [0.5, 0.5]), bn.Node("b", YES_NO, [[0.3, 0.7]] * 2, ["a"])])
    assert said(bn.forces(net)).startswith("No arc has any force")


def test_drivers_speak_only_of_the_nodes_ranked():
    assert said(bn.drivers(ASIA, "dysp", exclude="bronc")).startswith("Of the nodes ranked, smoke")
    assert "no ranked node" in said(bn.drivers(ASIA, "smoke", ["asia"], exclude=None))


def test_an_effect_that_shows_only_when_the_others_are_held():
    # x lowers y by 0.4 but goes with z, which raises it by 0.5: in total, nothing.
    y = [[[0.55, 0.45], [0.05, 0.95]], [[0.95, 0.05], [0.45, 0.55]]]
    nodes = [bn.Node("x", YES_NO, [0.5, 0.5]), bn.Node("z", YES_NO, AGREES, ["x"])]
    net = bn.Network([*nodes, bn.Node("y", YES_NO, y, ["x", "z"])])
    ranked = bn.drivers(net, "y", ["x", "z"])
    assert ranked.filter(node="x").select("total_effect", "held_effect").row(0) == pytest.approx((0, -0.4))
    assert "z = yes has the strongest effect: +50 percentage points" in said(ranked)


def test_a_missing_column_gets_no_interval():
    data = bn.sample(ASIA, 300)
    ranked = bn.drivers(ASIA, "dysp", data=data.drop("bronc"), resamples=20)
    assert ranked.filter(pl.col("rank_low").is_null())["node"].to_list() == ["bronc"]
    with pytest.raises(bn.DataError, match="column for the target"):
        bn.drivers(ASIA, "dysp", data=data.drop("dysp"))


def test_points_need_no_name():
    total = bn.query(ASIA, sums={"lung": {"yes": 3}, "tub": {"yes": 2}}).sums["sum"]
    assert total.mean == pytest.approx(3 * 0.055 + 2 * 0.0104)
    assert "lung" in bn.query(ASIA, sums={"lung": {"tub": {"yes": 2}}}).sums


def test_the_shell_spells_names_and_states_one_way(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    income = bn.Node("net income", ["<=0", ">0"], [0.4, 0.6], values=[-2, 3], cuts=[0])
    others = (bn.Node(name, ["Yes", "No, never"], AGREES, ["net income"]) for name in ("a=b", "scenario"))
    bn.save(net := bn.Network([income, *others]), "net.json")
    bn.save_scenarios({"loss": {"net income": -1}}, "scenarios.json")

    def run(line):
        assert main([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    assert run("drivers net.json net_income --state 7")["state"] == ">0"
    assert run("drivers net.json scenario --state yes")["state"] == "Yes"
    assert list(run("query net.json --nodes NET_*,a*")["nodes"]) == ["net income", "a=b"]
    assert run("most_probable net.json")["states"]["net income"] == ">0"
    run("query net.json --joint scenario --scenarios scenarios.json -o joint.csv")
    assert pl.read_csv("joint.csv").columns == ["scenario name", "scenario", "probability"]
    assert parse_sums(["s=a=b=no,_never:2,net_income=5:1"], net) == {
        "s": {"a=b": {"No, never": 2}, "net income": {5: 1}}
    }
