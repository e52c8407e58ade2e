from typing import Annotated

from cyclopts import Parameter

from beliefnet.cli.findings import parse_findings
from beliefnet.cli.options import OUTPUT, ROW_ENDINGS, Findings, Memory, NetworkFile, Output, Seed


def sample(
    network: NetworkFile,
    /,
    *findings: Findings,
    rows: Annotated[int, Parameter(alias="-n", help="How many cases to draw.")] = 1000,
    seed: Seed = 0,
    memory: Memory = None,
    output: Output = OUTPUT,
) -> None:
    """Draw cases exactly from the network, given any findings. A pipe gets them as CSV."""
    from beliefnet.formats import load
    from beliefnet.inference.assignments import sample as draw

    output.expect(ROW_ENDINGS)
    net = load(network)
    output.deliver_rows(draw(net, rows, evidence=parse_findings(net, findings), seed=seed))
