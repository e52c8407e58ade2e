"""The network as the page draws it: nodes with positions, and arcs with forces."""

from collections.abc import Iterator

from beliefnet.analysis.forces import forces
from beliefnet.explorer.states import Json
from beliefnet.model import Network
from beliefnet.views.layout import positions

_READABLE = 60  # nodes in a neighbourhood, or arcs at one node
_READABLE_AT_FACTOR = 10  # that a common factor reaches every column is no news


class Drawing:
    """Positions saved in the network are used if every node has its own.

    A hub, such as a factor common to all columns, is joined to so much of the network that its arcs would
    bury the rest. They are *spare* unless they hold a part on: the layout ignores them, and the page draws
    them only for the node that is pointed at.
    """

    def __init__(self, net: Network) -> None:
        self._net = net
        arcs = forces(net).measured
        self._neighbours: dict[str, dict[str, float]] = {name: {} for name in net.names}
        for arc in arcs:
            self._neighbours[arc.parent][arc.child] = self._neighbours[arc.child][arc.parent] = arc.force
        self._hubs = [
            name
            for name, others in self._neighbours.items()
            if len(others) > max(len(net) / 3, _READABLE_AT_FACTOR if net[name].hidden else _READABLE)
        ]
        self._spare = set(self._spare_arcs())
        saved = {node.name: node.position for node in net if node.position}
        is_arranged = len(set(saved.values())) == len(net)
        self.places = saved if is_arranged else self._laid_out(set(net.names), self._spare)
        self.whole: Json = {
            "nodes": [
                {
                    "name": node.name,
                    "title": node.title,
                    "states": node.states,
                    "values": node.values,
                    "hidden": node.hidden,
                    "hub": node.name in self._hubs,
                    "force": sum(self._neighbours[node.name].values()),
                    "place": self.places[node.name],
                }
                for node in net
            ],
            "arcs": [
                (net.index(arc.parent), net.index(arc.child), arc.force, frozenset(arc[:2]) in self._spare)
                for arc in arcs
            ],
        }

    def around(self, name: str, depth: int | None) -> Json:
        """The nodes within `depth` arcs, laid out on their own. The default is 2, or 1 if that is crowded."""
        rings = list(self._rings(self._net[name].name))
        if depth is None:
            depth = 2 if sum(map(len, rings[:3])) <= _READABLE else 1
        depth = max(1, min(depth, len(rings) - 1))
        near = set().union(*rings[: depth + 1])
        every_arc = len(near) <= _READABLE
        return {
            "name": name,
            "depth": depth,
            "complete": depth + 1 >= len(rings),
            "every_arc": every_arc,
            "placed": list(self._laid_out(near, set() if every_arc else self._spare).items()),
        }

    def _laid_out(self, names: set[str], spare: set[frozenset[str]]) -> dict[str, tuple[float, ...]]:
        arcs = [arc for arc in self._net.arcs if names.issuperset(arc) and frozenset(arc) not in spare]
        return dict(positions(sorted(names, key=self._net.index), arcs))

    def _spare_arcs(self) -> Iterator[frozenset[str]]:
        """Each part that the hubs leave hangs on by its best connected node."""
        joined: set[str] = set()
        for hub in self._hubs:
            for name in sorted(self._neighbours[hub], key=lambda name: -len(self._neighbours[name])):
                if name in joined:
                    yield frozenset((hub, name))
                elif name not in self._hubs:
                    joined |= set().union(*self._rings(name)).difference(self._hubs)

    def _rings(self, centre: str) -> Iterator[set[str]]:
        """The nodes at each distance from `centre`, by paths that pass through no hub."""
        ring, seen = {centre}, {centre}
        while ring:
            yield ring
            onward = (name for name in ring if name == centre or name not in self._hubs)
            ring = {other for name in onward for other in self._neighbours[name]} - seen
            seen |= ring
