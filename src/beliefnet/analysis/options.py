"""Checks on the options that several verbs share."""

from collections.abc import Iterable
from numbers import Integral
from pathlib import Path

from beliefnet.errors import BeliefnetError
from beliefnet.model import Network


def require_network(net: object) -> None:
    if not isinstance(net, Network):
        advice = " Open a file with load() first." if isinstance(net, str | Path) else ""
        raise BeliefnetError(f"The first argument must be a Network, not {type(net).__name__}.{advice}")


def require_flag(option: str, given: object) -> None:
    if not isinstance(given, bool):
        raise BeliefnetError(f"The option {option} must be True or False, not {given!r}.")


def require_whole(option: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or value < least:
        raise BeliefnetError(f"{option} must be a whole number of at least {least}, not {value!r}.")


def require_data(verb: str, data: object, options: Iterable[str]) -> None:
    """A verb's other keywords say how to read `data`, so without any they are mistakes."""
    if data is None and (names := ", ".join(options)):
        raise BeliefnetError(f"{names}: not an option of {verb}, unless for reading data=.")
