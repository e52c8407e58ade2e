from typing import Annotated

from cyclopts import Parameter

from beliefnet.cli.findings import answer, parse_names
from beliefnet.cli.options import (
    OUTPUT,
    READING,
    Findings,
    Memory,
    NetworkFile,
    Output,
    Reading,
    ScenarioFile,
)


def query(
    network: NetworkFile,
    /,
    *findings: Findings,
    nodes: Annotated[
        tuple[str, ...], Parameter(help="Answer only for these nodes, as A,B,C.", show_default=False)
    ] = (),
    scenarios: ScenarioFile = None,
    memory: Memory = None,
    reading: Reading = READING,
    output: Output = OUTPUT,
) -> None:
    """Show what follows from findings: the observed nodes, and those that moved most."""
    from beliefnet.analysis.query import query as ask
    from beliefnet.formats import load

    net = load(network)
    names = parse_names(net, nodes) or None
    answer(net, findings, scenarios, output, lambda evidence: ask(net, evidence, nodes=names))
