"""A graph under construction that never grows past a budget for inference."""

from collections.abc import Mapping
from math import inf

import numpy as np

from beliefnet.inference.elimination import find_order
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

    @property
    def ancestors(self) -> Ints:
        """For each node, a bit for each node above it."""
        if self._ancestors is None:
            self._ancestors = self._bit_matrix()
            moves.find_ancestors(self.listed, *np.zeros((2, len(self.cards)), np.int64), self._ancestors)
        return self._ancestors

    def can_add(self, parent: int, child: int) -> bool:
        """Whether the arc is new and closes no cycle."""
        closes_cycle = self.ancestors[parent, child >> 6] >> (child & 63) & 1
        own = self.parents[child]
        return not closes_cycle and parent not in own and len(own) < MAX_PARENTS

    def change(self, families: Mapping[int, tuple[int, ...]]) -> bool:
        """Give these nodes these parents, unless that adds an arc and breaks the budget."""
        self._list(families)
        grows = any({*parents} - {*self.parents[node]} for node, parents in families.items())
        if grows and not self.fits():
            self._list({node: self.parents[node] for node in families})
            return False
        for node, parents in families.items():
            self.parents[node] = parents
        self._ancestors = None
        return True

    def fits(self) -> bool:
        """The last good order of elimination is tried before a new one is sought."""
        if self.budget == inf:
            return True
        if moves.clique_cells(self.listed, self._ranks, self._sizes, self._bit_matrix()) <= self.budget:
            return True
        families = np.column_stack((self.listed, np.arange(len(self.cards))))
        starts = np.append(0, np.cumsum((families >= 0).sum(axis=1)))
        order, cells = find_order(starts, families[families >= 0], self.cards, 1)
        if cells <= self.budget:
            order = np.append(np.flatnonzero(self.cards == 1), order)
            self._ranks, self._sizes = np.argsort(order), self.cards[order]
        return cells <= self.budget

    def _list(self, families: Mapping[int, tuple[int, ...]]) -> None:
        for node, parents in families.items():
            self.listed[node, : len(parents)], self.listed[node, len(parents) :] = parents, -1

    def _bit_matrix(self) -> Ints:
        return np.zeros((len(self.cards), (len(self.cards) + 63) // 64), np.int64)
