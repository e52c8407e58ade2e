"""Storing columns of raw text compactly, a block of rows at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from beliefnet.model.arrays import GAP
from beliefnet.tables import limits
from beliefnet.tables.field import Array, Field, code_type, smallest, tally
from beliefnet.tables.spelling import NOT_PLAIN, Words, classify

_WORTH_A_KERNEL = 200_000  # cells


class Coded(NamedTuple):
    """Positions in a vocabulary, each row's position among those or GAP, and the rows for each."""

    used: Array
    codes: Array
    counts: Array


@dataclass(slots=True)
class _Pieces:
    """For each block of one column: its rows, its plain numbers, and its other cells."""

    rows: list[int] = field(default_factory=list)
    numbers: list[pl.Series | None] = field(default_factory=list)
    words: list[Coded | None] = field(default_factory=list)

    def add(self, rows: int, numbers: pl.Series | None, words: Coded | None) -> None:
        self.rows.append(rows)
        self.numbers.append(numbers)
        self.words.append(words)


class Store:
    """Columns of text that share one vocabulary.

    Many columns are stacked for each call to polars: in a wide table, calls cost more than cells.
    """

    def __init__(self) -> None:
        self._vocabulary = pl.Categorical(pl.Categories.random())
        self._alive = pl.Series(dtype=self._vocabulary)  # polars forgets a vocabulary that no series uses
        self._columns: dict[str, _Pieces] = {}

    def add(self, block: dict[str, pl.Series]) -> None:
        columns = [(self._columns.setdefault(name, _Pieces()), cells) for name, cells in block.items()]
        rows = len(columns[0][1]) if columns else 1
        size = max(1, limits.BLOCK_CELLS // rows)
        for start in range(0, len(columns), size):
            group = columns[start : start + size]
            if len(group) * rows >= _WORTH_A_KERNEL:
                group = self._add_repetitive(group, rows)
            if group:
                self._add_varied(group, rows)

    def _add_repetitive(
        self, group: list[tuple[_Pieces, pl.Series]], rows: int
    ) -> list[tuple[_Pieces, pl.Series]]:
        """Tell cells apart by their 64-bit hashes, and give back the columns with too many for that."""
        from beliefnet.kernels.distinct import number_distinct

        stack = pl.concat([cells for _, cells in group])
        codes, firsts, counts = number_distinct(stack.hash().to_numpy().reshape(len(group), rows))
        positions = (firsts + rows * np.arange(len(group))[:, None])[counts > 0]
        used = physical(stack.gather(positions).fill_null("").cast(self._vocabulary))
        varied, start = [], 0
        for at, size in enumerate(np.count_nonzero(counts, axis=1).tolist()):
            if size:
                group[at][0].add(rows, None, Coded(used[start : start + size], codes[at], counts[at, :size]))
            else:
                varied.append(group[at])
            start += size
        return varied

    def _add_varied(self, group: list[tuple[_Pieces, pl.Series]], rows: int) -> None:
        number = pl.col("cell").cast(pl.Float64, strict=False)
        is_plain = number.is_finite() & ~pl.col("cell").str.contains(NOT_PLAIN)
        stack = pl.concat([cells for _, cells in group], rechunk=True).to_frame("cell")
        stack = stack.with_columns(number=pl.when(is_plain).then(number))
        words = stack.select(pl.when(pl.col("number").is_null()).then("cell")).to_series()
        numbers = stack["number"].to_numpy().reshape(len(group), rows)
        codes = physical(words.cast(self._vocabulary)).reshape(len(group), rows)
        have_numbers = ~np.isnan(numbers).all(axis=1) | (codes == GAP).all(axis=1)
        for at, largest in enumerate(codes.max(axis=1).tolist()):
            plain = smallest(numbers[at]) if have_numbers[at] else None
            group[at][0].add(rows, plain, compact(codes[at], largest + 1) if largest != GAP else None)

    def fields(self, literal: Sequence[str], guarded: bool) -> dict[str, Field]:
        if not self._columns:
            return {}
        words = classify(self._vocabulary.categories.to_series(), literal, guarded)
        return {name: _join(name, self._columns.pop(name), words) for name in list(self._columns)}


def _join(name: str, pieces: _Pieces, vocabulary: Words) -> Field:
    joined = Field(name, "text")
    if any(part is not None for part in pieces.numbers):
        parts = [
            pl.Series(np.full(rows, np.nan)) if part is None else part
            for rows, part in zip(pieces.rows, pieces.numbers, strict=True)
        ]
        if len({part.dtype for part in parts}) > 1:
            parts = [part.cast(pl.Float64) for part in parts]
        joined.series = pl.concat(parts)
    if coded := [part for part in pieces.words if part]:
        used, joined.codes, joined.known_counts = coded[0] if len(pieces.rows) == 1 else _merge(pieces, coded)
        joined.words = vocabulary.take(used)
    return joined


def _merge(pieces: _Pieces, coded: list[Coded]) -> Coded:
    used = np.unique(np.concatenate([part.used for part in coded]))
    codes = np.full(sum(pieces.rows), GAP, code_type(len(used)))
    counts, start = np.zeros(len(used), int), 0
    for rows, part in zip(pieces.rows, pieces.words, strict=True):
        if part:
            positions = used.searchsorted(part.used)
            codes[start : start + rows] = np.append(positions, GAP).take(part.codes)
            counts[positions] += part.counts
        start += rows
    return Coded(used, codes, counts)


def compact(codes: Array, size: int) -> Coded:
    """Renumber codes from 0 to `size` - 1 so that none goes unused."""
    if size > 8 * len(codes) + 4096:
        used, codes, counts = np.unique(np.append(codes, GAP), return_inverse=True, return_counts=True)
        return Coded(used[1:], (codes[:-1] - 1).astype(code_type(len(used))), counts[1:])
    counts = tally(codes, size)
    used = counts.nonzero()[0]
    local = np.full(size + 1, GAP, code_type(len(used)))
    local[used] = np.arange(len(used))
    return Coded(used, local.take(codes), counts[used])


def physical(column: pl.Series) -> Array:
    """The codes of a column of categories, or the column itself if it holds them, with GAP for null."""
    codes = column if column.dtype.is_integer() else column.to_physical()
    if codes.has_nulls():
        return codes.cast(pl.Int32).fill_null(GAP).to_numpy()
    array = codes.to_numpy()
    return array.view(np.int32) if array.dtype == np.uint32 else array
