"""The drivers of a target."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

import polars as pl

from beliefnet.analysis.bootstrap import TOP
from beliefnet.analysis.drivers import Drivers
from beliefnet.analysis.measures import NOISE
from beliefnet.views import wording
from beliefnet.views.blocks import Bars, Block, Curves, Document, Table, Verdict
from beliefnet.views.monitors import graph_around
from beliefnet.views.wording import listing, number, percent

Row = dict[str, Any]

_BARS = 12
_CURVES = 5
_FADED = 0.1  # of the total effect
_FIRM = 0.8  # of resamples
_CAVEAT = "These are associations, not causes: changing a driver need not move the target this much."
_RANKING = {
    "rank": "rank",
    "ranks": "rank range",
    "node": "node",
    "mutual_information": "bits",
    "total_effect": "total effect",
    "total_effect_low": "95% from",
    "total_effect_high": "to",
    "standardised_effect": "standardised",
    "effect_in_data": "in the rows",
}
_HELD = {
    "node": "node",
    "total_effect": "total effect",
    "held_effect": "held effect",
    "held_effect_low": "95% from",
    "held_effect_high": "to",
}
_EXTREMES = {
    "node": "node",
    "lowest_state": "lowest at",
    "lowest_mean": "lowest",
    "highest_state": "highest at",
    "highest_mean": "highest",
}


def document(result: Drivers) -> Document:
    study, everything = result.study, result.to_dicts()
    rows = [row for row in everything if row["rank"] is not None] or everything
    related = [row for row in rows if row["mutual_information"] > NOISE]
    blocks: list[Block] = [_verdict(result, related), *_tables(result, rows), *_charts(result, related)]
    if factors := everything[len(rows) :]:
        note = "A factor stands for what its members share, which may include the target itself."
        blocks.append(_table("Hidden factors", factors, _RANKING, note, brief=3))
    top = max(row["mutual_information"] for row in rows) or 1
    shades = {row["node"]: min(row["mutual_information"] / top, 1) for row in everything}
    graph = graph_around(
        study.network, [study.target, *(row["node"] for row in related)], shades, [study.target]
    )
    note = f"{graph.note} A darker driver says more about {study.target}.".strip()
    return Document(
        f"Drivers of {study.target}", [*blocks, replace(graph, note=note, observed_as="the target")]
    )


def record(result: Drivers) -> dict[str, Any]:
    opening = _verdict(
        result, result.filter(pl.col("rank").is_not_null(), pl.col("mutual_information") > NOISE).to_dicts()
    )
    return {
        "target": result.study.target,
        "state": result.study.scale.state,
        "verdict": opening.headline,
        "sentences": opening.sentences,
        "rows_used": result.rows_used,
        "resamples": result.resamples,
        "drivers": frame(result),
        "curves": result.curves,
    }


def frame(result: Drivers) -> pl.DataFrame:
    return result.clone()


def _outcome(result: Drivers) -> str:
    target, state = result.study.target, result.study.scale.state
    return f"the mean of {target}" if state is None else f"the probability of {target} = {state}"


def _amount(result: Drivers, effect: float) -> str:
    if result.study.scale.state is None:
        return number(effect, signed=True)
    return f"{number(100 * effect, signed=True)} percentage points"


def _verdict(result: Drivers, rows: list[Row]) -> Verdict:
    target = result.study.target
    if not rows:
        return Verdict(
            f"In this network, no node on its own says anything about {target}", list(_doubts(result))
        )
    first, runners_up = rows[0], listing(row["node"] for row in rows[1:TOP])
    sentences = [
        f"Knowing it removes {percent(first['share'])} of the uncertainty about {target}"
        + (f"; next {'come' if len(rows) > 2 else 'comes'} {runners_up}." if runners_up else "."),
        _effect(result, first),
        *_held(result, rows),
        *(_stability(result, rows) if result.resamples else ()),
        *_doubts(result),
        _CAVEAT,
    ]
    return Verdict(f"{first['node']} says the most about {target}", sentences)


def _effect(result: Drivers, row: Row) -> str:
    study, name = result.study, row["node"]
    if not study.scale.exists:
        return f"The states of {study.target} have no values, so effects on it need a state to be named."
    if row["total_effect"] is None:
        shown = number if study.scale.state is None else percent
        low, high = (
            f"{shown(row[f'{end}_mean'])} when it is {row[f'{end}_state']}" for end in ("lowest", "highest")
        )
        return f"With {name}, {_outcome(result)} runs from {low} to {high}."
    step, interval = _step(result, name), ""
    if row.get("total_effect_low") is not None:
        unit = step * (1 if study.scale.state is None else 100)
        interval = f" (95% interval {_span(unit * row['total_effect_low'], unit * row['total_effect_high'])})"
    move = f"A rise of {step:g} in {name}"
    if state := row["effect_of"]:
        other = next(label for label in study.network[name].states if label != state)
        move = f"Having {name} = {state} rather than {other}"
    change = _amount(result, step * row["total_effect"])
    return f"{move} goes with a change of {change} in {_outcome(result)}{interval}."


def _step(result: Drivers, name: str) -> float:
    """A round change that suits the driver's range: 0.01 for a daily return, 10 for an age."""
    values = result.study.scales[result.study.network.index(name)].values
    reach = float(values.max() - values.min())
    return reach if len(values) == 2 else 10.0 ** math.floor(math.log10(reach / 2))


def _held(result: Drivers, rows: list[Row]) -> Iterator[str]:
    kept = {
        row["node"]: (row["held_effect"] / row["total_effect"], row)
        for row in rows
        if row.get("held_effect") is not None and row["total_effect"]
    }
    if result.height < 2 or not kept:
        return
    _, best = max(kept.values(), key=lambda item: abs(item[0] * (item[1]["standardised_effect"] or 0)))
    step = _step(result, best["node"])
    held = _amount(result, step * best["held_effect"])
    rise = "" if best["effect_of"] else f" for a rise of {step:g}"
    yield f"With the other named drivers held, {best['node']} matters most: {held}{rise}."
    if faded := [name for name, (share, _) in kept.items() if abs(share) <= _FADED]:
        yield f"The others account for nearly all of the effect of {listing(faded)}."
    if turned := [name for name, (share, _) in kept.items() if share < -_FADED]:
        yield f"Holding the others reverses the effect of {listing(turned)}."


def _stability(result: Drivers, rows: list[Row]) -> Iterator[str]:
    resampled = f"{result.resamples:,} resamples of the {wording.count(result.rows_used, 'row')}"
    leaders = [row for row in rows[:TOP] if row["rank_high"] is not None]
    if len(rows) < 2 or not leaders:
        return
    least = min(row["top_share"] for row in leaders)
    if firm := [row["node"] for row in takewhile(lambda row: row["rank_low"] == row["rank_high"], leaders)]:
        rest = "" if len(firm) == len(leaders) else "; below that, the order varies"
        keep = "keeps its place" if len(firm) == 1 else "keep their places"
        yield f"In at least 95% of {resampled}, {listing(firm)} {keep}{rest}."
    elif len(rows) > TOP and least >= _FIRM:
        yield f"The top {TOP} each stay there in at least {least:.0%} of {resampled}, in varying order."
    else:
        ranges = (f"{row['node']} ranks {_span(row['rank_low'], row['rank_high'])}" for row in leaders)
        yield f"The ranking is not settled: in {resampled}, {listing(ranges)}."
    if risers := [row["node"] for row in rows[TOP:] if (row["top_share"] or 0) >= _FIRM]:
        yield f"The rows themselves usually put {listing(risers)} in the top {TOP}."


def _doubts(result: Drivers) -> Iterator[str]:
    """An interval ends at the network's figure only if it had to be stretched to reach it."""
    if not result.resamples:
        return
    effect, seen = pl.col("total_effect"), pl.col("effect_in_data")
    judged = result.drop_nulls(["rank", "total_effect_low"])
    is_end = (effect == pl.col("total_effect_low")) | (effect == pl.col("total_effect_high"))
    off = judged.filter(is_end, (effect - seen).abs() > NOISE)
    if off.height > 0.1 * judged.height:
        stronger = off.filter(seen.abs() > effect.abs(), seen * effect >= 0).height
        how = "a stronger" if stronger == off.height else "a different"
        yield (
            f"Compared with the network, the rows show {how} effect for {off.height:,} of "
            f"{wording.count(judged.height, 'driver')}: {listing(off['node'], 4)}."
        )


def _span(low: float | None, high: float | None) -> str | None:
    if low is None or high is None:
        return None
    if low == high or isinstance(low, int):
        return wording.cell(low) if low == high else f"{low} to {high}"
    spec = f",.{max(0, 1 - math.floor(math.log10(high - low)))}f" if high - low > 1e-7 else ".2g"
    return f"{wording.cell(low, spec)} to {wording.cell(high, spec)}"


def _label(row: Row) -> str:
    return " = ".join(filter(None, (row["node"], row["effect_of"])))


def _table(title: str, rows: list[Row], headings: dict[str, str], note: str = "", brief: int = 10) -> Table:
    """The fields that any row has, under their headings."""
    rows = [row | {"node": _label(row)} for row in rows]
    columns = {heading: [row.get(field) for row in rows] for field, heading in headings.items()}
    shown = {heading: cells for heading, cells in columns.items() if any(cell is not None for cell in cells)}
    return Table(title, shown, {"bits": ".3f", "standardised": "+.2f"}, note, brief)


def _tables(result: Drivers, rows: list[Row]) -> Iterator[Table]:
    note = "Bits are mutual information with the target."
    if any(row["total_effect"] is not None for row in rows):
        note += (
            f" Total effect is the change in {_outcome(result)} for each unit of the driver;"
            " standardised, it is in standard deviations of both."
        )
    if result.resamples:
        note += " Intervals come from the rows, and are stretched if need be to reach the network's figure."
    spans = [row | {"ranks": _span(row.get("rank_low"), row.get("rank_high"))} for row in rows]
    yield _table("Ranking", spans, _RANKING, note)
    if result.height > 1 and (held := [row for row in rows if row.get("held_effect") is not None]):
        note = "The held effect is what remains while the other named drivers keep their distributions."
        yield _table("With the others held", held, _HELD, note)
    if unvalued := [row for row in rows if row["total_effect"] is None and row["lowest_state"] is not None]:
        note = f"These have no total effect. Lowest and highest are of {_outcome(result)}."
        table = _table("Drivers whose states have no values", unvalued, _EXTREMES, note, brief=5)
        yield replace(
            table, formats=dict.fromkeys(("lowest", "highest"), "%" if result.study.scale.state else "")
        )


def _charts(result: Drivers, rows: list[Row]) -> Iterator[Block]:
    with_means = [row for row in rows if row["standardised_effect"] is not None]
    measure, title, unit = "standardised_effect", "Standardised effect", "standard deviations"
    if any(row["standardised_effect"] is None for row in rows[:_BARS]):
        measure, title, unit = "mutual_information", "Mutual information", "bits"
    if top := rows[:_BARS]:
        ends = [(row.get(f"{measure}_low"), row.get(f"{measure}_high")) for row in top]
        intervals: Any = ends if all(low is not None for low, _ in ends) else None
        labels, values = (
            [row["node"] if unit == "bits" else _label(row) for row in top],
            [row[measure] for row in top],
        )
        yield Bars(f"{title} of the leading drivers", labels, values, unit, intervals)
    if curves := {_label(row): result.curve(row["node"]) for row in with_means[:_CURVES]}:
        yield _curves(result, curves)


def _curves(result: Drivers, curves: dict[str, pl.DataFrame]) -> Curves:
    """Drivers share an axis in their own units if their ranges are alike, or else by share of their range."""
    xs = {name: curve["driver_mean"].to_numpy() for name, curve in curves.items()}
    whole = max(x[-1] for x in xs.values()) - min(x[0] for x in xs.values())
    alike = all(x[-1] - x[0] > whole / 3 for x in xs.values())
    series = {
        name: (
            (x if alike else 100 * (x - x[0]) / (x[-1] - x[0])).tolist(),
            curves[name]["target_mean"].to_list(),
        )
        for name, x in xs.items()
    }
    x_label = "the driver's mean" + ", in % of its range" * (not alike)
    return Curves(f"How {result.study.target} follows each driver", series, x_label, _outcome(result))
