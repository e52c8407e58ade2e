from typing import Annotated

from cyclopts import Parameter

from beliefnet.cli.options import OUTPUT, READING, Memory, NetworkFile, Output, Reading, TableFile
from beliefnet.cli.rowwise import Scheduler, deliver_answers


def score(
    network: NetworkFile,
    table: TableFile,
    /,
    *,
    name_cells: Annotated[bool, Parameter(help="Name the cells behind each conflict.")] = True,
    scheduler: Scheduler = None,
    memory: Memory = None,
    reading: Reading = READING,
    output: Output = OUTPUT,
) -> None:
    """Give each row its log-loss and Information Gain. Any size streams to a CSV or Parquet file."""
    from beliefnet.analysis.score import scoring
    from beliefnet.formats import load

    deliver_answers(scoring(load(network), name_cells), table, scheduler, reading, output)
