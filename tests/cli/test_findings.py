import numpy as np
import pytest

import beliefnet as bn
from beliefnet.cli.findings import parse_findings, parse_names, parse_weights


def node(name, states, **extras):
    return bn.Node(name, states, np.ones(len(states)) / len(states), **extras)


NET = bn.Network(
    [
        node("smoke", ["yes", "no"]),
        node("JNJ", ["<=-0.01", "(-0.01,0.01]", ">0.01"], values=[-0.02, 0, 0.02], cuts=[-0.01, 0.01]),
        node("rating", ["5", "3", "1"], values=[5, 3, 1]),
        node("net income", ["very low", "a&b", "x=y", "12:30", "A", "a", "1,000"]),
        node("a:b=c", ["yes", "no"]),
        node("温度", ["低", "高"]),
        node("city, state", ["yes", "no"]),
        node("k", ["1=2", "z"]),
        node("k=1", ["2", "3"]),
    ]
)


@pytest.mark.parametrize(
    ("argument", "name", "finding"),
    [
        ("smoke=yes", "smoke", "yes"),
        ("SMOKE=Yes", "smoke", "yes"),
        ("smoke=yes,no", "smoke", bn.OneOf("yes", "no")),
        ("smoke:not=yes", "smoke", bn.Not("yes")),
        ("smoke!=yes", "smoke", bn.Not("yes")),
        ("smoke:likelihood=0.8,0.2", "smoke", bn.Likelihood([0.8, 0.2])),
        ("smoke:likelihood=no:3,yes:1", "smoke", bn.Likelihood({"no": 3, "yes": 1})),
        ("smoke:probabilities=70%,30%", "smoke", bn.Probabilities([0.7, 0.3])),
        ("smoke:probabilities=no:1,fix=probabilities", "smoke", bn.Probabilities({"no": 1}, fixed=True)),
        ("JNJ=-0.02", "JNJ", -0.02),
        ("JNJ=<=-0.01", "JNJ", "<=-0.01"),
        ("JNJ=(-0.01,0.01],>0.01", "JNJ", bn.OneOf("(-0.01,0.01]", ">0.01")),
        ("JNJ=-0.02,0.02", "JNJ", bn.OneOf(-0.02, 0.02)),
        ("JNJ:likelihood=(-0.01,0.01]:1,0.5:2", "JNJ", bn.Likelihood({"(-0.01,0.01]": 1, 0.5: 2})),
        ("JNJ:mean=1.5%", "JNJ", bn.Mean(0.015)),
        ("JNJ:mean=-0.015,fix=mean", "JNJ", bn.Mean(-0.015, fix="mean")),
        ("JNJ:mean=0,fix=probabilities,method=binary", "JNJ", bn.Mean(0, "binary", "probabilities")),
        ("JNJ:change=+1e-3,method=shift", "JNJ", bn.Mean(change=0.001, method="shift")),
        ("rating=1", "rating", "1"),
        ("rating=1.0", "rating", 1.0),
        ("rating=3,5", "rating", bn.OneOf("3", "5")),
        ("net_income=very_low", "net income", "very low"),
        ("net income=x=y", "net income", "x=y"),
        ("net_income=a", "net income", "a"),
        ("net_income=1,000,A", "net income", bn.OneOf("1,000", "A")),
        ("net_income:likelihood=12:30:1,a&b:2", "net income", bn.Likelihood({"12:30": 1, "a&b": 2})),
        ("a:b=c=no", "a:b=c", "no"),
        ("a:b=c:not=no", "a:b=c", bn.Not("no")),
        ("温度=高", "温度", "高"),
        ("k=1=3", "k=1", "3"),
    ],
)
def test_each_way_to_type_a_finding(argument, name, finding):
    assert parse_findings(NET, [argument]) == {name: finding}


def test_findings_keep_their_order():
    assert list(parse_findings(NET, ["rating=1", "smoke=no", "JNJ:mean=0"])) == ["rating", "smoke", "JNJ"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("smoke", "not a finding"),
        ("smok=yes", "no node 'smok'.*'smoke'"),
        ("smoke=maybe", "no state 'maybe'.*'yes', 'no'"),
        ("smoke=0", "no state '0'"),
        ("smoke=", "no state ''"),
        ("smoke=yes smoke=no", "two findings"),
        ("JNJ=nan", "no state"),
        ("JNJ=0,015", "one number or several"),
        ("JNJ=1,234.5", "one number or several"),
        ("JNJ:mean=0,015", "decimal point"),
        ("JNJ:mean=inf", "not a number"),
        ("JNJ:maen=0", "no kind.*'mean'"),
        ("JNJ:mean=0,fix=all", "Cannot fix"),
        ("JNJ:mean=0,fixed", "fix="),
        ("JNJ:mean=0,fix=mean,fix=probabilities", "does not belong"),
        ("smoke:likelihood=1,2,fix=mean", "no options"),
        ("smoke:likelihood=yes:1,yes:2", "two weights"),
        ("smoke:likelihood=yes:1,no", "no weight"),
        ("smoke:probabilities=0.7,0.7", "sum to 1"),
        ("smoke:probabilities=0.7,0.3,fix=mean", "fix=probabilities"),
        ("k=1=2", "could be a finding on 'k' or 'k=1'"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(bn.EvidenceError, match=message):
        parse_findings(NET, arguments.split())


def test_lists_of_names_may_hold_commas():
    assert parse_names(NET, ["jnj,city,_state", "smoke,JNJ"]) == ["JNJ", "city, state", "smoke"]
    assert parse_weights(NET, "city, state:-1,a:b=c:40%") == {"city, state": -1, "a:b=c": 0.4}
