"""What a network makes of a table's rows and of their cells, from state numbers alone."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from beliefnet.errors import TooComplex
from beliefnet.inference.engine import engine_for
from beliefnet.inference.layout import Layout
from beliefnet.inference.rows import Rows
from beliefnet.kernels import jit
from beliefnet.kernels.cells import add_by_state, keep_lowest, pick_shares
from beliefnet.kernels.types import Array
from beliefnet.model import Network
from beliefnet.model.arrays import GAP, Codes, Flags, Floats, Ints

NAMED_CELLS = 3

_ANSWERS_AT_ONCE = 1 << 22
_ROWS_PER_CALL = 8192


def log_losses(net: Network, codes: Codes) -> Floats:
    engine = engine_for(net)
    return Rows(engine.layout, codes).log_loss(engine.tables)


def measures(net: Network, codes: Codes) -> tuple[Floats, Floats, Floats]:
    """Each row's log-loss, straw log-loss and Information Gain, which is NaN if both losses are infinite."""
    log_loss, straw = log_losses(net, codes), _totals(net, codes, engine_for(net).prior().logs / -np.log(2))
    with np.errstate(invalid="ignore"):
        return log_loss, straw, straw - log_loss


def row_hashes(net: Network, codes: Codes) -> Array:
    """A number that rows share only if their labels are the same, under this network or another."""
    return _totals(net, codes, cell_texts(net).hash().to_numpy(writable=True))


def _totals(net: Network, codes: Codes, by_state: Array) -> Array:
    starts, totals = engine_for(net).layout.starts, np.zeros(codes.shape[1], by_state.dtype)
    jit.in_parallel(
        lambda first: add_by_state(codes, starts, by_state, first, first + _ROWS_PER_CALL, totals),
        range(0, len(totals), _ROWS_PER_CALL),
    )
    return totals


def chunks(layout: Layout, rows: Ints) -> Iterator[Ints]:
    """As many of the rows at a time as can each hold a number for every state."""
    size = max(_ANSWERS_AT_ONCE // int(layout.starts[-1]), 128)
    return (rows[start : start + size] for start in range(0, len(rows), size))


def shares(layout: Layout, codes: Codes, distributions: Floats, base: Floats) -> Floats:
    """Each cell's probability in `distributions` over its probability in `base`. A gap gets NaN."""
    ratios = np.empty(codes.shape)
    pick_shares(codes, layout.starts, distributions, base, ratios)
    return ratios


def lowest(values: Floats, below: float) -> Ints:
    """For each row, the nodes of its few lowest values under `below`, lowest first, then -1."""
    shape = NAMED_CELLS, values.shape[1]
    nodes = np.full(shape, -1)
    keep_lowest(values, np.full(shape, below, np.float32), nodes)
    return nodes


def least_expected(net: Network, codes: Codes, rows: Ints, against_prior: bool) -> pl.Series:
    """For each of these rows, the cells that are least probable given the others, as text.

    `against_prior` ranks by support instead, and names only cells whose support is negative.
    """
    engine, named = engine_for(net), [np.empty((NAMED_CELLS, 0), np.int64)]
    layout, base = engine.layout, engine.prior().marginals if against_prior else engine.neutral
    for chunk in chunks(layout, rows):
        part = codes.take(chunk, axis=1)
        _, expected = Rows(layout, part).given_rest(engine.tables)
        named.append(lowest(shares(layout, part, expected, base), below=1))
    nodes = np.hstack(named)
    states = np.where(nodes < 0, -1, layout.starts[nodes] + codes[nodes, rows])
    return joined([texts_at(cell_texts(net), place) for place in states])


def why_impossible(net: Network, codes: Codes) -> pl.Series:
    """For each impossible row, a sentence that names cells that cannot hold together."""
    distinct, copies = np.unique(codes, axis=1, return_inverse=True)
    starts, texts = engine_for(net).layout.starts[:-1], cell_texts(net).to_numpy()
    try:
        clashes = [
            texts[(starts + row)[kept]] for row, kept in zip(distinct.T, _clash(net, distinct).T, strict=True)
        ]
    except TooComplex:
        return pl.repeat("impossible under the network", len(copies), eager=True)
    return pl.Series([f"impossible: {' with '.join(cells)}" for cells in clashes], dtype=pl.String)[copies]


def _clash(net: Network, codes: Codes) -> Flags:
    """In each impossible row, cells that clash, though they would not without any one of them.

    Bisection finds the cell at which the row turns impossible, then the next one before it, and so on.
    """
    kept, ranks = np.zeros(codes.shape, np.bool_), np.argsort(net.order)[:, None]
    rows, high = np.arange(codes.shape[1]), np.full(codes.shape[1], len(net))
    while len(rows):
        low = np.full(len(rows), -1)  # with the kept cells, the first `high` clash and the first `low` do not
        while (high - low > 1).any():
            middle = (low + high + 1) // 2
            part = np.where(kept[:, rows] | (ranks < middle), codes[:, rows], np.int16(GAP))
            clashes = np.isinf(log_losses(net, part))
            low, high = np.where(clashes, low, middle), np.where(clashes, middle, high)
        rows, high = rows[high > 0], high[high > 0] - 1
        kept[np.array(net.order)[high], rows] = True
    return kept


def cell_texts(net: Network) -> pl.Series:
    """Every state of every node, as 'sex=Female' or 'age>60'."""
    return pl.Series(
        node.name + ("" if node.cuts and state.startswith(("<", ">")) else "=") + state
        for node in net
        for state in node.states
    )


def texts_at(texts: pl.Series, places: Ints) -> pl.Series:
    """The text at each place, and null for -1."""
    return texts.extend_constant(None, 1).gather(places)


def joined(texts: list[pl.Series]) -> pl.Series:
    """Row by row, the texts that are not null, or null if none is."""
    return pl.select(pl.concat_str(texts, separator="; ", ignore_nulls=True).replace("", None)).to_series()
