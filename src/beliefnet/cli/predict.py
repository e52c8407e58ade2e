from typing import Annotated

from cyclopts import Parameter

from beliefnet.cli.findings import parse_names
from beliefnet.cli.options import OUTPUT, READING, Memory, NetworkFile, Output, Reading, TableFile
from beliefnet.cli.rowwise import Scheduler, deliver_answers


def predict(
    network: NetworkFile,
    table: TableFile,
    /,
    *columns: Annotated[str, Parameter(help="The columns to predict; by default, those the table lacks.")],
    fill: Annotated[
        bool, Parameter(help="Give the table with every gap filled instead.", negative=())
    ] = False,
    scheduler: Scheduler = None,
    memory: Memory = None,
    reading: Reading = READING,
    output: Output = OUTPUT,
) -> None:
    """Predict columns from the rest of each row, or fill gaps. Any size streams to a CSV or Parquet file."""
    from beliefnet.analysis.predict import predicting
    from beliefnet.formats import load

    net = load(network)
    deliver_answers(predicting(net, parse_names(net, columns), fill), table, scheduler, reading, output)
