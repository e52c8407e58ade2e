from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from beliefnet.cli.console import emit, say
from beliefnet.cli.findings import parse_findings
from beliefnet.cli.options import READING, Findings, Memory, Reading
from beliefnet.model import Network


def explore(
    file: Annotated[
        Path | None, Parameter(help="A network, or a table to learn one from. Without it, the demo opens.")
    ] = None,
    /,
    *findings: Findings,
    scenarios: Annotated[Path | None, Parameter(help="Start with the scenarios in this file.")] = None,
    port: Annotated[int, Parameter(help="The port on this machine; 0 takes any that is free.")] = 0,
    browser: Annotated[bool, Parameter(help="Open the page, besides printing its address.")] = True,
    memory: Memory = None,
    reading: Reading = READING,
) -> None:
    """Open live monitors in the browser: click a state, and watch everything move."""
    from beliefnet.explorer.core import Core
    from beliefnet.explorer.server import serve
    from beliefnet.formats import load_scenarios

    net = _network(file, reading)
    named = load_scenarios(scenarios, net) if scenarios else None
    title = Path(file.name.removesuffix(".gz")).stem if file else "Simulated market"
    serve(Core(net, parse_findings(net, findings), named, title), port, browser, emit)


def _network(file: Path | None, reading: Reading) -> Network:
    from beliefnet.formats import is_network_file, load

    if file and is_network_file(file):
        return load(file)

    from beliefnet.cli.market import simulated_prices
    from beliefnet.learning import learn
    from beliefnet.tables.prices import returns

    net = learn(file, **reading.options) if file else learn(returns(simulated_prices()))
    for sentence in (net.learned or {}).get("summary", ()):
        say(sentence)
    return net
