"""Fills gaps and hidden nodes with draws from a model, so that a search can count whole rows."""

from dataclasses import replace
from math import prod

import numpy as np

from beliefnet.inference.rows import Rows
from beliefnet.kernels.gibbs import redraw
from beliefnet.learning.cases import Cases
from beliefnet.learning.parameters import Model

_SWEEPS = 3
_CELLS_AT_ONCE = 1 << 23


def complete(cases: Cases, model: Model, rng: np.random.Generator) -> Cases:
    """Each cell is drawn from its exact posterior, and Gibbs sweeps then make a row's draws agree.

    The model's tables must hold no zeros.
    """
    cases = model.widen(cases)
    if not cases.has_gaps.any():
        return cases
    layout, codes = model.layout, cases.codes.copy()
    unseen = np.flatnonzero(cases.has_gaps)
    involving: list[list[int]] = [[node] for node in range(cases.nodes)]
    for child, parents in enumerate(model.parents):
        for parent in parents:
            involving[parent].append(child)

    step = max(_CELLS_AT_ONCE // int(cases.starts[-1]), 64)
    for first in range(0, cases.rows, step):
        part = cases.take(np.arange(first, min(first + step, cases.rows)))
        gaps = [np.flatnonzero(part.codes[node] < 0) for node in unseen]
        _, posteriors = Rows(layout, part.codes).posteriors(model.flat, unseen)
        blocks = np.split(posteriors, np.cumsum(cases.cards[unseen])[:-1])
        for node, rows, block in zip(unseen, gaps, blocks, strict=True):
            part.codes[node, rows] = (block[:-1, rows].cumsum(axis=0) < rng.random(len(rows))).sum(axis=0)
        for _ in range(_SWEEPS):
            for node, rows in zip(unseen, gaps, strict=True):
                cells, strides = [], []
                for table in involving[node]:
                    family = (*model.parents[table], table)
                    cells.append(layout.table_starts[table] + part.cells(family)[rows])
                    strides.append(prod(model.tables[table].shape[family.index(node) + 1 :]))
                lots, odds = rng.random(len(rows)), np.empty(cases.cards[node])
                redraw(part.codes[node], rows, np.array(cells), np.array(strides), model.flat, lots, odds)
        codes[:, first : first + step] = part.codes
    return replace(cases, codes=codes)
