"""beliefnet's own format: JSON that keeps everything, at full precision, one node to a line."""

from collections.abc import Iterable
from dataclasses import asdict, fields
from sys import float_info
from typing import Any

from beliefnet.errors import FormatError
from beliefnet.formats import documents, limits
from beliefnet.formats.source import decode, excerpt
from beliefnet.model import Column, Network, Node

_REQUIRED = ("name", "states", "table")
_OPTIONAL = tuple(field.name for field in fields(Node) if field.name not in _REQUIRED)
_USUAL_COLUMN = asdict(Column())
_UNCHECKED_BY_NODE = {"states": list, "parents": list, "hidden": bool, "title": str}


def read(data: bytes) -> Network:
    document = documents.opened(documents.parse(decode(data)), "network", ["nodes"], ["name", "learned"])
    _check_types(document, "the file", {"nodes": list, "name": str, "learned": dict})
    documents.check_nesting(document.get("learned"))
    nodes = [_node(entry, number) for number, entry in enumerate(document["nodes"] or (), 1)]
    limits.check(sum(node.table.size for node in nodes), limits.MAX_CELLS, "table cells")
    return Network(nodes, name=document.get("name"), learned=document.get("learned"))


def write(net: Network) -> tuple[str, list[str]]:
    limits.check(sum(node.table.size for node in net), limits.MAX_CELLS, "table cells")
    about = documents.header("network") | {"name": net.name, "learned": net.learned}
    head = "".join(
        f'"{key}": {documents.dump(value)},\n' for key, value in about.items() if value is not None
    )
    order = ("name", "states", *_OPTIONAL, "table")
    nodes = ",\n".join(documents.dump(fields_to_json(node, order)) for node in net)
    return f'{{\n{head}"nodes": [\n{nodes}\n]\n}}\n', []


def fields_to_json(node: Node, names: Iterable[str]) -> dict[str, Any]:
    """The named fields of a node, without those that are not set."""
    found = {
        name: value for name in names if (value := getattr(node, name)) is not None and value is not False
    }
    if "column" in found:
        found["column"] = {
            key: value for key, value in asdict(found["column"]).items() if value != _USUAL_COLUMN[key]
        }
    return found


def fields_from_json(entry: dict[str, Any], what: str) -> dict[str, Any]:
    """Arguments for Node."""
    _check_types(entry, what, _UNCHECKED_BY_NODE)
    if entry.get("column") is None:
        return entry
    given = documents.with_fields(entry["column"], f"The column of {what}", (), _USUAL_COLUMN)
    return entry | {
        "column": Column(**{key: _column_field(key, value, what) for key, value in given.items()})
    }


def _column_field(key: str, value: Any, what: str) -> Any:
    match key, value:
        case ("ordered", bool()) | ("usual_range", None):
            return value
        case "usual_range", [int() | float(), int() | float()] if all(
            abs(end) <= float_info.max for end in value
        ):
            return tuple(map(float, value))
        case "missing", list() if _are_texts(value):
            return tuple(value)
        case "aliases", list() if all(_are_texts(pair) and len(pair) == 2 for pair in value):
            return tuple(map(tuple, value))
    raise FormatError(f"In the column of {what}, {key!r} cannot be {excerpt(value)}.")


def _are_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _node(entry: Any, number: int) -> Node:
    label = excerpt(entry.get("name", number)) if isinstance(entry, dict) else number
    documents.with_fields(entry, f"Node {label}", _REQUIRED, _OPTIONAL)
    return Node(**fields_from_json(entry, f"node {label}"))


def _check_types(entry: dict[str, Any], what: str, kinds: dict[str, type]) -> None:
    for key, kind in kinds.items():
        if (value := entry.get(key)) is not None and not isinstance(value, kind):
            raise FormatError(f"In {what}, {key!r} cannot be {excerpt(value)}.")
