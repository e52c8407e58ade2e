import pytest

import beliefnet as bn
from beliefnet.cli import main


@pytest.fixture
def folder(market, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    market[:, :6].rename({"bank5": "ratio 1:2"}).write_csv("in.csv")
    return tmp_path


def test_learn_passes_on_its_options_and_fit_keeps_the_structure(folder, capsys):
    options = "--method tabu --bins 3 --bins bank1=2 --cuts bank2=-0.01,0.01,0.02 --ignore bank3,bank4"
    arcs = ["--required", "ratio 1:2:bank0", "--tier", "bank2", "--tier", "bank0,bank1"]
    assert main(["learn", "in.csv", *options.split(), *arcs, "--budget", "inf", "-o", "net.json"]) == 0
    assert "by tabu search" in " ".join(capsys.readouterr().out.split())
    net = bn.load("net.json")
    assert {node.name: len(node.states) for node in net} == {
        "bank0": 3,
        "bank1": 2,
        "bank2": 4,
        "ratio 1:2": 3,
    }
    assert ("ratio 1:2", "bank0") in net.arcs
    assert not {"bank0", "bank1"} & set(net["bank2"].parents)

    assert main(["fit", "net.json", "in.csv", "--smoothing", "0", "-o", "new.json"]) == 0
    assert bn.load("new.json") == bn.fit(net, "in.csv", smoothing=0) != net


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--bins many", "whole number"),
        ("--required bank0", "PARENT:CHILD"),
        ("--forbidden bank0:bonk1", "'bank1'"),
        ("-o net.csv", ".json"),
        ("-o net.dne", ".json"),
    ],
)
def test_mistakes_get_a_message_and_write_nothing(folder, capsys, arguments, message):
    assert main(["learn", "in.csv", *arguments.split()]) != 0
    assert message in capsys.readouterr().err
    assert [path.name for path in folder.iterdir()] == ["in.csv"]
