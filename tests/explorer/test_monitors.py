"""Entering findings by mouse and keyboard, in a real browser."""

import re

import pytest
from explorer.driver import Driver, market, reads

import beliefnet as bn

from support import known_network

ASIA, MARKET = known_network("asia"), market()


def test_click_observes_and_retracts_and_shift_click_rules_out(explore):
    tab = explore(ASIA)
    assert tab.monitored() == list(ASIA.names)
    tab.state("xray", "yes").click()
    tab.state("dysp", "no").click()
    tab.shows({"xray": "yes", "dysp": "no"})
    tab.state("xray", "no").click()
    tab.shows({"dysp": "no", "xray": "no"})
    tab.state("xray", "no").click()
    tab.shows({"dysp": "no"})

    tab = explore(MARKET)
    tab.find("A0")
    for number, out in [(-1, [-1]), (1, [-1, 1]), (-1, [1])]:
        tab.state("A0", number).click(modifiers=["Shift"])
        tab.shows({"A0": bn.Not(out)})
    assert tab.monitor("A0").locator(".out .label").all_inner_texts() == [">0.01"]
    tab.state("A0", 1).click(modifiers=["Shift"])
    tab.shows({})


def test_clicks_quicker_than_the_server_all_count(explore):
    tab = explore(ASIA)
    tab.root.evaluate("root => root.querySelectorAll('.state:first-child').forEach((state) => state.click())")
    tab.shows(dict.fromkeys(ASIA.names, "yes"))


def test_those_that_moved_most_follow_but_a_clicked_monitor_stays_put(explore):
    tab = explore(MARKET)
    name = tab.monitored()[7]
    place = tab.monitor(name).bounding_box()
    tab.state(name, 1).click()
    tab.shows({name: 1})
    assert tab.monitor(name).bounding_box() == pytest.approx(place, abs=1)
    post = bn.query(MARKET, {name: 1})
    others = [other for other in MARKET.names if other != name and not MARKET[other].hidden]
    moved = sorted(others, key=lambda other: -abs(post[other].probabilities - post[other].prior).sum())
    assert [other for other in tab.monitored() if other != name] == moved[:11]

    tab.monitor(moved[5]).get_by_label("Keep this monitor").click()
    tab.until(lambda: tab.monitored()[0], moved[5])
    tab.monitor(moved[5]).get_by_label("Keep this monitor").click()
    tab.until(lambda: tab.monitored()[0], moved[0])


def test_the_list_reorders_retracts_undoes_and_redoes(explore):
    soft = bn.Probabilities([0.9, 0.1])
    tab = explore(ASIA, {"smoke": soft, "dysp": "no"})
    assert tab.button("Undo").is_disabled()
    tab.button("Enter dysp earlier").click()
    tab.shows({"dysp": "no", "smoke": soft})
    tab.button("Retract dysp").click()
    tab.shows({"smoke": soft})
    tab.root.get_by_label("Compare with").select_option(label="the previous step")
    tab.shows({"smoke": soft}, compared_with={"dysp": "no", "smoke": soft})
    tab.root.get_by_label("Compare with").select_option(label="no evidence")
    tab.button("Retract all").click()
    tab.shows({})
    tab.button("Undo").click()
    tab.button("Undo").click()
    tab.shows({"dysp": "no", "smoke": soft})
    tab.button("Redo").click()
    tab.shows({"smoke": soft})
    tab.state("asia", "yes").click()
    tab.shows({"smoke": soft, "asia": "yes"})
    assert tab.button("Redo").is_disabled()


def test_impossible_evidence_gives_its_reason_in_place(explore):
    tab = explore(ASIA, {"smoke": "yes", "either": "no"})
    tab.state("lung", "yes").click()
    with pytest.raises(bn.ImpossibleEvidence) as refused:
        bn.query(ASIA, {"smoke": "yes", "either": "no", "lung": "yes"})
    assert tab.monitor("lung").get_by_role("alert").inner_text() == str(refused.value)
    assert tab.root.locator(".clashing .name b").all_inner_texts() == ["either"]
    tab.shows({"smoke": "yes", "either": "no"})
    assert tab.button("Undo").is_disabled()
    tab.state("smoke", "yes").click()
    tab.shows({"either": "no"})
    assert not tab.refusal.count()

    explore.stop()
    tab.state("asia", "yes").click()
    assert "does not answer" in tab.refusal.inner_text()
    tab.shows({"either": "no"})


def test_a_tiny_probability_is_not_zero(explore):
    rare = bn.Network([bn.Node("x", ["never", "hardly", "nearly always"], [0, 3e-9, 1 - 3e-9])])
    tab = explore(rare)
    assert tab.root.locator(".state .figure").all_inner_texts() == ["0%", "3e-7%", ">99.99%"]
    assert tab.state("x", "hardly").locator(".bar").bounding_box()["width"] >= 2

    signs = [bn.Node(name, ["yes", "no"], [[1e-200, 1], [0.5, 0.5]], ["x"]) for name in "ab"]
    tab = explore(bn.Network([bn.Node("x", ["yes", "no"], [0.5, 0.5]), *signs]))
    tab.state("a", "yes").click()
    tab.state("b", "yes").click()
    tab.until(tab.state("x", "yes").locator(".figure").inner_text, "<1e-300%")


def test_a_long_monitor_names_its_most_probable_state(explore):
    tab = explore(bn.Network([bn.Node("x", [f"s{n}" for n in range(30)], [0.02] * 29 + [0.42])]))
    assert tab.monitor("x").locator("footer b").inner_text() == "s29"
    tab.state("x", "s25").click()
    tab.until(tab.monitor("x").locator("footer b").inner_text, "s25")


def test_each_kind_of_finding_has_its_own_look(explore):
    q = [0.2, 0.3, 0.5]
    kinds = [1, bn.Not(1), bn.Likelihood(q), bn.Probabilities(q), bn.Mean(0.01)]
    evidence = dict(zip(["A0", "A1", "A2", "B0", "B1"], kinds, strict=True))
    tab = explore(MARKET, evidence | {"C0": bn.Probabilities(q, fixed=True)})
    pattern = "bar => getComputedStyle(bar).backgroundImage"
    assert len({tab.monitor(name).locator(".bar").first.evaluate(pattern) for name in evidence}) == 5
    assert len(set(tab.root.locator(".monitor .badge").all_inner_texts())) == 6


def test_a_joint_probability_too_small_for_a_float_is_still_written(explore):
    net = bn.Network([bn.Node(f"n{n}", ["yes", "no"], [2e-90, 1]) for n in range(4)])
    tab = explore(net, dict.fromkeys(net.names, "yes"))
    assert tab.root.locator(".measures b").first.inner_text() == "1.60e-359"


def percents(tab):
    return [float(field.input_value()) for field in tab.dialog.get_by_role("spinbutton").all()]


def test_probabilities_by_typing_dragging_and_locking(explore):
    tab = explore(MARKET)
    tab.find("A0")
    tab.edit("A0", "Probabilities")
    prior = bn.query(MARKET)["A0"].probabilities
    tab.dialog.get_by_label(">0.01, percent").fill("100")
    tab.dialog.get_by_label(">0.01, percent").fill("60")
    tab.until(lambda: percents(tab), pytest.approx([*(40 * prior[:2] / prior[:2].sum()), 60], abs=0.01))
    tab.button("Lock >0.01").click()
    tab.dialog.get_by_label("<=0.01, percent").fill("70")
    assert not tab.dialog.locator("form").evaluate("form => form.checkValidity()")
    bar = tab.dialog.get_by_role("slider").first.bounding_box()
    tab.drag((bar["x"] + 20, bar["y"] + 9), (bar["x"] + 0.9 * bar["width"], bar["y"] + 9))
    tab.until(lambda: percents(tab), [40, 0, 60])
    tab.drag((bar["x"] + 20, bar["y"] + 9), (bar["x"] + 3 + 0.25 * (bar["width"] - 6), bar["y"] + 9))
    tab.until(lambda: percents(tab), [25, 15, 60])
    tab.button("Apply").click()
    tab.shows({"A0": bn.Probabilities([0.25, 0.15, 0.6])})

    tab.root.locator(".evidence ol .name").click()
    tab.choose("Fixed")
    assert percents(tab) == [25, 15, 60]
    tab.button("Apply").click()
    tab.state("A1", -1).click()
    tab.shows({"A0": bn.Probabilities([0.25, 0.15, 0.6], fixed=True), "A1": -1})


def test_a_likelihood_and_cancelling(explore):
    tab = explore(ASIA)
    tab.edit("xray", "Likelihood")
    for label in ("yes", "no"):
        tab.dialog.get_by_label(f"{label}, percent").fill("0")
    tab.button("Apply").click()
    assert "not all zero" in tab.dialog.get_by_role("alert").inner_text()
    tab.dialog.get_by_label("yes, percent").fill("80")
    tab.dialog.get_by_role("slider", name="no").fill("30")
    tab.button("Apply").click()
    tab.shows({"xray": bn.Likelihood([0.8, 0.3])})
    tab.edit("smoke", "Probabilities")
    tab.dialog.get_by_label("yes, percent").fill("5")
    tab.button("Cancel").click()
    tab.dialog.wait_for(state="detached")
    tab.shows({"xray": bn.Likelihood([0.8, 0.3])})


def test_a_target_mean_by_each_method_and_fixing(explore):
    tab = explore(MARKET, {"B0": 1})
    tab.find("A0")
    tab.find("A1")
    methods = {"MinXEnt": "minxent", "Binary": "binary", "Value Shift": "shift"}
    fixes = {"No Fixing": None, "Fix Mean": "mean", "Fix Probabilities": "probabilities"}
    previews = [bn.query(MARKET, {"B0": 1, "A0": bn.Mean(0.012, way)})["A0"] for way in methods.values()]
    expected = [probability for preview in previews for probability in preview.probabilities]

    def check_previews():
        figures = tab.dialog.locator(".previews .figure").all_inner_texts()
        assert len(figures) == 9 and all(figures) and all(map(reads, figures, expected))

    for method, fix in zip(methods, fixes, strict=True):
        tab.edit("A0", "Target mean")
        tab.dialog.get_by_label("Target mean", exact=True).last.fill("0.012")
        tab.eventually(check_previews)
        tab.choose(method)
        tab.choose(fix)
        tab.button("Apply").click()
        tab.state("A1", -1).click()
        tab.shows({"B0": 1, "A0": bn.Mean(0.012, methods[method], fixes[fix]), "A1": -1})
        tab.state("A1", -1).click()
        tab.shows({"B0": 1, "A0": bn.Mean(0.012, methods[method], fixes[fix])})


def test_the_slider_spans_the_reachable_range_and_a_mean_beyond_it_is_refused(explore):
    tab = explore(MARKET)
    tab.find("A0")
    tab.edit("A0", "Target mean")
    assert re.search(r"from −0\.0200 to 0\.0200", tab.dialog.inner_text())
    tab.dialog.get_by_role("spinbutton").fill("0.5")
    assert "-0.02 to 0.02" in tab.refusal.inner_text()
    tab.page.keyboard.press("Enter")
    tab.shows({})
    tab.dialog.get_by_role("slider").press("Home")
    tab.refusal.wait_for(state="detached")
    tab.dialog.get_by_role("slider").press("ArrowRight")
    tab.button("Apply").click()
    tab.shows({"A0": bn.Mean(-0.0196)})


def test_a_whole_analysis_by_keyboard(explore):
    tab = explore(MARKET)
    keys = tab.page.keyboard

    def press(*names):
        for name in names:
            keys.press(name)

    press("/", "b")
    tab.root.get_by_role("option", name="B1").wait_for()
    press("ArrowDown", "Enter", "ArrowDown", "ArrowDown", "Enter")
    tab.shows({"B1": 1})
    press("ArrowUp", "Shift+Enter")
    tab.shows({"B1": bn.Not(0)})
    press("e")
    tab.dialog.wait_for()
    keys.type("-0.005\n")
    tab.shows({"B1": bn.Mean(-0.005)})
    press("Delete")
    tab.shows({})
    press("Control+z")
    tab.shows({"B1": bn.Mean(-0.005)})
    press("Control+Shift+z")
    tab.shows({})
    press("?")
    assert "Rule the state out" in tab.dialog.inner_text()
    press("Escape")
    tab.dialog.wait_for(state="detached")


def test_a_reload_loses_nothing_and_tabs_keep_apart(explore, tabs):
    first = explore(MARKET, {"A0": 1})
    first.find("C3")
    first.state("C3", -1).click()
    first.shows({"A0": 1, "C3": -1})
    first.open_tab("Scenarios")
    first.root.get_by_label("Scenario name").fill("mine")
    first.button("Save").click()
    first.button("Load mine").wait_for()
    first.open_tab("Monitors")
    monitors = first.monitored()

    second = Driver(tabs.new_page(), MARKET)
    second.page.goto(first.page.url)
    second.shows({"A0": 1})
    second.button("Retract all").click()
    second.shows({})

    first.page.bring_to_front()
    first.page.reload()
    first.shows({"A0": 1, "C3": -1})
    assert first.monitored() == monitors
    first.button("Undo").click()
    first.shows({"A0": 1})
    first.open_tab("Scenarios")
    first.button("Load mine").click()
    first.shows({"A0": 1, "C3": -1})


def test_names_and_labels_are_only_ever_text(explore):
    tag = "<img src=x onerror=alert(1)>"
    nodes = [
        bn.Node(tag, ["<b>bold</b>", "&amp;"], [0.3, 0.7], title=tag),
        bn.Node("__proto__", ["2", "1"], [[0.9, 0.1], [0.2, 0.8]], [tag]),
        bn.Node("7", ["", "日本"], [[0.6, 0.4], [0.1, 0.9]], ["__proto__"]),
    ]
    tab = explore(bn.Network(nodes, name=tag), scenarios={tag: {tag: "&amp;"}})
    tab.state("__proto__", "2").click()
    tab.state("7", "").click()
    tab.shows({"__proto__": "2", "7": ""})
    for name in ("Report", "Scenarios", "Monitors"):
        tab.open_tab(name)
        tab.root.get_by_role("tabpanel").get_by_text("<b>bold</b>").first.wait_for()
        assert not tab.page.locator("img").count()
    assert tab.root.locator("h1").inner_text() == tag
