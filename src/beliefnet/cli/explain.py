from functools import partial
from typing import Annotated

from cyclopts import Parameter

from beliefnet.cli.findings import parse_name
from beliefnet.cli.options import OUTPUT, Findings, Memory, NetworkFile, Output, ScenarioFile, Seed
from beliefnet.cli.scenarios import answer

_TARGET = "Also show how far each finding moves this node, and what to observe next."


def explain(
    network: NetworkFile,
    /,
    *findings: Findings,
    target: Annotated[str | None, Parameter(help=_TARGET)] = None,
    scenarios: ScenarioFile = None,
    seed: Seed = 0,
    memory: Memory = None,
    output: Output = OUTPUT,
) -> None:
    """Say whether the findings agree, which of them clash, and what would explain them."""
    from beliefnet.analysis.explain import explain as analyse
    from beliefnet.formats import load

    net = load(network)
    name = None if target is None else parse_name(net, target)
    answer(net, findings, scenarios, output, partial(analyse, net, target=name, seed=seed))
