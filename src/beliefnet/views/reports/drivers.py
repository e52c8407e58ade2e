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
from beliefnet.views.blocks import Bars, Block, Curves, Document, Table, Verdict, columns_of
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
    "effect_in_data": "in the rows",
    "standardised_effect": "standardised",
}
# The rows hold no factor, so its intervals only echo the network.
_OF_FACTORS = ("node", "mutual_information", "total_effect", "standardised_effect")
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
    study, everything, rows = result.study, result.to_dicts(), _ranked(result)
    related = _related(rows)
    blocks: list[Block] = [_verdict(result), *_charts(result, related), *_tables(result, rows)]
    if factors := everything[len(rows) :]:
        note = "A factor stands for what its members share, which may include the target itself."
        headings = {name: _RANKING[name] for name in _OF_FACTORS}
        blocks.append(_table("Hidden factors", factors, headings, note, brief=3))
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
    opening = _verdict(result)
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


def _ranked(result: Drivers) -> list[Row]:
    """Without the hidden factors, unless there is nothing else."""
    return result.drop_nulls("rank").to_dicts() or result.to_dicts()


def _related(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row["mutual_information"] > NOISE]


def _outcome(result: Drivers) -> str:
    target, state = result.study.target, result.study.scale.state
    return f"the mean of {target}" if state is None else f"the probability of {target} = {state}"


def _amount(result: Drivers, effect: float) -> str:
    if result.study.scale.state is None:
        return number(effect, signed=True)
    return f"{number(100 * effect, signed=True)} percentage points"


def _verdict(result: Drivers) -> Verdict:
    net, target, ranked = result.study.network, result.study.target, _ranked(result)
    everyone = result.height == len(net) - 1
    if not (rows := _related(ranked)):
        which = "node" if len(ranked) == len(net) - 1 else "ranked node"
        headline = f"In this network, no {which} on its own says anything about {target}"
        return Verdict(headline, [*_held(result, ranked), *_doubts(result)])
    first = rows[0]
    tied = [
        row["node"] for row in rows[1:] if first["mutual_information"] - row["mutual_information"] < NOISE
    ]
    following = [row["node"] for row in rows[1 + len(tied) : TOP]]
    sentences = [
        f"Knowing it removes {percent(first['share'])} of the uncertainty about {target}"
        + wording.level_with(tied)
        + (f"; next {'come' if following[1:] else 'comes'} {listing(following)}." if following else "."),
        _effect(result, first),
        *_held(result, ranked),
        *(_stability(result, rows) if result.resamples else ()),
        *_doubts(result),
        _CAVEAT,
    ]
    among = "" if everyone else "Of the nodes ranked, "
    return Verdict(f"{among}{first['node']} says the most about {target}", sentences)


def _effect(result: Drivers, row: Row) -> str:
    study, name = result.study, row["node"]
    if not study.scale.exists:
        return (
            f"The states of {study.target} have no values, so name one with the state option to get effects."
        )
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
    values = result.study.scale_for(name).values
    reach = float(values.max() - values.min())
    return reach if len(values) == 2 else 10.0 ** math.floor(math.log10(reach / 2))


def _held(result: Drivers, rows: list[Row]) -> Iterator[str]:
    held = [row for row in rows if row.get("held_effect") is not None]
    if result.height < 2 or not held:
        return
    best = max(held, key=lambda row: abs(row["held_effect"]) * result.study.spread(row["node"]))
    if best["held_effect"]:
        step = _step(result, best["node"])
        amount = _amount(result, step * best["held_effect"])
        rise = "" if best["effect_of"] else f" for a rise of {step:g}"
        yield f"With the other named drivers held, {_label(best)} has the strongest effect: {amount}{rise}."
    shares = {row["node"]: row["held_effect"] / row["total_effect"] for row in held if row["total_effect"]}
    if faded := [name for name, share in shares.items() if abs(share) <= _FADED]:
        yield f"The others account for nearly all of the effect of {listing(faded)}."
    if turned := [name for name, share in shares.items() if share < -_FADED]:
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
    columns = columns_of((row | {"node": _label(row)} for row in rows), headings)
    return Table(title, columns, {"bits": ".3f", "standardised": "+.2f"}, note, brief)


def _tables(result: Drivers, rows: list[Row]) -> Iterator[Table]:
    note = "Bits are mutual information with the target."
    if any(row["total_effect"] is not None for row in rows):
        note += (
            f" Total effect is the change in {_outcome(result)} for each unit of the driver;"
            " standardised, it is in standard deviations of both."
        )
    if result.resamples:
        note += (
            " The rows give an effect of their own, and the intervals, which are stretched if need be to"
            " reach the network's figure."
        )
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
    if with_means:
        yield _curves(result, with_means[:_CURVES])


def _curves(result: Drivers, rows: list[Row]) -> Curves:
    """Drivers share an axis in their own units if their ranges are alike, or else by share of their range."""
    curves = {_label(row): result.curve(row["node"]) for row in rows}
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
    by_state = all(result.study.scale_for(row["node"]).state for row in rows)
    x_label = f"the driver's {'probability' if by_state else 'mean'}" + ", in % of its range" * (not alike)
    return Curves(f"How {result.study.target} follows each driver", series, x_label, _outcome(result))
