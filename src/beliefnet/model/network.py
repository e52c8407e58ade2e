"""A directed acyclic graph of nodes."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from functools import cached_property, partial
from typing import Any, NoReturn

from beliefnet.display import Displayable
from beliefnet.errors import EvidenceError, ModelError, suggest
from beliefnet.model.node import Node
from beliefnet.model.order import parents_first


class Network(Displayable):
    """An immutable Bayesian network, valid once built.

    `learned` records how it was learned, as plain JSON values. `parents` has the positions of each node's
    parents, and `order` all positions with every parent before its children.
    """

    nodes: tuple[Node, ...]
    names: tuple[str, ...]
    name: str | None
    parents: tuple[tuple[int, ...], ...]
    order: tuple[int, ...]
    _positions: dict[str, int]
    _learned: dict[str, Any] | None
    _derived: dict[str, Any]  # what higher layers work out once and reuse, such as plans

    def __init__(
        self, nodes: Iterable[Node], *, name: str | None = None, learned: Mapping[str, Any] | None = None
    ) -> None:
        nodes = tuple(nodes) if isinstance(nodes, Iterable) else ()
        if not nodes or not all(isinstance(node, Node) for node in nodes):
            raise ModelError("A network needs a list of one or more Node objects.")
        positions: dict[str, int] = {}
        for position, node in enumerate(nodes):
            if positions.setdefault(node.name, position) != position:
                raise ModelError(f"Two nodes are named {node.name!r}.")
        _check_parents(nodes, positions)
        parents = tuple(tuple(map(positions.__getitem__, node.parents)) for node in nodes)
        vars(self).update(
            nodes=nodes,
            names=tuple(positions),
            name=name,
            parents=parents,
            order=tuple(parents_first(parents, list(positions))),
            _positions=positions,
            _learned=None if learned is None else deepcopy(dict(learned)),
            _derived={},
        )

    @property
    def learned(self) -> dict[str, Any] | None:
        return deepcopy(self._learned)

    @cached_property
    def arcs(self) -> tuple[tuple[str, str], ...]:
        """Each (parent, child) pair."""
        return tuple((parent, node.name) for node in self.nodes for parent in node.parents)

    def index(self, name: str) -> int:
        """The position of the node with this name."""
        try:
            return self._positions[name]
        except (KeyError, TypeError):
            raise EvidenceError(f"There is no node {name!r}. {suggest(name, self.names)}") from None

    def __getitem__(self, name: str) -> Node:
        return self.nodes[self.index(name)]

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._positions

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.nodes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self.nodes == other.nodes

    def __hash__(self) -> int:
        return hash(self.names)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("A Network is immutable; build a new one.")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Network, name=self.name, learned=self._learned), (self.nodes,)

    def __repr__(self) -> str:
        return f"<Network of {len(self)} nodes and {len(self.arcs)} arcs>"


def _check_parents(nodes: tuple[Node, ...], positions: dict[str, int]) -> None:
    for node in nodes:
        for parent, length in zip(node.parents, node.table.shape, strict=False):
            if parent not in positions:
                raise ModelError(
                    f"Node {node.name!r} has the unknown parent {parent!r}. {suggest(parent, positions)}"
                )
            if (states := len(nodes[positions[parent]].states)) != length:
                raise ModelError(
                    f"The table of node {node.name!r} has {length} entries along its parent {parent!r}, "
                    f"which has {states} states."
                )
