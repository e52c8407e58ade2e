import json
import re

import numpy as np
import polars as pl
import pytest

import beliefnet as bn
from beliefnet import views
from beliefnet.cli import main
from beliefnet.cli.sums import parse_sums

from support import CASES, case_evidence, known_network, random_network

ASIA = known_network("asia")


def opening(evidence, net=ASIA, **options):
    verdict = views.to_document(bn.explain(net, evidence, **options)).blocks[0]
    return " ".join([verdict.headline + ".", *verdict.sentences])


def test_a_rare_case_is_told_from_a_wrong_entry():
    assert "unusual case rather than a wrong entry: either = yes" in opening({"xray": "yes", "dysp": "no"})
    assert "tub = yes, stays improbable" in opening({"smoke": "no", "xray": "yes", "dysp": "no"})
    assert "No single unobserved state" in opening({"smoke": "no", "bronc": "yes", "dysp": "no"})


def test_a_conflict_with_no_clashing_pair_says_so():
    bits = [bn.Node(name, ["0", "1"], [0.5, 0.5]) for name in "ab"]
    xor = bn.Node("xor", ["0", "1"], [[[0.9, 0.1], [0.1, 0.9]], [[0.1, 0.9], [0.9, 0.1]]], ["a", "b"])
    said = opening({"a": "0", "b": "0", "xor": "1"}, bn.Network([*bits, xor]))
    assert "5 times less likely" in said
    assert "only in combination" in said


def test_the_opening_names_the_target_its_mover_and_what_to_observe():
    said = opening({"xray": "yes", "smoke": "yes"}, target="lung")
    assert said.startswith("The findings are consistent")
    assert "from 5.5% to 64.6%" in said
    assert "moves it most is xray = yes" in said
    assert "observe next is either" in said


def assert_renders(result):
    assert not re.search(r"\b(nan|None|inf)\b", views.to_text(result, full=True))
    assert views.to_html(result).rstrip().endswith("</html>")
    assert json.loads(views.to_json(result))


def test_every_kind_of_finding_reads_cleanly():
    for case in CASES[::2]:
        net, evidence = known_network(case["network"]), case_evidence(case)
        target = next((name for name in net.names if name not in evidence), None)
        assert_renders(bn.explain(net, evidence, target=target))


@pytest.mark.parametrize("seed", range(12))
def test_awkward_networks_read_cleanly(seed):
    net = random_network(seed, size=2 + seed % 6, zeros=0.5)
    if seed % 3 == 0:
        net = bn.Network(bn.Node(node.name, node.states, node.table, node.parents) for node in net)
    data = bn.sample(net, 80, seed=seed)
    evidence = dict(list(data.row(0, named=True).items())[: seed % 5])
    sums = {"score": {node.name: {node.states[0]: 1} for node in net}}
    assert_renders(bn.explain(net, evidence))
    assert_renders(bn.query(net, evidence, data=data, sums=sums))
    assert_renders(bn.forces(net))
    assert_renders(
        bn.drivers(net, net.names[0], net.names[1:] if seed % 2 else None, data=data, resamples=20)
    )


def test_names_stay_text(tmp_path):
    name, states = "<script>x</script>\x1b[2J", ["=1+1", "<b>"]
    net = bn.Network(
        [bn.Node(name, states, [0.4, 0.6]), bn.Node("=cmd", states, [[0.9, 0.1], [0.2, 0.8]], [name])]
    )
    checked = bn.query(net, {name: "<b>"}, data=bn.sample(net, 50), sums={name: {name: {"<b>": 1}}})
    for result in (bn.explain(net, {name: "<b>"}), bn.forces(net), bn.drivers(net, name), checked):
        assert "\x1b" not in str(result)
        assert "<script>x" not in views.to_html(result) + result._repr_html_()
        result.save(tmp_path / "out.csv")
        assert not re.search(r'(^|,)"?=', (tmp_path / "out.csv").read_text(), re.MULTILINE)


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    table = pl.DataFrame(rng.normal(size=(400, 1)) + rng.normal(size=(400, 4)), schema=["a1", "a2", "b", "y"])
    table.write_csv("rows.csv")
    bn.save(bn.learn(table, method="tree", bins=3), "net.json")
    bn.save(ASIA, "asia.json")

    def run(line):
        assert main(line.split()) == 0
        return capsys.readouterr().out

    return run


def test_the_shell_gives_what_python_does(shell):
    net = bn.load("net.json")
    explained = json.loads(shell("explain net.json a1:mean=1 a2:mean=-1 --target y --json"))
    expected = bn.explain(net, {"a1": bn.Mean(1), "a2": bn.Mean(-1)}, target="y")
    assert explained["findings"] == expected.findings.to_dicts()
    assert explained["target_effects"] == expected.target_effects.to_dicts()
    assert json.loads(shell("forces net.json --json"))["arcs"] == bn.forces(net).arcs.to_dicts()
    ranked = json.loads(shell("drivers net.json y --nodes a*,b --exclude a2 --data rows.csv --json"))
    assert ranked["drivers"] == bn.drivers(net, "y", ["a1", "b"], data="rows.csv").to_dicts()
    answer = json.loads(shell("query net.json a1=9 --sum mix=b:0.6,y:0.4 --data rows.csv --json"))
    post = bn.query(net, {"a1": 9}, sums={"b": 0.6, "y": 0.4}, data="rows.csv")
    assert answer["sums"]["mix"]["std"] == post.sums["sum"].std
    assert answer["nodes"]["b"]["in_data"]["mean"] == post.data["b"].mean


@pytest.mark.parametrize(
    "line",
    [
        "explain asia.json xray=yes dysp=no --target lung",
        "forces asia.json",
        "drivers net.json y --data rows.csv",
        "query net.json a1=9 --sum all --data rows.csv",
    ],
)
def test_each_report_is_written_as_a_page_a_table_and_a_figure(shell, tmp_path, line):
    for ending in ("html", "csv", "svg"):
        shell(f"{line} -o out.{ending}")
    assert "<svg" in (tmp_path / "out.html").read_text()
    assert pl.read_csv("out.csv").height > 2
    assert "</svg>" in (tmp_path / "out.svg").read_text()


def test_sums_as_typed(tmp_path):
    (weights := tmp_path / "weights.csv").write_text("ticker;mine;yours\nn0;60%;\nN1;40%;100%\n")
    typed = ["all", "pair=n0,n1", "n0:2,n1:-1", "score=n0=s1:2,n0=s2:3,n1=s0:1", str(weights)]
    sums = parse_sums(typed, net := known_network("random0"))
    assert sums["average"] == "all"
    assert sums["pair"] == ["n0", "n1"]
    assert sums["sum"] == {"n0": 2, "n1": -1}
    assert sums["score"] == {"n0": {"s1": 2, "s2": 3}, "n1": {"s0": 1}}
    assert (sums["mine"], sums["yours"]) == ({"n0": 0.6, "n1": 0.4}, {"n1": 1})
    weights.write_text("n0,0.6\nn1,0.4\n")
    for wrong, message in (
        ([str(weights)], "header"),
        (["p=n0,n9"], "no node 'n9'"),
        (["all", "n0"], "Two sums"),
    ):
        with pytest.raises(bn.BeliefnetError, match=message):
            parse_sums(wrong, net)


def test_the_opening_quotes_what_retracting_a_finding_gives():
    child = [[0.7, 0.2, 0.1], [0.2, 0.6, 0.2], [0.1, 0.2, 0.7]]
    a = bn.Node("a", list("lmh"), [0.3, 0.4, 0.3], values=[-1, 0, 1])
    net = bn.Network([a, bn.Node("b", list("lmh"), child, ["a"], values=[-1, 0, 1])])
    said = opening({"a": bn.Mean(0.5, fix="mean"), "b": bn.Mean(-0.5, fix="mean")}, net)
    assert "would put the mean of b at 0.300, not -0.500" in said


def test_findings_that_fit_equally_badly_share_the_blame():
    three = bn.Network(ASIA[name] for name in ("smoke", "bronc", "asia"))
    said = opening({"smoke": "yes", "bronc": "no", "asia": "no"}, three)
    assert "level with bronc" in said
    assert "starting with smoke and bronc" in said
