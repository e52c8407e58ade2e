"""The review sheet of cells that are probably wrong."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import polars as pl

from beliefnet.views import wording
from beliefnet.views.blocks import Document, Table, Verdict
from beliefnet.views.problems import ROW_COUNT, problem_record, problem_sentences, row_columns

if TYPE_CHECKING:
    from beliefnet.analysis.audit import Review

_SHOWN = 1000
_HEADINGS = {name: name for name in ("column", "value", "expected", "probability", "why")}


def document(result: Review) -> Document:
    sheet, cells = result.sheet, wording.count(result.cells, "cell")
    problems = problem_sentences(result.problems)
    if sheet.is_empty():
        return Document(
            "Audit",
            [Verdict(f"None of {cells} looks wrong", problems, "caution" if problems else "consistent")],
        )
    more = f" Another {doubtful:,} may be." if (doubtful := result.suspects - result.likely) else ""
    sentences = [
        f"That is if {100 * result.error_rate:g}% of all cells are wrong.{more}",
        "A true but rare case looks like an error, so check each against its source.",
    ]
    if result.suspects > sheet["times"].sum():
        sentences.append(f"The sheet stops at {len(sheet):,} lines.")
    if result.refitted:
        sentences.append("Each row was judged by the other rows, without their doubtful cells.")
    headline = f"{result.likely:,} of {cells} {'is' if result.likely == 1 else 'are'} probably wrong"
    verdict = Verdict(headline, [*sentences, *problems], "caution")
    return Document("Audit", [verdict, _cells(sheet), _columns(sheet)])


def _cells(sheet: pl.DataFrame) -> Table:
    """Copies of a row share a line."""
    same = [name for name in sheet.columns if name not in ("row", "times")]
    times, by = pl.col("times").sum().over(same), pl.col("contradicted_by")
    reason = pl.when(pl.col("reason") != "contradicted").then("reason")
    lines = sheet.with_columns(times=times).unique(same, keep="first", maintain_order=True)
    why = pl.concat_str(reason, by, separator=": ", ignore_nulls=True).replace("", "the rest of its row")
    shown = lines.head(_SHOWN).with_columns(why=why)
    shown = shown.with_columns(pl.Series("value", map(_short, shown["value"])))
    headings = _HEADINGS if shown["times"].max() == 1 else {"times": "times", **_HEADINGS}
    note = f"Under 'why' are the cells that contradict it. {ROW_COUNT}"
    if len(lines) > _SHOWN:
        note += " A .csv file holds the rest."
    return Table("Cells to review", row_columns(shown, headings), {"probability": "%"}, note, brief=20)


def _short(value: str) -> str:
    return f"{float(value):.5g}" if re.fullmatch(r"-?[0-9]{1,4}\.[0-9]{8,}", value) else value


def _columns(sheet: pl.DataFrame) -> Table:
    times, probability = pl.col("times"), pl.col("probability")
    counts = sheet.group_by("column").agg(
        times.sum().alias("listed"),
        times.filter(probability >= 0.5).sum().alias("probably wrong"),
        (times * probability).sum().alias("expected errors"),
    )
    columns = counts.sort(-pl.col("expected errors"), "column").to_dict(as_series=False)
    return Table(
        "By column", columns, {"listed": ",", "probably wrong": ",", "expected errors": ",.1f"}, brief=5
    )


def record(result: Review) -> dict[str, Any]:
    counts = {
        "cells": result.cells,
        "suspects": result.suspects,
        "likely": result.likely,
        "refitted": result.refitted,
    }
    return problem_record(result.problems) | counts | {"error_rate": result.error_rate, "sheet": result.sheet}


def frame(result: Review) -> pl.DataFrame:
    return result.sheet
