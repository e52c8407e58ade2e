"""The drivers of a target."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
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
_FIRM = 0.8  # of resamples
_CAVEAT = "These are associations, not causes: changing a driver need not move the target this much."


def document(result: Drivers) -> Document:
    study, everything = result.study, result.to_dicts()
    rows = [row for row in everything if row["rank"] is not None] or everything
    related = [row for row in rows if row["mutual_information"] > NOISE]
    blocks: list[Block] = [
        _verdict(result, related),
        _table(result, "Ranking", rows),
        *_charts(result, related),
    ]
    if len(rows) < len(everything):
        blocks.append(replace(_table(result, "Hidden factors", everything[len(rows) :]), note="", brief=3))
    top = max(row["mutual_information"] for row in rows) or 1
    shades = {row["node"]: min(row["mutual_information"] / top, 1) for row in everything}
    graph = graph_around(
        study.network, [study.target, *(row["node"] for row in related)], shades, [study.target]
    )
    note = f"{graph.note} A darker node says more about {study.target}.".strip()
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
        lowest, highest = _extreme(result, row, "lowest"), _extreme(result, row, "highest")
        return f"Across its states, {_outcome(result)} runs from {lowest} to {highest}."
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


def _extreme(result: Drivers, row: Row, end: str) -> str | None:
    shown = number if result.study.scale.state is None else percent
    return None if row[f"{end}_state"] is None else f"{shown(row[f'{end}_mean'])} at {row[f'{end}_state']}"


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
    held, total = (_amount(result, step * best[effect]) for effect in ("held_effect", "total_effect"))
    rise = "" if best["effect_of"] else f" for a rise of {step:g}"
    yield f"With the other named drivers held, {best['node']} matters most: {held}{rise}, against {total}."
    if turned := [name for name, (share, _) in kept.items() if share < -0.1]:
        yield f"Holding the others reverses the effect of {listing(turned)}."


def _stability(result: Drivers, rows: list[Row]) -> Iterator[str]:
    resampled = f"{result.resamples:,} resamples of the {wording.count(result.rows_used, 'row')}"
    leaders = [row for row in rows[:TOP] if row["rank_high"] is not None]
    if len(rows) < 2 or not leaders:
        return
    least = min(row["top_share"] for row in leaders)
    if all(row["rank_low"] == row["rank_high"] for row in leaders):
        yield f"The ranking is firm: the top {len(leaders)} keep their order in at least 95% of {resampled}."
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
        weaker = off.filter(seen.abs() > effect.abs()).height
        how = "a stronger" if weaker == off.height else "a weaker" if not weaker else "a different"
        yield (
            f"The rows show {how} effect than the network does for {off.height:,} of "
            f"{wording.count(judged.height, 'driver')}: {listing(off['node'], 4)}."
        )


def _span(low: float | None, high: float | None) -> str | None:
    if low is None or high is None:
        return None
    if low == high or isinstance(low, int):
        return wording.cell(low) if low == high else f"{low} to {high}"
    spec = f",.{max(0, 1 - math.floor(math.log10(high - low)))}f" if high - low > 1e-7 else ".2g"
    return f"{wording.cell(low, spec)} to {wording.cell(high, spec)}"


def _table(result: Drivers, title: str, rows: list[Row]) -> Table:
    def cells(name: str) -> list[Any]:
        return [row.get(name) for row in rows]

    def spans(name: str) -> list[str | None]:
        return list(map(_span, cells(f"{name}_low"), cells(f"{name}_high")))

    columns = {
        "rank": cells("rank"),
        "node": [row["node"] + (f" = {row['effect_of']}" if row["effect_of"] else "") for row in rows],
        "bits": cells("mutual_information"),
        "total effect": cells("total_effect"),
        "95% interval": spans("total_effect"),
        "standardised": cells("standardised_effect"),
        "held effect": cells("held_effect"),
        "held interval": spans("held_effect"),
        "rank range": spans("rank"),
        "in the rows": cells("effect_in_data"),
    }
    if None in columns["total effect"]:
        columns |= {end: [_extreme(result, row, end) for row in rows] for end in ("lowest", "highest")}
    note = "Bits are mutual information with the target."
    if result.study.scale.exists:
        note += (
            f" Total effect is the change in {_outcome(result)} for each unit of the driver;"
            " standardised, it is in standard deviations of both."
        )
    if result.resamples:
        note += " Intervals come from the rows, and are stretched if need be to reach the network's figure."
    shown = {
        heading: column for heading, column in columns.items() if any(cell is not None for cell in column)
    }
    return Table(title, shown, {"bits": ".3f", "standardised": "+.2f"}, note)


def _charts(result: Drivers, rows: list[Row]) -> Iterator[Block]:
    with_means = [row for row in rows if row["standardised_effect"] is not None]
    measure, title, unit = "standardised_effect", "Standardised effect", "standard deviations"
    if any(row["standardised_effect"] is None for row in rows[:_BARS]):
        measure, title, unit = "mutual_information", "Mutual information", "bits"
    if top := rows[:_BARS]:
        ends = [(row.get(f"{measure}_low"), row.get(f"{measure}_high")) for row in top]
        intervals: Any = ends if all(low is not None for low, _ in ends) else None
        labels, values = [row["node"] for row in top], [row[measure] for row in top]
        yield Bars(f"{title} of the leading drivers", labels, values, unit, intervals)
    if curves := {row["node"]: result.curve(row["node"]) for row in with_means[:_CURVES]}:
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
