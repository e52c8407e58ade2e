"""A search that adds, removes and reverses one arc at a time, inside a budget for inference."""

from collections import deque
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from itertools import chain, combinations, islice
from math import inf, prod

import numpy as np

from beliefnet import progress
from beliefnet.kernels.jit import in_parallel
from beliefnet.kernels.moves import best_move
from beliefnet.learning.cases import Structure
from beliefnet.learning.constraints import Constraints
from beliefnet.learning.graph import MAX_PARENTS, Graph
from beliefnet.learning.scores import Counter, Penalty
from beliefnet.model.arrays import Floats

_MAX_TABLE = 1 << 20
_BATCH = 128
_MAX_COUNTS = 1 << 25
_REMEMBERED = 1 << 23  # gains
_SHAKES = 30
_TENURE = 10  # steps for which a changed pair is left alone
_PATIENCE = 20  # steps without a new best
_REFUSALS = 300  # moves in a row that break the budget
_ROUNDING = 1e-9  # bits a row; a smaller gain is no gain


class Search:
    """Moves `graph` about, keeping what adding or removing each arc would gain."""

    def __init__(self, graph: Graph, counter: Counter, penalty: Penalty, constraints: Constraints) -> None:
        self._graph, self._counter, self._penalty, self._constraints = graph, counter, penalty, constraints
        nodes, self._noise = len(graph.parents), _ROUNDING * counter.cases.total
        self._gains, self._ceilings = np.empty((nodes, nodes)), np.empty(nodes)
        self._lengths = np.empty(nodes)
        self._barred = np.zeros((nodes, nodes), np.bool_)
        self._too_costly: list[list[int]] = [[] for _ in range(nodes)]
        self._toggles = lru_cache(_REMEMBERED // nodes)(self._count_toggles)
        self._price, self._prices = cache(partial(penalty.bits, counter.cases)), cache(self._price_arcs)
        batches = [range(first, min(first + _BATCH, nodes)) for first in range(0, nodes, _BATCH)]
        in_parallel(lambda batch: [*map(self._refresh, batch)], batches)

    def run(self) -> Structure:
        """Climb. Then escape from where single moves are stuck, by making the graph do without some arcs."""
        self._climb(_PATIENCE)
        parents = self._graph.parents
        for arcs in islice(self._shakes(), _SHAKES):
            best, shortest = list(parents), self._lengths.sum()
            for child, parent in arcs:
                if parent in parents[child] and parent not in self._constraints.required[child]:
                    self._move(child, parent, reverse=False)
                    self._barred[child, parent] = True
            self._climb(0)
            for arc in arcs:
                self._barred[arc] = False
            self._climb(0)
            if self._lengths.sum() > shortest - self._noise:
                self._return_to(best)
        return parents

    def _shakes(self) -> Iterator[list[tuple[int, int]]]:
        """The arcs out of a node, the busiest first. A small graph gets as far as pairs of them."""
        parents = self._graph.parents

        def arcs_from(hub: int) -> list[tuple[int, int]]:
            return [(child, hub) for child, own in enumerate(parents) if hub in own]

        hubs = np.argsort(-np.bincount([*chain(*parents)], minlength=len(parents)), kind="stable").tolist()
        yield from filter(None, map(arcs_from, hubs))
        for hub in hubs:
            yield from map(list, combinations(arcs_from(hub), 2))

    def _climb(self, patience: int) -> None:
        """Take the best move, losing ones too for `patience` steps, and end at the best graph met."""
        progress.report("Searching for arcs")
        graph, barred = self._graph, self._barred
        best, lead, idle, refusals = list(graph.parents), 0.0, 0, 0
        recent: deque[tuple[int, int]] = deque()
        while refusals < (_REFUSALS if patience else _REFUSALS / 30):
            record = self._noise - lead if patience else inf
            gain, child, parent, reverse = best_move(
                self._gains, self._ceilings, graph.listed, graph.ancestors, barred, record
            )
            if child < 0 or (idle >= patience and lead + gain <= self._noise):
                break
            if not self._move(child, parent, reverse):
                refusals += 1
                continue
            refusals, idle, lead = 0, idle + 1, lead + gain
            if lead > self._noise:
                best, lead, idle = list(graph.parents), 0.0, 0
            if patience:
                recent.append((child, parent))
                barred[child, parent] = barred[parent, child] = True
            if len(recent) > min(_TENURE, len(best) - 1):
                freed = recent.popleft()
                barred[freed] = barred[freed[::-1]] = False
        for freed in recent:
            barred[freed] = barred[freed[::-1]] = False
        if idle:
            self._return_to(best)

    def _move(self, child: int, parent: int, reverse: bool) -> bool:
        """Make the move if the budget allows it, and otherwise never offer it again."""
        parents = self._graph.parents
        families = {child: tuple(sorted({*parents[child]} ^ {parent}))}
        if reverse:
            families[parent] = tuple(sorted((*parents[parent], child)))
        if (parent in parents[child] and not reverse) or self._graph.allows(families):
            self._change(families)
            return True
        child, parent = (parent, child) if reverse else (child, parent)
        self._too_costly[child].append(parent)
        self._refresh(child)
        return False

    def _return_to(self, structure: Structure) -> None:
        self._change({node: own for node, own in enumerate(structure) if own != self._graph.parents[node]})

    def _change(self, families: dict[int, tuple[int, ...]]) -> None:
        self._graph.change(families)
        for node in families:
            self._refresh(node)

    def _refresh(self, child: int) -> None:
        self._lengths[child], self._gains[child] = self._toggles(child, self._graph.parents[child])
        if closed := self._too_costly[child]:
            self._gains[child, [node for node in closed if node not in self._graph.parents[child]]] = -inf
        self._ceilings[child] = self._gains[child].max()

    def _count_toggles(self, child: int, parents: tuple[int, ...]) -> tuple[float, Floats]:
        """The family's length in bits, and the gain from adding or removing each other node as a parent."""
        cases, count = self._counter.cases, len(parents)
        *shape, card = cases.cards[[*parents, child]].tolist()
        lines = prod(shape)
        extend = count < MAX_PARENTS and min(lines, cases.rows) * card * cases.starts[-1] <= _MAX_COUNTS
        (*without, present), extended = self._counter.entropies(child, parents, extend)
        present += self._price(count, lines * (card - 1))
        gains = np.full(cases.nodes, -inf)
        if extend:
            allowed = self._constraints.allowed[child]
            np.subtract(present - extended, self._prices(count + 1, lines, card), out=gains, where=allowed)
        for parent, states, entropy in zip(parents, shape, without, strict=True):
            price = self._price(count - 1, lines // states * (card - 1))
            gains[parent] = -inf if parent in self._constraints.required[child] else present - entropy - price
        return present, gains

    def _price_arcs(self, count: int, lines: int, card: int) -> Floats:
        cards = self._counter.cases.cards
        prices = self._penalty.bits(self._counter.cases, count, lines * (card - 1.0) * cards)
        return np.where((cards == 1) | (card == 1) | (float(lines) * card * cards > _MAX_TABLE), inf, prices)
