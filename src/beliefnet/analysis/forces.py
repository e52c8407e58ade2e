"""How much each arc and each node matters to a network."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from beliefnet.analysis.frames import frame_of
from beliefnet.analysis.measures import information_terms
from beliefnet.display import Displayable
from beliefnet.inference.posterior import Posterior
from beliefnet.model import Network, Node
from beliefnet.model.arrays import Floats

if TYPE_CHECKING:
    import polars as pl


class Arc(NamedTuple):
    parent: str
    child: str
    force: float
    mutual_information: float
    pearson: float | None


@dataclass(frozen=True, eq=False, repr=False)
class Forces(Displayable):
    """The strength of a network's arcs and nodes, in bits. `measured` lists the arcs, strongest first."""

    network: Network
    measured: tuple[Arc, ...]

    @cached_property
    def arcs(self) -> pl.DataFrame:
        """parent, child, force, mutual_information and pearson, which is empty without state values."""
        return frame_of(Arc, self.measured)

    @cached_property
    def nodes(self) -> pl.DataFrame:
        """node, force, incoming, outgoing and hidden, strongest first."""
        import polars as pl

        net = self.network
        incoming, outgoing = np.zeros((2, len(net)))
        for arc in self.measured:
            incoming[net.index(arc.child)] += arc.force
            outgoing[net.index(arc.parent)] += arc.force
        hidden = [node.hidden for node in net]
        frame = pl.DataFrame(
            [net.names, incoming + outgoing, incoming, outgoing, hidden],
            ["node", "force", "incoming", "outgoing", "hidden"],
            orient="col",
        )
        return frame.sort(-pl.col("force").round(12), maintain_order=True)

    def __repr__(self) -> str:
        return f"<Forces of {len(self.measured)} arcs>"


def forces(net: Network) -> Forces:
    """Arc Force, mutual information and Pearson's correlation for each arc, and Node Force for each node."""
    families = Posterior(net, nodes=()).families()
    arcs = [
        _arc(net[parent], node, family, axis)
        for node, family in zip(net, families, strict=True)
        for axis, parent in enumerate(node.parents)
    ]
    return Forces(net, tuple(sorted(arcs, key=lambda arc: -round(arc.force, 12))))


def _arc(parent: Node, child: Node, family: Floats, axis: int) -> Arc:
    joint = np.moveaxis(family, axis, -2).reshape(-1, len(parent.states), len(child.states))
    pair = joint.sum(axis=0)
    return Arc(
        parent.name, child.name, _information(joint), _information(pair[None]), _pearson(pair, parent, child)
    )


def _information(joint: Floats) -> float:
    """The mutual information of the last two axes, given the first."""
    second = joint.sum(axis=1, keepdims=True)
    total = second.sum(axis=2, keepdims=True)
    terms = information_terms(joint, joint.sum(axis=2, keepdims=True), second / np.where(total > 0, total, 1))
    return max(0.0, float(terms.sum()))


def _pearson(pair: Floats, first: Node, second: Node) -> float | None:
    if first.values is None or second.values is None:
        return None
    x, y = _standardised(pair.sum(axis=1), first.values), _standardised(pair.sum(axis=0), second.values)
    return None if x is None or y is None else float(np.clip(x @ pair @ y, -1, 1))


def _standardised(p: Floats, values: tuple[float, ...]) -> Floats | None:
    """The values in standard deviations from their mean, or None if they cannot vary."""
    centred = np.subtract(values, values[p.argmax()])  # so that a constant is exactly zero
    centred -= p @ centred
    variance = p @ centred**2
    return centred / np.sqrt(variance) if variance > 0 else None
