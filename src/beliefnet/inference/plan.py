"""Plan from shapes alone, so that the cost of an answer is known before any work or large allocation."""

from typing import NamedTuple

import numpy as np

from beliefnet.inference.budget import memory_budget, too_complex
from beliefnet.inference.elimination import HOPELESS, find_order
from beliefnet.inference.layout import Layout
from beliefnet.kernels import pairing
from beliefnet.model.arrays import Flags, Ints

# The most trials, and the uses that must repay them. A lasting plan is kept only if it is cheap.
_LASTING_SEARCH, _PASSING_SEARCH = (16, 100), (400, 1)

_BYTES_PER_CELL = 8
_TERMS_PER_PRODUCT = 60  # starting a product takes as long as this many of its terms
_LONG_AXIS = 8


class Cost(NamedTuple):
    """`cells` in all cliques, `terms` to multiply (time is in proportion) and `memory` in bytes."""

    cells: float
    largest_table: float
    terms: float
    memory: float


class Plan:
    """A tree of products over the `relevant` nodes, each cut down to its `alive` states.

    The leaves are the nodes' likelihoods and then their tables. With `by_row`, the last variable stands for
    the row, and nodes with one live state, whose state the row supplies, have no likelihood.
    """

    def __init__(
        self, layout: Layout, alive: Flags, relevant: Flags, *, by_row: bool = False, lasting: bool = False
    ) -> None:
        self.layout, self.alive, self.relevant = layout, alive, relevant
        self.sizes = np.append(np.where(relevant, layout.count(alive), 1), 1)
        # A node that plays no part must not link its parents, so its family shrinks to itself.
        members = np.where(np.repeat(relevant, np.diff(layout.family_starts)), layout.families, len(layout))
        order, cells = find_order(
            layout.family_starts, members, self.sizes, *(_LASTING_SEARCH if lasting else _PASSING_SEARCH)
        )
        self.cost = Cost(cells, cells, cells, cells * _BYTES_PER_CELL)
        if cells <= HOPELESS:
            self._pair_up(order, cells, by_row)

    def _pair_up(self, order: Ints, clique_cells: float, by_row: bool) -> None:
        layout, sizes = self.layout, self.sizes
        tables = np.flatnonzero(self.relevant)
        weighed = tables[sizes[tables] > 1] if by_row else tables
        self.likelihoods, self.leaves = len(weighed), np.concatenate((weighed, tables))
        likelihood_of = np.full(len(layout), -1)
        likelihood_of[weighed] = np.where(sizes[weighed] > 1, np.arange(len(weighed)), -1)
        ranks = np.full(len(sizes), len(order))
        ranks[order] = np.arange(len(order))
        # Long axes go last, where they vectorise; after them the row.
        axis_keys = ranks + np.where(sizes >= _LONG_AXIS, sizes, 0) * float(len(sizes))
        axis_keys[-1] = 1e30
        room = 2 * len(self.leaves)
        scopes, unions = np.empty((2, room, int(clique_cells).bit_length() + 2), np.int32)
        pairing.leaf_scopes(
            layout.family_starts,
            layout.families,
            self.leaves,
            self.likelihoods,
            sizes,
            axis_keys,
            by_row,
            scopes,
        )
        holders = np.zeros(len(sizes), np.int64)
        holders[-1] = 1  # so that the row is never summed out
        self.links, amounts = np.full((5, room), -1), np.zeros((2, room))
        heads = np.full(len(order) + 1, -1)
        count = pairing.pair_up(
            self.leaves,
            likelihood_of,
            sizes,
            ranks,
            axis_keys,
            holders,
            heads,
            scopes,
            unions,
            self.links,
            amounts,
        )
        self.scopes, self.unions, self.cells, self.terms = scopes[:count], unions[:count], *amounts[:, :count]
        smaller = self.links[1, len(self.leaves) : count]  # the larger operand's derivative needs no room
        self.cost = Cost(
            clique_cells,
            float(self.cells.max(initial=1)),
            float(self.terms.sum()) + _TERMS_PER_PRODUCT * (count - len(self.leaves)),
            float(self.cells.sum() + self.cells[smaller].sum() + self.cells[: len(self.leaves)].sum())
            * _BYTES_PER_CELL,
        )

    @property
    def fits(self) -> bool:
        return self.cost.cells <= HOPELESS and self.cost.memory <= memory_budget()

    def require_fit(self) -> None:
        if not self.fits:
            raise too_complex(self.cost.memory, self.cost.largest_table, self.cost.cells > HOPELESS)


def cost(layout: Layout) -> Cost:
    """What all marginals cost when no evidence is cut out."""
    states, nodes = np.ones(layout.starts[-1], np.bool_), np.ones(len(layout), np.bool_)
    return Plan(layout, states, nodes, lasting=True).cost
