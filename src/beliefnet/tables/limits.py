"""The sizes past which a table is refused."""

from beliefnet.errors import DataError

COLUMNS = 100_000
LINE_CHARACTERS = 8_000_000
PACKING_RATIO = 400  # real tables shrink some 3 to 100 times under gzip, and a bomb 1,000 times
SHEET_CELLS = 50_000_000
WORKBOOK_BYTES = 2_000_000_000

# These two hold for a table that is read whole, not for one that streams.
CELLS = 1_000_000_000
FILE_BYTES = 16_000_000_000

# Not a limit on input: how much is held as raw text at a time.
BLOCK_CELLS = 4_000_000


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise DataError(f"The table is past the limit of {limit:,} {what}.")
