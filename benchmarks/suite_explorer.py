"""The explorer in headless Chromium without a GPU: opening, clicking and panning."""

import shutil
import statistics
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from harness import PRICES, Row, duration, timed
from playwright.sync_api import sync_playwright

import beliefnet as bn
from beliefnet.explorer.core import Core
from beliefnet.explorer.server import serving

QUIET = "gpu quic background-networking component-update sync"

# A task queued from an animation frame runs once that frame has been laid out and painted.
PAINTED = """const painted = () => new Promise((done) => requestAnimationFrame(() => {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => done(performance.now());
  channel.port2.postMessage(0);
}));"""
USABLE = f"""{PAINTED}
window.usable = new Promise((done) => new MutationObserver((_, observer) => {{
  if (!document.querySelector(".monitor")) return;
  observer.disconnect();
  done(painted().then(painted));  // the graph learns its size in the first frame
}}).observe(document, {{ childList: true, subtree: true }}));"""
NEXT_CLICK = f"""() => {{ {PAINTED}
window.took = new Promise((done) => addEventListener("click", ({{ timeStamp }}) => {{
  new MutationObserver(async (_, observer) => {{
    observer.disconnect();
    done((await painted()) - timeStamp);
  }}).observe(document.querySelector(".evidence"), {{ childList: true, subtree: true }});
}}, {{ once: true, capture: true }})); }}"""
FRAMES_WHILE_PANNING = """async (surface, [x, y]) => {
  const times = [];
  for (let frame = 0; frame <= 120; frame++) {
    const at = { clientX: x + 120 * Math.sin(frame / 10), clientY: y + 2 * frame };
    surface.dispatchEvent(new PointerEvent("pointermove", at));
    times.push(await new Promise(requestAnimationFrame));
  }
  return times;
}"""


@contextmanager
def opened(browser, core):
    """The page, and the milliseconds from its request until monitors and graph were painted."""
    with serving(core) as address, browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page = context.new_page()
        page.add_init_script(USABLE)
        page.goto(address)
        yield page, page.evaluate("usable")


def clicks(page, selector, what):
    """Each click adds a finding, so no answer has been seen before."""
    times = []
    for _ in range(20):
        page.locator(selector).first.hover()
        page.evaluate(NEXT_CLICK)
        page.mouse.down()
        page.mouse.up()
        times.append(page.evaluate("took"))
    return Row(what, statistics.median(times), "ms", detail=f"median of 20; slowest {max(times):.0f} ms")


def panning(page, what):
    surface = page.locator(".surface")
    start = surface.evaluate("(surface) => [4, surface.getBoundingClientRect().top + 60]")
    while surface.evaluate("(surface, x) => Boolean(surface.scene.pointAt(x, 60))", start[0]):
        start[0] += 3
    page.mouse.move(*start)
    page.mouse.down()
    gaps = np.diff(surface.evaluate(FRAMES_WHILE_PANNING, start))
    page.mouse.up()
    detail = f"the screen allows 60; longest frame {gaps.max():.0f} ms"
    return Row(what, 1000 / gaps.mean(), "frames/s", at_least=50, detail=detail)


def random_tree(size):
    rng = np.random.default_rng(0)
    states = ["low", "middle", "high"]
    nodes = [bn.Node("n0", states, np.full(3, 1 / 3))]
    for child in range(1, size):
        table = (np.eye(3) + rng.dirichlet(np.ones(3), 3)) / 2
        nodes.append(bn.Node(f"n{child}", states, table, [f"n{rng.integers(child)}"]))
    return bn.Network(nodes)


def run():
    fresh_state = ".monitor:not([data-kind]) .state"
    stocks, tree = bn.learn(bn.returns(PRICES)), random_tree(5000)
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{feature}" for feature in QUIET.split())]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)

        seconds, core = timed(lambda: Core(stocks))
        with opened(browser, core) as (page, usable):
            detail = f"{len(stocks)} nodes; forces and layout {duration(seconds)}, page {usable:.0f} ms"
            yield Row("stocks: usable after opening", seconds + usable / 1000, "s", at_most=2, detail=detail)
            yield replace(clicks(page, fresh_state, "stocks: click to repaint, monitors"), at_most=50)
            page.get_by_role("button", name="Retract all").click()
            page.get_by_role("tab", name="Report").click()
            yield replace(clicks(page, "tbody tr", "stocks: click to repaint, report"), at_most=50)
            yield panning(page, "stocks: panning")

        seconds, core = timed(lambda: Core(tree))
        with opened(browser, core) as (page, usable):
            detail = f"forces and layout {duration(seconds)}, page {usable:.0f} ms"
            yield Row("5,000 nodes: usable after opening", seconds + usable / 1000, "s", detail=detail)
            yield clicks(page, fresh_state, "5,000 nodes: click to repaint")
            yield panning(page, "5,000 nodes: panning, all in view")
            page.get_by_role("button", name="Fit the graph").click()
            page.get_by_role("button", name="Zoom in").click(click_count=5)
            yield panning(page, "5,000 nodes: panning, close enough to read names")
