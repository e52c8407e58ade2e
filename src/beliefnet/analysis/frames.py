"""Named tuples as frames, for results that import polars only if a frame is asked for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, get_type_hints

if TYPE_CHECKING:
    import polars as pl


def frame_of(kind: type, rows: Iterable[tuple[Any, ...]]) -> pl.DataFrame:
    """A column for each field of `kind`, with its type even if there are no rows."""
    import polars as pl

    return pl.DataFrame(list(map(tuple, rows)), get_type_hints(kind), orient="row")
