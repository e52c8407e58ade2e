"""A layered drawing of a small acyclic graph: layers, then an order in each, then places."""

from collections.abc import Sequence
from graphlib import TopologicalSorter
from itertools import combinations, pairwise
from statistics import fmean

import numpy as np

from beliefnet.model.arrays import Flags, Floats

_LAYER_GAP = 68.0
_NODE_GAP = 24.0
_SWEEPS = 12
_LEAST_ROW = 640.0  # how wide a row of unconnected nodes may grow, if the graph itself is narrower

Arcs = Sequence[tuple[int, int]]
Links = list[list[int]]


def layered(widths: Floats, arcs: Arcs, widest: float) -> Floats | None:
    """A row of x and y for each node, or None if that would be wider or taller than `widest`."""
    depths = _depths(len(widths), arcs)
    if max(depths) * _LAYER_GAP > widest:
        return None
    above: Links = [[] for _ in widths]
    below: Links = [[] for _ in widths]
    for parent, child in arcs:
        # An arc keeps a place for itself in each layer that it passes through.
        passing = range(depths[parent] + 1, depths[child])
        stops = [parent, *range(len(depths), len(depths) + len(passing)), child]
        depths += passing
        above += [[] for _ in passing]
        below += [[] for _ in passing]
        for upper, lower in pairwise(stops):
            below[upper].append(lower)
            above[lower].append(upper)
    padded = np.pad(widths, (0, len(depths) - len(widths)))
    joined = [bool(up or down) for up, down in zip(above, below, strict=True)]
    if np.bincount(depths, (padded + _NODE_GAP) * joined).max() > widest:
        return None
    layers = _ordered(depths, above, below)
    x = _places(layers, above, below, padded)
    points = np.column_stack([x, np.multiply(depths, _LAYER_GAP)])[: len(widths)]
    _shelve(points, widths, np.array(joined[: len(widths)]))
    return points if np.ptp(points[:, 0]) <= widest else None


def _depths(size: int, arcs: Arcs) -> list[int]:
    parents: Links = [[] for _ in range(size)]
    children: Links = [[] for _ in range(size)]
    for parent, child in arcs:
        parents[child].append(parent)
        children[parent].append(child)
    order = list(TopologicalSorter(dict(enumerate(parents))).static_order())
    depths = [0] * size
    for node in order:
        depths[node] = max((depths[parent] + 1 for parent in parents[node]), default=0)
    for node in reversed(order):  # sink a node wherever that does not lengthen its arcs overall
        if children[node] and len(children[node]) >= len(parents[node]):
            depths[node] = min(depths[child] for child in children[node]) - 1
    return depths


def _ordered(depths: list[int], above: Links, below: Links) -> Links:
    """Each layer's nodes from left to right, with few arcs crossing."""
    layers: Links = [[] for _ in range(max(depths) + 1)]
    seen: set[int] = set()
    stack = [node for node in reversed(range(len(depths))) if above[node] or below[node]]
    while stack:  # depth first, which keeps branches and separate parts together
        if (node := stack.pop()) not in seen:
            seen.add(node)
            layers[depths[node]].append(node)
            stack += reversed(below[node] + above[node])
    rank = {node: place for layer in layers for place, node in enumerate(layer)}

    def crossed(left: int, right: int, *sides: Links) -> int:
        return sum(
            rank[one] > rank[other] for links in sides for one in links[left] for other in links[right]
        )

    def crossings() -> int:
        return sum(crossed(left, right, below) for layer in layers for left, right in combinations(layer, 2))

    fewest, best = crossings(), [list(layer) for layer in layers]
    for sweep in range(_SWEEPS):
        if not fewest:
            break
        links = below if sweep % 2 else above
        for layer in reversed(layers) if sweep % 2 else layers:
            movable = sorted((n for n in layer if links[n]), key=lambda n: -fmean(rank[o] for o in links[n]))
            layer[:] = [movable.pop() if links[node] else node for node in layer]
            rank.update((node, place) for place, node in enumerate(layer))
        for layer in layers * 3:
            for place in range(len(layer) - 1):
                left, right = layer[place : place + 2]
                if crossed(right, left, above, below) < crossed(left, right, above, below):
                    layer[place : place + 2] = right, left
                    rank[right], rank[left] = place, place + 1
        if (count := crossings()) < fewest:
            fewest, best = count, [list(layer) for layer in layers]
    return best


def _places(layers: Links, above: Links, below: Links, widths: Floats) -> list[float]:
    """Each node as near to the middle of its neighbours as its layer's order allows."""
    x = [0.0] * len(widths)
    offsets = [(np.cumsum(widths[layer] + _NODE_GAP) - widths[layer] / 2).tolist() for layer in layers]
    rows = list(zip(layers, offsets, strict=True))
    for sweep in range(3 * _SWEEPS):
        for layer, packed in reversed(rows) if sweep % 2 else rows:
            wanted = [
                fmean([x[other] for other in above[node] + below[node]]) - offset
                for node, offset in zip(layer, packed, strict=True)
            ]
            # A passing arc insists on its place, so that it can be drawn straight without hitting a node.
            weights = [len(above[node] + below[node]) if widths[node] else 8 for node in layer]
            for node, offset, shift in zip(layer, packed, _rising(wanted, weights), strict=True):
                x[node] = offset + shift
    return x


def _rising(values: Sequence[float], weights: Sequence[int]) -> list[float]:
    """The nearest sequence that never falls, by pooling neighbours."""
    pools: list[tuple[float, int, int]] = []
    for mean, weight in zip(values, weights, strict=True):
        length = 1
        while pools and pools[-1][0] > mean:
            other_mean, other_weight, other_length = pools.pop()
            mean = (mean * weight + other_mean * other_weight) / (weight + other_weight)
            weight, length = weight + other_weight, length + other_length
        pools.append((mean, weight, length))
    return [mean for mean, _, length in pools for _ in range(length)]


def _shelve(points: Floats, widths: Floats, has_arcs: Flags) -> None:
    """Put the nodes that have no arcs in rows beneath the others."""
    joined = points[has_arcs]
    left, y = (joined[:, 0].min(), joined[:, 1].max() + _LAYER_GAP) if len(joined) else (0.0, 0.0)
    room, used = max(joined[:, 0].max(initial=left) - left, _LEAST_ROW), 0.0
    for node in np.flatnonzero(~has_arcs):
        if used + widths[node] > room:
            used, y = 0.0, y + _LAYER_GAP / 2
        points[node] = left + used + widths[node] / 2, y
        used += widths[node] + _NODE_GAP
