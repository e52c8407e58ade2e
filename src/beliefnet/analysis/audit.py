"""A ranked review sheet of the cells that are probably wrong."""

from dataclasses import dataclass, replace
from functools import partial, reduce
from numbers import Real
from typing import Any, Unpack

import numpy as np
import polars as pl

from beliefnet import tables
from beliefnet.analysis import cells
from beliefnet.analysis.batches import EXAMPLES, Batch, Problems, beside, check_network, over_batches, stacked
from beliefnet.analysis.oddities import OUT_OF_RANGE, oddities
from beliefnet.analysis.suspects import WITNESSES, Inquiry
from beliefnet.display import Displayable
from beliefnet.errors import BeliefnetError
from beliefnet.inference.engine import engine_for
from beliefnet.model import Network
from beliefnet.model.arrays import GAP, Codes, Ints
from beliefnet.tables import ReadOptions, Table
from beliefnet.tables.frames import is_pandas
from beliefnet.tables.options import is_count

ERROR_RATE = 0.01
TOP = 10_000

_LISTED_FROM = 10  # a cell is listed if the evidence multiplies its odds of error by this much
_MOST_REPEATS = 10  # an odd value that is in a column more often than this is one fault
_IMPOSSIBLE = 1e-9

_BY_ROW = ("contradicted", "impossible")
_SUSPECT = dict.fromkeys(["row", "node", "best", *WITNESSES], pl.Int64) | dict.fromkeys(
    ["odds", "chance", "mean"], pl.Float64
)


@dataclass(frozen=True, eq=False)
class Review(Displayable):
    """The `sheet` of suspect cells among all `cells`. `suspects` and `likely` also count those past its end."""

    sheet: pl.DataFrame
    error_rate: float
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
    scheduler: str | None = None,
    **options: Unpack[ReadOptions],
) -> pl.DataFrame:
    """Up to `top` cells, by the `probability` that each is wrong if a share `error_rate` of all cells are.

    Each has its `row` (from 0) and that row's labels, its `column` and `value`, the `expected` state, a
    `reason`, and the cells that it is `contradicted_by`. The table is never changed.
    """
    found = review(net, table, error_rate, top, scheduler, options)
    found.problems.warn(depth=3)
    if not is_pandas(table) or np.array_equal(table.index, np.arange(len(table))):
        return found.sheet
    index = tables.read(table.iloc[:, :0].reset_index(allow_duplicates=True)).frame[found.sheet["row"]]
    return found.sheet.select("row", *beside(index, found.sheet), pl.exclude("row"))


def review(
    net: Network, table: Any, error_rate: float, top: int, scheduler: str | None, options: ReadOptions
) -> Review:
    check_network(net)
    if not isinstance(error_rate, Real) or not 1e-9 <= error_rate <= 0.5:
        raise BeliefnetError(
            f"The error rate must be a share from 1e-9 to 0.5, such as 0.01, not {error_rate!r}."
        )
    if not is_count(top, 1):
        raise BeliefnetError(f"top must be a whole number from 1, not {top!r}.")
    parts = over_batches(
        partial(_reviewed, net, float(error_rate), top), table, "Checking rows", scheduler, options
    )
    whole = reduce(partial(_merged, top), parts)
    probability = (pl.col("probability") / (1 + pl.col("probability"))).alias("probability")
    return replace(whole, sheet=whole.sheet.with_columns(probability))


def _merged(top: int, first: Review, later: Review) -> Review:
    return Review(
        _ranked(stacked(first.sheet, later.sheet), top),
        first.error_rate,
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


def _reviewed(net: Network, error_rate: float, top: int, table: Table, first_row: int) -> Review:
    batch = Batch.starting_at(net, table, first_row)
    codes = batch.encoded.codes
    log_loss = cells.log_losses(net, codes) if engine_for(net).has_zeros.any() else np.zeros(len(table))
    found = _suspects(batch, error_rate)
    is_impossible = np.isinf(log_loss)[found["row"].to_numpy()] & (found["chance"] < _IMPOSSIBLE).to_numpy()
    by_row = pl.when(pl.Series(is_impossible)).then(pl.lit("impossible")).otherwise(pl.lit("contradicted"))
    found = found.with_columns(pl.col("reason").fill_null(by_row))
    sheet = _ranked(_described(batch, found), top)
    return Review(
        batch.located(sheet),
        error_rate,
        int((codes >= 0).sum()) + batch.encoded.unseen.height,
        found.height,
        int((found["odds"] >= 1).sum()),
        batch.problems(batch.flagged(codes, log_loss, EXAMPLES), log_loss),
    )


def _suspects(batch: Batch, error_rate: float) -> pl.DataFrame:
    """Cells that are odd enough in themselves are set aside first, so that they cast no doubt on others."""
    inquiry, least_odds = Inquiry(batch.net, error_rate), min(_LISTED_FROM * error_rate, 1)
    codes, odd = batch.encoded.codes.copy(), oddities(batch.net, batch.encoded)
    odd = odd.with_columns(state=codes[odd["node"].to_numpy(), odd["row"].to_numpy()])
    is_plain = (pl.col("oddness") * error_rate >= 1) | (pl.col("state") < 0)
    plain, mild = odd.filter(is_plain), odd.filter(~is_plain)
    codes[plain["node"].to_numpy(), plain["row"].to_numpy()] = GAP
    found = [pl.DataFrame(schema=_SUSPECT)]
    for rows in cells.chunks(inquiry.layout, np.arange(codes.shape[1])):
        here = pl.col("row").is_between(rows[0], rows[-1])
        oddness, own = np.zeros((len(codes), len(rows))), mild.filter(here)
        oddness[own["node"].to_numpy(), own["row"].to_numpy() - rows[0]] = own["oddness"]
        for suspects in inquiry.contradicted(codes.take(rows, axis=1), oddness, least_odds):
            found.append(suspects.with_columns(pl.col("row") + rows[0]))
        if (own := plain.filter(here)).height:
            found.append(_weighed(inquiry, codes, own, error_rate).filter(pl.col("odds") >= least_odds))
    reasons = odd.filter(pl.col("oddness") >= _LISTED_FROM).select("row", "node", "reason", "meant")
    return pl.concat(found, how="diagonal").join(reasons, on=["row", "node"], how="left")


def _weighed(inquiry: Inquiry, codes: Codes, odd: pl.DataFrame, error_rate: float) -> pl.DataFrame:
    """A far-out number is less suspect if its row points the same way. The row cannot vouch for a spelling."""
    rows, places = np.unique(odd["row"].to_numpy(), return_inverse=True)
    nodes, states, oddness = (odd[name].to_numpy() for name in ("node", "state", "oddness"))
    expected = inquiry.expectations(codes.take(rows, axis=1))
    flat = inquiry.layout.starts[nodes] + states
    in_row = inquiry.odds(flat, expected[flat, places], oddness)
    odds = np.where((odd["reason"] == OUT_OF_RANGE).to_numpy(), in_row, oddness * error_rate)
    found = inquiry.alternatives(expected, nodes, places, np.full(len(nodes), GAP, np.int16))
    return odd.select("row", "node").with_columns(odds=odds, **found)


def _described(batch: Batch, found: pl.DataFrame) -> pl.DataFrame:
    net, starts = batch.net, engine_for(batch.net).layout.starts
    names, labels = pl.Series(net.names), pl.Series([state for node in net for state in node.states])
    rows, nodes = found["row"].to_numpy(), found["node"].to_numpy()
    expected = found["meant"].fill_null(found["best"]).to_numpy()
    unseen = found.select("row", column=names[nodes]).join(
        batch.encoded.unseen, on=["row", "column"], how="left", maintain_order="left"
    )
    witnesses = [found[name].fill_null(-1).to_numpy() for name in WITNESSES]
    return pl.DataFrame(
        {
            "row": rows,
            "column": unseen["column"],
            "value": unseen["value"].fill_null(_cell_values(batch, nodes, rows, 15)),
            "expected": labels[starts[nodes] + expected],
            "expected_mean": found["mean"].fill_nan(None),
            "probability": found["odds"],
            "reason": found["reason"],
            "contradicted_by": cells.joined(
                [cells.texts_at(names, each) + "=" + _cell_values(batch, each, rows, 4) for each in witnesses]
            ),
            "times": np.ones(len(rows), np.int64),
        }
    )


def _cell_values(batch: Batch, nodes: Ints, rows: Ints, digits: int) -> pl.Series:
    """The cells as text, with fractions to so many significant `digits`. Node -1 gives null."""
    texts, places, taken = [pl.Series(dtype=pl.String)], np.full(len(rows), -1), 0
    for node in np.unique(nodes[nodes >= 0]):
        own = np.flatnonzero(nodes == node)
        values = batch.encoded.frame[batch.net.names[node]][rows[own]]
        if values.dtype.is_float():
            values = values.zip_with(values.abs() >= 10**digits, values.round_sig_figs(digits))
            values = values.cast(pl.String).str.strip_suffix(".0")
        texts.append(values.cast(pl.String))
        places[own], taken = taken + np.arange(len(own)), taken + len(own)
    return cells.texts_at(pl.concat(texts), places)
