"""Which cells the rest of their row makes suspect.

Each cell is taken to have been replaced, at the error rate, by another value drawn from its own column.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from beliefnet.analysis import cells
from beliefnet.inference.engine import Engine, engine_for
from beliefnet.inference.rows import Rows
from beliefnet.kernels.cells import weigh_cells
from beliefnet.model import Network
from beliefnet.model.arrays import GAP, Codes, Floats, Ints

WITNESSES = [f"witness_{place}" for place in range(cells.NAMED_CELLS)]
CUTS = [f"cut_{place}" for place in range(cells.NAMED_CELLS)]

_SLACK = 1e-15  # mixed into every table, so that an impossible row still has a most probable fault
# A state that fills over two thirds of a column goes wrong less often. Otherwise errors alone would explain
# every other value in a column that is nearly constant.
_LEAST_REST = 1 / 3
# Some errors, such as a wrong click in a list, favour no state. But a state cannot come from errors much more
# often than it occurs at all.
_EVEN_SHARE, _MOST_EVENED = 0.2, 3
_UNFORESEEN = 1e-4
_FAULTS_PER_ROW = 10
_TELLING = 0.6  # a cell is named if the suspect cuts its probability to less than this share


class Inquiry:
    """Weighs cells under one error rate, and flat `tables` for the network's structure."""

    def __init__(self, net: Network, tables: Floats, error_rate: float) -> None:
        engine = engine_for(net)
        self.layout = layout = engine.layout
        self.tables, self.error_rate = tables + _SLACK, error_rate
        self._values = np.concatenate([node.values or np.full(len(node.states), np.nan) for node in net])
        prior = (engine if tables is engine.tables else Engine(layout, tables)).prior().marginals
        evened = np.minimum(1 / layout.cards[layout.owners], _MOST_EVENED * prior)
        drawn = (1 - _EVEN_SHARE) * prior + _EVEN_SHARE * evened
        drawn /= layout.totals(drawn)[layout.owners]
        # A true state t turns into another, x, with the odds `_leaving[t] * _arriving[x]`.
        self._leaving = error_rate / (1 - error_rate) / np.maximum(1 - drawn, _LEAST_REST)
        self._arriving = np.where(prior > 0, drawn, 1 / layout.cards[layout.owners])

    def expectations(self, codes: Codes) -> Floats:
        """Each node's distribution given the rest of its row."""
        return cells.expectations(self.layout, self.tables, codes)

    def weigh(self, codes: Codes, oddness: Floats, expected: Floats) -> tuple[Floats, Floats]:
        """Each cell's probability given the rest of its row, and its odds of error if the rest is right."""
        chances, odds = np.empty(codes.shape), oddness * self.error_rate
        weigh_cells(codes, self.layout.starts, expected, self._leaving, self._arriving, chances, odds)
        return chances, odds

    def contradicted(self, codes: Codes, oddness: Floats, least_odds: float) -> Iterator[pl.DataFrame]:
        """Take the most suspect cell out of each row, and look again until none is left.

        Cells whose suspicion goes with it were rival accounts of the same fault. They lower its odds, and are
        not listed themselves. Its witnesses are the cells whose probability it cuts most.
        """
        rows = np.arange(codes.shape[1])
        chances, odds = self.weigh(codes, oddness, self.expectations(codes))
        for _ in range(_FAULTS_PER_ROW):
            worst = odds.max(axis=0)
            if not len(going := np.flatnonzero(worst >= least_odds)):
                return
            before, chances_before = odds.take(going, axis=1), chances.take(going, axis=1)
            rows, codes, oddness = rows[going], codes.take(going, axis=1), oddness.take(going, axis=1)
            nodes = (before >= worst[going] * (1 - 1e-6)).argmax(axis=0)  # rounding error decides no tie
            cell = nodes, np.arange(len(rows))
            states, before[cell], codes[cell] = codes[cell], 0, GAP
            chances, odds = self.weigh(codes, oddness, expected := self.expectations(codes))
            rivals = (np.maximum(before - odds, 0) / (1 + odds)).sum(axis=0)
            witnesses, cuts = cells.lowest(chances_before / chances, below=1)
            found = {"row": rows, "node": nodes, "odds": self.tempered(worst[going] / (1 + rivals))}
            found |= self.alternatives(expected, nodes, cell[1], states)
            yield pl.DataFrame(
                found | dict(zip(WITNESSES + CUTS, [*witnesses, *cuts.astype(float)], strict=True))
            )

    def tempered(self, odds: Floats) -> Floats:
        """Allows for the true cells that no network foresees, so that a row never makes an error certain."""
        return odds / (1 + odds * _UNFORESEEN / self.error_rate)

    def alternatives(self, expected: Floats, nodes: Ints, rows: Ints, states: Codes) -> dict[str, Any]:
        """For each cell, the `chance` of its state, the `best` state but that one, and the `mean`."""
        best, chance, mean = np.zeros(len(rows), np.int64), np.zeros(len(rows)), np.zeros(len(rows))
        for node in np.unique(nodes):
            own, span = np.flatnonzero(nodes == node), self.layout.spans[node]
            shown = expected[span].take(rows[own], axis=1)
            is_own = np.arange(len(shown))[:, None] == states[own]
            chance[own], mean[own] = shown.sum(axis=0, where=is_own), self._values[span] @ shown
            best[own] = np.where(is_own, -1, shown).astype(np.float32).argmax(axis=0)
        return {"chance": chance, "best": best, "mean": mean}


def contradicting(net: Network, codes: Codes, found: pl.DataFrame) -> Ints:
    """For each suspect, the nodes of the cells that go worst with it: on their own, and in that row.

    The row alone would pass over a cell that a third one vouches for, however plainly it contradicts.
    """
    engine, named = engine_for(net), np.full((cells.NAMED_CELLS, len(found)), -1)
    layout, rows, nodes = engine.layout, found["row"].to_numpy(), found["node"].to_numpy()
    witnesses = found.select(WITNESSES).fill_null(-1).to_numpy().T
    cuts, states = found.select(CUTS).to_numpy().T, layout.starts[nodes] + codes[nodes, rows]
    order = np.argsort(states)
    for chunk in cells.chunks(layout, order[codes[nodes[order], rows[order]] >= 0]):
        distinct, places = np.unique(states[chunk], return_inverse=True)
        alone, owners = np.full((len(layout), len(distinct)), GAP, np.int16), layout.owners[distinct]
        alone[owners, np.arange(len(distinct))] = distinct - layout.starts[owners]
        _, given = Rows(layout, alone).posteriors(engine.tables + _SLACK)
        others = codes.take(rows[chunk], axis=1)
        flat = layout.starts[:-1, None] + others
        ratios = np.where(others < 0, np.nan, given[flat, places] / (engine.prior().marginals[flat] + _SLACK))
        for witness, cut in zip(witnesses[:, chunk], cuts[:, chunk], strict=True):
            cell = witness[witness >= 0], np.flatnonzero(witness >= 0)
            ratios[cell] = np.minimum(ratios[cell], 1) * cut[witness >= 0]
        named[:, chunk] = cells.lowest(ratios, below=_TELLING)[0]
    return named
