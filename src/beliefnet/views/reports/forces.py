"""The strength of a network's arcs and nodes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from beliefnet.analysis.measures import NOISE
from beliefnet.views import wording
from beliefnet.views.blocks import Bars, Block, Document, Table, Verdict, columns_of
from beliefnet.views.monitors import graph_around

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.analysis.forces import Arc, Forces

_BARS = 12
_IDLE_BITS = 0.001
_ARCS = {
    "parent": "parent",
    "child": "child",
    "force": "force",
    "mutual_information": "mutual information",
    "pearson": "Pearson",
}


def document(result: Forces) -> Document:
    net, arcs = result.network, result.measured
    if not arcs:
        return Document("Forces", [Verdict("The network has no arcs", ["Its nodes are independent."])])
    graph = graph_around(
        net,
        [name for arc in arcs for name in (arc.parent, arc.child)],
        weights={(arc.parent, arc.child): arc.force for arc in arcs},
        title="The network around its strongest arcs",
    )
    nodes = result.nodes if any(node.hidden for node in net) else result.nodes.drop("hidden")
    blocks: list[Block] = [
        _verdict(result),
        *_strongest(result),
        replace(graph, note=f"{graph.note} A thicker arc has more force.".strip()),
        Table(
            "Arcs",
            columns_of(arcs, _ARCS),
            {"force": ".4f", "mutual information": ".4f", "Pearson": "+.2f"},
            "Arc Force is what the network would lose without the arc, in bits. Mutual information is what "
            "the two nodes say about each other on their own. An arrow need not be a cause.",
        ),
        Table(
            "Nodes",
            nodes.to_dict(as_series=False),
            dict.fromkeys(("force", "incoming", "outgoing"), ".4f"),
            "Node Force is the sum of the forces of a node's arcs.",
            brief=5,
        ),
    ]
    return Document("Forces", blocks)


def record(result: Forces) -> dict[str, Any]:
    return {"arcs": result.arcs, "nodes": result.nodes}


def frame(result: Forces) -> pl.DataFrame:
    return result.arcs


def _strongest(result: Forces) -> Iterator[Bars]:
    for hidden, kind in ((False, "nodes"), (True, "hidden factors")):
        if len(top := result.nodes.filter(hidden=hidden).head(_BARS)) > 1:
            yield Bars(f"The strongest {kind}", top["node"].to_list(), top["force"].to_list(), "bits")


def _verdict(result: Forces) -> Verdict:
    net, arcs = result.network, result.measured
    first, hub = arcs[0], result.nodes.row(0, named=True)
    if first.force < NOISE:
        return Verdict("No arc has any force", ["The nodes are independent, as they would be without arcs."])
    tie = wording.level_with([_arrow(arc) for arc in arcs[1:] if first.force - arc.force < NOISE])
    correlation = "" if first.pearson is None else f", and a correlation of {first.pearson:+.2f}"
    links = sum(hub["node"] in (arc.parent, arc.child) for arc in arcs)
    sentences = [
        f"It has a force of {wording.bits(first.force)}{tie}{correlation}.",
        f"The most strongly connected node is {hub['node']}{' (hidden)' * hub['hidden']}, "
        f"with {wording.bits(hub['force'])} over {wording.count(links, 'arc')}.",
    ]
    direct = (arc for arc in arcs if not (net[arc.parent].hidden or net[arc.child].hidden))
    if (best := next(direct, first)) is not first:
        sentences.append(
            f"The strongest arc with no hidden node is {_arrow(best)} ({wording.bits(best.force)})."
        )
    if idle := [_arrow(arc) for arc in reversed(arcs) if arc.force < _IDLE_BITS]:
        sentences.append(
            f"{wording.count(len(idle), 'arc')} of {len(arcs):,} {'carries' if len(idle) == 1 else 'carry'} "
            f"under {_IDLE_BITS} bits, so can matter much only in rare cases: {wording.listing(idle, 3)}."
        )
    return Verdict(f"The strongest arc is {_arrow(first)}", sentences)


def _arrow(arc: Arc) -> str:
    return f"{arc.parent} → {arc.child}"
