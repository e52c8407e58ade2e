"""A table once it has been read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from beliefnet.tables.field import Field


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Named, typed columns, and a sentence for each decision that reading them took.

    `skipped` repeats the sentences on a file's rows that were left out below its header.
    """

    fields: Sequence[Field]
    decisions: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()

    @cached_property
    def frame(self) -> pl.DataFrame:
        """The cleaned cells, with null for every gap."""
        return pl.DataFrame([field.to_series() for field in self.fields])

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.fields)

    def take(self, rows: slice | ArrayLike) -> "Table":
        """The rows in a slice, at some positions or under a mask."""
        chosen = rows if isinstance(rows, slice) else np.arange(len(self))[np.asarray(rows)]
        return Table([field.take(chosen) for field in self.fields], self.decisions, self.skipped)

    def __len__(self) -> int:
        return len(self.fields[0])

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} rows and {len(self.fields):,} columns>"
