"""Rows without gaps need no inference: each table has just one cell for each of them.

`members` has a line (node, stride) for each member of each family, and `bits` is -log of the flat tables.
"""

import numpy as np

from beliefnet.kernels.jit import kernel
from beliefnet.kernels.types import Array


@kernel
def add_losses(
    codes: Array,
    members: Array,
    family_starts: Array,
    table_starts: Array,
    starts: Array,
    bits: Array,
    prior_bits: Array,
    first: int,
    last: int,
    cells: Array,
    log_loss: Array,
    straw: Array,
) -> None:
    """Add up the losses of rows `first` to `last`, as many at a time as `cells` holds. A gap gives NaN."""
    for start in range(first, last, len(cells)):
        end = min(start + len(cells), last)
        losses, straws = log_loss[start:end], straw[start:end]
        for node in range(len(codes)):
            own, lowest = codes[node, start:end], np.int16(0)
            for row in range(len(own)):
                lowest = min(lowest, own[row])
                cells[row] = max(own[row], 0)
            for member in range(family_starts[node], family_starts[node + 1] - 1):
                parent, stride = codes[members[member, 0], start:end], np.int32(members[member, 1])
                for row in range(len(own)):
                    cells[row] += np.int32(max(parent[row], 0)) * stride
            table, prior = bits[table_starts[node] :], prior_bits[starts[node] :]
            for row in range(len(own)):
                losses[row] += table[np.uint32(cells[row])]
                straws[row] += prior[np.uint16(max(own[row], 0))]
            for row in range(len(own) if lowest else 0):
                if own[row] < 0:
                    losses[row] = np.nan


@kernel
def add_blankets(
    members: Array,
    family_starts: Array,
    table_starts: Array,
    starts: Array,
    bits: Array,
    codes: Array,
    cells: Array,
    logs: Array,
) -> None:
    """Add to `logs`, a line for each state, the tables that hold its node. `cells` is scratch."""
    rows = len(cells)
    for node in range(len(codes)):
        for row in range(rows):
            cells[row] = table_starts[node]
        for member in range(family_starts[node], family_starts[node + 1]):
            own, stride = codes[members[member, 0]], members[member, 1]
            for row in range(rows):
                cells[row] += own[row] * stride
        for member in range(family_starts[node], family_starts[node + 1]):
            other, stride = members[member, 0], members[member, 1]
            own = codes[other]
            for row in range(rows):
                cells[row] -= own[row] * stride
            for state in range(starts[other + 1] - starts[other]):
                line, shifted = logs[starts[other] + state], bits[state * stride :]
                for row in range(rows):
                    line[row] -= shifted[np.uint64(cells[row])]
            for row in range(rows):
                cells[row] += own[row] * stride
