"""What a node remembers about the column it was learned from."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Column:
    """Lets another table's raw cells be read as the first one's were. Fields are scalars or tuples.

    `aliases` pairs a label with the state that stands for it, `missing` lists markers that mean a gap,
    and `usual_range` bounds the ordinary values of a numeric column.
    """

    ordered: bool = False
    aliases: tuple[tuple[str, str], ...] = ()
    missing: tuple[str, ...] = ()
    usual_range: tuple[float, float] | None = None
