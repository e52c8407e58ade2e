"""The Network Performance report."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from beliefnet.views import wording
from beliefnet.views.blocks import Block, Document, Histogram, Table, Tone, Verdict
from beliefnet.views.problems import ROW_COUNT, problem_record, problem_sentences, problem_table, row_columns

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.analysis.evaluate import Evaluation
    from beliefnet.analysis.performance import Performance, Spread

TITLE = "Network Performance"

_BARS = 36
_TAIL = 0.002  # the end bars also hold this share of rows beyond them, so that one wild row flattens nothing
_OVERFIT = 0.8  # of the training rows' gain
_FIGURES = {
    "rows": ("rows", ",.0f"),
    "mean_log_loss": ("mean log-loss", ",.2f"),
    "std_log_loss": ("its standard deviation", ",.2f"),
    "min_log_loss": ("lowest log-loss", ",.2f"),
    "max_log_loss": ("highest log-loss", ",.2f"),
    "mean_information_gain": ("mean Information Gain", "+,.2f"),
    "std_information_gain": ("its standard deviation", ",.2f"),
    "min_information_gain": ("lowest Information Gain", "+,.2f"),
    "max_information_gain": ("highest Information Gain", "+,.2f"),
    "conflict_share": ("rows in conflict", "%"),
    "what_if_gain_1": ("what-if gain from 1 finding", "+.3f"),
    "what_if_gain_3": ("what-if gain from 3 findings", "+.3f"),
    "complete_rows": ("complete rows", ",.0f"),
    "contingency_table_fit": ("Contingency Table Fit, %", ",.1f"),
    "deviance": ("deviance", ",.1f"),
}


def document(result: Evaluation) -> Document:
    parts = result.parts
    blocks: list[Block] = [_verdict(result), figure_table(parts), *histograms(parts)]
    for name, part in reversed(parts.items()):
        rows = "rows" if len(parts) == 1 else f"{name} rows"
        measures = {"log_loss": "log-loss", "information_gain": "gain"}
        formats = {"log-loss": ",.2f", "gain": "+,.2f"}
        blocks += [
            Table(
                f"The most improbable {rows}",
                row_columns(part.most_improbable, measures | {"cells": "least probable cells"}),
                formats,
                f"These are rare, but may well agree with themselves. {ROW_COUNT}",
                brief=5,
            ),
            Table(
                f"The most contradictory {rows}",
                row_columns(part.most_contradictory, measures | {"cells": "conflicting cells"}),
                formats,
                "Their cells go together less often than they would by chance.",
                brief=5,
            ),
            problem_table(part.problems, f"The first flagged {rows}"),
        ]
    return Document(TITLE, blocks)


def _verdict(result: Evaluation) -> Verdict:
    name, judged = list(result.parts.items())[-1]
    row = "row" if result.test is None else f"{name} row"
    problems = problem_sentences(result.problems, "row" if result.test is None else "training row")
    problems += problem_sentences(result.test.problems, row) if result.test else []
    problems = list(dict.fromkeys(problems))
    if not judged.log_loss.rows:
        return Verdict(f"Every {row} is impossible", problems, "conflict")
    gain = judged.mean_information_gain
    tone: Tone = wording.tone_of(gain)
    headline = {
        "consistent": f"The network gains {wording.bits(gain)} per {row} over independent columns",
        "conflict": f"The network loses {wording.bits(-gain)} per {row} to independent columns",
    }.get(tone, "The network does no better than independent columns")
    sentences = [
        f"Of {wording.count(judged.log_loss.rows, row)}, {wording.percent(judged.conflict_share)} are in "
        "conflict: their Information Gain is negative."
    ]
    if result.folds:
        sentences.append(
            f"It was learned again without each of {result.folds} folds, and scored on that fold."
        )
    if result.test is None:
        sentences.append("On the rows that it was learned from, a network looks better than it is.")
    elif tone == "consistent" and gain < _OVERFIT * result.mean_information_gain:
        tone = "caution"
        sentences.append(
            f"Its training rows gain {wording.bits(result.mean_information_gain)}, so it overfits them, or "
            "the other rows differ from them."
        )
    return Verdict(headline, [*sentences, *problems], "caution" if problems and tone != "conflict" else tone)


def figure_table(parts: Mapping[str, Performance], title: str = "Figures") -> Table:
    """A column for each part."""
    figures = {name: part.figures for name, part in parts.items()}
    shown = [key for key in _FIGURES if any(own.get(key) is not None for own in figures.values())]
    columns = {"": [_FIGURES[key][0] for key in shown]}
    columns |= {
        name: [wording.cell(own.get(key), _FIGURES[key][1]) for key in shown] for name, own in figures.items()
    }
    note = (
        "Log-loss and gains are in bits, over the possible rows; lower log-loss and higher gain are better."
    )
    if "what_if_gain_1" in shown:
        note += " What-if gain is what random findings tell the network about each other cell of their row."
    if any(part.rows_mostly_differ for part in parts.values()):
        note += (
            " Most complete rows occur only once, so the Contingency Table Fit and the deviance mean little."
        )
    if "deviance" not in shown:
        note += " No row is complete, so there is no Contingency Table Fit or deviance."
    return Table(title, columns, note=note, brief=len(shown))


def histograms(parts: Mapping[str, Performance]) -> list[Histogram]:
    if not (parts := {name: part for name, part in parts.items() if part.log_loss.rows}):
        return []
    return [
        _histogram("Log-loss of each row", {name: part.log_loss for name, part in parts.items()}),
        _histogram(
            "Information Gain of each row", {name: part.information_gain for name, part in parts.items()}
        ),
    ]


def _histogram(title: str, spreads: Mapping[str, Spread]) -> Histogram:
    counts = {name: spread.counts.to_numpy().T for name, spread in spreads.items()}
    ends = [
        np.quantile(bits, [_TAIL, 1 - _TAIL], weights=rows, method="inverted_cdf")
        for bits, rows in counts.values()
    ]
    low, high = np.min(ends), np.max(ends)
    width = 2.0 ** np.ceil(np.log2(max(high - low, 1) / _BARS) - 0.5)  # a power of two, so 0 is an edge
    edges = np.arange(low // width, high // width + 2) * width
    series = {
        name: (np.histogram(bits.clip(low, high), edges, weights=rows)[0] / rows.sum()).tolist()
        for name, (bits, rows) in counts.items()
    }
    return Histogram(title, edges.tolist(), series, "bits")


def record(result: Evaluation) -> dict[str, Any]:
    def one(part: Performance) -> dict[str, Any]:
        rows = {"most_improbable": part.most_improbable, "most_contradictory": part.most_contradictory}
        return part.figures | problem_record(part.problems) | rows | {"flagged": part.problems.examples}

    return one(result) | {"folds": result.folds, "test": result.test and one(result.test)}


def frame(result: Evaluation) -> pl.DataFrame:
    return result.to_frame()
