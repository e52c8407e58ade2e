"""Finding the suspect cells of a batch, with tables that have not learned those very faults.

A network that was learned from a table has taken its errors for rare cases. So the rows are dealt into a few
groups, and each group is judged by tables that are estimated from the others, without their doubtful cells.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from beliefnet.analysis import cells
from beliefnet.analysis.batches import Batch
from beliefnet.analysis.oddities import OUT_OF_RANGE, oddities
from beliefnet.analysis.suspects import CUTS, WITNESSES, Inquiry, contradicting
from beliefnet.inference.engine import engine_for
from beliefnet.inference.rows import Rows
from beliefnet.learning.cases import is_ordered
from beliefnet.model import Network
from beliefnet.model.arrays import GAP, Codes, Floats, Ints

GROUPS = 8

_RUN = 16  # neighbours share a group, so that a row's copies seldom vouch for it
_DOUBTFUL = 0.45  # the odds of error from which a cell is left out of the estimates
_SWAY = 10  # the most that its row may multiply or divide the odds of a far-out number
_LISTED_FROM = 10  # a cell is listed if the evidence multiplies its odds of error by this much
_SUSPECT = dict.fromkeys(["row", "node", "best", *WITNESSES], pl.Int64) | dict.fromkeys(
    ["odds", "chance", "mean", *CUTS], pl.Float64
)


@dataclass(frozen=True)
class Screening:
    """`tables` holds flat tables for each group of rows. Without any, the network's own serve all rows."""

    batch: Batch
    error_rate: float
    tables: Sequence[Floats]

    def counts(self) -> Floats:
        """For each group, the expected rows in each cell of the tables, with doubtful cells as gaps."""
        counts = np.zeros((GROUPS, len(engine_for(self.batch.net).tables)))
        for group, inquiry, rows in self._chunks(GROUPS):
            codes = self._codes.take(rows, axis=1)
            _, odds = inquiry.weigh(codes, self._oddness(rows), inquiry.expectations(codes))
            codes[odds > _DOUBTFUL] = GAP
            counts[group] += Rows(inquiry.layout, codes).expected_counts(inquiry.tables)[1]
        return counts

    def suspects(self) -> pl.DataFrame:
        """Each listed cell's `row`, `node` and `odds`, what was expected, and the `reason` if it is odd."""
        found, least_odds = [pl.DataFrame(schema=_SUSPECT)], min(_LISTED_FROM * self.error_rate, 1)
        for _, inquiry, rows in self._chunks(len(self.tables) or 1):
            for some in inquiry.contradicted(self._codes.take(rows, axis=1), self._oddness(rows), least_odds):
                found.append(some.with_columns(row=rows[some["row"].to_numpy()]))
            if (plain := self._odd.filter("is_plain", pl.col("row").is_in(rows))).height:
                found.append(self._weighed(inquiry, plain).filter(pl.col("odds") >= least_odds))
        reasons = self._odd.filter(pl.col("oddness") >= _LISTED_FROM).select("row", "node", "reason", "meant")
        listed = pl.concat(found, how="diagonal").join(reasons, on=["row", "node"], how="left")
        named = contradicting(self.batch.net, self._codes, listed)
        return listed.with_columns(**dict(zip(WITNESSES, named, strict=True)))

    def _chunks(self, groups: int) -> Iterator[tuple[int, Inquiry, Ints]]:
        net = self.batch.net
        for group in range(groups):
            inquiry = Inquiry(
                net, self.tables[group] if self.tables else engine_for(net).tables, self.error_rate
            )
            for rows in cells.chunks(
                inquiry.layout, np.flatnonzero(self.batch.positions // _RUN % groups == group)
            ):
                yield group, inquiry, rows

    @cached_property
    def _odd(self) -> pl.DataFrame:
        odd = oddities(self.batch.net, self.batch.encoded)
        return odd.with_columns(state=self.batch.encoded.codes[_places(odd)]).with_columns(
            is_plain=(pl.col("oddness") * self.error_rate >= 1) | (pl.col("state") < 0)
        )

    @cached_property
    def _codes(self) -> Codes:
        """Without the cells that are plainly wrong in themselves, so that those cast no doubt on others."""
        codes = self.batch.encoded.codes.copy()
        codes[_places(self._odd.filter("is_plain"))] = GAP
        return codes

    def _oddness(self, rows: Ints) -> Floats:
        odd, oddness = self._odd.filter(pl.col("row").is_in(rows)), np.zeros((len(self._codes), len(rows)))
        oddness[odd["node"].to_numpy(), rows.searchsorted(odd["row"].to_numpy())] = odd["oddness"].to_numpy()
        return oddness

    def _weighed(self, inquiry: Inquiry, odd: pl.DataFrame) -> pl.DataFrame:
        """A far-out number is less suspect if its row points the same way. No row vouches for a spelling."""
        rows, places = np.unique(odd["row"].to_numpy(), return_inverse=True)
        nodes, expected = odd["node"].to_numpy(), inquiry.expectations(self._codes.take(rows, axis=1))
        _, in_row = inquiry.weigh(self.batch.encoded.codes.take(rows, axis=1), self._oddness(rows), expected)
        alone = odd["oddness"].to_numpy() * self.error_rate
        in_row = in_row[nodes, places]
        in_row = np.maximum(inquiry.tempered(in_row), np.clip(in_row, alone / _SWAY, alone * _SWAY))
        odds = np.where((odd["reason"] == OUT_OF_RANGE).to_numpy(), in_row, alone)
        found = inquiry.alternatives(expected, nodes, places, np.full(len(nodes), GAP, np.int16))
        return odd.select("row", "node").with_columns(odds=odds, **found)


def tables_from_others(net: Network, counts: Floats) -> list[Floats]:
    """For each group, flat tables estimated from the counts of the other groups."""
    from beliefnet.learning.shrinkage import Shrinkage  # SciPy is slow to import

    layout, estimate = (
        engine_for(net).layout,
        Shrinkage(np.array([node.hidden or is_ordered(node) for node in net])),
    )

    def estimated(flat: Floats) -> Floats:
        tables = estimate(layout.parents, [layout.table(flat, node) for node in range(len(layout))])
        return np.concatenate([table.ravel() for table in tables])

    return [estimated(np.delete(counts, group, axis=0).sum(axis=0)) for group in range(GROUPS)]


def _places(found: pl.DataFrame) -> tuple[Ints, Ints]:
    return found["node"].to_numpy(), found["row"].to_numpy()
