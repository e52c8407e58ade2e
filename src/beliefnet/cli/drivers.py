import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from beliefnet.cli import UsageError
from beliefnet.cli.findings import parse_name, parse_names
from beliefnet.cli.options import OUTPUT, READING, Memory, NetworkFile, Output, Reading, Seed
from beliefnet.errors import EvidenceError
from beliefnet.model import Network

_NODES = (
    "Rank only these nodes, as A,B,C or with * for any text, and add the effect of each with the others held."
)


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
    if reading.options and not data:
        raise UsageError("Options for reading a table need --data.")
    net = load(network)
    name, named = parse_name(net, target), _matching(net, nodes) or None
    options = {"data": data, "resamples": resamples, "seed": seed, **reading.options}
    output.deliver(rank(net, name, named, exclude=_matching(net, exclude), state=state, **options))


def _matching(net: Network, arguments: Iterable[str]) -> list[str]:
    """The nodes in comma-separated lists. A pattern matches no hidden node."""
    names = []
    for text in arguments:
        for piece in text.split(",") if "*" in text and text not in net else [text]:
            if "*" not in piece or piece in net:
                names += parse_names(net, [piece])
                continue
            pattern = re.compile(".*".join(map(re.escape, re.split(r"\*+", piece))), re.IGNORECASE)
            if not (found := [node.name for node in net if pattern.fullmatch(node.name) and not node.hidden]):
                raise EvidenceError(f"No node's name matches {piece}.")
            names += found
    return names
