"""The Evidence Analysis Report."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from beliefnet.analysis.measures import NOISE
from beliefnet.model import Mean, Probabilities
from beliefnet.views import wording
from beliefnet.views.blocks import Bars, Block, Document, Monitors, Table
from beliefnet.views.monitors import evidence_graph, measures, monitor, monitors
from beliefnet.views.reports import posterior as query_report
from beliefnet.views.reports.explain_verdict import verdict

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.analysis.explain import Explanation

_BARS = 12
_FEW = 2
_PAIRS_LISTED = 200
_HYPOTHESIS_COLUMNS = {
    "node": "node",
    "state": "state",
    "prior": "before",
    "posterior": "after",
    "bayes_factor": "Bayes Factor",
    "local_consistency": "Local Consistency",
}
_HYPOTHESIS_FORMATS = {"before": "%", "after": "%", "Bayes Factor": "+.2f", "Local Consistency": "+.2f"}


def document(result: Explanation) -> Document:
    post = result.posterior
    blocks: list[Block] = [verdict(result)]
    if post.evidence:
        blocks.append(measures(post))
    if len(post.evidence) > 1:
        blocks += _findings(result)
    if result.target is not None:
        blocks += _target(result, result.target)
    blocks += [replace(block, brief=min(block.brief, 4)) for block in monitors(post)]
    if post.evidence and result.hypotheses.height:
        blocks.append(_hypotheses(result))
    return Document("Evidence Analysis Report", [*blocks, evidence_graph(post)])


def record(result: Explanation) -> dict[str, Any]:
    opening, rarity = verdict(result), result.rarity
    fields = {
        "verdict": opening.headline,
        "sentences": opening.sentences,
        "sign": wording.SIGN,
        **query_report.totals(result.posterior),
        "findings": result.findings,
        "pairs": result.pairs,
        "all_pairs_tried": result.clashes.complete,
        "resolutions": result.resolutions,
        "rarity": rarity and {**rarity._asdict(), "share": rarity.share},
    }
    if result.target is not None:
        fields |= {name: getattr(result, name) for name in ("target", "target_effects", "next_to_observe")}
    return fields | {"hypotheses": result.hypotheses}


def frame(result: Explanation) -> pl.DataFrame:
    return result.hypotheses


def _columns(rows: Sequence[Any], headings: Mapping[str, str]) -> dict[str, list[Any]]:
    """The named fields of these rows under their headings, but for those that are empty throughout."""
    columns = {heading: [getattr(row, field) for row in rows] for field, heading in headings.items()}
    return {heading: cells for heading, cells in columns.items() if any(cell is not None for cell in cells)}


def _kept(result: Explanation) -> str:
    findings = result.posterior.evidence.values()
    if len(findings) < 2 or not any(isinstance(finding, Mean | Probabilities) for finding in findings):
        return ""
    return " Means and distributions keep the pull that they have here, so retracting a finding may differ."


def _findings(result: Explanation) -> Iterator[Block]:
    checks, evidence = result.checks, result.posterior.evidence
    columns: dict[str, list[Any]] = {
        "node": [check.node for check in checks],
        "finding": [wording.describe(evidence[check.node]) for check in checks],
    }
    headings = {
        "support": "support",
        "expected_state": "others point to",
        "expected_probability": "with probability",
        "expected_mean": "and mean",
    }
    yield Table(
        "Each finding against the others",
        columns | _columns(checks, headings),
        {"support": "+.2f", "with probability": "%"},
        "Support is the Information Gain that a finding adds: negative if the others speak against it."
        + _kept(result),
    )
    if len(checks) > _FEW:
        lowest = checks[:_BARS]
        title = "Support for each finding" if len(lowest) == len(checks) else "The least supported findings"
        yield Bars(
            title, [check.node for check in lowest], [round(check.support, 9) for check in lowest], "bits"
        )
    if len(checks) > _FEW and (pairs := result.clashes.pairs):
        notes = [f"The worst {_PAIRS_LISTED} of {len(pairs):,} are listed."] * (len(pairs) > _PAIRS_LISTED)
        if not result.clashes.complete:
            notes.append(
                f"Only pairs with one of the {result.clashes.searched} least supported findings were tried."
            )
        headings = {"first": "finding on", "second": "and on", "information_gain": "Information Gain"}
        yield Table(
            "Pairs that clash",
            _columns(pairs[:_PAIRS_LISTED], headings),
            {"Information Gain": "+.2f"},
            " ".join(["Each pair is taken alone.", *notes]),
            brief=5,
        )
    if result.resolving:
        yield Table(
            "States that would resolve the conflict",
            _columns(result.resolving, _HYPOTHESIS_COLUMNS),
            _HYPOTHESIS_FORMATS,
            "Their Local Consistency is above zero. Those that are both probable and strong come first.",
            brief=5,
        )


def _target(result: Explanation, target: str) -> Iterator[Block]:
    yield Monitors("Target", [monitor(result.posterior, target)])
    if effects := result.effects[:_BARS]:
        by_mean = effects[0].mean_change is not None
        yield Bars(
            f"How far each finding moves {target}",
            [effect.node for effect in effects],
            [round(100 * e.change, 6) if e.mean_change is None else e.mean_change for e in effects],
            "change in its mean" if by_mean else f"percentage points on {effects[0].state}",
            note="Each is the difference that the finding makes once all the others are known."
            + _kept(result),
        )
    if leads := [lead for lead in result.leads if lead.mutual_information > NOISE]:
        yield Table(
            f"What to observe next about {target}",
            _columns(leads, {"node": "node", "mutual_information": "bits", "share": "uncertainty removed"}),
            {"bits": ".3f", "uncertainty removed": "%"},
            brief=5,
        )


def _hypotheses(result: Explanation) -> Table:
    hidden = result.hypotheses["node"].is_in([node.name for node in result.network if node.hidden])
    ranked = result.hypotheses.sort(
        ~hidden, "bayes_factor", descending=True, nulls_last=True, maintain_order=True
    )
    return Table(
        "Every unobserved state",
        ranked.rename(_HYPOTHESIS_COLUMNS).to_dict(as_series=False),
        _HYPOTHESIS_FORMATS,
        "The Bayes Factor is how much the findings favour a state, in bits. Local Consistency adds the "
        "Information Gain: above zero, the state is consistent with the findings.",
    )
