"""A graph under construction that never grows past a budget for inference."""

from collections.abc import Callable, Mapping
from math import inf

import numpy as np

from beliefnet.inference.elimination import find_order
from beliefnet.inference.layout import Layout
from beliefnet.inference.plan import cost
from beliefnet.kernels import moves
from beliefnet.learning.cases import Structure
from beliefnet.model.arrays import Ints

MAX_PARENTS = 20


class Graph:
    """`budget` is the most cells that the cliques may hold. `listed` has `parents` as kernels read them."""

    def __init__(self, cards: Ints, parents: Structure, budget: float) -> None:
        self.cards, self.parents, self.budget = cards, list(parents), budget
        self.listed = np.full((len(cards), max(MAX_PARENTS, *map(len, parents)) + 1), -1)
        self._list(dict(enumerate(parents)))
        self._ranks, self._sizes = np.arange(len(cards)), cards
        self._ancestors: Ints | None = None
        self.cells = inf  # as of the last time that the graph was found to fit

    @property
    def ancestors(self) -> Ints:
        """For each node, a bit for each node above it."""
        if self._ancestors is None:
            self._ancestors = self._bit_matrix()
            stack, visited = np.empty(len(self.cards), np.int64), np.zeros(len(self.cards), np.int64)
            moves.find_ancestors(self.listed, stack, visited, self._ancestors)
        return self._ancestors

    def can_add(self, parent: int, child: int) -> bool:
        """Whether the arc is new and closes no cycle."""
        closes_cycle = self.ancestors[parent, child >> 6] >> (child & 63) & 1
        own = self.parents[child]
        return not closes_cycle and parent not in own and len(own) < MAX_PARENTS

    def allows(self, families: Mapping[int, tuple[int, ...]]) -> bool:
        """Whether the graph would still fit if these nodes had these parents."""
        if self.budget == inf:
            return True
        self._list(families)
        fits = self.fits()
        self._list({node: self.parents[node] for node in families})
        return fits

    def change(self, families: Mapping[int, tuple[int, ...]]) -> None:
        self._list(families)
        for node, parents in families.items():
            self.parents[node] = parents
        self._ancestors = None

    def fits(self) -> bool:
        """The last good order of elimination is tried before a new one is sought."""
        if self.budget == inf:
            return True
        cells = moves.clique_cells(self.listed, self._ranks, self._sizes, self._bit_matrix())
        if cells > self.budget:
            families = np.column_stack((self.listed, np.arange(len(self.cards))))
            starts = np.append(0, np.cumsum((families >= 0).sum(axis=1)))
            order, cells = find_order(starts, families[families >= 0], self.cards, 1)
            if cells > self.budget:
                return False
            order = np.append(np.flatnonzero(self.cards == 1), order)
            self._ranks, self._sizes = np.argsort(order), self.cards[order]
        self.cells = cells
        return True

    def _list(self, families: Mapping[int, tuple[int, ...]]) -> None:
        for node, parents in families.items():
            self.listed[node] = parents + (-1,) * (self.listed.shape[1] - len(parents))

    def _bit_matrix(self) -> Ints:
        return np.zeros((len(self.cards), (len(self.cards) + 63) // 64), np.int64)


def grown(cards: Ints, parents: Structure, budget: float, grow: Callable[[Graph], Structure]) -> Structure:
    """What `grow` makes of a graph. Inference finds its own order, so if that costs more, grow less."""
    for share in (0.95, 0.8, 0.5, 0.2):
        found = grow(Graph(cards, parents, budget * share))
        if budget == inf or cost(Layout(cards, found)).cells <= budget:
            return found
    return parents
