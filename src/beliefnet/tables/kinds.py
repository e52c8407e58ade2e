"""Deciding what each column of words holds: numbers, dates or labels.

The evidence is a `Survey`, which adds up over blocks of rows. So a file that streams is typed exactly as one
that is read whole.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
import polars as pl

from beliefnet.errors import DataError
from beliefnet.model.arrays import GAP
from beliefnet.tables.field import NO_WORDS, Field, Kind, code_type, smallest
from beliefnet.tables.options import OTHERS, Reading
from beliefnet.tables.spelling import Sort, Words, classify, counted, fold, listing

_FEW = 20  # distinct numbers, up to which a column may be a set of labels
_NUMBERS = slice(Sort.NUMBER, Sort.EITHER_COMMA + 1)


@dataclass(slots=True)
class Survey:
    """The cells of one column by `Sort`, with the first few distinct numbers and other words."""

    cells: list[int] = field(default_factory=lambda: [0] * len(Sort))
    markers: set[str] = field(default_factory=set)
    strays: set[str] = field(default_factory=set)
    numbers: set[float] = field(default_factory=set)
    whole: bool = True
    either: str = ""

    def add(self, column: Field) -> None:
        if column.series is not None:
            numbers = column.numbers()
            numbers = numbers[numbers == numbers]
            self.cells[Sort.NUMBER if self._add_numbers(numbers) else Sort.POINT] += len(numbers)
        if column.codes is None:
            return
        words, counts = column.words, column.counts()
        cells = np.bincount(words.sort, counts, len(Sort)).astype(int).tolist()
        self.cells = [old + new for old, new in zip(self.cells, cells, strict=True)]
        if cells[Sort.MARKER]:
            self.markers.update(words.text[words.sort == Sort.MARKER])
        if len(self.strays) <= _FEW and (cells[Sort.DATE] or cells[Sort.TEXT]):
            self.strays.update(words.text[words.sort >= Sort.DATE.value][: _FEW + 1].tolist())
        if any(cells[_NUMBERS]) or cells[Sort.PADDED]:
            numbers = words.numbers(".")
            self._add_numbers(numbers[numbers == numbers])
            if not self.either and (cells[Sort.EITHER_POINT] or cells[Sort.EITHER_COMMA]):
                self.either = words.text[_is_either(words)][0]

    def _add_numbers(self, numbers: np.ndarray) -> bool:
        for part in (numbers[:200], numbers):
            if len(self.numbers) <= _FEW:
                self.numbers.update((part if len(part) <= 200 else np.unique(part)[:200]).tolist())
        whole = numbers.dtype.kind == "i" or bool((numbers == np.floor(numbers)).all())
        self.whole &= whole and (numbers.dtype.kind == "i" or bool((np.abs(numbers) < 2**53).all()))
        return whole

    @property
    def kind(self) -> Kind:
        numbers, dates, texts = sum(self.cells[_NUMBERS]), self.cells[Sort.DATE], self.cells[Sort.TEXT]
        padded, strays = self.cells[Sort.PADDED], dates + texts
        if dates and dates >= 4 * (numbers + padded + texts):
            return "date"
        if padded > numbers / 20:
            return "text"
        if not strays:
            return "number"
        if len(self.numbers) > _FEW:
            fits = strays <= numbers / 20 or (len(self.strays) <= 5 and strays <= numbers)
        else:  # among a few numbers, a word that recurs is a label, as in 0, 1, 2, 3+
            fits = strays <= min(2 * len(self.strays), _FEW, max(1, numbers / 100), numbers / 5)
        return "number" if fits else "text"

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves."""
        return {mark for mark, sort in ((".", Sort.POINT), (",", Sort.COMMA)) if self.cells[sort]}


@dataclass(frozen=True, slots=True)
class Verdict:
    kind: Kind
    decimal: str
    whole: bool
    has_plus: bool  # beside the label +, a dash is a label too


@dataclass(frozen=True)
class Typing:
    """A verdict for each column that was surveyed, and the markers that mean a gap among labels too."""

    verdicts: dict[str, Verdict]
    markers: tuple[str, ...]
    decisions: list[str]


def survey(fields: Iterable[Field], surveys: dict[str, Survey]) -> None:
    for column in fields:
        if column.kind == "text" and not column.declared:
            surveys.setdefault(column.name, Survey()).add(column)


def decide(surveys: dict[str, Survey], decimal: str | None, separator: str | None) -> Typing:
    kinds = {name: found.kind for name, found in surveys.items()}
    numeric = {name: found for name, found in surveys.items() if kinds[name] == "number"}
    proved = set().union(*(found.marks for found in numeric.values()))
    markers = {marker for found in numeric.values() if found.numbers for marker in found.markers}
    verdicts, commas, decisions = {}, [], []
    for name, found in surveys.items():
        mark = decimal or (_decimal(name, found, proved, separator) if name in numeric else ".")
        if name in numeric and (found.cells[Sort.COMMA] or (mark == "," and found.either)):
            commas.append(name)
        whole = found.whole and bool(found.numbers) and not (mark == "," and found.either)
        verdicts[name] = Verdict(kinds[name], mark, whole, "+" in found.strays)
    if commas:
        decisions.append(f"Read decimal commas in {listing(commas)}.")
    if markers:
        decisions.append(f"Read {listing(sorted(markers))} as missing; literal= keeps a marker as a label.")
    if dirty := [name for name, found in numeric.items() if found.strays]:
        cells = sum(sum(numeric[name].cells[Sort.DATE :]) for name in dirty)
        examples = sorted(set().union(*(numeric[name].strays for name in dirty)))
        decisions.append(
            f"Read {counted(cells, 'cell')} of text among the numbers of {listing(dirty)} as missing: "
            f"{listing(examples, 3)}; discrete= keeps such text as labels."
        )
    return Typing(verdicts, tuple(sorted(set(map(fold, markers)))), decisions)


def _decimal(name: str, found: Survey, proved: set[str], separator: str | None) -> str:
    """The mark that the column proves, or else the file, or else the one that its separator makes usual."""
    marks = found.marks or proved
    if len(marks) == 1:
        return next(iter(marks))
    usual = separator == "," or (separator != ";" and not found.cells[Sort.EITHER_COMMA])
    if not found.either or (usual and len(found.marks) < 2):
        return "."
    raise DataError(
        f"Column {name!r} holds {found.either!r}, and nothing shows whether its mark is for decimals or for "
        "thousands. Say which is the decimal mark, with decimal='.' or decimal=','."
    )


def settle(column: Field, typing: Typing) -> Field:
    """Give a field the kind that was decided for it. It is used up, so that no table is held twice."""
    if column.kind != "text":
        return column
    verdict = typing.verdicts.get(column.name)
    if verdict is None or verdict.kind != "number":
        column = column if column.series is None else column.as_text()
        column.kind = verdict.kind if verdict else "text"
        has_plus = verdict.has_plus if verdict else "+" in column.words.text
        column.markers += tuple(
            marker for marker in typing.markers if not (has_plus and marker.strip("-–") == "")
        )
        return column
    series, codes, words = column.series, None, NO_WORDS
    if column.codes is not None:
        values = column.words.numbers(verdict.decimal)
        series = _with_words(column.series, column.codes, np.append(values, np.nan))
        if len(left := (np.isnan(values) & (column.words.text != "")).nonzero()[0]):
            renumbered = np.full(len(values) + 1, GAP, code_type(len(left)))
            renumbered[left] = np.arange(len(left))
            codes, words = renumbered.take(column.codes), column.words.take(left)
    column.series = column.codes = None
    # Only now is it known which number a cell such as 9.999 is, and so whether it is a marker.
    return blank(Field(column.name, "number", series, codes, words, whole=verdict.whole), column.markers)


def _with_words(plain: pl.Series | None, codes: np.ndarray, values: np.ndarray) -> pl.Series:
    """The plain numbers and those spelled as words, in pieces of a size whose memory is reused."""
    if plain is None:
        return smallest(values.take(codes))
    pieces, start = [], 0
    for piece in plain.get_chunks():
        own = codes[start : (start := start + len(piece))]
        pieces.append(pl.Series(np.where(own < 0, piece.to_numpy(), values.take(own))))
    return pl.concat(pieces)


def _is_either(words: Words) -> np.ndarray:
    return np.asarray((words.sort == Sort.EITHER_POINT) | (words.sort == Sort.EITHER_COMMA))


def as_asked(fields: Sequence[Field], reading: Reading) -> list[Field]:
    """Empty the cells that the user calls missing. If the decimal mark is a point, 1,5 is a label."""
    for column in fields if reading.decimal == "." else ():
        are_labels = column.words.sort == Sort.COMMA
        column.words = column.words.recast(are_labels, Sort.TEXT)
    common = reading.missing.get(OTHERS, ())
    return [blank(column, (*common, *reading.missing.get(column.name, ()))) for column in fields]


def blank(column: Field, markers: tuple[str, ...]) -> Field:
    """`column` without the cells that spell one of `markers`, or that hold its number."""
    if not markers:
        return column
    labels, values = _parse_markers(markers)
    column = replace(column, markers=tuple(dict.fromkeys((*column.markers, *map(fold, markers)))))
    if column.series is not None and column.series.dtype.is_numeric() and len(values):
        numbers = column.numbers()
        hit = np.isin(numbers, values.astype(numbers.dtype) if numbers.dtype.kind == "f" else values)
        if hit.any():
            column.series = column.series.set(pl.Series(hit), None)
    if column.codes is not None:
        words = column.words
        hit = np.isin(words.numbers("."), values) & ~_is_either(words)
        hit |= np.fromiter((fold(text) in labels for text in words.text), bool, len(hit))
        column.words = words.recast(hit, Sort.GAP)._replace(text=np.where(hit, "", words.text))
    return column


@lru_cache(maxsize=256)
def _parse_markers(markers: tuple[str, ...]) -> tuple[frozenset[str], np.ndarray]:
    values = classify(pl.Series(markers)).numbers(".")
    return frozenset(map(fold, markers)), values[values == values]
