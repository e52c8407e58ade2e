"""Numbering the distinct cells of columns that have only a few."""

import numpy as np
from numpy.typing import NDArray

from beliefnet.kernels.jit import kernel

MOST = 127
_SLOTS = 1024


def number_distinct(
    hashes: NDArray[np.uint64],
) -> tuple[NDArray[np.int8], NDArray[np.int64], NDArray[np.int64]]:
    """For each row of `hashes`: a code for each entry, and each code's first position and count.

    A row with more than `MOST` distinct entries is given up, and has no counts.
    """
    codes = np.empty(hashes.shape, np.int8)
    firsts, counts = np.zeros((2, len(hashes), MOST), np.int64)
    hashes.flags.writeable = False
    _number(hashes, codes, firsts, counts, np.empty(_SLOTS, np.int64), np.empty(_SLOTS, np.uint64))
    return codes, firsts, counts


@kernel
def _number(
    hashes: NDArray[np.uint64],
    codes: NDArray[np.int8],
    firsts: NDArray[np.int64],
    counts: NDArray[np.int64],
    slot_codes: NDArray[np.int64],
    slot_hashes: NDArray[np.uint64],
) -> None:
    for row in range(hashes.shape[0]):
        for slot in range(_SLOTS):
            slot_codes[slot] = -1
        found = 0
        for position in range(hashes.shape[1]):
            key = hashes[row, position]
            slot = int(np.int64(key >> np.uint64(20))) & (_SLOTS - 1)
            while slot_codes[slot] >= 0 and slot_hashes[slot] != key:
                slot = (slot + 1) & (_SLOTS - 1)
            if slot_codes[slot] < 0:
                if found == MOST:
                    for code in range(MOST):
                        counts[row, code] = 0
                    break
                slot_codes[slot], slot_hashes[slot], firsts[row, found] = found, key, position
                found += 1
            codes[row, position] = slot_codes[slot]
            counts[row, slot_codes[slot]] += 1
