"""What a table's rows themselves say under a scenario's findings."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from beliefnet.analysis.comparing import ENOUGH_ROWS, Z_95, Comparison, Seen, compare
from beliefnet.analysis.frames import frame_of
from beliefnet.analysis.records import Records
from beliefnet.analysis.sums import LEVELS, Term
from beliefnet.errors import EvidenceError
from beliefnet.inference.beliefs import safe_log
from beliefnet.inference.budget import memory_budget, too_complex
from beliefnet.inference.posterior import Posterior
from beliefnet.model import Mean, Network, Node, Probabilities
from beliefnet.model.arrays import Floats, Ints


class SeenSum(NamedTuple):
    mean: float
    std: float
    quantiles: dict[float, float]


class DataCheck:
    """The rows, weighted so that they meet the findings. `check[name]` is a node there, if it has any cells.

    `weights` sum to 1, or are all 0 if no rows can meet the findings. `left_out` rows have a gap where there
    is a finding, and findings on the `inferred` nodes, which have no column, act through the network.
    """

    def __init__(self, post: Posterior, records: Records) -> None:
        self._posterior, self._records = post, records
        self.rows, self.unseen_cells = len(records), records.unseen_cells
        found = np.array([post.network.index(name) for name in post.evidence], np.int64)
        usable = records.complete(found)
        self.left_out = len(records) - len(usable)
        self.inferred = tuple(post.network.names[node] for node in found[records.inferred[found]])
        self.weights = np.zeros(len(records))
        if len(usable):
            self.weights[usable] = _weights(post, records, found, usable)
        self._used = np.flatnonzero(self.weights)

    @cached_property
    def effective_rows(self) -> float:
        """How many equally weighted rows would be as precise: (Σw)² / Σw²."""
        return _effective(self.weights)

    @property
    def too_few(self) -> bool:
        return self.effective_rows < ENOUGH_ROWS

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """Each unobserved node that has cells, the largest departure first."""
        post = self._posterior
        pairs = [
            (post[name], seen) for name in post.nodes if name not in post.evidence and (seen := self[name])
        ]
        return compare(pairs)

    def to_frame(self) -> pl.DataFrame:
        return frame_of(Comparison, self.comparisons)

    def __getitem__(self, name: str) -> Seen | None:
        records = self._records
        node = records.network.nodes[position := records.network.index(name)]
        rows = self._used[records.codes[position, self._used] >= 0]
        if not len(rows):
            return None
        weights = self.weights[rows] / self.weights[rows].sum()
        shares = np.bincount(records.codes[position, rows], weights, len(node.states)).astype(float)
        effective = _effective(weights)
        if node.values is None:
            return Seen(shares, None, None, None, effective)
        numbers = records.numbers(position)[rows]
        mean, std = _moments(numbers, weights)
        margin = Z_95 * float(np.linalg.norm(weights * (numbers - mean)))
        return Seen(shares, mean, std, margin, effective)

    def sum(self, terms: list[Term]) -> SeenSum | None:
        """A sum in the rows, where a gap counts as its column's mean. None if a term has no cells."""
        records, weights, totals = self._records, self.weights[self._used], np.zeros(len(self._used))
        for node, amounts, weight in terms:
            codes = records.codes[position := records.network.index(node.name), self._used]
            if not (known := codes >= 0).any():
                return None
            parts = weight * records.numbers(position)[self._used] if weight else amounts[codes]
            totals += np.where(known, parts, np.average(parts[known], weights=weights[known]))
        quantiles = np.quantile(totals, LEVELS, weights=weights, method="inverted_cdf")
        return SeenSum(*_moments(totals, weights), dict(zip(LEVELS, quantiles.tolist(), strict=True)))

    def __repr__(self) -> str:
        return f"<DataCheck on {self.effective_rows:,.0f} effective rows of {self.rows:,}>"


def _weights(post: Posterior, records: Records, found: Ints, rows: Ints) -> Floats:
    likelihoods = post.likelihoods
    if any(isinstance(finding, Mean | Probabilities) for finding in post.evidence.values()):
        try:  # these findings say what the node must show, so the rows need likelihoods of their own
            likelihoods = Posterior(_rows_as_network(records, found, rows), post.evidence, ()).likelihoods
        except EvidenceError:
            return np.zeros(len(rows))
    logs = np.zeros(len(rows))
    for node, weights in zip(found.tolist(), likelihoods.values(), strict=True):
        guessed = records.inferred[node]
        logs += safe_log(
            weights @ records.shares(np.array([node]), rows)
            if guessed
            else weights[records.codes[node, rows]]
        )
    return np.exp(logs - np.logaddexp.reduce(logs)) if logs.max() > -np.inf else np.zeros(len(rows))


def _rows_as_network(records: Records, found: Ints, rows: Ints) -> Network:
    """A network that picks a row at random, by page and line, and shows its states of the `found` nodes."""
    counts = np.ones(len(rows), np.int64)
    if not records.inferred[found].any():
        _, firsts, counts = np.unique(
            records.codes[found][:, rows], axis=1, return_index=True, return_counts=True
        )
        rows = rows[firsts]
    if 48 * (cells := len(rows) * float(records.layout.cards[found].sum())) > memory_budget():
        raise too_complex(48 * cells, cells)
    side = math.isqrt(len(rows) - 1) + 1
    spare = (0, side**2 - len(rows))
    rows, counts = np.pad(rows, spare, mode="edge"), np.pad(counts, spare)
    nodes = [records.network.nodes[position] for position in found]
    shares = [records.shares(position, rows).T.reshape(side, side, -1) for position in found[:, None]]
    grid = counts.reshape(side, side) * np.all([table.any(axis=-1) for table in shares], axis=0)
    page = max(records.network.names, key=len) + " page"  # longer than any name, so unlike them all
    line, labels = page + " line", list(map(str, range(side)))
    return Network(
        [
            Node(page, labels, _normalised(grid.sum(axis=1))),
            Node(line, labels, _normalised(grid), [page]),
            *(
                Node(
                    node.name,
                    node.states,
                    _normalised(table),
                    [page, line],
                    node.values,
                    node.cuts,
                    column=node.column,
                )
                for node, table in zip(nodes, shares, strict=True)
            ),
        ]
    )


def _normalised(counts: Floats) -> Floats:
    filled = counts + ~counts.any(axis=-1, keepdims=True)
    return np.asarray(filled / filled.sum(axis=-1, keepdims=True))


def _effective(weights: Floats) -> float:
    """Rounded, so that 30 equal rows are not 29.999."""
    return round(float(1 / (weights @ weights)), 6) if weights.any() else 0.0


def _moments(numbers: Floats, weights: Floats) -> tuple[float, float]:
    mean = float(weights @ numbers)
    return mean, math.sqrt(weights @ (numbers - mean) ** 2)
