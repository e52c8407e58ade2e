"""What a node's parents are worth, in bits: the fit they bring, less what they cost to describe."""

from dataclasses import dataclass, replace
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

    Weights are written in binary, and the rows that have the same binary digit set share words.
    """

    def __init__(self, cases: Cases) -> None:
        self.cases = cases
        whole = np.array_equal(cases.weights, np.rint(cases.weights)) and cases.total < 2**50
        self._unit = 1.0 if whole else cases.total / cases.rows / _WEIGHT_STEPS
        steps = np.rint(cases.weights / self._unit).astype(np.int64)
        planes = [np.flatnonzero(steps >> digit & 1) for digit in range(int(steps.max()).bit_length())]
        planes = [np.append(rows, np.full(-len(rows) % 64, -1)) for rows in planes]
        rows = np.concatenate(planes)
        self._shifts = np.repeat(np.arange(len(planes)), [len(plane) // 64 for plane in planes])
        codes = cases.codes.take(rows, axis=1)
        codes[:, rows < 0] = GAP
        self._packed = replace(cases, codes=codes, weights=np.repeat(2.0**self._shifts, 64) * self._unit)
        self._bits = np.zeros((len(self._shifts), cases.starts[-1]), np.int64)
        counting.pack_bits(codes, cases.starts, self._bits)
        self._known = _n_log_n(np.arange(min(int(steps.sum()) + 1, _KNOWN_COUNTS)))

    def _cross(self, family: tuple[int, ...], first: int) -> Ints:
        """Counts with axes (parents' states, child's state, each state of the nodes from `first` on)."""
        cards, starts = self.cases.cards, self.cases.starts
        cells, card = self._packed.cells(family), int(cards[family[-1]])
        size = prod(int(cards[member]) for member in family)
        if size > 8 * card:  # many combinations of parents never occur
            seen = np.zeros(size // card + 1, bool)
            seen[cells // card] = True
            number = np.cumsum(seen[:-1]) - 1
            cells = np.append((number[:, None] * card + np.arange(card)), -1)[cells]
            size = (number[-1] + 1) * card
        counts = np.zeros((size, starts[-1] - starts[first]), np.int64)
        masks = np.zeros(size, np.int64)
        counting.cross_counts(self._bits, self._shifts, cells, starts[first], masks, counts)
        return counts.reshape(-1, card, counts.shape[1])

    def _entropies(self, counts: Ints, first: int) -> Floats:
        bits = np.zeros(counts.shape[2])
        counting.conditional_entropies(counts, self._known, np.empty(len(bits), np.int64), bits)
        return np.add.reduceat(bits, self.cases.starts[first:-1] - self.cases.starts[first]) * self._unit

    def entropies(self, child: int, parents: tuple[int, ...]) -> Floats:
        """For each node, the bits that code `child` in all rows given `parents` and that node."""
        return self._entropies(self._cross((*parents, child), 0), 0)

    def entropies_without(self, child: int, parents: tuple[int, ...]) -> list[float]:
        """The same given all `parents` but the first, all but the second and so on, and then given all."""
        counts = self._packed.count((child, *parents))
        tables = [*(counts.sum(axis=axis) for axis in range(1, counts.ndim)), counts]
        return [float(coding_bits(table).sum()) for table in tables]

    def shared_bits(self) -> Floats:
        """Mutual information of each pair of nodes, times the weight of the rows that show both."""
        cases = self.cases
        shared = np.zeros((cases.nodes, cases.nodes))

        def fill(nodes: range) -> None:
            for node in nodes:
                counts = self._cross((node,), node)
                given = self._entropies(counts, node)
                alone = np.full(len(given), coding_bits(counts[0, :, : cases.cards[node]].sum(axis=1)))
                if (gappy := cases.has_gaps[node:]).any():
                    together = np.add.reduceat(counts[0], cases.starts[node:-1] - cases.starts[node], axis=1)
                    alone[gappy] = coding_bits(together[:, gappy])
                shared[node, node:] = shared[node:, node] = alone * self._unit - given

        in_parallel(fill, [range(start, cases.nodes, 8) for start in range(8)])
        np.fill_diagonal(shared, 0)
        return shared


def _n_log_n(counts: Any) -> Any:
    return counts * np.log2(np.where(counts > 0, counts, 1))


def coding_bits(counts: Any) -> Any:
    """The bits that code all that was counted along the first axis."""
    return _n_log_n(counts.sum(axis=0)) - _n_log_n(counts).sum(axis=0)
