"""Evidence files."""

import random

import numpy as np
import pytest

import beliefnet as bn
from beliefnet.formats.scenarios import dump_scenarios, finding_from_json, parse_scenarios

LINE = "?JNJ?:m{0.015};?KMB?:p{down:0.6;up:0.4};?PG?:up;?CL?:l{down:1;up:0.5}//name"
EVERY_KIND = {
    "label": "1",
    "number": 1,
    "truth": True,
    "温度": np.float32(0.5),
    "one": bn.OneOf(["a", 2.5]),
    "not": bn.Not("a"),
    "list": bn.Likelihood([1, 0.1]),
    "by label": bn.Probabilities({"1": 0.25, "b": 0.75}, fixed=True),
    "by number": bn.Probabilities({1: 0.25, "b": 0.75}),
    "mean": bn.Mean(0, method="shift", fix="mean"),
    "change": bn.Mean(change=np.float64(-0.1)),
}


def test_json_keeps_every_finding_and_the_order(tmp_path):
    bn.save_scenarios(scenarios := {"z": EVERY_KIND, "none": {}}, path := tmp_path / "what.json")
    loaded = bn.load_scenarios(path)
    assert loaded == scenarios
    assert (list(loaded), list(loaded["z"])) == (["z", "none"], list(EVERY_KIND))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_scenario_lines(encoding, tmp_path):
    text = f"{LINE}\r\n\r\n// a comment\r\n ?Smoker?? : très bon ; ?age?:40.5;\r\n?a?:<=5//name\r\n"
    (path := tmp_path / "what.txt").write_bytes(text.encode(encoding))
    assert bn.load_scenarios(path) == {
        "name": {
            "JNJ": bn.Mean(0.015),
            "KMB": bn.Probabilities({"down": 0.6, "up": 0.4}, fixed=True),
            "PG": "up",
            "CL": bn.Likelihood({"down": 1, "up": 0.5}),
        },
        "Scenario 2": {"Smoker?": "très bon", "age": 40.5},
        "name (2)": {"a": "<=5"},
    }


def test_a_label_wins_over_a_number_when_the_network_is_known():
    net = bn.Network([bn.Node("grade", ["1", "2"], [0.5, 0.5], values=[2, 1])])
    assert parse_scenarios("?grade?:1//a\n?grade?:1.5//b", net) == {"a": {"grade": "1"}, "b": {"grade": 1.5}}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("JNJ=up", "Expected a finding"),
        ("?a?:x ?b?:y", "Expected a finding"),
        ("?a?:p{x:1", "Expected a finding"),
        ("?a?:m{0,5}", "Expected a number"),
        ("?a?:q{1}", "not a kind of finding"),
        ("?a?:p{x:0.5;y:0.1}", "sum to 1"),
        ("?a?:l{x:1;x:2}", "given twice"),
        ("?a?:x;?a?:y", "two findings"),
    ],
)
def test_bad_lines(line, message):
    with pytest.raises(bn.FormatError, match=f"Line 2: .*{message}"):
        parse_scenarios(f"{LINE}\n{line}")


@pytest.mark.parametrize(
    "value",
    [
        *(None, [], {}, {"maen": 1}, {"mean": 1, "change": 1}, {"mean": "1"}, {"mean": 10**400}),
        *({"mean": 1, "fix": []}, {"not": [[]]}, {"likelihood": 3}, {"likelihood": [[[], 1]]}),
        {"probabilities": [1], "fixed": "no"},
    ],
)
def test_bad_findings(value):
    with pytest.raises(bn.BeliefnetError):
        finding_from_json(value)


def test_evidence_without_a_scenario_name_is_not_saved(tmp_path):
    with pytest.raises(bn.FormatError, match="each scenario's name"):
        bn.save_scenarios({"smoke": "yes"}, tmp_path / "what.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("text", [LINE, dump_scenarios({"all": EVERY_KIND})], ids=["lines", "json"])
def test_damaged_text_raises_only_format_errors(text):
    rng, refused = random.Random(0), 0
    for _ in range(500):
        start = rng.randrange(len(text))
        try:
            parse_scenarios(text[:start] + rng.choice(text) + text[start + rng.randrange(6) :])
        except bn.FormatError:
            refused += 1
    assert refused > 100
