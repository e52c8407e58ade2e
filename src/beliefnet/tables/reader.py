"""The one way in for tables: files and frames, whole or in batches."""

import csv
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from beliefnet.errors import DataError
from beliefnet.files import located
from beliefnet.tables import kinds, limits
from beliefnet.tables.delimited import Delimited
from beliefnet.tables.field import Field
from beliefnet.tables.frames import Block, arrow_column, gather, is_pandas, pandas_block, with_category_order
from beliefnet.tables.heading import body, unique_names
from beliefnet.tables.options import OTHERS, Reading, ReadOptions, check_columns, is_count, reading
from beliefnet.tables.spelling import Sort, listing
from beliefnet.tables.table import Table
from beliefnet.tables.workbook import Workbook

_DAMAGE = (
    pl.exceptions.PolarsError,
    pl.exceptions.PanicException,
    zipfile.BadZipFile,
    zlib.error,
    csv.Error,
    EOFError,
    UnicodeError,
)


def read(source: object, **options: Unpack[ReadOptions]) -> Table:
    """Read a CSV, TSV, xlsx or Parquet file, or a pandas, polars or pyarrow frame."""
    asked = reading(options)
    if isinstance(source, Table):
        return source
    with _naming(source):
        opened = _open(source, asked, whole=True)
        fields = opened.fields(opened.blocks())
        surveys: dict[str, kinds.Survey] = {}
        kinds.survey(fields, surveys)
        return opened.typist(surveys)(fields)


def read_batches(source: object, rows: int | None = None, **options: Unpack[ReadOptions]) -> Iterator[Table]:
    """What `read` gives, at most `rows` rows at a time, without holding a CSV or Parquet file in memory.

    A file with text in it is passed over twice, first to decide what each column holds.
    """
    if rows is not None and not is_count(rows, 1):
        raise DataError(f"A batch must have a whole number of rows from 1, not {rows!r}.")
    for table in (
        _stream(source, options)
        if _is_path(source) or isinstance(source, pl.LazyFrame)
        else [read(source, **options)]
    ):
        size = rows or max(1, limits.BLOCK_CELLS // len(table.fields))
        if len(table) <= size:
            yield table
        else:
            yield from (table.take(slice(start, start + size)) for start in range(0, len(table), size))


def _stream(source: object, options: ReadOptions) -> Iterator[Table]:
    with _naming(source):
        opened = _open(source, reading(options), whole=False)
        surveys: dict[str, kinds.Survey] = {}
        fields, blocks = [], 0
        for block in opened.blocks() if opened.has_text else ():
            fields, blocks = opened.fields([block]), blocks + 1
            kinds.survey(fields, surveys)
        typed = opened.typist(surveys)
        if blocks == 1:
            yield typed(fields)
        else:
            yield from (typed(opened.fields([block])) for block in opened.blocks())


@dataclass
class _Source:
    """A table's header, and a way to pass over its rows."""

    reading: Reading
    header: list[Any]
    passing: Callable[[], Iterable[Block]]
    decisions: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    separator: str | None = None
    has_text: bool = True
    is_sheet: bool = False

    def __post_init__(self) -> None:
        if not self.header:
            raise DataError("The table has no columns.")
        limits.check(len(self.header), limits.MAX_COLUMNS, "columns")
        self.names, renamed = unique_names(self.header, guarded=bool(self.separator))
        self.decisions += renamed
        check_columns("missing", self.reading.missing, self.names)

    def blocks(self) -> Iterator[Block]:
        blocks = iter(self.passing())
        if (first := next(blocks, None)) is None or not len(first[0]):
            raise DataError("The table has no rows.")
        return chain([first], blocks)

    def fields(self, blocks: Iterable[Block]) -> list[Field]:
        fields = gather(self.names, blocks, self.reading.literal, guarded=bool(self.separator))
        return kinds.as_asked(fields, self.reading)

    def typist(self, surveys: dict[str, kinds.Survey]) -> Callable[[list[Field]], Table]:
        """Decide on the columns, and give a function that makes a table of any block's fields."""
        typing = kinds.decide(surveys, self.reading.decimal, self.separator)
        unused = {
            name
            for name, given in zip(self.names, self.header, strict=True)
            if self.is_sheet and not given and not any(surveys[name].cells[Sort.MARKER :])
        }
        if len(unused) == len(self.names):
            raise DataError("The table has only empty cells.")
        decisions = [*self.decisions, *self.skipped, *typing.decisions]
        for name, markers in self.reading.missing.items():
            if markers:
                where = "" if name == OTHERS else f" in {name!r}"
                decisions.append(f"Read {listing(markers)} as missing{where}, as asked.")
        skipped = tuple(self.skipped)  # a later pass says the same again
        return lambda fields: Table(
            [kinds.settle(column, typing) for column in fields if column.name not in unused],
            tuple(decisions),
            skipped,
        )


def _open(source: Any, asked: Reading, whole: bool) -> _Source:
    if _is_path(source):
        return _open_file(located(source), asked, whole)
    if isinstance(source, pl.LazyFrame):
        return _open_lazy(source, asked, whole)
    if is_pandas(source):
        header = [" ".join(map(str, name)) if isinstance(name, tuple) else name for name in source.columns]
        return _Source(asked, header, lambda: [pandas_block(source)])
    if isinstance(source, pl.DataFrame):
        return _Source(asked, list(source.columns), lambda: [source.get_columns()])
    if hasattr(source, "column_names") and hasattr(source, "__arrow_c_stream__"):
        return _Source(asked, source.column_names, lambda: [list(map(arrow_column, source.columns))])
    if isinstance(source, Mapping):
        try:
            frame = pl.DataFrame({str(name): cells for name, cells in source.items()}, strict=False)
        except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
            raise DataError("A mapping must give each column's name a list of the same length.") from error
        return _open(frame, asked, whole)
    raise DataError(f"A table is a path, or a pandas, polars or pyarrow frame, not {type(source).__name__}.")


def _open_file(path: Path, asked: Reading, whole: bool) -> _Source:
    if path.exists() and not path.is_file():
        raise DataError("It is a folder or a pipe, not a file.")
    with path.open("rb") as file:
        signature = file.read(4)
    if not signature:
        raise DataError("The file is empty.")
    if signature == b"\xd0\xcf\x11\xe0":
        raise DataError("It is an old .xls workbook, or one with a password. Save it as plain xlsx or CSV.")
    if whole:
        limits.check(path.stat().st_size, limits.MAX_BYTES, "bytes in a file that is read whole")
    if asked.sheet is not None and signature != b"PK\x03\x04":
        raise DataError("It is not a workbook, so it has no sheet to choose.")
    if signature == b"PAR1":
        return _open_lazy(
            with_category_order(pl.scan_parquet(path.resolve(), glob=False), path), asked, whole
        )
    sheet = Workbook(path, asked) if signature == b"PK\x03\x04" else Delimited(path, asked, whole)
    skipped: list[str] = []

    def passing() -> Iterator[Block]:
        return (block.get_columns() for block in body(sheet.blocks(), sheet.heading, skipped))

    return _Source(
        asked, sheet.heading.header, passing, sheet.decisions, skipped, sheet.separator, is_sheet=True
    )


def _open_lazy(scan: pl.LazyFrame, asked: Reading, whole: bool) -> _Source:
    schema = scan.collect_schema()
    if whole:
        limits.check_cells(scan.select(pl.len()).collect().item() * len(schema))
    rows = max(1, limits.BLOCK_CELLS // max(1, len(schema)))

    def passing() -> Iterator[Block]:
        return (block.get_columns() for block in scan.collect_batches(chunk_size=rows))

    return _Source(asked, schema.names(), passing, has_text=pl.String in schema.dtypes())


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


@contextmanager
def _naming(source: Any) -> Iterator[None]:
    """Turn every failure to read into a `DataError` that names the file."""
    prefix = f"Cannot read {os.fspath(source)}. " if _is_path(source) else ""
    try:
        yield
    except DataError as error:
        raise DataError(f"{prefix}{error}") from error.__cause__
    except OSError as error:
        raise DataError(f"{prefix}{error.strerror or error}.") from error
    except MemoryError:
        raise DataError(f"{prefix}It is too large for the memory that is free.") from None
    except _DAMAGE as error:
        raise DataError(f"{prefix}The data is damaged: {str(error).partition(chr(10))[0]}.") from error
