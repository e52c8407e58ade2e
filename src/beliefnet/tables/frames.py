"""From polars and pandas frames to fields whose words are sorted but not yet typed."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import polars as pl

from beliefnet.model.arrays import GAP
from beliefnet.tables import limits
from beliefnet.tables.field import Array, Field, code_type, tally
from beliefnet.tables.spelling import NOT_PLAIN, classify

_PEEK = 8  # rows that show whether a column of text is worth parsing as numbers first


def is_pandas(source: object) -> bool:
    return "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame)


def like(source: object, frame: pl.DataFrame, rows: Array | None = None) -> Any:
    """`frame` as it is or, for a pandas `source`, as pandas with its index (at `rows`, if given)."""
    if not is_pandas(source):
        return frame
    pandas, index = sys.modules["pandas"], source.index  # type: ignore[attr-defined]

    def convert(column: pl.Series) -> Any:
        if isinstance(column.dtype, pl.Enum):
            categories = column.dtype.categories.to_list()
            return pandas.Categorical.from_codes(_physical(column), categories, ordered=True)
        return column.to_list() if column.dtype.is_nested() else column.to_numpy()

    columns = {column.name: convert(column) for column in frame}
    return pandas.DataFrame(columns, index=index if rows is None else index[rows])


@dataclass(slots=True)
class _Listed:
    """A column that comes as a list of labels and each row's position in it."""

    labels: list[str]
    codes: Array
    declared: Any = None

    def __len__(self) -> int:
        return len(self.codes)


@dataclass(slots=True)
class _Pieces:
    """A column of text, a block of rows at a time: plain numbers, and codes for all other cells."""

    numbers: list[pl.Series | int] = field(default_factory=list)  # an int is that many rows without any
    codes: list[Array | int] = field(default_factory=list)


Block = Sequence[pl.Series | _Listed]


def gather(
    names: Sequence[str], blocks: Iterable[Block], literal: Sequence[str], guarded: bool
) -> list[Field]:
    """Join blocks of rows into fields, holding no more than one block as raw text."""
    vocabulary = pl.Categorical(pl.Categories.random())
    alive = pl.Series(dtype=vocabulary)  # polars forgets a vocabulary that no series uses
    texts: dict[int, _Pieces] = {}
    typed: dict[int, list[Any]] = {}
    for block in blocks:
        strings = []
        for position, column in enumerate(block):
            if isinstance(column, pl.Series) and isinstance(column.dtype, pl.String):
                strings.append((texts.setdefault(position, _Pieces()), column))
            else:
                typed.setdefault(position, []).append(column)
        _split(strings, vocabulary)
    fields = {}
    listed = {}
    for position, parts in typed.items():
        column = _typed(parts[0] if len(parts) == 1 else pl.concat(parts))
        if isinstance(column, _Listed):
            listed[position] = column
        else:
            kind: Any = (
                "number" if column.dtype.is_numeric() else "date" if column.dtype.is_temporal() else "other"
            )
            fields[position] = Field(names[position], kind, column)
    if listed:
        labels = pl.Series([label for column in listed.values() for label in column.labels], dtype=pl.String)
        words = classify(labels, literal)
        spans = pairwise(accumulate((len(column.labels) for column in listed.values()), initial=0))
        for (position, column), span in zip(listed.items(), spans, strict=True):
            own = words.take(slice(*span))
            fields[position] = Field(names[position], "text", None, column.codes, own, column.declared)
    if texts:
        words = classify(vocabulary.categories.to_series(), literal, guarded)
        for position, pieces in texts.items():
            fields[position] = joined = Field(names[position], "text", _join_numbers(pieces.numbers))
            if joined.series is None or not all(isinstance(piece, int) for piece in pieces.codes):
                used, joined.codes, joined._counts = _compact(_join_codes(pieces.codes), len(words.text))
                joined.words = words.take(used)
            pieces.codes.clear()
    del alive
    return [fields[position] for position in range(len(names))]


def _split(columns: list[tuple[_Pieces, pl.Series]], vocabulary: pl.Categorical) -> None:
    """Parse many columns in one call, since in a wide table the calls would cost more than the cells."""
    if not columns:
        return
    rows = len(columns[0][1])
    peeked = pl.concat([column.head(_PEEK) for _, column in columns]).cast(pl.Float64, strict=False)
    numeric = peeked.is_not_null().to_numpy().reshape(len(columns), min(rows, _PEEK)).any(axis=1)
    for parse in (False, True):
        chosen = [column for column, flag in zip(columns, numeric, strict=True) if flag == parse]
        for group in _groups(chosen, max(1, limits.BLOCK_CELLS // max(rows, 1))):
            cells = pl.concat([column for _, column in group]).to_frame("cell")
            if parse:
                number = pl.col("cell").cast(pl.Float64, strict=False)
                plain = number.is_finite() & ~pl.col("cell").str.contains(NOT_PLAIN)
                cells = cells.with_columns(number=pl.when(plain).then(number))
                cells = cells.with_columns(cell=pl.when(pl.col("number").is_null()).then("cell"))
                numbers = cells["number"].to_numpy().reshape(len(group), rows)
            codes = _physical(cells["cell"].cast(vocabulary)).reshape(len(group), rows)
            for position, largest in enumerate(codes.max(axis=1, initial=GAP).tolist()):
                pieces = group[position][0]
                pieces.codes.append(
                    rows if largest == GAP else codes[position].astype(code_type(largest + 1))
                )
                pieces.numbers.append(_smallest(numbers[position]) if parse else rows)


def _groups(items: list[Any], size: int) -> Iterator[list[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _smallest(numbers: Array) -> pl.Series:
    """Small whole numbers, which long tables are full of, take a byte each."""
    with np.errstate(invalid="ignore"):
        small = numbers.astype(np.int8)
    return pl.Series(small if (small == numbers).all() else numbers.copy())


def _join_numbers(pieces: list[pl.Series | int]) -> pl.Series | None:
    if all(isinstance(piece, int) for piece in pieces):
        return None
    filled = [pl.Series(np.full(piece, np.nan)) if isinstance(piece, int) else piece for piece in pieces]
    pieces.clear()
    if len({piece.dtype for piece in filled}) > 1:
        filled = [piece.cast(pl.Float64) for piece in filled]
    return filled[0] if len(filled) == 1 else pl.concat(filled)


def _join_codes(pieces: list[Array | int]) -> Array:
    return np.concatenate([np.full(part, GAP, np.int8) if isinstance(part, int) else part for part in pieces])


def _compact(codes: Array, size: int) -> tuple[Array, Array, Array]:
    """The words that these codes use, codes into those alone, and the rows for each."""
    if size > 8 * len(codes) + 4096:
        used, codes, counts = np.unique(np.append(codes, GAP), return_inverse=True, return_counts=True)
        return used[1:], (codes[:-1] - 1).astype(code_type(len(used))), counts[1:]
    counts = tally(codes, size)
    used = counts.nonzero()[0]
    if len(used) < size:
        local = np.full(size + 1, GAP, code_type(len(used)))
        local[used] = np.arange(len(used))
        codes = local.take(codes)
    return used, codes, counts[used]


def _physical(column: pl.Series) -> Array:
    codes = column.to_physical()
    if codes.has_nulls():
        return codes.cast(pl.Int32).fill_null(GAP).to_numpy()
    return codes.to_numpy().view(np.int32) if codes.dtype == pl.UInt32 else codes.to_numpy()


def _typed(column: pl.Series | _Listed) -> pl.Series | _Listed:
    if isinstance(column, _Listed):
        return column
    dtype = column.dtype
    if isinstance(dtype, pl.Enum):
        return _Listed(dtype.categories.to_list(), _physical(column), "ordered")
    if isinstance(dtype, pl.Categorical):
        vocabulary = dtype.categories.to_series()
        used, codes, _ = _compact(_physical(column), len(vocabulary))
        return _Listed(vocabulary.gather(used).to_list(), codes, "categories")
    if isinstance(dtype, pl.Boolean):
        return _Listed(["False", "True"], column.cast(pl.Int8).fill_null(GAP).to_numpy(), "categories")
    if isinstance(dtype, pl.Duration):
        return column.dt.total_microseconds() / 1e6
    if isinstance(dtype, pl.Decimal | pl.Null | pl.Int128 | pl.UInt128 | pl.Float16):
        return column.cast(pl.Float64)
    return column


def arrow_column(column: Any) -> pl.Series:
    series = pl.Series(column)
    if getattr(column.type, "ordered", False):  # polars would forget the order of a dictionary
        whole = column.combine_chunks() if hasattr(column, "combine_chunks") else column
        return series.cast(pl.String).cast(pl.Enum(pl.Series(whole.dictionary).cast(pl.String)))
    return series


def pandas_block(frame: Any) -> Block:
    """A pandas frame's columns, by way of numpy wherever they are not already Arrow."""
    return [_from_pandas(column) for _, column in frame.items()]


def _from_pandas(column: Any) -> pl.Series | _Listed:
    pandas, dtype = sys.modules["pandas"], column.dtype
    if isinstance(dtype, pandas.CategoricalDtype):
        labels = list(map(_label, dtype.categories.tolist()))
        return _Listed(labels, column.array.codes, "ordered" if dtype.ordered else "categories")
    if isinstance(dtype, np.dtype) and dtype.kind in "iufb":
        return pl.Series(column.to_numpy())
    if isinstance(column.array, pandas.arrays.ArrowExtensionArray):
        return arrow_column(column.array.__arrow_array__())
    if dtype.kind == "M":
        return pl.Series(column.dt.tz_localize(None).to_numpy("datetime64[us]"))
    if dtype.kind == "m":
        return pl.Series(column.dt.total_seconds().to_numpy())
    if dtype.kind in "iuf":
        return pl.Series(column.to_numpy(float, na_value=np.nan) if column.hasnans else np.asarray(column))
    try:
        codes, values = column.factorize()
    except TypeError:  # lists or dictionaries in the cells
        return pl.Series(column.tolist(), dtype=pl.Object)
    return _Listed(list(map(_label, values.tolist())), codes.astype(code_type(len(values))))


def _label(value: object) -> str:
    if isinstance(value, float) and (text := repr(float(value)))[-4:-3] == ".":
        return text + "0"  # a true number, so 1.234 cannot be a thousand and more
    return str(value)
