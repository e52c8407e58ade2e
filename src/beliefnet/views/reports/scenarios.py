"""The same question asked of several named scenarios."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from beliefnet.errors import BeliefnetError
from beliefnet.views import wording
from beliefnet.views.blocks import Block, Document, Heading, Table, Verdict
from beliefnet.views.reports import report_for

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Scenarios:
    """Each scenario's result, or the error that refused it."""

    results: dict[str, Any]

    @property
    def refused(self) -> list[str]:
        return [name for name, result in self.results.items() if isinstance(result, BeliefnetError)]


def document(scenarios: Scenarios) -> Document:
    results = scenarios.results
    blocks: list[Block] = []
    gains = [getattr(result, "information_gain", None) for result in results.values()]
    if any(gain is not None for gain in gains):
        columns: dict[str, list[Any]] = {
            "scenario": list(results),
            "Information Gain": gains,
            "verdict": ["refused" if gain is None else wording.tone_of(gain) for gain in gains],
        }
        blocks.append(Table("Overview", columns, {"Information Gain": "+.2f"}, wording.SIGN, len(results)))
    for name, result in results.items():
        blocks.append(Heading(name))
        if isinstance(result, BeliefnetError):
            blocks.append(Verdict("This scenario was refused", [str(result)], "caution"))
        else:
            blocks += report_for(result).document(result).blocks
    return Document(wording.count(len(results), "scenario"), blocks)


def record(scenarios: Scenarios) -> dict[str, Any]:
    return {
        name: {"error": str(result)}
        if isinstance(result, BeliefnetError)
        else report_for(result).record(result)
        for name, result in scenarios.results.items()
    }


def frame(scenarios: Scenarios) -> pl.DataFrame:
    import polars as pl

    parts = [
        pl.DataFrame({"error": [str(result)]})
        if isinstance(result, BeliefnetError)
        else report_for(result).frame(result)
        for result in scenarios.results.values()
    ]
    heading = "scenario"
    while any(heading in part.columns for part in parts):  # a joint distribution has a column for each node
        heading += " name"
    named = (
        part.select(pl.lit(name).alias(heading), pl.all())
        for name, part in zip(scenarios.results, parts, strict=True)
    )
    return pl.concat(named, how="diagonal_relaxed")
