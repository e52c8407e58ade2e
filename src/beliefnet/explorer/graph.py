"""The network as the page draws it: nodes with positions, and arcs with forces."""

from collections.abc import Iterator

from beliefnet.analysis.forces import forces
from beliefnet.explorer.states import Json
from beliefnet.model import Network
from beliefnet.views.layout import blanket_arcs, positions

_READABLE = 60  # nodes in a neighbourhood


class Drawing:
    """Positions saved in the network are used if every node has its own.

    A hub, such as a factor common to all columns, has so many arcs that they would bury the rest. Those are
    marked as spare, and the page draws them only for the node that is pointed at.
    """

    def __init__(self, net: Network) -> None:
        self._net = net
        arcs = forces(net).measured
        self._neighbours: dict[str, dict[str, float]] = {name: {} for name in net.names}
        for arc in arcs:
            self._neighbours[arc.parent][arc.child] = self._neighbours[arc.child][arc.parent] = arc.force
        spare = blanket_arcs(len(net), net.arcs)
        self._hubs = {parent for parent, _ in spare}
        saved = {node.name: node.position for node in net if node.position}
        self.places = saved if len(set(saved.values())) == len(net) else dict(positions(net.names, net.arcs))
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
                (net.index(arc.parent), net.index(arc.child), arc.force, arc[:2] in spare) for arc in arcs
            ],
        }

    def around(self, name: str, depth: int | None) -> Json:
        """The nodes within `depth` arcs, laid out on their own. The default is 2, or 1 if that is crowded."""
        rings = list(self._rings(self._net[name].name))
        if depth is None:
            depth = 2 if sum(map(len, rings[:3])) <= _READABLE else 1
        depth = max(1, min(depth, len(rings) - 1))
        near = set().union(*rings[: depth + 1])
        arcs = list(filter(near.issuperset, self._net.arcs))
        return {
            "name": name,
            "depth": depth,
            "complete": depth + 1 >= len(rings),
            "every_arc": not blanket_arcs(len(near), arcs),
            "placed": list(positions(sorted(near, key=self._net.index), arcs).items()),
        }

    def _rings(self, centre: str) -> Iterator[set[str]]:
        """The nodes at each distance from `centre`, by paths that pass through no hub."""
        ring, seen = {centre}, {centre}
        while ring:
            yield ring
            onward = (name for name in ring if name == centre or name not in self._hubs)
            ring = {other for name in onward for other in self._neighbours[name]} - seen
            seen |= ring
