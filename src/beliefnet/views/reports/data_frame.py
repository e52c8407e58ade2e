"""A result that is just a frame."""

from typing import Any

import polars as pl

from beliefnet.views import wording
from beliefnet.views.blocks import Document, Table


def document(rows: pl.DataFrame) -> Document:
    title = f"{wording.count(rows.height, 'row')} by {wording.count(rows.width, 'column')}"
    columns: dict[str, Any] = rows.to_dict()
    decimals = (column for column in rows if column.dtype.is_float())
    formats = {column.name: wording.column_spec(column.head(100).drop_nulls()) for column in decimals}
    return Document(title, [Table("", columns, formats)])


def record(rows: pl.DataFrame) -> pl.DataFrame:
    return rows


def frame(rows: pl.DataFrame) -> pl.DataFrame:
    return rows
