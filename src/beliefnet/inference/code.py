"""A plan lowered to steps over one block of memory."""

import numpy as np

from beliefnet.inference.layout import running_starts
from beliefnet.inference.plan import Plan
from beliefnet.kernels import lowering
from beliefnet.kernels import steps as st
from beliefnet.model.arrays import Flags


class Code:
    """The steps that take the derivatives of the `wanted` tensors, for `lanes` rows at a time.

    Memory has `size` cells. The leaves come first, and `plane` cells further on their derivatives.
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
        # The larger operand's derivative is taken last, so it can overwrite the operand.
        own_room, larger = room.copy(), plan.links[0, leaves:tensors]
        own_room[larger[larger >= leaves]] = 0
        parts = (
            room[:leaves],
            room[:leaves],
            room[leaves:],
            own_room[leaves:],
            np.full(tensors - leaves, lanes + 1),
        )
        ends = running_starts(np.concatenate(parts)) + st.HEADER * lanes
        self.size, self.plane = int(ends[-1]), int(ends[leaves] - ends[0])
        self.addresses = np.concatenate((ends[:leaves], ends[2 * leaves : leaves + tensors]))
        derivatives = np.concatenate((ends[leaves : 2 * leaves], ends[leaves + tensors : 2 * tensors]))
        notes = ends[-tensors - 1 : -1]

        places = np.array([cells, self.addresses, np.where(own_room, derivatives, self.addresses), notes])
        tree = (plan.scopes, plan.unions, plan.links, leaves, sizes, places, wanted)
        strides = np.zeros((3, plan.scopes.shape[1]), np.int64)
        steps, terms = 1, 0
        for _ in ("count", "write"):
            self.steps, self.terms = np.zeros((steps, st.COLUMNS), np.int64), np.zeros((3, terms), np.int64)
            self.forward, backward, terms = lowering.lower(*tree, self.steps, self.terms, strides)
            steps = self.forward + backward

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
