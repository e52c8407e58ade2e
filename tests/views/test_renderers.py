import base64
import hashlib
import json
import math
import re
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from lxml import etree, html
from rich.cells import cell_len

import beliefnet as bn
from beliefnet import views
from beliefnet.views import blocks, charts, drawing, json_text, wording

from support import known_network

MARKUP = '</title></text></svg><img src=x onerror="x">&amp;{{ 7*7 }}'


def test_markup_in_names_adds_no_element_or_attribute_to_a_page(every_block):
    def skeleton(text):
        tree = html.fromstring(views.to_html(every_block(text)))
        return {(element.tag, name) for element in tree.iter() for name in ("", *element.attrib)}, tree

    plain, _ = skeleton("x" * len(MARKUP))
    marked, tree = skeleton(MARKUP)
    assert marked == plain
    assert tree.findtext(".//h1") == tree.findtext(".//title") == MARKUP


def test_a_page_loads_nothing_and_allows_only_its_own_script(every_block):
    page = views.to_html(every_block("name"))
    tree = html.fromstring(page)
    assert not tree.xpath("//*[@src or @href]")
    assert not re.search(r"url\(|@import|https?:", page)
    [script] = tree.xpath("//script/text()")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    assert f"script-src 'sha256-{digest}'" in tree.xpath("//meta[@http-equiv]/@content")[0]


@pytest.mark.parametrize("colour", [False, True])
def test_names_cannot_steer_a_terminal(every_block, colour):
    text = views.to_text(every_block("[red]\x1b[2J\r\n\u202e\x9b"), colour=colour, full=True)
    assert r"[red]\x1b[2J\r\n\u202e\x9b" in text
    assert all(line.isprintable() for line in re.sub(r"\x1b\[[\d;]+m", "", text).split("\n"))
    assert ("\x1b" in text) == colour


def test_a_terminal_says_what_it_left_out_and_full_shows_it(every_block):
    brief, full = (views.to_text(every_block("name"), full=full) for full in (False, True))
    assert "30 more rows" in brief
    assert "1 more node" in brief
    assert "name 39" not in brief
    assert "name 39" in full
    assert "more" not in full


def test_a_table_fits_the_terminal_without_cutting_numbers():
    table = blocks.Table(
        "", {"name": ["温度" * 60, "b"], "figure": [123456789.0, 1.0], "why": ["word " * 40, ""]}
    )
    lines = views.to_text(blocks.Document("", [table]), width=60).split("\n")
    assert max(map(cell_len, lines)) <= 60
    assert "123,456,789" in lines[1]


def test_figures_given_as_text_sort_as_numbers():
    table = blocks.Table("", {"figure": ["+1,250.5", "<0.1%", "-∞", ""], "bin": ["<=5", "6..7", "8", ">8"]})
    tree = html.fromstring(views.to_html(blocks.Document("", [table])))
    assert tree.xpath("//td/@data-key") == ["+1250.5", "0.1", "-Infinity", ""]


def test_a_monitor_draws_bars_and_ticks_to_scale():
    shapes = charts.draw_monitor(
        blocks.Monitor("n", ["a", "b", "c"], [0.25, 0.75, 0], [0.5, 0.4, 0.1])
    ).shapes
    tracks, bars, ticks = (
        [shape for shape in shapes if isinstance(shape, drawing.Box) and shape.fill == colour]
        for colour in (drawing.TRACK, drawing.BLUE, drawing.INK)
    )
    left, length = tracks[0].x, tracks[0].width
    assert [bar.width / length for bar in bars] == pytest.approx([0.25, 0.75, 0])
    assert [(tick.x + tick.width / 2 - left) / length for tick in ticks] == pytest.approx([0.5, 0.4, 0.1])


@pytest.mark.parametrize("values", [[0, 0], [5], [1e-300, 0], [1e18, -1], [math.nan], [math.inf, -math.inf]])
def test_charts_of_awkward_numbers_have_finite_coordinates(values):
    steps = list(range(len(values) + 1))
    document = blocks.Document(
        "",
        [
            blocks.Bars("", ["x"] * len(values), values),
            blocks.Curves("", {"x": (values, values)}),
            blocks.Histogram("", steps, {"x": [0] * len(values)}),
        ],
    )
    pictures = html.fromstring(views.to_html(document)).xpath("//svg")
    assert len(pictures) == 3
    assert not [value for svg in pictures for value in svg.xpath(".//@*") if re.search(r"nan|inf", value)]
    assert "█" in views.to_text(document) or not any(0 < value < math.inf for value in values)


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")])
def test_figures_take_dollar_signs_as_text(every_block, tmp_path, ending, start):
    views.write(every_block(r"$\nonsense{$ --> <&>"), path := tmp_path / f"figure.{ending}")
    assert path.read_bytes().startswith(start)
    if ending == "svg":
        etree.parse(path)


def test_a_missing_matplotlib_is_named():
    script = "import sys; sys.modules['matplotlib'] = None; import beliefnet.views as v; v.to_figure(None)"
    assert (
        "the 'matplotlib' extra"
        in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    )


def test_a_refused_write_leaves_the_old_file(tmp_path):
    (old := tmp_path / "report.png").write_text("old")
    with pytest.raises(bn.BeliefnetError, match="no monitors or charts"):
        views.write(blocks.Document("empty", []), old)
    with pytest.raises(bn.BeliefnetError, match=r"\.html"):
        views.write(known_network("asia"), tmp_path / "report.htlm")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("report.png", "old")]


def test_saving_a_network_over_its_own_file_keeps_it_a_network(tmp_path):
    net = known_network("asia")
    net.save(tmp_path / "asia.json")
    assert bn.load(tmp_path / "asia.json") == net
    net.save(tmp_path / "asia.html")
    assert "8 nodes and 8 arcs" in (tmp_path / "asia.html").read_text()


def test_json_is_strict_and_keeps_infinity_apart_from_empty():
    record = {
        "array": np.array([0.1, -np.inf, np.nan]),
        "frame": pl.DataFrame({"a": [1, None]}),
        "n": np.int64(2),
    }
    assert json.loads(json_text.dumps(record), parse_constant=pytest.fail) == {
        "array": [0.1, "-Infinity", None],
        "frame": [{"a": 1}, {"a": None}],
        "n": 2,
    }


def test_wording_of_numbers():
    assert [wording.percent(p) for p in (0, 1e-30, 0.1234, 1 - 1e-9, 1)] == [
        "0%",
        "<0.1%",
        "12.3%",
        ">99.9%",
        "100%",
    ]
    assert [wording.number(x) for x in (0.012345, -0.0, 12345.6, -math.inf)] == [
        "0.0123",
        "0",
        "12,346",
        "-∞",
    ]
    assert wording.bits(-1e-12, signed=True) == "0.00 bits"
    assert wording.chance(1) == "0.5"
    assert wording.chance(2000) == "8.71e-603"
    assert wording.listing("abcdefg", most=3) == "a, b and 5 more"
