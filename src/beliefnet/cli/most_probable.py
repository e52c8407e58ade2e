from functools import partial

from beliefnet.cli.options import OUTPUT, Findings, Memory, NetworkFile, Output, ScenarioFile
from beliefnet.cli.scenarios import answer


def most_probable(
    network: NetworkFile,
    /,
    *findings: Findings,
    scenarios: ScenarioFile = None,
    memory: Memory = None,
    output: Output = OUTPUT,
) -> None:
    """Find the most probable state of all nodes together, given the findings."""
    from beliefnet.formats import load
    from beliefnet.inference.assignments import most_probable as best

    net = load(network)
    answer(net, findings, scenarios, output, partial(best, net))
