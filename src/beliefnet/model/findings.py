"""The kinds of finding. A label or a number, given as it is, is hard evidence."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, get_args

from beliefnet.errors import EvidenceError, suggest

State = str | float
Weights = tuple[float, ...] | Mapping[State, float]
Method = Literal["minxent", "binary", "shift"]
Fix = Literal["mean", "probabilities"]

_SUM_TOLERANCE = 0.011  # lets thirds be typed as 0.33


@dataclass(frozen=True, init=False)
class _States:
    states: tuple[State, ...]

    def __init__(self, *states: State | Iterable[State]) -> None:
        listed = [
            state
            for item in states
            for state in (item if isinstance(item, Iterable) and not isinstance(item, str) else [item])
        ]
        if not listed:
            raise EvidenceError(f"{type(self).__name__} needs at least one state.")
        object.__setattr__(self, "states", tuple(listed))


class OneOf(_States):
    """The node is in one of these states."""


class Not(_States):
    """The node is in none of these states."""


@dataclass(frozen=True, init=False)
class Likelihood:
    """How likely the observation is under each state, in state order or by label (others are 0)."""

    weights: Weights

    def __init__(self, weights: Iterable[float] | Mapping[Any, float]) -> None:
        object.__setattr__(self, "weights", _weights("Likelihood", weights))


@dataclass(frozen=True, init=False)
class Probabilities:
    """The node shows the distribution `q`: on entry, or always if `fixed`."""

    q: Weights
    fixed: bool

    def __init__(self, q: Iterable[float] | Mapping[Any, float], fixed: bool = False) -> None:
        if fixed not in (True, False):
            raise EvidenceError(f"fixed is True or False, not {fixed!r}.")
        weights = _weights("Probabilities", q)
        total = sum(weights.values() if isinstance(weights, Mapping) else weights)
        if abs(total - 1) > _SUM_TOLERANCE:
            raise EvidenceError(f"Probabilities must sum to 1, not {total:g}. For weights, use a likelihood.")
        object.__setattr__(self, "q", weights)
        object.__setattr__(self, "fixed", bool(fixed))


@dataclass(frozen=True)
class Mean:
    """The node's mean becomes `m`, or its current mean plus `change`.

    `method` turns the mean into a distribution. `fix` holds the mean, or that distribution, against
    later findings.
    """

    m: float | None = None
    method: Method = "minxent"
    fix: Fix | None = None
    change: float | None = None

    def __post_init__(self) -> None:
        if (self.m is None) == (self.change is None):
            raise EvidenceError("Mean takes either a target or change=, not both or neither.")
        amount = self.change if self.m is None else self.m
        if isinstance(amount, bool) or not _is_finite(amount):
            raise EvidenceError(f"A mean must be a finite number, not {amount!r}.")
        if self.method not in get_args(Method):
            raise EvidenceError(
                f"There is no method {self.method!r}. {suggest(self.method, get_args(Method))}"
            )
        if self.fix not in (None, *get_args(Fix)):
            raise EvidenceError(f"Cannot fix {self.fix!r}. {suggest(self.fix, get_args(Fix))}")


Finding = State | OneOf | Not | Likelihood | Probabilities | Mean
Evidence = Mapping[str, Finding]


def _is_finite(number: object) -> bool:
    return isinstance(number, Real) and abs(number) <= sys.float_info.max  # type: ignore[operator]


def _weights(kind: str, given: Iterable[float] | Mapping[Any, float]) -> Weights:
    if isinstance(given, set | frozenset):
        raise EvidenceError(f"{kind} needs a list or a mapping; a set has no order.")
    if hasattr(given, "keys"):  # also a pandas Series, whose labels must not be mistaken for positions
        given = dict(given)  # type: ignore[arg-type]
    numbers = list(
        given.values() if isinstance(given, Mapping) else given if isinstance(given, Iterable) else ()
    )
    if not all(_is_finite(number) and number >= 0 for number in numbers) or not any(numbers):
        raise EvidenceError(
            f"{kind} needs numbers that are finite, not negative and not all zero: {given!r}."
        )
    floats = tuple(map(float, numbers))
    return dict(zip(given, floats, strict=True)) if isinstance(given, Mapping) else floats
