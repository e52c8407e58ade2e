"""pyAgrum and pgmpy read what beliefnet writes, and beliefnet reads what they write."""

import numpy as np
import pytest

import beliefnet as bn

from support import known_network, random_network

NAMES = [
    "net income",
    "温度",
    "BRK.B",
    "brk_b",
    "node",
    "a_node",
    "table",
    "vegetable2",
    "1st",
    'say "x"; y=1',
]
STATES = ["(1,5]", "<=-0.009", "a&b", "très bon", "0", "default", "50%", "a//b", "-1"]


def awkward():
    """Children come before their parents, and no label is a plain word."""
    rng = np.random.default_rng(0)
    states = {name: np.roll(STATES, k)[: 2 + k % 3].tolist() for k, name in enumerate(NAMES)}
    nodes = []
    for k, name in enumerate(NAMES):
        parents = NAMES[k + 1 : k + 3]
        table = rng.dirichlet(np.ones(len(states[name])), [len(states[parent]) for parent in parents])
        title = [None, "A node title", "x = y; 100% {温} // z"][k % 3]
        values = range(len(states[name]))
        nodes.append(bn.Node(name, states[name], table, parents, values, title=title, position=(k, -2.5 * k)))
    return bn.Network(nodes, name="variable probability net")


NETWORKS = {"asia": known_network("asia"), "random": random_network(1, min_states=2), "awkward": awkward()}


def as_others_see_it(net, path):
    """The tables under the names and labels that are in the file."""
    bn.save(net, path)
    plain = path.with_stem("plain")
    plain.write_text(path.read_text("utf-8").replace("beliefnet", "ignored"), "utf-8")
    seen = bn.load(plain)
    assert sorted(node.table.tobytes() for node in seen) == sorted(node.table.tobytes() for node in net)
    return seen


@pytest.mark.parametrize("name", NETWORKS)
@pytest.mark.parametrize("extension", ["bif", "net", "bifxml"])
def test_pyagrum_reads_exports(name, extension, tmp_path):
    gum = pytest.importorskip("pyagrum")
    seen = as_others_see_it(NETWORKS[name], path := tmp_path / f"export.{extension}")
    theirs = gum.loadBN(str(path))
    assert theirs.names() == set(seen.names)
    for node in seen:
        assert theirs.variable(node.name).labels() == node.states
        table = theirs.cpt(node.name).reorganize([node.name, *node.parents[::-1]]).toarray()
        np.testing.assert_allclose(table, node.table, atol=1e-6)


def test_pyagrum_reads_xdsl_where_the_order_of_parents_cannot_matter(tmp_path):
    gum = pytest.importorskip("pyagrum")
    bn.save(tree := random_network(2, max_parents=1, min_states=2), path := tmp_path / "tree.xdsl")
    theirs = gum.loadBN(str(path))
    for node in tree:
        np.testing.assert_allclose(theirs.cpt(node.name).toarray(), node.table, atol=1e-6)


def test_xdsl_from_pyagrum_is_refused_where_the_order_of_parents_matters(tmp_path):
    gum = pytest.importorskip("pyagrum")
    gum.saveBN(gum.fastBN("a->c<-b"), str(path := tmp_path / "theirs.xdsl"))
    with pytest.raises(bn.FormatError, match="'c' is ambiguous"):
        bn.load(path)


@pytest.mark.parametrize("name", NETWORKS)
@pytest.mark.parametrize("extension", ["bif", "net", "xmlbif", "xdsl"])
def test_pgmpy_reads_exports(name, extension, tmp_path):
    readers = pytest.importorskip("pgmpy.readwrite")
    seen = as_others_see_it(NETWORKS[name], path := tmp_path / f"export.{extension}")
    theirs = getattr(readers, f"{extension.upper()}Reader")(str(path)).get_model()
    assert set(theirs.nodes) == set(seen.names)
    for node in seen:
        cpd = theirs.get_cpds(node.name)
        assert (cpd.variables, cpd.state_names[node.name]) == ([node.name, *node.parents], list(node.states))
        np.testing.assert_allclose(np.moveaxis(cpd.values, 0, -1), node.table, atol=1e-12)


def assert_same_tables(net, other, atol):
    assert set(net.names) == set(other.names)
    for node in net:
        twin = other[node.name]
        axes = [*map(twin.parents.index, node.parents), len(node.parents)]
        assert twin.states == node.states
        np.testing.assert_allclose(twin.table.transpose(axes), node.table, atol=atol)


@pytest.mark.parametrize("extension", ["bif", "net", "bifxml"])
def test_pyagrum_exports_are_read(extension, tmp_path):
    gum = pytest.importorskip("pyagrum")
    bn.save(NETWORKS["random"], source := tmp_path / "source.bif")
    gum.saveBN(gum.loadBN(str(source)), str(path := tmp_path / f"theirs.{extension}"))
    assert_same_tables(NETWORKS["random"], bn.load(path), 1e-5)


@pytest.mark.parametrize("extension", ["bif", "net", "xmlbif", "xdsl"])
def test_pgmpy_exports_are_read(extension, tmp_path):
    writers = pytest.importorskip("pgmpy.readwrite")
    bn.save(NETWORKS["random"], source := tmp_path / "source.bif")
    writer = getattr(writers, f"{extension.upper()}Writer")(writers.BIFReader(str(source)).get_model())
    writer.write(str(path := tmp_path / f"theirs.{extension}"))
    assert_same_tables(NETWORKS["random"], bn.load(path), 1e-3)
