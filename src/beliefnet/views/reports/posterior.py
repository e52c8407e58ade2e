"""The answer to a query."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from beliefnet.views import wording
from beliefnet.views.blocks import Block, Document, Verdict
from beliefnet.views.monitors import evidence_graph, measures, monitors

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.inference.marginal import Marginal
    from beliefnet.inference.posterior import Posterior

_FINDINGS_NAMED = 6


def document(posterior: Posterior) -> Document:
    return Document(title(posterior), [*opening(posterior), *monitors(posterior), evidence_graph(posterior)])


def title(posterior: Posterior) -> str:
    return "What follows from the findings" if posterior.evidence else "Before any findings"


def opening(posterior: Posterior) -> list[Block]:
    return [verdict(posterior), measures(posterior)] if posterior.evidence else []


def verdict(posterior: Posterior) -> Verdict:
    findings = [f"{name} {wording.describe(finding)}" for name, finding in posterior.evidence.items()]
    if len(findings) == 1:
        return Verdict(f"One finding: {findings[0]}", [wording.ALONE])
    if len(findings) > _FINDINGS_NAMED:
        findings[_FINDINGS_NAMED - 1 :] = [f"and {len(findings) - _FINDINGS_NAMED + 1:,} more"]
    gain, sentences = posterior.information_gain, [f"Findings: {'; '.join(findings)}.", wording.SIGN]
    return Verdict(wording.headline(gain), sentences, wording.tone_of(gain))


def totals(posterior: Posterior) -> dict[str, Any]:
    fields = ("evidence", "probability", "log_loss", "straw_log_loss", "information_gain", "likelihoods")
    return {field: getattr(posterior, field) for field in fields} | {"sign": wording.SIGN}


def record(posterior: Posterior) -> dict[str, Any]:
    return totals(posterior) | {"nodes": {name: _node(posterior[name]) for name in posterior.nodes}}


def frame(posterior: Posterior) -> pl.DataFrame:
    return posterior.to_frame()


def _node(marginal: Marginal) -> dict[str, Any]:
    fields = ["states", "probabilities", "prior"]
    if marginal.mean is not None:
        fields += ["mean", "std", "prior_mean", "prior_std", "change"]
    return {field: getattr(marginal, field) for field in fields}
