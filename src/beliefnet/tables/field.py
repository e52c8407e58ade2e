"""One column in memory: its numbers as numbers, and each distinct word only once."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from beliefnet.model.arrays import GAP, Floats
from beliefnet.tables.spelling import Sort, Words, classify, fold, number_label

Array = NDArray[Any]
Kind = Literal["number", "text", "date", "other"]

Declared = Literal["categories", "ordered"] | None

NO_WORDS = Words(np.empty(0, object), np.empty(0, np.uint8), np.empty(0), np.empty(0))
SMALL_RANGE = 128  # whole numbers this close together are counted, not sorted


@dataclass(slots=True)
class Field:
    """A cell is in `series`, or is the word at its entry of `codes`, or is empty.

    A field of numbers keeps its few words, such as `NA`, because a node may have a state of that name.
    `declared` is set for categories that the source itself declares. `markers` are the words that mean a gap
    here besides the usual ones. `given` keeps truth values, durations and decimals in the source's type.
    """

    name: str
    kind: Kind
    series: pl.Series | None = None
    codes: Array | None = None
    words: Words = NO_WORDS
    declared: Declared = None
    markers: tuple[str, ...] = ()
    whole: bool | None = None  # for numbers parsed from text: whether all in the file are integers
    known_counts: Array | None = None
    given: pl.Series | None = None

    def __len__(self) -> int:
        return len(self.series if self.series is not None else self.word_codes)

    @property
    def word_codes(self) -> Array:
        return np.full(len(self), GAP, np.int8) if self.codes is None else self.codes

    def numbers(self) -> Array:
        """Each row's number, or NaN."""
        if self.series is not None:
            return self.series.to_numpy()
        return np.append(self.words.numbers(), np.nan).take(self.word_codes)

    def counts(self, weights: Floats | None = None) -> Array:
        """The rows, or their weight, for each word."""
        if weights is None and self.known_counts is not None:
            return self.known_counts
        counts = tally(self.word_codes, len(self.words.text), weights)
        if weights is None:
            self.known_counts = counts
        return counts

    def gaps(self) -> NDArray[np.bool_]:
        """Whether each word means a gap."""
        gaps: NDArray[np.bool_] = self.words.sort == Sort.GAP.value
        if self.kind == "number":
            return np.ones_like(gaps)
        if self.markers or self.kind == "date":
            for position in np.flatnonzero(self.words.sort == Sort.MARKER):
                gaps[position] = self.kind == "date" or fold(self.words.text[position]) in self.markers
        return gaps

    def as_text(self) -> "Field":
        """The same cells, with each distinct number as a word."""
        if self.series is None:
            return replace(self, kind="text")
        if self.kind == "date":
            cells = self.series.cast(pl.String)
            dates = cells.drop_nulls().unique()
            codes = cells.cast(pl.Enum(dates)).to_physical().cast(pl.Int32).fill_null(GAP).to_numpy()
            return Field(self.name, "text", None, codes, classify(dates), markers=self.markers)
        numbers = self.numbers()
        values, codes = distinct(numbers)
        digits = 7 if numbers.dtype == np.float32 else 12
        labels = [number_label(value, digits) for value in values.tolist()]
        values = np.array(list(map(float, labels)))
        words = Words(
            np.array(labels, object), np.full(len(labels), Sort.NUMBER.value, np.uint8), values, values
        )
        if self.codes is not None:
            codes = np.where(self.codes >= 0, self.codes.astype(np.int32) + len(labels), codes)
            words = words.followed_by(self.words)
        markers = self.markers
        if self.kind == "number" and self.codes is not None:
            markers += tuple(map(fold, self.words.text[self.words.sort == Sort.MARKER]))
        return Field(self.name, "text", None, codes, words, self.declared, markers)

    def take(self, rows: Any) -> "Field":
        """The rows in a slice or at an array of positions."""
        cells: dict[str, Any] = {"series": self.series, "codes": self.codes, "given": self.given}
        taken = {name: own[rows] for name, own in cells.items() if own is not None}
        return replace(self, known_counts=None, **taken)

    def as_given(self) -> pl.Series:
        """The cells to hand back beside an answer."""
        return self.to_series() if self.given is None else self.given.alias(self.name)

    def to_series(self) -> pl.Series:
        """The cleaned cells, with null for every gap."""
        if self.series is not None:
            series = self.series.fill_nan(None) if self.series.dtype.is_float() else self.series
            if self.whole is not None:
                series = series.cast(pl.Int64 if self.whole else pl.Float64)
            return series.alias(self.name)
        cells = np.append(self.words.text, "")
        cells[np.append(self.gaps(), True)] = None
        texts = cells.tolist()
        order = list(dict.fromkeys(filter(None, texts))) if self.declared == "ordered" else None
        return pl.Series(self.name, texts, pl.Enum(order) if order else pl.String).gather(self.word_codes)


def tally(codes: Array, size: int, weights: Floats | None = None) -> Array:
    """The rows, or their weight, for each code from 0 to `size` - 1."""
    return np.bincount(np.add(codes, 1, dtype=np.intp), weights, size + 1)[1:]


def code_type(size: int) -> np.dtype[Any]:
    return np.min_scalar_type(-max(size, 1))


def smallest(numbers: Array) -> pl.Series:
    """A copy in which small whole numbers, which long tables are full of, take a byte each."""
    if float(numbers[0]).is_integer():
        with np.errstate(invalid="ignore"):
            if ((small := numbers.astype(np.int8)) == numbers).all():
                return pl.Series(small)
    return pl.Series(numbers.copy())


def distinct(numbers: Array) -> tuple[Array, Array]:
    """Rising values among which are all of `numbers`, and each number's position there, or GAP for NaN."""
    if len(numbers):
        low, high = np.fmin.reduce(numbers).item(), np.fmax.reduce(numbers).item()
        if high - low < SMALL_RANGE and abs(low) < 2**23:
            if numbers.dtype.kind != "f":
                return np.arange(low, high + 1), (numbers - low).astype(np.int8, copy=False)
            filled = np.fmax(numbers, np.floor(low) - 1)
            whole = filled.astype(np.int32)
            if (whole == filled).all():
                return np.arange(int(low), int(high) + 1), whole - int(low)
    values = pl.Series(numbers).unique().sort().to_numpy()
    values = values[values == values]
    codes = np.searchsorted(values, numbers)
    return values, np.where(codes < len(values), codes, GAP).astype(code_type(len(values)))
