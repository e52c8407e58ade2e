"""Findings and lists of names as they are typed in a shell.

Names and labels may hold any character, so an argument is split by looking its pieces up in the network.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from beliefnet.cli.options import Output
from beliefnet.errors import BeliefnetError, EvidenceError, suggest
from beliefnet.model import Finding, Likelihood, Mean, Network, Node, Not, OneOf, Probabilities
from beliefnet.model.findings import State
from beliefnet.views import wording
from beliefnet.views.reports.scenarios import Scenarios

Item = TypeVar("Item")

_KINDS = ("mean", "change", "probabilities", "likelihood", "not")
_OPTIONS = {"mean": ("method", "fix"), "change": ("method", "fix"), "probabilities": ("fix",)}
_SEPARATOR = re.compile(r"(?=(?::(?P<kind>\w+)|(?P<negated>!))?=(?P<value>.*))", re.DOTALL)
_TRAILING_OPTION = re.compile(r",([A-Za-z]+)(?:=([A-Za-z]*))?$")


def answer(
    net: Network,
    findings: Sequence[str],
    scenarios: Path | None,
    output: Output,
    question: Callable[[dict[str, Finding]], object],
) -> None:
    """Deliver `question(evidence)` for the findings, or for each scenario followed by the findings."""
    output.expect()
    evidence = parse_findings(net, findings)
    if scenarios is None:
        output.deliver(question(evidence))
        return
    from beliefnet.formats import load_scenarios

    results: dict[str, object] = {}
    for name, scenario in load_scenarios(scenarios, net).items():
        earlier = {node: finding for node, finding in scenario.items() if node not in evidence}
        try:
            results[name] = question(earlier | evidence)
        except EvidenceError as error:
            results[name] = error
    output.deliver(answers := Scenarios(results))
    if answers.refused:
        raise BeliefnetError(
            f"Of the scenarios, {wording.listing(map(repr, answers.refused))} got no answer."
        )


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
    """The nodes in comma-separated lists."""
    names = (
        name for text in arguments for name in _split(text, net.names, lambda piece: parse_name(net, piece))
    )
    return list(dict.fromkeys(names))


def parse_weights(net: Network, text: str) -> dict[str, float]:
    """The weights in `A:0.6,B:0.4`."""
    return _keyed(text, net.names, lambda name: parse_name(net, name))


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
        if not value or option not in _OPTIONS.get(kind, ()) or option in options:
            allowed = " and ".join(f"one {name}=" for name in _OPTIONS.get(kind, ())) or "no options"
            raise EvidenceError(f"{found[0][1:]} does not belong here: {kind}= takes {allowed}.")
        options[option] = value.lower()
    if options.get("fix") == "none":
        del options["fix"]
    if kind == "mean":
        return Mean(_number(text), **options)
    if kind == "change":
        return Mean(change=_number(text), **options)
    weights = (
        _keyed(text, node.states, lambda label: _state(node, label))
        if ":" in text
        else [_number(piece) for piece in text.split(",")]
    )
    if kind == "likelihood":
        return Likelihood(weights)
    if options.get("fix", "probabilities") != "probabilities":
        raise EvidenceError("Probabilities are held with fix=probabilities.")
    return Probabilities(weights, fixed="fix" in options)


def _states(node: Node, text: str) -> list[State]:
    states = _split(text, node.states, lambda piece: _state(node, piece))
    if (
        len(states) > 1
        and node.cuts
        and re.fullmatch(r"[-+]?[\d.]+(,\d+)+%?|[-+]?\d{1,3}(,\d{3})+\.\d+", text)
    ):
        raise EvidenceError(f"Is {text} one number or several? Type one without commas, or several as 1,+5.")
    return states


def _state(node: Node, text: str) -> State:
    """A label if there is one like it, or else a number."""
    state: State = _spelled(text, node.states)
    if state not in node.states:
        with suppress(EvidenceError):
            node.index(number := _number(text))
            return number
    return node.states[node.index(state)]


def _spelled(text: str, choices: Sequence[str]) -> str:
    def loose(name: str) -> str:
        return re.sub(r"\s", "_", name).casefold()

    alike = [] if text in choices else [choice for choice in choices if loose(choice) == loose(text)]
    return alike[0] if len(alike) == 1 else text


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
