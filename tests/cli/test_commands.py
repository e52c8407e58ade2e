import csv
import io
import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from lxml import html

import beliefnet as bn
from beliefnet.cli import VERBS
from beliefnet.cli.market import simulated_prices

from support import CASES, full_joint, known_network, marginal

ASIA = known_network("asia")
YES = [1, 0]


def typed(entry):
    """A known case's finding as a user would type it."""
    if "state" in entry:
        return f"{entry['node']}={entry['state']}".replace(" ", "_")
    if "mean" in entry:
        return f"{entry['node']}:mean={entry['mean']},method={entry['method']},fix={entry['fix']}"
    kind = "likelihood" if "likelihood" in entry else "probabilities"
    held = ",fix=probabilities" if entry.get("fixed") else ""
    return f"{entry['node']}:{kind}={','.join(map(str, entry[kind]))}{held}"


def test_every_known_case_typed_in_the_shell(shell):
    for name in {case["network"] for case in CASES}:
        bn.save(known_network(name), f"{name}.json")
    for case in CASES:
        answer = json.loads(
            shell(f"query {case['network']}.json {' '.join(map(typed, case['evidence']))} --json").out
        )
        assert answer["information_gain"] == pytest.approx(case["information_gain"], abs=1e-7)
        for name, expected in case["posterior"].items():
            assert answer["nodes"][name]["probabilities"] == pytest.approx(expected, abs=1e-7)


def test_query_shows_findings_then_what_moved_most(shell):
    out = shell("query asia.json xray=yes dysp=yes").out
    lung = marginal(ASIA, full_joint(ASIA, {"xray": YES, "dysp": YES}), "lung")[0]
    assert "The findings are consistent" in out
    assert "Negative Information Gain means" in out
    monitors = [
        line.split()[0] for line in out.split("Findings\n")[1].split("\n") if line[:3].count(" ") == 2
    ]
    assert monitors[:4] == ["xray", "dysp", "either", "lung"]
    assert f"{lung:.1%}" in out.split("  lung\n")[1].split("\n")[0]


def test_a_large_network_shows_a_few_nodes_unless_asked(shell):
    copy = [[0.9, 0.1], [0.1, 0.9]]
    links = [bn.Node(f"n{n}", ["lo", "hi"], copy, [f"n{n - 1}"], values=[0, 1]) for n in range(1, 30)]
    bn.save(bn.Network([bn.Node("n0", ["lo", "hi"], [0.5, 0.5]), *links]), "chain.json")
    brief = shell("query chain.json n0=hi").out
    assert "mean 0.900 (+0.400), sd 0.300" in brief
    assert "23 more nodes" in brief
    assert "n29" not in brief
    assert "n29" in shell("query chain.json n0=hi --all").out
    assert list(json.loads(shell("query chain.json --nodes n29,n3 n0=hi --json").out)["nodes"]) == [
        "n29",
        "n3",
    ]


def test_joint(shell):
    shell("query asia.json dysp=yes --joint lung,bronc -o joint.csv")
    expected = marginal(ASIA, full_joint(ASIA, {"dysp": YES}), "lung", "bronc")
    for lung, bronc, probability in pl.read_csv("joint.csv").rows():
        assert probability == pytest.approx(expected[ASIA["lung"].index(lung), ASIA["bronc"].index(bronc)])


def test_a_refused_scenario_does_not_stop_the_others(shell):
    bn.save_scenarios({"clash": {"tub": "yes", "either": "no"}, "plain": {"smoke": "yes"}}, "cases.json")
    result = shell("query asia.json xray=yes --scenarios cases.json --json -o answers.csv")
    answers = json.loads(result.out)
    assert result.status == 1
    assert "'clash'" in result.err
    assert "either" in answers["clash"]["error"]
    assert list(answers["plain"]["evidence"]) == ["smoke", "xray"]
    assert pl.read_csv("answers.csv")["scenario"].value_counts().sort("count").rows() == [
        ("clash", 1),
        ("plain", 16),
    ]


def test_most_probable(shell):
    answer = json.loads(shell("most-probable asia.json xray=yes dysp=yes --json").out)
    assert answer["probability"] == pytest.approx(0.366965, abs=1e-6)
    assert {name for name, state in answer["states"].items() if state == "no"} == {"asia", "tub"}
    assert "0.367" in shell("most-probable asia.json xray=yes dysp=yes").out


def test_a_pipe_gets_every_sampled_row(shell):
    out = shell("sample asia.json smoke=yes -n 3000 --seed 4").out
    assert pl.read_csv(io.StringIO(out)).rows() == bn.sample(ASIA, 3000, {"smoke": "yes"}, seed=4).rows()


def test_intervene_moves_only_descendants_and_saves_the_network(shell):
    assert "Forcing bronc moves 1 other node" in shell("intervene asia.json bronc=no").out
    shell("intervene asia.json bronc=no -o forced.json")
    assert bn.load("forced.json") == bn.intervene(ASIA, {"bronc": "no"})


def test_info_and_convert(shell):
    assert shell("convert asia.json asia.xdsl").status == 0
    size = json.loads(shell("info asia.xdsl --json").out)
    assert (size["nodes"], size["arcs"], size["parameters"]) == (8, 8, 18)
    assert "yes, no" in shell("info asia.json").out


def test_returns(shell):
    Path("prices.csv").write_text("date,A\n2024-01-02,100\n2024-01-03,110\n2024-01-04,99\n")
    assert shell("returns prices.csv -o returns.csv").status == 0
    assert pl.read_csv("returns.csv")["A"].to_list() == pytest.approx(np.log([1.1, 0.9]))


def test_advice_names_the_option_that_then_works(shell):
    Path("prices.csv").write_text("date;A;B\n2024-01-02;100;2,5\n2024-01-03;-200;5,0\n2024-01-04;99;2,5\n")
    assert "pass --missing -200" in shell("returns prices.csv").err
    for option in ("--missing -200", "--missing A=-200"):
        rows = json.loads(shell(f"returns prices.csv {option} --json").out)
        assert rows[0] == {"date": "2024-01-03", "A": None, "B": pytest.approx(np.log(2))}


@pytest.mark.parametrize("verb", ["query", "most-probable", "sample", "info"])
def test_labels_are_not_formulas_in_csv(shell, verb):
    bn.save(bn.Network([bn.Node("=1+1", ["@SUM(A1)", "+cmd"], [0.5, 0.5])]), "odd.json")
    assert shell(f"{verb} odd.json -o out.csv").status == 0
    cells = [cell for row in csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines()) for cell in row]
    assert any("=1+1" in cell for cell in cells)
    assert not [cell for cell in cells if cell.startswith(("=", "@", "+"))]


@pytest.mark.parametrize("verb", VERBS)
def test_every_verb_has_help(shell, verb):
    result = shell(f"{verb} --help")
    assert result.status == 0
    assert f"Usage: beliefnet {verb}" in result.out


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("quary asia.json", 2, "'query'"),
        ("query", 2, "NETWORK"),
        ("query asia.json --jsn", 2, "--jsn"),
        ("query asia.json --joint tub --nodes lung", 2, "--joint"),
        ("query missing.json", 1, "missing.json"),
        ("query asia.json smok=yes", 1, "'smoke'"),
        ("query asia.json tub=yes either=no", 1, "either"),
        ("query asia.json --memory lots", 1, "lots"),
        ("query asia.json -o report.docx", 1, ".html"),
        ("query asia.json -o nowhere/report.html", 1, "no folder"),
        ("query asia.json -o .", 1, "is a folder"),
        ("sample asia.json -n many", 2, "many"),
        ("sample asia.json -n -5", 1, "-5"),
        ("intervene asia.json", 2, "NODE=STATE"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(shell, line, status, message):
    result = shell(line)
    [error] = [line for line in result.err.splitlines() if "Compiling" not in line]
    assert (result.status, result.out) == (status, "")
    assert message in error
    assert [path.name for path in Path().iterdir()] == ["asia.json"]


@pytest.mark.parametrize(
    "line",
    [
        "query asia.json -o ./asia.json",
        "query asia.json -o link.json",
        "convert asia.json asia.json",
        "query asia.json --data table.csv -o table.csv",
        "query asia.json --sum table.csv -o table.csv",
        "returns table.csv -o table.csv",
        "demo --save-to .",
    ],
)
def test_an_output_never_overwrites_an_input(shell, line):
    Path("link.json").symlink_to("asia.json")
    for name in ("table.csv", "prices.csv"):
        Path(name).write_text("smoke\nyes\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = shell(line)
    assert result.status == 1
    assert "also an input" in result.err or "there already" in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_market_is_seeded_and_its_sectors_move_together():
    prices = simulated_prices(3)
    assert prices.equals(simulated_prices(3))
    assert not prices.equals(simulated_prices(4))
    correlations = np.corrcoef(np.diff(np.log(prices.drop("date").to_numpy()), axis=0).T)
    assert correlations[:25, :25].mean() > correlations[:25, 50:].mean() + 0.1


def test_demo(shell):
    result = shell("demo --save-to market")
    assert result.status == 0
    for text in (result.out, html.parse("beliefnet-demo.html").getroot().text_content()):
        for words in ("simulated", "Hard evidence", "target mean", "The findings conflict", "Bayes Factor"):
            assert words in text
    assert "OILA" in bn.load("market/market.json")
