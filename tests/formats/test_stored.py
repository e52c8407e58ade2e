"""Files that users have saved in version 1 keep opening whole. The stored files never change."""

from pathlib import Path

import beliefnet as bn
from beliefnet.model import Column

DATA = Path(__file__).parents[1] / "data"


def test_a_stored_network_opens_whole():
    net = bn.load(DATA / "network-v1.json")
    assert net.name == "café"
    assert net.learned == {
        "method": "tree",
        "options": {"bins": 3, "smoothing": None},
        "rows": 40,
        "summary": ["Read '-200' as missing, as asked."],
    }
    assert net.nodes == (
        bn.Node("season", ["quiet", "busy"], [0.25, 0.75], hidden=True),
        bn.Node(
            "net income",
            ["<=-0.5", "-0.5..2", ">2"],
            [[0.5, 0.25, 0.25], [0.125, 0.25, 0.625]],
            ["season"],
            values=[-1, 0.5, 3],
            cuts=[-0.5, 2],
            variances=[0.25, 0.5, 1],
            title="Net income (€)",
            position=[40, -20.5],
            column=Column(ordered=True, missing=("-200",), usual_range=(-2, 5.5)),
        ),
        bn.Node(
            "town",
            ["Oslo", "other"],
            [[[0.1, 0.9], [0.2, 0.8]], [[0.3, 0.7], [0.4, 0.6]], [[0.5, 0.5], [1, 0]]],
            ["net income", "season"],
            column=Column(aliases=(("Tromsø", "other"),)),
        ),
    )


def test_stored_scenarios_open_whole_and_in_order():
    expected = {
        "hard": {"town": "Oslo", "net income": 0.25},
        "sets": {"net income": bn.OneOf([">2", -1]), "town": bn.Not("other")},
        "likelihoods": {
            "season": bn.Likelihood([1, 0.5]),
            "town": bn.Likelihood({"Oslo": 0.25, "other": 1}),
            "net income": bn.Likelihood({-1: 1, 0: 0.5, 3: 0.25}),
        },
        "probabilities": {
            "season": bn.Probabilities([0.5, 0.5]),
            "town": bn.Probabilities({"Oslo": 0.4, "other": 0.6}, fixed=True),
        },
        "mean": {"net income": bn.Mean(1.5, method="shift", fix="mean")},
        "change": {"net income": bn.Mean(change=-0.5, method="binary", fix="probabilities")},
        "nothing": {},
    }
    found = bn.load_scenarios(DATA / "scenarios-v1.json")
    assert found == expected
    assert [(name, *found[name]) for name in found] == [(name, *expected[name]) for name in expected]
