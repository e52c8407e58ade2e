"""The options of `discretise`, checked and laid out by column."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from beliefnet.errors import DataError, suggest
from beliefnet.model.arrays import Floats
from beliefnet.model.node import MAX_STATES
from beliefnet.tables.options import (
    OTHERS,
    Binning,
    NodeOptions,
    check_columns,
    check_options,
    is_count,
    texts,
)
from beliefnet.tables.table import Table

MAX_BINS = 1000
_BY_COLUMN = ("bins", "binning", "cuts")
_LISTS = ("discrete", "keep", "ignore", "keep_case")


class Choice(NamedTuple):
    """What the user asked for one column. `to_bin` is set if an option of binning names it."""

    bins: int | None
    binning: Binning | None
    cuts: list[float] | None
    discrete: bool
    keep: bool
    ignore: bool
    keep_case: bool
    max_states: int | None
    to_bin: bool

    @property
    def wanted(self) -> bool:
        """Whether it must be a node, whatever it looks like."""
        return self.keep or self.discrete or self.to_bin


def choices(options: Mapping[str, Any], names: Sequence[str]) -> dict[str, Choice]:
    check_options(options, NodeOptions)
    bins, binning, cuts = (_by_column(option, options.get(option), names) for option in _BY_COLUMN)
    discrete, keep, ignore, keep_case = (_named(option, options.get(option), names) for option in _LISTS)
    most = options.get("max_states")
    if most is not None and not (is_count(most, 2) and most <= MAX_STATES):
        raise DataError(f"max_states must be a whole number from 2 to {MAX_STATES:,}, not {most!r}.")
    for count in bins.values():
        if not (is_count(count, 2) and count <= MAX_BINS):
            raise DataError(f"bins must be a whole number from 2 to {MAX_BINS:,}, not {count!r}.")
    for method in binning.values():
        if not isinstance(method, str) or method not in get_args(Binning):
            raise DataError(f"There is no binning {method!r}. {suggest(method, get_args(Binning))}")
    cuts = {name: _checked_cuts(given) for name, given in cuts.items()}
    to_bin = {*bins, *binning, *cuts} - {OTHERS}
    if both := to_bin & discrete:
        raise DataError(f"Column {min(both)!r} cannot be both discrete and cut into bins.")
    if both := keep & ignore:
        raise DataError(f"Column {min(both)!r} cannot be both kept and ignored.")
    return {
        name: Choice(
            bins.get(name, bins.get(OTHERS)),
            binning.get(name, binning.get(OTHERS)),
            cuts.get(name, None if name in to_bin else cuts.get(OTHERS)),
            name in discrete,
            name in keep,
            name in ignore,
            name in keep_case,
            most,
            name in to_bin,
        )
        for name in names
    }


def _by_column(option: str, given: object, names: Sequence[str]) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        return {} if given is None else {OTHERS: given}
    check_columns(option, map(str, given), names)
    return {str(name): value for name, value in given.items()}


def _named(option: str, given: object, names: Sequence[str]) -> set[str]:
    named = set(texts(option, given))
    check_columns(option, named, names)
    return set(names) if OTHERS in named else named


def _checked_cuts(given: Any) -> list[float]:
    try:
        cuts: list[float] = np.atleast_1d(np.array(given, float)).tolist()
        finite = all(map(math.isfinite, cuts))
        if finite and 0 < len(cuts) < MAX_BINS and all(low < high for low, high in pairwise(cuts)):
            return cuts
    except (TypeError, ValueError):
        pass
    raise DataError(f"Cuts must be a list of finite numbers that rise, not {given!r}.")


def row_weights(given: str | ArrayLike | None, table: Table) -> Floats | None:
    """A weight for each row, from the name of a column or from the numbers themselves."""
    if given is None:
        return None
    if isinstance(given, str):
        if given not in table.names:
            raise DataError(f"There is no column {given!r} of weights. {suggest(given, table.names)}")
        column = table.fields[table.names.index(given)]
        given = column.numbers() if column.kind == "number" else []
    try:
        weights = np.array(given, float)
    except (TypeError, ValueError):
        weights = np.empty(0)
    if weights.shape != (len(table),) or not (weights.min() >= 0 and 0 < weights.max() < 1e100):
        raise DataError(
            f"Weights must be {len(table):,} numbers, one for each row: none missing or negative, and "
            "not all zero."
        )
    return weights
