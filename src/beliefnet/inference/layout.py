"""A network's structure as flat arrays."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from numpy.typing import ArrayLike

from beliefnet.kernels.pruning import mark_ancestors
from beliefnet.model.arrays import Flags, Floats, Ints
from beliefnet.model.order import parents_first


class Layout:
    """Where each node's states, family (parents, then itself) and table lie in arrays of all of them.

    Node i's states are `starts[i]:starts[i + 1]`; `family_starts` and `table_starts` work the same way.
    """

    def __init__(
        self, cards: ArrayLike, parents: Sequence[Iterable[int]], order: Sequence[int] | None = None
    ) -> None:
        self.parents = [tuple(map(int, own)) for own in parents]
        self.cards = np.array(cards, np.int64)
        self.starts = running_starts(self.cards)
        self.family_starts = running_starts([len(own) + 1 for own in self.parents])
        self.families = np.fromiter(
            chain.from_iterable((*own, node) for node, own in enumerate(self.parents)), np.int64
        )
        self.table_starts = running_starts(self.over_families(np.multiply, self.cards))
        if order is not None:
            self.order = np.array(order, np.int64)

    def __len__(self) -> int:
        return len(self.cards)

    @cached_property
    def order(self) -> Ints:
        """The nodes, parents first."""
        return np.array(parents_first(self.parents, range(len(self))), np.int64)

    @cached_property
    def owners(self) -> Ints:
        """The node that each state belongs to."""
        return np.repeat(np.arange(len(self)), self.cards)

    @cached_property
    def is_parent(self) -> Flags:
        """Which entries of `families` are parents."""
        marked = np.ones(len(self.families), np.bool_)
        marked[self.family_starts[1:] - 1] = False
        return marked

    @cached_property
    def strides(self) -> Ints:
        """For each entry of `families`, how far apart that node's states lie in the family's table."""
        strides, cards = np.ones(len(self.families), np.int64), self.cards[self.families]
        parents = np.flatnonzero(self.is_parent)
        for _ in range(np.diff(self.family_starts).max() - 1):
            strides[parents] = strides[parents + 1] * cards[parents + 1]
        return strides

    @cached_property
    def spans(self) -> list[slice]:
        """Each node's states."""
        return [slice(first, end) for first, end in pairwise(self.starts.tolist())]

    def states_of(self, nodes: Ints) -> Ints:
        """The states of these nodes, one node after another."""
        ends = running_starts(self.cards[nodes])
        return np.repeat(self.starts[nodes] - ends[:-1], self.cards[nodes]) + np.arange(ends[-1])

    def table(self, tables: Floats, node: int) -> Floats:
        shape = self.cards[[*self.parents[node], node]]
        return tables[self.table_starts[node] : self.table_starts[node + 1]].reshape(shape)

    def totals(self, by_state: Floats) -> Floats:
        """The sum over each node's states."""
        return np.add.reduceat(by_state, self.starts[:-1])

    def count(self, states: Flags) -> Ints:
        """How many of each node's states are marked."""
        return np.add.reduceat(states, self.starts[:-1], dtype=np.int64)

    def over_families(self, combine: np.ufunc, by_node: Ints) -> Ints:
        combined: Ints = combine.reduceat(by_node[self.families], self.family_starts[:-1])
        return combined

    def with_ancestors(self, nodes: Flags) -> Flags:
        marked = nodes.copy()
        mark_ancestors(self.order, self.family_starts, self.families, marked)
        return marked

    def flags(self, nodes: list[int] | Ints) -> Flags:
        marked = np.zeros(len(self), np.bool_)
        marked[nodes] = True
        return marked


def running_starts(lengths: ArrayLike) -> Ints:
    """Where each of these lengths starts when they are laid end to end, and where the last one ends."""
    counts = np.asarray(lengths, np.int64)
    starts = np.zeros(len(counts) + 1, np.int64)
    counts.cumsum(out=starts[1:])
    return starts
