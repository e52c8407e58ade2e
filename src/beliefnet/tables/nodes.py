"""Turning each column into a node without parents, and each cell into a state number."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Unpack, get_args

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from beliefnet import progress
from beliefnet.errors import DataError, suggest
from beliefnet.model import Column, Node
from beliefnet.model.arrays import Codes, Floats
from beliefnet.model.node import MAX_STATES
from beliefnet.tables import binning, roles
from beliefnet.tables.binning import Spread
from beliefnet.tables.field import Field, tally
from beliefnet.tables.options import OTHERS, Binning, NodeOptions, check_columns, is_count, texts
from beliefnet.tables.reader import read
from beliefnet.tables.spelling import counted, listing, number_label
from beliefnet.tables.states import find_states

MAX_BINS = 1000
_DEFAULT_MAX_STATES = 60
_SHORT_SCALE = 7  # so few distinct numbers are always states
_LONG_SCALE = 20  # up to so many are, if there are rows enough to fill a table of two such columns
_METHODS = {"kmeans": "k-means", "frequency": "equal frequency", "width": "equal width"}

# The sentence for each kind of note, in the order of the summary. `detail` is the second part of the note.
_SENTENCES = {
    "ignored": "Left out {names}, as asked.",
    "date": "Dates and times label the rows and are not nodes: {names}; keep= makes one a node.",
    "identifier": "Identifiers and free text are not nodes: {names}; keep= makes one a node.",
    "nested": "Left out {names}, whose cells are neither numbers nor text.",
    "empty": "Left out {names}, in which every cell is missing.",
    "binned": "Cut {count} into {detail}: {names}; bins=, binning=, cuts= and discrete= change that.",
    "given": "Cut {names} where asked.",
    "spike": "The common value {detail} has a bin of its own in {names}.",
    "infinite": "Infinities go into the end bins of {names}, and do not count in their means.",
    "scale": "Each number is a state in {count}: {names}; bins= groups them.",
    "constant": "Only one value occurs in {names}.",
    "respelled": "In {names}, merged {detail} with a more usual spelling; keep_case= keeps them apart.",
    "pooled": "In {names}, pooled {detail}; max_states= sets how many states there may be.",
    "prices": "These look like price levels, which drift together by chance: {names}. Consider `returns` first.",
    "stray": "The value {detail} repeats far outside the rest of {names}. If it means unknown, pass missing={detail}.",
}


@dataclass(frozen=True, eq=False)
class Discretised:
    """A node for each usable column, whose table holds its frequencies, and the rows as state numbers."""

    nodes: tuple[Node, ...]
    codes: Codes
    decisions: tuple[str, ...]
    weights: Floats | None = None


def discretise(
    table: object, *, weights: str | ArrayLike | None = None, **options: Unpack[NodeOptions]
) -> Discretised:
    """Choose each column's states. `weights` is a number for each row, or the name of a column of them."""
    whole = read(table)
    row_weights = _row_weights(weights, whole.fields, len(whole))
    fields = [column for column in whole.fields if not (isinstance(weights, str) and column.name == weights)]
    are_counts = row_weights is not None and not (row_weights % 1).any()
    rows = float(row_weights.sum()) if row_weights is not None and are_counts else len(whole)
    plan = _Plan(options, whole.names, rows, row_weights, alone=len(fields) == 1)
    codes = np.empty((len(fields), len(whole)), np.int16)
    nodes: list[Node] = []
    for position, column in enumerate(fields):
        progress.report("Choosing states", position, len(fields))
        if node := plan.node(column, codes[len(nodes)]):
            nodes.append(node)
    decisions = (*whole.decisions, *plan.sentences())
    if not nodes:
        raise DataError(" ".join(["No column can be a node.", *decisions]))
    return Discretised(tuple(nodes), codes[: len(nodes)], decisions, row_weights)


def _row_weights(given: str | ArrayLike | None, fields: Sequence[Field], rows: int) -> Floats | None:
    if given is None:
        return None
    if isinstance(given, str):
        by_name = {column.name: column for column in fields}
        if given not in by_name:
            raise DataError(f"There is no column {given!r} of weights. {suggest(given, by_name)}")
        given = by_name[given].numbers() if by_name[given].kind == "number" else []
    try:
        weights = np.array(given, float)
    except (TypeError, ValueError):
        weights = np.empty(0)
    if weights.shape != (rows,) or not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise DataError(
            f"Weights must be {rows:,} numbers, one for each row: none missing or negative, not all zero."
        )
    return weights


class _Plan:
    """The checked options, and notes on what was done with each column."""

    def __init__(
        self,
        options: Mapping[str, Any],
        names: Sequence[str],
        rows: float,
        weights: Floats | None,
        alone: bool,
    ) -> None:
        for option in sorted(set(options).difference(NodeOptions.__annotations__)):
            raise DataError(f"There is no option {option!r}. {suggest(option, NodeOptions.__annotations__)}")
        self.bins, self.binning, self.cuts = (
            _by_column(option, options.get(option), names) for option in ("bins", "binning", "cuts")
        )
        self.discrete, self.keep, self.ignore, self.keep_case = (
            _named(option, options.get(option), names)
            for option in ("discrete", "keep", "ignore", "keep_case")
        )
        self.most = _DEFAULT_MAX_STATES if options.get("max_states") is None else options["max_states"]
        if not is_count(self.most, 2) or self.most > MAX_STATES:
            raise DataError(f"max_states must be a whole number from 2 to {MAX_STATES:,}, not {self.most!r}.")
        for bins in self.bins.values():
            if not is_count(bins, 2) or bins > MAX_BINS:
                raise DataError(f"bins must be a whole number from 2 to {MAX_BINS:,}, not {bins!r}.")
        for method in self.binning.values():
            if method not in get_args(Binning):
                raise DataError(f"There is no binning {method!r}. {suggest(method, get_args(Binning))}")
        self.cuts = {name: _checked_cuts(cuts) for name, cuts in self.cuts.items()}
        self.to_bin = {*self.bins, *self.binning, *self.cuts} - {OTHERS}
        for name in sorted(self.to_bin & self.discrete):
            raise DataError(f"Column {name!r} cannot be both discrete and cut into bins.")
        self.rows, self.weights, self.alone = rows, weights, alone
        self.notes: dict[tuple[str, str], list[str]] = {}

    def note(self, column: Field, what: str, detail: str = "") -> None:
        self.notes.setdefault((what, detail), []).append(column.name)

    def sentences(self) -> list[str]:
        sentences = []
        for what, sentence in _SENTENCES.items():
            found = [(detail, names) for (kind, detail), names in self.notes.items() if kind == what]
            for detail, names in found[:3]:
                sentences.append(
                    sentence.format(names=listing(names), count=counted(len(names), "column"), detail=detail)
                )
            if rest := [name for _, names in found[3:] for name in names]:
                sentences[-1] += f" Likewise, with other values, {listing(rest)}."
        return sentences

    def node(self, column: Field, codes: Codes) -> Node | None:
        """The column's node, if it should have one. Its state numbers go into `codes`."""
        name = column.name
        wanted = name in self.keep or name in self.to_bin or name in self.discrete
        if name in self.ignore:
            return self.note(column, "ignored")
        if column.kind == "other":
            return self.note(column, "nested")
        if not wanted and roles.is_date(column):
            return self.note(column, "date")
        if column.kind == "date" and column.series is not None:
            column = column.as_text()
        if name in self.to_bin or (column.kind == "number" and name not in self.discrete):
            return self._numeric(column, codes, wanted)
        return self._labelled(column if column.series is None else column.as_text(), codes, wanted)

    def _numeric(self, column: Field, codes: Codes, wanted: bool) -> Node | None:
        name, numbers = column.name, column.numbers()
        spread = Spread.of(numbers, self.weights)
        if not len(spread):
            if name in self.to_bin and column.kind != "number":
                raise DataError(f"Column {name!r} holds no numbers, so it cannot be cut into bins.")
            return self.note(column, "empty")
        if not wanted and not self.alone and self.weights is None and roles.is_row_number(numbers):
            return self.note(column, "identifier")
        if name not in self.to_bin and roles.has_id_name(name) and binning.is_whole(spread.values):
            if not (wanted and len(spread) > self.most):
                return self._labelled(_numbers_as_text(column), codes, wanted)
        if (stray := roles.stray_value(spread)) is not None:
            self.note(column, "stray", number_label(stray))
        asked = self.bins.get(name, self.bins.get(OTHERS))
        bins = asked or binning.default_bins(self.rows)
        cuts = self.cuts.get(name, self.cuts.get(OTHERS))
        infinite = numbers.dtype.kind == "f" and bool(np.isinf(numbers).any())
        scale = asked or max(bins, _SHORT_SCALE, min(_LONG_SCALE, math.sqrt(self.rows / 10)))
        if (
            cuts is None
            and len(spread) <= scale
            and not (infinite and len(spread) > 1)
            and name not in self.binning
        ):
            return self._labelled(_numbers_as_text(column), codes, True, spread)
        if infinite:
            self.note(column, "infinite")
        if len(spread) > _LONG_SCALE and spread.values[0] > 0 and roles.looks_like_prices(numbers):
            self.note(column, "prices")
        exact = cuts is not None
        if cuts is None:
            method = self.binning.get(name, self.binning.get(OTHERS, "kmeans"))
            cuts = binning.find_cuts(spread, bins, method)
            self.note(column, "binned", f"{bins} bins by {_METHODS[method]}")
            if method != "width" and bins > 2 and (spike := spread.spike(bins)) is not None:
                self.note(column, "spike", number_label(float(spread.values[spike])))
        else:
            self.note(column, "given")
        codes[:] = binning.bin_codes(numbers, cuts)
        sizes = tally(codes, len(cuts) + 1, self.weights)
        means, variances = binning.bin_moments(spread, cuts)
        return Node(
            name,
            binning.bin_labels(cuts, binning.is_whole(spread.values), exact),
            sizes / sizes.sum(),
            values=means,
            cuts=cuts,
            variances=variances,
            column=Column(ordered=True, missing=column.markers, usual_range=spread.usual_range()),
        )

    def _labelled(
        self, column: Field, codes: Codes, wanted: bool, spread: Spread | None = None
    ) -> Node | None:
        name = column.name
        if not wanted and not column.declared and not self.alone:
            rows = (
                np.maximum(column.counts(), column.counts(self.weights))[~column.gaps()]
                if len(column.words.text) >= 2
                else ()
            )
            if len(rows) and roles.is_identifier(name, np.count_nonzero(rows), np.sum(rows)):
                return self.note(column, "identifier")
        most = MAX_STATES if spread is not None else self.most
        states = find_states(column, self.weights, most, name in self.keep_case)
        if not (total := sum(states.weights)):
            return self.note(column, "empty")
        if states.pooled and len(states.labels) == 1:
            if not wanted:
                return self.note(column, "identifier")
            raise DataError(
                f"Column {name!r} has {len(states.pooled):,} labels, all of them rare. To make each a state, "
                f"raise max_states from {self.most}."
            )
        if states.pooled:
            self.note(
                column, "pooled", f"{counted(len(states.pooled), 'rare label')} as {states.labels[-1]!r}"
            )
        if states.respelled:
            self.note(column, "respelled", listing(states.respelled, 3))
        if len(states.labels) == 1:
            self.note(column, "constant")
        elif spread is not None:
            self.note(column, "scale")
        states.lookup.take(column.word_codes, out=codes, mode="wrap")
        remembered = Column(
            ordered=states.ordered,
            aliases=tuple((label, states.labels[-1]) for label in states.pooled),
            missing=column.markers,
            usual_range=None if spread is None else spread.usual_range(),
        )
        shares = [weight / total for weight in states.weights]
        return Node(name, states.labels, shares, values=states.values, column=remembered)


def _numbers_as_text(column: Field) -> Field:
    """The numbers alone, with whatever words stood among them as gaps."""
    return Field(
        column.name,
        "number",
        pl.Series(column.numbers()) if column.series is None else column.series,
        markers=column.markers,
    ).as_text()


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
        if (
            0 < len(cuts) < MAX_BINS
            and all(map(math.isfinite, cuts))
            and all(a < b for a, b in pairwise(cuts))
        ):
            return cuts
    except (TypeError, ValueError):
        pass
    raise DataError(f"Cuts must be a list of finite numbers that rise, not {given!r}.")
