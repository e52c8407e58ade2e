"""The sizes past which a table is refused."""

from beliefnet.errors import DataError

MAX_COLUMNS = 100_000
MAX_LINE = 8_000_000  # characters
MAX_PACKING = 400  # real tables shrink some 3 to 100 times under gzip, and a bomb 1,000 times
MAX_SHEET_CELLS = 50_000_000
MAX_EMPTY_CELLS = 20_000_000  # in a workbook, where they take memory but no room in the file
MAX_WORKBOOK_BYTES = 2_000_000_000

# These two hold for a table that is read whole, not for one that streams.
MAX_CELLS = 1_000_000_000
MAX_BYTES = 16_000_000_000

# Not a limit on input: how much is held as raw text at a time.
BLOCK_CELLS = 4_000_000


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise DataError(f"The table is past the limit of {limit:,} {what}.")


def check_cells(cells: int) -> None:
    check(cells, MAX_CELLS, "cells in a table that is read whole")


def check_packing(unpacked: int, packed: int) -> None:
    if unpacked > 50_000_000:  # less is harmless, however well it packs
        check(unpacked // packed, MAX_PACKING, "times its packed size")
