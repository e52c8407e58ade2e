"""One small network in every format, then what is particular to each."""

import gzip
import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import beliefnet as bn
from beliefnet.formats.source import decode

FILES = Path(__file__).parent / "files"
SAMPLES = sorted(FILES.glob("garden.*"))
TABLES = [
    [0.2, 0.8],
    [[0.9, 0.1, 0], [0.5, 0.3, 0.2]],
    [[[0.8, 0.2], [0.9, 0.1], [1, 0]], [[0, 1], [0.4, 0.6], [0.7, 0.3]]],
]
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.suffix)


@pytest.fixture
def opened(tmp_path):
    def load(extension, text):
        (path := tmp_path / f"net.{extension}").write_text(text, "utf-8")
        return bn.load(path)

    return load


@each_sample
def test_the_same_network_in_every_format(sample):
    net = bn.load(sample)
    for node, table in zip(net, TABLES, strict=True):
        np.testing.assert_allclose(node.table, table, atol=1e-15)
    if sample.suffix == ".uai":
        assert net["2"].parents == ("0", "1")
    else:
        assert (net.name, net.names) == ("garden", ("rain", "hose", "wet"))
        assert (net["wet"].parents, net["hose"].states) == (("rain", "hose"), ("off", "low", "high"))
        assert (net["rain"].title, net["rain"].position) == ("Rain at the café", (40, 20))


@each_sample
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_as_other_systems_save_it(sample, encoding, newline, tmp_path):
    text = sample.read_text("utf-8").replace("\n", newline)
    if encoding == "cp1252":
        text = text.replace('"UTF-8"', '"windows-1252"')
    if sample.suffix == ".xml" and not encoding.startswith("utf-8"):
        text = text.replace('XML VERSION="1.0"', f'xml version="1.0" encoding="{encoding}"')
    (path := tmp_path / f"{sample.name.upper()}.GZ").write_bytes(gzip.compress(text.encode(encoding)))
    assert bn.load(path) == bn.load(sample)


@pytest.mark.parametrize("start", ["%", "{", "?", "/", "\n", "n", "温"])
def test_text_is_never_garbled(start):
    for body in ("é", "Ã©", "温度 ≤ 5 °C", "ß" * 900, "€ “x”", "👍"):
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            assert decode((start + body).encode(encoding)) == start + body
    if start.isascii():
        for body in ("5 €", "Müller", "“x” – y"):
            assert decode((start + body).encode("cp1252")) == decode((start + body).encode()) == start + body


def test_xml_follows_its_declared_encoding(tmp_path):
    text = (FILES / "garden.xdsl").read_text("utf-8").replace("UTF-8", "windows-1251").replace("café", "кафе")
    (path := tmp_path / "net.xdsl").write_bytes(text.encode("cp1251"))
    assert bn.load(path)["rain"].title == "Rain at the кафе"


@pytest.mark.parametrize(("sample", "extension"), [("garden.xmlbif", "bif"), ("garden.xdsl", "xml")])
def test_extensions_that_programs_share(opened, sample, extension):
    assert opened(extension, (FILES / sample).read_text("utf-8")) == bn.load(FILES / sample)


@pytest.mark.parametrize(("first", "second"), [("very low", "low(1)"), ('"(1,5]"', '"a;b//c"')])
def test_bif_labels_that_are_not_words(opened, first, second):
    net = opened(
        "bif",
        f"variable a {{ type discrete [2] {{ {first}, {second} }}; }} probability (a) {{ table .5 .5; }}"
        f"variable b {{ type discrete [2] {{ x y }}; }}"
        f"probability (b | a) {{ ({second}) 1 0; ({first}) 0 1; }}",
    )
    assert net["a"].states == (first.strip('"'), second.strip('"'))
    assert net["b"].table.tolist() == [[0, 1], [1, 0]]


def test_rounded_rows_are_renormalised(opened):
    assert opened("uai", "BAYES 1 3 1 1 0 3 0.33 0.33 0.33")["0"].table == pytest.approx(
        [1 / 3] * 3, abs=1e-15
    )


def test_hugin_numbers_intervals_and_drawing(opened):
    net = opened(
        "net",
        """node age { states = ("" "" ""); subtype = interval; state_values = (0 10 60 infinity);
            position = (0 90); }
        node n { states = ("" ""); subtype = number; state_values = (1.5 4); position = (5 10); }
        node ok { states = ("" ""); subtype = boolean; }
        potential (age) { data = (0.2 0.5 0.3); } potential (n) { data = (1 0); }
        potential (ok) { data = (1 0); }""",
    )
    assert (net["age"].states, net["age"].values) == (("0 to 10", "10 to 60", "60 to inf"), (5, 35, 60))
    assert (net["n"].states, net["n"].values, net["ok"].states) == (("1.5", "4"), (1.5, 4), ("false", "true"))
    assert (net["age"].position, net["n"].position) == ((0, 10), (5, 90))


def test_netica_bins_and_function_tables(opened):
    net = opened(
        "dne",
        """bnet n {
        node x { discrete = FALSE; levels = (0, 0, 10, 20); probs = (0.5, 0.25, 0.25); };
        node y { states = (lo, hi); levels = (-1, 1); parents = (x); functable = (lo, #1, -1); };
        node z { discrete = FALSE; levels = (0, 5, 10); parents = (y); functable = (5, 4.9); };
        };""",
    )
    assert (net["x"].states, net["x"].values) == (("0", "0 to 10", "10 to 20"), (0, 5, 15))
    assert [net["x"].index(number) for number in (0, 0.1, 9.99, 10, 20)] == [0, 1, 1, 2, 2]
    assert net["x"].variances == pytest.approx([0, 100 / 12, 100 / 12])
    assert net["y"].table.tolist() == [[1, 0], [0, 1], [1, 0]]
    assert net["z"].table.tolist() == [[0, 1], [1, 0]]


def test_noisy_max_against_its_definition(opened):
    effects = np.random.default_rng(0).dirichlet(np.ones(3), 6)
    hose, rain = [1, 2, 0], [1, 0]  # the state that each row of effects is for
    node = f"""<noisymax id="mud"><state id="deep" /><state id="some" /><state id="none" />
        <parents>hose rain</parents><strengths>{" ".join(map(str, hose + rain))}</strengths>
        <parameters>{" ".join(map(str, effects.ravel()))}</parameters></noisymax>
        <deterministic id="dry"><state id="t" /><state id="f" /><parents>wet</parents>
        <resultingstates>f t</resultingstates></deterministic></nodes>"""
    net = opened("xdsl", (FILES / "garden.xdsl").read_text("utf-8").replace("</nodes>", node))
    expected = np.zeros((3, 2, 3))
    for h, r, a, b, leak in itertools.product(range(3), range(2), range(3), range(3), range(3)):
        chance = effects[hose.index(h), a] * effects[3 + rain.index(r), b] * effects[5, leak]
        expected[h, r, min(a, b, leak)] += chance
    np.testing.assert_allclose(net["mud"].table, expected)
    assert net["dry"].table.tolist() == [[0, 1], [1, 0]]


def test_agrum_bins(opened):
    text = (FILES / "garden.xmlbif").read_text("utf-8")
    net = opened(
        "xml", text.replace("<NAME>hose</NAME>", "<NAME>hose</NAME><PROPERTY>fast = hose[0,1,3,7]</PROPERTY>")
    )
    assert (net["hose"].values, net["hose"].index(3)) == ((0.5, 2, 5), 2)


def test_loading_bif_imports_nothing_heavy():
    code = f"import beliefnet, sys; beliefnet.load({str(FILES / 'garden.bif')!r}); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"lxml", "numba", "polars", "scipy"} & set(modules.split())


def test_a_web_address_is_not_a_comment(opened):
    net = opened(
        "bif",
        "network x {\n property source http://example.org/x ;\n}\n"
        "variable a { type discrete [2] {y, n}; }// note\nprobability (a) { table 0.2, 0.8; }",
    )
    assert net["a"].table.tolist() == [0.2, 0.8]
