"""A graph as a drawing: a box for each node, and arrows that bend around the boxes in their way."""

import numpy as np

from beliefnet.model.arrays import Floats
from beliefnet.views.blocks import Graph
from beliefnet.views.drawing import (
    ARC,
    BLUE,
    GREEN,
    INK,
    ORANGE,
    PAGE_WIDTH,
    RULE,
    Box,
    Drawing,
    Label,
    Line,
    tint,
)
from beliefnet.views.layout import LABEL_ROOM, blanket_arcs, label_width, positions

_HEIGHT = 22
_MARGIN = 16
_BENDS = (0, 24, -24, 48, -48, 80, -80, 120, -120)
_ALONG = np.linspace(0, 1, 161)[:, None]


def graph_key(graph: Graph) -> str:
    """The graph's note, and what its outlines mean."""
    marks = [f"A green outline marks {graph.observed_as}."] * bool(graph.observed)
    marks += ["A dashed outline marks a hidden factor."] * bool(graph.hidden)
    return " ".join(filter(None, [graph.note, *marks]))


def draw_graph(graph: Graph) -> Drawing:
    names = list(graph.nodes)
    if not names:
        return Drawing(PAGE_WIDTH, 1)
    pairs = [arc[:2] for arc in graph.arcs]
    places = positions(names, pairs, widest=1.05 * PAGE_WIDTH)
    centres = np.array(list(places.values()))
    halves = np.array([(label_width(name) / 2, _HEIGHT / 2) for name in names])
    index = {name: position for position, name in enumerate(names)}
    routes = [_route(centres, halves, index[parent], index[child]) for parent, child in pairs]
    everything = np.vstack([centres - halves, centres + halves, *routes])
    origin = everything.min(axis=0) - _MARGIN
    drawing = Drawing(*(everything.max(axis=0) + _MARGIN - origin).tolist())

    weights = np.array([abs(weight) for _, _, weight in graph.arcs])
    varied = len(weights) and np.ptp(weights) > 0
    thicknesses = 0.6 + 3.4 * weights / weights.max() if varied else np.full(len(weights), 1.1)
    faint = blanket_arcs(len(names), pairs)
    for arc in sorted(range(len(pairs)), key=lambda arc: pairs[arc] not in faint):
        drawing.add(*_arrow(routes[arc] - origin, thicknesses[arc], RULE if pairs[arc] in faint else ARC))
    for name, (x, y), (half, _) in zip(names, (centres - origin).tolist(), halves.tolist(), strict=True):
        moved, observed = graph.nodes[name], name in graph.observed
        fill = tint(ORANGE if moved < 0 else BLUE, 0.62 * min(abs(moved), 1) ** 0.6)
        edge, thickness = (GREEN, 2.5) if observed else (ARC, 1)
        drawing.add(
            Box(x - half, y - _HEIGHT / 2, 2 * half, _HEIGHT, fill, edge, thickness, 7, name in graph.hidden),
            Label(x, y, name, "middle", INK, bold=observed, room=LABEL_ROOM),
        )
    return drawing


def _route(centres: Floats, halves: Floats, parent: int, child: int) -> Floats:
    """The least bent curve that crosses the fewest other boxes, from the edge of one to that of the other."""
    start, span = centres[parent], centres[child] - centres[parent]
    sideways = np.array([-span[1], span[0]]) / (np.hypot(*span) or 1)
    tried: list[tuple[int, Floats]] = []
    for bend in _BENDS:
        curve = start + _ALONG * span + 2 * _ALONG * (1 - _ALONG) * bend * sideways
        inside = (np.abs(curve[:, None] - centres) < halves + 1.5).all(axis=2)
        between = curve[~(inside[:, parent] | inside[:, child])]
        crossed = int(inside.any(axis=0).sum()) - 2
        if len(between) < 2:
            return centres[[parent, child]]
        tried.append((crossed, between[np.linspace(0, len(between) - 1, 14 if bend else 2).astype(int)]))
        if not crossed:
            break
    return min(tried, key=lambda route: route[0])[1]


def _arrow(route: Floats, thickness: float, colour: str) -> tuple[Line, Line]:
    tip, last = route[-1], route[-1] - route[-2]
    length = 5.5 + 1.3 * thickness
    back = last / (np.hypot(*last) or 1) * length
    side = np.array([-back[1], back[0]]) * 0.42
    shaft = [*route[np.hypot(*(route - tip).T) > length], tip - back]
    head = [tip, tip - back + side, tip - back - side, tip]
    return Line([(x, y) for x, y in shaft], colour, thickness), Line(
        [(x, y) for x, y in head], colour, 0.5, colour
    )
