"""What the reports on whole tables share: rows that could not be scored as they are, and lists of rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from beliefnet.views import wording
from beliefnet.views.blocks import Table

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.analysis.batches import Problems

ROW_COUNT = "Rows count from 0, under the header."


def problem_sentences(problems: Problems, row: str = "row") -> list[str]:
    sentences = list(problems.skipped)
    if missing := problems.missing_columns:
        sentences.append(f"The table has no column for {wording.listing(missing)}; summed out as gaps.")
    if problems.impossible:
        sentences.append(f"The network rules out {wording.count(problems.impossible, row)} as impossible.")
    if problems.unseen:
        sentences.append(f"An unseen label counts as a gap in {wording.count(problems.unseen, row)}.")
    return sentences


def problem_table(problems: Problems, title: str = "The first flagged rows") -> Table:
    return Table(title, row_columns(problems.examples, {"problem": "problem"}), note=ROW_COUNT, brief=5)


def problem_record(problems: Problems) -> dict[str, Any]:
    return {
        "rows": problems.rows,
        "impossible_rows": problems.impossible,
        "rows_with_unseen_labels": problems.unseen,
        "missing_columns": problems.missing_columns,
        "skipped": problems.skipped,
    }


def row_columns(rows: pl.DataFrame, headings: Mapping[str, str]) -> dict[str, list[Any]]:
    """The row's number and first label, then the columns in `headings`. Labels come before all of those."""
    labels = rows.columns[: min(2, *map(rows.columns.index, headings))]
    shown = {name: rows[name] for name in labels} | {text: rows[name] for name, text in headings.items()}
    return {heading: column.to_list() for heading, column in shown.items()}
