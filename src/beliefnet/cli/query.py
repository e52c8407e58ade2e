from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from beliefnet.cli import UsageError
from beliefnet.cli.findings import parse_names
from beliefnet.cli.options import (
    OUTPUT,
    READING,
    Findings,
    Memory,
    NetworkFile,
    Output,
    Reading,
    ScenarioFile,
    Seed,
)
from beliefnet.cli.scenarios import answer
from beliefnet.cli.sums import parse_sums

_SUM = "Also show a weighted sum: all, NAME=A,B (an average), NAME=A:0.6,B:0.4, or a file of weights."


def query(
    network: NetworkFile,
    /,
    *findings: Findings,
    nodes: Annotated[tuple[str, ...], Parameter(help="Answer only for these nodes, as A,B,C or A*.")] = (),
    joint: Annotated[tuple[str, ...], Parameter(help="Show the joint distribution of these nodes.")] = (),
    sums: Annotated[tuple[str, ...], Parameter(name="--sum", help=_SUM)] = (),
    data: Annotated[Path | None, Parameter(help="Put what this table's rows say beside each answer.")] = None,
    scenarios: ScenarioFile = None,
    seed: Seed = 0,
    memory: Memory = None,
    reading: Reading = READING,
    output: Output = OUTPUT,
) -> None:
    """Show what follows from findings: the observed nodes, and those that moved most."""
    from beliefnet.analysis.query import query as ask
    from beliefnet.formats import load
    from beliefnet.views.reports.joint import Joint

    if joint and (nodes or sums or data):
        raise UsageError("--joint cannot be combined with --nodes, --sum or --data.")
    net, table = load(network), reading.table(data)
    names = parse_names(net, nodes or joint)
    if joint:
        answer(net, findings, scenarios, output, lambda given: Joint(ask(net, given, nodes=names), names))
    else:
        weights = parse_sums(sums, net) or None
        question = partial(ask, net, nodes=names or None, data=table, sums=weights, seed=seed)
        answer(net, findings, scenarios, output, question)
