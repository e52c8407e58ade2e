"""How large a file may be. The largest of the standard benchmark networks is about a fortieth of this."""

from beliefnet.errors import FormatError

MAX_BYTES = 256 * 2**20
MAX_CELLS = 20_000_000
MAX_ITEMS = 2_000_000  # tags, strings and statements, each of which costs far more memory than a cell
MAX_NODES = 200_000
MAX_LIST = 4_000_000  # characters in one list of labels
MAX_NESTING = 100
MAX_PARENTS = 60  # numpy allows 64 axes


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise FormatError(f"It is past the limit of {limit:,} {what}.")


def too_deep() -> FormatError:
    return FormatError(f"It is past the limit of {MAX_NESTING} levels of nesting.")


def short_list(text: str) -> str:
    """The text, once it is known to be safe to split into labels."""
    check(len(text), MAX_LIST, "characters in one list of labels")
    return text
