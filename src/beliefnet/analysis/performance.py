"""A network's figures on a table, gathered a batch at a time in a form that adds up."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add

import numpy as np
import polars as pl

from beliefnet.analysis import cells
from beliefnet.analysis.batches import EXAMPLES, Batch, Problems, stacked
from beliefnet.analysis.measures import NOISE, entropy
from beliefnet.errors import TooComplex
from beliefnet.inference.engine import engine_for
from beliefnet.learning.what_if import what_if_gain
from beliefnet.model import Network
from beliefnet.model.arrays import Codes, Floats, Ints

WHAT_IF_FINDINGS = (1, 3)

_STEPS_PER_BIT = 64
_SAMPLED_ROWS = 2000
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # multiples of it, wrapping around, order the rows as if by chance


@dataclass(frozen=True, eq=False)
class Spread:
    """One measure over the possible rows. `counts` has the rows at each value, rounded to 1/64 bit."""

    rows: int
    mean: float
    std: float
    min: float
    max: float
    counts: pl.DataFrame

    @classmethod
    def of(cls, bits: Floats) -> "Spread":
        counts = pl.Series("bits", np.round(bits * _STEPS_PER_BIT) / _STEPS_PER_BIT).value_counts(name="rows")
        figures = [float(f(bits)) if len(bits) else math.nan for f in (np.mean, np.std, np.min, np.max)]
        return cls(len(bits), *figures, counts.cast({"rows": pl.Int64}))  # type: ignore[arg-type, call-arg]

    def __add__(self, other: "Spread") -> "Spread":
        if not (self.rows and other.rows):
            return self if self.rows else other
        share, shift = other.rows / (self.rows + other.rows), other.mean - self.mean
        variance = (1 - share) * self.std**2 + share * other.std**2 + share * (1 - share) * shift**2
        return Spread(
            self.rows + other.rows,
            self.mean + share * shift,
            math.sqrt(variance),
            min(self.min, other.min),
            max(self.max, other.max),
            pl.concat([self.counts, other.counts]).group_by("bits").sum(),
        )


@dataclass(frozen=True, eq=False)
class Tally:
    """What is kept of some rows. Only `kinds`, a hash and a count for each distinct complete row, grows."""

    problems: Problems
    log_loss: Spread
    information_gain: Spread
    conflicts: int
    complete_bits: Floats  # total log-loss of the complete rows, under the network and the straw model
    kinds: list[pl.DataFrame]
    most_improbable: pl.DataFrame
    most_contradictory: pl.DataFrame
    sampled: Ints
    sample: Codes

    @classmethod
    def of(cls, batch: Batch) -> "Tally":
        net, codes = batch.net, batch.encoded.codes
        log_loss, straw, gain = cells.measures(net, codes)
        possible = np.isfinite(log_loss)
        conflicting = possible & (gain < -NOISE)
        complete = possible.copy()
        for node, own in zip(net, codes, strict=True):
            if not node.hidden and node.name not in batch.encoded.missing_columns:
                complete &= own >= 0

        def extremes(rows: Ints, ranks: Floats, against_prior: bool) -> pl.DataFrame:
            ranks = ranks[rows].astype(np.float32)
            if len(rows) > EXAMPLES:
                near = ranks <= np.partition(ranks, EXAMPLES)[EXAMPLES]
                rows, ranks = rows[near], ranks[near]
            rows = rows[np.argsort(ranks, kind="stable")[:EXAMPLES]]
            named = pl.Series(cells.least_expected(net, codes, rows, against_prior), dtype=pl.String)
            found = {"row": rows, "log_loss": log_loss[rows], "information_gain": gain[rows], "cells": named}
            return batch.located(pl.DataFrame(found))

        sampled = np.flatnonzero(possible)[_drawn(batch.positions[possible])]
        return cls(
            batch.problems(batch.flagged(codes, log_loss, EXAMPLES), log_loss),
            Spread.of(log_loss[possible]),
            Spread.of(gain[possible]),
            int(conflicting.sum()),
            np.array([log_loss.sum(where=complete), straw.sum(where=complete)]),
            [pl.Series("kind", cells.row_hashes(net, codes)[complete]).value_counts()],
            extremes(np.flatnonzero(possible), -log_loss, against_prior=False),
            extremes(np.flatnonzero(conflicting), gain, against_prior=True),
            batch.positions[sampled],
            codes.take(sampled, axis=1),
        )

    def __add__(self, other: "Tally") -> "Tally":
        def extremes(first: pl.DataFrame, second: pl.DataFrame, rank: pl.Expr) -> pl.DataFrame:
            return stacked(first, second).sort(rank.cast(pl.Float32), "row").head(EXAMPLES)

        positions = np.concatenate([self.sampled, other.sampled])
        drawn = _drawn(positions)
        return Tally(
            self.problems + other.problems,
            self.log_loss + other.log_loss,
            self.information_gain + other.information_gain,
            self.conflicts + other.conflicts,
            self.complete_bits + other.complete_bits,
            self.kinds + other.kinds,
            extremes(self.most_improbable, other.most_improbable, -pl.col("log_loss")),
            extremes(self.most_contradictory, other.most_contradictory, pl.col("information_gain")),
            positions[drawn],
            np.hstack([self.sample, other.sample]).take(drawn, axis=1),
        )


def _drawn(positions: Ints) -> Ints:
    """A sample of the rows at these positions in a table, which does not depend on how it was divided."""
    lots = positions.astype(np.uint64) * _SCATTER
    few = np.argpartition(lots, min(_SAMPLED_ROWS, max(len(lots) - 1, 0)))[:_SAMPLED_ROWS]
    return few[np.argsort(lots[few])]


class Performance:
    """A network's figures on some rows, in bits. Impossible rows are counted in `problems`, and in no mean.

    `log_loss` and `information_gain` each have a `mean`, `std`, `min` and `max`. The Contingency Table Fit
    and the deviance are of the `complete_rows`, or None. They mean little if `rows_mostly_differ`.
    """

    def __init__(self, parts: Sequence[tuple[Network, Tally]], what_if: bool, seed: int) -> None:
        """Each part is a network and its rows: just one, except in cross-validation."""
        self._samples, self._seed = [(net, tally.sample) for net, tally in parts if what_if], seed
        # Different networks' samples have different nodes, so none of those go into the sum.
        whole = reduce(add, (replace(tally, sample=tally.sample[:0]) for _, tally in parts))
        self.problems, self.rows = whole.problems, whole.problems.rows
        self.log_loss, self.information_gain = whole.log_loss, whole.information_gain
        self.mean_log_loss, self.mean_information_gain = self.log_loss.mean, self.information_gain.mean
        self.conflict_share = whole.conflicts / max(self.log_loss.rows, 1)
        self.most_improbable, self.most_contradictory = whole.most_improbable, whole.most_contradictory

        counts = pl.concat(whole.kinds).group_by("kind").sum()["count"].sort().to_numpy()
        self.complete_rows = complete = int(counts.sum())
        self.rows_mostly_differ = bool(2 * (counts == 1).sum() > complete)
        self.contingency_table_fit: float | None = None
        self.deviance: float | None = None
        if complete:
            (network, straw), own = (whole.complete_bits / complete).tolist(), entropy(counts / complete)
            self.deviance = 2 * complete * math.log(2) * (network - own)
            if straw - own > NOISE:
                self.contingency_table_fit = 100 * (straw - network) / (straw - own)

    @cached_property
    def what_if_gain(self) -> dict[int, float]:
        """By the number of findings: the bits that they tell about each other cell of their row."""
        gains = {}
        for findings in WHAT_IF_FINDINGS if self._samples else ():
            with suppress(TooComplex):  # whole rows can be scored where nearly empty ones cannot
                engines = [(engine_for(net), codes) for net, codes in self._samples]
                each = [
                    what_if_gain(own.layout, own.tables, codes, findings, self._seed)
                    for own, codes in engines
                ]
                if not math.isnan(gain := sum(each) / len(each)):
                    gains[findings] = gain
        return gains

    @property
    def figures(self) -> dict[str, float | None]:
        spreads = {"log_loss": self.log_loss, "information_gain": self.information_gain}
        return {
            "rows": self.rows,
            "impossible_rows": self.problems.impossible,
            "rows_with_unseen_labels": self.problems.unseen,
            "complete_rows": self.complete_rows,
            **{
                f"{figure}_{name}": getattr(spread, figure)
                for name, spread in spreads.items()
                for figure in ("mean", "std", "min", "max")
            },
            "conflict_share": self.conflict_share,
            "contingency_table_fit": self.contingency_table_fit,
            "deviance": self.deviance,
            **{f"what_if_gain_{findings}": gain for findings, gain in self.what_if_gain.items()},
        }

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} of {self.rows:,} rows: mean log-loss {self.mean_log_loss:.4g}, "
            f"mean Information Gain {self.mean_information_gain:.4g}>"
        )
