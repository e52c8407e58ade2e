"""Turning each column into a node without parents, and each cell into a state number."""

import math
from dataclasses import dataclass, field
from typing import Unpack

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from beliefnet import progress
from beliefnet.errors import DataError
from beliefnet.model import Column, Node
from beliefnet.model.arrays import Codes, Floats
from beliefnet.tables import binning, roles
from beliefnet.tables.binning import Spread
from beliefnet.tables.choices import MAX_BINS, Choice, choices, row_weights
from beliefnet.tables.field import Array, Field, tally
from beliefnet.tables.options import NodeOptions
from beliefnet.tables.reader import read
from beliefnet.tables.spelling import counted, listing, number_label
from beliefnet.tables.states import find_states
from beliefnet.tables.summary import Note, summarise

_DEFAULT_MAX_STATES = 60
_SHORT_SCALE = 7  # so few distinct numbers are always states
_LONG_SCALE = 20  # up to so many are, if there are rows enough to fill a table of two such columns
_METHODS = {"kmeans": "k-means", "frequency": "equal frequency", "width": "equal width"}

_ROWS_FOR_THREADS = 20_000  # in shorter columns the time goes to Python, which threads do not share
_CELLS_AT_ONCE = 10_000_000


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
    asked = choices(options, whole.names)
    weighted = row_weights(weights, whole)
    fields = [column for column in whole.fields if not (isinstance(weights, str) and column.name == weights)]
    rows = len(whole) if weighted is None or (weighted % 1).any() else float(weighted.sum())
    codes = np.empty((len(fields), len(whole)), np.int16)
    makers = [
        _Maker(column, asked[column.name], weighted, rows, len(fields) == 1, out)
        for column, out in zip(fields, codes, strict=True)
    ]
    nodes: list[Node] = []
    for position, node in enumerate(_make_all(makers, len(whole))):
        if node:
            if position > len(nodes):
                codes[len(nodes)] = codes[position]
            nodes.append(node)
    decisions = (*whole.decisions, *summarise((maker.column.name, maker.notes) for maker in makers))
    if not nodes:
        raise DataError(" ".join(["No column can be a node.", *decisions]))
    return Discretised(tuple(nodes), codes[: len(nodes)], decisions, weighted)


def _make_all(makers: list["_Maker"], rows: int) -> list[Node | None]:
    size = min(max(_CELLS_AT_ONCE // rows, 1), 64)
    nodes: list[Node | None] = []
    for start in range(0, len(makers), size):
        progress.report("Choosing states", start, len(makers))
        if rows < _ROWS_FOR_THREADS:
            nodes += map(_Maker.node, makers[start : start + size])
        else:
            from beliefnet.kernels.jit import in_parallel

            nodes += in_parallel(_Maker.node, makers[start : start + size])
    return nodes


@dataclass(slots=True)
class _Maker:
    """Makes one column's node, writes its state numbers into `codes`, and notes what it decided.

    `rows` counts the cases that the table stands for. A column that is `alone` is no label of other ones.
    """

    column: Field
    choice: Choice
    weights: Floats | None
    rows: float
    alone: bool
    codes: Codes
    notes: list[Note] = field(default_factory=list)

    def node(self) -> Node | None:
        column, choice = self.column, self.choice
        if choice.ignore:
            return self._left_out("ignored")
        if column.kind == "other":
            return self._left_out("nested")
        if not choice.wanted and roles.is_date(column) and not roles.is_time_slot(column):
            return self._left_out("date")
        if choice.to_bin and column.kind == "date":
            raise DataError(f"Column {column.name!r} holds dates, which cannot be cut into bins.")
        if choice.to_bin or (column.kind == "number" and not choice.discrete):
            return self._from_numbers(column.numbers())
        return self._from_labels(column if column.series is None else column.as_text())

    def _left_out(self, reason: str) -> Node | None:
        self.notes.append((reason, ""))
        return None

    def _from_numbers(self, numbers: Array) -> Node | None:
        name, choice = self.column.name, self.choice
        spread = Spread.of(numbers, self.weights)
        if not len(spread) and self.column.kind != "number":
            raise DataError(f"Column {name!r} holds no numbers, so it cannot be cut into bins.")
        if not len(spread):
            return self._left_out("empty")
        if not choice.wanted and not self.alone:
            if self.weights is None and len(spread) == len(numbers) and roles.is_row_number(numbers):
                return self._left_out("identifier")
            if roles.has_id_name(name) and binning.is_whole(spread.values):
                if roles.is_identifier(name, len(spread), spread.weights.sum()):
                    return self._left_out("identifier")
                return self._from_labels(self._as_labels(numbers))
        if (stray := roles.stray_value(spread)) is not None:
            self.notes.append(("stray", number_label(stray)))
        infinite = numbers.dtype.kind == "f" and bool(np.isinf(numbers).any())
        bins = choice.bins or binning.default_bins(self.rows)
        scale = choice.bins or max(bins, _SHORT_SCALE, min(_LONG_SCALE, math.sqrt(self.rows / 10)))
        if choice.cuts or len(spread) > scale or (choice.to_bin and choice.binning == "width"):
            return self._binned(numbers, spread, bins, infinite)
        if infinite and len(spread) > 1:
            return self._binned(numbers, spread, len(spread), infinite)
        self.notes.append(("scale" if len(spread) > 1 or infinite else "constant", ""))
        values = spread.values.tolist()
        if (
            infinite
            or self.weights is not None
            or not all(value.is_integer() and abs(value) < 1e15 for value in values)
        ):
            return self._from_labels(self._as_labels(numbers), spread)
        binning.bin_codes(numbers, values[:-1], self.codes)
        shares = spread.weights / spread.weights.sum()
        return Node(name, map(number_label, values), shares, values=values, column=self._remembered(spread))

    def _as_labels(self, numbers: Array) -> Field:
        """The numbers alone, so that the words which stood among them stay gaps."""
        return Field(self.column.name, "number", pl.Series(numbers), markers=self.column.markers).as_text()

    def _remembered(self, spread: Spread) -> Column:
        return Column(ordered=True, missing=self.column.markers, usual_range=spread.usual_range())

    def _binned(self, numbers: Array, spread: Spread, bins: int, infinite: bool) -> Node:
        if cuts := self.choice.cuts:
            self.notes.append(("given", ""))
        else:
            method = self.choice.binning or "kmeans"
            cuts, spike = binning.find_cuts(spread, bins, method)
            self.notes.append(("binned", f"{counted(len(cuts) + 1, 'bin')} by {_METHODS[method]}"))
            if spike is not None:
                self.notes.append(("spike", number_label(spike)))
        if len(spread) > _LONG_SCALE and spread.values[0] > 0 and roles.looks_like_prices(numbers):
            self.notes.append(("prices", ""))
        binning.bin_codes(numbers, cuts, self.codes)
        sizes, means, variances = binning.bin_contents(spread, cuts)
        if infinite:
            self.notes.append(("infinite", ""))
            sizes = tally(self.codes, len(sizes), self.weights)
        return Node(
            self.column.name,
            binning.bin_labels(cuts, spread, exact=bool(self.choice.cuts)),
            sizes / sizes.sum(),
            values=means,
            cuts=cuts,
            variances=variances,
            column=self._remembered(spread),
        )

    def _from_labels(self, column: Field, scale: Spread | None = None) -> Node | None:
        choice = self.choice
        settled = choice.wanted or scale is not None
        if not (settled or column.declared or self.alone) and roles.labels_rows(column, self.weights):
            return self._left_out("identifier")
        most = MAX_BINS if scale else choice.max_states or (MAX_BINS if settled else _DEFAULT_MAX_STATES)
        states = find_states(column, self.weights, most, choice.keep_case)
        if not (total := sum(states.weights)):
            return self._left_out("empty")
        if states.pooled and len(states.labels) == 1:
            if not settled:
                return self._left_out("identifier")
            raise DataError(
                f"Column {column.name!r} has {len(states.pooled):,} labels, all of them rare. To make each "
                f"a state, raise max_states from {most:,}."
            )
        if states.pooled:
            pooled = counted(len(states.pooled), "rare label")
            self.notes.append(("pooled", f"{pooled} as {states.labels[-1]!r}"))
        if states.respelled:
            self.notes.append(("respelled", listing(states.respelled, 3)))
        if len(states.labels) == 1 and not scale:
            self.notes.append(("constant", ""))
        states.lookup.take(column.word_codes, out=self.codes, mode="wrap")
        remembered = Column(
            ordered=states.ordered,
            aliases=tuple((label, states.labels[-1]) for label in states.pooled),
            missing=column.markers,
            usual_range=scale.usual_range() if scale else None,
        )
        shares = [weight / total for weight in states.weights]
        return Node(column.name, states.labels, shares, values=states.values, column=remembered)
