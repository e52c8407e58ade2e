"""Every error that a user can cause, and the wording they share."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType


class BeliefnetError(Exception):
    """Base of every error that a user can cause."""


class ModelError(BeliefnetError):
    """The nodes given do not make a valid network."""


class EvidenceError(BeliefnetError):
    """A finding cannot be entered, or a node or state does not exist."""


class ImpossibleEvidence(EvidenceError):
    """The findings on `nodes` cannot hold together, though they can without any one of them."""

    def __init__(self, message: str, nodes: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.nodes = tuple(nodes)


class DataError(BeliefnetError):
    """A table cannot be read or used as asked."""


class FormatError(BeliefnetError):
    """A network or scenario file cannot be read or written."""


class TooComplex(BeliefnetError):
    """An exact answer would need more memory than the budget allows."""


def suggest(wanted: object, valid: Iterable[str]) -> str:
    """A sentence that names the valid choices nearest to `wanted`."""
    choices = list(valid)
    if len(choices) <= 8:
        return f"Choose from {', '.join(map(repr, choices))}."
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(str(wanted).casefold(), by_folded, n=3, cutoff=0)
    return f"The nearest are {', '.join(repr(by_folded[match]) for match in nearest)}."


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that needs an optional extra, or say which extra to install."""
    try:
        return import_module(module)
    except ImportError as error:
        raise BeliefnetError(
            f"This needs the '{extra}' extra. In beliefnet's folder, run: pip install \".[{extra}]\""
        ) from error
