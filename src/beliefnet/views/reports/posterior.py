"""The answer to a query."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from beliefnet.views import wording
from beliefnet.views.blocks import Block, Document, Verdict
from beliefnet.views.monitors import evidence_graph, measures, monitors

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.inference.posterior import Marginal, Posterior

_HEADLINES = {
    "conflict": "The findings conflict",
    "consistent": "The findings are consistent",
    "neutral": "The findings neither agree nor conflict",
}


def document(posterior: Posterior) -> Document:
    blocks: list[Block] = [verdict(posterior), measures(posterior)] if posterior.evidence else []
    blocks += [*monitors(posterior), evidence_graph(posterior)]
    return Document("Query" if posterior.evidence else "Query with no findings", blocks)


def verdict(posterior: Posterior) -> Verdict:
    if len(posterior.evidence) == 1:
        [(name, finding)] = posterior.evidence.items()
        return Verdict(f"One finding: {name} {wording.describe(finding)}")
    tone = wording.tone_of(posterior.information_gain)
    return Verdict(_HEADLINES[tone], [wording.SIGN], tone)


def record(posterior: Posterior) -> dict[str, Any]:
    return {
        "evidence": posterior.evidence,
        "probability": posterior.probability,
        "log_loss": posterior.log_loss,
        "straw_log_loss": posterior.straw_log_loss,
        "information_gain": posterior.information_gain,
        "likelihoods": posterior.likelihoods,
        "nodes": {name: _node(posterior[name]) for name in posterior.nodes},
    }


def frame(posterior: Posterior) -> pl.DataFrame:
    return posterior.to_frame()


def _node(marginal: Marginal) -> dict[str, Any]:
    fields = ["states", "probabilities", "prior"]
    if marginal.mean is not None:
        fields += ["mean", "std", "prior_mean", "prior_std", "change"]
    return {field: getattr(marginal, field) for field in fields}
