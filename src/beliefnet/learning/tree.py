"""The best network in which no node has more than one parent."""

import numpy as np

from beliefnet.learning.cases import Cases, Structure
from beliefnet.learning.constraints import Constraints
from beliefnet.learning.scores import Penalty
from beliefnet.model.arrays import Floats


def best_tree(cases: Cases, shared_bits: Floats, penalty: Penalty, constraints: Constraints) -> Structure:
    """The maximum weight spanning tree, or a forest where no arc pays."""
    nodes, free = cases.nodes, cases.cards - 1.0
    gains = np.empty((nodes, nodes + 1))
    # Directions score alike, so a slight bonus for having no parent puts the best-connected node on top.
    gains[:, nodes] = 1e-6 * (1 + shared_bits.sum(axis=1) / (1 + shared_bits.sum()) * nodes)
    for states in np.unique(free):
        cost = penalty.bits(cases, 1, states * cases.cards) - penalty.bits(cases, 0, states)
        gains[free == states, :nodes] = shared_bits[free == states] - cost
    gains[:, :nodes][~constraints.allowed] = -np.inf
    for child, required in enumerate(constraints.required):
        if required:
            gains[child] = -np.inf
            gains[child, required[0]] = 0
    is_undirected = not any(constraints.required) and np.array_equal(
        constraints.allowed, constraints.allowed.T
    )
    chosen = _best_forest(gains) if is_undirected else best_branching(gains)
    return [
        constraints.required[child] or (() if parent == nodes else (parent,))
        for child, parent in enumerate(chosen)
    ]


def _best_forest(gains: Floats) -> list[int]:
    """Prim's algorithm: what `best_branching` gives when both directions gain alike, but sooner."""
    nodes = len(gains)
    offers, parents, waiting = gains[:, nodes].copy(), np.full(nodes, nodes), np.ones(nodes, np.bool_)
    for _ in range(nodes):
        node = offers.argmax()
        offers[node], waiting[node] = -np.inf, False
        better = (gains[node, :nodes] > offers) & waiting
        np.copyto(offers, gains[node, :nodes], where=better)
        parents[better] = node
    return list(parents.tolist())


def best_branching(gains: Floats) -> list[int]:
    """Edmonds' algorithm. `gains[child, parent]` is used up; the last parent stands for having none.

    Each group of nodes takes its best incoming arc, and groups whose arcs form a cycle merge into a new one.
    """
    nodes = len(gains)
    group_of = np.arange(nodes + 1)
    own = np.broadcast_to(np.arange(nodes)[:, None], gains.shape)
    incoming = {node: (gains[node], own[node]) for node in range(nodes)}
    arcs: dict[int, tuple[int, int]] = {}
    merged_into: dict[int, int] = {}
    settled, newest = {nodes}, nodes
    for start in range(nodes):
        group, path = int(group_of[start]), list[int]()
        while group not in settled:
            offers, entries = incoming[group]
            source = int(offers.argmax())
            arcs[group] = source, int(entries[source])
            offers -= offers[source]
            path.append(group)
            group = int(group_of[source])
            if group in arcs and group not in settled:
                newest += 1
                cycle, path = path[path.index(group) :], path[: path.index(group)]
                for member in cycle:
                    rival_offers, rival_entries = incoming.pop(member)
                    if rival_offers is not offers:
                        entries = np.where(rival_offers > offers, rival_entries, entries)
                        offers = np.maximum(offers, rival_offers)
                    group_of[group_of == member] = merged_into[member] = newest
                offers[group_of == newest] = -np.inf
                group, incoming[newest] = newest, (offers, entries)
        settled.update(path)
        for member in path:
            del incoming[member]

    parents, entered = [nodes] * nodes, set[int]()
    for group in sorted(arcs, reverse=True):
        if group not in entered:
            source, inner = arcs[group]
            parents[inner] = source
            while inner != group:
                entered.add(inner)
                inner = merged_into[inner]
    return parents
