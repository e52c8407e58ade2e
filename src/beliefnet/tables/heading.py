"""Finding the table in a sheet of text: titles above it, its header, and totals and notes below."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from beliefnet.errors import DataError
from beliefnet.tables.options import Reading
from beliefnet.tables.spelling import FORMULA, Sort, classify, counted, listing

TOP_ROWS = 60  # how far down the header is looked for

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|summe|gesamt", re.IGNORECASE)
_DEBRIS = ",; \t\0\xa0\ufeff"


@dataclass(frozen=True)
class Heading:
    """The header's cells, with "" where there is no name, and the number of rows before the data."""

    header: list[str]
    start: int
    decisions: list[str]


def find_heading(top: Sequence[Sequence[str]], reading: Reading) -> Heading:
    """Where the table begins, judged by the first rows of a file."""
    skipped = reading.skip or 0
    filled = [(at, row) for at, row in enumerate(top) if at >= skipped and "".join(row).strip(_DEBRIS)]
    if not filled:
        raise DataError("It holds no table.")
    comments = 0 if reading.skip is not None or not reading.header else _comments([row for _, row in filled])
    title = next(cell.strip() for cell in filled[0][1] if cell.strip(_DEBRIS))
    filled = filled[comments:]
    positions = [at for at, _ in filled]
    width = max(len(row) for _, row in filled)
    rows = [
        [cell.strip(_DEBRIS) and cell.strip() for cell in row] + [""] * (width - len(row))
        for _, row in filled
    ]
    cells = np.array(rows, object)[:, :200]
    sorts = classify(pl.Series(cells.ravel().tolist(), dtype=pl.String)).sort.reshape(cells.shape)
    first = 0 if reading.skip is not None else _first_row(cells, sorts)
    decisions = []
    if comments + first:
        decisions.append(
            f"Skipped {counted(comments + first, 'row')} above the table, starting with {listing([title])}; "
            "skip= sets how many."
        )
    if not reading.header:
        return Heading([""] * width, positions[first], decisions)
    header = rows[first][: len(top[positions[first]])]
    last = first
    if reading.skip is None:
        _check_is_header(cells[first:], sorts[first:])
    if reading.skip is None and _continues_header(cells[first + 1 :], sorts[first + 1 :]):
        last += 1
        named = list(filter(None, header))
        if len(set(named)) < len(named):
            header = [f"{upper} {lower}".strip() for upper, lower in zip(header, rows[last], strict=False)]
            decisions.append("Joined two rows of names into one header.")
        else:
            decisions.append(f"Skipped a second header row: {listing(filter(None, rows[last]), 3)}.")
    body = rows[last + 1 :]
    row_names = {row[0] for row in body if row[-1]}
    if 1 < len(header) == width - 1 and all(len(top[at]) == width for at in positions[last + 1 :]):
        header = ["", *header] if len(row_names) > len(body) / 2 else header  # R names no column of row names
    return Heading(header, positions[last] + 1, decisions)


def _comments(rows: Sequence[Sequence[str]]) -> int:
    """The rows at the top that start with #, if names follow. If data does, they end in the header."""
    count = next((at for at, row in enumerate(rows) if not row[0].startswith("#")), 0)
    if not count:
        return 0
    names, below = rows[count], rows[count + 1 :]
    are_words = np.isin(classify(pl.Series(names, dtype=pl.String)).sort, [Sort.GAP, Sort.TEXT]).all()
    recur = any(name and name == cell for row in below for name, cell in zip(names, row, strict=False))
    return count if are_words and not recur else count - 1


def _first_row(cells: np.ndarray, sorts: np.ndarray) -> int:
    """The first row that fills half the table's width, unless a fuller row of names follows it."""
    filled = cells != ""
    counts, width = filled.sum(axis=1), filled.any(axis=0).sum()
    first = int(np.argmax(2 * counts >= min(width, 2 * counts.max())))
    leftmost = int(np.argmax(filled.any(axis=0)))
    for row in range(first + 1, len(cells) - 1):
        if counts[row] <= counts[first]:
            continue
        over_an_index = counts[first] == counts[row] - 1 and not filled[first, leftmost]
        are_names = (sorts[row, filled[row]] == Sort.TEXT).all() and not _recurs(cells[row:]).any()
        # Among labels alone, a fuller row may be a case with a remark in a column that has no name.
        are_names &= (
            counts[first] == 1
            or (sorts[first, filled[first]] != Sort.TEXT).any()
            or (_numeric_columns(sorts[row + 1 :]) & filled[row]).any()
        )
        over_data = row > first + 1 and (counts[first:row] == counts[first]).sum() > 12
        if not are_names or over_data or (over_an_index and not _continues_header(cells[row:], sorts[row:])):
            break
        first = row
    return first


def _recurs(cells: np.ndarray) -> np.ndarray:
    """Whether each cell of the first row is found again in its own column."""
    return np.asarray((cells[1:] == cells[0]).any(axis=0) & (cells[0] != ""))


def _is_number(sorts: np.ndarray) -> np.ndarray:
    return (sorts >= Sort.NUMBER) & (sorts <= Sort.EITHER_COMMA)


def _numeric_columns(sorts: np.ndarray) -> np.ndarray:
    return np.asarray(_is_number(sorts).any(axis=0) & (sorts < Sort.DATE).all(axis=0))


def _continues_header(cells: np.ndarray, sorts: np.ndarray) -> bool:
    """Whether the first of these rows has words, such as units, over columns that hold only numbers."""
    if len(sorts) < 3:
        return False
    if (
        _is_number(sorts[0]).any()
        or Sort.DATE in sorts[0]
        or (_recurs(cells) & (sorts[0] == Sort.TEXT)).any()
    ):
        return False
    over_numbers = sorts[0, _numeric_columns(sorts[1:])]
    if Sort.TEXT not in sorts[0]:  # dashes for units
        return bool(len(over_numbers) and (cells[0] == "-").any() and np.isin(cells[0], ["", "-"]).all())
    words = int((over_numbers == Sort.TEXT).sum())
    return words >= 2 or words == (sorts[0] == Sort.TEXT).sum()


def _check_is_header(cells: np.ndarray, sorts: np.ndarray) -> None:
    numeric = _numeric_columns(sorts[1:])
    if not numeric.any() or (sorts[0, numeric] == Sort.TEXT).any():
        return
    names = cells[0, numeric & _is_number(sorts[0])].tolist()
    whole = [int(name) for name in names if name.isdecimal()]
    steps = {after - before for before, after in pairwise(whole)}
    are_years = all(1600 <= number < 2200 for number in whole) and min(steps, default=1) > 0
    may_be_names = len(whole) == len(names) and (are_years or (steps <= {1} and whole[0] <= 1))
    if names and (not may_be_names or Sort.DATE in sorts[0] or _recurs(cells)[~numeric].any()):
        raise DataError(
            f"Its first row looks like data, not names: {listing(filter(None, cells[0]), 4)}. If there is no "
            "header, pass header=False (--no-header). If these are names, pass skip=0."
        )


def unique_names(header: Iterable[object], guarded: bool = False) -> tuple[list[str], list[str]]:
    """A distinct name for each column, and a sentence if any had to change."""
    given = [unicodedata.normalize("NFC", " ".join(str(name).split())).strip("\ufeff") for name in header]
    if guarded:
        given = [re.sub(f"^'({FORMULA})", r"\1", name) for name in given]
    if not given[0] and any(given) and "index" not in given:
        given[0] = "index"  # as pandas and R write their row labels
    taken, renamed = set(given), []
    names: dict[str, None] = {}
    for position, name in enumerate(given):
        if not name or name in names:
            stem, number = (name, 2) if name else ("column", position + 1)
            while f"{stem}_{number}" in taken:
                number += 1
            renamed += [f"{stem}_{number}"] if name else []
            taken.add(name := f"{stem}_{number}")
        names[name] = None
    return list(names), [f"Numbered the columns whose names repeat: {listing(renamed)}."] if renamed else []


def body(blocks: Iterable[pl.DataFrame], heading: Heading, decisions: list[str]) -> Iterator[pl.DataFrame]:
    """The blocks without empty rows or repeats of the header, and the last without its totals or notes."""
    held, after_blank, seen, kept, end = None, 0, 0, 0, 0
    for block in blocks:
        unnamed = [column for column, name in zip(block.columns, heading.header, strict=True) if not name]
        if 0 < len(unnamed) < block.width:
            block = block.with_columns(
                pl.when(pl.col(name).str.strip_chars(_DEBRIS) != "").then(name) for name in unnamed
            )
        empty = _rows_that_spell(block, [""]) | _rows_that_spell(block, heading.header)
        if not empty.all():
            if held is not None:
                yield held
            held = block.filter(~empty) if empty.any() else block
            last = np.flatnonzero(~empty)[-1]
            blanks = np.flatnonzero(empty[:last])
            after_blank = int(last - blanks[-1]) if len(blanks) else 0
            kept, end = kept + len(held), seen + int(last) + 1
        seen += len(block)
    if end > kept:
        skipped = counted(end - kept, "row")
        decisions.append(f"Skipped {skipped} with no cells, or with the header again; later rows move up.")
    if held is not None:
        yield _without_footer(held, after_blank, decisions)


def _rows_that_spell(block: pl.DataFrame, cells: list[str]) -> np.ndarray:
    """Finds the empty rows, and the header again where files were joined."""
    first = block.to_series().str.strip_chars().fill_null("")
    found: np.ndarray = (first == cells[0]).to_numpy(writable=True) & (block.width > 1 or not cells[0])
    if found.any():
        joined = block.filter(found).select(pl.concat_str(pl.all(), ignore_nulls=True)).to_series()
        found[found] = (joined.str.replace_all(r"\s", "") == "".join("".join(cells).split())).to_numpy()
    return found


def _without_footer(block: pl.DataFrame, after_blank: int, decisions: list[str]) -> pl.DataFrame:
    def texts(row: Sequence[str | None]) -> list[str]:
        return [cell.strip() for cell in row if cell and cell.strip()]

    notes = block.tail(after_blank if after_blank <= 5 and block.width > 2 else 0).rows()
    if notes and all(len(texts(row)) == 1 and row[0] and re.search(r"[^\W\d]", row[0]) for row in notes):
        decisions.append(f"Skipped the notes below the table: {listing(row[0] for row in notes)}.")
        block = block.head(-len(notes))
    if len(block) > 2:
        last = block.row(-1)
        label, *rest = texts(last)
        column = block.to_series(next(at for at, cell in enumerate(last) if cell and cell.strip()))
        is_total = _TOTAL.fullmatch(label) and rest and (column.str.strip_chars() == label).sum() == 1
        if is_total or (label == "```" and not rest):
            decisions.append(f"Skipped the last row, {label!r}, which is not a case.")
            block = block.head(-1)
    return block
