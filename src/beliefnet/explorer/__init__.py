"""Live monitors. One core answers messages; the server and the notebook widget only carry them."""

import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from numbers import Integral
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
    browser: bool = True,
) -> Any:
    """Open the monitors of a network, starting from `evidence` and any named `scenarios`.

    In a notebook this returns a widget, `height` pixels tall, whose `.evidence` can be read and set.
    Elsewhere it serves a page on `port` of this machine, any free one by default, until Ctrl-C.
    """
    if not isinstance(net, Network):
        raise BeliefnetError(f"explore takes a network, from load or learn, not a {type(net).__name__}.")
    for name, number, low, high in (("height", height, 300, 5000), ("port", port, 0, 65535)):
        if not isinstance(number, Integral) or not low <= int(number) <= high:
            raise BeliefnetError(f"The {name} must be a whole number from {low} to {high}, not {number!r}.")
    core = Core(net, evidence, scenarios, title)
    if _in_notebook():
        import_extra("anywidget", "notebook")
        from beliefnet.explorer.widget import ExplorerWidget

        return ExplorerWidget(core, int(height))
    _serve(core, int(port), browser)
    return None


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _serve(core: Core, port: int, browser: bool) -> None:
    import webbrowser

    from beliefnet.explorer.server import serving

    with suppress(KeyboardInterrupt), serving(core, port) as address:
        print(f"The explorer is at {address}\nPress Ctrl-C to stop it.", flush=True)
        if browser:
            webbrowser.open(address)
        while True:
            time.sleep(3600)
