"""The options for reading a table and for turning its columns into nodes, and their checks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal, TypedDict

from beliefnet.errors import DataError, suggest

Binning = Literal["kmeans", "frequency", "width"]
Markers = str | float | Iterable[str | float]
Names = str | Iterable[str]

OTHERS = "*"  # in a mapping by column, stands for every column that is not named


class ReadOptions(TypedDict, total=False):
    """Taken by every verb that reads a table."""

    header: bool
    missing: Markers | Mapping[str, Markers]
    literal: Names
    sheet: str | int | None
    skip: int | None
    separator: str | None
    decimal: str | None
    encoding: str | None


class NodeOptions(TypedDict, total=False):
    """Taken by `discretise`, and so by `learn`."""

    bins: int | Mapping[str, int] | None
    binning: Binning | Mapping[str, Binning]
    cuts: Mapping[str, Sequence[float]] | None
    discrete: Names
    keep: Names
    ignore: Names
    keep_case: Names
    max_states: int


@dataclass(frozen=True)
class Reading:
    """`ReadOptions` once checked. `missing` lists the markers by column."""

    header: bool
    missing: dict[str, tuple[str, ...]]
    literal: tuple[str, ...]
    sheet: str | int | None = None
    skip: int | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None


def reading(options: Mapping[str, Any]) -> Reading:
    check_options(options, ReadOptions)
    given = {"header": True, **{name: value for name, value in options.items() if value is not None}}
    markers = given.get("missing", ())
    by_column = markers if isinstance(markers, Mapping) else {OTHERS: markers}
    given["missing"] = {str(name): texts("missing", listed) for name, listed in by_column.items()}
    given["literal"] = texts("literal", given.get("literal"))
    if given.get("separator") in ("tab", r"\t"):
        given["separator"] = "\t"
    checked = Reading(**given)
    separator = checked.separator
    for name, valid, wanted in (
        ("header", isinstance(checked.header, bool), "True or False"),
        ("sheet", isinstance(checked.sheet, str) or is_count(checked.sheet, 1), "a name or a number from 1"),
        ("skip", is_count(checked.skip, 0), "a number of rows"),
        (
            "separator",
            isinstance(separator, str) and len(separator.encode()) == 1 and separator not in '"\r\n',
            "one character, such as ';'",
        ),
        ("decimal", checked.decimal in (".", ","), "'.' or ','"),
        ("encoding", isinstance(checked.encoding, str), "a name, such as 'cp1251'"),
    ):
        if name in given and not valid:
            raise DataError(f"The option {name} must be {wanted}, not {given[name]!r}.")
    return checked


def is_count(value: object, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def texts(option: str, given: object) -> tuple[str, ...]:
    """One text or number, or several, as a tuple of texts."""
    if given is None:
        return ()
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]
    if not all(isinstance(item, str | Real) and not isinstance(item, bool) for item in listed):
        raise DataError(f"The option {option} takes a text or a number, or a list of them, not {given!r}.")
    return tuple(map(str, listed))


def check_options(given: Iterable[str], options: type) -> None:
    for name in sorted(set(given).difference(known := options.__annotations__)):
        raise DataError(f"There is no option {name!r}. {suggest(name, known)}")


def check_columns(option: str, named: Iterable[str], columns: Sequence[str]) -> None:
    for name in sorted(set(named).difference(columns, [OTHERS])):
        raise DataError(f"The option {option} names {name!r}, which is no column. {suggest(name, columns)}")
