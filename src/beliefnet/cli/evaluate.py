from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from beliefnet.cli.options import OUTPUT, READING, Memory, NetworkFile, Output, Reading, Seed, TableFile
from beliefnet.cli.rowwise import Scheduler


def evaluate(
    network: NetworkFile,
    table: TableFile,
    /,
    *,
    test: Annotated[Path | None, Parameter(help="A table of test rows, to show beside the first.")] = None,
    folds: Annotated[
        int | None, Parameter(help="Cross-validate the way the network was learned, in this many folds.")
    ] = None,
    against: Annotated[
        tuple[Path, ...], Parameter(help="Another network to compare. Repeatable.", show_default=False)
    ] = (),
    what_if: Annotated[
        bool, Parameter(help="Measure what-if gain, which takes thousands of queries.")
    ] = True,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    memory: Memory = None,
    reading: Reading = READING,
    output: Output = OUTPUT,
) -> None:
    """Judge how well a network fits a table, and list its most improbable and most contradictory rows."""
    from beliefnet.analysis.evaluate import evaluate as judge
    from beliefnet.formats import load

    output.expect()
    paths = (network, *against)
    named_apart = len({path.name for path in paths}) == len(paths)
    networks = (
        {path.name if named_apart else str(path): load(path) for path in paths} if against else load(network)
    )
    output.deliver(
        judge(
            networks,
            table,
            test=test,
            folds=folds,
            what_if=what_if,
            seed=seed,
            scheduler=scheduler,
            **reading.options,
        )
    )
