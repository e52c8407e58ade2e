"""Writing a table a batch at a time, so that the file is whole or not there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, cast

import polars as pl

from beliefnet.errors import DataError
from beliefnet.files import PathLike, packing, replacing
from beliefnet.tables.spelling import FIGURE, FORMULA

Append = Callable[[pl.DataFrame], None]

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_HARMLESS = rf"^\+?{FIGURE}(?:\.\.{FIGURE})?$"  # a signed number, or the label of a bin


@contextmanager
def writing(path: PathLike) -> Iterator[Append]:
    """Yield a function that appends a frame to a .csv or .tsv file, gzipped or not, or to a .parquet file."""
    name = Path(path).name.lower()
    separator = _SEPARATORS.get(Path(name.removesuffix(".gz")).suffix)
    if not separator and not name.endswith((".parquet", ".pq")):
        raise DataError(f"Cannot write {path}. A table's name must end in .csv, .tsv, .csv.gz or .parquet.")
    with _delimited(path, separator) if separator else _parquet(path) as append:
        yield append


@contextmanager
def _delimited(path: PathLike, separator: str) -> Iterator[Append]:
    with packing(path) as file:
        started = False

        def append(frame: pl.DataFrame) -> None:
            nonlocal started
            safe = pl.DataFrame([_flat(column) for column in frame])
            safe.columns = _inert(pl.Series(frame.columns, dtype=pl.String)).to_list()
            safe.write_csv(cast(IO[bytes], file), separator=separator, include_header=not started)
            started = True

        yield append


def _flat(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.Duration):
        return column.dt.total_microseconds() / 1e6
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary):
        column = _spelled_out(column)
    if isinstance(column.dtype, pl.String | pl.Categorical | pl.Enum):
        return _inert(column.cast(pl.String))
    return column


def _spelled_out(column: pl.Series) -> pl.Series:
    """Cells that a file has no type for, as text. A list's items are joined by semicolons."""

    def text(cell: object) -> str:
        return (
            "; ".join(str(item) for item in cell if item is not None) if isinstance(cell, list) else str(cell)
        )

    return pl.Series(
        column.name, [None if cell is None else text(cell) for cell in column.to_list()], pl.String
    )


def _inert(texts: pl.Series) -> pl.Series:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    risky = texts.str.contains(f"^{FORMULA}")
    if not risky.any():
        return texts
    return ("'" + texts).zip_with(risky & ~texts.str.contains(_HARMLESS), texts).alias(texts.name)


@contextmanager
def _parquet(path: PathLike) -> Iterator[Append]:
    """polars cannot append to a Parquet file, so the batches wait on disk until all are there."""
    with replacing(path) as scratch, TemporaryDirectory(prefix=scratch.name, dir=scratch.parent) as folder:
        parts: list[Path] = []

        def append(frame: pl.DataFrame) -> None:
            parts.append(Path(folder, f"{len(parts)}.arrow"))
            objects = [_spelled_out(column) for column in frame if column.dtype == pl.Object]
            frame.with_columns(objects).write_ipc(parts[-1], compression="lz4")

        yield append
        (pl.scan_ipc(parts, glob=False) if parts else pl.LazyFrame()).sink_parquet(scratch)
