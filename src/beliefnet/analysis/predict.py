"""Predicting columns from the rest of each row, and filling gaps."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np
import polars as pl

from beliefnet.analysis import cells
from beliefnet.analysis.batches import Batch, beside
from beliefnet.analysis.options import require_flag, require_network
from beliefnet.analysis.rowwise import Answers, RowVerb, Totals, problem_column
from beliefnet.errors import BeliefnetError
from beliefnet.files import PathLike
from beliefnet.inference.engine import engine_for
from beliefnet.inference.rows import Rows
from beliefnet.model import Network, Node
from beliefnet.model.arrays import GAP, Floats, Ints
from beliefnet.tables import ReadOptions

_NO_GUESSES = np.array([GAP]), np.array([np.nan])
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


def predict(
    net: Network,
    table: Any,
    columns: str | Iterable[str] | None = None,
    *,
    fill: bool = False,
    output: PathLike | None = None,
    scheduler: str | None = None,
    **options: Unpack[ReadOptions],
) -> Any:
    """For each of `columns`, its most probable state, probabilities and mean given the rest of each row.

    The table's own cells in those columns are never used. By default they are the columns that it lacks.
    With `fill`, the result is instead the table with every gap filled: with the mean in a binned column, and
    the most probable state in any other. With `output`, the rows stream to that file and their summary is
    returned.
    """
    return predicting(net, columns, fill).run(table, output, scheduler, options)


def predicting(net: Network, columns: str | Iterable[str] | None, fill: bool) -> RowVerb:
    require_network(net)
    require_flag("fill", fill)
    listed = columns if isinstance(columns, Iterable) and not isinstance(columns, str) else [columns]
    targets = [] if columns is None else list(dict.fromkeys(map(net.index, listed)))  # type: ignore[arg-type]
    if fill and targets:
        raise BeliefnetError("Either name the columns to predict, or fill every gap, not both.")
    return (
        RowVerb("Filled gaps", net, _filled, lambda totals: {"filled": dict(totals)})
        if fill
        else RowVerb("Predictions", net, partial(_predicted, targets), _accuracy)
    )


def _predicted(targets: list[int], batch: Batch) -> Answers:
    net, encoded, engine = batch.net, batch.encoded, engine_for(batch.net)
    targets = targets or [net.index(name) for name in encoded.missing_columns]
    if not targets:
        raise BeliefnetError("Name the columns to predict, or ask to fill every gap.")
    codes = encoded.codes  # this batch's own, so it may be changed
    actual = codes[targets]
    codes[targets] = GAP
    log_loss, posteriors = Rows(engine.layout, codes).posteriors(engine.tables, targets)
    posteriors[:, np.isinf(log_loss)] = np.nan
    own, totals = [], {}
    parts = np.split(posteriors, engine.layout.cards[targets].cumsum()[:-1])
    for node, shown, truth in zip((net.nodes[target] for target in targets), parts, actual, strict=True):
        best = _most_probable(shown)
        own.append(cells.texts_at(node.states, best).alias(node.name))
        own += [
            pl.Series(f"P({node.name}={state})", row, nan_to_null=True)
            for state, row in zip(node.states, shown, strict=True)
        ]
        if node.values:
            own.append(pl.Series(f"mean({node.name})", np.array(node.values) @ shown, nan_to_null=True))
        known = (truth >= 0) & (best >= 0)
        commonest = engine.prior().marginals[engine.layout.spans[net.index(node.name)]].argmax()
        totals["known", node.name] = int(known.sum())
        totals["accuracy", node.name] = int((truth == best).sum(where=known))
        totals["accuracy_of_commonest", node.name] = int((truth == commonest).sum(where=known))
    flagged = batch.flagged(codes, log_loss)
    problems = batch.problems(flagged, log_loss)
    lacking = tuple(name for name in problems.missing_columns if net.index(name) not in targets)
    return Answers(
        encoded.labels, _with_problem(own, flagged), replace(problems, missing_columns=lacking), totals
    )


def _accuracy(totals: Totals) -> dict[str, Any]:
    known = {name: rows for (what, name), rows in totals.items() if what == "known" and rows}
    return {
        what: {name: totals[what, name] / rows for name, rows in known.items()}
        for what in ("accuracy", "accuracy_of_commonest")
    }


def _filled(batch: Batch) -> Answers:
    net, encoded, engine = batch.net, batch.encoded, engine_for(batch.net)
    layout, codes = engine.layout, encoded.codes
    targets = [at for at, node in enumerate(net) if not node.hidden and codes[at].min() < 0]
    rows = np.flatnonzero((codes[targets] < 0).any(axis=0))
    log_loss = cells.log_losses(net, codes)
    states, means = (
        np.full((len(targets), len(log_loss)), GAP, np.int16),
        np.full((len(targets), len(log_loss)), np.nan),
    )
    for chunk in cells.chunks(layout, rows[np.isfinite(log_loss[rows])]):
        _, posteriors = Rows(layout, codes.take(chunk, axis=1)).posteriors(engine.tables, targets)
        for at, shown in enumerate(np.split(posteriors, layout.cards[targets].cumsum()[:-1])):
            states[at, chunk] = _most_probable(shown)
            if values := net.nodes[targets[at]].values:
                means[at, chunk] = np.array(values) @ shown
    columns, totals = {column.name: column.as_given() for column in encoded.table.fields}, {}
    guesses = dict(zip(targets, zip(states, means, strict=True), strict=True))
    for at, node in enumerate(net):
        if not node.hidden:
            given = columns.get(node.name, pl.Series(node.name, [None] * len(log_loss)))
            columns[node.name] = _completed(node, given, *guesses.get(at, _NO_GUESSES))
            totals[node.name] = given.null_count() - columns[node.name].null_count()
    flagged = batch.flagged(codes, log_loss)
    own = problem_column(flagged, len(log_loss)).to_frame()
    return Answers(pl.DataFrame(columns), own, batch.problems(flagged, log_loss), totals)


def _completed(node: Node, given: pl.Series, states: Ints, means: Floats) -> pl.Series:
    """The column with guesses in its gaps. Its type never depends on the batch, and counts stay whole."""
    numbers = _numbers(node)
    truths = [_TRUTHS.get(state.lower()) for state in node.states]
    if given.dtype == pl.Boolean and None not in truths:
        return given.fill_null(pl.Series([None, *truths], dtype=pl.Boolean)[states + 1])
    if isinstance(given.dtype, pl.Duration) and numbers is not None:
        seconds = _completed(node, given.dt.total_microseconds() / 1e6, states, means)
        return given.fill_null((seconds * 1e6).cast(pl.Duration("us")).cast(given.dtype))
    if numbers is None or not (given.dtype.is_numeric() or (given.dtype == pl.Null and node.column)):
        return given.cast(pl.String).fill_null(cells.texts_at(node.states, states))
    guesses = pl.Series(
        means if node.cuts is not None else np.append(numbers, np.nan)[states], nan_to_null=True
    )
    counts = not (np.array(node.cuts or numbers) % 1).any()
    if counts and (given.dtype.is_integer() or (given.dtype == pl.Null and node.cuts is None)):
        return given.fill_null(guesses.round().cast(pl.Int64))
    return given.cast(pl.Float64).fill_null(guesses)


def _numbers(node: Node) -> Floats | None:
    """What each state is in a column of numbers."""
    if node.cuts is None:
        with suppress(ValueError):
            return np.array(node.states, float)
    return None if node.values is None else np.array(node.values)


def _most_probable(shown: Floats) -> Ints:
    """The first of the best states in each column, or -1 for NaN. Rounding error does not decide ties."""
    return np.where(np.isnan(shown[0]), GAP, shown.astype(np.float32).argmax(axis=0))


def _with_problem(own: list[pl.Series], flagged: pl.DataFrame) -> pl.DataFrame:
    problem = problem_column(flagged, len(own[0])).to_frame()
    return pl.DataFrame([*beside(pl.DataFrame(own), problem, "_predicted"), *problem])
