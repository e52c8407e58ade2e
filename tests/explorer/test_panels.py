"""The graph, the report, scenarios and downloads, in a real browser."""

import math
import struct
from dataclasses import replace

import numpy as np
import pytest
from explorer.driver import market, reads

import beliefnet as bn

from support import known_network

ASIA, MARKET = known_network("asia"), market()


def places(tab):
    return np.array([node["at"] for _, node in sorted(tab.drawn().items())])


def test_the_graph_shows_order_force_and_movement(explore):
    tab = explore(ASIA)
    drawn = tab.drawn()
    assert all(drawn[parent]["at"][1] < drawn[child]["at"][1] for parent, child in ASIA.arcs)
    assert sorted(drawn, key=lambda name: -drawn[name]["radius"]) == list(bn.forces(ASIA).nodes["node"])
    tab.state("smoke", "yes").click()
    tab.shows({"smoke": "yes"})
    shift = {name: math.dist(node["colour"], drawn[name]["colour"]) for name, node in tab.drawn().items()}
    assert shift["bronc"] > shift["lung"] > shift["tub"] == 0

    tab = explore(MARKET, {"A0": 1, "B0": -1})
    (up_red, up_green, _), (down_red, down_green, _) = (tab.drawn()[name]["colour"] for name in ("A1", "B1"))
    assert up_green > up_red and down_red > down_green


def test_pan_zoom_and_fit(explore):
    tab = explore(ASIA)
    home = places(tab)
    tab.drag((15, 200), (55, 230))
    assert places(tab) - home == pytest.approx(np.tile([40, 30], (8, 1)))
    tab.surface.press("ArrowRight")
    assert places(tab) - home == pytest.approx(np.tile([0, 30], (8, 1)))
    tab.button("Fit the graph").click()
    assert places(tab) == pytest.approx(home)
    tab.page.mouse.move(200, 300)
    tab.page.mouse.wheel(0, -200)
    tab.until(lambda: places(tab) - (200, 300), pytest.approx((home - (200, 300)) * math.exp(0.4)))
    tab.surface.press("0")
    tab.button("Zoom in").click()
    assert np.ptp(places(tab), axis=0) == pytest.approx(1.4 * np.ptp(home, axis=0))
    tab.surface.press("-")
    tab.find("dysp")  # at the very bottom, but in view
    assert places(tab) == pytest.approx(home)


def test_dragged_positions_survive_a_reload_and_can_be_saved(explore, tmp_path):
    tab = explore(ASIA)
    start = np.array(tab.drawn()["lung"]["at"])
    tab.drag(start, np.add(start, (-25, 20)))
    tab.page.mouse.click(*tab.drawn()["lung"]["at"])
    tab.surface.press("Shift+ArrowDown")
    assert tab.drawn()["lung"]["at"] == pytest.approx(np.add(start, (-25, 32)), abs=1)
    arranged = places(tab)
    tab.page.reload()
    tab.until(lambda: places(tab), pytest.approx(arranged))

    tab.download("Network with these positions").save_as(tmp_path / "arranged.json")
    saved = bn.load(tmp_path / "arranged.json")
    assert all(np.array_equal(node.table, ASIA[node.name].table) for node in saved)
    assert places(explore(saved)) == pytest.approx(arranged)


def test_clicking_searching_and_neighbourhoods(explore):
    net = market(8, 30)
    tab = explore(net)
    tab.page.mouse.click(*tab.drawn()["C17"]["at"])
    tab.until(lambda: tab.monitored()[0], "C17")
    tab.button("Neighbourhood of C17").click()
    sector = {"Sector C", *(f"C{number}" for number in range(30))}
    tab.until(lambda: set(tab.drawn()), {"Market", *sector})
    tab.button("Fewer").click()
    tab.until(lambda: set(tab.drawn()), {"C17", "Sector C"})
    tab.page.mouse.dblclick(*tab.drawn()["Sector C"]["at"])
    tab.until(lambda: sector < set(tab.drawn()), True)
    tab.button("More").click()
    tab.until(lambda: len(tab.drawn()), len(net))
    tab.button("Show the whole network").click()

    tab.root.get_by_label("Find a node").fill("h2")
    tab.root.get_by_role("option", name="H28").click()
    box = tab.surface.bounding_box()
    middle = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    tab.until(lambda: tab.drawn()["H28"]["at"], pytest.approx(middle))
    assert "H28" in tab.monitored()


def test_a_hub_keeps_its_arcs_back_and_does_not_flood_a_neighbourhood(explore):
    sectors = market(4, 20).nodes
    under_both = [
        replace(node, parents=("Market", *node.parents), table=np.stack([node.table] * 3))
        for node in sectors
        if not node.hidden
    ]
    tab = explore(bn.Network([*(node for node in sectors if node.hidden), *under_both]))
    assert "164 arcs (80 drawn only on hover)" in tab.root.locator(".toolbar").inner_text()
    tab.page.mouse.dblclick(*tab.drawn()["B7"]["at"])
    tab.until(lambda: set(tab.drawn()), {"Market", "Sector B", *(f"B{number}" for number in range(20))})


def test_the_report_is_live_sortable_and_searchable(explore):
    tab = explore(ASIA, {"xray": "yes", "dysp": "no"})
    tab.open_tab("Report")
    read = "rows => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"

    def lists(evidence, by, descending, only=""):
        frame = bn.explain(ASIA, evidence).hypotheses
        expected = {(row["node"], row["state"]): row for row in frame.to_dicts() if only in row["node"]}

        def check():
            rows = tab.root.locator("tbody tr").evaluate_all(read)
            assert sorted(tuple(row[:2]) for row in rows) == sorted(expected)
            for node, state, *figures in rows:
                keys = ("prior", "posterior", "bayes_factor", "local_consistency")
                assert all(map(reads, figures, map(expected[node, state].get, keys)))
            order = [expected[node, state][by] for node, state, *_ in rows]
            assert order == pytest.approx(sorted(order, reverse=descending))

        tab.eventually(check)

    lists({"xray": "yes", "dysp": "no"}, "bayes_factor", True)
    tab.until(lambda: "conflict" in tab.root.locator(".summary").inner_text(), True)
    tab.button("Posterior").click()
    lists({"xray": "yes", "dysp": "no"}, "posterior", True)
    tab.root.get_by_role("button", name="Posterior").click()
    lists({"xray": "yes", "dysp": "no"}, "posterior", False)
    tab.root.get_by_label("Search the report").fill("EITH")
    lists({"xray": "yes", "dysp": "no"}, "posterior", False, only="either")
    tab.root.get_by_role("cell", name="no", exact=True).click()
    evidence = {"xray": "yes", "dysp": "no", "either": "no"}
    tab.shows(evidence)
    tab.root.get_by_label("Search the report").fill("")
    lists(evidence, "posterior", False)
    tab.root.locator("tbody .name").first.press("Enter")
    assert "impossible" in tab.root.get_by_role("tabpanel").get_by_role("alert").inner_text()
    tab.shows(evidence)


def test_a_long_report_comes_a_page_at_a_time(explore):
    tab = explore(MARKET, {"A0": 1})
    tab.open_tab("Report")
    tab.until(tab.root.locator("tbody tr").count, 30)
    tab.button("Show more").click()
    tab.until(tab.root.locator("tbody tr").count, 3 * (len(MARKET) - 1))


def test_scenarios_are_named_compared_loaded_and_filed(explore, tmp_path):
    rally, slump = {"A0": bn.Mean(0.01, fix="mean"), "B0": ">0.01"}, {"A0": bn.Not(">0.01")}
    tab = explore(MARKET, rally, scenarios={"slump": slump})
    tab.root.get_by_label("Compare with").select_option(label="slump")
    tab.shows(rally, compared_with=slump)
    tab.root.get_by_label("Compare with").select_option(label="no evidence")
    tab.open_tab("Scenarios")
    tab.root.get_by_label("Scenario name").fill("rally")
    tab.page.keyboard.press("Enter")
    tab.button("Load slump").click()
    tab.shows(slump)

    posts = [bn.query(MARKET, evidence) for evidence in (slump, slump, rally)]
    means = [post["A1"].mean for post in posts]
    expected = means + [post["A1"].probabilities[state] for state in range(3) for post in posts]
    tab.button("Load rally").wait_for()
    figures = tab.root.get_by_label("A1", exact=True).locator(".figure").all_inner_texts()
    assert all(reads(text.removeprefix("mean"), value) for text, value in zip(figures, expected, strict=True))
    losses = tab.root.get_by_role("row", name="Log-Loss").locator(".figure").all_inner_texts()
    assert all(reads(text, post.log_loss) for text, post in zip(losses, posts, strict=True))

    with tab.page.expect_download() as waiting:
        tab.button("Save to file").click()
    waiting.value.save_as(path := tmp_path / "scenarios.json")
    assert bn.load_scenarios(path) == {"slump": slump, "rally": rally}

    tab.button("Delete rally").click()
    tab.button("Load rally").wait_for(state="detached")
    bn.save_scenarios({"rally": rally, "slump": {"C0": -1}}, path)
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Open file").click()
    chooser.value.set_files(path)
    for name, evidence in {"rally": rally, "slump (opened)": {"C0": -1}, "slump": slump}.items():
        tab.button(f"Load {name}").click()
        tab.shows(evidence)
    bn.save_scenarios({"other": {"smoke": "yes"}}, path)
    tab.root.locator("[type=file]").set_input_files(path)
    assert "no node 'smoke'" in tab.refusal.inner_text()


def test_the_report_and_the_graph_download(explore):
    tab = explore(ASIA, {"xray": "yes", "dysp": "no"}, title="asia")
    report = tab.download("Evidence Analysis Report")
    assert report.suggested_filename == "asia-report.html"
    gain = bn.query(ASIA, {"xray": "yes", "dysp": "no"}).information_gain
    assert f"{abs(gain):.2f} bits" in report.path().read_text(encoding="utf-8")
    image = tab.download("Graph as an image").path().read_bytes()
    assert image.startswith(b"\x89PNG")
    assert struct.unpack(">I", image[16:20])[0] == round(3 * tab.surface.bounding_box()["width"])


def test_light_and_dark_and_small_screens(explore):
    tab = explore(ASIA, {"xray": "yes", "dysp": "no"})

    def is_dark():
        return sum(tab.drawn()["asia"]["colour"]) < 384

    assert not is_dark()
    tab.page.emulate_media(color_scheme="dark")
    tab.until(is_dark, True)
    tab.button("Switch to light").click()
    tab.until(is_dark, False)

    width = tab.surface.bounding_box()["width"]
    tab.drag((width + 0.5, 300), (width + 200, 300))
    assert tab.surface.bounding_box()["width"] == pytest.approx(width + 200, abs=2)
    tab.root.get_by_role("separator").press("ArrowLeft")
    assert tab.surface.bounding_box()["width"] == pytest.approx(width + 200 - 64, abs=2)
    for width, height in ((1024, 600), (640, 900)):
        tab.page.set_viewport_size({"width": width, "height": height})
        for part in tab.root.locator(".measures > *, .toolbar > button").all():
            box = part.bounding_box()
            assert box["x"] + box["width"] <= width and box["y"] + box["height"] <= height
