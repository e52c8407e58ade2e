"""A table's rows beside a network, for checking its answers against them."""

from functools import cached_property
from typing import Unpack

import numpy as np

from beliefnet import progress, tables
from beliefnet.inference.engine import engine_for
from beliefnet.inference.layout import running_starts
from beliefnet.inference.rows import Rows
from beliefnet.model import Network
from beliefnet.model.arrays import Floats, Ints

_ROWS_AT_ONCE = 50_000


class Records:
    """Rows as state numbers.

    A node is `inferred` if it is hidden or its column is `absent`: the rest of each row speaks for it.
    """

    def __init__(self, net: Network, data: object, **options: Unpack[tables.ReadOptions]) -> None:
        encoded = tables.encode(net, data, **options)
        self.network, self.layout = net, engine_for(net).layout
        self.codes, self.unseen_cells = encoded.codes, encoded.unseen.height
        self.absent = np.array([name in encoded.missing_columns for name in net.names])
        self.inferred = self.absent | np.array([node.hidden for node in net])
        self._fields = {field.name: field for field in encoded.table.fields}

    def __len__(self) -> int:
        return int(self.codes.shape[1])

    def complete(self, nodes: Ints) -> Ints:
        """The rows that have no gap in these nodes' columns."""
        return np.flatnonzero((self.codes[nodes[~self.inferred[nodes]]] >= 0).all(axis=0))

    def shares(self, nodes: Ints, rows: Ints) -> Floats:
        """A column for each row, with its share in each state of these nodes: all 0 where it has a gap."""
        layout = self.layout
        starts = running_starts(layout.cards[nodes])
        codes = self.codes.take(nodes[:, None] * len(self) + rows)
        shares = np.zeros((starts[-1] + 1, len(rows)))  # gaps land on the spare last line
        shares[np.where(codes >= 0, starts[:-1, None] + codes, -1), np.arange(len(rows))] = 1
        states = layout.states_of(nodes)
        if (guessed := self.inferred[layout.owners[states]]).any():
            lines = self.inferred[layout.owners].cumsum()[states[guessed]] - 1
            shares[:-1][guessed] = self._guesses[rows][:, lines].T
        return shares[:-1]

    def numbers(self, position: int) -> Floats:
        """Each row's own number if it has one, or else its state's value. NaN at a gap."""
        node, codes = self.network.nodes[position], self.codes[position]
        values: Floats = np.append(node.values or np.full(len(node.states), np.nan), np.nan)[codes]
        if node.cuts is None or (field := self._fields[node.name]).kind != "number":
            return values
        raw = field.numbers()
        return np.where(np.isfinite(raw) & (codes >= 0), raw, values)

    @cached_property
    def _guesses(self) -> Floats:
        """A line for each row, with the distributions of the inferred nodes."""
        tables, nodes = engine_for(self.network).tables, np.flatnonzero(self.inferred)
        guesses = np.empty((len(self), self.layout.cards[nodes].sum()))
        for start in range(0, len(self), _ROWS_AT_ONCE):
            progress.report("Inferring the nodes that have no column", start, len(self))
            part = slice(start, start + _ROWS_AT_ONCE)
            guesses[part] = Rows(self.layout, self.codes[:, part]).posteriors(tables, nodes)[1].T
        return guesses
