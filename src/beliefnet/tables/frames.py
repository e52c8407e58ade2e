"""From polars and pandas frames to fields whose words are sorted but not yet typed."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from beliefnet.tables.cells import Store, compact, physical
from beliefnet.tables.field import Array, Declared, Field, code_type
from beliefnet.tables.spelling import classify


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
            return pandas.Categorical.from_codes(physical(column), categories, ordered=True)
        if column.has_nulls() and (column.dtype.is_integer() or column.dtype == pl.Boolean):
            masked = pandas.array(column.fill_null(strategy="zero").to_numpy())  # floats would lose digits
            masked[column.is_null().to_numpy()] = pandas.NA
            return masked
        return column.to_list() if column.dtype.is_nested() else column.to_numpy()

    columns = {column.name: convert(column) for column in frame}
    return pandas.DataFrame(columns, index=index if rows is None else index[rows])


@dataclass(slots=True)
class _Listed:
    """A column that comes as a list of labels and each row's position in it."""

    labels: list[str]
    codes: Array
    declared: Declared = None
    counts: Array | None = None

    def __len__(self) -> int:
        return len(self.codes)


Block = Sequence[pl.Series | _Listed]


def gather(
    names: Sequence[str], blocks: Iterable[Block], literal: Sequence[str], guarded: bool
) -> list[Field]:
    """Join blocks of rows into fields, holding no more than one block as raw text."""
    store = Store()
    typed: dict[str, list[Any]] = {}
    dtypes: dict[str, pl.DataType | None] = {}  # asked for just once: polars builds an Enum anew each time
    for block in blocks:
        texts: dict[str, Any] = {}
        for name, column in zip(names, block, strict=True):
            if name not in dtypes:
                dtypes[name] = getattr(column, "dtype", None)
            if isinstance(dtypes[name], pl.String):
                texts[name] = column
            else:
                typed.setdefault(name, []).append(column)
        store.add(texts)
    joined = {name: parts[0] if len(parts) == 1 else pl.concat(parts) for name, parts in typed.items()}
    fields = store.fields(literal, guarded) | _typed_fields(joined, dtypes, literal)
    return [fields[name] for name in names]


def _typed_fields(
    columns: dict[str, pl.Series | _Listed], dtypes: dict[str, Any], literal: Sequence[str]
) -> dict[str, Field]:
    fields, listed, categorical, given = {}, {}, {}, {}
    for name, column in columns.items():
        if isinstance(column, _Listed):
            listed[name] = column
        elif isinstance(dtype := dtypes[name], pl.Enum | pl.Categorical):
            categorical[name] = column, dtype
        elif isinstance(dtype, pl.Boolean):
            listed[name] = _Listed(["False", "True"], physical(column.cast(pl.Int8)), "categories")
            given[name] = column
        elif isinstance(dtype, pl.Duration):
            fields[name] = Field(name, "number", column.dt.total_microseconds() / 1e6, given=column)
        elif isinstance(dtype, pl.Decimal | pl.Null | pl.Int128 | pl.UInt128 | pl.Float16):
            fields[name] = Field(name, "number", column.cast(pl.Float64), given=column)
        elif dtype.is_numeric():
            fields[name] = Field(name, "number", column)
        else:
            fields[name] = Field(name, "date" if dtype.is_temporal() else "other", column)
    if categorical:
        listed.update(zip(categorical, _categories(list(categorical.values())), strict=True))
    if listed:
        labels = pl.Series([label for column in listed.values() for label in column.labels], dtype=pl.String)
        words = classify(labels, literal)
        spans = pairwise(accumulate((len(column.labels) for column in listed.values()), initial=0))
        for (name, column), span in zip(listed.items(), spans, strict=True):
            own = words.take(slice(*span))
            fields[name] = Field(name, "text", None, column.codes, own, column.declared)
            fields[name].known_counts, fields[name].given = column.counts, given.get(name)
    return fields


def _categories(columns: list[tuple[pl.Series, pl.Enum | pl.Categorical]]) -> Iterator[_Listed]:
    frame = pl.DataFrame([column.alias(str(position)) for position, (column, _) in enumerate(columns)])
    vocabularies: dict[str, Array] = {}
    for codes, (_, dtype) in zip(frame.select(pl.all().to_physical()), columns, strict=True):
        if isinstance(dtype, pl.Enum):
            yield _Listed(dtype.categories.to_list(), physical(codes), "ordered")
            continue
        if (shared := repr(dtype.categories)) not in vocabularies:
            vocabularies[shared] = dtype.categories.to_series().to_numpy()
        coded = compact(physical(codes), len(vocabularies[shared]))
        yield _Listed(vocabularies[shared][coded.used].tolist(), coded.codes, "categories", coded.counts)


def arrow_column(column: Any) -> pl.Series:
    series = pl.Series(column)
    if getattr(column.type, "ordered", False):  # polars would forget the order of a dictionary
        whole = column.combine_chunks() if hasattr(column, "combine_chunks") else column
        return series.cast(pl.String).cast(pl.Enum(pl.Series(whole.dictionary).cast(pl.String)))
    return series


def with_category_order(scan: pl.LazyFrame, parquet: Path) -> pl.LazyFrame:
    """polars drops the order of the categories that pandas and R write. pyarrow, if it is here, has it."""
    schema = scan.collect_schema()
    names = [name for name, dtype in schema.items() if isinstance(dtype, pl.Categorical)]
    if not names or not find_spec("pyarrow"):
        return scan
    from pyarrow.parquet import ParquetFile

    with ParquetFile(parquet) as file:
        ordered = [name for name in names if getattr(file.schema_arrow.field(name).type, "ordered", False)]
        orders: dict[str, dict[str, None]] = {name: {} for name in ordered}
        for batch in file.iter_batches(columns=ordered) if ordered else ():
            for name in ordered:
                orders[name].update(dict.fromkeys(batch[name].dictionary.to_pylist()))
    return scan.with_columns(
        pl.nth(schema.names().index(name)).cast(pl.String).cast(pl.Enum(list(order)))
        for name, order in orders.items()
    )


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
        return pl.Series(column.to_numpy("timedelta64[us]"))
    if dtype.kind in "iub" and hasattr(dtype, "numpy_dtype"):
        filled = pl.Series(column.to_numpy(dtype.numpy_dtype, na_value=0))
        return filled.set(pl.Series(column.isna().to_numpy()), None)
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
