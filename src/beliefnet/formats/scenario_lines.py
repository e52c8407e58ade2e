"""BayesiaLab's scenario lines: `?JNJ?:m{0.015};?KMB?:p{down:0.6;up:0.4};?PG?:up//name`."""

import re
from collections import Counter
from collections.abc import Collection

from beliefnet.errors import BeliefnetError, FormatError
from beliefnet.formats import limits
from beliefnet.formats.source import at, excerpt
from beliefnet.model import Finding, Likelihood, Mean, Network, Probabilities

_FINDING = re.compile(
    r"\s*+\?(?>(?P<node>.+?)\?\s*+:)\s*+"
    r"(?:(?P<kind>\w)\s*+\{(?P<inside>[^{}]*+)\}\s*+|(?P<state>(?>(?!//)[^;{}])++))"
    r"(?:;[\s;]*+|$|(?=//))"
)
_NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?")


def parse_lines(text: str, net: Network | None) -> dict[str, dict[str, Finding]]:
    limits.check(text.count("?") // 2 + text.count("\n"), limits.MAX_ITEMS, "lines and findings")
    scenarios: dict[str, dict[str, Finding]] = {}
    uses: Counter[str] = Counter()
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1):
        if not line or line.startswith("//"):
            continue
        try:
            given, evidence = _scenario(line, net)
        except BeliefnetError as error:
            raise at(number, str(error)) from None
        name = given = given or f"Scenario {len(scenarios) + 1}"
        while name in scenarios:
            uses[given] += 1
            name = f"{given} ({uses[given] + 1})"
        scenarios[name] = evidence
    if not scenarios:
        raise FormatError("It holds no scenario.")
    return scenarios


def _scenario(line: str, net: Network | None) -> tuple[str, dict[str, Finding]]:
    evidence: dict[str, Finding] = {}
    position = 0
    while position < len(line) and not line.startswith("//", position):
        match = _FINDING.match(line, position)
        if not match or re.search(r"\?\s*+:", match["node"] + (match["state"] or "")):
            raise FormatError(
                f"Expected a finding such as ?node?:state or ?node?:m{{0.5}}, then ';', "
                f"but found {excerpt(line[position:])}."
            )
        if (node := match["node"]) in evidence:
            raise FormatError(f"Node {node!r} has two findings in one scenario.")
        evidence[node] = _finding(match, net[node].states if net and node in net else ())
        position = match.end()
    return line[position + 2 :].strip(), evidence


def _finding(match: re.Match[str], labels: Collection[str]) -> Finding:
    kind, inside = match["kind"], match["inside"]
    if not kind:
        return _state(match["state"], labels)
    if kind == "m":
        return Mean(_number(inside))
    if kind not in "pl":
        raise FormatError(f"{kind}{{...}} is not a kind of finding. Use m{{...}}, p{{...}} or l{{...}}.")
    weights: dict[str | float, float] = {}
    for entry in filter(str.strip, inside.split(";")):
        label, colon, weight = entry.rpartition(":")
        if not colon:
            raise FormatError(f"Expected state:number, but found {excerpt(entry)}.")
        if (state := _state(label, labels)) in weights:
            raise FormatError(f"State {label.strip()!r} of node {match['node']!r} is given twice.")
        weights[state] = _number(weight)
    return Probabilities(weights, fixed=True) if kind == "p" else Likelihood(weights)


def _state(text: str, labels: Collection[str]) -> str | float:
    text = text.strip()
    return float(text) if text not in labels and _NUMBER.fullmatch(text) else text


def _number(text: str) -> float:
    if not _NUMBER.fullmatch(text.strip()):
        raise FormatError(f"Expected a number such as 0.25, but found {excerpt(text)}.")
    return float(text)
