"""A search that adds, removes and reverses one arc at a time, inside a budget for inference."""

from collections import deque
from functools import lru_cache
from math import inf, prod

import numpy as np

from beliefnet import progress
from beliefnet.kernels.moves import best_move
from beliefnet.learning.cases import Structure
from beliefnet.learning.constraints import Constraints
from beliefnet.learning.graph import MAX_PARENTS, Graph
from beliefnet.learning.scores import Counter, Penalty
from beliefnet.model.arrays import Floats

_MAX_TABLE = 1 << 20
_TENURE = 30  # steps for which a changed pair is left alone
_PATIENCE = 100  # steps without a new best
_REFUSALS = 300  # moves in a row that break the budget
_NOISE = 1e-6  # bits; a smaller gain is rounding


class Search:
    """Moves `graph` about, keeping what adding or removing each arc would gain."""

    def __init__(self, graph: Graph, counter: Counter, penalty: Penalty, constraints: Constraints) -> None:
        self._graph, self._counter, self._penalty = graph, counter, penalty
        self._required, self._open = constraints.required, constraints.allowed.copy()
        nodes = len(graph.parents)
        self._gains, self._ceilings = np.empty((nodes, nodes)), np.empty(nodes)
        self._toggles = lru_cache(1024)(self._count_toggles)
        for child in range(nodes):
            self._refresh(child)

    def run(self) -> Structure:
        """The best structure met. When no move gains, it takes the one that loses least."""
        graph, barred = self._graph, np.zeros(self._gains.shape, np.bool_)
        best, lead, idle, refusals = list(graph.parents), 0.0, 0, 0
        recent: deque[tuple[int, int]] = deque()
        while idle < _PATIENCE and refusals < _REFUSALS:
            progress.report("Searching for arcs")
            gain, child, parent, reverse = best_move(
                self._gains, self._ceilings, graph.listed, graph.ancestors, barred
            )
            if child < 0:
                break
            if not self._move(child, parent, reverse):
                refusals += 1
                continue
            refusals, idle, lead = 0, idle + 1, lead + gain
            if lead > _NOISE:
                best, lead, idle = list(graph.parents), 0.0, 0
            recent.append((child, parent))
            barred[child, parent] = barred[parent, child] = True
            if len(recent) > min(_TENURE, len(best) - 1):
                freed = recent.popleft()
                barred[freed] = barred[freed[::-1]] = False
        return best

    def _move(self, child: int, parent: int, reverse: bool) -> bool:
        """Make the move if the budget allows it, and otherwise never offer it again."""
        parents = self._graph.parents
        families = {child: tuple(sorted({*parents[child]} ^ {parent}))}
        if reverse:
            families[parent] = tuple(sorted((*parents[parent], child)))
        if made := self._graph.change(families):
            for node in families:
                self._refresh(node)
        else:
            child, parent = (parent, child) if reverse else (child, parent)
            self._open[child, parent], self._gains[child, parent] = False, -inf
            self._ceilings[child] = self._gains[child].max()
        return made

    def _refresh(self, child: int) -> None:
        gains = self._toggles(child, self._graph.parents[child])
        self._gains[child] = np.where(self._open[child], gains, -inf)
        self._ceilings[child] = self._gains[child].max()

    def _count_toggles(self, child: int, parents: tuple[int, ...]) -> Floats:
        cases, cost = self._counter.cases, self._penalty.bits
        cards, count = cases.cards, len(parents)
        lines = float(prod(cards[list(parents)].tolist()))
        parameters = lines * (cards[child] - 1)
        *without, present = self._counter.entropies_without(child, parents)
        present += cost(cases, count, parameters)
        gains = present - cost(cases, count + 1, parameters * cards)
        gains[(cards == 1) | (lines * cards[child] * cards > _MAX_TABLE)] = -inf
        if count < MAX_PARENTS and parameters and gains.max() > 0:
            gains -= self._counter.entropies(child, parents)
        else:  # not even a parent that settled the child would pay
            gains[:] = -inf
        for parent, entropy in zip(parents, without, strict=True):
            gains[parent] = present - entropy - cost(cases, count - 1, parameters / cards[parent])
        gains[list(self._required[child])] = -inf
        return np.asarray(gains)
