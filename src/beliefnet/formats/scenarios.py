"""Evidence files: named scenarios in beliefnet's JSON, or in BayesiaLab's scenario lines."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from beliefnet.errors import BeliefnetError, FormatError
from beliefnet.files import PathLike
from beliefnet.formats import documents
from beliefnet.formats.source import decode, excerpt, extension, naming, read_bytes, write_text
from beliefnet.model import Evidence, Finding, Likelihood, Mean, Network, Not, OneOf, Probabilities
from beliefnet.model.findings import Weights

Scenarios = dict[str, dict[str, Finding]]

_OPTIONS = {
    "one_of": (),
    "not": (),
    "likelihood": (),
    "probabilities": ("fixed",),
    "mean": ("method", "fix"),
    "change": ("method", "fix"),
}


def load_scenarios(path: PathLike, net: Network | None = None) -> Scenarios:
    """The evidence of each scenario in a file, by name and in order.

    Scenario lines do not tell the label `1` from the number 1. Given `net`, a node's label wins.
    """
    extension(path)
    with naming(path):
        return parse_scenarios(decode(read_bytes(path)), net)


def save_scenarios(scenarios: Mapping[str, Evidence], path: PathLike) -> None:
    """Write named scenarios as JSON, whole or not at all."""
    extension(path)
    with naming(path):
        write_text(path, dump_scenarios(scenarios))


def parse_scenarios(text: str, net: Network | None = None) -> Scenarios:
    text = text.removeprefix("\ufeff")
    if not text.lstrip().startswith(("{", "[")):
        from beliefnet.formats.scenario_lines import parse_lines

        return parse_lines(text, net)
    document = documents.opened(documents.parse(text), "scenarios", ["scenarios"])
    scenarios: Scenarios = {}
    for name, evidence in _checked(document["scenarios"]).items():
        scenarios[name] = {}
        for node, value in evidence.items():
            try:
                scenarios[name][node] = finding_from_json(value)
            except BeliefnetError as error:
                raise FormatError(f"Scenario {name!r}, node {node!r}: {error}") from None
    return scenarios


def dump_scenarios(scenarios: Mapping[str, Evidence]) -> str:
    written = {
        name: {node: finding_to_json(finding) for node, finding in evidence.items()}
        for name, evidence in _checked(scenarios).items()
    }
    return documents.dump(documents.header("scenarios") | {"scenarios": written}, indent=2) + "\n"


def finding_to_json(finding: Finding) -> Any:
    """A finding as plain JSON values. Options at their defaults are left out."""
    match finding:
        case OneOf() | Not():
            return {"not" if isinstance(finding, Not) else "one_of": list(map(_state, finding.states))}
        case Likelihood():
            return {"likelihood": _weights_to_json(finding.weights)}
        case Probabilities():
            return {"probabilities": _weights_to_json(finding.q)} | ({"fixed": True} if finding.fixed else {})
        case Mean():
            method = None if finding.method == "minxent" else finding.method
            parts = {"mean": finding.m, "change": finding.change, "method": method, "fix": finding.fix}
            return {key: _state(value) for key, value in parts.items() if value is not None}
    return _state(finding)


def finding_from_json(value: Any) -> Finding:
    if not isinstance(value, dict):
        return _state(value)
    kind = next((key for key in _OPTIONS if key in value), None)
    if kind is None:
        raise FormatError(
            f"A finding needs one of the fields {', '.join(_OPTIONS)}, unlike {excerpt(value)}."
        )
    given = documents.with_fields(value, f"A {kind!r} finding", [kind], _OPTIONS[kind])[kind]
    if kind in ("one_of", "not"):
        return (Not if kind == "not" else OneOf)(map(_state, given if isinstance(given, list) else [given]))
    if kind == "likelihood":
        return Likelihood(_weights_from_json(given))
    if kind == "probabilities":
        if not isinstance(fixed := value.get("fixed", False), bool):
            raise FormatError(f"'fixed' is true or false, not {excerpt(fixed)}.")
        return Probabilities(_weights_from_json(given), fixed)
    amount: dict[str, Any] = {"m" if kind == "mean" else kind: _state(given)}
    return Mean(method=value.get("method", "minxent"), fix=value.get("fix"), **amount)


def _checked(scenarios: Any) -> Mapping[str, Mapping[str, Any]]:
    def named(value: Any) -> bool:
        return isinstance(value, Mapping) and all(isinstance(key, str) for key in value)

    if not named(scenarios) or not all(map(named, scenarios.values())):
        raise FormatError("Scenarios map each scenario's name to its evidence, which maps nodes to findings.")
    return dict(scenarios)


def _state(value: Any) -> str | float:
    plain = value.item() if isinstance(value, np.generic) else value
    if isinstance(plain, str) or (isinstance(plain, int | float) and abs(plain) < 1e308):
        return plain
    raise FormatError(f"Expected a label or a finite number, not {excerpt(value)}.")


def _weights_to_json(weights: Weights) -> Any:
    if not isinstance(weights, Mapping):
        return list(weights)
    if any(isinstance(state, Real) for state in weights):  # as a JSON key, a number would become a label
        return [[_state(state), weight] for state, weight in weights.items()]
    return {_state(state): weight for state, weight in weights.items()}


def _weights_from_json(given: Any) -> Any:
    if isinstance(given, list) and given and all(isinstance(pair, list) and len(pair) == 2 for pair in given):
        given = {_state(state): weight for state, weight in given}
    if isinstance(given, dict):
        return {state: _state(weight) for state, weight in given.items()}
    return list(map(_state, given)) if isinstance(given, list) else given
