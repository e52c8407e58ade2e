"""A report as plain blocks, so that the terminal, a page and a figure all say the same thing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from numbers import Real
from typing import Any, Literal

Tone = Literal["neutral", "consistent", "conflict", "caution"]

_FIGURE = re.compile(r"(?:[-+]?(?:[0-9][0-9,]{0,15}(?:\.[0-9]{1,15})?%?|∞)|<0\.1%|>99\.9%)?")
_ROWS_JUDGED = 5000  # as many as a page shows


@dataclass(frozen=True)
class Heading:
    """Starts one part of a document that has several, such as one scenario."""

    title: str


@dataclass(frozen=True)
class Verdict:
    headline: str
    sentences: Sequence[str] = ()
    tone: Tone = "neutral"


@dataclass(frozen=True)
class Facts:
    """Labelled figures, already formatted."""

    items: Mapping[str, str]
    title: str = ""


@dataclass(frozen=True)
class Text:
    sentences: Sequence[str]
    title: str = ""


@dataclass(frozen=True)
class Commands:
    """Lines to type in a shell."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Monitor:
    """One node's distribution. `finding` describes the evidence on it, if any."""

    name: str
    states: Sequence[str]
    probabilities: Sequence[float]
    before: Sequence[float] | None = None
    mean: float | None = None
    std: float | None = None
    mean_before: float | None = None
    finding: str = ""
    hidden: bool = False
    in_data: Sequence[float] | None = None
    mean_in_data: float | None = None


@dataclass(frozen=True)
class Monitors:
    """The first `brief` monitors show at once; the rest on request."""

    title: str
    monitors: Sequence[Monitor]
    note: str = ""
    brief: int = 12


@dataclass(frozen=True)
class Table:
    """Columns by heading. `formats` maps a heading to a `wording.cell` spec; `brief` rows show at once."""

    title: str
    columns: Mapping[str, Sequence[Any]]
    formats: Mapping[str, str] = field(default_factory=dict)
    note: str = ""
    brief: int = 10

    @property
    def rows(self) -> int:
        return max(map(len, self.columns.values()), default=0)

    @property
    def numeric(self) -> set[str]:
        """The headings of the columns that hold only figures, formatted or not, and gaps."""

        def is_figure(value: object) -> bool:
            if isinstance(value, str):
                return bool(_FIGURE.fullmatch(value))
            return isinstance(value, float | Real | None) and not isinstance(value, bool)

        return {
            heading
            for heading, column in self.columns.items()
            if all(map(is_figure, islice(column, _ROWS_JUDGED)))
        }


def columns_of(rows: Iterable[Any], headings: Mapping[str, str]) -> dict[str, list[Any]]:
    """The fields of these mappings or named tuples under their `headings`, but for those that no row has."""
    records = [row if isinstance(row, Mapping) else row._asdict() for row in rows]
    columns = {heading: [record.get(name) for record in records] for name, heading in headings.items()}
    return {heading: cells for heading, cells in columns.items() if any(cell is not None for cell in cells)}


@dataclass(frozen=True)
class Bars:
    """Signed horizontal bars, with optional intervals. All are drawn, so give a few dozen at most."""

    title: str
    labels: Sequence[str]
    values: Sequence[float]
    unit: str = ""
    intervals: Sequence[tuple[float, float]] | None = None
    note: str = ""


@dataclass(frozen=True)
class Histogram:
    """Each named series holds a share for each pair of neighbouring `edges`."""

    title: str
    edges: Sequence[float]
    series: Mapping[str, Sequence[float]]
    unit: str = ""


@dataclass(frozen=True)
class Curves:
    """Each named series holds its x and its y."""

    title: str
    series: Mapping[str, tuple[Sequence[float], Sequence[float]]]
    x_label: str = ""
    y_label: str = ""


@dataclass(frozen=True)
class Graph:
    """`nodes` maps a name to how far it moved, from -1 to 1; an arc is (parent, child, weight)."""

    title: str
    nodes: Mapping[str, float]
    arcs: Sequence[tuple[str, str, float]]
    observed: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()
    note: str = ""
    observed_as: str = "a finding"


Block = Heading | Verdict | Facts | Text | Commands | Monitors | Table | Bars | Histogram | Curves | Graph


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
