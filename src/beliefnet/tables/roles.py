"""Telling the columns that label rows, and those that look suspect, from ordinary variables."""

import re

import numpy as np
import polars as pl

from beliefnet.model.arrays import Floats
from beliefnet.tables.binning import Spread
from beliefnet.tables.field import Array, Field

_ID_NAME = re.compile(
    r"(?i:^(?:unnamed: ?0|index|row ?names?|__index_level_\d+__|#|no\.|nr\.?)$"
    r"|(?:^|[\W_])(?:id|uuid|guid)$|^id[\W_]"
    r"|(?:customer|user|passenger|patient|client|order|subject|case|row|record|respondent)id$)"
    r"|[a-z]I[dD]$"
)
_DATE_NAME = re.compile(r"(?i:(?:^|[\W_])(?:date|datetime|timestamp|datum|fecha)(?:$|[\W_]))|[a-z]Date$")
_SO_FAR = re.compile(r"(?i:\w[\W_]to[\W_]date)|[a-z]ToDate")
_TIME_NAME = re.compile(r"(?i:time|day|week|month|year|period|t)")
_MOST_SLOTS = 12
_LEAST_ROWS = 10  # fewer distinct values than this are states, even if none repeats


def has_id_name(name: str) -> bool:
    return bool(_ID_NAME.search(name))


def has_date_name(name: str) -> bool:
    return bool(_DATE_NAME.search(name)) and not _SO_FAR.search(name)


def is_date(column: Field) -> bool:
    """Dates, also as numbers such as 20240131 or a spreadsheet's day count, if the name says so."""
    if column.kind != "number":
        return column.kind == "date"
    if has_date_name(column.name):
        return bool(np.fmin.reduce(column.numbers()) > 10_000)
    return bool(_TIME_NAME.fullmatch(column.name)) and _counts_up(column.numbers(), evenly=False)


def is_time_slot(column: Field) -> bool:
    """A few times of day that recur, as shifts do. Ratios such as 1:40 look the same."""
    if column.kind != "date" or (column.series is None and len(column.words.text) > 2 * _MOST_SLOTS):
        return False
    cells = column.to_series().drop_nulls()
    slots = cells.unique()
    if not 2 <= len(slots) <= min(_MOST_SLOTS, len(cells) / 5):
        return False
    return slots.dtype == pl.Time or (slots.dtype == pl.String and slots.str.contains(r"^\d\d?:").all())


def is_row_number(numbers: Array) -> bool:
    return _counts_up(numbers, evenly=True)


def _counts_up(numbers: Array, evenly: bool) -> bool:
    if len(numbers) < _LEAST_ROWS or (
        evenly and abs(float(numbers[-1]) - float(numbers[0])) != len(numbers) - 1
    ):
        return False
    steps = np.diff(numbers.astype(float))
    if evenly:
        return bool((steps == steps[0]).all())
    return bool((steps > 0).all() and steps.max() <= 5 * steps.min())  # sorted durations are far less even


def labels_rows(column: Field, weights: Floats | None) -> bool:
    """Whether a field of words is an identifier or free text."""
    if len(column.words.text) < _LEAST_ROWS and not has_id_name(column.name):
        return False
    rows = np.maximum(column.counts(), column.counts(weights))[~column.gaps()]
    return is_identifier(column.name, int(np.count_nonzero(rows)), rows.sum())


def is_identifier(name: str, distinct: int, rows: float) -> bool:
    """Whether so few labels repeat that they name rows and do not describe them."""
    if has_id_name(name):
        return distinct > rows / 2 or (distinct >= _LEAST_ROWS and distinct > rows / 5)
    return (distinct >= _LEAST_ROWS and distinct > 0.9 * rows) or (distinct > 30 and distinct > rows / 2)


def looks_like_prices(numbers: Array) -> bool:
    """Whether positive numbers wander, each row next to the one before, as a random walk does."""
    walk: Floats = numbers[:2000].astype(float)
    walk = walk[np.isfinite(walk)]
    if len(walk) < 30 or walk.min() <= 0:
        return False
    walk = np.log(walk)
    steps = np.diff(walk)
    both_ways = min((steps > 0).mean(), (steps < 0).mean()) > 0.2
    return bool(both_ways and np.square(steps).mean() < walk.var() * min(0.5, 60 / len(walk)))


def stray_value(spread: Spread) -> float | None:
    """A repeated lowest or highest value that lies far from the rest, as a code for "unknown" does."""
    if len(spread) < 4 or spread.values[-1] == spread.values[0] + (len(spread) - 1):
        return None
    for end, neighbour, rest in ((0, 1, slice(1, None)), (-1, -2, slice(-1))):
        value, repeats = float(spread.values[end]), spread.weights[end]
        if value == 0 or repeats < max(4, spread.weights.sum() / 1000):
            continue
        others = spread[rest]
        low, high = others.values[others.positions(0.01, 0.99)].tolist()
        distance = abs(value - float(spread.values[neighbour]))
        alone_below_zero = value < 0 <= low and others.values[0] >= 0 and len(others) > 20
        if low < high and (distance > high - low or alone_below_zero):
            return value
    return None
