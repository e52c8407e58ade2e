"""Counts over rows, with one bit for each row in each state."""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from beliefnet.kernels.jit import helper, kernel
from beliefnet.kernels.types import Array

# bits[word, state]; the power of 2 that each word's rows weigh; each node's first state
Packed = tuple[Array, Array, Array]


@intrinsic  # type: ignore[untyped-decorator]
def _popcount(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@kernel
def pack_bits(codes: Array, starts: Array, bits: Array) -> None:
    for row in range(len(codes)):
        for column, code in enumerate(codes[row]):
            if code >= 0:
                bits[row >> 6, starts[column] + code] |= 1 << (row & 63)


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
def cross_counts(packed: Packed, family: Array, own: Array, slots: Array, counts: Array) -> int:
    """Count the rows in each cell of a family's table, into `own`, and against each state of each node.

    Each combination of the parents' states that occurs takes the next block of `counts`, whose axes are
    (block, child's state, state). `own` and `slots`, one for each combination, start at zero. Returns the
    number of blocks.
    """
    return _cross_counts(packed, family, own, slots, counts, np.empty((2, 2, 65), np.int64))


@helper
def _cross_counts(
    packed: Packed, family: Array, own: Array, slots: Array, counts: Array, parts: Array
) -> int:
    bits, shifts, starts = packed
    used, card, child = 0, counts.shape[1], starts[family[-1]]
    for word in range(len(bits)):
        # Each parent in turn splits the word's rows. A part is a mask and its line of the table.
        states, shift, current, spare = bits[word], shifts[word] & 63, parts[0], parts[1]
        current[0, 0], current[1, 0], count = -1, 0, 1
        for parent in family[:-1]:
            count = _split(current, count, states[starts[parent] : starts[parent + 1]], spare)
            current, spare = spare, current
        for part in range(count):
            line = current[1, part]
            if not slots[line]:
                slots[line] = used = used + 1
                for code in range(card):
                    for state in range(counts.shape[2]):
                        counts[used - 1, code, state] = 0
            for code in range(card):
                mask = current[0, part] & states[child + code]
                if mask:
                    own[line * card + code] += _popcount(mask) << shift
                    _add_matches(counts[slots[line] - 1, code], states, mask, shift)
    return used


@helper
def _split(parts: Array, count: int, states: Array, smaller: Array) -> int:
    found = 0
    for code, state in enumerate(states):
        for part in range(count):
            mask = parts[0, part] & state
            smaller[0, found], smaller[1, found] = mask, parts[1, part] * len(states) + code
            found += mask != 0
    return found


@helper
def _add_matches(counts: Array, states: Array, mask: int, shift: int) -> None:
    for state in range(len(counts)):
        counts[state] += _popcount(mask & states[state]) << shift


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


@kernel
def entropies_without(own: Array, shape: Array, known: Array, bits: Array) -> None:
    """Add to `bits[axis]` what it takes to code the child without that parent, and to the last, with all."""
    card, inner = shape[-1], len(own)
    for axis in range(len(shape)):
        merged = shape[axis] if axis + 1 < len(shape) else 1
        inner //= merged
        for block in range(0, len(own), inner * merged):
            for line in range(block, block + inner, card):
                total = 0
                for cell in range(line, line + card):
                    count = 0
                    for state in range(merged):
                        count += own[cell + state * inner]
                    total += count
                    bits[axis] -= _n_log_n(count, known)
                bits[axis] += _n_log_n(total, known)


@kernel
def shared_entropies(packed: Packed, nodes: Array, known: Array, room: Array, shared: Array) -> None:
    """For each of `nodes` and each later node, the bits that one saves in coding the other.

    Only the rows that show both count. `room` has a line for each state of the largest node, and one more.
    """
    bits, shifts, starts = packed
    for node in nodes:
        first, card = starts[node + 1], starts[node + 1] - starts[node]
        width = starts[-1] - first
        totals, saved = room[card, :width], shared[node]
        for code in range(card + 1):
            for state in range(width):
                room[code, state] = 0
        for word in range(len(bits)):
            states = bits[word, first:]
            for code in range(card):
                _add_matches(room[code, :width], states, bits[word, starts[node] + code], shifts[word] & 63)
        for code in range(card):
            for state in range(width):
                totals[state] += room[code, state]
        for other in range(node + 1, len(saved)):
            begin, end = np.uint64(starts[other] - first), np.uint64(starts[other + 1] - first)
            gain, both = 0.0, 0
            for code in range(card):
                line = 0
                for place in range(begin, end):
                    line += room[code, place]
                    gain += _n_log_n(room[code, place], known)
                gain -= _n_log_n(line, known)
                both += line
            for place in range(begin, end):
                gain -= _n_log_n(totals[place], known)
            saved[other] = gain + _n_log_n(both, known)
