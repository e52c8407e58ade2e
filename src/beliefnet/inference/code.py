"""A plan lowered to steps over one block of memory."""

import numpy as np

from beliefnet.inference.layout import running_starts
from beliefnet.inference.plan import Plan
from beliefnet.kernels import lowering
from beliefnet.kernels import steps as st
from beliefnet.model.arrays import Flags


class Code:
    """The steps that take the derivatives of the `wanted` leaves, for `lanes` rows at a time.

    Memory has two planes of `plane` cells: the numbers, and at the same places their derivatives.
    `sources[source_starts[leaf]:source_starts[leaf + 1]]` says where a leaf's numbers come from.
    """

    def __init__(self, plan: Plan, wanted: Flags, lanes: int = 1) -> None:
        layout, tensors, leaves = plan.layout, len(plan.scopes), len(plan.leaves)
        sizes = np.append(plan.sizes[:-1], lanes)
        cells = plan.cells.astype(np.int64)
        self.source_starts = running_starts(cells[:leaves])
        room = cells.copy()
        if lanes > 1:
            has_row = plan.scopes[np.arange(tensors), plan.scopes[:, 0]] == len(layout)
            cells[has_row & (plan.scopes[:, 0] > 0)] *= lanes
            room = -(-cells // 8) * 8  # whole cache lines
        ends = running_starts(room) + st.HEADER * lanes
        self.addresses = ends[:-1]
        notes = ends[-1] + (np.arange(tensors) - leaves) * (lanes + 1)
        self.plane = -(-int(ends[-1] + (tensors - leaves) * (lanes + 1)) // 8) * 8

        places = np.array([cells, self.addresses, self.addresses + self.plane, notes])
        marks = np.concatenate((wanted, np.zeros(tensors - leaves, np.bool_)))
        steps = np.zeros((5 * (tensors - leaves) + 2 * (2 * leaves - tensors), st.COLUMNS), np.int64)
        strides = np.zeros((3, plan.scopes.shape[1]), np.int64)
        used = 0
        for _ in ("count the terms", "write them"):
            self.terms = np.zeros((3, used), np.int64)
            self.forward, backward, used = lowering.lower(
                plan.scopes, plan.unions, plan.links, leaves, sizes, places, marks, steps, self.terms, strides
            )
        self.steps = np.concatenate((steps[: self.forward], steps[backward:]))

        self.sources = np.empty(self.source_starts[-1], np.int64)
        lowering.locate_leaves(
            plan.scopes,
            plan.leaves,
            plan.likelihoods,
            layout.starts,
            layout.family_starts,
            layout.families,
            layout.table_starts,
            plan.alive,
            np.empty(len(layout), np.int64),
            self.sources,
        )
