"""The Evidence Analysis Report."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from beliefnet.analysis.measures import NOISE
from beliefnet.model import Mean, Probabilities
from beliefnet.views import wording
from beliefnet.views.blocks import Bars, Block, Document, Monitors, Table, columns_of
from beliefnet.views.monitors import evidence_graph, measures, monitor, monitors
from beliefnet.views.reports import posterior as query_report
from beliefnet.views.reports.explain_verdict import verdict

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.analysis.explain import Explanation

_BARS = 12
_FEW = 2
_PAIRS_LISTED = 200
_CHECK_COLUMNS = {
    "node": "node",
    "finding": "finding",
    "support": "support",
    "expected_state": "others point to",
    "expected_probability": "with probability",
    "expected_mean": "and mean",
}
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
    targets = [] if result.target is None else [result.target]
    blocks += [Monitors("Target", [monitor(post, target)]) for target in targets]
    for block in monitors(post):
        others = [one for one in block.monitors if one.name != result.target]
        blocks.append(replace(block, monitors=others, brief=min(block.brief, 4)))
    blocks += [*_charts(result), evidence_graph(post, *targets)]
    blocks += [table for table in _tables(result) if table.rows]
    return Document("Evidence Analysis Report", blocks)


def record(result: Explanation) -> dict[str, Any]:
    opening, rarity = verdict(result), result.rarity
    fields = {
        "verdict": opening.headline,
        "sentences": opening.sentences,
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


def _kept(result: Explanation) -> str:
    findings = result.posterior.evidence.values()
    if len(findings) < 2 or not any(isinstance(finding, Mean | Probabilities) for finding in findings):
        return ""
    return (
        " Means and distributions are not solved again here, so retracting a finding can give other figures."
    )


def _charts(result: Explanation) -> Iterator[Bars]:
    if len(checks := result.checks) > _FEW:
        title = "Support for each finding" if len(checks) <= _BARS else "The least supported findings"
        supports = {check.node: round(check.support, 9) for check in checks[:_BARS]}
        note = "Negative support means that the others speak against it."
        yield Bars(title, list(supports), list(supports.values()), "bits", note=note)
    if effects := result.effects[:_BARS]:
        by_mean = effects[0].mean_change is not None
        yield Bars(
            f"How far each finding moves {result.target}",
            [effect.node for effect in effects],
            [round(100 * e.change, 6) if e.mean_change is None else e.mean_change for e in effects],
            "change in its mean" if by_mean else f"percentage points on {effects[0].state}",
            note="Each is the difference that the finding makes once all the others are known."
            + _kept(result),
        )


def _tables(result: Explanation) -> Iterator[Table]:
    evidence = result.posterior.evidence
    if len(evidence) > 1:
        rows = [
            check._asdict() | {"finding": wording.describe(evidence[check.node])} for check in result.checks
        ]
        yield Table(
            "Each finding against the others",
            columns_of(rows, _CHECK_COLUMNS),
            {"support": "+.2f", "with probability": "%"},
            "Support is the Information Gain that a finding adds: negative if the others speak against it."
            + _kept(result),
        )
    if len(evidence) > _FEW:
        yield _pairs(result)
    if wording.tone_of(result.information_gain) == "conflict":
        yield Table(
            "States that would resolve the conflict",
            columns_of(result.resolving, _HYPOTHESIS_COLUMNS),
            _HYPOTHESIS_FORMATS,
            "Their Local Consistency is above zero. Those that are both probable and strong come first.",
            brief=5,
        )
    leads = [lead for lead in result.leads if lead.mutual_information > NOISE]
    yield Table(
        f"What to observe next about {result.target}",
        columns_of(leads, {"node": "node", "mutual_information": "bits", "share": "uncertainty removed"}),
        {"bits": ".3f", "uncertainty removed": "%"},
        brief=5,
    )
    if evidence:
        yield _hypotheses(result)


def _pairs(result: Explanation) -> Table:
    clashes, notes = result.clashes, ["Each pair is taken alone."]
    pairs = [pair for pair in clashes.pairs if wording.tone_of(pair.information_gain) == "conflict"]
    if len(pairs) > _PAIRS_LISTED:
        notes.append(f"The worst {_PAIRS_LISTED} of {len(pairs):,} are listed.")
    if not clashes.complete:
        notes.append(f"Only pairs with one of the {clashes.searched} least supported findings were tried.")
    headings = {"first": "finding on", "second": "and on", "information_gain": "Information Gain"}
    columns = columns_of(pairs[:_PAIRS_LISTED], headings)
    return Table("Pairs that clash", columns, {"Information Gain": "+.2f"}, " ".join(notes), brief=5)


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
