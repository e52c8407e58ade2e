"""The most probable state of all nodes together."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from beliefnet.views import wording
from beliefnet.views.blocks import Document, Facts, Table

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.inference.assignments import Assignment


def document(assignment: Assignment) -> Document:
    evidence = assignment.evidence
    label = "Probability, given the findings" if evidence else "Probability"
    columns = _columns(assignment)
    if evidence:
        columns["finding"] = [
            wording.describe(evidence[name]) if name in evidence else "" for name in assignment
        ]
    note = "These states are the most probable together; each need not be its node's most probable."
    facts = Facts({label: wording.chance(assignment.log_loss)})
    return Document("Most probable assignment", [facts, Table("", columns, note=note, brief=40)])


def record(assignment: Assignment) -> dict[str, Any]:
    return {field: getattr(assignment, field) for field in ("evidence", "probability", "log_loss", "states")}


def frame(assignment: Assignment) -> pl.DataFrame:
    import polars as pl

    return pl.DataFrame(_columns(assignment))


def _columns(assignment: Assignment) -> dict[str, list[str]]:
    return {"node": list(assignment), "state": list(assignment.values())}
