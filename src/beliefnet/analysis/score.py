"""Each row of a table as a set of evidence."""

from functools import partial
from typing import Any, Unpack

import numpy as np
import polars as pl

from beliefnet.analysis import cells
from beliefnet.analysis.batches import Batch
from beliefnet.analysis.measures import NOISE
from beliefnet.analysis.options import require_flag, require_network
from beliefnet.analysis.rowwise import Answers, RowVerb, Totals, problem_column
from beliefnet.files import PathLike
from beliefnet.model import Network
from beliefnet.tables import ReadOptions


def score(
    net: Network,
    table: Any,
    *,
    name_cells: bool = True,
    output: PathLike | None = None,
    scheduler: str | None = None,
    **options: Unpack[ReadOptions],
) -> Any:
    """Each row's labels, `log_loss`, `straw_log_loss` and `information_gain`, in bits.

    Negative Information Gain means conflict, and `conflicting_cells` then names the cells with the most
    negative support, if `name_cells`. `problem` says why a row is impossible, and which of its labels
    the network has never seen. With `output`, the rows stream to that file and their summary is returned.
    """
    return scoring(net, name_cells).run(table, output, scheduler, options)


def scoring(net: Network, name_cells: bool = True) -> RowVerb:
    require_network(net)
    require_flag("name_cells", name_cells)
    return RowVerb("Scores", net, partial(_scored, name_cells), _means)


def _scored(name_cells: bool, batch: Batch) -> Answers:
    codes = batch.encoded.codes
    log_loss, straw, gain = cells.measures(batch.net, codes)
    possible = np.isfinite(log_loss)
    conflicts = np.flatnonzero(possible & (gain < -NOISE))
    flagged = batch.flagged(codes, log_loss)
    own = [
        pl.Series("log_loss", log_loss),
        pl.Series("straw_log_loss", straw),
        pl.Series("information_gain", gain, nan_to_null=True),
    ]
    if name_cells:
        named = cells.least_expected(batch.net, codes, conflicts, against_prior=True)
        own.append(cells.spread_out(named, conflicts, len(gain)).alias("conflicting_cells"))
    own.append(problem_column(flagged, len(gain)))
    totals = {
        "rows": int(possible.sum()),
        "mean_log_loss": float(log_loss.sum(where=possible)),
        "mean_information_gain": float(gain.sum(where=possible)),
        "conflict_share": len(conflicts),
    }
    return Answers(batch.encoded.labels, pl.DataFrame(own), batch.problems(flagged, log_loss), totals)


def _means(totals: Totals) -> dict[str, Any]:
    rows = totals["rows"]
    return {name: total / rows for name, total in totals.items() if rows and name != "rows"}
