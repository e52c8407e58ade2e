"""Weighted sums as they are typed in a shell."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from beliefnet.cli.findings import parse_name, parse_names, parse_points, parse_weights
from beliefnet.errors import BeliefnetError, DataError, EvidenceError
from beliefnet.model import Network

_TABLE_ENDINGS = (".csv", ".tsv", ".gz", ".xlsx", ".parquet", ".txt")


def parse_sums(arguments: Iterable[str], net: Network) -> dict[str, Any]:
    """Each argument is `all`, `A,B`, `A:0.6,B:0.4` or `A=yes:2,B=no:1`, perhaps after `NAME=`, or a file."""
    sums: dict[str, Any] = {}
    for text in arguments:
        is_file = text.lower().endswith(_TABLE_ENDINGS) and text not in net
        for name, weights in (_from_file(Path(text), net) if is_file else _typed(text, net)).items():
            if name in sums:
                raise BeliefnetError(f"Two sums are named {name!r}. Name each, as in --sum first={text}")
            sums[name] = weights
    return sums


def _typed(text: str, net: Network) -> dict[str, Any]:
    name, equals, rest = text.partition("=")
    try:
        weights = _weights(text, net)
    except EvidenceError:
        if not (name and equals):
            raise
        return {name: _weights(rest, net)}
    return {"sum" if isinstance(weights, dict) else "average": weights}


def _weights(text: str, net: Network) -> Any:
    if text == "all" and text not in net:
        return text
    try:
        return parse_names(net, [text])
    except EvidenceError:
        if ":" not in text:
            raise
    try:
        return parse_weights(net, text)
    except EvidenceError:
        if "=" not in text:
            raise
    return parse_points(net, text)


def _from_file(path: Path, net: Network) -> dict[str, dict[str, float]]:
    """The first column names nodes, and each column of numbers is a sum. Empty cells add nothing."""
    from beliefnet.tables import read

    frame = read(path).frame
    first, *others = frame.get_columns()
    weighted = [column for column in others if column.dtype.is_numeric()]
    if not weighted or first.name in net:
        raise DataError(
            f"{path} needs a header row, node names in its first column, and weights in the next."
        )
    names = [None if name is None else parse_name(net, name) for name in first.cast(str)]
    sums: dict[str, dict[str, float]] = {column.name: {} for column in weighted}
    for column in weighted:
        for name, weight in zip(names, column, strict=True):
            if weight is not None:
                if name is None:
                    raise DataError(f"In {path}, the weight {weight:g} has no node's name beside it.")
                sums[column.name][name] = sums[column.name].get(name, 0) + weight
    return sums
