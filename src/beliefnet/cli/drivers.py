from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from beliefnet.cli.findings import parse_name, parse_names, parse_state
from beliefnet.cli.options import OUTPUT, READING, Memory, NetworkFile, Output, Reading, Seed

_NODES = "Rank only these nodes, as A,B,C or A*, and add the effect of each with the others held."


def drivers(
    network: NetworkFile,
    target: Annotated[str, Parameter(help="The node to explain.")],
    /,
    *,
    nodes: Annotated[tuple[str, ...], Parameter(help=_NODES)] = (),
    exclude: Annotated[tuple[str, ...], Parameter(help="Leave these nodes out, written the same way.")] = (),
    state: Annotated[str | None, Parameter(help="Give effects on the probability of this state.")] = None,
    data: Annotated[Path | None, Parameter(help="Add bootstrap intervals from this table's rows.")] = None,
    resamples: Annotated[int, Parameter(help="How many times to resample the rows.")] = 500,
    seed: Seed = 0,
    memory: Memory = None,
    reading: Reading = READING,
    output: Output = OUTPUT,
) -> None:
    """Rank the nodes that go with a target, with their effects on it."""
    from beliefnet.analysis.drivers import drivers as rank
    from beliefnet.formats import load

    output.expect()
    net = load(network)
    name = parse_name(net, target)
    ranked = rank(
        net,
        name,
        parse_names(net, nodes) or None,
        exclude=parse_names(net, exclude),
        state=None if state is None else parse_state(net[name], state),
        data=reading.table(data),
        resamples=resamples,
        seed=seed,
    )
    output.deliver(ranked)
