"""The rows to learn from, as state numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Self

import numpy as np

from beliefnet.kernels import counting
from beliefnet.model import Node
from beliefnet.model.arrays import Codes, Flags, Floats, Ints

# For each node, the positions of its parents.
Structure = Sequence[tuple[int, ...]]
# For each node, an array with an axis for each parent, then its own.
Tables = Sequence[Floats]


def is_ordered(node: Node) -> bool:
    return node.column.ordered if node.column else node.values is not None


@dataclass(frozen=True, eq=False)
class Cases:
    """`codes` has a line for each node. A row of weight 3 counts as three rows."""

    codes: Codes
    cards: Ints
    ordered: Flags
    weights: Floats

    @classmethod
    def of(cls, nodes: Sequence[Node], codes: Codes, weights: Floats | None) -> Self:
        """Whole weights are repeats. Others say only how rows compare, so they are scaled to average 1."""
        cards = np.array([len(node.states) for node in nodes])
        cases = cls(codes, cards, np.array(list(map(is_ordered, nodes))), np.ones(codes.shape[1]))
        if weights is None:
            return cases
        if (weights % 1).any() or weights.max() > 1e12:
            weights = weights / weights.max()
            weights /= weights[weights > 0].mean()
        return cases.weighted(weights)

    @property
    def nodes(self) -> int:
        return len(self.cards)

    @property
    def rows(self) -> int:
        return len(self.weights)

    @cached_property
    def total(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def starts(self) -> Ints:
        """Where each node's states begin in a list of all states, and where the last ends."""
        return np.concatenate(([0], np.cumsum(self.cards)))

    @cached_property
    def has_gaps(self) -> Flags:
        return np.asarray(self.codes.min(axis=1, initial=0) < 0)

    @property
    def distinct(self) -> tuple[Codes, Floats]:
        """Like rows side by side and equal ones merged, as `codes[row, node]`, and their weights."""
        leading = np.flatnonzero(np.cumsum(np.log2(self.cards)) < 62)
        order = np.argsort(self.cells(leading.tolist()), kind="stable")
        codes = np.ascontiguousarray(self.codes.T).take(order, axis=0)
        firsts = np.flatnonzero(np.append(True, (codes[1:] != codes[:-1]).any(axis=1)))
        return codes[firsts], np.add.reduceat(self.weights[order], firsts)

    @cached_property
    def merged(self) -> Self:
        codes, weights = self.distinct
        return replace(self, codes=np.ascontiguousarray(codes.T), weights=weights)

    def take(self, rows: Ints) -> Self:
        return replace(self, codes=self.codes.take(rows, axis=1), weights=self.weights[rows])

    def weighted(self, weights: Floats) -> Self:
        """With these weights, and without the rows that have none."""
        return replace(self, weights=weights).take(np.flatnonzero(weights))

    def joined(self, codes: Ints, cards: Ints) -> Self:
        """With more nodes, whose states are in order."""
        return replace(
            self,
            codes=np.concatenate((self.codes, codes), dtype=np.int16),
            cards=np.append(self.cards, cards),
            ordered=np.append(self.ordered, np.ones(len(cards), np.bool_)),
        )

    def cells(self, family: Sequence[int]) -> Ints:
        """Each row's cell in a table over `family`, or -1 if it has a gap there."""
        cells = np.empty(self.rows, np.int64)
        counting.locate_cells(self.codes, self.cards, np.array(family, np.int64), cells)
        return cells

    def count(self, family: Sequence[int]) -> Floats:
        """The weight in each cell of a table over `family`, from the rows that have no gap there."""
        shape = self.cards.take(family).tolist()
        counts = np.zeros(prod(shape))
        counting.tally(self.cells(family), self.weights, counts)
        return counts.reshape(shape)
