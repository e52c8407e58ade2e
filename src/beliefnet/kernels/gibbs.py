"""Redraws the unseen cells of rows, one at a time, each given all the others."""

from beliefnet.kernels.jit import kernel
from beliefnet.kernels.types import Array


@kernel
def redraw(
    states: Array, rows: Array, cells: Array, strides: Array, tables: Array, lots: Array, odds: Array
) -> None:
    """Draw one node's `states` in `rows`, using a uniform number from `lots` for each.

    `cells[table, row]` locates the row in each table that involves the node, where its states lie `strides`
    apart. `odds` is room for a number for each state.
    """
    for index, row in enumerate(rows):
        for state in range(len(odds)):
            odds[state] = 1.0
        total = 1.0
        for table in range(len(strides)):
            first, scale, total = cells[table, index] - states[row] * strides[table], 1 / total, 0.0
            for state in range(len(odds)):
                odds[state] *= tables[first + state * strides[table]] * scale
                total += odds[state]
        left, state = lots[index] * total - odds[0], 0
        while left > 0 and state + 1 < len(odds):
            state += 1
            left -= odds[state]
        states[row] = state
