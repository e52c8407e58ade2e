"""Findings and lists of names as they are typed in a shell.

Names and labels may hold any character, so an argument is split by looking its pieces up in the network.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, TypeVar

from beliefnet.errors import EvidenceError, suggest
from beliefnet.model import Finding, Likelihood, Mean, Network, Node, Not, OneOf, Probabilities
from beliefnet.model.findings import State

Item = TypeVar("Item")

_KINDS = ("mean", "change", "probabilities", "likelihood", "not")
_MEAN_OPTIONS = {"method": "shift", "fix": "mean"}  # with an example of each
_OPTIONS = {"mean": _MEAN_OPTIONS, "change": _MEAN_OPTIONS, "probabilities": {"fix": "probabilities"}}
_SEPARATOR = re.compile(r"(?=(?::(?P<kind>\w+)|(?P<negated>!))?=(?P<value>.*))", re.DOTALL)
_TRAILING_OPTION = re.compile(r",([A-Za-z]+)(?:=([A-Za-z]*))?$")


def parse_findings(net: Network, arguments: Iterable[str]) -> dict[str, Finding]:
    evidence: dict[str, Finding] = {}
    for argument in arguments:
        name, finding = _parse(net, argument)
        if name in evidence:
            raise EvidenceError(
                f"There are two findings on {name!r}. For either of two states, type NODE=a,b."
            )
        evidence[name] = finding
    return evidence


def parse_name(net: Network, text: str) -> str:
    """The node that `text` names. Case, and _ for a space, may differ if only one node fits."""
    return text if text in net else net[_spelled(text, net.names)].name


def parse_names(net: Network, arguments: Iterable[str]) -> list[str]:
    """The nodes in comma-separated lists, in which * stands for any text."""
    groups = (group for text in arguments for group in _split(text, net.names, partial(_matching, net)))
    return list(dict.fromkeys(name for group in groups for name in group))


def parse_weights(net: Network, text: str) -> dict[str, float]:
    """The weights in `A:0.6,B:0.4`."""
    return _keyed(text, net.names, partial(parse_name, net))


def parse_points(net: Network, text: str) -> dict[str, dict[State, float]]:
    """The points in `A=yes:2,B=no:1`."""

    def state_of_node(piece: str) -> tuple[str, State]:
        name, finding = _parse(net, piece)
        if not isinstance(finding, str | float):
            raise EvidenceError(f"Give points to one state at a time, as NODE=STATE:2, not to {piece}.")
        return name, finding

    points: dict[str, dict[State, float]] = {}
    spellings = [node.name + state for node in net for state in node.states]
    for (name, state), amount in _keyed(text, spellings, state_of_node).items():
        points.setdefault(name, {})[state] = amount
    return points


def parse_state(node: Node, text: str) -> State:
    """A label if there is one like it, or else a number."""
    state: State = _spelled(text, node.states)
    if state not in node.states:
        with suppress(EvidenceError):
            node.index(number := _number(text))
            return number
    return node.states[node.index(state)]


def _matching(net: Network, text: str) -> list[str]:
    """A pattern matches no hidden node."""
    if "*" not in text or text in net:
        return [parse_name(net, text)]
    pattern = _loose(text).translate({ord("["): "[[]", ord("?"): "[?]"})
    if found := [node.name for node in net if fnmatchcase(_loose(node.name), pattern) and not node.hidden]:
        return found
    raise EvidenceError(f"No node's name matches {text}.")


def _parse(net: Network, argument: str) -> tuple[str, Finding]:
    readings, unknown, refusals = [], [], []
    for found in _SEPARATOR.finditer(argument):
        try:
            node = net[parse_name(net, argument[: found.start()])]
        except EvidenceError as error:
            unknown.append(error)
            continue
        try:
            kind = "not" if found["negated"] else found["kind"]
            readings.append((node.name, _finding(node, kind, found["value"])))
        except EvidenceError as error:
            refusals.append(EvidenceError(f"In {argument}: {error}"))
    if len(readings) > 1:
        nodes = " or ".join(repr(name) for name, _ in readings)
        raise EvidenceError(f"{argument} could be a finding on {nodes}. Give it in a scenario file.")
    if readings:
        return readings[0]
    if refusals or unknown:
        raise (refusals or unknown)[0]
    raise EvidenceError(f"{argument!r} is not a finding. Type NODE=STATE, or for example NODE:mean=0.5.")


def _finding(node: Node, kind: str | None, text: str) -> Finding:
    if kind is None:
        states = _states(node, text)
        return states[0] if len(states) == 1 else OneOf(states)
    if kind not in _KINDS:
        raise EvidenceError(f"There is no kind of finding {kind!r}. {suggest(kind, _KINDS)}")
    if kind == "not":
        return Not(_states(node, text))
    options: dict[str, Any] = {}
    while found := _TRAILING_OPTION.search(text):
        option, value = found.groups()
        if value is None and option in node.states:
            break
        text = text[: found.start()]
        if not value or option not in _OPTIONS.get(kind, {}) or option in options:
            examples = _OPTIONS.get(kind, {}).items()
            allowed = (
                " and ".join(f"one {name}= (as in {name}={like})" for name, like in examples) or "no options"
            )
            raise EvidenceError(f"{found[0][1:]} does not belong here: {kind}= takes {allowed}.")
        options[option] = value.lower()
    if options.get("fix") == "none":
        del options["fix"]
    if kind == "mean":
        return Mean(_number(text), **options)
    if kind == "change":
        return Mean(change=_number(text), **options)
    weights = (
        _keyed(text, node.states, partial(parse_state, node))
        if ":" in text
        else [_number(piece) for piece in text.split(",")]
    )
    if kind == "likelihood":
        return Likelihood(weights)
    if options.get("fix", "probabilities") != "probabilities":
        raise EvidenceError("Probabilities are held with fix=probabilities.")
    return Probabilities(weights, fixed="fix" in options)


def _states(node: Node, text: str) -> list[State]:
    states = _split(text, node.states, partial(parse_state, node))
    if (
        len(states) > 1
        and node.cuts
        and re.fullmatch(r"[-+]?[\d.]+(,\d+)+%?|[-+]?\d{1,3}(,\d{3})+\.\d+", text)
    ):
        raise EvidenceError(f"Is {text} one number or several? Type one without commas, or several as 1,+5.")
    return states


def _spelled(text: str, choices: Sequence[str]) -> str:
    alike = [] if text in choices else [choice for choice in choices if _loose(choice) == _loose(text)]
    return alike[0] if len(alike) == 1 else text


def _loose(name: str) -> str:
    return re.sub(r"\s", "_", name).casefold()


def _number(text: str) -> float:
    with suppress(ValueError):
        value = float(text[:-1] + "e-2" if text.endswith("%") else text)
        if math.isfinite(value):
            return value
    hint = " Type a decimal point, and no thousands separator." if re.fullmatch(r"[-+\d,.]+", text) else ""
    raise EvidenceError(f"{text!r} is not a number.{hint}")


def _keyed(text: str, names: Sequence[str], read_key: Callable[[str], Item]) -> dict[Item, float]:
    def pair(piece: str) -> tuple[Item, float]:
        key, colon, weight = piece.rpartition(":")
        if not colon:
            raise EvidenceError(f"{piece!r} has no weight. Type it as {piece}:0.5.")
        return read_key(key), _number(weight)

    pairs = _split(text, names, pair)
    if len(weights := dict(pairs)) < len(pairs):
        raise EvidenceError(f"{text} gives two weights to the same thing.")
    return weights


def _split(text: str, names: Sequence[str], read: Callable[[str], Item]) -> list[Item]:
    """The items of a comma-separated list whose `names` may hold commas themselves. The longest wins."""
    longest = 1 + max(name.count(",") for name in names)
    pieces, items = text.split(","), []
    while pieces:
        for length in range(min(len(pieces), longest), 1, -1):
            with suppress(EvidenceError):
                items.append(read(",".join(pieces[:length])))
                break
        else:
            length = 1
            items.append(read(pieces[0]))
        del pieces[:length]
    return items
