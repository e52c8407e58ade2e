"""What `score` or `predict` found in a whole table."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from beliefnet.errors import BeliefnetError
from beliefnet.views import wording
from beliefnet.views.blocks import Block, Document, Facts, Table, Verdict
from beliefnet.views.problems import problem_record, problem_sentences, problem_table

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.analysis.rowwise import RowSummary

_SHOWN_ROWS = 1000
_NAMED_COLUMNS = 10


def document(result: RowSummary) -> Document:
    problems, rows = result.problems, result.frame.head(_SHOWN_ROWS)
    sentences, figures = problem_sentences(problems), result.figures
    facts, headline = {}, f"Answered for {wording.count(problems.rows - problems.impossible, 'row')}"
    if "mean_log_loss" in figures:
        facts = {
            "mean log-loss": wording.bits(figures["mean_log_loss"]),
            "mean Information Gain": wording.bits(figures["mean_information_gain"], signed=True),
            "rows in conflict (negative gain)": wording.percent(figures["conflict_share"]),
        }
    for name, right in list(figures.get("accuracy", {}).items())[:_NAMED_COLUMNS]:
        by_prior = wording.percent(figures["accuracy_of_commonest"][name])
        facts[name] = f"right in {wording.percent(right)} of known cells (its commonest state: {by_prior})"
    if (filled := figures.get("filled")) is not None:
        headline = (
            f"Filled {wording.count(sum(filled.values()), 'gap')} in {wording.count(problems.rows, 'row')}"
        )
        most = sorted(filled, key=filled.get, reverse=True)[:_NAMED_COLUMNS]
        facts = {name: wording.count(filled[name], "gap") for name in most if filled[name]}
    formats = {name: "%" for name in rows.columns if name.startswith("P(")}
    formats |= {"log_loss": ",.2f", "straw_log_loss": ",.2f", "information_gain": "+,.2f"}
    columns: dict[str, Any] = {column.name: column for column in rows if column.count()}
    blocks: list[Block] = [
        Verdict(headline, sentences, "caution" if sentences else "neutral"),
        Facts(facts),
        problem_table(problems),
        Table("Rows" if len(rows) == problems.rows else "The first rows", columns, formats),
    ]
    return Document(result.title, blocks)


def record(result: RowSummary) -> dict[str, Any]:
    answers = {"answers": result.frame} if len(result.frame) == result.problems.rows else {}
    return problem_record(result.problems) | result.figures | answers


def frame(result: RowSummary) -> pl.DataFrame:
    if len(result.frame) < result.problems.rows:
        raise BeliefnetError("The rows went to their file, and this is only their summary.")
    return result.frame
