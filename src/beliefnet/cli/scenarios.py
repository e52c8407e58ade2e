"""One question, asked of the findings on the command line or of each scenario in a file."""

from collections.abc import Callable, Sequence
from pathlib import Path

from beliefnet.cli.findings import parse_findings
from beliefnet.cli.options import Output
from beliefnet.errors import BeliefnetError, EvidenceError
from beliefnet.model import Finding, Network
from beliefnet.views import wording
from beliefnet.views.reports.scenarios import Scenarios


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
