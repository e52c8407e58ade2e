from typing import Annotated

from cyclopts import Parameter

from beliefnet import views
from beliefnet.cli.options import OUTPUT, READING, Memory, NetworkFile, Output, Reading, TableFile
from beliefnet.cli.rowwise import Scheduler


def audit(
    network: NetworkFile,
    table: TableFile,
    /,
    *,
    error_rate: Annotated[float, Parameter(help="The share of all cells that you take to be wrong.")] = 0.01,
    top: Annotated[int, Parameter(help="The most cells to list.")] = 10_000,
    refit: Annotated[
        bool | None,
        Parameter(
            help="Estimate the probabilities again without the doubtful cells. "
            "By default, if the network was learned from as many rows."
        ),
    ] = None,
    scheduler: Scheduler = None,
    memory: Memory = None,
    reading: Reading = READING,
    output: Output = OUTPUT,
) -> None:
    """List the cells that are probably wrong, the most probable first. The table is never changed."""
    from beliefnet.analysis.audit import review
    from beliefnet.formats import load

    output.expect((*views.FRAME_ENDINGS, ".html", ".json"))
    output.deliver(review(load(network), table, error_rate, top, refit, scheduler, **reading.options))
