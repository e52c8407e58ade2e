"""New probabilities for a network whose structure and states stay as they are."""

from dataclasses import replace
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from beliefnet import tables
from beliefnet.errors import BeliefnetError, DataError
from beliefnet.learning import summary
from beliefnet.learning.cases import Cases
from beliefnet.learning.options import amount, checked_seed
from beliefnet.learning.parameters import LIGHT, Model, converge, estimator
from beliefnet.model import Network, Node
from beliefnet.model.arrays import Floats
from beliefnet.tables import row_weights
from beliefnet.tables.spelling import counted, listing

_STRANGERS = 0.05  # the share of a column's cells that may name no state


def fit(
    net: Network,
    table: object,
    *,
    smoothing: float | None = None,
    weights: str | ArrayLike | None = None,
    seed: int = 0,
    **options: Unpack[tables.ReadOptions],
) -> Network:
    """The network with tables estimated from `table`, by EM if it has hidden nodes or the table has gaps.

    `smoothing` is as in `learn`, and by default what the network was learned with.
    """
    if not isinstance(net, Network):
        raise BeliefnetError(f"`fit` takes a Network, not {net!r}. `load` reads one from a file.")
    if smoothing is None:
        before = (net.learned or {}).get("options")
        smoothing = before.get("smoothing", LIGHT) if isinstance(before, dict) else LIGHT
    smoothing = None if smoothing is None else amount("smoothing", smoothing)
    seed = checked_seed(seed)
    whole = tables.read(table, **options)
    encoded = tables.encode(net, whole)
    cases = Cases.of(net.nodes, encoded.codes, row_weights(weights, whole))
    notes = _check_columns(net, encoded, cases)
    if unread := [node.name for node in net if node.hidden and node.name in whole.names]:
        notes.append(f"A hidden node takes no data, so the cells of {listing(unread)} were not used.")
    parents = [tuple(map(net.index, node.parents)) for node in net]
    model = Model.counted(cases, parents, estimator(cases, LIGHT))
    if any(node.hidden for node in net):
        rng = np.random.default_rng(seed)
        model = replace(model, tables=[_starting_table(node, rng) for node in net])
    model = converge(cases, model, estimator(cases, smoothing))
    learned = {
        "method": "fit",
        "rows": cases.rows,
        "weighted": weights is not None,
        "options": {"smoothing": smoothing, "seed": seed},
        "summary": [
            f"Fitted the tables of {counted(len(net), 'node')} to {counted(cases.rows, 'row')}, "
            "and kept the arcs, the states and their values.",
            *summary.on_rows(cases, net.nodes, len(whole)),
            *notes,
            *whole.decisions,
        ],
    }
    nodes = [replace(node, table=new) for node, new in zip(net, model.tables, strict=True)]
    return Network(nodes, name=net.name, learned=learned)


def _starting_table(node: Node, rng: np.random.Generator) -> Floats:
    """The old table, which keeps a hidden node's meaning, and noise: EM cannot leave a zero or a tie."""
    lines = node.table.reshape(-1, len(node.states))
    share = 0.5 if len(lines) > 1 and (lines == lines[0]).all() else 0.01
    return (1 - share) * node.table + share * rng.dirichlet(np.ones(len(node.states)), node.table.shape[:-1])


def _check_columns(net: Network, encoded: tables.Encoded, cases: Cases) -> list[str]:
    if encoded.missing_columns:
        raise DataError(
            f"The table has no column for {listing(encoded.missing_columns)}. Only a hidden node needs none."
        )
    notes = []
    for (name,), cells in encoded.unseen.group_by("column", maintain_order=True):
        found = f"{counted(len(cells), 'cell')} of {name!r}, such as {cells['value'][0]!r},"
        if len(cells) > _STRANGERS * encoded.codes.shape[1]:
            raise DataError(
                f"There is no state for {found} among {listing(net[str(name)].states)}. "
                "If they mean unknown, pass them as missing=."
            )
        notes.append(f"There is no state for {found} so they count as gaps.")
    if empty := [
        node.name for node, codes in zip(net, cases.codes, strict=True) if not node.hidden and codes.max() < 0
    ]:
        raise DataError(f"Every cell of {listing(empty)} is missing. Only a hidden node needs no data.")
    return notes
