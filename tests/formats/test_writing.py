"""Every writer gives back the network it was given, and says what other programs will not see."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

import beliefnet as bn
from beliefnet.model import Column

from support import known_network, random_network

EXPORTS = ["bif", "net", "xdsl", "xmlbif"]
WORDS = [
    *(
        "net income",
        "温度",
        "BRK.B",
        "BRK_B",
        "brk_b",
        "(1,5]",
        "<=-0.009",
        "a&b",
        "é",
        "0",
        "table",
        "node ",
    ),
    *(
        '"',
        "\\",
        "//",
        "/*",
        "%",
        ";",
        "{",
        "}",
        "|",
        "=",
        " ",
        "\n",
        "\r",
        "\t",
        "\0",
        "\ud800",
        "]]>",
        "\xa0",
    ),
]


def labels(rng, count):
    found = {}
    while len(found) < count:
        found["".join(rng.choices(WORDS, k=rng.randint(1, 2))) * rng.choice([1] * 30 + [400])] = None
    return list(found)


def decorated(seed):
    """A random network with awkward labels and every optional field."""
    rng, plain = random.Random(seed), random_network(seed, zeros=0.2)
    names = dict(zip(plain.names, labels(rng, len(plain)), strict=True))
    column = Column(aliases=(("A", "a"),), missing=("-200",), usual_range=(-0.1, 7.0))
    nodes = []
    for node in plain:
        count = len(node.states)
        optional = {
            "states": labels(rng, count),
            "cuts": sorted(rng.random() for _ in range(count - 1)),
            "variances": [rng.random() for _ in range(count)],
            "hidden": True,
            "title": rng.choice([*labels(rng, 3), names[node.name], ""]),
            "position": (rng.uniform(-500, 500), rng.randrange(500)),
            "column": rng.choice([column, Column()]),
        }
        chosen = {key: value for key, value in optional.items() if rng.random() < 0.6}
        nodes.append(replace(node, name=names[node.name], parents=map(names.get, node.parents), **chosen))
    return bn.Network(nodes, name=labels(rng, 1)[0], learned={"method": "tree", "summary": ["é"], "rows": 3})


@pytest.mark.parametrize("extension", ["json", "json.gz", *EXPORTS])
def test_round_trip(extension, tmp_path):
    for seed in range(40):
        bn.save(net := decorated(seed), path := tmp_path / f"net.{extension}")
        copy = bn.load(path)
        assert copy == net, seed
        if "json" in extension:
            assert (copy.name, copy.learned) == (net.name, net.learned)


@pytest.mark.parametrize("extension", ["json", "json.gz", *EXPORTS])
def test_the_same_network_gives_the_same_bytes(extension, tmp_path):
    bn.save(decorated(0), first := tmp_path / f"first.{extension}")
    bn.save(decorated(0), second := tmp_path / f"second.{extension}")
    assert first.read_bytes() == second.read_bytes()


def test_version_one_of_the_json_format(tmp_path):
    sample = Path(__file__).parent / "files" / "garden.json"
    assert bn.save(bn.load(sample), path := tmp_path / "net.json") == ()
    assert path.read_text("utf-8") == sample.read_text("utf-8")


@pytest.mark.parametrize("extension", EXPORTS)
def test_a_plain_network_needs_no_notes(extension, tmp_path):
    plain = bn.Network(
        [bn.Node(node.name, node.states, node.table, node.parents) for node in known_network("asia")]
    )
    assert bn.save(plain, tmp_path / f"asia.{extension}") == ()


def binned():
    node = bn.Node("BRK.B", ["<=-0.009", ">-0.009"], [0.4, 0.6], values=[-0.02, 0.01], cuts=[-0.009])
    return bn.Network([node], learned={"method": "tree"})


def test_notes_say_what_did_not_fit(tmp_path):
    names, states, extras, learned = bn.save(binned(), tmp_path / "net.bif")
    assert "'BRK_B' for 'BRK.B'" in names
    assert "'le_m0_009' for '<=-0.009'" in states
    assert "state values, the cuts between bins" in extras
    assert "how the network was learned" in learned


def test_edits_made_elsewhere_win_over_the_property(tmp_path):
    bn.save(binned(), path := tmp_path / "net.xdsl")
    text = path.read_text()
    path.write_text(text.replace("le_m0_009", "down"))
    node = bn.load(path)["BRK.B"]
    assert (node.states[0], node.values, node.cuts) == ("down", None, None)
    path.write_text(text.replace("BRK_B", "Berkshire"))
    assert bn.load(path)["Berkshire"].cuts == (-0.009,)


def test_xdsl_lists_parents_first(tmp_path):
    bn.save(net := random_network(3), path := tmp_path / "net.xdsl")
    text = path.read_text()
    assert all(
        text.index(f'<cpt id="{parent}"') < text.index(f'<cpt id="{child}"') for parent, child in net.arcs
    )


def test_a_failed_save_leaves_the_old_file(tmp_path):
    (path := tmp_path / "net.json").write_text("old")
    with pytest.raises(bn.FormatError, match="Cannot write this as JSON"):
        bn.save(bn.Network(binned().nodes, learned={"when": object()}), path)
    assert [(found, found.read_text()) for found in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.parametrize(
    ("name", "message"), [("net.dne", "end its name in"), ("no/net.json", "Cannot write")]
)
def test_places_that_cannot_be_saved_to(name, message, tmp_path):
    with pytest.raises(bn.FormatError, match=message):
        bn.save(binned(), tmp_path / name)


def test_swapped_arguments():
    with pytest.raises(bn.FormatError, match="a network, then a path"):
        bn.save("net.json", binned())
