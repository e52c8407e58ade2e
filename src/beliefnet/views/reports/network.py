"""A network itself. Showing one runs no inference, so it works at any size."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from beliefnet.model import Network
from beliefnet.views import wording
from beliefnet.views.blocks import Block, Document, Table, Text
from beliefnet.views.monitors import graph_around

if TYPE_CHECKING:
    import polars as pl


def document(net: Network) -> Document:
    degrees = Counter(name for arc in net.arcs for name in arc)
    columns: dict[str, list[Any]] = {
        "node": list(net.names),
        "title": [node.title if node.title != node.name else None for node in net],
        "states": [node.states for node in net],
        "parents": [node.parents for node in net],
        "hidden": [node.hidden or None for node in net],
    }
    blocks: list[Block] = [
        Text((net.learned or {}).get("summary", ()), "How it was learned"),
        graph_around(
            net, [name for name, _ in degrees.most_common()] or net.names, title="Its best connected nodes"
        ),
        Table("Nodes", {heading: column for heading, column in columns.items() if any(column)}),
    ]
    return Document(title(net), blocks)


def title(net: Network) -> str:
    hidden = sum(node.hidden for node in net)
    nodes = wording.count(len(net), "node") + (f" ({hidden:,} hidden)" if hidden else "")
    return f"{net.name or 'Network'}: {nodes} and {wording.count(len(net.arcs), 'arc')}"


def record(net: Network) -> dict[str, Any]:
    fields = ("states", "parents", "values", "cuts", "hidden", "title")
    nodes = {node.name: {field: getattr(node, field) for field in fields} for node in net}
    return {"name": net.name, "learned": net.learned, "nodes": nodes}


def frame(net: Network) -> pl.DataFrame:
    import polars as pl

    rows = [(node.name, ", ".join(node.states), ", ".join(node.parents), node.hidden) for node in net]
    return pl.DataFrame(rows, ["node", "states", "parents", "hidden"], orient="row")
