"""The most probable state of all nodes together."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from beliefnet.views import wording
from beliefnet.views.blocks import Document, Facts, Table

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.inference.assignments import Assignment


def document(assignment: Assignment) -> Document:
    note = "These states are the most probable together; each need not be its node's most probable."
    return Document(
        "Most probable assignment",
        [
            Facts({"Probability, given the findings": wording.number(assignment.probability)}),
            Table("", _columns(assignment), note=note, brief=40),
        ],
    )


def record(assignment: Assignment) -> dict[str, Any]:
    return {"probability": assignment.probability, "states": dict(assignment)}


def frame(assignment: Assignment) -> pl.DataFrame:
    import polars as pl

    return pl.DataFrame(_columns(assignment))


def _columns(assignment: Assignment) -> dict[str, list[str]]:
    return {"node": list(assignment), "state": list(assignment.values())}
