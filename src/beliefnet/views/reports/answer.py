"""A query with weighted sums, or checked against the data."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from beliefnet.analysis.comparing import ENOUGH_ROWS, Comparison, Seen
from beliefnet.views import wording
from beliefnet.views.blocks import Block, Document, Histogram, Monitor, Table, Verdict, columns_of
from beliefnet.views.monitors import evidence_graph, monitors
from beliefnet.views.reports import posterior as query_report
from beliefnet.views.wording import count, number

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.analysis.answer import Answer
    from beliefnet.analysis.data_check import DataCheck, SeenSum
    from beliefnet.analysis.sums import Sum

_BINS = 40
_FEW = 0.1
_MANY_NODES = 5
_COMPARED = {
    "node": "node",
    "state": "measure",
    "prior": "before",
    "network": "network",
    "rows": "rows",
    "margin": "95% margin",
    "differs": "differs",
    "effective_rows": "effective rows",
}
_THIN_TAILS = " Bins hide extremes that strike together, so the outer quantiles may be too mild."


def document(answer: Answer) -> Document:
    blocks, check = query_report.opening(answer), answer.data
    for name, total in answer.sums.items():
        blocks += _sum(answer, name, total)
    if check:
        verdict = _verdict(answer, check)
        blocks.append(replace(verdict, sentences=[*verdict.sentences, *_asides(check)]))
    blocks.sort(key=lambda block: not isinstance(block, Verdict))
    for block in monitors(answer):
        beside = [_beside(one, check[one.name] if check else None) for one in block.monitors]
        blocks.append(replace(block, monitors=beside))
    blocks += [evidence_graph(answer), *([_comparisons(check)] if check else [])]
    return Document(query_report.title(answer), blocks)


def record(answer: Answer) -> dict[str, Any]:
    fields, check = query_report.record(answer), answer.data
    if answer.sums:
        fields["sums"] = {name: _sum_record(answer, total) for name, total in answer.sums.items()}
    if check:
        names = ("rows", "effective_rows", "too_few", "left_out", "inferred", "unseen_cells")
        fields["data"] = {name: getattr(check, name) for name in names}
        fields["data"]["comparisons"] = check.to_frame()
        for name, node in fields["nodes"].items():
            node["in_data"] = (seen := check[name]) and seen._asdict()
    return fields


def frame(answer: Answer) -> pl.DataFrame:
    """A sum has a row for each statistic, which is named under `state`."""
    import polars as pl

    parts = [answer.to_frame()]
    for name, total in answer.sums.items():
        now = _statistics(total)
        columns = {
            "state": list(now),
            "prior": list(_statistics(total.prior).values()),
            "posterior": list(now.values()),
        }
        if answer.data and (seen := answer.data.sum(total.terms)):
            columns["in_data"] = list(_statistics(seen).values())
        parts.append(pl.DataFrame(columns).with_columns(sum=pl.lit(name)))
    return pl.concat(parts, how="diagonal")


def _sum_record(answer: Answer, total: Sum) -> dict[str, Any]:
    def summary(one: Sum | SeenSum) -> dict[str, Any]:
        return {"mean": one.mean, "std": one.std, "quantiles": one.quantiles}

    seen = answer.data and answer.data.sum(total.terms)
    return summary(total) | {"prior": summary(total.prior)} | ({"in_data": summary(seen)} if seen else {})


def _statistics(total: Sum | SeenSum) -> dict[str, float]:
    return {"mean": total.mean, "sd": total.std} | {
        f"{level:.0%}": at for level, at in total.quantiles.items()
    }


def _sum(answer: Answer, name: str, total: Sum) -> Iterator[Block]:
    prior = total.prior
    sums = {"before": prior, "after": total} if answer.evidence else {"network": total}
    yield _sum_verdict(name, total)
    lines = {label: _statistics(one) for label, one in sums.items()}
    if answer.data and (seen := answer.data.sum(total.terms)):
        lines["in the data"] = _statistics(seen)
    columns = {heading: [line[heading] for line in lines.values()] for heading in _statistics(total)}
    binned = sum(bool(term.node.cuts and term.weight) for term in total.terms)
    yield Table(
        "",
        {name if name not in columns else "": list(lines), **columns},
        dict.fromkeys(columns, _spec(total)),
        f"A sum over {count(len(total.terms), 'node')}. The network's mean and sd are exact; "
        f"its quantiles come from {len(total.samples):,} sampled cases." + _THIN_TAILS * (binned > 1),
    )
    low, high = np.quantile([one.samples for one in sums.values()], [0.001, 0.999])
    if low < high:
        edges = np.linspace(low, high, _BINS + 1)
        shares = {
            label: np.histogram(one.samples, edges)[0] / len(one.samples) for label, one in sums.items()
        }
        series = {label: shares[label].tolist() for label in reversed(shares)}
        yield Histogram(f"The distribution of {name}", edges.tolist(), series)


def _sum_verdict(name: str, total: Sum) -> Verdict:
    quantiles, spec = total.quantiles, _spec(total)
    mean, std, low, high, before = (
        wording.cell(figure, spec)
        for figure in (total.mean, total.std, quantiles[0.05], quantiles[0.95], total.prior.mean)
    )
    where = f"is {low}" if low == high else f"lies from {low} to {high}"
    if quantiles[0.01] < 0 < quantiles[0.99]:
        where += f", and it is below zero with probability {total.probability_below(0):.0%}"
    sentences = [f"At least nine times in ten it {where}."]
    if mean != before:
        sentences.append(
            f"The findings move its mean by {wording.cell(total.change, '+' + spec)}, from {before}."
        )
    return Verdict(f"{name}: mean {mean}, standard deviation {std}", [" ".join(sentences)])


def _spec(total: Sum) -> str:
    return wording.common_spec(total.prior.std or abs(total.prior.mean) or 1)


def _beside(monitor: Monitor, seen: Seen | None) -> Monitor:
    return replace(monitor, in_data=seen.probabilities.tolist(), mean_in_data=seen.mean) if seen else monitor


def _comparisons(check: DataCheck) -> Table:
    rows = [
        line._asdict() | {"state": "mean" if line.state is None else f"P({line.state})"}
        for line in check.comparisons
    ]
    note = f"The largest departures come first. Under {ENOUGH_ROWS} effective rows, a node is not judged."
    return Table(
        "The network beside the rows", columns_of(rows, _COMPARED), {"effective rows": ",.0f"}, note, 5
    )


def _verdict(answer: Answer, check: DataCheck) -> Verdict:
    if not check.effective_rows:
        reason = f"No weighting of the {count(check.rows, 'row')} meets the findings"
        return Verdict(
            "The data cannot check this answer", [f"{reason}; it rests on the network."], "caution"
        )
    if check.too_few:
        remedy = "; drop or loosen a finding to get more" if check.rows >= ENOUGH_ROWS else ""
        advice = f"A check needs at least {ENOUGH_ROWS}{remedy}."
        return Verdict("Too few rows to check this answer", [_basis(check), advice], "caution")
    if not (judged := [line for line in check.comparisons if line.differs is not None]):
        return Verdict("What the rows say", [_basis(check)])
    within = sum(line.departure <= 1 for line in judged)
    sentences = [
        _basis(check),
        f"The network is within their 95% margin for {within:,} of {count(len(judged), 'node')}.",
        *(_reach(judged) if answer.evidence else ()),
    ]
    if not (differing := [line for line in judged if line.differs]):
        if 2 * within < len(judged):
            return Verdict("The rows show no clear fault in the answer", sentences)
        return Verdict("The rows bear the answer out", sentences, "consistent")
    worst = differing[0]
    what, shown = (
        ("mean", number) if worst.state is None else (f"probability of {worst.state}", wording.percent)
    )
    sentences.append(
        f"It is clearly off for {wording.listing((line.node for line in differing), 4)}. For {worst.node}, "
        f"its {what} is {shown(worst.network)} and the rows' is {shown(worst.rows)}."
    )
    # Nodes that the findings leave alone agree for free, and must not outvote the others.
    concerned = sum(line.differs or not answer.evidence or _moved(line) for line in judged)
    if len(differing) <= _FEW * concerned:
        return Verdict("The rows bear out most of the answer", sentences)
    return Verdict("The rows differ from the network's answer", sentences, "caution")


def _moved(line: Comparison) -> bool:
    return abs(line.network - line.prior) > line.margin


def _reach(lines: list[Comparison]) -> Iterator[str]:
    """How far the network moves the nodes, against how far the rows do, if the rows clearly move them."""
    ours = sum(abs(line.network - line.prior) / line.margin for line in lines)
    theirs = sum(
        (line.rows - line.prior) * np.sign(line.network - line.prior) / line.margin for line in lines
    )
    if len(lines) >= _MANY_NODES and theirs > len(lines):
        yield f"Overall it moves them {ours / theirs:.0%} as far as the rows do."


def _basis(check: DataCheck) -> str:
    used = np.count_nonzero(check.weights)
    if used == check.rows == round(check.effective_rows):
        return f"It rests on the table's {count(check.rows, 'row')}."
    if used == round(check.effective_rows):
        return f"Of {count(check.rows, 'row')}, {used:,} {'meets' if used == 1 else 'meet'} the findings."
    worth = count(round(check.effective_rows), "effective row")
    return f"Weighted to meet the findings, the {count(check.rows, 'row')} come to {worth}."


def _asides(check: DataCheck) -> Iterator[str]:
    if check.left_out:
        yield f"Left out for a gap where there is a finding: {count(check.left_out, 'row')}."
    if check.inferred:
        yield (
            f"The table has no column for {wording.listing(check.inferred)}, which the network inferred "
            "from each row; so the check is not independent of it."
        )
    if check.unseen_cells:
        yield f"Counted as gaps because the network has no such state: {count(check.unseen_cells, 'cell')}."
