"""What a network makes of a table's rows and of their cells, from state numbers alone."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from operator import add

import numpy as np
import polars as pl

from beliefnet.errors import TooComplex
from beliefnet.inference.engine import engine_for
from beliefnet.inference.layout import Layout
from beliefnet.inference.rows import Rows
from beliefnet.kernels import jit
from beliefnet.kernels.cells import add_by_state, keep_lowest
from beliefnet.kernels.complete import add_blankets, add_losses
from beliefnet.kernels.types import Array
from beliefnet.model import Network
from beliefnet.model.arrays import GAP, Codes, Flags, Floats, Ints

NAMED_CELLS = 3

_ANSWERS_AT_ONCE = 1 << 22
_ROWS_PER_CALL = 8192
_CELLS_PER_CALL = 400_000
_LANES = 2048  # rows side by side, whose sums stay in the nearest cache
_PEEK = 16


def log_losses(net: Network, codes: Codes) -> Floats:
    engine = engine_for(net)
    return Rows(engine.layout, codes).log_loss(engine.tables)


def measures(net: Network, codes: Codes) -> tuple[Floats, Floats, Floats]:
    """Each row's log-loss, straw log-loss and Information Gain, which is NaN if both losses are infinite."""
    engine = engine_for(net)
    prior_bits = engine.prior().logs / -np.log(2)
    if codes[:, :_PEEK].min(axis=0).max() < 0:  # no complete row in sight, as ever with a hidden node
        log_loss, straw = log_losses(net, codes), _totals(net, codes, prior_bits)
    else:
        log_loss, straw, count = np.zeros(codes.shape[1]), np.zeros(codes.shape[1]), codes.shape[1]
        total = partial(add_losses, codes, *_families(engine.layout, engine.tables), prior_bits)
        size = max(_CELLS_PER_CALL // len(codes), _LANES)
        jit.in_parallel(
            lambda first: total(first, min(first + size, count), np.empty(_LANES, np.int32), log_loss, straw),
            range(0, count, size),
        )
        if len(rows := np.flatnonzero(np.isnan(log_loss))):
            part = codes.take(rows, axis=1)
            log_loss[rows], straw[rows] = log_losses(net, part), _totals(net, part, prior_bits)
    with np.errstate(invalid="ignore"):
        return log_loss, straw, straw - log_loss


def _families(layout: Layout, tables: Floats) -> tuple[Array, Array, Array, Array, Array]:
    """The network as the kernels for complete rows take it."""
    with np.errstate(divide="ignore"):
        bits = -np.log2(tables)
    members = np.column_stack((layout.families, layout.strides))
    return members, layout.family_starts, layout.table_starts, layout.starts, bits


def row_hashes(net: Network, codes: Codes) -> Array:
    """A number that rows share only if their labels are the same, under this network or another."""
    return _totals(net, codes, pl.Series(cell_texts(net)).hash().to_numpy(writable=True))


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


def expectations(layout: Layout, tables: Floats, codes: Codes) -> Floats:
    """In possible rows, each node's distribution given the rest of the row: a line for each state."""
    is_complete = codes.min(axis=0) >= 0
    if not is_complete.any():
        return Rows(layout, codes).given_rest(tables)[1]
    if is_complete.all():
        return _from_blankets(layout, tables, codes)
    expected = np.empty((layout.starts[-1], len(is_complete)))
    expected[:, is_complete] = _from_blankets(layout, tables, codes.compress(is_complete, axis=1))
    expected[:, ~is_complete] = expectations(layout, tables, codes.compress(~is_complete, axis=1))
    return expected


def _from_blankets(layout: Layout, tables: Floats, codes: Codes) -> Floats:
    """In a complete row, a node depends on just its own table and its children's."""
    add_tables, count = partial(add_blankets, *_families(layout, tables)), codes.shape[1]

    def of(part: Codes) -> Floats:
        logs = np.zeros((layout.starts[-1], part.shape[1]))
        add_tables(part.copy(), np.empty(part.shape[1], np.int64), logs)
        for span in layout.spans:
            own = logs[span]
            own -= own.max(axis=0)
            np.exp2(own, out=own)
            own *= 1 / own.sum(axis=0)
        return logs

    if codes.size < _CELLS_PER_CALL / 4:
        return of(codes)
    return np.hstack(jit.in_parallel(of, np.array_split(codes, min(jit.THREADS, count), axis=1)))


def lowest(values: Floats, below: float) -> tuple[Ints, Array]:
    """For each row, the nodes (or -1) of its few lowest values under `below`, and those values, rising."""
    shape = NAMED_CELLS, values.shape[1]
    nodes, least = np.full(shape, -1), np.full(shape, below, np.float32)
    keep_lowest(values, least, nodes)
    return nodes, least


def least_expected(net: Network, codes: Codes, rows: Ints, against_prior: bool) -> list[str | None]:
    """For each of these rows, the cells that are least probable given the others, as text.

    `against_prior` ranks by support instead, and names only cells whose support is negative.
    """
    engine, named = engine_for(net), [np.empty((NAMED_CELLS, 0), np.int64)]
    layout, base = engine.layout, engine.prior().marginals if against_prior else engine.neutral
    for chunk in chunks(layout, rows):
        part = codes.take(chunk, axis=1)
        states = layout.starts[:-1, None] + part
        chances = expectations(layout, engine.tables, part)[states, np.arange(len(chunk))]
        with np.errstate(invalid="ignore", divide="ignore"):
            named.append(lowest(np.where(part < 0, np.nan, chances / base[states]), below=1)[0])
    nodes = np.hstack(named)
    states = np.where(nodes < 0, -1, layout.starts[nodes] + codes[nodes, rows])
    texts = cell_texts(net)
    first, later = np.array([*texts, ""], object), np.array([*(f"; {text}" for text in texts), ""], object)
    return [text or None for text in reduce(add, later[states[1:]], first[states[0]]).tolist()]


def why_impossible(net: Network, codes: Codes) -> pl.Series:
    """For each impossible row, a sentence that names cells that cannot hold together."""
    distinct, copies = np.unique(codes, axis=1, return_inverse=True)
    starts, texts = engine_for(net).layout.starts[:-1], np.array(cell_texts(net), object)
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


def cell_texts(net: Network) -> list[str]:
    """Every state of every node, as 'sex=Female' or 'age>60'."""
    return [
        node.name + ("" if node.cuts and state.startswith(("<", ">")) else "=") + state
        for node in net
        for state in node.states
    ]


def texts_at(texts: Sequence[str | None], places: Ints) -> pl.Series:
    """The text at each place, and null for -1."""
    return pl.Series([None, *texts], dtype=pl.String)[np.add(places, 1, dtype=np.uint32, casting="unsafe")]


def spread_out(texts: Sequence[str | None], rows: Ints, length: int) -> pl.Series:
    """A column with these texts at these rows, and null elsewhere."""
    column = pl.Series([None], dtype=pl.String).new_from_index(0, length)
    return column.scatter(rows, pl.Series(texts, dtype=pl.String)) if len(rows) else column
