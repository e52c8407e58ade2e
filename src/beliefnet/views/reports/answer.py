"""A query with weighted sums, or checked against the data."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from beliefnet.views import wording
from beliefnet.views.blocks import Block, Document, Histogram, Monitor, Table, Verdict
from beliefnet.views.monitors import evidence_graph, monitors
from beliefnet.views.reports import posterior as query_report
from beliefnet.views.wording import count, number

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.analysis.answer import Answer
    from beliefnet.analysis.data_check import DataCheck, Seen, SeenSum
    from beliefnet.analysis.sums import Sum

_BINS = 40
_AGREEING = 0.8  # of answers within their 95% margins, which move together when nodes are related
_MANY_NODES = 5


def document(answer: Answer) -> Document:
    blocks = query_report.opening(answer)
    seen = {name: found for name in answer.nodes if answer.data and (found := answer.data[name])}
    for name, total in answer.sums.items():
        blocks += _sum(answer, name, total)
    if answer.data:
        blocks += _check(answer, answer.data, seen)
    for block in monitors(answer):
        blocks.append(replace(block, monitors=[_beside(one, seen.get(one.name)) for one in block.monitors]))
    return Document("Query", [*blocks, evidence_graph(answer)])


def record(answer: Answer) -> dict[str, Any]:
    fields, check = query_report.record(answer), answer.data
    if answer.sums:
        fields["sums"] = {name: _sum_record(answer, total) for name, total in answer.sums.items()}
    if check:
        names = ("rows", "effective_rows", "too_few", "left_out", "inferred", "unseen_cells")
        fields["data"] = {name: getattr(check, name) for name in names}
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
    quantiles, prior = total.quantiles, total.prior
    sums = {"before": prior, "after": total} if answer.evidence else {"network": total}
    before = f" Before the findings, its mean was {number(prior.mean)}." if answer.evidence else ""
    losses = quantiles[0.01] < 0 < quantiles[0.99]
    yield Verdict(
        f"{name}: mean {number(total.mean)}, standard deviation {number(total.std)}",
        [
            f"Nine times in ten it lies from {number(quantiles[0.05])} to {number(quantiles[0.95])}"
            + f", and it is below zero with probability {total.probability_below(0):.0%}" * losses
            + f".{before}"
        ],
    )
    lines = {label: _statistics(one) for label, one in sums.items()}
    if answer.data and (seen := answer.data.sum(total.terms)):
        lines["in the data"] = _statistics(seen)
    columns = {heading: [line[heading] for line in lines.values()] for heading in _statistics(total)}
    places = 2 - int(np.floor(np.log10(prior.std or abs(prior.mean) or 1)))
    yield Table(
        "",
        {name if name not in columns else "": list(lines), **columns},
        dict.fromkeys(columns, f",.{max(places, 0)}f"),
        f"A sum over {count(len(total.terms), 'node')}. The network's means and standard deviations are exact; "
        f"its quantiles come from {len(total.samples):,} sampled cases.",
    )
    low, high = np.quantile([one.samples for one in sums.values()], [0.001, 0.999])
    if low < high:
        edges = np.linspace(low, high, _BINS + 1)
        shares = {
            label: np.histogram(one.samples, edges)[0] / len(one.samples) for label, one in sums.items()
        }
        series = {label: shares[label].tolist() for label in reversed(shares)}
        yield Histogram(f"The distribution of {name}", edges.tolist(), series)


def _beside(monitor: Monitor, seen: Seen | None) -> Monitor:
    return replace(monitor, in_data=seen.probabilities.tolist(), mean_in_data=seen.mean) if seen else monitor


def _check(answer: Answer, check: DataCheck, seen: dict[str, Seen]) -> Iterator[Block]:
    from beliefnet.analysis.data_check import ENOUGH_ROWS

    lines = [_line(answer, name, found) for name, found in seen.items() if name not in answer.evidence]
    lines.sort(key=lambda line: (line["agrees"] is None, -line.pop("off")))
    judged = [line for line in lines if line["agrees"] is not None]
    basis, asides = _basis(check), list(_asides(check))
    if not check.effective_rows:
        reason = f"No weighting of the {count(check.rows, 'row')} meets the findings"
        yield Verdict(
            "The data cannot check this answer",
            [f"{reason}, so it rests on the network alone.", *asides],
            "caution",
        )
    elif check.too_few:
        advice = f"A check needs at least {ENOUGH_ROWS}; drop or loosen a finding to get more."
        yield Verdict("Too few rows to check this answer", [f"{basis} {advice}", *asides], "caution")
    elif not judged:
        yield Verdict("What the rows say", [basis, *asides])
    else:
        agreeing = sum(line["agrees"] for line in judged)
        sentences = [
            basis,
            f"The network is within the rows' 95% margin for {agreeing:,} of {count(len(judged), 'node')}.",
        ]
        sentences += _reach(judged) if answer.evidence else []
        if agreeing >= _AGREEING * len(judged):
            yield Verdict("The rows bear the answer out", [*sentences, *asides], "consistent")
        else:
            yield Verdict("The rows differ from the network's answer", [*sentences, *asides], "caution")
    if lines:
        yield Table(
            "The network beside the rows",
            {heading: [line[heading] for line in lines] for heading in lines[0]},
            {"effective rows": ",.0f"},
            f"The largest departures come first. A node with under {ENOUGH_ROWS} effective rows is not judged.",
            brief=5,
        )


def _line(answer: Answer, name: str, seen: Seen) -> dict[str, Any]:
    """A node's mean, or else the probability of the state that the findings raised most."""
    marginal = answer[name]
    if seen.mean is None or seen.margin is None or marginal.mean is None:
        state = int((marginal.probabilities - marginal.prior).round(12).argmax())
        what, before = f"P({marginal.states[state]})", marginal.prior[state]
        network, rows = marginal.probabilities[state], seen.probabilities[state]
        margin = 1.96 * np.sqrt(max(network * (1 - network), rows * (1 - rows), 0) / seen.effective_rows)
    else:
        what, before, network, rows = "mean", marginal.prior_mean, marginal.mean, seen.mean
        margin = max(seen.margin, 1.96 * (marginal.std or 0) / np.sqrt(seen.effective_rows))
    off = abs(network - rows) / (margin + 1e-12 * (abs(network) or 1))
    return {
        "node": name,
        "measure": what,
        "before": before,
        "network": network,
        "rows": rows,
        "margin": margin,
        "agrees": None if seen.too_few else bool(off <= 1),
        "effective rows": seen.effective_rows,
        "off": off,
    }


def _reach(lines: list[dict[str, Any]]) -> Iterator[str]:
    """How far the network moves the nodes, against how far the rows do, if the rows clearly move them."""
    before, network, rows, margin = (
        np.array([line[key] for line in lines]) for key in ("before", "network", "rows", "margin")
    )
    scale = np.sign(network - before) / np.where(margin > 0, margin, np.inf)
    ours, theirs = (network - before) @ scale, (rows - before) @ scale
    if len(lines) >= _MANY_NODES and theirs > len(lines):
        yield f"Overall it moves them {ours / theirs:.0%} as far as the rows do."


def _basis(check: DataCheck) -> str:
    used = np.count_nonzero(check.weights)
    if used == check.rows == round(check.effective_rows):
        return f"All {count(check.rows, 'row')} count."
    if used == round(check.effective_rows):
        return f"Of {count(check.rows, 'row')}, {used:,} {'meets' if used == 1 else 'meet'} the findings."
    return f"Weighted to meet the findings, the {count(check.rows, 'row')} are worth {check.effective_rows:,.0f}."


def _asides(check: DataCheck) -> Iterator[str]:
    if check.left_out:
        yield f"Left out for a gap where there is a finding: {count(check.left_out, 'row')}."
    if check.inferred:
        yield (
            f"The table has no column for {wording.listing(check.inferred)}, which the network inferred from each "
            "row; so the check is not independent of it."
        )
    if check.unseen_cells:
        yield f"Counted as gaps because the network has no such state: {count(check.unseen_cells, 'cell')}."
