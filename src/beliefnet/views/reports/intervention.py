"""What forcing some nodes does to the others."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from beliefnet.model import Evidence
from beliefnet.views import wording
from beliefnet.views.blocks import Document, Monitor, Monitors, Verdict
from beliefnet.views.monitors import graph_around, monitor, movement
from beliefnet.views.reports import posterior

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.inference.posterior import Posterior

_MEANING = (
    "Arcs into the forced nodes are cut, so only their descendants can move. "
    "This is a causal effect only if the arcs are causes, which learned arcs need not be."
)


@dataclass(frozen=True)
class Intervention:
    """The marginals of a network, and of the network in which `forced` was imposed."""

    forced: Evidence
    before: Posterior
    after: Posterior


def document(result: Intervention) -> Document:
    shown = {name: _monitor(result, name) for name in result.after.nodes}
    moved = {name: movement(result.before[name].probabilities, result.after[name]) for name in shown}
    others = [name for name in shown if moved[name] and name not in result.forced]
    others.sort(key=lambda name: -abs(moved[name]))
    headline = f"Forcing {wording.listing(result.forced)} moves {wording.count(len(others), 'other node')}"
    return Document(
        "Intervention",
        [
            Verdict(headline, [_MEANING]),
            Monitors("Forced", [shown[name] for name in result.forced]),
            Monitors("Moved most", [shown[name] for name in others], brief=6),
            graph_around(result.after.network, [*result.forced, *others], moved, result.forced),
        ],
    )


def record(result: Intervention) -> dict[str, Any]:
    before, after = (posterior.record(each)["nodes"] for each in (result.before, result.after))
    return {"forced": result.forced, "before": before, "after": after}


def frame(result: Intervention) -> pl.DataFrame:
    after = result.after.to_frame()
    before = result.before.to_frame()["posterior"]
    return after.select("node", "state", before=before, after="posterior")


def _monitor(result: Intervention, name: str) -> Monitor:
    before = result.before[name]
    finding = wording.describe(result.forced[name]) if name in result.forced else ""
    was = before.probabilities.tolist()
    return replace(monitor(result.after, name), before=was, mean_before=before.mean, finding=finding)
