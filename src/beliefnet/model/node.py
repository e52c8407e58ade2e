"""One variable and its table of probabilities."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import partial
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from beliefnet.errors import EvidenceError, ModelError, suggest
from beliefnet.model.arrays import Floats
from beliefnet.model.column import Column

MAX_STATES = 32_767
_ROW_SUM_TOLERANCE = 1e-6


@dataclass(frozen=True, slots=True, init=False, eq=False, repr=False)
class Node:
    """A variable with text `states` and a `table` that has an axis for each parent, then its own.

    `values` gives each state a number and `variances` the spread around it. `cuts` separate bins that are
    closed on the right. A `hidden` node has no column in the data.
    """

    name: str
    states: tuple[str, ...]
    table: Floats
    parents: tuple[str, ...]
    values: tuple[float, ...] | None
    cuts: tuple[float, ...] | None
    hidden: bool
    variances: tuple[float, ...] | None
    title: str | None
    position: tuple[float, ...] | None
    column: Column | None

    def __init__(
        self,
        name: str,
        states: Iterable[str],
        table: ArrayLike,
        parents: Iterable[str] = (),
        values: ArrayLike | None = None,
        cuts: ArrayLike | None = None,
        hidden: bool = False,
        *,
        variances: ArrayLike | None = None,
        title: str | None = None,
        position: ArrayLike | None = None,
        column: Column | None = None,
    ) -> None:
        if not isinstance(name, str) or not name:
            raise ModelError(f"A node's name must be text that is not empty, not {name!r}.")
        states, parents = _labels(name, "states", states), _labels(name, "parents", parents)
        if hidden not in (True, False):
            raise ModelError(f"hidden is True or False, not {hidden!r}.")
        if not 1 <= len(states) <= MAX_STATES:
            raise ModelError(f"Node {name!r} needs from 1 to {MAX_STATES:,} states, not {len(states):,}.")
        checked = {
            "name": str(name),
            "states": states,
            "table": _table(name, table, len(parents), len(states)),
            "parents": parents,
            "values": _numbers(name, "values", values, len(states)),
            "cuts": _numbers(name, "cuts", cuts, len(states) - 1),
            "hidden": bool(hidden),
            "variances": _numbers(name, "variances", variances, len(states)),
            "title": title,
            "position": _numbers(name, "coordinates", position, 2),
            "column": column,
        }
        for field, value in checked.items():
            object.__setattr__(self, field, value)
        if self.cuts and any(low >= high for low, high in pairwise(self.cuts)):
            raise ModelError(f"The cuts of node {name!r} must rise.")
        if self.variances and (self.values is None or min(self.variances) < 0):
            raise ModelError(f"The variances of node {name!r} need values, and cannot be negative.")

    def index(self, state: object) -> int:
        """The position of the state with this label, or of the bin or state that holds this number."""
        if isinstance(state, bool | np.bool_):
            spelled = [label for label in self.states if label.lower() == str(state).lower()]
            return self.index(spelled[0] if spelled else int(state))
        if isinstance(state, str):
            if state in self.states:
                return self.states.index(state)
            if self.column and (alias := dict(self.column.aliases).get(state)) in self.states:
                return self.states.index(alias)
        elif isinstance(state, Real) and state == state:  # not NaN
            if self.cuts is not None:
                return bisect_left(self.cuts, state)
            spellings: tuple[Sequence[float | str], ...] = (self.values or (), self.states)
            for numbers in spellings:
                for position, number in enumerate(numbers):
                    with suppress(ValueError, OverflowError):
                        if math.isclose(float(number), state, rel_tol=1e-12):
                            return position
        raise EvidenceError(f"Node {self.name!r} has no state {state!r}. {suggest(state, self.states)}")

    def _content(self) -> list[Any]:
        return [getattr(self, field.name) for field in fields(self) if field.name != "table"]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Node)
            and self._content() == other._content()
            and np.array_equal(self.table, other.table)
        )

    def __hash__(self) -> int:
        return hash((self.name, self.states, self.parents))

    def __reduce__(self) -> tuple[Any, ...]:
        """Built anew when unpickled, so that the table is read-only again."""
        return partial(Node, **{field.name: getattr(self, field.name) for field in fields(self)}), ()

    def __repr__(self) -> str:
        return f"Node({self.name!r}, states={self.states}, parents={self.parents})"


def _labels(node: str, what: str, given: Iterable[str]) -> tuple[str, ...]:
    labels = (
        tuple(given)
        if isinstance(given, Iterable) and not isinstance(given, str | set | frozenset)
        else (None,)
    )
    if not all(isinstance(label, str) for label in labels):
        raise ModelError(f"The {what} of node {node!r} must be a list of text labels, not {given!r}.")
    if len(set(labels)) < len(labels):
        repeated = Counter(labels).most_common(1)[0][0]
        raise ModelError(f"Node {node!r} has {repeated!r} twice among its {what}.")
    return tuple(map(str, labels))


def _floats(node: str, what: str, given: ArrayLike) -> Floats:
    try:
        return np.array(given, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ModelError(f"The {what} of node {node!r} must be a regular array of numbers.") from error


def _numbers(node: str, what: str, given: ArrayLike | None, count: int) -> tuple[float, ...] | None:
    if given is None:
        return None
    array = _floats(node, what, given)
    numbers: Sequence[float] = array.ravel().tolist()
    if array.shape != (count,) or not all(map(math.isfinite, numbers)):
        raise ModelError(f"Node {node!r} needs {count} finite {what}, not {given!r}.")
    return tuple(numbers)


def _table(node: str, given: ArrayLike, parents: int, states: int) -> Floats:
    table = _floats(node, "table", given)
    if table.ndim != parents + 1 or table.shape[-1] != states or not table.size:
        raise ModelError(
            f"The table of node {node!r} has shape {table.shape}. It needs an axis for each of its "
            f"{parents} parents, then one for its {states} states."
        )
    if not (table.min() >= 0 and table.max() <= 1 + _ROW_SUM_TOLERANCE):
        raise ModelError(f"The table of node {node!r} holds a number that is not a probability.")
    sums = table.sum(axis=-1, keepdims=True)
    errors = np.abs(sums - 1)
    worst = errors.max()
    if worst > _ROW_SUM_TOLERANCE:
        raise ModelError(
            f"A row in the table of node {node!r} sums to {sums.flat[errors.argmax()]:.7g}, not 1."
        )
    if worst > 1e-13:  # rows that are right to the last digits stay as they are, so saving changes nothing
        table /= sums
    return np.frombuffer(table.tobytes()).reshape(table.shape)
