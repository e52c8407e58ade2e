"""A message in, a state out. Nothing is remembered between messages, so pages cannot disturb each other."""

import base64
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from beliefnet import views
from beliefnet.analysis.explain import explain
from beliefnet.errors import BeliefnetError, ImpossibleEvidence
from beliefnet.explorer.graph import Drawing
from beliefnet.explorer.states import Json, States, preview
from beliefnet.formats import native
from beliefnet.formats.scenarios import dump_scenarios, finding_from_json, finding_to_json, parse_scenarios
from beliefnet.formats.source import decode
from beliefnet.inference.posterior import Posterior
from beliefnet.model import Evidence, Finding, Network
from beliefnet.views.reports.explain_verdict import verdict


class Core:
    """Answers a page's questions about one network. Evidence travels as a list of [node, finding]."""

    def __init__(
        self,
        net: Network,
        evidence: Evidence | None = None,
        scenarios: Mapping[str, Evidence] | None = None,
        title: str | None = None,
    ) -> None:
        self.net = net
        self.evidence = self.checked(evidence)
        self.scenarios = self._checked_scenarios({} if scenarios is None else scenarios)
        self._title = str(title or net.name or "network")
        self._drawing = Drawing(net)
        self._states = States(net)
        self._states.of({net.names[0]: self._likeliest(net.names[0])})  # so that no click waits for kernels

    def reply(self, message: object) -> Json:
        """Plain JSON values. A refusal is {"error": reason, "clash": names of findings}."""
        try:
            return self._reply(message)
        except BeliefnetError as error:
            return {
                "error": str(error),
                "clash": error.nodes if isinstance(error, ImpossibleEvidence) else (),
            }

    def checked(self, evidence: Evidence | None) -> list[Any]:
        """Evidence as it travels, once the engine has accepted it."""
        return [
            [name, finding_to_json(finding)]
            for name, finding in Posterior(self.net, evidence).evidence.items()
        ]

    def _reply(self, message: object) -> Json:
        match message:
            case {"type": "open"}:
                start = {"title": self._title, "evidence": self.evidence, "scenarios": self.scenarios}
                return start | self._drawing.whole
            case {"type": "query", "evidence": pairs}:
                return self._states.of(evidence_from(pairs))
            case {"type": "preview", "evidence": pairs, "node": str(name), **rest}:
                return preview(self.net, evidence_from(pairs), name, rest.get("mean"))
            case {"type": "summary", "evidence": pairs}:
                said = verdict(explain(self.net, evidence_from(pairs)), quick=True)
                return {"headline": said.headline, "sentences": list(said.sentences)}
            case {"type": "neighbourhood", "node": str(name), "depth": int() | None as depth}:
                return self._drawing.around(name, depth)
            case {"type": "report", "evidence": pairs}:
                return {"text": views.to_html(explain(self.net, evidence_from(pairs)))}
            case {"type": "network", "placed": list(placed)}:
                return {"text": native.write(self._arranged(placed))[0]}
            case {"type": "write_scenarios", "scenarios": pairs}:
                return {"text": dump_scenarios(scenarios_from(pairs))}
            case {"type": "read_scenarios", "base64": str(content)}:
                return {"scenarios": self._checked_scenarios(parse_scenarios(_text(content), self.net))}
        raise BeliefnetError("The explorer does not understand this message.")

    def _likeliest(self, name: str) -> str:
        marginal = Posterior(self.net)[name]
        return marginal.states[marginal.probabilities.argmax()]

    def _checked_scenarios(self, scenarios: object) -> list[Any]:
        if not isinstance(scenarios, Mapping):
            raise BeliefnetError("Scenarios map each name to its evidence, as load_scenarios gives them.")
        checked = []
        for name, evidence in scenarios.items():
            try:
                checked.append([str(name), self.checked(evidence)])
            except BeliefnetError as error:
                raise BeliefnetError(f"Scenario {name!r}: {error}") from None
        return checked

    def _arranged(self, placed: list[Any]) -> Network:
        places = self._drawing.places | _mapping(placed)
        nodes = [replace(node, position=places[node.name]) for node in self.net]
        return Network(nodes, name=self.net.name, learned=self.net.learned)


def evidence_from(pairs: object) -> dict[str, Finding]:
    return {name: finding_from_json(finding) for name, finding in _mapping(pairs).items()}


def scenarios_from(pairs: object) -> dict[str, dict[str, Finding]]:
    return {name: evidence_from(evidence) for name, evidence in _mapping(pairs).items()}


def _mapping(pairs: object) -> dict[str, Any]:
    """Order matters, and JavaScript reorders keys that look like numbers; so mappings travel as pairs."""
    if not isinstance(pairs, list) or not all(
        isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], str) for pair in pairs
    ):
        raise BeliefnetError("Expected a list of [name, value] pairs.")
    return dict(pairs)


def _text(content: str) -> str:
    try:
        data = base64.b64decode(content)
    except ValueError:
        raise BeliefnetError("Expected a file's content in base64.") from None
    return decode(data)
