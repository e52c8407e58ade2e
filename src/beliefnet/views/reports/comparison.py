"""The Network Performance report of several networks on the same rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from beliefnet.analysis.measures import NOISE
from beliefnet.views import wording
from beliefnet.views.blocks import Block, Document, Verdict
from beliefnet.views.problems import problem_sentences
from beliefnet.views.reports import evaluation

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.analysis.evaluate import Comparison


def document(result: Comparison) -> Document:
    names = list(next(iter(result.values())).parts)
    by_part = {part: {name: each.parts[part] for name, each in result.items()} for part in reversed(names)}
    blocks: list[Block] = [_verdict(result, names[-1])]
    blocks += [
        evaluation.figure_table(parts, "Figures" if len(names) == 1 else f"On the {part} rows")
        for part, parts in by_part.items()
    ]
    return Document(evaluation.TITLE, [*blocks, *evaluation.histograms(by_part[names[-1]])])


def _verdict(result: Comparison, part: str) -> Verdict:
    judged = {name: each.parts[part] for name, each in result.items()}
    problems = [
        f"{name}: {sentence}" for name, own in judged.items() for sentence in problem_sentences(own.problems)
    ]
    if not result.comparable:
        sentence = "Their columns, bins or states differ, so their log-losses measure different things."
        return Verdict("These networks cannot be ranked", [sentence, *problems], "caution")
    best, *others = sorted(
        judged, key=lambda name: (judged[name].problems.impossible, judged[name].mean_log_loss)
    )
    sentences, has_test = [], result[best].test is not None
    if not problems and judged[[best, *others][-1]].mean_log_loss - judged[best].mean_log_loss < NOISE:
        return Verdict("The networks fit equally well")
    for other in others:
        if judged[other].problems.impossible > judged[best].problems.impossible:
            sentences.append(f"It rules out fewer rows than {other}.")
        else:
            lead = judged[other].mean_log_loss - judged[best].mean_log_loss
            sentences.append(f"Its mean log-loss is {wording.number(lead)} bits lower than that of {other}.")
    if not has_test:
        sentences.append("Training rows favour the largest network. Test rows or folds do not.")
    return Verdict(f"{best} fits the {part + ' ' if has_test else ''}rows best", [*sentences, *problems])


def record(result: Comparison) -> dict[str, Any]:
    return {name: evaluation.record(each) for name, each in result.items()}


def frame(result: Comparison) -> pl.DataFrame:
    return result.to_frame()
