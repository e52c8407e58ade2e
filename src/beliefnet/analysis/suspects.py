"""Which cells the rest of their row makes suspect.

Each cell is taken to have been replaced, at the error rate, by a value drawn from its own column.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from beliefnet.analysis import cells
from beliefnet.inference.engine import engine_for
from beliefnet.inference.rows import Rows
from beliefnet.model import Network
from beliefnet.model.arrays import GAP, Codes, Floats, Ints

WITNESSES = [f"witness_{place}" for place in range(cells.NAMED_CELLS)]

_SLACK = 1e-15  # mixed into every table, so that an impossible row still has a most probable fault
_FAULTS_PER_ROW = 10
_TELLING = 0.8  # a cell is a witness if the suspect cuts its probability to less than this share


class Inquiry:
    """Weighs cells under one network and one error rate."""

    def __init__(self, net: Network, error_rate: float) -> None:
        engine = engine_for(net)
        self.layout = layout = engine.layout
        self.tables = engine.tables + _SLACK
        self.values = np.concatenate([node.values or np.full(len(node.states), np.nan) for node in net])
        prior = engine.prior().marginals
        drawn = error_rate * np.where(prior > 0, prior, 1 / layout.cards[layout.owners])
        self.error_odds = drawn / (1 - error_rate + drawn)  # that a state was drawn, against that it was kept

    def expectations(self, codes: Codes) -> Floats:
        """Each node's distribution given the rest of its row."""
        return Rows(self.layout, codes).given_rest(self.tables)[1]

    def odds(self, states: Ints, chances: Floats, oddness: Floats) -> Floats:
        """The odds of error for cells in these flat `states`, which have these `chances` given the rest."""
        return (1 - chances + oddness) / np.maximum(chances, 1e-200) * self.error_odds[states]

    def contradicted(self, codes: Codes, oddness: Floats, least_odds: float) -> Iterator[pl.DataFrame]:
        """Take the most suspect cell out of each row, and look again until none is left.

        Cells whose suspicion goes with it were rival accounts of the same fault. They lower its odds, are
        named as its witnesses, and are not listed themselves.
        """
        rows = np.arange(codes.shape[1])
        _, chances, odds = self._weigh(codes, oddness)
        for _ in range(_FAULTS_PER_ROW):
            worst = odds.max(axis=0)
            if not len(going := np.flatnonzero(worst >= least_odds)):
                return
            before, chances_before = odds.take(going, axis=1), chances.take(going, axis=1)
            rows, codes, oddness = rows[going], codes.take(going, axis=1), oddness.take(going, axis=1)
            nodes = (before >= worst[going] * (1 - 1e-6)).argmax(axis=0)  # rounding error decides no tie
            cell = nodes, np.arange(len(rows))
            states, before[cell], codes[cell] = codes[cell], 0, GAP
            expected, chances, odds = self._weigh(codes, oddness)
            rivals = (np.maximum(before - odds, 0) / (1 + odds)).sum(axis=0)
            witnesses = cells.lowest(chances_before / np.maximum(chances, 1e-200), below=_TELLING)
            found = {"row": rows, "node": nodes, "odds": worst[going] / (1 + rivals)}
            found |= self.alternatives(expected, nodes, cell[1], states)
            yield pl.DataFrame(found | dict(zip(WITNESSES, witnesses, strict=True)))

    def _weigh(self, codes: Codes, oddness: Floats) -> tuple[Floats, Floats, Floats]:
        expected = self.expectations(codes)
        chances = cells.shares(self.layout, codes, expected, np.ones(len(expected)))
        odds = self.odds(self.layout.starts[:-1, None] + codes, chances, oddness)
        return expected, chances, np.fmax(odds, 0, out=odds)

    def alternatives(self, expected: Floats, nodes: Ints, rows: Ints, states: Codes) -> dict[str, Any]:
        """For each cell, the `chance` of its state, the `best` state but that one, and the `mean`."""
        best, chance, mean = np.zeros(len(rows), np.int64), np.zeros(len(rows)), np.zeros(len(rows))
        for node in np.unique(nodes):
            own, span = np.flatnonzero(nodes == node), self.layout.spans[node]
            shown = expected[span].take(rows[own], axis=1)
            is_own = np.arange(len(shown))[:, None] == states[own]
            chance[own], mean[own] = shown.sum(axis=0, where=is_own), self.values[span] @ shown
            best[own] = np.where(is_own, -1, shown).astype(np.float32).argmax(axis=0)
        return {"chance": chance, "best": best, "mean": mean}
