"""CSV and TSV files, gzipped or not, as blocks of raw text."""

import csv
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, cast

import polars as pl

from beliefnet import progress
from beliefnet.errors import DataError
from beliefnet.files import encoding_of, unpacking
from beliefnet.tables import limits
from beliefnet.tables.heading import TOP_ROWS, find_heading
from beliefnet.tables.options import Reading

_ENCODING_SAMPLE = 1 << 26
_SEPARATOR_SAMPLE = 8_000
_NO_SEPARATOR = "\x1f"


class Delimited:
    """A text file whose encoding, separator and heading are known."""

    def __init__(self, path: Path, reading: Reading, whole: bool) -> None:
        self.path, self.whole = path, whole
        csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE))
        self.encoding = reading.encoding or self._find_encoding()
        with self._open() as text:
            lines = list(islice(_lines(text), (reading.skip or 0) + TOP_ROWS))
        self.separator = reading.separator or _find_separator("".join(lines[reading.skip or 0 :]))
        parser = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        top, ends = [], [0]
        for row in parser:
            limits.check(len(row), limits.MAX_COLUMNS, "columns")
            top.append(row)
            ends.append(parser.line_num)
        self.heading = find_heading(top, reading)
        self._first_line = ends[self.heading.start]
        self._schema = {str(position): pl.String for position in range(len(self.heading.header))}
        self.decisions = list(self.heading.decisions)
        if not reading.encoding and self.encoding == "cp1252":
            self.decisions.insert(0, "Read the text as Windows-1252; encoding= names another.")

    @contextmanager
    def _open(self) -> Iterator[IO[str]]:
        try:
            with unpacking(self.path) as stream:
                yield io.TextIOWrapper(cast(IO[bytes], stream), self.encoding)
        except UnicodeError as error:
            raise DataError(
                f"It is not {self.encoding} text throughout. Name its encoding with encoding=."
            ) from error
        except LookupError as error:
            raise DataError(f"There is no text encoding {self.encoding!r}.") from error

    def _find_encoding(self) -> str:
        with unpacking(self.path) as stream:
            sample = stream.read(_ENCODING_SAMPLE)
            limits.check_packing(len(sample), _bytes_taken(stream.fileno()))
        if not (encoding := encoding_of(sample)):
            raise DataError("It is not CSV, TSV, Parquet or a workbook.")
        return "utf-8" if encoding == "ascii" else encoding  # the sample may end before the first accent

    def blocks(self) -> Iterator[pl.DataFrame]:
        # Each block costs something for each column, so a wide file takes larger ones.
        size = 2 * limits.BLOCK_CELLS * min(1 + len(self._schema) // 1000, 4)
        most_lines = max(1, size // len(self._schema))
        with self._open() as text:
            lines, line, unpacked = _lines(text), self._first_line, 0
            list(islice(lines, line))
            while chunk := text.read(size):
                chunk += next(lines, "")
                chunk += _rest_of_quote(chunk, lines)
                taken, count = _bytes_taken(text.fileno()), chunk.count("\n")
                limits.check_packing(unpacked := unpacked + len(chunk), taken)
                if self.whole:  # before parsing, which fills short lines out to the header's width
                    limits.check_cells((line + count - self._first_line) * len(self._schema))
                progress.report("Reading", taken, self.path.stat().st_size)
                if count <= most_lines and self._is_regular(chunk):
                    try:
                        yield self._parse(chunk)
                    except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):
                        yield from self._parse_by_line(chunk, line, most_lines)
                else:
                    yield from self._parse_by_line(chunk, line, most_lines)
                line += count

    def _is_regular(self, chunk: str) -> bool:
        """Whether every quote opens or closes a whole cell, which is all that polars parses rightly."""
        if '"' not in chunk or self.separator == " ":
            return self.separator != " "  # a run of spaces is one separator
        ends = f"\\x{ord(self.separator):02x}\\n"
        cell = f'(?:"(?:[^"]|"")*"|[^"{ends}]*)'
        return bool(pl.Series([chunk]).str.contains(f"^{cell}(?:[{ends}]{cell})*$").item())

    def _parse(self, chunk: str) -> pl.DataFrame:
        return pl.read_csv(
            chunk.encode(),
            has_header=False,
            separator=self.separator,
            schema=self._schema,
            missing_columns="insert",
        )

    def _parse_by_line(self, chunk: str, line: int, most_lines: int) -> Iterator[pl.DataFrame]:
        """Slower, but it allows spaces around quotes and inch marks, and can name the line at fault."""
        chunk = re.sub(f'" +(?={re.escape(self.separator)}|\n|$)', '"', chunk)
        parser = csv.reader(io.StringIO(chunk), delimiter=self.separator, skipinitialspace=True, strict=True)
        width = len(self._schema)

        def rows() -> Iterator[list[str]]:
            start = 0
            try:
                for row in parser:
                    if "".join(row[width:]).strip():
                        raise DataError(
                            f"Line {line + start + 1:,} has {len(row):,} cells, but the header has "
                            f"{width:,}. Quote each cell that holds {self.separator!r}, or pass another "
                            "separator=."
                        )
                    yield row[:width] + [""] * (width - len(row))
                    start = parser.line_num
            except csv.Error as error:
                raise DataError(f"A quote on line {line + start + 1:,} is not closed properly.") from error

        remaining = rows()
        while some := list(islice(remaining, most_lines)):
            yield pl.DataFrame(list(zip(*some, strict=True)), self._schema, orient="col")


def _bytes_taken(descriptor: int) -> int:
    """How far the file on disk has been read, whether or not it is packed."""
    return os.lseek(descriptor, 0, os.SEEK_CUR)


def _lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(limits.MAX_LINE + 1):
        limits.check(len(line), limits.MAX_LINE, "characters in a line")
        yield line


def _rest_of_quote(chunk: str, lines: Iterator[str]) -> str:
    """The lines that finish a quoted cell in which `chunk` ends."""
    rest, quotes, size = [], chunk.count('"'), 0
    while quotes % 2 and size < limits.MAX_LINE and (line := next(lines, "")):
        rest.append(line)
        quotes, size = quotes + line.count('"'), size + len(line)
    return "".join(rest)


def _find_separator(top: str) -> str:
    from clevercsv import Detector

    sample = top[: top.rfind("\n", 0, _SEPARATOR_SAMPLE) + 1 or _SEPARATOR_SAMPLE]
    dialect = Detector().detect(sample.replace("\0", "") or "\n", delimiters=[",", ";", "\t", "|"])
    if dialect is None:
        raise DataError("Its separator is not clear. Name it, as in separator=';'.")
    return dialect.delimiter or _NO_SEPARATOR
