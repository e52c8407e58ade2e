"""One sheet of an xlsx workbook, as a block of raw text."""

import re
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO

import polars as pl

from beliefnet.errors import DataError, suggest
from beliefnet.tables import limits
from beliefnet.tables.heading import TOP_ROWS, find_heading
from beliefnet.tables.options import Reading
from beliefnet.tables.spelling import listing

_MAY_BE_THOUSANDS = r"^[+-]?[1-9][0-9]{0,2}[.][0-9]{3}$"


class Workbook:
    """The sheet that was asked for, or else the first visible one that holds a table."""

    separator = None

    def __init__(self, path: Path, reading: Reading) -> None:
        import fastexcel

        _check_size(path)
        try:
            book = fastexcel.read_excel(path.read_bytes())
            # Empty rows at the top count, as the user sees them, only when some are to be skipped.
            load = partial(book.load_sheet, header_row=None, skip_rows=0 if reading.skip else None)
            names = book.sheet_names if reading.sheet is None else [_choose(reading.sheet, book.sheet_names)]
            sheets = [load(name, dtypes="string") for name in names]
            sheet = max(sheets, key=lambda it: (it.visible == "visible", min(it.height, it.width, 2)))
            name, texts = sheet.name, sheet.to_polars()
            others = [other.name for other in sheets if other.height and other is not sheet]
            del sheets, sheet  # each holds all its cells
            numbers = load(name, dtypes="float").to_polars()
            typed = any(column.str.contains(_MAY_BE_THOUSANDS).any() for column in texts)
            # Only a true number can be had as a boolean, which tells it from one that was typed as text.
            truths = load(name, dtypes="boolean").to_polars() if typed else numbers
        except (fastexcel.FastExcelError, ValueError) as error:
            raise DataError(f"It is not a readable workbook: {str(error).splitlines()[0]}.") from error
        self._cells = pl.DataFrame(
            [_in_full(*columns) for columns in zip(texts, numbers, truths, strict=True)]
        )
        top = self._cells.head((reading.skip or 0) + TOP_ROWS).fill_null("").rows()
        self.heading = find_heading(top, reading)
        self.decisions = list(self.heading.decisions)
        if others:
            self.decisions.insert(0, f"Read the sheet {name!r}, not {listing(others)}; sheet= chooses.")

    def blocks(self) -> Iterator[pl.DataFrame]:
        yield self._cells.slice(self.heading.start)


def _choose(wanted: str | int, names: list[str]) -> str:
    if wanted in names:
        return str(wanted)
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise DataError(f"There is no sheet {wanted!r}. {suggest(wanted, names)}")


def _in_full(text: pl.Series, number: pl.Series, truth: pl.Series) -> pl.Series:
    """The library rounds a number that it gives as text, and gives a time of day a date in 1899."""
    rounded = pl.lit(text).cast(pl.Float64, strict=False).is_not_null() & (pl.lit(number) % 1 != 0)
    rounded &= pl.lit(truth).is_not_null()
    # The added zero keeps a true number such as 1.234 from being taken for a thousand and more.
    exact = pl.lit(number).cast(pl.String).str.replace(r"(\.[0-9]{3})$", "${1}0")
    plain = pl.lit(text).str.replace(r"^1899-12-3[01] ([0-9:.]+)$|^([0-9-]{10}) 00:00:00$", "$1$2")
    return pl.select(pl.when(rounded).then(exact).otherwise(plain).alias(text.name)).to_series()


def _check_size(path: Path) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away would take all memory."""
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
        unpacked = sum(part.file_size for part in parts)
        limits.check(unpacked, limits.MAX_WORKBOOK_BYTES, "bytes in an unpacked workbook")
        limits.check_packing(unpacked, path.stat().st_size)
        empty = 0
        for part in parts:
            if "sheet" in part.filename:
                with archive.open(part) as xml:
                    spanned, filled = _count_cells(xml)
                limits.check(
                    spanned, limits.MAX_SHEET_CELLS, "cells in a sheet, counted to its farthest cell"
                )
                empty += spanned - filled
        limits.check(empty, limits.MAX_EMPTY_CELLS, "empty cells before the sheets' farthest cells")


def _count_cells(xml: IO[bytes]) -> tuple[int, int]:
    """The cells up to the last row and column in use, and how many of them hold something."""
    rows, columns, filled = 0, {b"A"}, 0
    while chunk := xml.read(1 << 24) + xml.readline(1 << 10):
        if found := re.findall(rb""" r=["']([A-Z]{1,3})([0-9]+)["'][^>/]*>""", chunk):
            letters, numbers = zip(*found, strict=True)
            columns.update(letters)
            rows, filled = max(rows, *map(int, set(numbers))), filled + len(found)
    width = max(sum((code - 64) * 26**place for place, code in enumerate(name[::-1])) for name in columns)
    return rows * width, filled
