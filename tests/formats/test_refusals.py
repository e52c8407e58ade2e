"""Files that must not be read: each gets a FormatError with the cause, and the line where there is one."""

import gzip
import random
import re
from pathlib import Path

import pytest

import beliefnet as bn
from beliefnet.formats import limits

FILES = Path(__file__).parent / "files"
SAMPLES = sorted(FILES.glob("garden.*"))

# The format, what is replaced in its sample and by what, and the message.
EDITS = [
    ("bif", "  default 1.0, 0.0;\n", "", "Line 21: .*'rain = yes, hose = high' is missing"),
    ("bif", "(no, low)", "(no, off)", "Line 26: .*'rain = no, hose = off' is repeated"),
    ("bif", "0.4, 0.6", "0.4, 0.5", "Line 26: .*sum to 0.9, not 1"),
    ("bif", "0.4, 0.6", "-0.4, 1.4", "Line 26: .*-0.4, which is not a probability"),
    ("bif", "0.4, 0.6", "nan, 0.6", "Line 26: .*nan, which is not a probability"),
    ("bif", "0.4, 0.6", "0,4, 0,6", "Line 26: .*4 numbers for 2 states"),
    ("bif", "0.1;\n  (no, low) 0.4,", "0.1, 0.4;\n  (no, low)", "Line 25: .*3 numbers for 2 states"),
    ("bif", "0.4, 0.6", "0.4, O.6", "Line 26: Expected a number, but found 'O.6'"),
    ("bif", "(no, low)", "(no, lo)", "Line 26: Node 'hose' has no state 'lo'"),
    ("bif", "(no, low)", "(no)", "Line 26: Expected a state for each of the 2 parents"),
    ("bif", "[ 3 ]", "[ 4 ]", "Line 9: .*declares 4 states but lists 3"),
    ("bif", "wet | rain", "wet | rein", "Line 21: Node 'rein' is not declared"),
    ("bif", "( rain ) {\n  table", "( rain | wet ) {\n  default", "Line 21: The arcs form a cycle"),
    ("bif", "( hose | rain )", "( rain )", "Line 18: The table of node 'rain' is repeated"),
    ("bif", "variable wet", "variable rain", "Line 12: Node 'rain' is declared again"),
    ("bif", "variable wet {", 'variable wet { property beliefnet = "e30x";', "Line 12: .*damaged"),
    ("net", "discrete node", "decision", "Line 16: Node 'wet' is a decision node"),
    ("net", "discrete node", "utility", "Line 16: Node 'wet' is a utility node"),
    ("net", "discrete node", "continuous node", "Line 16: Node 'wet' is continuous"),
    ("net", "net\n{", "class garden\n{", "Line 2: .*object-oriented"),
    ("net", "data = (0.2 0.8)", "model_data = (Distribution (1, 4))", "Line 20: .*equation"),
    ("net", "data = (0.2 0.8);", "", "Line 6: .*missing for 'rain'"),
    ("net", "(0.5 0.3 0.2)", "(5 3 2)", "Line 27: .*not a probability"),
    ("net", "(0.5 0.3 0.2)", "", "Line 26: .*3 entries but needs 6"),
    ("dne", "node hose {", "node hose { kind = UTILITY;", "Line 25: .*utility node"),
    ("dne", "node hose {", "node hose { delays = ((1));", "Line 25: .*dynamic"),
    ("dne", "probs = (0.2, 0.8);", "", "Line 15: .*missing for 'rain'"),
    ("dne", "probs = (0.2, 0.8);", 'equation = "p (rain) = 0.5";', "Line 15: .*equation"),
    ("dne", "0, 1, 0.4", "*, *, 0.4", "Line 36: A row of node 'wet' is missing"),
    ("dne", ",\n           0, 1, 0.4, 0.6, 0.7, 0.3", "", "Line 35: .*6 entries but needs 12"),
    ("dne", "(0.5, 0.3)", "(0.5, 0.6)", "Line 31: .*sum to 1.1"),
    ("dsc", "(1) :", "(0) :", "Line 18: .*repeated"),
    ("dsc", "(1) :", "(2) :", "Line 17: Node 'rain' has no state '2'"),
    ("uai", "BAYES", "MARKOV", "Line 1: .*Markov network"),
    ("uai", "0.5 0.3 0.2", "0 0 0", "Line 18: .*sum to 0, not 1"),
    ("uai", "0.5 0.3 0.2", "", "Line 17: .*some are missing"),
    ("xdsl", "</nodes>", '<decision id="d" /></nodes>', "Line 18: Node 'd' is a decision node"),
    ("xdsl", "</nodes>", '<equation id="e" /></nodes>', "Line 18: .*equation"),
    ("xdsl", '<cpt id="wet"', '<cpt id="wet" dynamic="plate"', "Line 13: .*dynamic"),
    ("xdsl", "</parents>", "</parent>", "Line 10: This is not valid XML"),
    ("xmlbif", '"nature"', '"decision"', "Line 5: .*decision node"),
    ("xmlbif", "0.5 0.3 0.2", "0.5 0.3 0.3", "Line 20: .*sum to 1.1"),
    ("json", '"version": 1', '"version": 2', "version 2 .* newer beliefnet"),
    ("json", '"title"', '"titel"', "Node 'rain' has the unknown field 'titel'.*'title'"),
    ("json", '"name": "garden"', '"owner": "x"', "unknown field 'owner'"),
    ("json", '"name": "garden"', '"version": 1', "'version' is given twice"),
    ("json", "beliefnet-network", "beliefnet-scenarios", "should be 'beliefnet-network'"),
    ("json", '"parents": []', '"hidden": "no"', "'hidden' cannot be 'no'"),
    ("json", '"parents": []', '"column": {"missing": [1]}', "'missing' cannot be"),
    ("json", '"parents": []', '"column": {"shade": 1}', "unknown field 'shade'"),
    ("json", "[0.2, 0.8]", "[0.2, 0.7]", "sums to 0.9"),
    ("json", "[0.2, 0.8]", "[0.2 0.8]", "Line 6: This is not valid JSON"),
]


def refusal(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(bn.FormatError) as raised:
        bn.load(path)
    assert str(raised.value).startswith(f"{path}: ")
    return str(raised.value)


@pytest.mark.parametrize(("extension", "old", "new", "message"), EDITS)
def test_the_cause_and_the_line(extension, old, new, message, tmp_path):
    text = (FILES / f"garden.{extension}").read_text("utf-8")
    assert re.search(message, refusal(tmp_path / f"net.{extension}", text.replace(old, new, 1)))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xbl", b"\x21\x17", "closed format"),
        ("a.docx", b"x", "ends in one of .json, .bif"),
        ("a.bif", b"", "empty"),
        ("a.bif", b"// nothing", "declares no nodes"),
        ("a.bif", b"\x81\xff\x00", "not text"),
        ("a.bif.gz", gzip.compress(b"network a {}", mtime=0)[:-9], "gzip file is damaged"),
    ],
)
def test_files_that_are_not_networks(name, content, message, tmp_path):
    assert message in refusal(tmp_path / name, content)


@pytest.mark.parametrize("path", ["absent.bif", None, 3, "a\0.bif", "~nobody-at-all/a.bif"])
def test_bad_paths(path):
    with pytest.raises(bn.FormatError):
        bn.load(path)


def test_messages_hold_no_control_characters(tmp_path):
    assert refusal(tmp_path / "a.dne", 'bnet a { node b { kind = "\x1b[2J"; }; };').isprintable()


@pytest.mark.parametrize("declared", ['"garden"', 'SYSTEM "{}"'])
def test_xml_entities_are_refused(declared, tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    doctype = f"<!DOCTYPE BIF [<!ENTITY name {declared.format(other.as_uri())}>]><BIF "
    text = (FILES / "garden.xmlbif").read_text("utf-8").replace("garden", "&name;").replace("<BIF ", doctype)
    message = refusal(tmp_path / "a.xml", text)
    assert "entities" in message
    assert "private" not in message


def test_an_external_dtd_is_not_read(tmp_path):
    (dtd := tmp_path / "bif.dtd").write_text("not a DTD, so reading it would fail")
    text = (FILES / "garden.xmlbif").read_text("utf-8")
    (path := tmp_path / "a.xml").write_text(
        text.replace("<BIF ", f'<!DOCTYPE BIF SYSTEM "{dtd.as_uri()}"><BIF '), "utf-8"
    )
    assert len(bn.load(path)) == 3


def test_limits_on_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    assert "limit of 1,000 bytes." in refusal(tmp_path / "a.bif", b" " * 1001)
    assert "bytes when unpacked" in refusal(tmp_path / "a.bif.gz", gzip.compress(b" " * 1001))


@pytest.mark.parametrize("depth", [150, 100_000])
@pytest.mark.parametrize(
    ("name", "around", "opening", "closing"),
    [
        ("a.dne", "%s", "a {", "}"),
        ("a.xdsl", "<smile>%s</smile>", "<a>", "</a>"),
        (
            "a.json",
            '{"format": "beliefnet-network", "version": 1, "nodes": [], "learned": {"a": %s}}',
            "[",
            "]",
        ),
    ],
)
def test_limit_on_nesting(name, around, opening, closing, depth, tmp_path):
    assert re.search("nesting|depth", refusal(tmp_path / name, around % (opening * depth + closing * depth)))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.uai", "BAYES 999999999", "limit of 200,000"),
        ("a.uai", "BAYES 100 " + "32767 " * 100 + "0", "2,000,000 states"),
        ("a.net", "node a { states = (" + "x " * 2_000_000 + "); }", "one list of labels"),
        ("a.bif", ";" * 2_000_001, "2,000,000 statements"),
    ],
    ids=["nodes", "states", "labels", "statements"],
)
def test_limits_on_counts(name, content, message, tmp_path):
    assert message in refusal(tmp_path / name, content)


def test_a_small_file_cannot_ask_for_a_huge_table(tmp_path):
    names = [f"n{k}" for k in range(41)]
    text = "".join(f"variable {name} {{ type discrete [2] {{ a, b }}; }}\n" for name in names)
    text += f"probability ( n0 | {', '.join(names[1:])} ) {{ default 0.5, 0.5; }}"
    assert re.search("Line 42: .*20,000,000 table cells", refusal(tmp_path / "a.bif", text))


def damaged(data, rng):
    for _ in range(rng.randint(1, 3)):
        pieces = re.findall(rb"[\w.]+|[\s\S]", data) or [b""]
        k = rng.randrange(len(pieces))
        odd = [b"", b"-1", b"1e999", b"nan", b"9" * 30, b"null", b"[]", b"{}", b'""', b"0", b"\n", b"()"]
        pieces[k] = rng.choice([rng.choice(pieces), pieces[k] * 2, rng.randbytes(1), rng.choice(odd), b""])
        data = b"".join(pieces[: k if rng.random() < 0.03 else None])
    return data


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.suffix)
def test_damaged_files_raise_only_format_errors(sample, tmp_path):
    rng, refused = random.Random(sample.name), 0
    for _ in range(400):
        (path := tmp_path / sample.name).write_bytes(damaged(sample.read_bytes(), rng))
        try:
            bn.load(path)
        except bn.FormatError:
            refused += 1
    assert refused > 200
