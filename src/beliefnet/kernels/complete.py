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
def find_expectations(
    codes: Array,
    members: Array,
    family_starts: Array,
    table_starts: Array,
    starts: Array,
    bits: Array,
    first: int,
    last: int,
    expected: Array,
) -> None:
    """Give each row, which must be possible, a line of every node's distribution given the rest of it."""
    for row in range(first, last):
        costs = expected[row]
        for state in range(len(costs)):
            costs[state] = 0
        for node in range(len(codes)):
            cell = table_starts[node]
            for member in range(family_starts[node], family_starts[node + 1]):
                cell += codes[members[member, 0], row] * members[member, 1]
            for member in range(family_starts[node], family_starts[node + 1]):
                other, stride = members[member, 0], members[member, 1]
                line, own = (
                    bits[cell - codes[other, row] * stride :],
                    costs[starts[other] : starts[other + 1]],
                )
                for state in range(len(own)):
                    own[state] += line[np.uint64(state * stride)]
        for node in range(len(codes)):
            own, total, least = costs[starts[node] : starts[node + 1]], 0.0, np.inf
            for state in range(len(own)):
                least = min(least, own[state])
            for state in range(len(own)):
                own[state] = np.exp2(least - own[state])
                total += own[state]
            for state in range(len(own)):
                own[state] /= total
