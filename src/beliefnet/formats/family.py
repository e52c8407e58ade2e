"""A node with its parents: the shape of its table, and the checks that every table passes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from beliefnet.errors import suggest
from beliefnet.formats.numerals import Run
from beliefnet.formats.source import at, excerpt
from beliefnet.model.arrays import Floats
from beliefnet.model.node import MAX_STATES

_ROUNDING = 0.005  # the most that rounding to two decimals moves one probability
_MOST_ROUNDING = 0.05


@dataclass(slots=True)
class Variable:
    """A node as a file declares it. `annotation` is what an export by beliefnet left there."""

    name: str
    states: Sequence[str]
    line: int
    title: str | None = None
    position: Sequence[float] | None = None
    values: Sequence[float] | None = None
    cuts: Sequence[float] | None = None
    variances: Sequence[float] | None = None
    annotation: str | None = None
    place: int | None = None  # its position in the network, where the file needs another order

    @property
    def own_title(self) -> str | None:
        return self.title if self.title and self.title != self.name else None

    def index(self, state: str, line: int) -> int:
        if state not in self.states:
            raise at(line, f"Node {self.name!r} has no state {excerpt(state)}. {suggest(state, self.states)}")
        return self.states.index(state)


@dataclass(frozen=True)
class _Numerals(Sequence[str]):
    """'0', '1', ..., which take no memory until the file is known to be within the limits."""

    size: int

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, position: Any) -> Any:
        return str(range(self.size)[position])


def numbered_states(count: str, line: int) -> Sequence[str]:
    if not (count.isdecimal() and len(count) < 10 and 0 < int(count) <= MAX_STATES):
        raise at(line, f"A node needs from 1 to {MAX_STATES:,} states, not {excerpt(count)}.")
    return _Numerals(int(count))


class Family:
    """Tables here are two-dimensional: a row for each case of the parents, the last parent fastest."""

    def __init__(self, child: Variable, parents: list[Variable], line: int) -> None:
        self.child, self.parents, self.line = child, parents, line
        self.cards = [len(parent.states) for parent in parents]
        self.rows, self.width = math.prod(self.cards), len(child.states)

    def describe(self, row: int) -> str:
        """Names a row in a message."""
        positions = np.unravel_index(row, self.cards) if self.parents else ()
        case = [
            f"{parent.name} = {parent.states[int(k)]}"
            for parent, k in zip(self.parents, positions, strict=True)
        ]
        return f"row of node {self.child.name!r}" + (f" for {', '.join(case)!r}" if case else "")

    def check_count(self, found: int, needed: int, line: int) -> None:
        if found != needed:
            raise at(
                line,
                f"The table of node {self.child.name!r} has {found:,} entries but needs {needed:,}: "
                f"{'some are missing' if found < needed else 'there are too many'}.",
            )

    def listed(self, run: Run, *, child_slowest: bool = False) -> Floats:
        """The table from all its numbers in order."""
        numbers = run.numbers()
        self.check_count(len(numbers), self.rows * self.width, run.line)
        if child_slowest:
            return self.checked(numbers.reshape(self.width, self.rows).T, run.line_of)
        return self.checked(numbers.reshape(self.rows, self.width), lambda row: run.line_of(row * self.width))

    def certain(self, outcomes: Sequence[int], line: int) -> Floats:
        """The table of a node that is a function of its parents, from its state in each row."""
        self.check_count(len(outcomes), self.rows, line)
        table = np.zeros((self.rows, self.width))
        table[np.arange(self.rows), outcomes] = 1
        return table

    def checked(
        self, table: Floats, line_of: Callable[[int], int], describe: Callable[[int], str] | None = None
    ) -> Floats:
        """The table, if each row is a distribution. Rows that were merely rounded are scaled to sum to 1."""
        describe = describe or self.describe
        if not (table.min() >= 0 and table.max() <= 1 + _ROUNDING):
            row, state = np.argwhere(~((table >= 0) & (table <= 1 + _ROUNDING)))[0].tolist()
            raise at(
                line_of(row), f"The {describe(row)} holds {table[row, state]:g}, which is not a probability."
            )
        sums = np.einsum("ij->i", table)  # several times faster than sum() on short rows
        errors = np.abs(sums - 1)
        worst = errors.max()
        if worst > (allowed := min(_ROUNDING * self.width, _MOST_ROUNDING) + 1e-9):
            row = int((errors > allowed).argmax())
            raise at(line_of(row), f"The probabilities in the {describe(row)} sum to {sums[row]:.6g}, not 1.")
        return table / sums[:, None] if worst > 1e-13 else table
