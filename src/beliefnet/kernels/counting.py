"""Counts over rows, with one bit for each row in each state."""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from beliefnet.kernels.jit import helper, kernel
from beliefnet.kernels.types import Array


@intrinsic  # type: ignore[untyped-decorator]
def _popcount(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@kernel
def pack_bits(codes: Array, starts: Array, bits: Array) -> None:
    """Set `bits[word, state]` for the 64 rows of each word."""
    for word in range(len(bits)):
        for column in range(len(codes)):
            for bit in range(64):
                code = codes[column, 64 * word + bit]
                if code >= 0:
                    bits[word, starts[column] + code] |= 1 << bit


@kernel
def locate_cells(codes: Array, cards: Array, family: Array, cells: Array) -> None:
    """Each row's cell in a table with an axis for each member of `family`; negative if it has a gap."""
    for row in range(len(cells)):
        cells[row] = 0
    for member in family:
        column, card = codes[member], cards[member]
        for row in range(len(cells)):
            cells[row] = -1 if (cells[row] | column[row]) < 0 else cells[row] * card + column[row]


@kernel
def tally(cells: Array, weights: Array, counts: Array) -> None:
    for row in range(len(cells)):
        if cells[row] >= 0:
            counts[cells[row]] += weights[row]


@kernel
def cross_counts(bits: Array, shifts: Array, cells: Array, first: int, masks: Array, counts: Array) -> None:
    """Add to `counts[cell, state - first]` the rows of that cell that are in that state.

    A word's rows count 2 ** `shifts[word]` times each. `masks` is zeroed room for one word for each cell.
    """
    for word in range(len(bits)):
        states, shift = bits[word, first:], shifts[word] & 63
        for bit in range(64):
            cell = cells[64 * word + bit]
            if cell >= 0:
                masks[cell] |= 1 << bit
        for bit in range(64):
            cell = cells[64 * word + bit]
            if cell >= 0 and masks[cell]:
                mask, line = masks[cell], counts[cell]
                masks[cell] = 0
                for state in range(len(line)):
                    line[state] += _popcount(mask & states[state]) << shift


@helper
def _n_log_n(count: int, known: Array) -> Any:
    return known[np.uint64(count)] if count < len(known) else count * np.log2(count)


@kernel
def conditional_entropies(counts: Array, known: Array, totals: Array, bits: Array) -> None:
    """Add to `bits[state]` what it takes to code the child in the rows in that state, given the parents.

    `counts` has axes (parents' states, child's state, state) and `known[n]` is n log n.
    """
    for block in counts:
        for state in range(len(bits)):
            totals[state] = 0
        for line in block:
            for state in range(len(bits)):
                totals[state] += line[state]
                bits[state] -= _n_log_n(line[state], known)
        for state in range(len(bits)):
            bits[state] += _n_log_n(totals[state], known)
