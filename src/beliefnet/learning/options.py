"""Checks on the options of `learn` and `fit`."""

from collections.abc import Iterable, Set
from contextlib import suppress
from math import inf
from numbers import Integral, Real

from beliefnet.errors import BeliefnetError, suggest


def one_of(option: str, given: object, choices: tuple[str, ...]) -> str:
    if not isinstance(given, str) or given not in choices:
        raise BeliefnetError(f"There is no {option} {given!r}. {suggest(given, choices)}")
    return given


def amount(option: str, given: object, most: float = 1e12) -> float:
    with suppress(OverflowError):
        if isinstance(given, Real) and not isinstance(given, bool) and 0 <= float(given) <= most:
            return float(given)
    limit = "up" if most == inf else f"to {most:g}"
    raise BeliefnetError(f"The option {option} must be a number from 0 {limit}, not {given!r}.")


def checked_seed(given: object) -> int:
    if isinstance(given, bool) or not isinstance(given, Integral) or int(given) < 0:
        raise BeliefnetError(f"The seed must be a whole number from 0 up, not {given!r}.")
    return int(given)


def name_lists(option: str, given: object, pairs: bool) -> list[list[str]]:
    """Arcs, which are pairs of names, or tiers, which are any number of them."""

    def items(value: object, ordered: bool) -> list[object]:
        if isinstance(value, Set):  # its order changes from run to run
            return [None] if ordered else sorted(value, key=repr)
        if isinstance(value, Iterable) and not isinstance(value, str | dict):
            with suppress(TypeError):  # an array of no dimensions
                return list(value)
        return [None]

    lists = [] if given is None else [items(entry, pairs) for entry in items(given, not pairs)]
    if any((pairs and len(names) != 2) or not all(isinstance(n, str) for n in names) for names in lists):
        wanted = "(parent, child) pairs of names" if pairs else "lists of names, the earliest first"
        raise BeliefnetError(f"The option {option} takes a list of {wanted}, not {given!r}.")
    return [list(map(str, names)) for names in lists]
