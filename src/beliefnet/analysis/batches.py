"""Passing over a table of any size: a frame, a file that streams, or the partitions of a Dask frame."""

import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import polars as pl

from beliefnet import progress, tables
from beliefnet.analysis import cells, cluster
from beliefnet.model import Network
from beliefnet.model.arrays import Codes, Floats, Ints
from beliefnet.tables import Encoded, ReadOptions, Table
from beliefnet.tables.spelling import listing

Result = TypeVar("Result")
Work = Callable[[Table, int], Result]  # takes a batch and the position of its first row

EXAMPLES = 20
_ROWS_OF_A_FRAME = 250_000


def over_batches(
    work: Work[Result], table: Any, stage: str, scheduler: str | None, options: ReadOptions
) -> Iterator[Result]:
    """`work` on each batch of rows, in order, here or on the Dask cluster of `scheduler`."""
    if is_dask(table):
        progress.report(stage)
        return cluster.over_partitions(work, table, scheduler, options)
    batches = _numbered(tables.read_batches(table, None if scheduler else _ROWS_OF_A_FRAME, **options), stage)
    return (
        (work(*batch) for batch in batches) if scheduler is None else cluster.over(work, batches, scheduler)
    )


def _numbered(batches: Iterator[Table], stage: str) -> Iterator[tuple[Table, int]]:
    done = 0
    progress.report(stage)
    for batch in batches:
        yield batch, done
        done += len(batch)
        progress.report(f"{stage}: {done:,} so far")


def is_dask(table: object) -> bool:
    return "dask.dataframe" in sys.modules and isinstance(table, sys.modules["dask.dataframe"].DataFrame)


@dataclass(frozen=True)
class Problems:
    """How many of a table's `rows` are impossible or hold an `unseen` label, and the first few of them."""

    rows: int
    impossible: int
    unseen: int
    missing_columns: tuple[str, ...]
    skipped: tuple[str, ...]  # sentences on the rows of a file that are no cases
    examples: pl.DataFrame = field(compare=False)

    def __add__(self, later: "Problems") -> "Problems":
        return Problems(
            self.rows + later.rows,
            self.impossible + later.impossible,
            self.unseen + later.unseen,
            self.missing_columns,
            self.skipped,
            stacked(self.examples, later.examples).sort("row").head(EXAMPLES),
        )

    def warn(self, depth: int = 4) -> None:
        """For a verb that gives just a frame, which has nowhere to flag a missing column or a skipped row."""
        for sentence in self.skipped:
            warnings.warn(sentence, stacklevel=depth)
        if self.missing_columns:
            message = f"The table has no column for {listing(self.missing_columns)}; summed out as gaps."
            warnings.warn(message, stacklevel=depth)


@dataclass(frozen=True)
class Batch:
    """The rows at some `positions` of a table, read as the states of a network."""

    net: Network
    table: Table
    positions: Ints

    @classmethod
    def starting_at(cls, net: Network, table: Table, first_row: int) -> "Batch":
        return cls(net, table, np.arange(first_row, first_row + len(table)))

    @cached_property
    def encoded(self) -> Encoded:
        return tables.encode(self.net, self.table)

    def flagged(self, codes: Codes, log_loss: Floats, most: int | None = None) -> pl.DataFrame:
        """The `row` and `problem` of rows that are impossible with these `codes`, or have an unseen label."""
        unseen, rows = self.encoded.unseen, np.flatnonzero(np.isinf(log_loss))[:most]
        if unseen.is_empty() and not len(rows):
            return pl.DataFrame(schema={"row": pl.Int64, "problem": pl.String})
        found = unseen.select("row", problem=pl.format("unseen label '{}' in {}", "value", "column"))
        if len(rows):
            reasons = cells.why_impossible(self.net, codes.take(rows, axis=1))
            found = pl.concat([pl.DataFrame({"row": rows, "problem": reasons}), found])
        return found.group_by("row").agg(pl.col("problem").str.join("; ")).sort("row")[:most]

    def problems(self, flagged: pl.DataFrame, log_loss: Floats) -> Problems:
        return Problems(
            len(self.table),
            int(np.isinf(log_loss).sum()),
            self.encoded.unseen["row"].n_unique(),
            self.encoded.missing_columns,
            self.table.skipped,
            self.located(flagged.head(EXAMPLES)),
        )

    def located(self, found: pl.DataFrame) -> pl.DataFrame:
        """`found`, whose first column counts the batch's rows, with the table's own count and labels."""
        rows, labels = found["row"].to_numpy(), self.encoded.labels
        named = beside(labels[rows] if labels.width else labels, found)
        return pl.DataFrame([pl.Series("row", self.positions[rows]), *named, *found.get_columns()[1:]])


def beside(given: pl.DataFrame, answers: pl.DataFrame, suffix: str = "_given") -> list[pl.Series]:
    """The `given` columns, renamed where an answer has taken the name."""
    taken, columns = {*given.columns, *answers.columns}, []
    for column in given:
        name = column.name
        while column.name in answers.columns and name in taken:
            name += suffix
        columns.append(column.alias(name))
    return columns


def stacked(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """Partitions are typed one by one, so their labels may differ in type."""
    return pl.concat([first, second], how="diagonal_relaxed")
