"""Loops over the cells of a table: `codes` has a row for each node, and -1 for a gap."""

import numpy as np

from beliefnet.kernels.jit import kernel
from beliefnet.kernels.types import Array


@kernel
def add_by_state(codes: Array, starts: Array, by_state: Array, first: int, last: int, totals: Array) -> None:
    """Add to each row's total the entry in `by_state` of each of its cells."""
    for node in range(len(codes)):
        own, entries, sums = codes[node, first:last], by_state[starts[node] :], totals[first:last]
        for row in range(len(own)):
            if own[row] >= 0:
                sums[row] += entries[np.uint16(own[row])]


@kernel
def keep_lowest(values: Array, lowest: Array, nodes: Array) -> None:
    """Insert each row's values into its rising list `lowest`, noting their nodes. NaN is passed over."""
    last = len(lowest) - 1
    for node in range(len(values)):
        for row in range(values.shape[1]):
            value = np.float32(values[node, row])  # so that rounding error does not decide ties
            if value < lowest[last, row]:
                place = last
                while place and value < lowest[place - 1, row]:
                    lowest[place, row], nodes[place, row] = lowest[place - 1, row], nodes[place - 1, row]
                    place -= 1
                lowest[place, row], nodes[place, row] = value, node


@kernel
def weigh_cells(
    codes: Array, starts: Array, expected: Array, leaving: Array, arriving: Array, chances: Array, odds: Array
) -> None:
    """Set each cell's chance, and turn its own `odds` of error into those in its row. Gaps get NaN and 0."""
    for node in range(len(codes)):
        own, sums = codes[node], odds[node]
        for state in range(starts[node], starts[node + 1]):
            shown, code, weight = expected[state], state - starts[node], leaving[state]
            for row in range(len(own)):
                sums[row] += shown[row] * weight * (own[row] != code)
        for row in range(len(own)):
            state = starts[node] + own[row]
            if own[row] < 0:
                chances[node, row], sums[row] = np.nan, 0
            else:
                chances[node, row] = chance = max(expected[state, row], 1e-200)
                sums[row] *= arriving[state] / chance
