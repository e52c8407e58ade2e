"""From prices to log-returns."""

from typing import Any, Unpack

import numpy as np
import polars as pl

from beliefnet.errors import DataError
from beliefnet.tables import roles
from beliefnet.tables.dates import readings
from beliefnet.tables.field import Array, Field
from beliefnet.tables.frames import is_pandas, like
from beliefnet.tables.options import ReadOptions
from beliefnet.tables.reader import read
from beliefnet.tables.spelling import Sort, listing

_PARTS = ("year", "quarter", "month", "week", "day", "period", "hour", "minute", "time")


def returns(source: Any, **options: Unpack[ReadOptions]) -> Any:
    """The natural log of each price over the one before, oldest first, with dates and other labels kept.

    The first row has no return and is dropped. A missing price leaves a gap in its own row and the next.
    """
    table = read(source, **options)
    dates = [column for column in table.fields if roles.is_date(column)]
    parts = sorted(filter(_is_part_of_date, table.fields), key=lambda part: _PARTS.index(part.name.lower()))
    prices = {column.name for column in table.fields if _is_price(column)}
    prices -= {column.name for column in (*dates, *parts)}
    dates = [column for column in dates if not _is_part_of_date(column)] or parts
    if not prices or len(table) < 2:
        raise DataError("Returns need a column of numbers and at least two rows.")
    order, stamps = np.arange(len(table)), None
    if dates:
        order, stamps = _chronology(dates)
    elif is_pandas(source):
        levels = read(source.index.to_frame(index=False)).fields
        if dated := [level for level in levels if roles.is_date(level)]:
            order, _ = _chronology(dated)
    columns = [
        _log_returns(column, order)
        if column.name in prices
        else (stamps if stamps is not None and column is dates[0] else column.to_series()).gather(order[1:])
        for column in table.fields
    ]
    return like(source, pl.DataFrame(columns), order[1:])


def _is_part_of_date(column: Field) -> bool:
    """Whole numbers under a name like `year`. The prices of the ticker DAY have fractions."""
    return column.kind == "number" and column.name.lower() in _PARTS and _are_whole(column.numbers())


def _are_whole(numbers: Array) -> bool:
    return bool((numbers == np.floor(numbers)).all())


def _is_price(column: Field) -> bool:
    if column.kind != "number":
        return False
    numbers = column.numbers()
    counts_rows = roles.is_row_number(numbers) and min(numbers[0], numbers[-1]) <= 1
    return not counts_rows and not (roles.has_id_name(column.name) and _are_whole(numbers))


def _chronology(dates: list[Field]) -> tuple[Array, pl.Series | None]:
    """The rows from oldest to newest, and the first column as true dates if it has only one reading."""
    column = dates[0]
    cells = column.to_series()
    if cells.has_nulls():
        raise DataError(f"Row {cells.is_null().arg_max() + 1:,} has no {column.name!r}.")  # type: ignore[operator]
    options = readings(cells)
    later = [readings(other.to_series())[0] for other in dates[1:]]
    keys = [pl.DataFrame({str(at): key for at, key in enumerate([option, *later])}) for option in options]
    orders = [key.select(pl.arg_sort_by(key.columns)).to_series().to_numpy().astype(int) for key in keys]
    if (repeated := keys[0].is_duplicated()).any():
        raise DataError(
            f"{column.name!r} has {cells.filter(repeated)[0]!s} more than once. Returns need one row for "
            "each date, and one column for each ticker."
        )
    if len(options) == 1:
        return orders[0], options[0].alias(column.name)
    in_order = [order for order in orders if (abs(np.diff(order)) == 1).all()]
    if not in_order:
        raise DataError(
            f"The dates in {column.name!r}, such as {cells[0]!r}, may have the day or the month first, and "
            "the rows are in order under neither reading. Sort the rows, or write the dates as 2024-01-31."
        )
    return in_order[0], None


def _log_returns(column: Field, order: Array) -> pl.Series:
    if len(strays := column.words.text[column.words.sort > Sort.MARKER]):
        raise DataError(
            f"Column {column.name!r} has text among its prices: {listing(strays)}. If that means unknown, "
            "name it with missing=."
        )
    prices = column.numbers().astype(float)
    for row in np.flatnonzero((prices <= 0) | np.isinf(prices))[:1]:
        raise DataError(
            f"Column {column.name!r} has {prices[row]:g} in row {row + 1:,}, but a price must be positive "
            f"and finite. If that means unknown, pass missing={prices[row]:g}."
        )
    return pl.Series(column.name, np.diff(np.log(prices[order])), nan_to_null=True)
