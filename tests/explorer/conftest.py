from contextlib import ExitStack

import pytest
from explorer.driver import PATIENCE, Driver

from beliefnet.explorer.core import Core
from beliefnet.explorer.server import serving


@pytest.fixture
def tabs(browser):
    """A browser profile with a laptop's screen."""
    with browser.new_context(viewport={"width": 1280, "height": 680}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        yield context


@pytest.fixture
def explore(tabs):
    """Serves a network and opens it. A script error, or a request to anywhere else, fails the test."""
    faults, addresses = [], []
    tabs.on("weberror", lambda error: faults.append(error.error.stack))
    tabs.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    tabs.on("request", lambda request: request.url.startswith(tuple(addresses)) or faults.append(request.url))
    with ExitStack() as servers:

        def opened(net, evidence=None, **options):
            addresses.append(servers.enter_context(serving(Core(net, evidence, **options))))
            tab = Driver(tabs.new_page(), net)
            tab.page.goto(addresses[-1])
            tab.shows(evidence or {})
            return tab

        opened.stop = servers.close
        yield opened
    assert not faults
