"""A ranked review sheet of the cells that are probably wrong."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import accumulate
from numbers import Real
from operator import add
from typing import Any, Unpack

import numpy as np
import polars as pl

from beliefnet import tables
from beliefnet.analysis import cells
from beliefnet.analysis.batches import (
    EXAMPLES,
    Batch,
    Problems,
    Result,
    beside,
    is_dask,
    over_batches,
    stacked,
)
from beliefnet.analysis.options import require_flag, require_network, require_whole
from beliefnet.analysis.screening import Screening, tables_from_others
from beliefnet.analysis.suspects import WITNESSES
from beliefnet.display import Displayable
from beliefnet.errors import BeliefnetError
from beliefnet.inference.engine import engine_for
from beliefnet.model import Network
from beliefnet.model.arrays import Floats, Ints
from beliefnet.tables import ReadOptions, Table
from beliefnet.tables.frames import is_pandas
from beliefnet.tables.options import is_count

ERROR_RATE = 0.01
TOP = 10_000

_REFITS = 2  # after more rounds, true but rare cases begin to look like errors
_LEAST_TO_REFIT = 200
_MOST_REPEATS = 10  # an odd value that is in a column more often than this is one fault
_IMPOSSIBLE = 1e-9

_BY_ROW = ("contradicted", "impossible")


@dataclass(frozen=True, eq=False)
class Review(Displayable):
    """The `sheet` of suspect cells among all `cells`. `suspects` and `likely` count past its end too."""

    sheet: pl.DataFrame
    error_rate: float
    refitted: bool
    cells: int
    suspects: int
    likely: int
    problems: Problems


def audit(
    net: Network,
    table: Any,
    *,
    error_rate: float = ERROR_RATE,
    top: int = TOP,
    refit: bool | None = None,
    scheduler: str | None = None,
    **options: Unpack[ReadOptions],
) -> pl.DataFrame:
    """Up to `top` cells, by the `probability` that each is wrong if a share `error_rate` of all cells are.

    Each has its `row` (from 0) and that row's labels, its `column` and `value`, the `expected` state, a
    `reason`, and the cells that it is `contradicted_by`. The table is never changed.

    `refit` estimates the probabilities again without the doubtful cells, which a network learned from this
    table has taken for rare cases. By default it does if the network was learned from as many rows.
    """
    found = review(net, table, error_rate, top, refit, scheduler, **options)
    found.problems.warn(depth=3)
    if not is_pandas(table) or np.array_equal(table.index, np.arange(len(table))):
        return found.sheet
    index = tables.read(table.iloc[:, :0].reset_index(allow_duplicates=True)).frame[found.sheet["row"]]
    return found.sheet.select("row", *beside(index, found.sheet), pl.exclude("row"))


def review(
    net: Network,
    table: Any,
    error_rate: float,
    top: int,
    refit: bool | None,
    scheduler: str | None,
    **options: Unpack[ReadOptions],
) -> Review:
    require_network(net)
    if not isinstance(error_rate, Real) or not 1e-9 <= error_rate <= 0.5:
        raise BeliefnetError(
            f"The error rate must be a share from 1e-9 to 0.5, such as 0.01, not {error_rate!r}."
        )
    require_whole("top", top, 1)
    if refit is not None:
        require_flag("refit", refit)
    elif (refit := _is_learned_from(net, table, options)) and not is_dask(table):
        table = tables.read(table, **options)  # it fitted in memory for learning, so parse it just once

    def over_table(work: Callable[[Screening], Result], stage: str) -> Iterator[Result]:
        task = partial(_screened, work, net, float(error_rate), estimates)
        return over_batches(task, table, stage, scheduler, options)

    estimates: list[Floats] = []
    for _ in range(_REFITS if refit else 0):
        estimates = tables_from_others(
            net, reduce(add, over_table(Screening.counts, "Setting doubtful cells aside"))
        )
    whole = reduce(partial(_merged, top), over_table(partial(_reviewed, top), "Checking rows"))
    probability = (pl.col("probability") / (1 + pl.col("probability"))).alias("probability")
    return replace(whole, sheet=whole.sheet.with_columns(probability))


def _is_learned_from(net: Network, table: Any, options: ReadOptions) -> bool:
    """Judged by the number of rows, so that it still holds once some cells have been put right."""
    learned = net.learned or {}
    if not is_count(rows := learned.get("rows"), _LEAST_TO_REFIT) or learned.get("weighted"):
        return False
    if is_dask(table):
        return bool(len(table) == rows)
    for seen in accumulate(map(len, tables.read_batches(table, **options))):
        if seen > learned["rows"]:
            break
    return bool(seen == rows)


def _screened(
    work: Callable[[Screening], Result],
    net: Network,
    error_rate: float,
    estimates: list[Floats],
    table: Table,
    first_row: int,
) -> Result:
    return work(Screening(Batch.starting_at(net, table, first_row), error_rate, estimates))


def _merged(top: int, first: Review, later: Review) -> Review:
    return Review(
        _ranked(stacked(first.sheet, later.sheet), top),
        first.error_rate,
        first.refitted,
        first.cells + later.cells,
        first.suspects + later.suspects,
        first.likely + later.likely,
        first.problems + later.problems,
    )


def _ranked(sheet: pl.DataFrame, top: int) -> pl.DataFrame:
    """Until the last step `probability` holds odds, which still differ where probabilities round to 1."""
    fault, times = ["column", "value"], pl.col("times")
    sheet = sheet.sort(-pl.col("probability").cast(pl.Float32), "row", "column")
    by_row = pl.col("reason").is_in(_BY_ROW)
    total = times.sum().over(*fault, by_row)
    repeated = ~by_row & (total > _MOST_REPEATS)
    return (
        sheet.with_columns(times=pl.when(repeated).then(total).otherwise(times))
        .filter(~sheet.select(repeated).to_series() | pl.struct(*fault, by_row).is_first_distinct())
        .head(top)
    )


def _reviewed(top: int, screening: Screening) -> Review:
    batch, found = screening.batch, screening.suspects()
    net, codes = batch.net, batch.encoded.codes
    log_loss = cells.log_losses(net, codes) if engine_for(net).has_zeros.any() else np.zeros(codes.shape[1])
    is_impossible = np.isinf(log_loss)[found["row"].to_numpy()] & (found["chance"] < _IMPOSSIBLE).to_numpy()
    by_row = pl.when(pl.Series(is_impossible)).then(pl.lit("impossible")).otherwise(pl.lit("contradicted"))
    found = found.with_columns(pl.col("reason").fill_null(by_row))
    sheet = _ranked(_described(batch, found), top)
    return Review(
        batch.located(sheet),
        screening.error_rate,
        bool(screening.tables),
        int((codes >= 0).sum()) + batch.encoded.unseen.height,
        found.height,
        int((found["odds"] >= 1).sum()),
        batch.problems(batch.flagged(codes, log_loss, EXAMPLES), log_loss),
    )


def _described(batch: Batch, found: pl.DataFrame) -> pl.DataFrame:
    net, starts = batch.net, engine_for(batch.net).layout.starts
    names, labels = pl.Series(net.names), pl.Series([state for node in net for state in node.states])
    rows, nodes = found["row"].to_numpy(), found["node"].to_numpy()
    expected = found["meant"].fill_null(found["best"]).to_numpy()
    unseen = found.select("row", column=names[nodes]).join(
        batch.encoded.unseen, on=["row", "column"], how="left", maintain_order="left"
    )
    witnesses = [
        cells.texts_at(net.names, each) + "=" + _cell_values(batch, each, rows, 4)
        for each in found.select(WITNESSES).to_numpy().T
    ]
    contradicted_by = pl.concat_str(witnesses, separator="; ", ignore_nulls=True).replace("", None)
    return pl.DataFrame(
        {
            "row": rows,
            "column": unseen["column"],
            "value": unseen["value"].fill_null(_cell_values(batch, nodes, rows, 15)),
            "expected": labels[starts[nodes] + expected],
            "expected_mean": found["mean"].fill_nan(None),
            "probability": found["odds"],
            "reason": found["reason"],
            "contradicted_by": pl.select(contradicted_by).to_series(),
            "times": np.ones(len(rows), np.int64),
        }
    )


def _cell_values(batch: Batch, nodes: Ints, rows: Ints, digits: int) -> pl.Series:
    """The cells as text, with fractions to so many significant `digits`. Node -1 gives null."""
    texts, numbers = np.full(len(rows), None, object), np.full(len(rows), np.nan)
    columns = {column.name: column for column in batch.encoded.table.fields}
    for node in np.unique(nodes[nodes >= 0]):
        own = np.flatnonzero(nodes == node)
        column = columns[batch.net.names[node]]
        if column.kind == "number" and column.numbers().dtype == np.float64:
            numbers[own] = column.numbers()[rows[own]]  # spelled all at once: a wide table has many columns
        else:
            texts[own] = _spelled(column.take(rows[own]).to_series(), digits).to_list()
    spelled = _spelled(pl.Series(numbers, nan_to_null=True), digits)
    return spelled.fill_null(pl.Series(texts.tolist(), dtype=pl.String))


def _spelled(values: pl.Series, digits: int) -> pl.Series:
    if not values.dtype.is_float():
        return values.cast(pl.String)
    rounded = values.zip_with(values.abs() >= 10**digits, values.round_sig_figs(digits))
    return rounded.cast(pl.String).str.strip_suffix(".0")
