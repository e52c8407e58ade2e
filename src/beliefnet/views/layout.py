"""Where to draw the nodes of a graph."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from beliefnet.views.drawing import text_width
from beliefnet.views.layers import layered
from beliefnet.views.wording import printable

LABEL_ROOM = 170  # longer names are drawn shortened
_LEAST_HUB = 20
_MOST_LAYERED = 120
_WIDEST_LAYERED = 1500.0


def label_width(name: str) -> float:
    """The pixels that a node's box takes, with its name in 12-pixel type."""
    return 20 + min(text_width(printable(name)), LABEL_ROOM)


def blanket_arcs(size: int, arcs: Sequence[tuple[str, str]]) -> set[tuple[str, str]]:
    """In a large graph, the arcs from a parent of most nodes to those that also have a more particular one.

    They say nothing about which nodes belong together, and drawn they hide what does.
    """
    children = Counter(parent for parent, _ in arcs)
    hubs = {name for name, count in children.items() if count > max(size / 2, _LEAST_HUB)}
    placed = {child for parent, child in arcs if parent not in hubs}
    blanket = {(parent, child) for parent, child in arcs if parent in hubs and child in placed}
    return blanket if len(blanket) > _LEAST_HUB / 2 else set()


def positions(
    nodes: Iterable[str], arcs: Iterable[tuple[str, str]], *, widest: float = _WIDEST_LAYERED
) -> dict[str, tuple[float, float]]:
    """The centre of each node in pixels, from (0, 0) at the top left, with room for its name.

    A small acyclic graph is layered, with parents above children, if that is at most `widest` across.
    Any other is force-directed. The same graph always gets the same drawing.
    """
    arcs = list(arcs)
    index = {name: position for position, name in enumerate(nodes)}
    if not index:
        return {}
    skipped = blanket_arcs(len(index), arcs)
    pairs = [(index[parent], index[child]) for parent, child in arcs if (parent, child) not in skipped]
    widths = np.array([label_width(name) for name in index])
    points = layered(widths, pairs, widest) if len(index) <= _MOST_LAYERED else None
    if points is None:
        from beliefnet.views.springs import sprung

        points = sprung(widths, pairs, widest)
    points -= points.min(axis=0)
    return {name: (x, y) for name, (x, y) in zip(index, points.round(1).tolist(), strict=True)}
