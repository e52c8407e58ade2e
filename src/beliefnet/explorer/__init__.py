"""Live monitors. One core answers messages; the server and the notebook widget only carry them."""

import sys
from collections.abc import Mapping
from functools import partial
from typing import Any

from beliefnet.errors import BeliefnetError, import_extra
from beliefnet.explorer.core import Core
from beliefnet.model import Evidence, Network


def explore(
    net: Network,
    evidence: Evidence | None = None,
    *,
    scenarios: Mapping[str, Evidence] | None = None,
    title: str | None = None,
    height: int = 640,
    port: int = 0,
    browser: bool | None = None,
) -> Any:
    """Open the monitors of a network, starting from `evidence` and any named `scenarios`.

    In a notebook this returns a widget, `height` pixels tall, whose `.evidence` can be read and set.
    Elsewhere it serves a page on `port` of this machine, any free one by default, until Ctrl-C.
    `browser=True` does that in a notebook too, and `browser=False` only prints the address.
    """
    if not isinstance(net, Network):
        raise BeliefnetError(f"explore takes a network, from load or learn, not a {type(net).__name__}.")
    if not isinstance(height, int) or height < 300:
        raise BeliefnetError(f"The height must be a whole number of pixels, 300 or more, not {height!r}.")
    if browser is not None and not isinstance(browser, bool):
        raise BeliefnetError(f"The option browser must be True, False or None, not {browser!r}.")
    core = Core(net, evidence, scenarios, title)
    if browser is None and _in_notebook():
        import_extra("anywidget", "notebook")
        from beliefnet.explorer.widget import ExplorerWidget

        return ExplorerWidget(core, height)

    from beliefnet.explorer.server import serve

    serve(core, port, browser is not False, partial(print, flush=True))
    return None


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
