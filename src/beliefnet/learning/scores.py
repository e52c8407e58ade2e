"""What a node's parents are worth, in bits: the fit they bring, less what they cost to describe."""

from dataclasses import dataclass
from math import comb, log2, prod
from typing import Any

import numpy as np

from beliefnet.kernels import counting
from beliefnet.kernels.jit import in_parallel
from beliefnet.learning.cases import Cases
from beliefnet.model.arrays import GAP, Floats, Ints

_WEIGHT_STEPS = 256  # fractional weights are counted to this fraction of their mean
_KNOWN_COUNTS = 1 << 18


@dataclass(frozen=True)
class Penalty:
    """MDL, or BIC, which leaves out the cost of naming the parents. `coefficient` scales either."""

    score: str = "mdl"
    coefficient: float = 1.0

    def bits(self, cases: Cases, parents: int, parameters: Any) -> Any:
        naming = log2(cases.nodes * max(comb(cases.nodes, parents), 1)) if self.score == "mdl" else 0.0
        return self.coefficient * (naming + parameters * log2(max(cases.total, 2)) / 2)

    def of_family(self, cases: Cases, child: int, parents: tuple[int, ...]) -> float:
        rows = prod(int(cases.cards[parent]) for parent in parents)
        return float(self.bits(cases, len(parents), rows * (cases.cards[child] - 1.0)))


class Counter:
    """Counts a family against every other node at once, 64 rows to a machine word.

    Equal rows are merged. Their weights are written in binary, and rows with the same digit set share words.
    """

    def __init__(self, cases: Cases) -> None:
        self.cases = cases
        whole = np.array_equal(cases.weights, np.rint(cases.weights)) and cases.total < 2**50
        self._unit = 1.0 if whole else cases.total / cases.rows / _WEIGHT_STEPS
        codes, weights = cases.distinct
        steps = np.rint(weights / self._unit).astype(np.int64)
        planes = [np.flatnonzero(steps >> digit & 1) for digit in range(int(steps.max()).bit_length())]
        planes = [np.append(rows, np.full(-len(rows) % 64, -1)) for rows in planes]
        rows = np.concatenate(planes)
        shifts = np.repeat(np.arange(len(planes)), [len(plane) // 64 for plane in planes])
        codes = codes.take(rows, axis=0)
        codes[rows < 0] = GAP
        self._packed = np.zeros((len(shifts), cases.starts[-1]), np.int64), shifts, cases.starts
        counting.pack_bits(codes, cases.starts, self._packed[0])
        self._known = _n_log_n(np.arange(min(int(steps.sum()) + 1, _KNOWN_COUNTS)))

    def entropies(self, child: int, parents: tuple[int, ...], extend: bool) -> tuple[list[float], Floats]:
        """The bits that code `child` in all rows, which must have no gaps.

        First without each of `parents` in turn and with them all; then, if `extend`, with each node added.
        """
        cases, family = self.cases, np.array((*parents, child))
        shape, states = cases.cards[family], int(cases.starts[-1]) if extend else 0
        lines, card = prod(shape[:-1].tolist()), int(shape[-1])
        own, slots = np.zeros(lines * card, np.int64), np.zeros(lines, np.int64)
        counts = np.empty((min(lines, cases.rows), card, states), np.int64)
        used = counting.cross_counts(self._packed, family, own, slots, counts)
        without, by_state = np.zeros(len(family)), np.zeros(states)
        counting.entropies_without(own, shape, self._known, without)
        counting.conditional_entropies(counts[:used], self._known, np.empty(states, np.int64), by_state)
        extended = np.add.reduceat(by_state, cases.starts[:-1]) if extend else by_state
        return (without * self._unit).tolist(), extended * self._unit

    def shared_bits(self) -> Floats:
        """Mutual information of each pair of nodes, times the weight of the rows that show both."""
        cases = self.cases
        shared = np.zeros((cases.nodes, cases.nodes))

        def fill(nodes: Ints) -> None:
            room = np.empty((cases.cards.max() + 1, cases.starts[-1]), np.int64)
            counting.shared_entropies(self._packed, nodes, self._known, room, shared)

        in_parallel(fill, [np.arange(start, cases.nodes, 8) for start in range(8)])
        shared *= self._unit
        return shared + shared.T


def _n_log_n(counts: Any) -> Any:
    return counts * np.log2(np.where(counts > 0, counts, 1))


def coding_bits(counts: Any) -> Any:
    """The bits that code all that was counted along the first axis."""
    return _n_log_n(counts.sum(axis=0)) - _n_log_n(counts).sum(axis=0)
