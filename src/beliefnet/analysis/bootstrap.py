"""Intervals for drivers, from resampling the rows.

Each measure is counted afresh in the resampled rows. Refitting the network instead would take its arcs for
granted, and so give intervals that are too narrow: of no width at all where an arc is missing.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from beliefnet import progress
from beliefnet.analysis.effects import totals
from beliefnet.analysis.records import Records
from beliefnet.analysis.study import Study
from beliefnet.errors import DataError
from beliefnet.model.arrays import Floats, Ints

TOP = 3

_LEAST_ROWS = 10
_CELLS_KEPT = 8_000_000
_LEAST_BUNDLES, _MOST_BUNDLES = 50, 1_000
_MOST_HELD_STATES = 600
_AT_ONCE = 100


def with_intervals(
    table: pl.DataFrame, study: Study, records: Records, resamples: int, seed: int
) -> tuple[pl.DataFrame, int]:
    """`table`, in the order of the candidates, with 95% intervals and ranges of rank; and the rows used."""
    layout, target = records.layout, study.with_target[-1:]
    if records.absent[target].any():
        raise DataError(f"Intervals need a column for the target, {study.target!r}; the table has none.")
    rows, random = records.complete(target), np.random.default_rng(seed)
    if len(rows) < _LEAST_ROWS:
        raise DataError(
            f"Intervals need {_LEAST_ROWS} rows with a state of {study.target!r}; there are {len(rows)}."
        )
    found = []
    for counts in _resampled(records, target, np.arange(len(layout)), rows, resamples, random):
        known = layout.totals(counts.sum(axis=0))  # each node has its own gaps
        measured = totals(
            counts / np.maximum(known, 1e-300)[layout.owners], layout, study.scale.values, study.values
        )
        enough = (known >= _LEAST_ROWS / 2) & ~records.absent
        found.append(np.where(enough, measured, np.nan)[:, study.candidates])
    own, drawn = found[0], np.array(found[1:])

    # Counted information is too high by some amount, and resampled information by twice that.
    bits = np.maximum(drawn[:, 0] - 2 * (_quantile(drawn[:, 0], 0.5) - own[0]), 0)
    draws = {"mutual_information": bits, "total_effect": drawn[:, 1], "standardised_effect": drawn[:, 2]}
    if study.named:
        draws["held_effect"] = _held(study, records, resamples, random)
    ranks = np.full(bits.shape, np.nan)
    ties = random.random((resamples, len(study.ranked)))
    ranks[:, study.ranked] = np.lexsort((ties, -bits[:, study.ranked])).argsort() + 1
    draws["rank"] = np.where(np.isnan(bits), np.nan, ranks)

    columns: dict[str, Any] = {}
    for name, values in draws.items():
        estimate = table[name].cast(float).to_numpy()
        low, high = _quantile(values, 0.025), _quantile(values, 0.975)
        columns[f"{name}_low"], columns[f"{name}_high"] = (
            np.minimum(low, estimate),
            np.maximum(high, estimate),
        )
    columns["top_share"] = np.where(np.isnan(columns["rank_low"]), np.nan, (ranks <= TOP).mean(axis=0))
    columns["effect_in_data"] = own[1]
    added = pl.DataFrame(columns, nan_to_null=True).cast({"rank_low": int, "rank_high": int})
    return table.hstack(added), len(rows)


def _held(study: Study, records: Records, resamples: int, random: np.random.Generator) -> Floats:
    nodes = study.with_target
    rows, states = records.complete(nodes), int(records.layout.cards[nodes].sum())
    if len(rows) < 2 * (states - len(nodes)) or states > _MOST_HELD_STATES or records.absent[nodes].any():
        return np.full((resamples, len(study.candidates)), np.nan)
    last = records.layout.cards[nodes[-1]]
    tallies = _resampled(records, nodes, nodes, rows, resamples, random)
    return np.array([study.held(counts / (counts[-last:, -last:].sum() or 1)) for counts in tallies][1:])


def _resampled(
    records: Records, first: Ints, second: Ints, rows: Ints, resamples: int, random: np.random.Generator
) -> Iterator[Floats]:
    """The counts of the `first` nodes' states against the `second`'s: in the rows, then in each resample.

    Many rows are dealt at random into bundles, which are resampled whole: the counts vary as much.
    """
    shape = records.layout.cards[first].sum(), records.layout.cards[second].sum()
    bundles = min(len(rows), int(np.clip(_CELLS_KEPT // np.prod(shape), _LEAST_BUNDLES, _MOST_BUNDLES)))
    counts = np.empty((bundles, *shape))
    for done, bundle in enumerate(np.array_split(random.permutation(rows), bundles)):
        progress.report("Counting rows", done, bundles)
        bundle.sort()
        counts[done] = records.shares(first, bundle) @ records.shares(second, bundle).T
    yield counts.sum(axis=0)
    for done in range(0, resamples, _AT_ONCE):
        progress.report("Resampling rows", done, resamples)
        times = random.multinomial(bundles, np.full(bundles, 1 / bundles), min(_AT_ONCE, resamples - done))
        yield from np.tensordot(times.astype(float), counts, 1)


def _quantile(draws: Floats, level: float) -> Floats:
    """Of each column, over the resamples that have an answer. NaN if under half of them do."""
    known = np.isfinite(draws).sum(axis=0)
    places = np.rint(level * np.maximum(known - 1, 0)).astype(int)
    return np.where(2 * known >= len(draws), np.sort(draws, axis=0)[places, np.arange(len(known))], np.nan)
