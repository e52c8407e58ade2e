"""Works the explorer's page as a user would, and checks what it shows against `bn.query`."""

import time
from decimal import Decimal

import numpy as np
import pytest

import beliefnet as bn

PATIENCE = 60  # seconds; only a failing test waits this long

_READ = """root => {
  const all = (element, selector) => [...element.querySelectorAll(selector)];
  const texts = (element, selector) => all(element, selector).map((found) => found.textContent);
  const share = (row, part, side) => parseFloat(row.querySelector(part)?.style[side] ?? NaN) / 100;
  return {
    measures: texts(root, ".measures b"),
    verdict: root.querySelector(".measures .verdict").textContent,
    findings: all(root, ".evidence ol li").map((row) => texts(row, ".name b, .figure")),
    monitors: all(root, ".monitor").map((card) => ({
      name: card.ariaLabel,
      labels: texts(card, ".state .label"),
      figures: texts(card, ".state .figure"),
      bars: all(card, ".state").map((row) => share(row, ".bar", "width")),
      markers: all(card, ".state").map((row) => share(row, ".marker", "marginLeft")),
      moments: all(card, ".moments > span").map((moment) => texts(moment, "b, .change")),
    })),
  };
}"""


def reads(text, number):
    """Whether `text` is `number`, to the digits that it shows."""
    text = text.strip().removesuffix(" bits").replace("−", "-").replace(",", "")
    if text.endswith("%"):
        text, number = text[:-1], 100 * number
        if text == "0":
            return number == 0
    if text.startswith(">"):
        return float(text[1:]) < number < 100
    if text.endswith("∞"):
        return number == float(text.replace("∞", "inf"))
    return abs(float(text) - number) <= 0.5001 * 10.0 ** Decimal(text).as_tuple().exponent


def market(sectors=3, size=6):
    """Stocks in three bins, under hidden factors for each sector and for the whole market."""
    rng = np.random.default_rng(0)

    def follows():
        table = np.eye(3) * rng.uniform(1, 6) + rng.uniform(0.5, 1, (3, 3))
        return table / table.sum(axis=1, keepdims=True)

    levels, bins = ["low", "middle", "high"], ["<=-0.01", "<=0.01", ">0.01"]
    nodes = [bn.Node("Market", levels, [0.3, 0.4, 0.3], hidden=True)]
    for sector in "ABCDEFGH"[:sectors]:
        nodes.append(bn.Node(f"Sector {sector}", levels, follows(), ["Market"], hidden=True))
        binned = {"values": [-0.02, 0.001, 0.02], "cuts": [-0.01, 0.01], "variances": [1e-4, 2e-5, 1e-4]}
        nodes += [
            bn.Node(f"{sector}{n}", bins, follows(), [f"Sector {sector}"], **binned) for n in range(size)
        ]
    return bn.Network(nodes, name="market")


class Driver:
    def __init__(self, page, net):
        self.page, self.net = page, net
        self.root = page.locator(".explorer")
        self.dialog = self.root.locator("dialog")
        self.refusal = self.root.get_by_role("alert")
        self.surface = self.root.locator(".surface")

    def monitor(self, name):
        return self.root.get_by_role("article", name=name, exact=True)

    def state(self, name, label):
        return self.monitor(name).locator(".state").nth(self.net[name].index(label))

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def open_tab(self, name):
        self.root.get_by_role("tab", name=name).click()

    def find(self, name):
        self.root.get_by_label("Find a node").fill(name)
        self.page.keyboard.press("Enter")
        self.monitor(name).wait_for()

    def edit(self, name, kind):
        self.monitor(name).get_by_role("button", name="or a likelihood").click()
        self.choose(kind)

    def choose(self, option):
        self.dialog.get_by_role("radio", name=option, exact=True).check()

    def download(self, item):
        self.root.locator("summary").click()
        with self.page.expect_download() as waiting:
            self.root.get_by_role("button", name=item).click()
        return waiting.value

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def drawn(self):
        """For each node in the graph: where it is in the window, its radius and its colour."""
        return self.surface.evaluate("""async (surface) => {
          await new Promise(requestAnimationFrame);
          const { left, top } = surface.getBoundingClientRect();
          const context = surface.firstChild.getContext("2d");
          const { data, width } = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
          return Object.fromEntries(surface.scene.points.map((point) => {
            const [x, y] = surface.scene.onScreen(point);
            const pixel = 4 * (Math.floor(y) * width + Math.floor(x));
            const colour = [...data.slice(pixel, pixel + 3)];
            return [point.node.name, { at: [left + x, top + y], radius: point.radius, colour }];
          }));
        }""")

    def monitored(self):
        return [card["name"] for card in self.root.evaluate(_READ)["monitors"]]

    def eventually(self, check):
        """Repeat `check` until it stops failing, giving the page a frame in between."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return check()
            except AssertionError:
                if time.monotonic() > deadline:
                    raise
                self.page.evaluate("new Promise(requestAnimationFrame)")

    def until(self, read, expected):
        def check():
            assert (found := read()) == expected, found

        self.eventually(check)

    def shows(self, evidence, compared_with=None):
        """Wait until every figure on the page is that of `bn.query`."""
        post, before = bn.query(self.net, evidence), bn.query(self.net, compared_with)
        support = bn.explain(self.net, evidence).support
        self.eventually(lambda: _compare(self.root.evaluate(_READ), post, before, support))


def _compare(shown, post, before, support):
    assert [name for name, _ in shown["findings"]] == list(post.evidence), shown["findings"]
    assert all(reads(text, support[name]) for name, text in shown["findings"]), shown["findings"]
    measures = post.probability, post.log_loss, post.information_gain
    assert all(map(reads, shown["measures"], measures)), (shown["measures"], measures)
    if abs(post.information_gain) > 0.005:
        assert shown["verdict"] == ("conflict" if post.information_gain < 0 else "consistent")
    for card in shown["monitors"]:
        now, was = post[card["name"]], before[card["name"]]
        assert tuple(card["labels"]) == now.states, card
        assert all(map(reads, card["figures"], now.probabilities)), (card, now.probabilities)
        bars = np.where(now.probabilities > 0, now.probabilities, np.nan)
        markers = np.where(np.abs(now.probabilities - was.probabilities) > 1e-9, was.probabilities, np.nan)
        assert card["bars"] == pytest.approx(bars, abs=1e-5, nan_ok=True), card
        assert card["markers"] == pytest.approx(markers, abs=1e-5, nan_ok=True), card
        pairs = [] if now.mean is None else [(now.mean, was.mean), (now.std, was.std)]
        for (text, *change), (value, earlier) in zip(card["moments"], pairs, strict=True):
            no_change = format(0, f".{len(text.partition('.')[2])}f")
            assert reads(text, value) and reads([*change, no_change][0], value - earlier), card
